use std::f64::consts::PI;

use torno::glam::Vec3;
use torno::shapes::Plot;

use crate::solid::{assert_near, closed_volume};

fn over(formula: &str, range: [f64; 2], steps: u32) -> Plot {
    Plot { x: Some(range), y: Some(range), steps: Some(steps), ..Plot::new(formula) }
}

#[test]
fn the_classics_have_their_grid_and_heights() {
    for name in ["plane", "Saddle", "sombrero"] {
        let mesh = Plot::new(name).build(0.0).unwrap().mesh;
        assert_eq!(mesh.positions.len(), 61 * 61);
        for (i, point) in mesh.positions.iter().enumerate() {
            let (x, y) = ((i % 61) as f32 * 5.0 - 150.0, (i / 61) as f32 * 5.0 - 150.0);
            let z = match (name, x.hypot(y) / 10.0) {
                ("plane", _) => 0.0,
                ("Saddle", _) => (x * x - y * y) / 100.0,
                (_, r) => 10.0 * (r + 3.0 * r.cos()) - 100.0,
            };
            assert!(point.abs_diff_eq(Vec3::new(x, y, z), 1e-3), "{name} at {point}");
        }
    }
}

#[test]
fn faces_point_up_and_normals_follow_the_gradient_whichever_way_the_range_runs() {
    let mesh = over("x^2 - xy", [1.0, -1.0], 101).build(0.0).unwrap().mesh;
    assert!(mesh.triangles.iter().map(|&t| mesh.corners(t)).all(|[a, b, c]| (b - a).cross(c - a).z > 0.0));
    for (at, normal) in mesh.positions.iter().zip(&mesh.normals) {
        assert!(normal.abs_diff_eq(Vec3::new(at.y - 2.0 * at.x, at.x, 1.0).normalize(), 0.02));
    }
}

#[test]
fn time_and_polar_variables_are_given() {
    let plot = over("r cos(theta) + t", [-1.0, 1.0], 5);
    assert!(plot.is_animated() && !Plot::new("sqrt(x)").is_animated());
    assert!(plot.build(1.5).unwrap().mesh.positions.iter().all(|at| (at.z - at.x - 1.5).abs() < 1e-6));
}

#[test]
fn a_base_makes_a_block() {
    let block = Plot { base: Some(0.5), ..over("x^2 + y^2 + 7", [-1.0, 1.0], 101) }.build(0.0).unwrap();
    assert_near(closed_volume(&block.mesh), 8.0 / 3.0 + 2.0, 1e-3);
    assert_eq!(block.bounds()[0].z, 6.5);
}

#[test]
fn undefined_points_and_lines_take_their_limits() {
    for (formula, range) in [("sin(r)/r", [-9.0, 9.0]), ("sin(x)/x", [0.0, 9.0]), ("2(1 - cos y)/y^2", [-9.0, 9.0])] {
        let model = over(formula, range, 11).build(0.0).unwrap();
        assert_eq!((model.mesh.positions.len(), model.warnings.len()), (121, 0), "{formula}");
        assert_near(model.bounds()[1].z, 1.0, 1e-5);
    }
    let pole = over("1/r", [-1.0, 1.0], 11).build(0.0).unwrap();
    assert_near(pole.bounds()[1].z, 5.0, 1e-5);
}

#[test]
fn an_undefined_region_is_a_hole_in_a_sheet_and_level_in_a_block() {
    let dome = over("sqrt(1 - x^2 - y^2)", [-2.0, 2.0], 201);
    let sheet = dome.build(0.0).unwrap();
    sheet.check().unwrap();
    assert!(sheet.mesh.positions.iter().all(|at| (at.length() - 1.0).abs() < 1e-4));
    assert!(sheet.warnings[0].contains("undefined"));
    let block = Plot { base: Some(0.25), ..dome }.build(0.0).unwrap();
    assert_near(closed_volume(&block.mesh), 4.0 + 2.0 * PI / 3.0, 0.005);
}

#[test]
fn a_far_window_keeps_its_detail() {
    let block = Plot { base: Some(1.0), ..over("x", [1e9, 1e9 + 1.0], 50) }.build(0.0).unwrap();
    assert_near(closed_volume(&block.mesh), 1.5, 1e-5);
    assert_eq!(block.bounds()[1].z, 1e9 + 1.0);
}

#[test]
fn what_cannot_be_plotted_is_refused() {
    let cases = [
        (Plot::new("sqrt(-1 - x^2)"), "not defined"),
        (over("x", [0.0, 1.0], 1_000_000_000), "steps"),
        (over("x", [0.0, 1.0], 1), "steps"),
        (over("x", [2.0, 2.0], 9), "x range"),
        (over("x", [0.0, f64::NAN], 9), "x range"),
        (Plot { base: Some(0.0), ..Plot::new("x") }, "base"),
        (Plot { base: Some(1e-12), ..Plot::new("x") }, "too thin"),
    ];
    for (plot, words) in cases {
        assert!(plot.build(0.0).unwrap_err().to_string().contains(words), "{plot:?}");
    }
}
