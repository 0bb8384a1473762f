//! A cluster's vertices in clip space, with its lines and points spread into triangles.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::{Mat3A, Mat4, Vec2, Vec4, Vec4Swizzles};

use crate::frame::cull::Candidate;
use crate::frame::geometry::{MAX_STROKES, MAX_VERTICES, Primitive};
use crate::frame::{Draw, Instance, View};
use crate::math::lanes::{LANES, Vec3x8};

const BLOCKS: usize = MAX_VERTICES / LANES;

/// One value for each vertex of a cluster, read one at a time or written a block at a time.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct PerVertex<T>([T; MAX_VERTICES]);

impl<T: Copy + Default> Default for PerVertex<T> {
    fn default() -> Self {
        Self([T::default(); MAX_VERTICES])
    }
}

impl<T: Copy> PerVertex<T> {
    #[inline(always)]
    pub fn get(&self, vertex: u8) -> T {
        self.0[usize::from(vertex)]
    }

    #[inline(always)]
    pub fn block(&self, block: usize) -> [T; LANES] {
        self.0.as_chunks().0[block % BLOCKS]
    }

    #[inline(always)]
    pub fn set_block(&mut self, block: usize, values: impl Into<[T; LANES]>) {
        self.0.as_chunks_mut().0[block % BLOCKS] = values.into();
    }
}

/// The two triangles of each stroke, on its four corners.
static STROKE_TRIANGLES: [[u8; 3]; 2 * MAX_STROKES] = {
    let mut triangles = [[0; 3]; 2 * MAX_STROKES];
    let mut stroke = 0;
    while stroke < MAX_STROKES {
        let first = 4 * stroke as u8;
        triangles[2 * stroke] = [first, first + 2, first + 1];
        triangles[2 * stroke + 1] = [first + 1, first + 2, first + 3];
        stroke += 1;
    }
    triangles
};

/// The matrices of one instance, which a run of clusters shares.
pub struct Placement<'a> {
    draw: &'a Draw,
    pub instance: &'a Instance,
    clip_from_model: Mat4,
    pub normal_matrix: Mat3A,
}

impl<'a> Placement<'a> {
    /// That of `candidate`, which is often the one in `last`.
    #[inline(always)]
    pub fn of<'b>(last: &'b mut Option<Self>, view: &View, candidate: &Candidate<'a>) -> &'b Self {
        let (draw, instance) = (candidate.draw, &candidate.draw.instances[candidate.instance as usize]);
        last.take_if(|last| !std::ptr::eq(last.instance, instance));
        last.get_or_insert_with(|| Self {
            draw,
            instance,
            clip_from_model: view.projection_for(draw) * instance.eye_from_model,
            normal_matrix: view.normal_matrix(draw, instance),
        })
    }
}

/// The corners of a cluster's triangles.
#[derive(Default)]
pub struct Corners {
    pub x: PerVertex<f32>,
    pub y: PerVertex<f32>,
    pub z: PerVertex<f32>,
    pub w: PerVertex<f32>,
    pub blocks: usize,
}

impl Corners {
    #[inline(always)]
    pub fn get(&self, corner: u8) -> Vec4 {
        Vec4::new(self.x.get(corner), self.y.get(corner), self.z.get(corner), self.w.get(corner))
    }

    /// Fills itself from a cluster, and returns the triangles on these corners.
    #[inline(always)]
    pub fn project<'a, S: Simd>(
        &mut self,
        simd: S,
        view: &View,
        placement: &Placement,
        candidate: &Candidate<'a>,
    ) -> &'a [[u8; 3]] {
        let Candidate { page, cluster, .. } = candidate;
        let primitives = &page.primitives[cluster.primitives()];
        if placement.draw.geometry.primitive == Primitive::Strokes {
            self.spread_strokes(view, placement, candidate, primitives);
            return &STROKE_TRIANGLES[..2 * primitives.len()];
        }
        let rows = placement.clip_from_model.transpose().to_cols_array_2d().map(Vec4::from);
        self.blocks = cluster.blocks().len();
        for (block, positions) in page.vertices.positions[cluster.blocks()].iter().enumerate() {
            let position = Vec3x8::load(simd, positions);
            for (coordinate, row) in [&mut self.x, &mut self.y, &mut self.z, &mut self.w].into_iter().zip(rows) {
                let value: f32x8<S> = position.row(row.xyz(), row.w);
                coordinate.set_block(block, value);
            }
        }
        primitives
    }

    /// `stroke` in `shaders/scene.wgsl` is this function's twin.
    fn spread_strokes(&mut self, view: &View, placement: &Placement, candidate: &Candidate, strokes: &[[u8; 3]]) {
        let half_size = view.half_size();
        let reach = placement.draw.paint.width / 2.0 / half_size;
        let end = |vertex: u8| {
            let position = candidate.page.vertices.position(candidate.cluster.first_vertex() + usize::from(vertex));
            placement.clip_from_model * position.extend(1.0)
        };
        self.blocks = (4 * strokes.len()).div_ceil(LANES);
        for (stroke, &[first, second, _]) in strokes.iter().enumerate() {
            let (a, b) = (end(first), end(second));
            // The way from a to b on the screen, even if one of them is behind the eye.
            let along = ((b.xy() * a.w - a.xy() * b.w) * half_size).normalize_or(Vec2::X);
            let (along, cap) = if first == second { (Vec2::X, Vec2::X) } else { (along, Vec2::ZERO) };
            let offsets = [-cap - along.perp(), -cap + along.perp(), cap - along.perp(), cap + along.perp()];
            for (i, (end, offset)) in [a, a, b, b].into_iter().zip(offsets).enumerate() {
                let (corner, place) = (4 * stroke + i, end.xy() + offset * reach * end.w);
                (self.x.0[corner], self.y.0[corner], self.z.0[corner], self.w.0[corner]) =
                    (place.x, place.y, end.z, end.w);
            }
        }
    }
}
