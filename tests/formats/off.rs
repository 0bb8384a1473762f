//! OFF files.

use torno::glam::{Vec2, Vec3};

use crate::support::*;

const BODY: &str = "0 0 0\n2 0 0\n0 3 0\n3 0 1 2\n";

#[test]
fn every_form_of_header_gives_the_same_triangle() {
    for header in ["OFF\n3 1 0\n", "OFF3 1 0\n", "# a\nOFF # b\n\n3 1\r\n", "3 1 3\n", "\u{feff}off 3 1 0\n"] {
        assert_eq!(corners(&load("a.off", format!("{header}{BODY}"))), TRIANGLE, "{header}");
    }
}

#[test]
fn the_keyword_says_what_a_vertex_holds() {
    let mesh = load("a.off", "STCNOFF\n1 0 0\n1 2 3  0 0 2  255 0 51 255  0.5 0.25\n").mesh;
    assert_eq!((mesh.normals[0], mesh.colors[0], mesh.uvs[0]), (Vec3::Z, [255, 0, 51, 255], Vec2::new(0.5, 0.75)));
}

#[test]
fn faces_that_share_vertices_keep_their_own_colours() {
    let model = load("a.off", format!("OFF\n3 3 0\n{BODY}3 0 1 2 1 0 0\n3 2 1 0 0 0.2 1 0.4\n"));
    let expected = [[[255; 4]; 3], [[255, 0, 0, 255]; 3], [[0, 51, 255, 102]; 3]];
    assert_eq!(at_corners(&model, &model.mesh.colors), expected.as_flattened());
}

#[test]
fn counts_that_do_not_match_are_noticed() {
    refused("a.off", format!("OFF\n3 2 0\n{BODY}"), "ends after 1 of its 2 faces");
    refused("a.off", format!("OFF\n2 1 0\n{BODY}").replace("0 3 0\n", ""), ":5: there is no vertex 2");
    refused("a.off", format!("OFF\n3 1 0\n{BODY}").replace("3 0 1", "4 0 1"), ":6: a face has fewer corners");
    refused("a.off", "OFF\n4000000000 1 0\n", "the limit is");
    refused("a.off", "4OFF\n1 0 0\n1 2 3 4\n", "starts with `4OFF`");
    warns(&load("a.off", format!("OFF\n3 1 0\n{BODY}3 2 1 0\n")), "from line 7 on");
}
