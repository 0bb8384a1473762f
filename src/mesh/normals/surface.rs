//! The smooth normal at each vertex, and the vertices where it may not do.

use std::ops::{Add, Mul};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI64, AtomicU64};

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};
use glam::{I16Vec3, Vec3};
use rayon::prelude::*;

use super::subset::{Subset, bit_of};
use crate::math::lanes::{Block, LANES, Vec3x8, set_lane, with_simd};
use crate::mesh::topology::Fans;

/// Sums are kept as three 21-bit fields of one integer: threads add to them in any order and get the same answer.
const FIELD: u32 = 21;
pub const UNIT: f32 = 32766.0;
/// The angle round a vertex, in quarter turns, that a field has room for. Only faces stacked on each other pass it.
pub const MOST_ANGLE: f32 = (1 << (FIELD - 1)) as f32 / UNIT - 1.0;
const CACHED_SUMS: usize = 512;
const TRIANGLES_A_TASK: usize = 1 << 11;

/// Triangles that share their vertices wherever they meet.
pub struct Surface<'a> {
    pub positions: &'a [Vec3],
    pub triangles: &'a [[u32; 3]],
    /// Keeps products of lengths in a float's range, whatever the model's size.
    pub scale: f32,
}

impl Surface<'_> {
    /// The sides of eight triangles, each from its corner to the next.
    #[inline(always)]
    fn sides<S: Simd>(&self, simd: S, [a, b, c]: &[Block; 3]) -> [Vec3x8<S>; 3] {
        let (a, b, c) = (Vec3x8::load(simd, a), Vec3x8::load(simd, b), Vec3x8::load(simd, c));
        let scale = f32x8::splat(simd, self.scale);
        [(b - a) * scale, (c - b) * scale, (a - c) * scale]
    }

    pub fn area_vector(&self, triangle: [u32; 3]) -> Vec3 {
        let [a, b, c] = triangle.map(|vertex| self.positions[vertex as usize]);
        ((b - a) * self.scale).cross((c - a) * self.scale)
    }

    /// A face's unit normal, and its angle at its first corner in quarter turns.
    #[inline]
    pub fn normal_and_angle(&self, [here, a, b]: [u32; 3]) -> (Vec3, f32) {
        let side = |end: u32| (self.positions[end as usize] - self.positions[here as usize]) * self.scale;
        let (normal, cosine) = (side(a).cross(side(b)), side(a).dot(side(b)));
        let share = cosine / (cosine.abs() + normal.length()).max(f32::MIN_POSITIVE);
        (normal.normalize_or_zero(), quarter_turns(share, share.abs()))
    }

    pub fn smooth_normals(&self) -> Vec<I16Vec3> {
        let sums: Vec<AtomicI64> = self.positions.par_iter().with_min_len(1 << 16).map(|_| AtomicI64::new(0)).collect();
        let add = |task| with_simd!(simd => self.add_face_normals(simd, task, &sums));
        self.triangles.par_chunks(TRIANGLES_A_TASK).for_each(add);
        let unpack = |sum: AtomicI64| {
            let mut rest = sum.into_inner();
            let mut next = || {
                let field = rest << (64 - FIELD) >> (64 - FIELD);
                rest = rest.wrapping_sub(field) >> FIELD;
                field as f32
            };
            (Vec3::new(next(), next(), next()).normalize_or_zero() * UNIT).as_i16vec3()
        };
        sums.into_par_iter().with_min_len(1 << 14).map(unpack).collect()
    }

    #[inline(always)]
    fn add_face_normals<S: Simd>(&self, simd: S, triangles: &[[u32; 3]], sums: &[AtomicI64]) {
        // An atomic addition is slow, so those to one vertex are first gathered in a small cache.
        let mut cache = [(0u32, 0i64); CACHED_SUMS];
        let (mut evicted, mut count) = (vec![(0, 0); 3 * triangles.len() + CACHED_SUMS], 0);
        for (triangles, corners) in triangles.chunks(LANES).zip(&gather(self.positions, triangles, Vec3::from)) {
            let sides = self.sides(simd, corners);
            let normal = sides[0].cross(sides[1]);
            let sine = normal.dot(normal).max(f32::MIN_POSITIVE).sqrt();
            let mut shares = [[0; LANES]; 3];
            for place in 0..3 {
                let cosine = -sides[place].dot(sides[(place + 2) % 3]);
                let share = cosine / (cosine.abs() + sine);
                let weighted = normal * (quarter_turns(share, share.abs()) * (UNIT / sine));
                let x: i32x8<S> = weighted.x.round_ties_even().to_int();
                let y: i32x8<S> = weighted.y.round_ties_even().to_int();
                let z: i32x8<S> = weighted.z.round_ties_even().to_int();
                for (i, share) in shares[place].iter_mut().enumerate() {
                    *share =
                        (i64::from(x[i]) + (i64::from(y[i]) << FIELD)).wrapping_add(i64::from(z[i]) << (2 * FIELD));
                }
            }
            for (i, triangle) in triangles.iter().enumerate().take(LANES) {
                for (&vertex, shares) in triangle.iter().zip(&shares) {
                    let slot = &mut cache[vertex as usize % CACHED_SUMS];
                    let is_cached = slot.0 == vertex;
                    evicted[count] = *slot;
                    count += usize::from(!is_cached & (slot.1 != 0));
                    *slot = (vertex, (slot.1 * i64::from(is_cached)).wrapping_add(shares[i]));
                }
            }
        }
        for &(vertex, sum) in evicted[..count].iter().chain(&cache).filter(|(_, sum)| *sum != 0) {
            sums[vertex as usize].fetch_add(sum, Relaxed);
        }
    }

    /// The corners round each vertex that may lie on a crease. Most vertices of a smooth mesh are ruled out.
    pub fn fans_near_creases(&self, smooth: &[I16Vec3], crease: f32) -> Fans {
        let marks: Vec<AtomicU64> = (0..smooth.len().div_ceil(64)).map(|_| AtomicU64::new(0)).collect();
        // If every face is within half the crease angle of their mean, no two are a whole one apart.
        let least = (crease / 2.0).cos() * UNIT;
        let mark = |task| with_simd!(simd => self.mark_suspects(simd, task, smooth, least, &marks));
        self.triangles.par_chunks(TRIANGLES_A_TASK).for_each(mark);
        let suspects = Subset::new(marks.into_iter().map(AtomicU64::into_inner).collect());

        let vertices = self.triangles.as_flattened();
        let of_task = |(task, vertices): (usize, &[u32])| -> Vec<u32> {
            let corners = (task as u32 * 3 * TRIANGLES_A_TASK as u32..).zip(vertices);
            corners.filter(|&(_, &vertex)| suspects.contains(vertex)).map(|(corner, _)| corner).collect()
        };
        let corners: Vec<Vec<u32>> = vertices.par_chunks(3 * TRIANGLES_A_TASK).enumerate().map(of_task).collect();
        let ranked = corners.iter().flatten().map(|&corner| (corner, suspects.rank(vertices[corner as usize])));
        Fans::of_sides(ranked, suspects.count)
    }

    #[inline(always)]
    fn mark_suspects<S: Simd>(
        &self,
        simd: S,
        triangles: &[[u32; 3]],
        smooth: &[I16Vec3],
        least: f32,
        marks: &[AtomicU64],
    ) {
        let (corners, means) =
            (gather(self.positions, triangles, Vec3::from), gather(smooth, triangles, |mean| mean.as_vec3()));
        for ((triangles, corners), means) in triangles.chunks(LANES).zip(&corners).zip(&means) {
            let sides = self.sides(simd, corners);
            let normal = sides[0].cross(sides[1]);
            let bar = normal.dot(normal).sqrt() * least;
            for (place, means) in means.iter().enumerate() {
                let strays = normal.dot(Vec3x8::load(simd, means)).simd_lt(bar);
                if strays.any_true() {
                    let found = triangles.iter().enumerate().filter(|(i, _)| strays.test(*i));
                    for (word, bit) in found.map(|(_, triangle)| bit_of(triangle[place])) {
                        // Looking is much quicker than an atomic change.
                        if marks[word].load(Relaxed) & bit == 0 {
                            marks[word].fetch_or(bit, Relaxed);
                        }
                    }
                }
            }
        }
    }
}

/// An angle to about half a degree, from `cos / (|cos| + sin)` and the size of that: a cubic in place of an arctangent.
#[inline(always)]
fn quarter_turns<T: Copy + Mul<Output = T> + Mul<f32, Output = T> + Add<f32, Output = T>>(share: T, size: T) -> T {
    const BEND: f32 = 0.4375;
    share * ((size * (2.0 * BEND) + -3.0 * BEND) * size + (BEND - 1.0)) + 1.0
}

/// The values at the corners of each eight triangles. In a loop of their own, the cache misses overlap.
fn gather<T: Copy>(values: &[T], triangles: &[[u32; 3]], vector: impl Fn(T) -> Vec3) -> Vec<[Block; 3]> {
    let mut blocks = vec![[Block::default(); 3]; triangles.len().div_ceil(LANES)];
    for (triangles, corners) in triangles.chunks(LANES).zip(&mut blocks) {
        for (lane, triangle) in triangles.iter().enumerate().take(LANES) {
            corners
                .iter_mut()
                .zip(triangle)
                .for_each(|(block, &vertex)| set_lane(block, lane, vector(values[vertex as usize])));
        }
    }
    blocks
}
