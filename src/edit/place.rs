//! The edits that move a model as a whole.

use glam::{DAffine3, DMat3, DVec3, Vec3};

use super::surface::Surface;
use super::{Outcome, repair};
use crate::math::Up;
use crate::mesh::Mesh;
use crate::mesh::topology::{Flaws, flaws};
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
