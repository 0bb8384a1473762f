//! glTF files.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use torno::glam::{DVec3, Vec2};
use torno::image::Image;
use torno::model::Model;

use crate::support::*;

/// A file of one triangle, to change.
pub struct File {
    json: Value,
    buffer: Vec<u8>,
}

impl File {
    pub fn new() -> Self {
        let json = json!({
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}], "accessors": [],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "bufferViews": [],
        });
        let mut file = Self { json, buffer: Vec::new() };
        file.floats("VEC3", TRIANGLE.map(|corner| corner.map(|number| number as f32)).as_flattened(), 3);
        file
    }

    /// Adds a buffer view and an accessor, which have the same index, and returns that.
    fn add(&mut self, mut accessor: Value, bytes: &[u8]) -> Value {
        let views = self.json["bufferViews"].as_array_mut().unwrap();
        let index = json!(views.len());
        views.push(json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()}));
        self.buffer.extend(bytes);
        accessor["bufferView"] = index.clone();
        self.json["accessors"].as_array_mut().unwrap().push(accessor);
        index
    }

    fn floats(&mut self, kind: &str, numbers: &[f32], count: usize) -> Value {
        self.add(json!({"type": kind, "componentType": 5126, "count": count}), bytemuck::cast_slice(numbers))
    }

    fn bytes(&mut self, kind: &str, numbers: &[u8], count: usize) -> Value {
        self.add(json!({"type": kind, "componentType": 5121, "count": count}), numbers)
    }

    fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    fn with(mut self, key: &str, value: Value) -> Self {
        self.json[key] = value;
        self
    }

    fn with_uri(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"uri": uri, "byteLength": self.buffer.len()}]);
        json.to_string()
    }

    pub fn text(&self) -> String {
        self.with_uri(&data_uri(&self.buffer))
    }

    fn load(&self) -> Model {
        load("a.gltf", self.text())
    }
}

fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes))
}

#[test]
fn a_child_is_placed_within_its_parent() {
    let parent = json!({"children": [1], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1e9, 0, 0, 1]});
    let child = json!({"mesh": 0, "translation": [0.25, 0, 0], "rotation": [0, 0, 1, 0], "scale": [2, 1, 1]});
    let model = File::new().with("nodes", json!([parent, child, {"mesh": 0}])).load();
    assert_eq!(corners(&model), [[1e9 + 0.25, 0., 0.], [1e9 - 3.75, 0., 0.], [1e9 + 0.25, -3., 0.]]);
}

#[test]
fn a_mirrored_copy_still_faces_the_same_way() {
    let file = File::new().with("nodes", json!([{"mesh": 0}, {"mesh": 0, "scale": [-1, 1, 1]}]));
    assert_eq!(areas(&file.with("scenes", json!([])).load()), [3.0 * DVec3::Z; 2]);
}

#[test]
fn each_mode_joins_its_vertices_as_it_should() {
    let mesh = |mode: u32| {
        let mut file = File::new();
        file.primitive()["indices"] = file.bytes("SCALAR", &[0, 1, 2, 0], 4);
        file.primitive()["mode"] = mode.into();
        file.load().mesh
    };
    assert_eq!(mesh(0).points, [0, 1, 2, 0]);
    assert_eq!(mesh(1).lines, [[0, 1], [2, 0]]);
    assert_eq!(mesh(2).lines, [[0, 1], [1, 2], [2, 0], [0, 0]]);
    assert_eq!(mesh(3).lines, [[0, 1], [1, 2], [2, 0]]);
    assert_eq!(mesh(5).triangles, [[0, 1, 2], [1, 0, 2]]);
    assert_eq!(mesh(6).triangles, [[0, 1, 2], [0, 2, 0]]);
}

#[test]
fn quantized_strided_and_sparse_accessors_are_read() {
    let mut file = File::new();
    let (indices, values) = (file.bytes("SCALAR", &[2], 1), file.bytes("VEC3", &[0, 127, 0], 1));
    let sparse = json!({"count": 1, "indices": {"bufferView": indices, "componentType": 5121}, "values": {"bufferView": values}});
    let accessor = json!({"type": "VEC3", "componentType": 5120, "normalized": true, "count": 3, "byteOffset": 1, "sparse": sparse});
    file.primitive()["attributes"]["POSITION"] = file.add(accessor, &[9, 0, 0, 0, 9, 128, 0, 0, 9, 9, 9, 9]);
    file.json["bufferViews"][3]["byteStride"] = 4.into();
    let model = file.with("extensionsRequired", json!(["KHR_mesh_quantization"])).load();
    assert_eq!(corners(&model), [[0., 0., 0.], [-1., 0., 0.], [0., 1., 0.]]);
}

