//! Axis-aligned boxes.

use glam::{BVec3, Vec3};
use rayon::prelude::*;

/// The smallest axis-aligned box round some points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The corner with the least coordinates.
    pub min: Vec3,
    /// The corner with the greatest.
    pub max: Vec3,
}

impl Bounds {
    /// Round no points at all.
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// Round a slice of points, in parallel.
    pub fn of(points: &[Vec3]) -> Self {
        points.par_chunks(1 << 16).map(|part| part.iter().copied().collect()).reduce(|| Self::EMPTY, Self::union)
    }

    /// Whether it holds no point.
    pub fn is_empty(self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    /// Round both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// What is in both.
    pub fn intersect(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// Larger by this much on every side.
    pub fn padded(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Its middle; zero if it is empty.
    pub fn center(self) -> Vec3 {
        if self.is_empty() { Vec3::ZERO } else { self.min * 0.5 + self.max * 0.5 }
    }

    /// Its three sides; zero if it is empty.
    pub fn size(self) -> Vec3 {
        (self.max - self.min).max(Vec3::ZERO)
    }

    /// The distance between opposite corners.
    pub fn diagonal(self) -> f32 {
        self.size().as_dvec3().length() as f32
    }

    /// All eight corners. Bits 0, 1 and 2 of the index pick the greater x, y and z.
    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|i| Vec3::select(BVec3::new(i & 1 > 0, i & 2 > 0, i & 4 > 0), self.max, self.min))
    }
}

impl FromIterator<Vec3> for Bounds {
    fn from_iter<I: IntoIterator<Item = Vec3>>(points: I) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }
}
