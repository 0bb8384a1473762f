//! The report, and the flaws that the viewer draws.

use torno::glam::{Vec3, vec3};
use torno::mesh::Mesh;
use torno::mesh::topology::flaws;
use torno::model::Model;
use torno::model::report::Report;

use crate::solids::{ball, block, corners_of, from_corners, inverted, mapped, together, without};

fn cube(half: f32) -> Model {
    block(Vec3::splat(-half), Vec3::splat(half), 2)
}

#[test]
fn a_box_is_measured_exactly_and_reads_well() {
    let report = Report::of(&block(Vec3::ZERO, vec3(10.0, 20.0, 0.125), 16));
    let expected = "\
vertices    1,538
triangles   3,072
size        10 x 20 x 0.125 (z up)
bounds      (0, 0, 0) to (10, 20, 0.125)
area        407.5
volume      25
parts       1
watertight  yes
It will print: it is watertight and every face points out.";
    assert_eq!(report.to_string(), expected);
    assert!(Report::of(&cube(0.01)).verdict().contains("--fit"));
}

#[test]
fn split_vertices_are_judged_as_one() {
    let corners = corners_of(&without(&cube(1.0), |middle| middle.z == 1.0)).concat();
    let triangles = (0..corners.len() as u32 / 3).map(|face| [0, 1, 2].map(|i| 3 * face + i)).collect();
    let mesh = Mesh::new(corners, triangles);
    let open = flaws(&mesh).open_edges;
    assert_eq!(open.len(), 8);
    assert!(open.as_flattened().iter().all(|&vertex| mesh.positions[vertex as usize].z == 1.0));
    let report = Report::of(&Model { mesh, ..Model::default() });
    assert_eq!((report.vertices, report.holes, report.parts, report.volume), (25, 1, 1, None));
    assert_eq!(report.verdict(), "It will not print as it is: it has 1 hole. Try --repair.");
}

#[test]
fn each_fault_is_counted() {
    let mut faces = corners_of(&cube(1.0));
    faces[0].swap(0, 1);
    faces[30].swap(0, 1);
    faces.push([Vec3::ONE, Vec3::ONE, -Vec3::ONE]);
    let report = Report::of(&from_corners(&faces));
    assert_eq!((report.flipped_faces, report.degenerate_faces, report.volume), (2, 1, Some(8.0)));
    assert!(report.watertight && !report.printable);

    let touching = together(&[cube(1.0), mapped(&cube(1.0), |point| point + vec3(2.0, 2.0, 0.0))]);
    let report = Report::of(&touching);
    assert_eq!((report.nonmanifold_edges, report.parts, report.watertight), (2, 1, false));
    assert_eq!(flaws(&touching.mesh).nonmanifold_edges.len(), 2);
}

#[test]
fn a_cavity_faces_in_but_a_part_may_not() {
    let verdict = |parts: &[Model]| {
        let report = Report::of(&together(parts));
        (report.flipped_faces, report.printable)
    };
    let beside = mapped(&cube(1.0), |point| point + 9.0);
    assert_eq!(verdict(&[cube(3.0), inverted(&cube(2.0))]), (0, true));
    assert_eq!(verdict(&[cube(3.0), inverted(&cube(2.0)), cube(1.0)]), (0, true));
    assert_eq!(verdict(&[cube(3.0), inverted(&cube(2.0)), inverted(&cube(1.0))]), (48, false));
    assert_eq!(verdict(&[cube(3.0), inverted(&beside)]), (48, false));
    assert_eq!(verdict(&[inverted(&cube(3.0)), cube(2.0)]), (96, false));

    let report = Report::of(&inverted(&ball(4)));
    assert!(report.volume.unwrap() < 0.0 && report.verdict().contains("inside out"));
}

#[test]
fn what_has_no_faces_will_not_print() {
    let report = Report::of(&Model::default());
    assert_eq!((report.watertight, report.printable, report.size), (false, false, [0.0; 3]));
    assert_eq!(report.verdict(), "It will not print as it is: it has no faces.");
}
