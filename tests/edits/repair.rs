//! Repair.

use std::f32::consts::TAU;

use torno::glam::{Quat, Vec3, vec3};
use torno::math::Color;
use torno::model::report::Report;
use torno::model::{Material, Model};

use crate::judge::{area, assert_near, attempt, edited, for_seeds, keeps_paint, painted, solid_volume};
use crate::solids::*;

fn repaired(model: &Model) -> Model {
    edited(model, "repair")
}

fn unit_cube(at: Vec3, steps: usize) -> Model {
    block(at, at + 1.0, steps)
}

#[test]
fn any_damage_to_any_solid_is_mended() {
    for_seeds(128, |random| {
        let solid = any_solid(random);
        let mended = repaired(&damaged(&solid, 1 + random.below(63), random));
        assert_near(solid_volume(&mended), solid_volume(&solid), 0.03);
        let report = Report::of(&mended);
        assert_eq!((report.printable, report.parts), (true, Report::of(&solid).parts));
    });
}

#[test]
fn a_solid_that_has_lost_a_fifth_of_its_faces_is_mended() {
    for_seeds(20, |random| {
        let solid = lump(random, 10);
        let left: Vec<_> = corners_of(&solid).into_iter().filter(|_| random.below(5) > 0).collect();
        let mended = repaired(&from_corners(&left));
        assert_near(solid_volume(&mended), solid_volume(&solid), 0.02);
        assert_near(area(&mended), area(&solid), 0.02);
    });
}

#[test]
fn what_is_sound_is_left_exactly_as_it_is() {
    for_seeds(12, |random| {
        let solid = painted(any_solid(random));
        let (same, outcome) = attempt(&solid, "repair").unwrap();
        assert!(same.mesh == solid.mesh);
        assert_eq!(outcome.said.unwrap(), "it needed no repair");
    });
}

#[test]
fn it_says_what_it_did() {
    let mut faces = corners_of(&ball(4));
    faces[3].swap(0, 1);
    faces.remove(100);
    faces.extend([faces[50], faces[60], [faces[9][0], faces[9][1], Vec3::ZERO]]);
    let said = attempt(&inverted(&from_corners(&faces)), "repair").unwrap().1.said.unwrap();
    assert_eq!(said, "dropped 2 duplicate faces and 1 stray face, turned 190 faces, filled 1 hole");
}

#[test]
fn a_large_curved_hole_gets_a_curved_patch_of_round_faces() {
    let holed = without(&ball(40), |middle| middle.dot(vec3(0.48, 0.6, 0.64)) > 0.75);
    let mended = repaired(&holed);
    assert_near(solid_volume(&mended), solid_volume(&ball(40)), 0.01);
    assert!(mended.mesh.positions.iter().all(|point| (point.length() - 1.0).abs() < 0.04));
    let least_angle =
        |[a, b, c]: [Vec3; 3]| [(a, b, c), (b, c, a), (c, a, b)].map(|(a, b, c)| (b - a).angle_between(c - a));
    assert!(corners_of(&mended).into_iter().flat_map(least_angle).all(|angle| angle.to_degrees() > 15.0));
}

#[test]
fn a_long_ragged_rim_is_spanned_without_a_bulge_and_keeps_its_teeth() {
    let up = vec3(0.48, 0.6, 0.64);
    let bowl = without(&ball(50), |middle| middle.dot(up) > -0.1);
    let (mended, outcome) = attempt(&bowl, "repair").unwrap();
    assert_eq!(outcome.said.unwrap(), "filled 1 hole");
    assert!(solid_volume(&mended) > 0.0 && mended.mesh.positions.iter().all(|point| point.dot(up) < -0.05));
}

