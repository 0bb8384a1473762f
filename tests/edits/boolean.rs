//! Adding and subtracting.

use std::sync::Arc;

use torno::edit::{Edit, Operand};
use torno::glam::{DVec3, Vec3, vec3};
use torno::math::{Color, Up};
use torno::model::report::Report;
use torno::model::{Material, Model};

use crate::judge::{apply, assert_near, edited, for_seeds, keeps_paint, painted, solid_volume};
use crate::solids::*;

fn operand(model: &Model) -> Operand {
    Operand { path: "other.stl".into(), model: Arc::new(model.clone()) }
}

fn sum(a: &Model, b: &Model) -> Model {
    apply(a, &Edit::Add(operand(b))).unwrap().0
}

fn difference(a: &Model, b: &Model) -> Model {
    apply(a, &Edit::Subtract(operand(b))).unwrap().0
}

fn cube(at: Vec3) -> Model {
    block(at, at + 1.0, 1)
}

#[test]
fn a_union_is_a_difference_and_the_operand() {
    for_seeds(8, |random| {
        let shift = random.vector();
        let (a, b) = (lump(random, 6), mapped(&lump(random, 5), |point| point + shift));
        assert_near(solid_volume(&sum(&a, &b)), solid_volume(&difference(&a, &b)) + solid_volume(&b), 1e-5);
    });
}

#[test]
fn boxes_that_share_a_face_an_edge_or_a_corner_give_a_solid() {
    for (shift, overlap) in [(Vec3::X, 0.0), (vec3(1.0, 1.0, 0.0), 0.0), (Vec3::ONE, 0.0), (vec3(0.5, 0.0, 0.5), 0.25)]
    {
        assert_near(solid_volume(&sum(&cube(Vec3::ZERO), &cube(shift))), 2.0 - overlap, 1e-6);
        assert_near(solid_volume(&difference(&cube(Vec3::ZERO), &cube(shift))), 1.0 - overlap, 1e-6);
    }
}

#[test]
fn parts_that_overlap_each_other_become_one() {
    let joined = sum(&together(&[cube(Vec3::ZERO), cube(Vec3::splat(0.5))]), &cube(Vec3::splat(-0.5)));
    assert_near(solid_volume(&joined), 2.75, 1e-6);
    assert_eq!(Report::of(&joined).parts, 1);
}

#[test]
fn suzanne_repaired_and_set_on_a_post_is_one_piece() {
    let suzanne = torno::formats::read_bytes(include_bytes!("../../assets/suzanne.obj"), None, "suzanne.obj".as_ref());
    let head = ["repair", "fit 80", "plate"].iter().fold(suzanne.unwrap(), |model, edit| edited(&model, edit));
    let bust = sum(&head, &turned(&[(0.0, -10.0), (25.0, -10.0), (10.0, 30.0), (0.0, 30.0)], 32));
    assert!(solid_volume(&bust) > solid_volume(&head));
    assert_eq!((Report::of(&head).parts, Report::of(&bust).parts), (3, 1));
}

#[test]
fn both_sides_keep_their_paint_and_normals_face_out() {
    let rounded = |scale: f32, shift: Vec3| {
        let mut model = painted(mapped(&ball(6), |point| point * scale + shift));
        model.mesh.normals = model.mesh.positions.iter().map(|point| (point - shift).normalize()).collect();
        model
    };
    let mut tool = rounded(0.5, Vec3::X);
    (tool.materials, tool.face_materials) = (vec![Material::colored(Color::RED)], vec![0; tool.mesh.triangles.len()]);
    tool.files = vec!["other.stl".into()];
    let bitten = difference(&rounded(1.0, Vec3::ZERO), &tool);
    assert!(keeps_paint(&bitten, 1) && bitten.files == tool.files);
    for (&triangle, &material) in bitten.mesh.triangles.iter().zip(&bitten.face_materials) {
        let face = bitten.mesh.corners(triangle);
        assert!(normal(face).dot(bitten.mesh.normals[triangle[0] as usize]) > 0.5);
        assert_eq!(material == 1, normal(face).dot(face[0]) < 0.5);
    }
}

