//! Reading and printing edits, and those that move a model whole.

use torno::edit::Edit;
use torno::glam::{DVec3, Vec3, vec3};
use torno::math::Up;
use torno::model::Model;
use torno::model::report::Report;

use crate::judge::{assert_near, attempt, edited, solid_volume};
use crate::solids::{block, mapped, together};

fn brick() -> Model {
    block(vec3(1.0, 0.0, 0.0), vec3(2.0, 2.0, 3.0), 1)
}

fn bounds_after(model: Model, edits: &[&str]) -> [[f64; 3]; 2] {
    edits.iter().fold(model, |model, edit| edited(&model, edit)).bounds().map(|corner| corner.to_array())
}

#[test]
fn an_edit_prints_as_it_was_typed() {
    let typed = "repair;scale 2;scale -1,1,0.5;fit 80;rotate 0,-90,12.5;translate 1,2,3;plate;lay-flat;drop-specks;cut z>-1;simplify 0.2;smooth 3";
    for text in typed.split(';') {
        let (name, value) = text.split_once(' ').unwrap_or((text, ""));
        let edit = Edit::parse(name, value).unwrap();
        assert_eq!((edit.name(), edit.value().unwrap_or_default().as_str()), (name, value));
    }
}

#[test]
fn values_that_make_no_sense_are_refused() {
    let typed = "scale 0;scale 1,0,1;scale 1,2;fit 0;fit -3;rotate 90;simplify 0;simplify 20;smooth -1;smooth 1.5;\
                 smooth 99999;cut w>1;melt 1;scale 1e38;scale 1e-40;translate nan,0,0";
    for text in typed.split(';') {
        assert!(attempt(&brick(), text).is_err(), "{text}");
    }
}

#[test]
fn quarter_turns_are_exact_and_in_order() {
    assert_eq!(bounds_after(brick(), &["rotate 0,0,90", "translate 10,0,0"]), [[8., 1., 0.], [10., 2., 3.]]);
    assert_eq!(bounds_after(brick(), &["rotate 90,90,0"]), [[0., -3., -2.], [2., 0., -1.]]);
    assert_eq!(edited(&brick(), "rotate 720,-360,0").mesh, brick().mesh);
}

#[test]
fn a_mirrored_solid_still_faces_out() {
    assert_eq!(solid_volume(&edited(&brick(), "scale -1,1,2")), 12.0);
}

#[test]
fn a_solid_stays_one_when_rounding_joins_its_vertices() {
    let chipped = edited(&edited(&block(Vec3::ZERO, Vec3::ONE, 1), "translate 0,0,-2e-6"), "cut z<0");
    assert_near(solid_volume(&edited(&chipped, "translate 90,90,90")), 1.0, 1e-4);
}

#[test]
fn fit_and_plate_stand_a_far_y_up_model_on_the_bed() {
    let far = Model { origin: DVec3::new(4e6, 5e6, 64.0), up: Up::Y, ..brick() };
    assert_eq!(bounds_after(far.clone(), &["fit 60", "plate", "plate"]), [[-10., -30., 0.], [10., 30., 40.]]);
    assert_eq!(edited(&far, "plate").up, Up::Z);
}

#[test]
fn a_tilted_brick_is_laid_on_its_largest_side() {
    for turn in ["rotate 0,0,0", "rotate 0,90,0", "rotate 0,-90,0", "rotate 31,-117,58"] {
        let [min, max] = bounds_after(Model { up: Up::Y, ..brick() }, &[turn, "lay-flat"]);
        assert!(min[2] == 0.0 && (max[2] - 1.0).abs() < 1e-5, "{turn}: {max:?}");
    }
}

#[test]
fn a_model_is_not_laid_on_a_side_that_it_would_fall_from() {
    // A wide, thin foot, with a long arm that leans out beyond it.
    let arm = mapped(&block(Vec3::ZERO, vec3(0.4, 0.4, 0.3), 1), |point| point + vec3(point.z * 9.0, 0.8, 0.01));
    let foot = block(Vec3::ZERO, vec3(1.0, 2.0, 0.001), 1);
    let laid = edited(&together(&[foot, arm]), "lay-flat");
    assert!(laid.mesh.positions.iter().any(|point| point.z < 1e-5 && point.truncate().length() > 1.0 && point.x > 1.0));
}

#[test]
fn specks_are_told_of_and_dropped_but_small_parts_stay() {
    let model = together(&[brick(), block(Vec3::splat(9.0), Vec3::splat(9.02), 1), block(-Vec3::ONE, Vec3::ZERO, 1)]);
    assert!(Report::of(&model).verdict().contains("1 speck, which --drop-specks"));
    assert_eq!(solid_volume(&edited(&model, "drop-specks")), 7.0);
}
