//! Boxes and spheres.

use std::f64::consts::PI;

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
    let section = Section::new(vec![meridian.collect()]).unwrap_or_default();
    let mut mesh = lathe::revolve(&section, steps, 360.0);
    mesh.normals = mesh.positions.clone();
    mesh.positions.iter_mut().for_each(|position| *position *= radius.abs());
    mesh
}
