//! What is written reads back, and nothing else is harmed.

use proptest::prelude::*;
use torno::formats::WRITE_EXTENSIONS;
use torno::glam::{DVec3, Vec3};
use torno::math::Up;
use torno::mesh::Mesh;
use torno::model::Model;

use crate::support::*;

fn round_trip(model: &Model, extension: &str) -> Model {
    let (folder, name) = (Folder::with(&[]), format!("my model #1.{extension}"));
    folder.write(model, &name).unwrap();
    let model = folder.read(&name).unwrap();
    assert!(model.warnings.is_empty(), "{extension}: {:?}", model.warnings);
    model
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn every_coordinate_comes_back_exactly(
        triangles in prop::collection::vec(prop::array::uniform3(prop::array::uniform3(-1f32..1.0)), 1..30),
        exponent in -30..30,
    ) {
        let positions = triangles.as_flattened().iter().map(|&corner| Vec3::from(corner) * 10f32.powi(exponent));
        let indices = (0..triangles.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]);
        let model = Model::new(Mesh::new(positions.collect(), indices.collect()), Up::Y);
        for extension in WRITE_EXTENSIONS {
            prop_assert_eq!(corners(&round_trip(&model, extension)), corners(&model), "{}", extension);
        }
    }
}

#[test]
fn the_extremes_of_32_bits_come_back() {
    let model = Model::new(Mesh::new(vec![Vec3::MAX, Vec3::MIN, Vec3::splat(1e-45)], vec![[0, 1, 2]]), Up::Y);
    for extension in WRITE_EXTENSIONS {
        assert_eq!(corners(&round_trip(&model, extension)), corners(&model), "{extension}");
    }
}

#[test]
fn a_model_of_many_chunks_comes_back_joined_up() {
    let model = sheet(150);
    for extension in WRITE_EXTENSIONS {
        let back = round_trip(&model, extension);
        assert!(corners(&back) == corners(&model) && back.mesh.positions.len() == 150 * 150, "{extension}");
    }
}

#[test]
fn a_far_model_keeps_its_place_or_is_refused() {
    let model = Model { origin: DVec3::new(512_344.0, -5e8, 0.0), ..sheet(3) };
    for extension in ["obj", "ply", "glb", "3mf"] {
        for (back, corner) in corners(&round_trip(&model, extension)).into_iter().zip(corners(&model)) {
            assert!(DVec3::from(back).abs_diff_eq(corner.into(), 1e-6), "{extension}");
        }
    }
    let folder = Folder::with(&[]);
    assert!(folder.write(&model, "a.stl").unwrap_err().to_string().contains("far from the origin"));
    assert!(folder.names().is_empty());
}

#[test]
fn every_level_of_a_vertex_colour_comes_back() {
    let mut model = sheet(16);
    model.mesh.colors = (0..=255).map(|level| [level, 255 - level, level / 2, level | 1]).collect();
    for extension in ["obj", "ply", "glb", "3mf"] {
        if extension == "3mf" {
            model.mesh.colors.iter_mut().for_each(|color| color[3] = 255);
        }
        let back = round_trip(&model, extension);
        assert_eq!(at_corners(&back, &back.mesh.colors), at_corners(&model, &model.mesh.colors), "{extension}");
    }
}

#[test]
fn materials_and_textures_come_back() {
    let model = decorated();
    for extension in ["obj", "glb", "3mf"] {
        let back = round_trip(&model, extension);
        assert_eq!(
            (face_colors(&back), back.materials[0].name.as_str()),
            (face_colors(&model), "glass"),
            "{extension}"
        );
        assert_eq!(at_corners(&back, &back.mesh.uvs)[3..], at_corners(&model, &model.mesh.uvs)[3..]);
        let [texture, original] = [&back, &model].map(|model| model.materials[1].texture.as_ref().unwrap());
        assert_eq!((texture.image(), texture.wrap()), (original.image(), original.wrap()), "{extension}");
    }
    for extension in ["obj", "glb", "ply"] {
        let back = round_trip(&model, extension);
        assert_eq!(at_corners(&back, &back.mesh.normals), at_corners(&model, &model.mesh.normals), "{extension}");
    }
}

