//! STL files.

use crate::support::*;

const FACET: &str = "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 0 3 0\nendloop\nendfacet\n";

pub fn text() -> String {
    format!("solid part\n{FACET}endsolid part\n")
}

fn binary(header: &str, count: u32) -> Vec<u8> {
    let mut bytes = written(&load("a.obj", format!("{TRIANGLE_OBJ}f 1 2 3\n")), "stl");
    bytes[..header.len()].copy_from_slice(header.as_bytes());
    bytes[80..84].copy_from_slice(&count.to_le_bytes());
    bytes
}

#[test]
fn every_spelling_of_text_gives_the_same_triangle() {
    let spellings = [
        text().to_uppercase(),
        text().replace('\n', "\r\n"),
        text().replace('\n', " "),
        text().replace("part", "vertex facet é"),
        text().replace("0 0 1", "nan -1.#IND"),
        text().replace("end", "end "),
        text().replace("2 0 0", "2,0e+000\t-0 +0"),
        format!("\u{feff}\n{}", text()),
    ];
    for text in spellings {
        let model = load("a.stl", &text);
        assert_eq!((corners(&model), model.warnings), (TRIANGLE.to_vec(), vec![]), "{text:?}");
    }
}

#[test]
fn solids_are_joined_and_corners_welded() {
    let model = load("a.stl", text().repeat(5000));
    assert_eq!((model.mesh.positions.len(), model.mesh.triangles), (3, vec![[0, 1, 2]; 5000]));
}

#[test]
fn a_facet_may_be_a_polygon() {
    let dart = text().replace("vertex 0 0 0\nvertex 2 0 0", "vertex 0 0 0\nvertex 1 1 0\nvertex 3 0 0\nvertex 3 3 0");
    assert_eq!(areas(&load("a.stl", dart)).iter().map(|area| area.z.abs()).sum::<f64>(), 7.5);
}

#[test]
fn broken_text_is_refused_or_noticed() {
    warns(&load("a.stl", format!("solid\n{FACET}")), "no `endsolid`");
    refused("a.stl", format!("solid\n{FACET}{}", &FACET[..43]), "cut short");
    refused("a.stl", text().replace("vertex 2 0 0\n", ""), ":6: a facet has fewer than three vertices");
    refused("a.stl", text().replace("vertex 2", "vertx 2"), ":5: `vertx` is not an STL keyword");
    refused("a.stl", text().replace("2 0 0", "inf 0 0"), ":5: a vertex is not finite");
}

#[test]
fn a_binary_header_may_say_anything() {
    for header in ["solid part", "ply\n", "<html>", "solid a\nfacet normal 0 0 1\nouter loop\n"] {
        assert_eq!(corners(&load("a.stl", binary(header, 2))), TRIANGLE.repeat(2), "{header}");
    }
}

#[test]
fn padding_is_not_taken_for_triangles() {
    for padding in [vec![0; 7], vec![0; 100], vec![b' '; 50]] {
        let model = load("a.stl", [binary("solid", 2), padding].concat());
        assert_eq!((corners(&model), model.warnings), (TRIANGLE.repeat(2), vec![]));
    }
}

#[test]
fn a_wrong_count_is_never_passed_over() {
    for count in [0, 1] {
        let model = load("a.stl", binary("", count));
        assert_eq!(corners(&model), TRIANGLE.repeat(2));
        warns(&model, "but the file holds 2");
    }
    warns(&load("a.stl", [binary("", 3), vec![0; 50]].concat()), "may be incomplete");
    refused("a.stl", binary("solid", 3), "ends after 2 of its 3 triangles");
    refused("a.stl", binary("solid", u32::MAX), "cut short");
}

#[test]
fn a_corner_that_is_not_finite_is_given_with_its_offset() {
    let mut bytes = binary("", 2);
    bytes[150..154].copy_from_slice(&f32::NAN.to_le_bytes());
    refused("a.stl", bytes, "at byte 134");
}
