//! Normals for a mesh that lacks them: smooth across gentle edges and split along creases.
//!
//! A vertex's normal is the mean of its faces', weighted by their angles there (Thürmer and Wüthrich, 1998), so it
//! does not depend on how a surface was cut into triangles.

use std::sync::atomic::{AtomicBool, AtomicI64, Ordering::Relaxed};

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};
use glam::{I16Vec3, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Mesh;
use super::creases::Creases;
use super::topology::Sets;
use super::weld::weld;
use crate::math::lanes::{Block, LANES, Vec3x8, set_lane, with_simd};

/// Sums are kept as three 21-bit fields of one integer: threads add to them in any order and get the same answer.
const FIELD: u32 = 21;
const UNIT: f32 = 32766.0;
const CACHED_SUMS: usize = 512;
const TRIANGLES_A_TASK: usize = 1 << 11;

/// A normal for every corner of a mesh, which is left as it is. A crease makes extra vertices, numbered after its own.
///
/// The default has only those that the mesh has.
#[derive(Default)]
pub(crate) struct Normals {
    /// For the vertices that have none of their own, times [`UNIT`]. 16 bits are finer than a colour can show.
    smooth: Vec<I16Vec3>,
    /// The vertex that each extra one stands on, and its normal.
    extra: Vec<(u32, Vec3)>,
    /// The triangles that use extra vertices, and a bit for each triangle that says so quickly.
    creased: FxHashMap<u32, [u32; 3]>,
    is_creased: Vec<u64>,
}

impl Normals {
    /// Those that the mesh has, and the rest worked out.
    pub fn complete(mesh: &Mesh) -> Self {
        if mesh.triangles.is_empty() || !(mesh.normals.is_empty() || mesh.normals.contains(&Vec3::ZERO)) {
            return Self::default();
        }
        // A surface has half as many vertices as triangles, unless they are split along seams, which must not show.
        let has_seams = !mesh.uvs.is_empty() || mesh.positions.len() as f64 > 0.51 * mesh.triangles.len() as f64;
        let welded = has_seams.then(|| weld(&mesh.positions)).filter(|w| w.positions.len() < mesh.positions.len());
        let joined = welded.as_ref().map(|welded| -> Vec<[u32; 3]> {
            mesh.triangles.par_iter().map(|triangle| triangle.map(|vertex| welded.index[vertex as usize])).collect()
        });
        let surface = Surface {
            positions: welded.as_ref().map_or(&mesh.positions, |welded| &welded.positions),
            triangles: joined.as_ref().unwrap_or(&mesh.triangles),
            scale: 1e3 / mesh.bounds().diagonal().max(1e-30),
        };

        let creases = Creases::of(surface.triangles, |triangle| surface.area_vector(triangle));
        let mut smooth = surface.smooth_normals();
        let corners = surface.corners_near_creases(&smooth, creases.least_angle());
        if let Some(welded) = &welded {
            smooth = welded.index.par_iter().map(|&vertex| smooth[vertex as usize]).collect();
        }

        let mut normals = Self { smooth, ..Self::default() };
        let round_each_vertex = corners.par_chunk_by(|a, b| a.vertex == b.vertex);
        normals
            .split(mesh, round_each_vertex.flat_map_iter(|corners| surface.fan_normals(corners, &creases)).collect());
        normals
    }

    /// Gives each of these corners a vertex with its normal. Those of one fan come together, and share one.
    fn split(&mut self, mesh: &Mesh, corners: Vec<(Corner, Vec3)>) {
        self.is_creased = vec![0; mesh.triangles.len().div_ceil(64)];
        for (Corner { triangle, place, .. }, normal) in corners {
            let original = mesh.triangles[triangle as usize];
            let vertex = original[place as usize];
            if mesh.normals.get(vertex as usize).is_some_and(|given| *given != Vec3::ZERO) {
                continue;
            }
            if self.extra.last() != Some(&(vertex, normal)) {
                self.extra.push((vertex, normal));
            }
            let extra = mesh.positions.len() + self.extra.len() - 1;
            self.creased.entry(triangle).or_insert(original)[place as usize] = extra as u32;
            self.is_creased[triangle as usize / 64] |= 1 << (triangle % 64);
        }
    }

    /// Whether there are any.
    pub fn exist(&self, mesh: &Mesh) -> bool {
        !self.smooth.is_empty() || !mesh.normals.is_empty()
    }

    /// A triangle's vertices, extra ones included.
    #[inline(always)]
    pub fn triangle(&self, mesh: &Mesh, index: u32) -> [u32; 3] {
        match self.is_creased.get(index as usize / 64) {
            Some(bits) if bits >> (index % 64) & 1 == 1 => self.creased_triangle(index),
            _ => mesh.triangles[index as usize],
        }
    }

    #[inline(never)]
    fn creased_triangle(&self, index: u32) -> [u32; 3] {
        self.creased[&index]
    }

    /// The mesh's own vertex that this one stands on, and its normal.
    #[inline]
    pub fn vertex(&self, mesh: &Mesh, vertex: u32) -> (u32, Vec3) {
        match (vertex as usize).checked_sub(mesh.positions.len()) {
            Some(extra) => self.extra[extra],
            None => {
                let given = mesh.normals.get(vertex as usize).copied().filter(|given| *given != Vec3::ZERO);
                let smooth = || self.smooth.get(vertex as usize).map(|smooth| smooth.as_vec3() * (1.0 / UNIT));
                (vertex, given.or_else(smooth).unwrap_or_default())
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Corner {
    vertex: u32,
    triangle: u32,
    place: u8,
}

/// Triangles that share their vertices wherever they meet.
struct Surface<'a> {
    positions: &'a [Vec3],
    triangles: &'a [[u32; 3]],
    /// Keeps products of lengths in a float's range, whatever the model's size.
    scale: f32,
}

impl Surface<'_> {
    /// The sides of eight triangles, each from its corner to the next.
    #[inline(always)]
    fn sides<S: Simd>(&self, simd: S, [a, b, c]: &[Block; 3]) -> [Vec3x8<S>; 3] {
        let (a, b, c) = (Vec3x8::load(simd, a), Vec3x8::load(simd, b), Vec3x8::load(simd, c));
        let scale = f32x8::splat(simd, self.scale);
        [(b - a) * scale, (c - b) * scale, (a - c) * scale]
    }

    fn area_vector(&self, triangle: [u32; 3]) -> Vec3 {
        let [a, b, c] = triangle.map(|vertex| self.positions[vertex as usize]);
        ((b - a) * self.scale).cross((c - a) * self.scale)
    }

    fn smooth_normals(&self) -> Vec<I16Vec3> {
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
                // Within 4 degrees of the angle, in quarter turns, and exact for a right angle however it is split.
                let cosine = -sides[place].dot(sides[(place + 2) % 3]);
                let span = cosine.abs() + sine;
                let weighted = normal * ((span - cosine) / span * (UNIT / sine));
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

    /// Every corner, in order, of each vertex that may lie on a crease. Most vertices of most meshes are ruled out.
    fn corners_near_creases(&self, smooth: &[I16Vec3], crease: f32) -> Vec<Corner> {
        let suspects: Vec<AtomicBool> = smooth.iter().map(|_| AtomicBool::new(false)).collect();
        // If every face is within half the crease angle of their mean, no two are a whole one apart.
        let least = (crease / 2.0).cos() * UNIT;
        let mark = |task| with_simd!(simd => self.mark_suspects(simd, task, smooth, least, &suspects));
        self.triangles.par_chunks(TRIANGLES_A_TASK).for_each(mark);

        let of_task = |(task, triangles): (usize, &[[u32; 3]])| {
            let first = task * TRIANGLES_A_TASK;
            let vertices = triangles.as_flattened().iter().enumerate();
            let found = vertices.filter(|&(_, &vertex)| suspects[vertex as usize].load(Relaxed));
            found
                .map(|(i, &vertex)| Corner { vertex, triangle: (first + i / 3) as u32, place: (i % 3) as u8 })
                .collect::<Vec<_>>()
        };
        let mut corners: Vec<Corner> =
            self.triangles.par_chunks(TRIANGLES_A_TASK).enumerate().flat_map_iter(of_task).collect();
        corners.par_sort_unstable();
        corners
    }

    #[inline(always)]
    fn mark_suspects<S: Simd>(
        &self,
        simd: S,
        triangles: &[[u32; 3]],
        smooth: &[I16Vec3],
        least: f32,
        marks: &[AtomicBool],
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
                    found.for_each(|(_, triangle)| marks[triangle[place] as usize].store(true, Relaxed));
                }
            }
        }
    }

    /// Groups the corners round one vertex into fans that no crease divides, and gives each its fan's normal.
    fn fan_normals(&self, corners: &[Corner], creases: &Creases) -> Vec<(Corner, Vec3)> {
        let neighbour =
            |corner: &Corner, step: u8| self.triangles[corner.triangle as usize][usize::from(corner.place + step) % 3];
        let face = |corner: &Corner| self.area_vector(self.triangles[corner.triangle as usize]).normalize_or_zero();
        let faces: Vec<Vec3> = corners.iter().map(face).collect();
        // Sorting by the vertex at the far end of each side brings together the faces that share that side.
        let sides = corners.iter().enumerate().flat_map(|(i, corner)| [1, 2].map(|step| (neighbour(corner, step), i)));
        let mut sides: Vec<(u32, usize)> = sides.collect();
        sides.sort_unstable();

        let mut sets = Sets::new(corners.len());
        for &[(end, a), (other_end, b)] in sides.array_windows() {
            if end == other_end && !creases.is_sharp(faces[a], faces[b]) {
                sets.join(a as u32, b as u32);
            }
        }

        // With one fan, the smooth normal stands.
        if corners.len() > 2 && (1..corners.len() as u32).all(|i| sets.find(i) == 0) {
            return Vec::new();
        }
        let mut sums = vec![Vec3::ZERO; corners.len()];
        let mut fans: Vec<(usize, Corner)> = Vec::with_capacity(corners.len());
        for (i, corner) in corners.iter().enumerate() {
            let side = |step| {
                (self.positions[neighbour(corner, step) as usize] - self.positions[corner.vertex as usize]) * self.scale
            };
            let angle = side(1).cross(side(2)).length().atan2(side(1).dot(side(2)));
            let fan = sets.find(i as u32) as usize;
            sums[fan] += faces[i] * angle;
            fans.push((fan, *corner));
        }
        fans.sort_unstable();
        fans.into_iter().map(|(fan, corner)| (corner, sums[fan].normalize_or_zero())).collect()
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    /// The normal at each corner, with its position and its face's normal.
    fn corners(mesh: &Mesh) -> Vec<[Vec3; 3]> {
        let normals = Normals::complete(mesh);
        let of_triangle = |index: usize| {
            let [a, b, c] = mesh.corners(mesh.triangles[index]).map(|corner| corner.as_dvec3());
            let face = (b - a).cross(c - a).normalize().as_vec3();
            let found = normals.triangle(mesh, index as u32).map(|vertex| normals.vertex(mesh, vertex));
            found.map(|(vertex, normal)| [normal, mesh.positions[vertex as usize], face])
        };
        (0..mesh.triangles.len()).flat_map(of_triangle).collect()
    }

    fn bare(mesh: Mesh) -> Mesh {
        Mesh::new(mesh.positions, mesh.triangles)
    }

    #[test]
    fn a_cube_is_sharp_at_any_scale() {
        for size in [1e-20, 1.0, 1e20] {
            let cube = bare(crate::shapes::cuboid(Vec3::splat(size)));
            assert!(corners(&cube).iter().all(|[normal, _, face]| normal.abs_diff_eq(*face, 1e-4)), "{size}");
        }
    }

    #[test]
    fn a_sphere_is_smooth_even_as_loose_triangles() {
        let ball = bare(crate::shapes::sphere(1.0, 32));
        let loose: Vec<Vec3> = ball.triangles.iter().flat_map(|&triangle| ball.corners(triangle)).collect();
        let loose = Mesh::new(loose, (0..ball.triangles.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect());
        for mesh in [ball, loose] {
            assert!(corners(&mesh).iter().all(|[normal, position, _]| normal.abs_diff_eq(*position, 0.02)));
        }
    }

    #[test]
    fn a_face_cut_across_a_curved_surface_stays_flat_at_a_shallow_rim() {
        let mut ball = crate::Model::new(bare(crate::shapes::sphere(1.0, 200)), Default::default());
        ball.mesh.positions.iter_mut().for_each(|position| *position *= 1.0 + 0.05 * position.element_product());
        crate::edit::Edit::Cut("y>0.6".parse().unwrap()).apply(&mut ball, &Default::default()).unwrap();
        let on_cap: Vec<_> = corners(&bare(ball.mesh)).into_iter().filter(|[.., face]| *face == Vec3::Y).collect();
        assert!(on_cap.len() > 100 && on_cap.iter().all(|[normal, ..]| normal.abs_diff_eq(Vec3::Y, 1e-3)));
    }

    #[test]
    fn given_normals_stay_and_missing_ones_are_filled() {
        let mut mesh = Mesh::new(vec![Vec3::ZERO, Vec3::X, Vec3::Y], vec![[0, 1, 2]]);
        mesh.normals = vec![Vec3::X, Vec3::ZERO, Vec3::Y];
        assert_eq!(corners(&mesh).iter().map(|corner| corner[0]).collect::<Vec<_>>(), [Vec3::X, Vec3::Z, Vec3::Y]);
    }
}
