//! The parts of glTF's JSON that torno reads. Transforms are 64-bit, so that a far model keeps its place.

use std::collections::HashMap;

use serde::Deserialize;

use super::REPEAT;

/// Declares structs whose fields may each be missing from the JSON, and then take the value given or their default.
macro_rules! objects {
    ($($name:ident { $($(#[$meta:meta])? $field:ident: $type:ty $(= $default:expr)?),* $(,)? })*) => {$(
        #[derive(Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name { $($(#[$meta])? pub $field: $type),* }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: None$(.or(Some($default)))?.unwrap_or_default()),* }
            }
        }
    )*};
}

/// Accessors by the name of what they hold.
pub type Attributes = HashMap<String, usize>;

objects! {
    Versioned { asset: About }
    About { version: String, min_version: Option<String> }
    Root {
        extensions_required: Vec<String>,
        scene: Option<usize>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        skins: Vec<Skin>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<BufferView>,
        buffers: Vec<Buffer>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        samplers: Vec<Sampler>,
        images: Vec<Image>,
    }

    Scene { nodes: Vec<usize> }
    Node {
        children: Vec<usize>,
        mesh: Option<usize>,
        skin: Option<usize>,
        weights: Option<Vec<f32>>,
        matrix: Option<[f64; 16]>,
        translation: [f64; 3],
        rotation: [f64; 4] = [0.0, 0.0, 0.0, 1.0],
        scale: [f64; 3] = [1.0; 3],
        extensions: NodeExtensions,
    }
    NodeExtensions { #[serde(rename = "EXT_mesh_gpu_instancing")] instancing: Option<Instancing> }
    Instancing { attributes: Attributes }
    Mesh { primitives: Vec<Primitive>, weights: Vec<f32> }
    Primitive {
        attributes: Attributes,
        indices: Option<usize>,
        material: Option<usize>,
        mode: u32 = super::TRIANGLES,
        targets: Vec<Attributes>,
    }
    Skin { joints: Vec<usize>, inverse_bind_matrices: Option<usize> }

    Accessor {
        buffer_view: Option<usize>,
        byte_offset: usize,
        component_type: u32,
        normalized: bool,
        count: usize,
        r#type: String,
        sparse: Option<Sparse>,
    }
    Sparse { count: usize, indices: SparseList, values: SparseList }
    SparseList { buffer_view: usize, byte_offset: usize, component_type: u32 }
    BufferView { buffer: usize, byte_offset: usize, byte_length: usize, byte_stride: usize }
    Buffer { uri: Option<String>, byte_length: usize }

    Material {
        name: Option<String>,
        pbr_metallic_roughness: MetallicRoughness,
        emissive_factor: [f32; 3],
        emissive_texture: Option<TextureUse>,
        alpha_mode: String,
        alpha_cutoff: f32 = 0.5,
        extensions: MaterialExtensions,
    }
    MetallicRoughness {
        base_color_factor: [f32; 4] = [1.0; 4],
        base_color_texture: Option<TextureUse>,
        metallic_factor: f32 = 1.0,
        roughness_factor: f32 = 1.0,
    }
    MaterialExtensions {
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")] specular_glossiness: Option<SpecularGlossiness>,
        #[serde(rename = "KHR_materials_transmission")] transmission: Transmission,
    }
    SpecularGlossiness { diffuse_factor: [f32; 4] = [1.0; 4], diffuse_texture: Option<TextureUse> }
    Transmission { transmission_factor: f32 }
    TextureUse { index: usize, tex_coord: u32, extensions: TextureUseExtensions }
    TextureUseExtensions { #[serde(rename = "KHR_texture_transform")] transform: TextureTransform }
    TextureTransform { offset: [f32; 2], rotation: f32, scale: [f32; 2] = [1.0; 2], tex_coord: Option<u32> }
    Texture { source: Option<usize>, sampler: Option<usize>, extensions: TextureExtensions }
    TextureExtensions { #[serde(rename = "EXT_texture_webp")] webp: TextureSource }
    TextureSource { source: Option<usize> }
    Sampler { wrap_s: u32 = REPEAT, wrap_t: u32 = REPEAT }
    Image { uri: Option<String>, buffer_view: Option<usize> }
}

/// The item that an index in the file refers to.
pub fn item<'a, T>(list: &'a [T], index: usize, what: &str) -> Result<&'a T, String> {
    list.get(index).ok_or_else(|| format!("refers to {what} {index}, which it does not have"))
}
