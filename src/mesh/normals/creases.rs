//! Which edges of a mesh with no normals are meant to be sharp.

use glam::{IVec3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

/// Degrees between two faces past which their edge is sharp on a machined surface, where chamfers should show.
const MACHINED: f32 = 35.0;
/// The same anywhere else, where a coarse mesh stands for a smooth surface.
const ORGANIC: f32 = 80.0;
/// A flat face's triangles are mostly written together, so the sample is runs of neighbours from all over the mesh.
const RUNS: usize = 2048;
const RUN: usize = 4;

pub struct Creases {
    /// Whether much of the area is in triangles that face just the same way as another, as on CAD parts.
    is_machined: bool,
    /// The directions of flat faces, such as a cut across a scan.
    flats: FxHashSet<IVec3>,
}

fn direction(normal: Vec3) -> IVec3 {
    (normal * 2e3).round().as_ivec3()
}

impl Creases {
    pub fn of(triangles: &[[u32; 3]], area_vector: impl Fn([u32; 3]) -> Vec3) -> Self {
        let mut directions = FxHashMap::<IVec3, (f32, usize)>::default();
        for &triangle in triangles.chunks(triangles.len().div_ceil(RUNS).max(RUN)).flat_map(|run| run.iter().take(RUN))
        {
            let vector = area_vector(triangle);
            let (area, count) = directions.entry(direction(vector.normalize_or_zero())).or_default();
            (*area, *count) = (*area + vector.length(), *count + 1);
        }
        let shared = |least: usize| directions.iter().filter(move |(_, (area, count))| *count >= least && *area > 0.0);
        let area = |least: usize| shared(least).map(|(_, (area, _))| area).sum::<f32>();
        // No smooth surface is drawn with as few faces as a regular solid has.
        Self {
            is_machined: area(2) > 0.3 * area(1) || triangles.len() <= 20,
            flats: shared(RUN).map(|(way, _)| *way).collect(),
        }
    }

    /// In radians: no edge that bends less is sharp.
    pub fn least_angle(&self) -> f32 {
        if self.is_machined || !self.flats.is_empty() { MACHINED } else { ORGANIC }.to_radians()
    }

    /// Whether the edge between faces with these unit normals is.
    pub fn is_sharp(&self, a: Vec3, b: Vec3) -> bool {
        let is_machined = || self.is_machined || [a, b].iter().any(|normal| self.flats.contains(&direction(*normal)));
        a.dot(b) <= ORGANIC.to_radians().cos() || (a.dot(b) <= MACHINED.to_radians().cos() && is_machined())
    }
}
