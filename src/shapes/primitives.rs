//! Boxes, spheres, cylinders, cones and rings.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, Vec3};

use super::section::Section;
use super::{MAX_STEPS, lathe};
use crate::mesh::Mesh;

/// A box about the origin, with flat normals.
pub fn cuboid(size: Vec3) -> Mesh {
    let mut mesh = Mesh::default();
    for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let (normal, across) = (Vec3::AXES[axis] * sign, Vec3::AXES[(axis + 1) % 3]);
        let (up, first) = (normal.cross(across), mesh.positions.len() as u32);
        let corners = [-across - up, across - up, across + up, up - across];
        mesh.positions.extend(corners.map(|corner| (normal + corner) * size.abs() / 2.0));
        mesh.normals.extend([normal; 4]);
        mesh.triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
    }
    mesh
}

/// A smooth sphere about the origin, with its poles on y and `steps` segments (3 to [`MAX_STEPS`]) round its equator.
pub fn sphere(radius: f32, steps: u32) -> Mesh {
    let steps = steps.clamp(3, MAX_STEPS);
    let bands = steps.div_ceil(2);
    let meridian = (0..=bands).map(|band| DVec2::from_angle(PI * (f64::from(band) / f64::from(bands) - 0.5)));
    let mut mesh = turned(meridian.collect(), steps);
    mesh.normals = mesh.positions.clone();
    mesh.positions.iter_mut().for_each(|position| *position *= radius.abs());
    mesh
}

/// A closed cylinder about the origin, along y, with `steps` segments.
pub fn cylinder(radius: f32, height: f32, steps: u32) -> Mesh {
    let (r, y) = (f64::from(radius.abs()), f64::from(height.abs()) / 2.0);
    turned([(0.0, -y), (r, -y), (r, y), (0.0, y)].map(DVec2::from).into(), steps)
}

/// A closed cone about the origin, with its tip toward +y and `steps` segments.
pub fn cone(radius: f32, height: f32, steps: u32) -> Mesh {
    let (r, y) = (f64::from(radius.abs()), f64::from(height.abs()) / 2.0);
    turned([(0.0, -y), (r, -y), (0.0, y)].map(DVec2::from).into(), steps)
}

/// A smooth ring round y: a tube of radius `tube` whose middle is `radius` from the origin. It has `steps` segments.
pub fn torus(radius: f32, tube: f32, steps: u32) -> Mesh {
    let sides = (steps / 2).clamp(3, MAX_STEPS);
    let point = |side: u32| DVec2::from_angle(TAU * f64::from(side) / f64::from(sides)) * f64::from(tube.abs());
    let mut mesh = turned((0..sides).map(|side| point(side) + DVec2::X * f64::from(radius.abs())).collect(), steps);
    let normal = |at: &Vec3| (at - at.with_y(0.0).normalize_or_zero() * radius.abs()).normalize_or_zero();
    mesh.normals = mesh.positions.iter().map(normal).collect();
    mesh
}

/// Empty if the outline encloses nothing.
fn turned(outline: Vec<DVec2>, steps: u32) -> Mesh {
    let section = outline.iter().all(|point| point.is_finite()).then(|| Section::new(vec![outline])).flatten();
    lathe::revolve(&section.unwrap_or_default(), steps.clamp(3, MAX_STEPS), 360.0)
}
