//! The GPU's copies of meshes and textures, sent once and kept for as long as the originals live.

use std::sync::{Arc, Weak};

use glam::{UVec2, Vec2};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Device;
use super::pipelines::Layouts;
use crate::frame::geometry::{Geometry, Page, Primitive, Vertices};
use crate::image::{Image, Texture, Wrap};
use crate::math::lanes::LANES;

/// Pages sent before waiting, which bounds the memory held on the way.
const PAGES_IN_FLIGHT: usize = 64;

/// A position and a normal; then a colour and a place in a texture, if the geometry has either.
pub fn words_a_vertex(geometry: &Geometry) -> u32 {
    if geometry.has_colors || geometry.has_uvs { 9 } else { 6 }
}

pub enum PageBuffers {
    Triangles { vertices: wgpu::Buffer, indices: wgpu::Buffer },
    Strokes(wgpu::BindGroup),
}

/// Values found by the address of an `Arc`. The weak pointer keeps that address from being used again.
struct Kept<K, V>(FxHashMap<usize, (Weak<K>, V)>);

impl<K, V> Kept<K, V> {
    fn get(&self, key: &Arc<K>) -> Option<&V> {
        self.0.get(&Arc::as_ptr(key).addr()).map(|(_, value)| value)
    }

    fn get_or_make(&mut self, key: &Arc<K>, make: impl FnOnce() -> V) -> &V {
        &self.0.entry(Arc::as_ptr(key).addr()).or_insert_with(|| (Arc::downgrade(key), make())).1
    }

    fn forget_unused(&mut self) {
        self.0.retain(|_, (key, _)| key.strong_count() > 0);
    }
}

pub struct Store {
    /// Apart from the geometries, since a mesh shares them with its edges and its dots.
    vertices: Kept<Vertices, wgpu::Buffer>,
    geometries: Kept<Geometry, Arc<[PageBuffers]>>,
    textures: Kept<Texture, wgpu::BindGroup>,
    no_texture: wgpu::BindGroup,
}

impl Store {
    pub fn new(device: &Device, layouts: &Layouts) -> Self {
        let no_texture = upload_texture(device, layouts, &Texture::new(Image::default(), [Wrap::Clamp; 2]));
        Self {
            vertices: Kept(FxHashMap::default()),
            geometries: Kept(FxHashMap::default()),
            textures: Kept(FxHashMap::default()),
            no_texture,
        }
    }

    pub fn forget_unused(&mut self) {
        self.geometries.forget_unused();
        self.vertices.forget_unused();
        self.textures.forget_unused();
    }

    pub fn texture(&mut self, device: &Device, layouts: &Layouts, texture: Option<&Arc<Texture>>) -> wgpu::BindGroup {
        texture
            .map_or(&self.no_texture, |texture| {
                self.textures.get_or_make(texture, || upload_texture(device, layouts, texture))
            })
            .clone()
    }

    pub fn pages(&mut self, device: &Device, layouts: &Layouts, geometry: &Arc<Geometry>) -> Arc<[PageBuffers]> {
        let upload = || {
            let mut all = Vec::new();
            for pages in geometry.pages.chunks(PAGES_IN_FLIGHT) {
                if !all.is_empty() {
                    device.queue.submit([]);
                    // A failure is kept, and reported when the frame ends.
                    device.wait().ok();
                }
                let vertices = |page: &Page| match self.vertices.get(&page.vertices) {
                    Some(buffer) => buffer.clone(),
                    None => device.buffer_of(
                        &interleave(&page.vertices, geometry),
                        wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::STORAGE,
                    ),
                };
                let buffers: Vec<wgpu::Buffer> = pages.par_iter().map(vertices).collect();
                pages
                    .iter()
                    .zip(&buffers)
                    .for_each(|(page, buffer)| _ = self.vertices.get_or_make(&page.vertices, || buffer.clone()));
                all.par_extend(
                    pages
                        .par_iter()
                        .zip(buffers)
                        .map(|(page, buffer)| upload_page(device, layouts, geometry, page, buffer)),
                );
            }
            all.into()
        };
        self.geometries.get_or_make(geometry, upload).clone()
    }
}

fn interleave(vertices: &Vertices, geometry: &Geometry) -> Vec<u32> {
    let (count, stride) = (vertices.positions.len() * LANES, words_a_vertex(geometry) as usize);
    let mut words = vec![0; count * stride];
    for (vertex, words) in words.chunks_exact_mut(stride).enumerate() {
        words[..6].copy_from_slice(bytemuck::cast_slice(&[
            vertices.position(vertex),
            vertices.normal(vertex).unwrap_or_default(),
        ]));
        if let [color, u, v] = &mut words[6..] {
            *color = u32::from_ne_bytes(vertices.colors.get(vertex).copied().unwrap_or([255; 4]));
            [*u, *v] = vertices.uvs.get(vertex).unwrap_or(&Vec2::ZERO).to_array().map(f32::to_bits);
        }
    }
    words
}

fn upload_page(
    device: &Device,
    layouts: &Layouts,
    geometry: &Geometry,
    page: &Page,
    vertices: wgpu::Buffer,
) -> PageBuffers {
    let corners = if geometry.primitive == Primitive::Triangles { 3 } else { 2 };
    let mut indices = Vec::with_capacity(corners * page.primitives.len());
    for cluster in &page.clusters {
        for primitive in &page.primitives[cluster.primitives()] {
            indices
                .extend(primitive[..corners].iter().map(|&vertex| cluster.first_vertex() as u32 + u32::from(vertex)));
        }
    }
    match geometry.primitive {
        Primitive::Triangles => {
            PageBuffers::Triangles { vertices, indices: device.buffer_of(&indices, wgpu::BufferUsages::INDEX) }
        }
        Primitive::Strokes => {
            let ends = device.buffer_of(&indices, wgpu::BufferUsages::STORAGE);
            PageBuffers::Strokes(
                device.bind(&layouts.strokes, [vertices.as_entire_binding(), ends.as_entire_binding()]),
            )
        }
    }
}

fn upload_texture(device: &Device, layouts: &Layouts, texture: &Texture) -> wgpu::BindGroup {
    let size = |level: &Image| UVec2::new(level.width(), level.height());
    let too_large = texture.levels().iter().take_while(|level| device.check_size(size(level)).is_err()).count();
    let levels = &texture.levels()[too_large..];
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    let copy = device.texture(size(&levels[0]), wgpu::TextureFormat::Rgba8Unorm, usage, 1, levels.len() as u32);
    for (level, mip_level) in levels.iter().zip(0..) {
        device.queue.write_texture(
            wgpu::TexelCopyTextureInfo { mip_level, ..copy.as_image_copy() },
            level.pixels().as_flattened(),
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * level.width()), ..Default::default() },
            wgpu::Extent3d { width: level.width(), height: level.height(), depth_or_array_layers: 1 },
        );
    }
    let [address_mode_u, address_mode_v] = texture.wrap().map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
    });
    let sampler = device.raw.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    });
    let view = copy.create_view(&Default::default());
    device.bind(&layouts.texture, [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(&sampler)])
}
