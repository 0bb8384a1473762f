//! Cuts and sections.

use torno::edit::section;
use torno::glam::{DVec3, Vec3, vec3};
use torno::mesh::Mesh;
use torno::model::Model;
use torno::model::report::Report;

use crate::judge::{area, assert_near, attempt, edited, for_seeds, keeps_paint, painted, solid_volume};
use crate::solids::*;

/// Both halves are solids, and together they are the whole.
#[track_caller]
fn assert_halves_add_up(solid: &Model, axis: usize, at: f32) {
    let half = |side: char| match attempt(solid, &format!("cut {}{side}{at}", ["x", "y", "z"][axis])) {
        Ok((half, _)) => {
            // A cap that overlapped itself would still give the right volume, so its faces are checked too.
            let outwards = Vec3::AXES[axis] * if side == '>' { 1.0 } else { -1.0 };
            let cap = without(&half, |middle| (middle[axis] - at).abs() > 1e-6 * at.abs());
            let in_plane = corners_of(&cap).into_iter().filter(|face| face.iter().all(|corner| corner[axis] == at));
            let backwards: Vec<_> = in_plane.filter(|&face| normal(face).dot(outwards) < 0.0).collect();
            assert!(area(&from_corners(&backwards)) <= 1e-6 * area(solid));
            solid_volume(&half)
        }
        Err(error) => {
            assert!(error.to_string().contains("nothing"));
            0.0
        }
    };
    assert_near(half('>') + half('<'), solid_volume(solid), 1e-5);
}

#[test]
fn halves_add_up_at_any_plane_and_through_any_vertex() {
    for_seeds(60, |random| {
        let (solid, axis) = (any_solid(random), random.below(3));
        let (bounds, vertex) = (solid.mesh.bounds(), solid.mesh.positions[random.below(solid.mesh.positions.len())]);
        assert_halves_add_up(&solid, axis, random.between(bounds.min[axis], bounds.max[axis]));
        assert_halves_add_up(&solid, axis, vertex[axis] * (1.0 + random.below(3).pow(3) as f32 * f32::EPSILON));
    });
}

#[test]
fn planes_may_lie_in_faces_and_outlines_may_touch() {
    for_seeds(20, |random| {
        let cells = (0..64).map(|i| vec3((i % 4) as f32, (i / 4 % 4) as f32, (i / 16) as f32));
        let cubes: Vec<Model> = cells.filter(|_| random.below(3) > 0).map(|at| block(at, at + 1.0, 1)).collect();
        let solid = edited(&together(&cubes), "repair");
        for at in [0.0, 1.0, 1.5, 2.0, 4.0] {
            assert_halves_add_up(&solid, random.below(3), at);
        }
    });
    for (axis, at) in [(2, 0.0), (2, 1.0), (0, 0.0), (0, 2.0), (1, -3.0)] {
        assert_halves_add_up(&ring(48), axis, at);
    }
}

#[test]
fn long_straight_and_smooth_outlines_are_capped() {
    for bore in [0.0, 0.5, 0.999] {
        let pipe = turned(&[(bore, 0.0), (1.0, 0.0), (1.0, 1.0), (bore, 1.0), (bore, 0.0)], 1500);
        assert_halves_add_up(&pipe, 2, 0.3);
        assert_halves_add_up(&pipe, 0, 0.1);
        assert_eq!(Report::of(&edited(&pipe, "cut x>0.1")).degenerate_faces, 0);
    }
}

#[test]
fn a_cap_has_holes_and_islands() {
    let cube = |half: f32| block(Vec3::splat(-half), Vec3::splat(half), 1);
    let nested = together(&[cube(3.0), inverted(&cube(2.0)), cube(1.0)]);
    let cap = section(&nested.mesh, "y<0.25".parse().unwrap()).cap;
    assert_near(area(&Model { mesh: cap, ..Model::default() }), 36.0 - 16.0 + 4.0, 1e-6);
    assert_eq!(Report::of(&edited(&nested, "cut y<0.25")).parts, 2);
}

#[test]
fn a_section_needs_only_an_unwelded_band() {
    let band = corners_of(&without(&ball(20), |middle| (middle.z - 0.6).abs() > 0.2)).concat();
    let triangles = (0..band.len() as u32 / 3).map(|face| [0, 1, 2].map(|i| 3 * face + i)).collect();
    let band =
        painted(Model { mesh: Mesh { normals: band.clone(), ..Mesh::new(band, triangles) }, ..Model::default() });
    let cut = section(&band.mesh, "z>0.6".parse().unwrap());
    let [kept, cap] = [cut.kept, cut.cap].map(|mesh| Model { mesh, ..Model::default() });
    assert!(keeps_paint(&kept, 1) && kept.bounds()[1].z as f32 == 0.6);
    assert!(
        kept.mesh.positions.iter().zip(&kept.mesh.normals).all(|(at, normal)| at.normalize().dot(*normal) > 0.9999)
    );
    assert_near(area(&cap), 0.64 * std::f64::consts::PI, 0.01);
    assert!(corners_of(&cap).into_iter().all(|face| normal(face).z > 0.99) && cap.mesh.normals[0] == Vec3::Z);
}

#[test]
fn an_outline_that_does_not_close_gets_no_cap() {
    let open = without(&ball(8), |middle| middle.x > 0.8);
    assert!(section(&open.mesh, "z>0.1".parse().unwrap()).cap.triangles.is_empty());
    assert!(attempt(&open, "cut z>0.1").unwrap().1.said.unwrap().contains("--repair"));
}

#[test]
fn a_cut_honours_the_origin_and_clips_lines_and_points() {
    let mut model = painted(block(Vec3::ZERO, Vec3::ONE, 1));
    let [low, high] =
        [Vec3::ZERO, Vec3::ONE].map(|at| model.mesh.positions.iter().position(|&p| p == at).unwrap() as u32);
    (model.mesh.lines, model.mesh.points, model.origin) = (vec![[high, low]], vec![low, high], DVec3::splat(1e8));
    let cut = edited(&model, "cut z>100000000.25");
    assert_near(solid_volume(&cut), 0.25, 1e-9);
    assert!(keeps_paint(&cut, 1));
    assert_eq!(cut.mesh.lines[0].map(|end| cut.mesh.positions[end as usize]), [Vec3::splat(0.25), Vec3::ZERO]);
    assert_eq!(cut.mesh.points.len(), 1);
}

#[test]
fn a_cut_that_misses_says_so() {
    let (same, outcome) = attempt(&ball(4), "cut x>5").unwrap();
    assert!(same.mesh == ball(4).mesh && outcome.said.unwrap().contains("from x = -1 to 1"));
    assert!(attempt(&ball(4), "cut x<5").is_err());
}

#[test]
fn a_plate_with_many_holes_and_islands_is_capped() {
    let hollow = |i: usize| {
        let corner = vec3((i % 8) as f32, (i / 8) as f32, 0.0) * 4.0 + 1.0;
        [inverted(&block(corner, corner + 3.0, 1)), block(corner + 1.0, corner + 2.0, 1)]
    };
    let plate = [block(Vec3::ZERO, vec3(33.0, 33.0, 5.0), 3)].into_iter().chain((0..64).flat_map(hollow));
    assert_halves_add_up(&together(&plate.collect::<Vec<_>>()), 2, 2.4);
}