#[test]
fn flat_holes_stay_flat_and_keep_their_islands() {
    let pipe = turned(&[(1.0, 0.0), (2.0, 0.0), (2.0, 3.0), (1.0, 3.0), (1.0, 0.0)], 48);
    let cornered = unit_cube(Vec3::ZERO, 1);
    for (whole, holed) in [
        (&pipe, without(&pipe, |middle| middle.z == 0.0)),
        (&pipe, without(&pipe, |middle| middle.z == 0.0 || middle.z == 3.0)),
        (&cornered, without(&cornered, |middle| middle.z == 1.0)),
        (&cornered, without(&cornered, |middle| middle.z == 1.0 || middle.x == 1.0)),
    ] {
        let mended = repaired(&holed);
        assert_near(solid_volume(&mended), solid_volume(whole), 1e-6);
        assert_near(area(&mended), area(whole), 1e-6);
    }
}

#[test]
fn a_hole_through_the_edges_or_corners_of_a_box_is_mended_exactly() {
    for_seeds(60, |random| {
        let (size, steps) = (1.5 + 0.5 * random.vector(), 8 + random.below(20));
        let mut center = random.vector().abs() * size;
        (center.x, center.y) = (0.0, size.y);
        let (radius, turn) = (random.between(0.2, 0.45), Quat::from_scaled_axis(random.vector() * 3.0));
        let whole = block(Vec3::ZERO, size, steps);
        let mended = repaired(&mapped(&without(&whole, |middle| middle.distance(center) < radius), |at| turn * at));
        assert_near(solid_volume(&mended), solid_volume(&whole), 1e-6);
        assert_near(area(&mended), area(&whole), 1e-6);
    });
}

#[test]
fn a_hole_through_the_lip_of_a_pipe_gets_both_its_edges_back() {
    let wall = |radius: f32| (0..=20).map(move |i| (radius, 0.1 * i as f32));
    let profile: Vec<_> = wall(2.0).chain([(1.8, 2.0)]).chain(wall(1.6).rev()).chain([(2.0, 0.0)]).collect();
    let pipe = turned(&profile, 96);
    for_seeds(12, |random| {
        let center = Quat::from_rotation_z(random.between(0.0, TAU)) * vec3(1.8, 0.0, 2.0);
        let radius = random.between(0.4, 0.8);
        let mended = repaired(&painted(without(&pipe, |middle| middle.distance(center) < radius)));
        assert_near(solid_volume(&mended), solid_volume(&pipe), 1e-3);
        let lip = |model: &Model| area(&without(model, |middle| middle.z < 1.9999));
        assert_near(lip(&mended), lip(&pipe), 1e-3);
        assert!(keeps_paint(&mended, 12));
    });
}

#[test]
fn the_ridges_of_a_tapering_vase_are_not_carried_on_over_its_mouth() {
    for (sides, belly) in [(4, 0.0), (4, 0.1), (6, 0.1), (7, 0.02)] {
        let wall = (0..=20).map(|i| 0.1 * i as f32).map(|z| (1.5 - 0.2 * z - belly * z * z, z));
        let vase = turned(&[(0.0, 0.0)].into_iter().chain(wall).collect::<Vec<_>>(), sides);
        let wavy = mapped(&vase, |at| at.with_z(at.z * (1.0 + 0.02 * at.x * at.x)));
        assert!(repaired(&wavy).mesh.bounds().max.z <= wavy.mesh.bounds().max.z + 1e-4);
    }
}

#[test]
fn missing_sides_of_a_coarse_shape_grow_no_points_or_bulges() {
    let prism = turned(&[(0.0, 0.0), (1.0, 0.0), (1.0, 3.0), (0.0, 3.0)], 6);
    let mended = repaired(&without(&prism, |middle| middle.z == 0.0 || middle.y > 0.8));
    assert_near(solid_volume(&mended), solid_volume(&prism), 1e-6);

    let disc = turned(&[(0.0, 0.0), (0.5, 0.0), (0.5, 2.0), (0.0, 2.0)], 32);
    let tilted = mapped(&disc, |at| Quat::from_rotation_z(TAU / 64.0) * at);
    let rounded = mapped(&tilted, |at| at + vec3(2.5, 1.5, 0.0) * at.map(|x| if x == 0.0 { 0.0 } else { x.signum() }));
    let mended = repaired(&without(&rounded, |middle| middle.y > 1.0 && middle.x.abs() < 1.0 || middle.y > 1.97));
    assert!(mended.mesh.bounds().max.y <= rounded.mesh.bounds().max.y + 1e-4);
}

