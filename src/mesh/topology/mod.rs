//! How triangles join up.
//!
//! Everything here but [`flaws`] takes triangles whose equal positions have already been welded.

mod edges;
mod fans;
mod loops;
mod nesting;
mod point_tree;
mod sets;
mod shells;

pub(crate) use edges::{Edges, apex, ends, is_collapsed, previous};
pub(crate) use fans::Fans;
use glam::{DVec3, Vec3};
pub(crate) use loops::trace_loops;
pub(crate) use nesting::winding_number;
pub(crate) use point_tree::PointTree;
use rayon::prelude::*;
pub(crate) use sets::Sets;
pub(crate) use shells::{Shell, Shells};

use super::Mesh;
use super::weld::weld;

/// The edges that keep a mesh from being a solid, as pairs of its own vertices.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Flaws {
    /// Edges of one triangle only: the rims of holes and cracks.
    pub open_edges: Vec<[u32; 2]>,
    /// Edges of three triangles or more.
    pub nonmanifold_edges: Vec<[u32; 2]>,
}

/// Finds the flawed edges of a mesh, taking vertices in the same place as one.
pub fn flaws(mesh: &Mesh) -> Flaws {
    let (positions, triangles) = welded(mesh);
    let edges = Edges::of(&triangles, positions.len());
    let own_ends = |sides: &[u32]| sides.iter().map(|&side| ends(&mesh.triangles, side)).collect();
    Flaws { open_edges: own_ends(&edges.open), nonmanifold_edges: own_ends(&edges.nonmanifold) }
}

/// A mesh's distinct positions, and its triangles in terms of them.
pub(crate) fn welded(mesh: &Mesh) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let welded = weld(&mesh.positions);
    let renumber = |triangle: &[u32; 3]| triangle.map(|vertex| welded.index[vertex as usize]);
    let triangles = mesh.triangles.par_iter().with_min_len(1 << 14).map(renumber).collect();
    (welded.positions, triangles)
}

/// A triangle's corners in double precision.
#[inline]
pub(crate) fn corners(positions: &[Vec3], [a, b, c]: [u32; 3]) -> [DVec3; 3] {
    [positions[a as usize].as_dvec3(), positions[b as usize].as_dvec3(), positions[c as usize].as_dvec3()]
}

/// Twice a triangle's area, along its normal.
#[inline]
pub(crate) fn area_normal([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a)
}
