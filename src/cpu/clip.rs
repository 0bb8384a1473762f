//! Cutting a triangle down to what is in front of the near plane and close to the tile (Sutherland and Hodgman, 1974).

use glam::{DVec4, Vec2, Vec4};

/// What is left of a triangle in clip space, with x / w and y / w held between `least` and `most`.
#[cold]
pub fn clip(triangle: [Vec4; 3], least: Vec2, most: Vec2) -> Vec<Vec4> {
    let planes = [
        Vec4::new(0.0, 0.0, -1.0, 1.0),
        Vec4::new(1.0, 0.0, 0.0, -least.x),
        Vec4::new(-1.0, 0.0, 0.0, most.x),
        Vec4::new(0.0, 1.0, 0.0, -least.y),
        Vec4::new(0.0, -1.0, 0.0, most.y),
    ];
    let mut polygon: Vec<DVec4> = triangle.iter().map(|corner| corner.as_dvec4()).collect();
    let mut kept = Vec::with_capacity(8);
    for plane in planes.map(|plane| plane.as_dvec4()) {
        for (i, &corner) in polygon.iter().enumerate() {
            let next = polygon[(i + 1) % polygon.len()];
            // Always from the inside out, so that two triangles cut their shared side at the very same point.
            let crossing = |inner: DVec4, outer: DVec4| {
                inner.lerp(outer, plane.dot(inner) / (plane.dot(inner) - plane.dot(outer)))
            };
            match (plane.dot(corner) >= 0.0, plane.dot(next) >= 0.0) {
                (true, true) => kept.push(corner),
                (true, false) => kept.extend([corner, crossing(corner, next)]),
                (false, true) => kept.push(crossing(next, corner)),
                (false, false) => {}
            }
        }
        std::mem::swap(&mut polygon, &mut kept);
        kept.clear();
    }
    polygon.into_iter().map(|corner| corner.as_vec4()).collect()
}