#[test]
fn a_bracket_that_lacks_its_inner_sides_does_not_become_a_block() {
    let cells = (0..9).map(|i| Vec3::X * i as f32).chain((1..9).map(|i| Vec3::Z * i as f32));
    let bracket = repaired(&together(&cells.map(|at| unit_cube(at, 3)).collect::<Vec<_>>()));
    let holed = without(&bracket, |middle| middle.x.min(middle.z) == 1.0);
    assert!(solid_volume(&repaired(&holed)) < 2.0 * solid_volume(&bracket));
}

#[test]
fn sides_meshed_differently_are_stitched() {
    let is_top = |middle: Vec3| middle.z == 1.0;
    for lift in [0.0, 2e-4] {
        let top = mapped(&without(&unit_cube(Vec3::ZERO, 5), |middle| !is_top(middle)), |point| point + Vec3::Z * lift);
        let mended = repaired(&together(&[without(&unit_cube(Vec3::ZERO, 2), is_top), top]));
        assert_near(solid_volume(&mended), 1.0, 1e-3);
        assert_eq!(Report::of(&mended).degenerate_faces, 0);
    }
}

#[test]
fn a_thin_plate_is_not_welded_shut() {
    let plate = block(Vec3::ZERO, vec3(1.0, 1.0, 2e-4), 1);
    let mut faces = corners_of(&plate);
    let mut random = Random(1);
    faces.as_flattened_mut().iter_mut().for_each(|corner| *corner += random.vector() * 1e-6);
    assert_near(solid_volume(&repaired(&from_corners(&faces))), 2e-4, 0.02);
}

#[test]
fn cubes_that_touch_in_any_way_become_a_solid() {
    for_seeds(40, |random| {
        let cells = (0..27).map(|i| vec3((i % 3) as f32, (i / 3 % 3) as f32, (i / 9) as f32));
        let cubes: Vec<Model> = cells.filter(|_| random.below(2) == 0).map(|at| unit_cube(at, 1)).collect();
        assert_near(solid_volume(&repaired(&together(&cubes))), cubes.len() as f64, 1e-6);
    });
}

#[test]
fn a_void_between_cubes_stays() {
    let star = Vec3::AXES.into_iter().flat_map(|axis| [unit_cube(axis, 1), unit_cube(-axis, 1)]);
    let cubes: Vec<Model> = star.chain([unit_cube(vec3(1.0, 1.0, 0.0), 1)]).collect();
    assert_near(solid_volume(&repaired(&together(&cubes))), 7.0, 1e-6);
}

#[test]
fn a_model_with_every_face_twice_keeps_one_of_each() {
    let mended = repaired(&together(&[ball(5), inverted(&without(&ball(5), |middle| middle.z > 0.9))]));
    assert_eq!(mended.mesh.triangles.len(), 300);
    assert_near(solid_volume(&mended), solid_volume(&ball(5)), 1e-9);
}

#[test]
fn a_two_sided_surface_is_mended_as_a_plain_one_is() {
    for_seeds(10, |random| {
        let holed = damaged(&lump(random, 8), 0b10, random);
        let mended = repaired(&together(&[holed.clone(), inverted(&holed)]));
        assert_near(solid_volume(&mended), solid_volume(&repaired(&holed)), 1e-6);
    });
}

#[test]
fn a_wall_between_two_bodies_goes() {
    let other = without(&unit_cube(Vec3::X, 2), |middle| middle.x == 1.0);
    let mended = repaired(&together(&[unit_cube(Vec3::ZERO, 2), other]));
    assert_eq!((solid_volume(&mended).round(), area(&mended)), (2.0, 10.0));
}

