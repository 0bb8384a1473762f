use std::f64::consts::{PI, TAU};

use proptest::prelude::*;
use torno::glam::{DVec2, Vec3};
use torno::model::Model;
use torno::shapes::{Lathe, Profile, cuboid, sphere};

use crate::formula::seeded;
use crate::solid::{assert_near, closed_volume};

const FINE: Lathe = Lathe { steps: 160, angle: 360.0, wall: None };

fn turned(lathe: Lathe, formula: &str, height: f64) -> Model {
    lathe.build(&Profile::from_formula(formula, height, lathe.steps, 0.0).unwrap()).unwrap()
}

fn drawn(rows: &[[f64; 2]]) -> Profile {
    Profile::new(rows.iter().map(|&row| row.into()).collect()).unwrap()
}

#[test]
fn volumes_match_closed_forms_for_whole_and_part_turns() {
    let cases = [
        ("r = 3", 10.0, 90.0 * PI),
        ("sqrt(4.1^2 - y^2)", 8.2, 4.0 / 3.0 * PI * 4.1_f64.powi(3)),
        ("sqrt(1 - y^2)", 3.0, 4.0 / 3.0 * PI),
        ("3 (1/2 - y/10)", 10.0, 30.0 * PI),
        ("y", 2.0, 2.0 / 3.0 * PI),
        ("sin(y)", 2.0 * TAU, PI * TAU),
        ("max(0, |y| - 1)", 4.0, 2.0 / 3.0 * PI),
        ("sqrt(y^2 - 1)", 4.0, 8.0 / 3.0 * PI),
    ];
    for (formula, height, volume) in cases {
        for angle in [360.0, 250.0, 180.0, 30.0] {
            let model = turned(Lathe { angle, ..FINE }, formula, height);
            assert_near(closed_volume(&model.mesh), volume * angle / 360.0, 0.003);
        }
    }
}

#[test]
fn a_lone_undefined_ring_is_bridged_and_a_pole_is_not_chased() {
    let bridged = turned(Lathe { steps: 41, ..FINE }, "sin(y)/y", 4.0);
    assert!(bridged.warnings.is_empty());
    assert_near(bridged.bounds()[1].z, 1.0, 1e-5);
    assert!(turned(FINE, "1/(y + 1)", 2.0).bounds()[1].z < 80.0);
}

#[test]
fn a_balls_normals_point_from_its_centre_poles_included() {
    for mesh in [turned(Lathe { steps: 16, ..FINE }, "sqrt(1 - y^2)", 2.0).mesh, sphere(1.0, 9)] {
        assert!(closed_volume(&mesh) > 3.0);
        assert!(mesh.positions.iter().zip(&mesh.normals).all(|(at, normal)| at.abs_diff_eq(*normal, 1e-5)));
    }
    assert_eq!(turned(Lathe { steps: 16, ..FINE }, "sqrt(1 - y^2)", 2.0).mesh.positions.len(), 14 * 16 + 2);
}

#[test]
fn caps_tips_and_cut_faces_are_sharp() {
    let spindle = Lathe { angle: 200.0, ..FINE }.build(&drawn(&[[2.0, 0.0], [2.0, 3.0], [0.5, 3.1], [0.0, 5.0]]));
    for mesh in [spindle.unwrap().mesh, cuboid(Vec3::new(1.0, -2.0, 3.0))] {
        for &triangle in &mesh.triangles {
            let [a, b, c] = mesh.corners(triangle);
            let face = (b - a).cross(c - a).normalize();
            assert!(triangle.iter().all(|&corner| mesh.normals[corner as usize].dot(face) > 0.999));
        }
    }
    assert_near(closed_volume(&cuboid(Vec3::new(1.0, -2.0, 3.0))), 6.0, 1e-9);
}

#[test]
fn a_drawn_profile_may_turn_back_enclose_a_hollow_or_be_a_ring() {
    let cases: [(&[[f64; 2]], f64); 5] = [
        (&[[0., 0.], [10., 0.], [10., 20.], [8., 20.], [8., 3.], [0., 3.]], 2000.0 - 64.0 * 17.0),
        (&[[4., 0.], [4., 9.], [0., 9.], [0., 7.], [2., 7.], [2., 2.], [0., 2.]], 144.0 - 20.0),
        (&[[2., 0.], [3., 0.], [3., 4.], [2., 4.], [2., 0.]], 20.0),
        (&[[8., 0.], [5., 0.], [5., 0.], [5., 2.]], 50.0),
        (&[[1., 1e9], [1., 1e9 + 1.0]], 1.0),
    ];
    for (rows, volume) in cases {
        let reversed: Vec<[f64; 2]> = rows.iter().rev().copied().collect();
        for (rows, angle) in [(rows, 360.0), (&reversed, 360.0), (rows, 90.0)] {
            let mesh = Lathe { angle, ..FINE }.build(&drawn(rows)).unwrap().mesh;
            assert_near(closed_volume(&mesh), PI * volume * angle / 360.0, 0.001);
        }
    }
}

