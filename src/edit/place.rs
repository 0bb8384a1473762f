//! The edits that move a model as a whole.

use std::collections::BTreeMap;

use glam::{DAffine3, DMat3, DQuat, DVec3, DVec4, Vec3};
use manifold_rust::linalg;
use manifold_rust::manifold::Manifold;

use super::surface::Surface;
use super::{Outcome, repair};
use crate::math::Up;
use crate::mesh::Mesh;
use crate::mesh::topology::{Flaws, area_normal, corners, flaws};
use crate::mesh::weld::weld;
use crate::model::Model;
use crate::{Error, Result};

/// Moves a model, unless 32-bit positions could not hold the result.
pub(super) fn transform(model: &mut Model, matrix: DAffine3) -> Result<Outcome> {
    let [min, max] = model.bounds();
    let size = matrix.matrix3.abs() * (max - min);
    let reach = matrix.transform_point3((min + max) / 2.0).abs() + size;
    if !reach.cmplt(DVec3::splat(1e37)).all() || !matrix.matrix3.inverse().is_finite() {
        return Err(Error::invalid("that would make the model's coordinates too large or too small to hold"));
    }
    if size.to_array().iter().any(|&side| side > 0.0 && side < 1e-30) && (max - min).min_element() > 1e-30 {
        return Err(Error::invalid("that would make the model too small to hold"));
    }
    let before = model.mesh.positions.clone();
    model.transform(matrix);
    settle(model, before);
    Ok(Outcome::default())
}

/// Mends a closed model if rounding has put two of its vertices in one place.
fn settle(model: &mut Model, before: Vec<Vec3>) {
    let places = weld(&model.mesh.positions).positions.len();
    if places == before.len() || places == weld(&before).positions.len() {
        return;
    }
    if flaws(&Mesh::new(before, model.mesh.triangles.clone())) == Flaws::default() {
        let mut surface = Surface::of(model);
        repair::settle(&mut surface);
        if !surface.triangles.is_empty() {
            surface.store(model);
        }
    }
}

pub(super) fn fit(model: &mut Model, length: f64) -> Result<Outcome> {
    let [min, max] = model.bounds();
    let longest = (max - min).max_element();
    if longest == 0.0 {
        return Err(Error::invalid("the model has no size to fit"));
    }
    transform(model, DAffine3::from_scale(DVec3::splat(length / longest)))
}

pub(super) fn plate(model: &mut Model) -> Result<Outcome> {
    let turn = model.up.turn_to(Up::Z).as_dmat3();
    let [a, b] = model.bounds().map(|corner| turn * corner);
    let foot = ((a + b) / 2.0).with_z(a.z.min(b.z));
    let outcome = transform(model, DAffine3::from_mat3_translation(turn, -foot))?;
    model.up = Up::Z;
    Ok(outcome)
}

/// Turns down the largest side of the hull round a model that it would not fall from, and puts it on the plate.
pub(super) fn lay_flat(model: &mut Model) -> Result<Outcome> {
    let points = model.mesh.positions.iter().map(|at| linalg::Vec3::new(at.x.into(), at.y.into(), at.z.into()));
    let hull = Manifold::hull(&points.collect::<Vec<_>>()).get_mesh_gl(-1);
    let positions: &[Vec3] = bytemuck::cast_slice(&hull.vert_properties);
    let center = center_of_mass(&model.mesh);
    // Each side's area along its normal, and whether the centre is over it.
    let mut sides = BTreeMap::<[i32; 3], (DVec3, bool)>::new();
    for &triangle in hull.tri_verts.as_chunks().0 {
        let [a, b, c] = corners(positions, triangle);
        let area = area_normal([a, b, c]);
        let is_within =
            |[from, to]: [DVec3; 2]| area_normal([from, to, center]).dot(area) >= -1e-6 * area.length_squared();
        let side = sides.entry((area.normalize_or_zero() * 300.0).round().as_ivec3().into()).or_default();
        *side = (side.0 + area, side.1 || [[a, b], [b, c], [c, a]].into_iter().all(is_within));
    }
    // Of sides that are all but equal, the one that is lowest now needs the least turn.
    let turn = model.up.turn_to(Up::Z).as_dmat3();
    let merit = |side: &DVec3| side.length() - 1e-3 * side.z;
    let sides = sides.into_values().map(|(side, is_stable)| (is_stable && side != DVec3::ZERO, turn * side));
    let largest = sides.max_by(|a, b| a.0.cmp(&b.0).then(merit(&a.1).total_cmp(&merit(&b.1)))).map(|(_, side)| side);
    let normal =
        largest.and_then(DVec3::try_normalize).ok_or_else(|| Error::invalid("the model has no side to lie on"))?;
    let mut laid = model.clone();
    transform(&mut laid, DAffine3::from_mat3(DMat3::from_quat(DQuat::from_rotation_arc(normal, DVec3::NEG_Z)) * turn))?;
    laid.up = Up::Z;
    plate(&mut laid).inspect(|_| *model = laid)
}

/// Of the solid, or if the surface holds none, the middle of its box.
fn center_of_mass(mesh: &Mesh) -> DVec3 {
    let bounds = mesh.bounds();
    let middle = bounds.center().as_dvec3();
    let of_cone = |&triangle: &[u32; 3]| {
        let [a, b, c] = corners(&mesh.positions, triangle).map(|corner| corner - middle);
        ((a + b + c) / 4.0).extend(1.0) * a.dot(b.cross(c))
    };
    let sum: DVec4 = mesh.triangles.iter().map(of_cone).sum();
    let offset = Some(sum.truncate() / sum.w).filter(|offset| offset.abs().cmple(bounds.size().as_dvec3() / 2.0).all());
    middle + offset.unwrap_or_default()
}

/// About x, then y, then z.
pub(super) fn rotation(degrees: DVec3) -> DAffine3 {
    let about = |axis: usize| {
        let degrees = degrees[axis] % 360.0;
        let (mut sin, mut cos) = degrees.to_radians().sin_cos();
        if degrees % 90.0 == 0.0 {
            (sin, cos) = (sin.round(), cos.round());
        }
        let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
        let mut turn = DMat3::IDENTITY;
        *turn.col_mut(u) = DVec3::AXES[u] * cos + DVec3::AXES[v] * sin;
        *turn.col_mut(v) = DVec3::AXES[v] * cos - DVec3::AXES[u] * sin;
        turn
    };
    DAffine3::from_mat3(about(2) * about(1) * about(0))
}