#[test]
fn a_face_with_its_corners_in_line_goes() {
    let mut faces = corners_of(&unit_cube(Vec3::ZERO, 1));
    let [a, b, c] = faces.swap_remove(0);
    let middle = a.midpoint(b);
    faces.extend([[a, b, middle], [a, middle, c], [middle, b, c]]);
    let mended = repaired(&from_corners(&faces));
    assert_near(solid_volume(&mended), 1.0, 1e-12);
    assert_eq!(Report::of(&mended).degenerate_faces, 0);
}

#[test]
fn a_sheet_is_kept_and_owned_up_to() {
    let plot = |height: fn(f32, f32) -> f32| {
        let flat = sheet(20, 20, |i, j| vec3(i as f32 / 10.0 - 1.0, j as f32 / 10.0 - 1.0, 0.0));
        mapped(&flat, |point| point.with_z(height(point.x, point.y)))
    };
    for sheet in [plot(|_, _| 0.0), plot(|x, y| x * x - y * y), plot(|x, y| 0.2 * (7.0 * x.hypot(y)).cos())] {
        let (same, outcome) = attempt(&sheet, "repair").unwrap();
        assert!(outcome.fell_short && outcome.said.unwrap().contains("no thickness"));
        assert!(same.mesh == sheet.mesh);
    }
}

#[test]
fn a_one_sided_surface_is_not_called_printable() {
    let klein = sheet(24, 12, |i, j| {
        let (i, j) = if i == 24 { (0, 12 - j) } else { (i, j) };
        let (u, v) = (TAU * i as f32 / 24.0, TAU * ((j % 12) as f32) / 12.0);
        let (out, up) = (Vec3::new(u.cos(), u.sin(), 0.0), Vec3::Z);
        out * (4.0 + v.cos()) + up * v.sin() * (u / 2.0).cos() + out.cross(up) * 0.3 * v.sin() * (u / 2.0).sin()
    });
    let report = Report::of(&klein);
    assert!(report.watertight && !report.printable);
    let (mended, outcome) = attempt(&klein, "repair").unwrap();
    assert!(outcome.fell_short || solid_volume(&mended) > 0.0);
}

#[test]
fn colours_materials_normals_and_loose_lines_survive() {
    let mut model = painted(inverted(&without(&ball(12), |middle| middle.distance(Vec3::Z) < 0.4)));
    model.mesh.normals = model.mesh.positions.iter().map(|point| -point).collect();
    (model.mesh.lines, model.mesh.points) = (vec![[0, 9]], vec![5]);
    model.materials = vec![Material::default(), Material::colored(Color::RED)];
    model.face_materials = corners_of(&model).iter().map(|face| u32::from(face[0].z > 0.0)).collect();
    let mended = repaired(&model);
    assert!(keeps_paint(&mended, 8));
    let faces_out =
        |&vertex: &u32| mended.mesh.positions[vertex as usize].dot(mended.mesh.normals[vertex as usize]) >= 0.0;
    assert!(mended.mesh.triangles.as_flattened().iter().all(faces_out));
    assert!(
        corners_of(&mended)
            .iter()
            .zip(&mended.face_materials)
            .all(|(face, &material)| face[0].z < 0.5 || material == 1)
    );
    assert_eq!(mended.mesh.positions[mended.mesh.points[0] as usize], model.mesh.positions[5]);
    assert_eq!(mended.mesh.lines.len(), 1);
}

#[test]
fn a_gap_too_wide_for_a_crack_is_filled_on_both_sides_and_told_of() {
    let lower = without(&ball(8), |middle| middle.z > 0.0);
    let upper = mapped(&without(&ball(8), |middle| middle.z < 0.0), |point| point + Vec3::Z * 0.015);
    assert_eq!(
        attempt(&together(&[lower, upper]), "repair").unwrap().1.said.unwrap(),
        "filled 2 holes, leaving 2 parts"
    );

    let tube = turned(&[(0.985, 2.0), (0.985, 0.0), (1.0, 0.0), (1.0, 2.0), (0.985, 2.0)], 24);
    assert_near(solid_volume(&repaired(&without(&tube, |middle| middle.z == 2.0))), solid_volume(&tube), 1e-4);
}
