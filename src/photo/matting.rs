//! Placing an edge to a fraction of a pixel, by how much of each side's colour the pixels across it hold.

use glam::{Vec2, Vec4};

use super::plane::Plane;

/// How far either side of an edge its colours are taken to be pure, in pixels.
const REACH: f32 = 2.5;
/// The difference between those colours at which the measure is half trusted.
const FAINT: f32 = 12.0;

/// How many pixels farther out than `point` the edge really is.
pub fn edge_offset(pixels: &Plane<[u8; 4]>, point: Vec2, outward: Vec2) -> f32 {
    let colour = |offset: f32| blended(pixels, point + outward * offset);
    let (inside, outside) = (colour(-REACH), colour(REACH));
    let contrast = inside.distance_squared(outside);
    let cover = |offset: f32| ((colour(offset) - outside).dot(inside - outside) / contrast.max(1.0)).clamp(0.0, 1.0);
    let offset = [-1.5, -0.5, 0.5, 1.5].map(cover).iter().sum::<f32>() - 2.0;
    offset.clamp(-1.0, 1.0) * contrast / (contrast + FAINT * FAINT)
}

/// The colour between pixels, scaled by its opacity.
fn blended(pixels: &Plane<[u8; 4]>, point: Vec2) -> Vec4 {
    let (corner, share) = (point.floor(), point - point.floor());
    let colour = |step: Vec2| {
        let colour = Vec4::from(pixels.nearest(corner + step).map(f32::from));
        colour * colour.w / 255.0
    };
    colour(Vec2::ZERO).lerp(colour(Vec2::X), share.x).lerp(colour(Vec2::Y).lerp(colour(Vec2::ONE), share.x), share.y)
}
