//! Writing GLB files: one mesh, with a primitive for each material.

use std::borrow::Cow;
use std::io;

use glam::{DVec3, Vec3};
use serde_json::{Map, Value, json};

use super::{BINARY_CHUNK, CLAMP_TO_EDGE, FLOAT, GLB_MAGIC, JSON_CHUNK, LINES, MIRRORED_REPEAT, POINTS, REPEAT};
use super::{TRIANGLES, UNSIGNED_INT, UNSIGNED_SHORT, linear_from_display, material};
use crate::formats::looks;
use crate::formats::sink::Sink;
use crate::image::Wrap;
use crate::mesh::Mesh;
use crate::model::{Material, Model};

const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

const _: () = assert!(cfg!(target_endian = "little"), "lists are written as they lie in memory");

pub fn write(model: &Model, mut sink: Sink) -> io::Result<()> {
    let mesh = &model.mesh;
    let mut file = File::default();
    let (textures, texture_numbers) = looks::textures(&model.materials, &model.mesh);
    for (png, texture) in looks::pngs(&textures)?.into_iter().zip(&textures) {
        let view = file.view(png.into(), None);
        let image = file.add("images", json!({"bufferView": view, "mimeType": "image/png"}));
        let [across, down] = texture.wrap().map(|wrap| match wrap {
            Wrap::Repeat => REPEAT,
            Wrap::Mirror => MIRRORED_REPEAT,
            Wrap::Clamp => CLAMP_TO_EDGE,
        });
        let sampler = file.add("samplers", json!({"wrapS": across, "wrapT": down}));
        file.add("textures", json!({"source": image, "sampler": sampler}));
    }

    let of_vertices = Clearness::of(&mesh.colors);
    let of_textures: Vec<_> = textures.iter().map(|texture| Clearness::of(texture.image().pixels())).collect();
    for (material, texture) in model.materials.iter().zip(texture_numbers) {
        let clearness = texture.map_or(of_vertices, |texture| of_vertices.max(of_textures[texture]));
        file.add("materials", material_json(material, texture, clearness));
    }
    // Without a material that says so, the opacity of vertices is ignored.
    let plain = (of_vertices > Clearness::Opaque)
        .then(|| file.add("materials", material_json(&Material::default(), None, of_vertices)));

    let mut by_material = vec![Vec::new(); model.materials.len()];
    mesh.triangles.iter().zip(&model.face_materials).for_each(|(t, &material)| by_material[material as usize].push(*t));
    let others = if model.materials.is_empty() { mesh.triangles.as_flattened() } else { &[] };
    let lists =
        by_material.iter().enumerate().map(|(index, list)| (TRIANGLES, list.as_flattened(), Some(index))).chain([
            (TRIANGLES, others, plain),
            (LINES, mesh.lines.as_flattened(), plain),
            (POINTS, &mesh.points[..], plain),
        ]);
    let attributes = file.attributes(mesh);
    let mut primitives = Vec::new();
    for (mode, indices, material) in lists.filter(|(_, indices, _)| !indices.is_empty()) {
        let view = file.view(bytemuck::cast_slice(indices).into(), Some(ELEMENT_ARRAY_BUFFER));
        let accessor =
            json!({"bufferView": view, "componentType": UNSIGNED_INT, "type": "SCALAR", "count": indices.len()});
        let primitive = json!({"attributes": attributes, "indices": file.add("accessors", accessor), "mode": mode});
        primitives.push(with(primitive, "material", material));
    }
    let node = json!({"mesh": file.add("meshes", json!({"primitives": primitives}))});
    let node =
        file.add("nodes", with(node, "translation", (model.origin != DVec3::ZERO).then(|| model.origin.to_array())));
    let scene = file.add("scenes", json!({"nodes": [node]}));
    file.add("buffers", json!({"byteLength": file.length}));
    file.json.insert("scene".into(), scene.into());
    file.json.insert("asset".into(), json!({"version": "2.0", "generator": "torno"}));

    let mut json = serde_json::to_vec(&file.json)?;
    json.resize(json.len().next_multiple_of(4), b' ');
    let too_large = |_| io::Error::other("a GLB file holds at most 4 GiB; write a PLY file");
    let length = |bytes: usize| u32::try_from(bytes).map(u32::to_le_bytes).map_err(too_large);
    sink.put([*GLB_MAGIC, 2u32.to_le_bytes(), length(28 + json.len() + file.length)?].as_flattened())?;
    sink.put([&length(json.len())?[..], JSON_CHUNK, &json, &length(file.length)?, BINARY_CHUNK].concat())?;
    sink.progress.stage("Writing", file.length as u64);
    file.views.iter().try_for_each(|view| {
        sink.progress.advance(view.len() as u64);
        sink.put(view)?;
        sink.put(&[0; 3][..view.len().next_multiple_of(4) - view.len()])
    })
}

