//! Colours for a mesh's vertices, from the photographs that see each most squarely.

use glam::{Vec2, Vec3A, Vec4};
use rayon::prelude::*;

use super::hull::Witness;
use crate::Progress;
use crate::mesh::Mesh;
use crate::photo::camera::{View, pixel};
use crate::photo::photograph::{Photograph, rgb};
use crate::photo::plane::Plane;

/// `spacing` is about how far apart neighbouring vertices are.
pub fn paint(mesh: &mut Mesh, photographs: &[Photograph], witnesses: &[Witness], spacing: f32, progress: &Progress) {
    let mut normals = vec![Vec3A::ZERO; mesh.positions.len()];
    for &triangle in &mesh.triangles {
        let [a, b, c] = mesh.corners(triangle).map(Vec3A::from);
        triangle.iter().for_each(|&corner| normals[corner as usize] += (b - a).cross(c - a));
    }
    // Each vertex's colours times their weights, and the sum of the weights.
    let mut sums = vec![Vec4::ZERO; mesh.positions.len()];
    progress.stage("Colouring", witnesses.len() as u64);
    for Witness { picture, silhouette, view } in witnesses {
        let pixels = &photographs[*picture].pixels;
        let depths = Depths::of(mesh, view, spacing, pixels.size());
        (&mut sums, &mesh.positions, &normals).into_par_iter().with_min_len(1 << 12).for_each(
            |(sum, &position, normal)| {
                let facing = normal.normalize_or_zero().dot((view.eye - Vec3A::from(position)).normalize());
                let seen = view.picture_from_world.transform_point3a(position.into());
                // Pixels at the outline are partly background.
                if facing > 0.05 && depths.shows(seen, spacing) && silhouette.distance(pixel(seen)) < -1.5 {
                    *sum += rgb(pixels.nearest(pixel(seen))).extend(1.0) * facing.powi(8);
                }
            },
        );
        progress.advance(1);
    }
    spread(&mut sums, &mesh.triangles);
    let colour = |sum: &Vec4| if sum.w > 0.0 { (*sum / sum.w).with_w(255.0) } else { Vec4::splat(255.0) };
    mesh.colors = sums.iter().map(|sum| colour(sum).to_array().map(|channel| (channel + 0.5) as u8)).collect();
}

/// The nearest vertex in each square of a picture. The squares are large enough that none falls between vertices.
struct Depths {
    nearest: Plane<f32>,
    side: f32,
}

impl Depths {
    fn of(mesh: &Mesh, view: &View, spacing: f32, size: Vec2) -> Self {
        let middle = Vec3A::from(mesh.positions[mesh.positions.len() / 2]);
        let side = (2.0 * view.project(middle).distance(view.project(middle + Vec3A::Z * spacing))).max(1.0);
        let squares = (size / side).as_usizevec2() + 1;
        let mut nearest = Plane::from_fn(squares.x, squares.y, |_, _| f32::MAX);
        for &position in &mesh.positions {
            let seen = view.picture_from_world.transform_point3a(position.into());
            let at = (pixel(seen) / side + 0.5).as_usizevec2().min(squares - 1);
            nearest[(at.x, at.y)] = nearest[(at.x, at.y)].min(seen.z);
        }
        Self { nearest, side }
    }

    fn shows(&self, seen: Vec3A, spacing: f32) -> bool {
        seen.z < self.nearest.nearest(pixel(seen) / self.side) + 8.0 * spacing
    }
}

/// Gives the vertices that no picture shows, such as the underside's, the colours of those round them.
fn spread(sums: &mut [Vec4], triangles: &[[u32; 3]]) {
    let mut unfinished = triangles.to_vec();
    loop {
        unfinished.retain(|triangle| triangle.iter().any(|&corner| sums[corner as usize].w == 0.0));
        let mut gifts = Vec::new();
        for triangle in &unfinished {
            let known: Vec4 = triangle.iter().map(|&corner| sums[corner as usize]).sum();
            let bare = triangle.iter().filter(|&&corner| known.w > 0.0 && sums[corner as usize].w == 0.0);
            gifts.extend(bare.map(|&corner| (corner, known / known.w)));
        }
        if gifts.is_empty() {
            return;
        }
        gifts.into_iter().for_each(|(corner, colour)| sums[corner as usize] += colour);
    }
}