#[test]
fn a_mesh_is_morphed_then_skinned_and_its_own_node_is_ignored() {
    let mut file = File::new();
    file.primitive()["targets"] = json!([{"POSITION": 0}]);
    file.primitive()["attributes"]["JOINTS_0"] = file.bytes("VEC4", &[0, 1, 0, 0].repeat(3), 3);
    let weights = [1., 0., 0., 0., 0.5, 0.5, 0., 0., 0., 1., 0., 0.];
    file.primitive()["attributes"]["WEIGHTS_0"] = file.floats("VEC4", &weights, 3);
    let bind = torno::glam::Mat4::from_scale([2.0; 3].into()).to_cols_array();
    file.json["skins"] = json!([{"joints": [1, 2], "inverseBindMatrices": file.floats("MAT4", &bind.repeat(2), 2)}]);
    let skinned = json!({"mesh": 0, "skin": 0, "weights": [0.5], "translation": [99, 0, 0]});
    let nodes = json!([skinned, {"children": [2], "translation": [0, 0, 1]}, {"translation": [0, 0, 4]}]);
    let model = file.with("nodes", nodes).with("scenes", json!([{"nodes": [0, 1]}])).load();
    assert_eq!(corners(&model), [[0., 0., 1.], [6., 0., 3.], [0., 9., 5.]]);
}

#[test]
fn an_instanced_node_is_drawn_at_each_place() {
    let instancing = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}});
    let model = File::new().with("nodes", json!([{"mesh": 0, "extensions": instancing}])).load();
    assert_eq!((model.mesh.triangles.len(), model.bounds()[1]), (3, DVec3::new(4.0, 6.0, 0.0)));
}

#[test]
fn colours_are_converted_from_linear_and_opacity_follows_the_mode() {
    for (mode, opacity) in [("OPAQUE", [255, 255, 255]), ("MASK", [255, 0, 0]), ("BLEND", [204, 51, 102])] {
        let mut file = File::new();
        file.primitive()["material"] = 0.into();
        file.primitive()["attributes"]["COLOR_0"] = file.floats("VEC4", &[0.5, 0.0, 1.0, 0.2].repeat(3), 3);
        file.primitive()["attributes"]["TEXCOORD_0"] = 0.into();
        let surface = json!({"baseColorFactor": [0.216, 1, 0, 0.8], "baseColorTexture": {"index": 0}});
        file.json["materials"] = json!([{"alphaMode": mode, "pbrMetallicRoughness": surface}]);
        file.json["images"] = json!([{"uri": data_uri(&png(&Image::from_fn(1, 1, |_, _| [1, 2, 3, 102])))}]);
        let model = file.with("textures", json!([{"source": 0}])).load();
        let texel = model.materials[0].texture.as_ref().unwrap().image().pixel(0, 0);
        let expected = [[128, 255, 0, opacity[0]], [188, 0, 255, opacity[1]], [1, 2, 3, opacity[2]]];
        assert_eq!([face_colors(&model)[0], model.mesh.colors[0], texel], expected, "{mode}");
    }
}

#[test]
fn a_texture_transform_moves_the_set_that_it_names() {
    let mut file = File::new();
    file.primitive()["material"] = 0.into();
    file.primitive()["attributes"]["TEXCOORD_1"] = file.floats("VEC2", &[1.0, 0.0].repeat(3), 3);
    let moved = json!({"offset": [0, 5], "rotation": std::f32::consts::FRAC_PI_2, "scale": [2, 1], "texCoord": 1});
    let texture = json!({"index": 0, "extensions": {"KHR_texture_transform": moved}});
    file.json["materials"] = json!([{"pbrMetallicRoughness": {"baseColorTexture": texture}}]);
    let model = file.with("textures", json!([{"source": 0}])).with("images", json!([{"uri": "gone.png"}])).load();
    assert!(model.mesh.uvs[0].abs_diff_eq(Vec2::new(0.0, 3.0), 1e-6));
    warns(&model, "`gone.png`, which is missing");
}

#[test]
fn a_buffer_is_read_only_from_the_models_own_folder() {
    let file = File::new();
    let read = |uri: &str| {
        let text = file.with_uri(uri);
        let files = [("in/a.gltf", text.as_bytes()), ("in/my data.bin", &file.buffer), ("other.bin", &file.buffer)];
        Folder::with(&files).read("in/a.gltf").map_err(|error| error.to_string())
    };
    let model = read("my%20data.bin").unwrap();
    assert_eq!((corners(&model), model.files.len()), (TRIANGLE.to_vec(), 2));
    for uri in ["../other.bin", "%2e%2e%2fother.bin", "..\\other.bin"] {
        assert!(read(uri).unwrap_err().contains("outside the model's folder"), "{uri}");
    }
    assert!(read("scheme://name/my%20data.bin").unwrap_err().contains("never uses the network"));
    assert!(read("gone.bin").unwrap_err().contains("`gone.bin`, which is missing"));
}

