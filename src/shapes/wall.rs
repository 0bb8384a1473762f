//! Hollowing a section into a vessel, by offsetting and clipping its polygons.

use glam::DVec2;
use manifold_rust::cross_section::CrossSection;
use manifold_rust::linalg::Vec2;

use super::section::Section;
use crate::{Error, Result};

/// Sides to a whole circle, where the inside rounds a corner.
const ROUNDNESS: i32 = 48;
const ROUND_JOINS: i32 = 1;

/// Removes all that is more than `wall` from the outside, where a level top is not outside but the way in.
///
/// Also returns whether the wall seals off any of the hollow.
pub fn hollow(section: &Section, wall: f64) -> Result<(Section, bool)> {
    // The clipper rounds to a fixed number of decimals, so it is given a section of unit size.
    let scale = section.reach().max_element();
    if wall < 1e-4 * scale {
        return Err(Error::invalid(format!("a wall of {wall} is too thin for a solid of this size")));
    }
    let no_room = || Error::invalid(format!("a wall of {wall} leaves no hollow; give a thinner one"));
    if wall >= scale {
        return Err(no_room());
    }
    let half = CrossSection::new(polygons(section, scale));
    let top = half.bounds().max.y;
    let sky = CrossSection::square_vec2(Vec2::new(8.0, 4.0), false).translate(Vec2::new(-4.0, top));
    let opened = half.union(&half.scale(Vec2::new(-1.0, 1.0))).union(&sky);
    let restored = |point: &Vec2| (DVec2::new(point.x, point.y) * scale).as_vec2().as_dvec2();
    // Across a gap of just twice the wall, the two sides would share an edge. A shade more wall joins them.
    for excess in [0.0, 1e-5, 1e-4] {
        let removed = opened.offset_with_params(-wall / scale - excess, ROUND_JOINS, 2.0, ROUNDNESS);
        let vessel = half.difference(&removed);
        if vessel.area() > half.area() * (1.0 - 1e-6) {
            return Err(no_room());
        }
        let outlines = vessel.to_polygons().iter().map(|outline| outline.iter().map(restored).collect()).collect();
        if let Some(vessel) = Section::new(outlines).filter(|vessel| vessel.crossing().is_none()) {
            return Ok((vessel, removed.decompose().iter().any(|part| part.bounds().max.y < top)));
        }
    }
    Err(Error::invalid("the profile has detail too fine to be given a wall"))
}

/// The outlines as Manifold takes them, divided by `scale`.
pub fn polygons(section: &Section, scale: f64) -> Vec<Vec<Vec2>> {
    let scaled = |point: &DVec2| Vec2::new(point.x / scale, point.y / scale);
    section.outlines.iter().map(|outline| outline.iter().map(scaled).collect()).collect()
}
