//! An object's outline in one picture, as a smooth field of distances.

use glam::Vec2;

use super::distance;
use super::matting::edge_offset;
use super::plane::{Plane, blur};

/// Pixels kept round the object. Beyond them, distances are estimated.
const MARGIN: usize = 24;

pub struct Silhouette {
    distances: Plane<f32>,
    /// Where the first of `distances` is in the picture.
    corner: Vec2,
    /// Points of the outline, a pixel or so apart, from the top down.
    pub outline: Vec<Vec2>,
}

impl Silhouette {
    /// From a mask, and the photograph that it is of, if there is one.
    pub fn new(mask: &Plane<bool>, pixels: Option<&Plane<[u8; 4]>>) -> Self {
        let set = mask.places().filter(|&place| mask[place]);
        let [left, top, right, bottom] = set
            .fold([mask.width, mask.height, 0, 0], |[left, top, right, bottom], (x, y)| {
                [left.min(x), top.min(y), right.max(x), bottom.max(y)]
            });
        let (width, height) = (right.saturating_sub(left) + 2 * MARGIN, bottom.saturating_sub(top) + 2 * MARGIN);
        let cropped = Plane::from_fn(width, height, |x, y| {
            let (x, y) = ((left + x).wrapping_sub(MARGIN), (top + y).wrapping_sub(MARGIN));
            x < mask.width && y < mask.height && mask[(x, y)]
        });
        let corner = Vec2::new(left as f32, top as f32) - MARGIN as f32;
        let mut distances = distance::signed(&cropped);
        blur(&mut distances.values, &[1, width]);
        if let Some(pixels) = pixels {
            distances = snapped(&distances, corner, pixels);
            blur(&mut distances.values, &[1, width]);
        }
        let mut outline = Vec::new();
        for (x, y) in distances.places().filter(|&(x, y)| x > 0 && y > 0) {
            let here = distances[(x, y)];
            for (before, back) in [(distances[(x - 1, y)], Vec2::NEG_X), (distances[(x, y - 1)], Vec2::NEG_Y)] {
                // Each stretch of the outline is sampled across the axis that it runs most nearly along.
                if (here < 0.0) != (before < 0.0) && (here - before).abs() > 0.55 {
                    outline.push(corner + Vec2::new(x as f32, y as f32) + back * (here / (here - before)));
                }
            }
        }
        Self { distances, corner, outline }
    }

    /// Pixels from a point of the picture to the outline: negative inside it.
    #[inline]
    pub fn distance(&self, point: Vec2) -> f32 {
        let point = point - self.corner;
        let beyond = (-point).max(point - self.distances.size()).max_element().max(0.0);
        self.distances.sample(point) + beyond
    }

    /// The longer side of the box round it, in pixels.
    pub fn span(&self) -> f32 {
        self.distances.size().max_element() - 2.0 * MARGIN as f32
    }

    /// At most `count` points of the outline, spread evenly.
    pub fn samples(&self, count: usize) -> Vec<Vec2> {
        // Multiples of the golden ratio never fall into step with the left and right sides, which alternate.
        let index = |i: usize| ((i as f64 * 0.618_033_988_749_895).fract() * self.outline.len() as f64) as usize;
        let mut indices: Vec<usize> = (0..count.min(self.outline.len())).map(index).collect();
        indices.sort_unstable();
        indices.into_iter().map(|index| self.outline[index]).collect()
    }
}

/// Moves the distances near the outline to agree with the photograph's edge.
fn snapped(rough: &Plane<f32>, corner: Vec2, pixels: &Plane<[u8; 4]>) -> Plane<f32> {
    Plane::from_fn(rough.width, rough.height, |x, y| {
        let (here, distance) = (Vec2::new(x as f32, y as f32), rough[(x, y)]);
        if distance.abs() > 5.0 {
            return distance;
        }
        let slope =
            Vec2::from(Vec2::AXES.map(|axis| rough.sample(here + 1.5 * axis) - rough.sample(here - 1.5 * axis)));
        let outward = slope.normalize_or_zero();
        distance - edge_offset(pixels, corner + here - outward * distance, outward)
    })
}
