//! The geometry of OBJ files.

use std::fmt::Write;

use proptest::prelude::*;
use torno::glam::{DVec3, Vec2, Vec3};

use crate::support::*;

#[test]
fn every_spelling_gives_the_same_triangle() {
    for text in [
        "\u{feff}v 0 0 0\r\nv 2 0 0\r\nv 0 3 0\r\nf 1 2 3",
        "v 0 0 0\rv 2 0 0\rv 0 3 0\rf 1 2 3\r",
        "  v\t+0 -0 0.\n\n\tV  2e0 0 0 1.0\nv .0 0.3E+1 0 # 4 5 6\nF +1\t2  3 # 4\n",
        "v 0,0 0 0\nv 2,0 0 0\nv 0 0,3D1 0\nf -3 -2 -1\n",
        "v 0 0 \\\r\n 0\r\nv 2 0 0\r\nv 0 3 0\r\ng a \\\n v\nf 1\\ \n2 \\\n3\n",
        "f 1 2 3\nv 0 0 0\nv 2 0 0\n# C:\\models\\\nv 0 3 0\n",
        "o\ng a b\ns off\nusemtl None\nv 0 0 0\nv 2 0 0\n\u{feff}v 0 3 0\nvp 1\nf 1/ 2// 3/0/0\n",
    ] {
        let model = load("a.obj", text);
        assert_eq!((corners(&model), model.warnings), (TRIANGLE.to_vec(), vec![]), "{text:?}");
    }
    assert_eq!(corners(&load("a.obj", [b"o caf\xe9\n", TRIANGLE_OBJ.as_bytes()].concat())), TRIANGLE);
}

#[test]
fn a_fault_is_given_with_its_line() {
    for (line, cause) in [
        ("f 1 2 9", ":5: there is no vertex 9"),
        ("f 0 1 2", ":5: there is no vertex 0"),
        ("f 1 2 -4", ":5: an index counts back"),
        ("f 1 2 4000000000000000000000", ":5: vertex `4000000000000000000000` is past the limit"),
        ("f 1 2 3.5", ":5: `3.5` is not"),
        ("f 1", ":5: the face is incomplete"),
        ("l 1 7", ":5: there is no vertex 7"),
        ("v 1 2", ":5: a number is missing"),
        ("v 1 2 \x1b[2J", ":5: `\\u{1b}[2J` is not a number"),
        ("v 1,2,3", ":5: `1,2,3` is not a number"),
        ("v 1 -nan(ind) 3\nf 1 2 4", ":5: a vertex is not finite"),
        ("v 1 1e39 3\nf 1 2 4", ":5: a vertex is not finite"),
    ] {
        refused("a.obj", format!("{TRIANGLE_OBJ}{line}\n"), cause);
    }
    refused("a.obj", format!("{TRIANGLE_OBJ}f{}", " 1 2 3".repeat(40_000)), "corners in one face");
}

#[test]
fn what_is_skipped_is_told() {
    for (line, warning) in [
        ("f 1 2", "line 5 is skipped"),
        ("vertex 1 2 3", "`vertex` is not an OBJ statement"),
        ("surf 0 1 0 1 1 2 3", "free-form"),
        ("v nan 0 0", "not finite"),
        ("f 1/1 2/2 3/3", "texture coordinates"),
        ("vn 0 0 1\nf 1//1 2//1 3//2", "normals"),
    ] {
        warns(&load("a.obj", format!("{TRIANGLE_OBJ}{line}\n")), warning);
    }
}

#[test]
fn corners_keep_their_own_normals_and_texture_coordinates() {
    let model =
        load("a.obj", format!("{TRIANGLE_OBJ}vt 0.25 1\nvt 0.5\nvn 0 0 5\nvn 1.#QNAN 0 0\nf 1/2/1 2//2 3/-2\n"));
    assert_eq!(at_corners(&model, &model.mesh.normals)[2..], [Vec3::ZERO, Vec3::Z, Vec3::ZERO, Vec3::ZERO]);
    assert_eq!(at_corners(&model, &model.mesh.uvs)[3..], [Vec2::new(0.5, 1.0), Vec2::ZERO, Vec2::new(0.25, 0.0)]);
}

#[test]
fn a_concave_face_is_not_fanned_over_its_notch() {
    let outline = "v 0 0 0\nv 3 0 0\nv 3 2 0\nv 2 2 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\n";
    for (face, area) in [("f 1 2 3 4 5 6 7 8", 5.0), ("f 2 6 8 1", 2.5), ("f 1 2 2 3 4 5 6 7 8", 5.0)] {
        let areas = areas(&load("a.obj", format!("{outline}{face}")));
        assert_eq!(areas.iter().map(|area| area.z.abs()).sum::<f64>(), area, "{face}");
    }
}

#[test]
fn lines_and_points_are_kept_and_stray_vertices_are_not() {
    let model = load("a.obj", format!("{TRIANGLE_OBJ}v 99 99 99\nv 0 0 1\nl 1 2 5/1\np -1 3\n"));
    assert_eq!(model.bounds(), [DVec3::ZERO, DVec3::new(2.0, 3.0, 1.0)]);
    assert_eq!((model.mesh.lines, model.mesh.points), (vec![[0, 1], [1, 3]], vec![3, 2]));
}

