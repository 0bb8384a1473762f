//! Simplifying and smoothing.

use torno::glam::{Vec3, vec3};
use torno::math::Color;
use torno::model::report::Report;
use torno::model::{Material, Model};

use crate::judge::{area, assert_near, attempt, edited, for_seeds, keeps_paint, painted, solid_volume};
use crate::solids::*;

/// Two less twice the handles, summed over the parts.
fn euler_number(model: &Model) -> isize {
    Report::of(model).vertices as isize - model.mesh.triangles.len() as isize / 2
}

#[test]
fn a_simplified_solid_keeps_its_topology_and_volume() {
    for_seeds(24, |random| {
        let (solid, share) = (any_solid(random), f64::from(random.between(0.15, 0.9)));
        let simple = edited(&solid, &format!("simplify {share}"));
        assert_near(simple.mesh.triangles.len() as f64, share * solid.mesh.triangles.len() as f64, 0.02);
        assert_near(solid_volume(&simple), solid_volume(&solid), 0.04);

        let (least, outcome) = attempt(&solid, "simplify 0.0001").unwrap();
        assert!(solid_volume(&least) > 0.0 && outcome.said.unwrap().contains("fewer would"));
        assert_eq!([&simple, &least].map(euler_number), [euler_number(&solid); 2]);
    });
}

#[test]
fn sharp_edges_and_rims_stay_where_they_are() {
    let brick = block(Vec3::ZERO, vec3(3.0, 2.0, 0.1), 10);
    let simple = edited(&brick, "simplify 0.01");
    assert_eq!(simple.mesh.triangles.len(), 12);
    assert_near(solid_volume(&simple), 0.6, 1e-5);

    let tray = without(&brick, |middle| middle.z > 0.0999);
    let simple = edited(&tray, "simplify 0.03");
    assert_near(area(&simple), area(&tray), 1e-5);
    assert_eq!(Report::of(&simple).holes, 1);
}

#[test]
fn simplifying_keeps_paint_and_the_borders_of_materials() {
    let mut model = painted(block(-Vec3::ONE, Vec3::ONE, 12));
    model.materials = vec![Material::default(), Material::colored(Color::RED)];
    model.face_materials = corners_of(&model).iter().map(|[a, b, c]| u32::from((a + b + c).x > 1.5)).collect();
    let simple = edited(&model, "simplify 0.1");
    assert!(keeps_paint(&simple, 4));
    assert!(simple.mesh.positions.iter().zip(&simple.mesh.uvs).all(|(at, uv)| at.truncate().distance(*uv) < 1e-3));
    for (face, &material) in corners_of(&simple).iter().zip(&simple.face_materials) {
        assert!(face.iter().all(|corner| if material == 1 { corner.x > 0.499 } else { corner.x < 0.501 }));
    }
}

#[test]
fn smoothing_takes_out_noise() {
    let (mut noisy, mut random) = (ball(16), Random(3));
    noisy.mesh.positions.iter_mut().for_each(|point| *point *= random.between(0.98, 1.02));
    let roughness = |model: &Model| model.mesh.positions.iter().map(|point| (point.length() - 1.0).abs()).sum::<f32>();
    assert!(roughness(&edited(&noisy, "smooth 10")) < 0.4 * roughness(&noisy));
}

#[test]
fn smoothing_shrinks_nothing_however_coarse() {
    for_seeds(8, |random| {
        let solid = any_solid(random);
        assert_near(solid_volume(&edited(&solid, "smooth 20")), solid_volume(&solid), 1e-3);
    });
    assert_near(solid_volume(&edited(&block(Vec3::ZERO, Vec3::ONE, 1), "smooth 50")), 1.0, 1e-3);
}

#[test]
fn smoothing_leaves_rims_and_seams_alone() {
    let bowl = without(&ball(8), |middle| middle.z > 0.0);
    let rim = |model: &Model| model.mesh.positions.iter().copied().filter(|point| point.z == 0.0).collect::<Vec<_>>();
    assert_eq!(rim(&edited(&bowl, "smooth 10")), rim(&bowl));

    let mut halves = painted(bowl);
    halves.join(without(&ball(8), |middle| middle.z < 0.0));
    assert_near(solid_volume(&edited(&halves, "smooth 5")), solid_volume(&ball(8)), 1e-3);
}