/// `object`, with one more member if there is a value for it.
fn with(mut object: Value, key: &str, value: Option<impl serde::Serialize>) -> Value {
    if let Some(value) = value {
        object[key] = json!(value);
    }
    object
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Clearness {
    Opaque,
    /// Wholly opaque or wholly clear at each place.
    Cut,
    Blended,
}

impl Clearness {
    fn of(colors: &[[u8; 4]]) -> Self {
        let of_one = |color: &[u8; 4]| match color[3] {
            255 => Self::Opaque,
            0 => Self::Cut,
            _ => Self::Blended,
        };
        colors.iter().map(of_one).max().unwrap_or(Self::Opaque)
    }
}

fn material_json(material: &Material, texture: Option<usize>, clearness: Clearness) -> Value {
    let linear = |color: crate::math::Color| color.to_vec3().to_array().map(linear_from_display);
    let ([r, g, b], opacity) = (linear(material.diffuse), material.diffuse.a.clamp(0.0, 1.0));
    let roughness = material::roughness(material);
    let surface = json!({"baseColorFactor": [r, g, b, opacity], "metallicFactor": 0, "roughnessFactor": roughness});
    json!({
        "name": material.name,
        "pbrMetallicRoughness": with(surface, "baseColorTexture", texture.map(|index| json!({"index": index}))),
        "emissiveFactor": linear(material.emission),
        "alphaMode": if opacity < 1.0 { "BLEND" } else { ["OPAQUE", "MASK", "BLEND"][clearness as usize] },
        "doubleSided": true,
    })
}

#[derive(Default)]
struct File<'a> {
    json: Map<String, Value>,
    views: Vec<Cow<'a, [u8]>>,
    /// Of the views, each padded to four bytes.
    length: usize,
}

impl<'a> File<'a> {
    /// Adds to one of the top-level lists, which may not be empty, and returns the index.
    fn add(&mut self, list: &str, item: Value) -> usize {
        let items = self.json.entry(list).or_insert_with(|| json!([])).as_array_mut();
        items.map_or(0, |items| {
            items.push(item);
            items.len() - 1
        })
    }

    fn view(&mut self, bytes: Cow<'a, [u8]>, target: Option<u32>) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.length, "byteLength": bytes.len()});
        self.length += bytes.len().next_multiple_of(4);
        self.views.push(bytes);
        self.add("bufferViews", with(view, "target", target))
    }

    fn attributes(&mut self, mesh: &'a Mesh) -> Map<String, Value> {
        // glTF has no way to say that only some normals are known.
        let normals = if mesh.normals.contains(&Vec3::ZERO) { &[][..] } else { &mesh.normals };
        // Eight bits of linear light would lose the darker levels.
        let levels: [f32; 256] = std::array::from_fn(|level| linear_from_display(level as f32 / 255.0));
        let color = |&[r, g, b, a]: &[u8; 4]| {
            let [r, g, b] = [r, g, b].map(|level| (levels[usize::from(level)] * 65535.0).round() as u16);
            [r, g, b, 257 * u16::from(a)].map(u16::to_le_bytes)
        };
        let colors = mesh.colors.iter().map(color).collect::<Vec<_>>().into_flattened().into_flattened();
        let bounds = mesh.bounds();
        let (min, max) = (bounds.min.to_array(), bounds.max.to_array());
        let lists: [(_, Cow<[u8]>, _, _); 4] = [
            (
                "POSITION",
                bytemuck::cast_slice(&mesh.positions).into(),
                FLOAT,
                json!({"type": "VEC3", "min": min, "max": max}),
            ),
            ("NORMAL", bytemuck::cast_slice(normals).into(), FLOAT, json!({"type": "VEC3"})),
            ("TEXCOORD_0", bytemuck::cast_slice(&mesh.uvs).into(), FLOAT, json!({"type": "VEC2"})),
            ("COLOR_0", colors.into(), UNSIGNED_SHORT, json!({"type": "VEC4", "normalized": true})),
        ];
        let mut attributes = Map::new();
        for (name, bytes, component_type, mut accessor) in lists.into_iter().filter(|list| !list.1.is_empty()) {
            accessor["bufferView"] = self.view(bytes, Some(ARRAY_BUFFER)).into();
            accessor["componentType"] = component_type.into();
            accessor["count"] = mesh.positions.len().into();
            attributes.insert(name.into(), self.add("accessors", accessor).into());
        }
        attributes
    }
}
