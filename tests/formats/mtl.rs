//! The materials and textures of OBJ files.

use torno::glam::Vec2;
use torno::image::Wrap;
use torno::math::Color;
use torno::model::Model;

use crate::support::*;

const TEXTURED_OBJ: &[u8] = b"mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 1\nusemtl m\nf 1/1 2/2 3/1\n";

fn with_material(lines: &str) -> Model {
    let library = format!("newmtl m\n{lines}\n");
    let picture = png(&picture());
    let files = [("a.obj", TEXTURED_OBJ), ("a.mtl", library.as_bytes()), ("Textures/Old Brick #2.PNG", &picture)];
    Folder::with(&files).read("a.obj").unwrap()
}

#[test]
fn colours_and_opacity_read_as_exporters_mean_them() {
    for (lines, expected) in [
        ("Ka 1 1 1\nKd 0.5 0.25 0", Color::rgb(0.5, 0.25, 0.0)),
        ("  kd\t0,5 # grey", Color::gray(0.5)),
        ("Kd 1 0 0\nd 1\nTr 0", Color::RED),
        ("Kd 1 0 0\nTr 1", Color::RED),
        ("Kd 1 0 0\nTr 0.25", Color::RED.with_alpha(0.75)),
        ("Kd 255 0 0\nd -halo 0.25\nTr 0.25", Color::RED.with_alpha(0.25)),
        ("Kd 0 0 0\nmap_Kd old brick #2.png", Color::WHITE),
    ] {
        let model = with_material(lines);
        assert_eq!((model.materials[0].diffuse, model.materials[0].ambient), (expected, expected), "{lines}");
        assert!(model.warnings.is_empty(), "{:?}", model.warnings);
    }
    assert_eq!(with_material("Ks 1 1 1\nNs 0").materials[0].specular, Color::BLACK);
    assert_eq!(with_material("Ns 900").materials[0].shininess, 128.0);
}

#[test]
fn a_texture_is_found_wherever_it_was_when_the_file_was_written() {
    for name in [r"textures\old brick #2.png", r"C:\Users\me\Textures\Old Brick #2.PNG", "\"/gone/Old Brick #2.png\""] {
        let model = with_material(&format!("map_Kd {name}"));
        assert_eq!(model.materials[0].texture.as_ref().map(|texture| texture.image()), Some(&picture()), "{name}");
        assert_eq!(model.files.len(), 3);
    }
}

#[test]
fn texture_options_place_the_picture() {
    let model = with_material("map_Kd -bm 1 -s 2 3 -o 0.5 -1 0 -clamp on -mm 0 1 Textures/Old Brick #2.PNG");
    assert_eq!(at_corners(&model, &model.mesh.uvs)[..2], [Vec2::new(0.5, 2.0), Vec2::new(2.5, -1.0)]);
    assert_eq!(model.materials[0].texture.as_ref().unwrap().wrap(), [Wrap::Clamp; 2]);
}

#[test]
fn trouble_with_side_files_is_only_a_warning() {
    let alone = Folder::with(&[("a.obj", TEXTURED_OBJ)]).read("a.obj").unwrap();
    warns(&alone, "`a.mtl` is missing");
    assert!(alone.materials.is_empty());
    warns(&with_material("map_Kd gone.png"), "`gone.png` is missing");
    warns(&with_material("map_Kd Textures"), "is missing");
    warns(&with_material("map_Kd a.obj"), "cannot be read as a picture");
    warns(&with_material("d 0"), "invisible");
    let model = with_material("Ks shiny\nKd 1 0 0");
    warns(&model, "a.mtl:2: `shiny` is not a number");
    assert_eq!(model.materials[0].diffuse, Color::RED);
}

#[test]
fn faces_take_materials_from_several_libraries() {
    let face = "f 1 2 3\n";
    let text =
        format!("mtllib my reds.mtl B.MTL\n{TRIANGLE_OBJ}usemtl dark red\n{face}usemtl b\n{face}usemtl c\n{face}");
    let files: [(_, &[u8]); 3] =
        [("a.obj", text.as_bytes()), ("my reds.mtl", b"newmtl dark red\nKd 0.4 0 0"), ("b.mtl", b"newmtl b\nKd 0 0 1")];
    let model = Folder::with(&files).read("a.obj").unwrap();
    assert_eq!(face_colors(&model), [[255; 4], [102, 0, 0, 255], [0, 0, 255, 255], [255; 4]]);
    warns(&model, "no material file defines `c`");
}

#[test]
fn a_texture_is_not_turned_by_its_exif_data() {
    let mut info = ::png::Info::with_size(2, 1);
    // A TIFF header, and one entry that gives the orientation as a half turn.
    info.exif_metadata = Some(b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x03\0\0\0\0\0\0\0"[..].into());
    let mut bytes = Vec::new();
    ::png::Encoder::with_info(&mut bytes, info).unwrap().write_header().unwrap().write_image_data(&[10, 20]).unwrap();
    let obj = b"mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";
    let folder = Folder::with(&[("a.obj", obj), ("a.mtl", b"newmtl m\nmap_Kd a.png\n"), ("a.png", &bytes)]);
    let texture = folder.read("a.obj").unwrap().materials[0].texture.clone().unwrap();
    let photograph = torno::image::Image::open(folder.path("a.png")).unwrap();
    assert_eq!([texture.image().pixel(0, 0)[0], photograph.pixel(0, 0)[0]], [10, 20]);
}
