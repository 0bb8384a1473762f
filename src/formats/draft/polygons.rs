//! Faces of more than three corners. They are stored as fans, and cut properly once every position is known.

use rayon::prelude::*;

use crate::mesh::{Mesh, polygon};
use crate::model::Model;

/// The triangles that stand for one polygon.
#[derive(Clone, Copy)]
pub struct Fan {
    pub first: u32,
    pub triangles: u32,
}

/// The triangles of the fan over these corners.
pub fn fan<T: Copy>(corners: &[T]) -> impl Iterator<Item = [T; 3]> {
    corners.windows(2).skip(1).map(|side| [corners[0], side[0], side[1]])
}

/// The triangles of a strip, less those with a repeated corner, which only join one strip to the next.
pub fn strip(corners: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    let triangles = corners.windows(3).enumerate().map(|(i, three)| [three[0], three[1 + i % 2], three[2 - i % 2]]);
    triangles.filter(|[a, b, c]| a != b && b != c && c != a)
}

/// Cuts again each polygon that its fan does not cover as it should.
pub fn recut(model: &mut Model, fans: &[Fan]) {
    const SPARE: [u32; 3] = [u32::MAX; 3];
    let mesh = &model.mesh;
    let cuts: Vec<_> = fans.par_iter().with_min_len(1 << 12).filter_map(|&fan| Some((fan, cut(mesh, fan)?))).collect();
    let triangles = &mut model.mesh.triangles;
    let mut any_spare = false;
    for (fan, mut cut) in cuts {
        any_spare |= cut.len() < fan.triangles as usize;
        cut.resize(fan.triangles as usize, SPARE);
        triangles[fan.first as usize..][..cut.len()].copy_from_slice(&cut);
    }
    if any_spare {
        let mut each = triangles.iter();
        model.face_materials.retain(|_| each.next() != Some(&SPARE));
        triangles.retain(|&triangle| triangle != SPARE);
    }
}

fn cut(mesh: &Mesh, fan: Fan) -> Option<Vec<[u32; 3]>> {
    let triangles = &mesh.triangles[fan.first as usize..][..fan.triangles as usize];
    if let &[first, second] = triangles {
        let normal = |[a, b, c]: [glam::Vec3; 3]| (b - a).cross(c - a);
        if normal(mesh.corners(first)).dot(normal(mesh.corners(second))) > 0.0 {
            return None;
        }
    }
    let vertices: Vec<u32> = triangles[0][..2].iter().copied().chain(triangles.iter().map(|t| t[2])).collect();
    let corners: Vec<_> = vertices.iter().map(|&vertex| mesh.positions[vertex as usize]).collect();
    let mut cut = Vec::with_capacity(triangles.len());
    polygon::triangulate(&corners, |triangle| cut.push(triangle.map(|corner| vertices[corner])));
    (cut != triangles).then_some(cut)
}
