//! 3MF packages.

use std::io::{Cursor, Write};

use torno::glam::{DVec3, Vec3};
use torno::model::report::Report;
use zip::write::SimpleFileOptions;

use crate::support::*;

const MESH: &str = r#"<mesh><vertices><vertex x="0" y="0" z="0"/><vertex z="0" x='2' y="0"/><vertex x="0" y=" 3 " z="0"/>
</vertices><triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh>"#;
const ITEM: &str = r#"<item objectid="1"/>"#;

fn model(attributes: &str, resources: &str, items: &str) -> String {
    format!("<model {attributes}><resources>{resources}</resources><build>{items}</build></model>")
}

fn object(attributes: &str) -> String {
    format!(r#"<object id="1" {attributes}>{MESH}</object>"#)
}

fn package(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        zip.start_file(name, SimpleFileOptions::DEFAULT.compression_level(Some(2))).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn of_one_part(model: impl AsRef<[u8]>) -> Vec<u8> {
    package(&[("3D/3dmodel.model", model.as_ref())])
}

/// The XML of a model with colours and components.
pub fn colored() -> String {
    let groups = r##"<basematerials id="5"><base name="R&amp;D" displaycolor="#FF0000"/><base displaycolor="#0000ff80"/>
        </basematerials><m:colorgroup id="6"><m:color color="#010203"/><m:color color="#040506"/></m:colorgroup>"##;
    let more =
        r#"<triangle v1="0" v2="1" v3="2" p1="1"/><triangle v1="0" v2="1" v3="2" pid="6" p1="0" p2="1" p3="0"/>"#;
    let painted = object(r#"pid="5" pindex="0""#).replace("</triangles>", &format!("{more}</triangles>"));
    let assembly = r#"<object id="2"><components><component objectid="1"/></components></object>"#;
    model("", &format!("{groups}{painted}{assembly}"), r#"<item objectid="2" transform="1 0 0 0 1 0 0 0 1 0 0 0"/>"#)
}

#[test]
fn the_unit_scales_vertices_and_translations() {
    let item = r#"<item objectid="1" transform="0 1 0 -1 0 0 0 0 1 0 0 5"/>"#;
    let model = load("a.3mf", of_one_part(model(r#"unit="centimeter""#, &object(""), item)));
    assert_eq!(corners(&model), [[0., 0., 50.], [0., 20., 50.], [-30., 0., 50.]]);
}

#[test]
fn components_reach_into_other_parts_where_ids_start_again() {
    let relationships = r#"<Relationships><Relationship Target="/3D/My%20Root.model"
        Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>"#;
    let assembly = r#"<object id="1"><components><component p:path="/3d/OBJECTS/a.model" objectid="1"/>
        <component p:path="/3D/Objects/a.model" objectid="1" transform="-1 0 0 0 1 0 0 0 1 0 0 1"/>
        <component p:path="/3D/Objects/b.model" objectid="1"/></components></object>"#;
    let needs = r#"xmlns:p="http://schemas.microsoft.com/3dmanufacturing/production/2015/06" requiredextensions="p""#;
    let bytes = package(&[
        ("_rels/.rels", relationships.as_bytes()),
        ("3D/My Root.model", model(needs, assembly, ITEM).as_bytes()),
        ("3D/Objects/a.model", model("", &object(""), ITEM).as_bytes()),
        ("3D/Objects/b.model", model("", &object(r#"type="other""#), "").as_bytes()),
    ]);
    let model = load("a.3mf", bytes);
    assert_eq!(areas(&model), [3.0 * DVec3::Z; 2]);
    assert_eq!(model.bounds(), [DVec3::new(-2.0, 0.0, 0.0), DVec3::new(2.0, 3.0, 1.0)]);
    warns(&model, "modifiers are left out");
}

#[test]
fn a_triangle_has_its_own_colour_or_its_objects() {
    let model = load("a.3mf", of_one_part(colored()));
    assert_eq!(face_colors(&model), [[255, 0, 0, 255], [0, 0, 255, 128], [255; 4]]);
    assert_eq!(at_corners(&model, &model.mesh.colors)[5..], [[255; 4], [1, 2, 3, 255], [4, 5, 6, 255], [1, 2, 3, 255]]);
    assert_eq!(model.materials[0].name, "R&D");
}

#[test]
fn a_material_with_no_opacity_is_solid() {
    let model = load("a.3mf", of_one_part(colored().replace("#FF0000", "#FF000000")));
    assert_eq!(face_colors(&model)[0], [255, 0, 0, 255]);
}

#[test]
fn a_broken_model_is_refused_by_its_cause() {
    for (from, to, cause) in [
        (r#"v3="2"/>"#, r#"v3="3"/>"#, "there is no vertex 3"),
        ("x='2'", "x='2,5'", "`2,5` is not a number"),
        ("x='2'", "x='NaN'", "not finite"),
        ("x='2'", "", "has no `x`"),
        (r#"p1="1""#, r#"p1="2""#, "entry of group 5"),
        (r#"<component objectid="1""#, r#"<component objectid="2""#, "in a loop"),
        (r#"<component objectid="1""#, r#"<component objectid="9""#, "has no object 9"),
        (r#"<object id="2""#, r#"<object id="1""#, "two objects have the id 1"),
        ("1 0 0 0 1 0 0 0 1 0 0 0", "1 0 0", "12 numbers"),
        ("<model ", r#"<model unit="cubit" "#, "`cubit`"),
        ("<model ", r#"<model xmlns:b="beams" requiredextensions="b" "#, "the extension `beams`"),
        ("<model ", "<!DOCTYPE model><model ", "document type"),
        ("</build></model>", "", "cut short"),
    ] {
        refused("a.3mf", of_one_part(colored().replace(from, to)), cause);
    }
    refused("a.3mf", of_one_part(model("", &object(""), "")), "places no mesh");
    refused("a.3mf", package(&[("part.stl", b"solid")]), "no 3MF model in it");
}

#[test]
fn a_package_that_would_unpack_out_of_all_proportion_is_refused() {
    let mut bytes = of_one_part(colored());
    let entry = bytes.windows(4).rposition(|mark| mark == b"PK\x01\x02").unwrap();
    bytes[entry + 24..][..4].copy_from_slice(&(1u32 << 30).to_le_bytes());
    refused("a.3mf", bytes, "the limit is");
}

#[test]
fn colours_are_opaque_whatever_their_alpha() {
    let model = load("a.3mf", of_one_part(colored().replace("#010203", "#01020300")));
    assert_eq!(at_corners(&model, &model.mesh.colors)[6], [1, 2, 3, 255]);
}

#[test]
fn another_namespace_s_elements_are_passed_over() {
    let foreign = r#"<s:stack id="7"><s:vertex x="1" y="1"/><s:object/></s:stack><item xmlns="mine"/>"#;
    let text = model(r#"xmlns="core" xmlns:s="slices""#, &(object("") + foreign), ITEM);
    assert_eq!(corners(&load("a.3mf", of_one_part(text))), TRIANGLE);
}

/// Boxes as one mesh, each from its least corner to its greatest.
fn boxes(id: u32, corners: &[[[f32; 3]; 2]]) -> String {
    let mut mesh = torno::mesh::Mesh::default();
    for [min, max] in corners.iter().map(|both| both.map(Vec3::from)) {
        let mut one = torno::shapes::cuboid(max - min);
        one.positions.iter_mut().for_each(|position| *position += min.midpoint(max));
        let welded = torno::mesh::weld::weld(&one.positions);
        let triangles = one.triangles.iter().map(|triangle| triangle.map(|i| welded.index[i as usize])).collect();
        mesh.append(&torno::mesh::Mesh::new(welded.positions, triangles));
    }
    let vertex = |at: &Vec3| format!(r#"<vertex x="{}" y="{}" z="{}" />"#, at.x, at.y, at.z);
    let triangle = |[a, b, c]: &[u32; 3]| format!(r#"<triangle v1="{a}" v2="{b}" v3="{c}"/>"#);
    let vertices: String = mesh.positions.iter().map(vertex).collect();
    let triangles: String = mesh.triangles.iter().map(triangle).collect();
    format!(
        r#"<object id="{id}"><mesh><vertices>{vertices}</vertices><triangles>{triangles}</triangles></mesh></object>"#
    )
}

#[test]
fn a_slicer_s_negative_part_is_a_hole_and_its_modifier_is_nothing() {
    let [cube, peg, zone] = [[[0.; 3], [10.; 3]], [[4., 4., -5.], [6., 6., 15.]], [[-9.; 3], [1.; 3]]];
    let volume = |first: u32, kind: &str| {
        let last = first + 11;
        format!(r#"<volume firstid="{first}" lastid="{last}"><metadata key="volume_type" value="{kind}"/></volume>"#)
    };
    let volumes = volume(0, "ModelPart") + &volume(12, "NegativeVolume") + &volume(24, "ParameterModifier");
    let parts = r#"<part id="2"/><part id="3" subtype="negative_part"/><part id="4" subtype="support_blocker"/>"#;
    let assembly = r#"<object id="1"><components><component objectid="2"/><component objectid="3"/>
        <component objectid="4"/></components></object>"#;
    for (objects, name, list) in [
        (boxes(1, &[cube, peg, zone]), "Metadata/Slic3r_PE_model.config", volumes.as_str()),
        (
            boxes(2, &[cube]) + &boxes(3, &[peg]) + &boxes(4, &[zone]) + assembly,
            "Metadata/model_settings.config",
            parts,
        ),
    ] {
        let (text, list) = (
            model(r#"unit="centimeter""#, &objects, ITEM),
            format!(r#"<config><object id="1">{list}</object></config>"#),
        );
        let report =
            Report::of(&load("a.3mf", package(&[("3D/3dmodel.model", text.as_bytes()), (name, list.as_bytes())])));
        assert_eq!((report.volume.map(f64::round), report.size), (Some(960e3), [100.0; 3]), "{name}");
        assert_eq!(report.warnings, ["supports and modifiers are left out: 1"]);
    }
}

#[test]
fn solids_that_touch_are_written_with_their_own_vertices() {
    let touching = boxes(1, &[[[0.; 3], [1.; 3]], [[1., 0., 0.], [2., 1., 1.]]]);
    let mut model = load("a.3mf", of_one_part(model("", &touching, ITEM)));
    assert!(torno::formats::fit_to(&mut model, torno::formats::Format::ThreeMf).is_empty());
    assert_eq!(load("a.3mf", written(&model, "3mf")).mesh, model.mesh);
}

#[test]
fn an_open_surface_is_warned_of_and_a_texture_takes_its_material_s_colour() {
    let mut model = decorated();
    model.materials[1].diffuse = torno::Color::RED;
    assert!(torno::formats::fit_to(&mut model, torno::formats::Format::ThreeMf)[0].contains("closed solids"));
    let back = load("a.3mf", written(&model, "3mf"));
    assert_eq!(back.materials[1].texture.as_ref().unwrap().image().pixel(1, 1), [200, 0, 0, 255]);
}

#[test]
fn one_mesh_may_be_a_hole_that_swallows_a_part_and_a_solid_too() {
    let assembly = r#"<object id="1"><components><component objectid="2"/><component objectid="3"/>
        <component objectid="3" transform="1 0 0 0 1 0 0 0 1 9 0 0"/></components></object>"#;
    let text = model("", &(boxes(2, &[[[1.; 3], [2.; 3]]]) + &boxes(3, &[[[0.; 3], [3.; 3]]]) + assembly), ITEM);
    let list = r#"<object id="1"><part id="3" subtype="negative_part"/><part id="3" subtype="normal_part"/></object>"#;
    let parts = [("3D/3dmodel.model", text.as_bytes()), ("Metadata/model_settings.config", list.as_bytes())];
    let model = load("a.3mf", package(&parts));
    assert!(model.warnings.is_empty() && model.bounds() == [DVec3::X * 9.0, DVec3::new(12.0, 3.0, 3.0)]);
}