#[test]
fn ply_takes_materials_and_textures_as_vertex_colours() {
    let back = round_trip(&decorated(), "ply");
    let expected = [[[200, 10, 30, 128]; 3], [[0, 0, 9, 255], [200, 200, 9, 255], [0, 200, 9, 255]]];
    assert_eq!(at_corners(&back, &back.mesh.colors), expected.as_flattened());
}

#[test]
fn lines_and_points_are_kept_or_refused() {
    let mut model = decorated();
    (model.mesh.lines, model.mesh.points) = (vec![[1, 3]], vec![2]);
    for extension in ["obj", "ply", "glb"] {
        let mesh = round_trip(&model, extension).mesh;
        let vertices = mesh.lines.as_flattened().iter().chain(&mesh.points);
        assert!(vertices.map(|&i| mesh.positions[i as usize]).eq([Vec3::X, Vec3::Y, Vec3::ONE]), "{extension}");
    }
    for name in ["a.stl", "a.3mf"] {
        assert!(Folder::with(&[]).write(&model, name).unwrap_err().to_string().contains("lines"));
    }
}

#[test]
fn a_name_stays_a_name() {
    let mut model = decorated();
    model.materials.iter_mut().for_each(|material| material.name = "a\nv 9 9 9\np -1\n\"/><b \0 # \\".into());
    for extension in ["obj", "glb", "3mf"] {
        let back = round_trip(&model, extension);
        assert_eq!((face_colors(&back), back.bounds()), (face_colors(&model), model.bounds()), "{extension}");
    }
}

#[test]
fn no_input_is_replaced_by_an_output_or_its_side_files() {
    let library: &[u8] = b"newmtl m\nKd 1 0 0\n";
    let folder =
        Folder::with(&[("a.obj", format!("mtllib b.mtl\nusemtl m\n{TRIANGLE_OBJ}").as_bytes()), ("b.mtl", library)]);
    let model = folder.read("a.obj").unwrap();
    assert!(folder.write(&model, "a.obj").unwrap_err().to_string().contains("is an input"));
    folder.write(&model, "b.obj").unwrap();
    assert_eq!(folder.names(), ["a.obj", "b.2.mtl", "b.mtl", "b.obj"]);
    assert_eq!(std::fs::read(folder.path("b.mtl")).unwrap(), library);
    assert_eq!(face_colors(&folder.read("b.obj").unwrap()), [[255, 0, 0, 255]]);
}

#[test]
fn a_write_that_fails_leaves_no_side_files() {
    let folder = Folder::with(&[("a.obj/in the way", b"")]);
    for (model, name) in [(decorated(), "a.obj"), (decorated(), "b.gltf"), (Model::default(), "c.obj")] {
        assert!(folder.write(&model, name).unwrap_err().to_string().contains(name));
    }
    assert_eq!(folder.names(), ["a.obj"]);
}

#[test]
fn another_reader_accepts_the_glb() {
    let mut model = decorated();
    (model.mesh.colors, model.mesh.lines) = (vec![[1, 2, 3, 4]; 4], vec![[0, 1]]);
    let theirs = ::gltf::Gltf::from_slice(&written(&model, "glb")).unwrap();
    let primitives: Vec<_> = theirs.meshes().flat_map(|mesh| mesh.primitives()).collect();
    let reader = primitives[1].reader(|_| theirs.blob.as_deref());
    assert!(reader.read_positions().unwrap().map(Vec3::from).eq(model.mesh.positions));
    assert!(reader.read_indices().unwrap().into_u32().eq([0, 2, 3]));
    assert_eq!(primitives.len(), 3);
}