#[test]
fn a_wall_makes_an_open_vessel() {
    for angle in [360.0, 270.0] {
        let cup = turned(Lathe { wall: Some(2.0), angle, ..FINE }, "10", 30.0);
        assert_near(closed_volume(&cup.mesh), PI * (3000.0 - 64.0 * 28.0) * angle / 360.0, 0.001);
        assert!(cup.warnings.is_empty());
    }
}

#[test]
fn a_sloping_wall_is_thick_across_itself() {
    let mesh = turned(Lathe { wall: Some(2.0), ..FINE }, "30 + y", 20.0).mesh;
    let rim = mesh.positions.iter().filter(|at| at.y > 9.999).map(|at| at.with_y(0.0).length());
    assert_near(rim.fold(f32::MAX, f32::min).into(), 40.0 - 2.0 * 2_f64.sqrt(), 1e-5);
}

#[test]
fn a_sealed_hollow_and_a_pinch_bring_warnings() {
    let shell = turned(Lathe { wall: Some(1.0), ..FINE }, "sqrt(25 - y^2)", 10.0);
    assert_near(closed_volume(&shell.mesh), 4.0 / 3.0 * PI * 61.0, 0.005);
    assert!(shell.warnings[0].contains("sealed"));
    assert!(turned(Lathe { wall: Some(1.0), ..FINE }, "0.5 + y^2", 8.0).warnings[0].contains("sealed"));
    assert!(turned(FINE, "y", 2.0).warnings[0].contains("touches the axis"));
}

#[test]
fn what_is_no_solid_is_refused() {
    let tube = drawn(&[[1.0, 0.0], [1.0, 5.0]]);
    let cases = [
        (FINE.build(&drawn(&[[1., 0.], [3., 2.], [3., 1.], [1., 3.]])), "crosses"),
        (FINE.build(&drawn(&[[1., 0.], [1., 5.], [2., 5.], [2., 3.]])), "crosses"),
        (FINE.build(&drawn(&[[0., 0.], [1., 1.], [0., 0.]])), "nothing"),
        (Lathe { wall: Some(1.5), ..FINE }.build(&drawn(&[[1.0, 0.0], [0.0, 5.0]])), "no hollow"),
        (Lathe { wall: Some(-1.0), ..FINE }.build(&tube), "wall"),
        (Lathe { angle: 0.0, ..FINE }.build(&tube), "angle"),
        (Lathe { steps: 2, ..FINE }.build(&tube), "steps"),
    ];
    for (result, words) in cases {
        let fault = result.unwrap_err().to_string();
        assert!(fault.contains(words), "{fault}");
    }
    assert!(Profile::from_formula("sqrt(-1 - y^2)", 2.0, 9, 0.0).unwrap_err().to_string().contains("not defined"));
    assert!(Profile::from_formula("0", 2.0, 9, 0.0).unwrap_err().to_string().contains("radius"));
}

/// The volume by Pappus's theorem, less what straight segments cut off each ring.
fn expected_volume(rows: &[DVec2], lathe: &Lathe) -> f64 {
    let frustum = |[a, b]: [DVec2; 2]| (a.x * a.x + a.x * b.x + b.x * b.x) * (b.y - a.y) / 6.0;
    let steps = f64::from(lathe.steps);
    let moment: f64 = rows.windows(2).map(|pair| frustum([pair[0], pair[1]])).sum();
    moment.abs() * steps * (lathe.angle.to_radians() / steps).sin()
}

proptest! {
    #![proptest_config(seeded(3000))]

    /// Whole numbers make touches, level runs and necks exactly as wide as the wall.
    #[test]
    fn any_drawing_is_a_closed_solid_or_is_refused(
        rows in prop::collection::vec((0..6, -2..5), 2..10),
        wall in prop::sample::select(&[None, Some(0.3), Some(1.0)]),
        angle in prop::sample::select(&[360.0, 180.0, 77.0]),
    ) {
        let climb = |y: &mut i32, &(r, rise): &(i32, i32)| {
            *y += rise;
            Some(DVec2::new(r.into(), (*y).into()))
        };
        let (rows, lathe): (Vec<DVec2>, _) = (rows.iter().scan(0, climb).collect(), Lathe { steps: 5, angle, wall });
        let built = Profile::new(rows.clone()).and_then(|profile| lathe.build(&profile));
        prop_assert!(!built.as_ref().is_err_and(|fault| fault.to_string().contains("too fine")));
        if let Ok(model) = built {
            let (volume, whole) = (closed_volume(&model.mesh), expected_volume(&rows, &lathe));
            prop_assert!(volume > 0.0 && volume < whole * 1.0001 && (wall.is_some() || volume > whole * 0.9999));
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn walls_stay_closed_on_narrow_necks_and_tight_curves(
        (mean, swing, waves) in (2.0..4.0, 0.0..4.0, 0.2..6.0),
        wall in 0.05..0.35,
        angle in prop::sample::select(&[360.0, 300.0]),
    ) {
        let profile = Profile::from_formula(&format!("{mean} + {swing} cos({waves}(y - 5))"), 10.0, 150, 0.0).unwrap();
        let lathe = Lathe { steps: 4, angle, wall: Some(wall) };
        let volume = closed_volume(&lathe.build(&profile).unwrap().mesh);
        prop_assert!(volume > 0.0 && volume < expected_volume(profile.rows(), &lathe));
    }
}