#[test]
fn the_operand_is_stood_up_and_placed_by_its_origin() {
    let base = Model { origin: DVec3::new(1e7, 0.0, 0.0), ..cube(Vec3::ZERO) };
    let post = Model { up: Up::Y, origin: base.origin, ..block(vec3(0.25, 0.5, -0.75), vec3(0.75, 3.0, -0.25), 1) };
    let joined = sum(&base, &post);
    assert_eq!((joined.bounds()[1], Report::of(&joined).parts), (DVec3::new(1e7 + 1.0, 1.0, 3.0), 1));
}

#[test]
fn what_is_amiss_is_said() {
    let (whole, holed) = (cube(Vec3::ZERO), without(&cube(Vec3::splat(0.5)), |middle| middle.z == 1.5));
    let said = |model: &Model, edit: Edit| {
        apply(model, &edit).map_or_else(|error| error.to_string(), |(_, outcome)| outcome.said.unwrap())
    };
    assert!(said(&holed, Edit::Add(operand(&whole))).contains("use --repair first"));
    assert_eq!(said(&whole, Edit::Add(operand(&holed))), "other.stl: filled 1 hole");
    assert!(said(&whole, Edit::Add(operand(&cube(Vec3::splat(3.0))))).contains("2 separate pieces"));
    assert!(said(&whole, Edit::Subtract(operand(&cube(Vec3::splat(3.0))))).contains("do not overlap"));
    assert!(said(&whole, Edit::Subtract(operand(&whole))).contains("leave nothing"));
    assert!(said(&whole, Edit::Subtract(operand(&Model::default()))).contains("no faces"));
}

#[test]
fn a_small_tool_changes_a_fine_solid_only_where_they_meet() {
    for_seeds(3, |random| {
        let (solid, at) = (painted(lump(random, 22)), random.vector().normalize());
        let tool = painted(mapped(&ball(4), |point| point * 0.4 + at));
        let [joined, bitten] = [sum(&tool, &solid), difference(&solid, &tool)];
        assert_near(solid_volume(&joined), solid_volume(&bitten) + solid_volume(&tool), 1e-5);
        assert_near(solid_volume(&joined), solid_volume(&difference(&tool, &solid)) + solid_volume(&solid), 1e-5);
        assert!(solid_volume(&bitten) < solid_volume(&solid) && keeps_paint(&joined, 1));
        let far = |model: &Model| corners_of(&without(model, |middle| (middle - at).abs().max_element() < 0.6));
        assert!(far(&bitten) == far(&solid));
    });
}

#[test]
fn a_tool_inside_a_fine_solid_leaves_a_cavity_and_one_in_a_face_a_pocket() {
    let solid = block(Vec3::splat(-2.0), Vec3::splat(2.0), 24);
    for (z, left) in [(-0.3, 63.0), (1.0, 63.0), (1.5, 63.5), (2.0, 64.0)] {
        assert_near(solid_volume(&difference(&solid, &cube(vec3(0.0, 0.1, z)))), left, 1e-6);
    }
}

#[test]
fn a_hole_goes_through_both_layers_of_a_solid_that_overlaps_itself() {
    // A ring whose far side is pulled through its near side.
    let eight = mapped(&ring(200), |point| {
        let (center, across) = (point.truncate().normalize(), point.truncate().length() - 3.0);
        let along = vec3(-6.0 * center.y, 6.0 * (center.x * center.x - center.y * center.y), 0.0).normalize();
        vec3(6.0 * center.x, 6.0 * center.x * center.y, point.z + 0.1 * center.y) + along.cross(Vec3::Z) * across
    });
    let bitten = difference(&eight, &block(Vec3::splat(-0.2), Vec3::splat(0.2), 1));
    let is_above = |face: &[Vec3; 3]| {
        let round = face.map(|corner| (corner - vec3(0.013, 0.047, 0.0)).truncate());
        let sides = [0, 1, 2].map(|i| round[i].perp_dot(round[(i + 1) % 3]) > 0.0);
        sides == [sides[0]; 3] && face[0].z > 0.0
    };
    let winding: f32 = corners_of(&bitten).into_iter().filter(is_above).map(|face| normal(face).z.signum()).sum();
    assert_eq!(winding, 0.0);
}
