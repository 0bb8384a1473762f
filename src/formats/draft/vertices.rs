//! Positions, kept in 64 bits for as long as the model may turn out to be far from the origin.

use glam::{DVec3, Vec3};

use super::move_to_end;
use crate::model::Model;

/// Half a step past the greatest 32-bit number.
const ROUNDS_TO_INFINITY: f64 = f32::MAX as f64 + (1u128 << 103) as f64;

/// Bounds that are near the origin stay near as they grow, so from then on positions are rounded as they come.
pub struct Vertices {
    rounded: Vec<Vec3>,
    /// Those after `rounded`.
    exact: Vec<DVec3>,
    min: DVec3,
    max: DVec3,
    /// The index and the offset in the file of each one that is not finite.
    pub broken: Vec<(usize, u64)>,
}

impl Default for Vertices {
    fn default() -> Self {
        let (min, max) = (DVec3::INFINITY, DVec3::NEG_INFINITY);
        Self { rounded: Vec::new(), exact: Vec::new(), min, max, broken: Vec::new() }
    }
}

impl Vertices {
    #[inline]
    pub fn count(&self) -> usize {
        self.rounded.len() + self.exact.len()
    }

    /// Adds the position that was read at `offset`.
    #[inline(always)]
    pub fn push(&mut self, position: DVec3, offset: u64) {
        if position.abs().cmplt(DVec3::splat(ROUNDS_TO_INFINITY)).all() {
            (self.min, self.max) = (self.min.min(position), self.max.max(position));
        } else {
            self.broken.push((self.count(), offset));
        }
        if self.exact.is_empty() && !self.rounded.is_empty() {
            self.rounded.push(position.as_vec3());
        } else {
            self.exact.push(position);
            if self.exact.len().is_multiple_of(64) {
                self.round_if_near();
            }
        }
    }

    /// Moves all of `other` here.
    pub fn append(&mut self, other: &mut Self, chunks_left: usize) {
        let before = self.count();
        self.broken.extend(other.broken.drain(..).map(|(index, offset)| (before + index, offset)));
        (self.min, self.max) = (self.min.min(other.min), self.max.max(other.max));
        if self.is_near() || !other.rounded.is_empty() {
            self.round();
            other.round();
        }
        move_to_end(&mut self.rounded, &mut other.rounded, chunks_left);
        self.exact.append(&mut other.exact);
        // `other` keeps its bounds, which lie within these.
    }

    fn is_near(&self) -> bool {
        (self.max - self.min).max_element() > 0.0 && Model::origin_for(self.min, self.max) == DVec3::ZERO
    }

    fn round_if_near(&mut self) {
        if self.is_near() {
            self.round();
        }
    }

    fn round(&mut self) {
        self.rounded.extend(self.exact.drain(..).map(|position| position.as_vec3()));
    }

    /// The positions, and the origin that they are measured from.
    pub fn finish(mut self) -> (Vec<Vec3>, DVec3) {
        let origin = Model::origin_for(self.min, self.max);
        let origin = if origin.is_finite() && self.rounded.is_empty() { origin } else { DVec3::ZERO };
        self.rounded.extend(self.exact.iter().map(|position| (position - origin).as_vec3()));
        (self.rounded, origin)
    }
}