#[test]
fn a_broken_file_is_refused_by_its_cause() {
    let doubling: Vec<Value> = (1..=40).map(|next| json!({"children": [next, next]})).chain([json!({})]).collect();
    for (key, value, cause) in [
        ("asset", json!({"version": "1.0"}), "version as `1.0`"),
        ("asset", json!({"version": "20.0"}), "version as `20.0`"),
        ("asset", json!({"version": "2.1", "minVersion": "2.1"}), "needs glTF version `2.1`"),
        ("extensionsRequired", json!(["KHR_draco_mesh_compression"]), "KHR_draco_mesh_compression"),
        ("nodes", json!([{"mesh": 7}]), "mesh 7"),
        ("nodes", json!([{"children": [0]}]), "in a loop"),
        ("nodes", json!(doubling), "placed objects"),
        ("nodes", json!([{"mesh": 0, "scale": [1e300, 1, 1]}]), "not finite"),
        ("nodes", json!(5), "line 1 column"),
        ("accessors", json!([{"bufferView": 0, "type": "VEC3", "componentType": 5126, "count": 6}]), "do not fit"),
        ("accessors", json!([{"type": "VEC3", "componentType": 5126, "count": 90_000_000}]), "has no data"),
        ("bufferViews", json!([{"byteOffset": u64::MAX, "byteLength": 36}]), "past the end"),
    ] {
        refused("a.gltf", File::new().with(key, value).text(), cause);
    }
    let mut file = File::new();
    file.primitive()["indices"] = file.bytes("SCALAR", &[0, 1, 3], 3);
    refused("a.gltf", file.text(), "there is no vertex 3");
}

#[test]
fn a_whole_number_may_have_a_point_and_a_key_may_come_twice() {
    let text = File::new().text().replace(r#""count":3"#, r#""count":9,"count":3.0e0"#);
    assert!(text.contains("3.0e0") && corners(&load("a.gltf", text)) == TRIANGLE);
}

#[test]
fn a_node_with_no_scale_is_hidden() {
    let nodes = json!([{"mesh": 0, "children": [1]}, {"mesh": 0, "scale": [0, 0, 0], "translation": [99, 0, 0]}]);
    assert_eq!(corners(&File::new().with("nodes", nodes).load()), TRIANGLE);
}

#[test]
fn a_mirrored_and_stretched_skin_keeps_its_facing_and_its_normals() {
    let mut file = File::new();
    file.primitive()["attributes"]["NORMAL"] = file.floats("VEC3", &[0.6, 0.0, 0.8].repeat(3), 3);
    let unheld = file.primitive().clone();
    file.primitive()["attributes"]["JOINTS_0"] = file.bytes("VEC4", &[0; 12], 3);
    file.primitive()["attributes"]["WEIGHTS_0"] = file.floats("VEC4", &[1., 0., 0., 0.].repeat(3), 3);
    file.json["meshes"][0]["primitives"].as_array_mut().unwrap().push(unheld);
    let nodes = json!([{"children": [1, 2], "scale": [-0.75, 1, 1]}, {"mesh": 0, "skin": 0}, {}]);
    let model = file.with("nodes", nodes).with("skins", json!([{"joints": [2]}])).load();
    assert_eq!(areas(&model), [2.25 * DVec3::Z; 2]);
    let wanted = torno::glam::Vec3::new(-1.0, 0.0, 1.0).normalize();
    assert!(model.mesh.normals.iter().all(|normal| normal.abs_diff_eq(wanted, 1e-6)));
}

#[test]
fn a_mask_cuts_off_the_product_of_the_opacities_and_is_written_as_a_mask() {
    for (factor, of_vertices, shows) in [(0.5, 1.0, 255), (0.6, 0.6, 0), (0.9, 0.6, 255)] {
        let mut file = File::new();
        file.primitive()["material"] = 0.into();
        file.primitive()["attributes"]["COLOR_0"] = file.floats("VEC4", &[1., 1., 1., of_vertices].repeat(3), 3);
        let surface = json!({"baseColorFactor": [1, 1, 1, factor]});
        let model = file.with("materials", json!([{"alphaMode": "MASK", "pbrMetallicRoughness": surface}])).load();
        assert_eq!(face_colors(&model)[0][3].min(model.mesh.colors[0][3]), shows);
        assert_eq!(String::from_utf8_lossy(&written(&model, "glb")).contains("MASK"), shows == 0);
    }
}
