//! PLY files.

use torno::glam::{DVec3, Vec2};

use crate::support::*;

const ENCODINGS: [&str; 3] = ["ascii", "binary_little_endian", "binary_big_endian"];
const VERTICES: &str = "element vertex 3\nproperty float x\nproperty float y\nproperty float z\n";
const VERTEX_ROWS: &str = "f0 f0 f0\nf2 f0 f0\nf0 f3 f0\n";
const FACES: &str = "element face 1\nproperty list uchar int vertex_indices\n";

/// A letter before each value in `rows` gives its type: byte, short, int, float or double.
fn ply(encoding: &str, header: &str, rows: &str) -> Vec<u8> {
    let mut bytes = format!("ply\nformat {encoding} 1.0\n{header}end_header\n").into_bytes();
    for word in rows.split_inclusive([' ', '\n']) {
        let value: f64 = word[1..].trim().parse().unwrap();
        let mut own = match &word[..1] {
            _ if encoding == "ascii" => word[1..].into(),
            "b" => vec![value as u8],
            "s" => (value as u16).to_le_bytes().into(),
            "i" => (value as i32).to_le_bytes().into(),
            "f" => (value as f32).to_le_bytes().into(),
            _ => value.to_le_bytes().into(),
        };
        if encoding.contains("big") {
            own.reverse();
        }
        bytes.append(&mut own);
    }
    bytes
}

pub fn triangle(encoding: &str) -> Vec<u8> {
    ply(encoding, &format!("{VERTICES}{FACES}"), &format!("{VERTEX_ROWS}b3 i0 i1 i2\n"))
}

#[test]
fn what_torno_does_not_know_is_stepped_over() {
    let header = format!(
        "comment by hand #1\\\nelement camera 2\nproperty list short double view\nelement nothing 9\n\
         element face 1\nproperty uint8 flags\nproperty list uint16 uint8 vertex_index\nproperty float32 quality\n\
         {VERTICES}element edge 0\n"
    );
    for encoding in ENCODINGS {
        let model =
            load("a.ply", ply(encoding, &header, &format!("s1 d5\ns2 d6 d7\nb1 s3 b0 b1 b2 f9\n{VERTEX_ROWS}")));
        assert_eq!((corners(&model), model.warnings), (TRIANGLE.to_vec(), vec![]), "{encoding}");
    }
}

#[test]
fn a_binary_body_starts_right_after_either_line_end() {
    let body = [[10, 13, 10, 63], [0; 4], [0; 4]].concat();
    for line_end in ["\n", "\r\n"] {
        let header = String::from_utf8(ply(ENCODINGS[1], &VERTICES.replace('3', "1"), "")).unwrap();
        let model = load("a.ply", [header.replace('\n', line_end).as_bytes(), &body].concat());
        assert_eq!(model.mesh.positions[0].x.to_le_bytes(), body[..4]);
    }
}

#[test]
fn colours_are_scaled_by_their_type_and_their_range() {
    for (kind, color) in [
        ("uchar", "b255 b51 b0 b0"),
        ("ushort", "s65535 s13107 s0 s65535"),
        ("float", "f1 f0.2 f0 f1"),
        ("float", "f255 f51 f0 f1"),
    ] {
        let properties = ["red", "green", "blue", "alpha"].map(|name| format!("property {kind} {name}\n")).concat();
        for encoding in ENCODINGS {
            let rows = VERTEX_ROWS.replace('\n', &format!(" {color}\n"));
            let mesh = load("a.ply", ply(encoding, &format!("{VERTICES}{properties}"), &rows)).mesh;
            assert_eq!((mesh.colors, mesh.points), (vec![[255, 51, 0, 255]; 3], vec![0, 1, 2]), "{color}");
        }
    }
}

#[test]
fn doubles_keep_a_far_model_sharp() {
    let rows = "d7000000.001 d0 d0\nd7000000.002 d0 d0\nd7000000.001 d0.003 d0\n";
    let [min, max] = load("a.ply", ply(ENCODINGS[2], &VERTICES.replace("float", "double"), rows)).bounds();
    assert!((max - min).abs_diff_eq(DVec3::new(0.001, 0.003, 0.0), 1e-8));
}

#[test]
fn rows_may_change_size_anywhere_in_a_long_table() {
    let header = format!("{VERTICES}{}", FACES.replace('1', "50000"));
    for (encoding, quad) in ENCODINGS.into_iter().flat_map(|encoding| [0, 1, 30_000, 49_999].map(|at| (encoding, at))) {
        let face = |index| if index == quad { "b4 i0 i1 i2 i2\n" } else { "b3 i0 i1 i2\n" };
        let rows: String = [VERTEX_ROWS].into_iter().chain((0..50_000).map(face)).collect();
        let model = load("a.ply", ply(encoding, &header, &rows));
        let plain = model.mesh.triangles.iter().filter(|&&triangle| triangle == [0, 1, 2]).count();
        assert_eq!((plain, model.mesh.triangles.len(), model.warnings), (50_000, 50_001, vec![]), "{encoding} {quad}");
    }
}

#[test]
fn strips_restart_at_minus_one() {
    let header = format!("{VERTICES}element tristrips 1\nproperty list int int vertex_indices\n");
    let model = load("a.ply", ply(ENCODINGS[1], &header, &format!("{VERTEX_ROWS}i8 i0 i1 i2 i0 i-1 i2 i1 i0\n")));
    assert_eq!(model.mesh.triangles, [[0, 1, 2], [1, 0, 2], [2, 1, 0]]);
}

#[test]
fn a_texture_is_placed_by_the_corners_of_faces() {
    let header = format!("comment TextureFile Skin 1.png\n{VERTICES}{FACES}property list uchar float texcoord\n");
    let bytes = ply(ENCODINGS[1], &header, &format!("{VERTEX_ROWS}b3 i0 i1 i2 b6 f0 f0 f1 f0 f0 f1\n"));
    let model = Folder::with(&[("a.ply", &bytes), ("Skin 1.png", &png(&picture()))]).read("a.ply").unwrap();
    assert_eq!(at_corners(&model, &model.mesh.uvs), [Vec2::Y, Vec2::ONE, Vec2::ZERO]);
    assert_eq!(model.materials[0].texture.as_ref().unwrap().image(), &picture());
}

#[test]
fn faults_are_given_with_their_place() {
    let header = format!("{VERTICES}{FACES}");
    for (encoding, place) in [("ascii", ":13: "), (ENCODINGS[1], "at byte 205: ")] {
        for corner in [3, -1] {
            let bytes = ply(encoding, &header, &format!("{VERTEX_ROWS}b3 i0 i1 i{corner}\n"));
            refused("a.ply", bytes, &format!("{place}there is no vertex {corner}"));
        }
        refused("a.ply", ply(encoding, &header, VERTEX_ROWS), "ends after 0 of its 1 `face` elements");
        refused("a.ply", ply(encoding, &VERTICES.replace('3', "200000000"), VERTEX_ROWS), "cut short");
        warns(&load("a.ply", ply(encoding, VERTICES, &VERTEX_ROWS.repeat(2))), "more than the header counts");
    }
    refused("a.ply", ply("ascii", &VERTICES.replace('3', "4000000000"), ""), "the limit is");
    refused("a.ply", ply("ascii", &VERTICES.replace("float y", "real y"), ""), ":5: `real` is not a PLY type");
    refused("a.ply", ply("ascii", &VERTICES.replace(" z", " w"), VERTEX_ROWS), "needs x, y and z");
    refused("a.ply", ply("ascii", VERTICES, "f0 f0\n"), ":8: the line has too few values");
}
