//! Running edits, and judging what they give without the code that made it.

use std::collections::HashMap;

use torno::Progress;
use torno::edit::{Edit, Outcome};
use torno::glam::Vec3;
use torno::model::Model;

use crate::solids::{Random, corners_of, from_corners};

/// Runs a test for each of some seeds, and names the seed that fails. `TORNO_SEEDS=50` runs fifty times as many.
pub fn for_seeds(count: u64, test: impl Fn(&mut Random) + std::panic::RefUnwindSafe) {
    let factor = std::env::var("TORNO_SEEDS").map_or(1, |factor| factor.parse().unwrap());
    let fails = |&seed: &u64| std::panic::catch_unwind(|| test(&mut Random(seed))).is_err();
    assert_eq!((0..count * factor).filter(fails).collect::<Vec<_>>(), [0; 0], "these seeds fail");
}

pub fn apply(model: &Model, edit: &Edit) -> torno::Result<(Model, Outcome)> {
    let mut edited = model.clone();
    let outcome = edit.apply(&mut edited, &Progress::default());
    edited.check().unwrap();
    assert!(outcome.is_ok() || edited.mesh == model.mesh, "a failed edit changed the model");
    Ok((edited, outcome?))
}

/// Applies an edit written as `name value`.
pub fn attempt(model: &Model, edit: &str) -> torno::Result<(Model, Outcome)> {
    let (name, value) = edit.split_once(' ').unwrap_or((edit, ""));
    apply(model, &Edit::parse(name, value)?)
}

#[track_caller]
pub fn edited(model: &Model, edit: &str) -> Model {
    let (model, outcome) = attempt(model, edit).unwrap();
    assert!(!outcome.fell_short, "{outcome:?}");
    model
}

/// The volume of a model that would still be a solid after a trip through STL: each edge is run once each way.
#[track_caller]
pub fn solid_volume(model: &Model) -> f64 {
    let mesh = from_corners(&corners_of(model)).mesh;
    let mut runs = HashMap::<[u32; 2], u32>::new();
    for &[a, b, c] in &mesh.triangles {
        assert!(a != b && b != c && c != a, "a face has collapsed");
        [[a, b], [b, c], [c, a]].into_iter().for_each(|edge| *runs.entry(edge).or_default() += 1);
    }
    assert!(runs.iter().all(|(&[a, b], &count)| count == 1 && runs.contains_key(&[b, a])), "it is not a solid");
    let corners = corners_of(model).into_iter().map(|face| face.map(|at| at.as_dvec3() - mesh.positions[0].as_dvec3()));
    corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

pub fn area(model: &Model) -> f64 {
    corners_of(model).iter().map(|[a, b, c]| (b - a).as_dvec3().cross((c - a).as_dvec3()).length() / 2.0).sum()
}

#[track_caller]
pub fn assert_near(got: f64, wanted: f64, share: f64) {
    assert!((got - wanted).abs() <= share * wanted.abs(), "{got} is not within {share} of {wanted}");
}

/// The model with colours and places in a texture that follow from position, so that blending can be checked.
pub fn painted(mut model: Model) -> Model {
    model.mesh.colors = model.mesh.positions.iter().copied().map(color_at).collect();
    model.mesh.uvs = model.mesh.positions.iter().map(|position| position.truncate()).collect();
    model
}

/// Whether every vertex has about the colour that [`painted`] would give it.
pub fn keeps_paint(model: &Model, within: u8) -> bool {
    let is_near = |(&at, color): (&Vec3, &[u8; 4])| (0..4).all(|i| color_at(at)[i].abs_diff(color[i]) <= within);
    !model.mesh.colors.is_empty() && model.mesh.positions.iter().zip(&model.mesh.colors).all(is_near)
}

fn color_at(position: Vec3) -> [u8; 4] {
    (position * 50.0 + 128.0).extend(255.0).to_array().map(|channel| channel.round() as u8)
}