#[test]
fn vertices_alone_are_a_point_cloud_in_either_scale_of_colour() {
    for colors in [["1 0.2 0", "0 0 0.004"], ["255 51 0", "0 0 1"]] {
        let model = load("a.obj", format!("v 0 0 0 {}\nv nan 0 0\nv 1 0 0\nv 2 0 0 {}\n", colors[0], colors[1]));
        assert_eq!(model.mesh.points, [0, 1, 2]);
        assert_eq!(model.mesh.colors, [[255, 51, 0, 255], [255; 4], [0, 0, 1, 255]]);
    }
}

/// An OBJ file of several chunks, whose corners `corner` spells from the face's index and the vertex's number.
fn long_file(offset: f64, line_end: &str, corner: impl Fn(usize, i64) -> String) -> String {
    let (mesh, mut text) = (sheet(100).mesh, String::new());
    for (position, index) in mesh.positions.iter().zip(0..) {
        let DVec3 { x, y, z } = position.as_dvec3() + offset;
        write!(text, "v {x} {y} {z}{line_end}vt {index} 1{line_end}").unwrap();
    }
    for (face, triangle) in mesh.triangles.iter().enumerate() {
        let [a, b, c] = triangle.map(|vertex| corner(face, i64::from(vertex) + 1));
        write!(text, "f {a} {b} {c}{line_end}").unwrap();
    }
    text
}

#[test]
fn chunks_join_up_whatever_falls_between_them() {
    let expected = sheet(100);
    type Corner = fn(usize, i64) -> String;
    let spellings: [(&str, Corner); 4] = [
        ("\n", |_, v| format!("{v}/{v}")),
        ("\r", |_, v| format!("{0}/{0}", v - 10_001)),
        ("\r\n", |_, v| format!("\\\r\n{v}/{v}")),
        ("\n", |face, v| if face == 19_000 { v.to_string() } else { format!("{v}/{v}") }),
    ];
    for (line_end, corner) in spellings {
        let model = load("a.obj", long_file(0.0, line_end, corner));
        assert!(corners(&model) == corners(&expected));
        let uvs = at_corners(&model, &model.mesh.uvs).into_iter().zip(expected.mesh.triangles.as_flattened());
        let wrong = uvs.filter(|(uv, vertex)| uv.x != **vertex as f32).count();
        assert_eq!(wrong, if corner(19_000, 1) == "1" { 3 } else { 0 });
    }
    refused("a.obj", long_file(0.0, "\n", |face, v| (v + 10_000 * i64::from(face == 15_000)).to_string()), ":35001:");
}

#[test]
fn a_line_may_be_longer_than_a_chunk() {
    let text = format!("# {}\n{TRIANGLE_OBJ}p{}", "v ".repeat(400_000), " 2".repeat(300_000));
    let model = load("a.obj", text);
    assert_eq!((corners(&model), model.mesh.points.len()), (TRIANGLE.to_vec(), 300_000));
}

#[test]
fn survey_coordinates_keep_their_millimetres() {
    const FAR: f64 = 5_412_345.678;
    let model = load("a.obj", long_file(FAR, "\n", |_, v| v.to_string()));
    for (far, near) in corners(&model).into_iter().zip(corners(&sheet(100))) {
        assert!((DVec3::from(far) - FAR).abs_diff_eq(near.into(), 1e-5));
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn triangles_agree_with_tobj(
        rows in prop::collection::vec((prop::array::uniform3(-1e3f32..1e3), 0usize..12), 3..20),
        faces in prop::collection::vec(prop::array::uniform3(any::<[(u8, bool); 2]>()), 1..20),
    ) {
        let mut text = String::from("v 0 0 0\nvt 0 0\n");
        for ([x, y, z], digits) in &rows {
            writeln!(text, "v {x:.digits$} {y:e} {z}\nvt {z} {x:.digits$}").unwrap();
        }
        let count = rows.len() as i64 + 1;
        let index = |(pick, back): (u8, bool)| i64::from(pick) % count + if back { -count } else { 1 };
        for face in faces {
            let [a, b, c] = face.map(|[vertex, uv]| format!("{}/{}", index(vertex), index(uv)));
            writeln!(text, "f {a} {b} {c}").unwrap();
        }
        let no_materials = |_: &std::path::Path| Ok(Default::default());
        let theirs = tobj::load_obj_buf(&mut text.as_bytes(), &tobj::GPU_LOAD_OPTIONS, no_materials).unwrap().0.remove(0).mesh;
        let ours = load("a.obj", &text);
        let at = |index: &u32| (Vec3::from_slice(&theirs.positions[3 * *index as usize..]), Vec2::from_slice(&theirs.texcoords[2 * *index as usize..]));
        let (positions, uvs): (Vec<_>, Vec<_>) = theirs.indices.iter().map(at).unzip();
        prop_assert_eq!(at_corners(&ours, &ours.mesh.positions), positions);
        for (ours, theirs) in at_corners(&ours, &ours.mesh.uvs).into_iter().zip(uvs) {
            prop_assert!(ours.abs_diff_eq(Vec2::new(theirs.x, 1.0 - theirs.y), 1e-3));
        }
    }
}
