//! Filling flat outlines, with their holes and islands.
//!
//! Manifold's ear clipper uses every corner, and gives triangles that meet the outlines even where those touch or
//! cross. Lawson's flips ("Software for C1 surface interpolation", 1977) then make them as round as they can be.

use glam::DVec2;
use manifold_rust::linalg::Vec2;
use manifold_rust::types::PolyVert;

/// Triangles that fill outlines, which are lists of indices into `points`. Holes run the other way from the rest.
///
/// The triangles wind as the outlines do. Points are taken to be uncertain by `precision`.
pub(super) fn fill(points: &[DVec2], outlines: &[Vec<u32>], precision: f64) -> Vec<[u32; 3]> {
    let at = |point: u32| points[point as usize];
    let area = |outline: &[u32]| -> f64 {
        outline.windows(2).map(|side| (at(side[0]) - at(outline[0])).perp_dot(at(side[1]) - at(outline[0]))).sum()
    };
    // The clipper wants outlines anticlockwise.
    let mirror = outlines.iter().map(|outline| area(outline)).sum::<f64>().signum();
    let corner = |&point: &u32| PolyVert { pos: Vec2::new(at(point).x * mirror, at(point).y), idx: point as i32 };
    let polygons = outlines.iter().map(|outline| outline.iter().map(corner).collect()).collect();
    let clipped = manifold_rust::polygon::triangulate_idx(&polygons, precision, false);
    let mut triangles: Vec<[u32; 3]> = clipped.iter().map(|ear| [ear.x, ear.y, ear.z].map(|i| i as u32)).collect();

    // The flips take their winding from the first triangle, which must not be a sliver that rounding has turned over.
    let size = |face: &usize| area(&triangles[*face]) * mirror;
    if let Some(largest) = (0..triangles.len()).max_by(|a, b| size(a).total_cmp(&size(b))) {
        triangles.swap(0, largest);
    }
    earcut::refine::<f64, u32>(triangles.as_flattened_mut(), bytemuck::cast_slice(points));
    triangles
}
