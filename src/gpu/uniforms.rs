//! A frame's values, laid out as the shaders declare them.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};

use super::{Device, store};
use crate::frame::lighting::Lamp;
use crate::frame::{Backdrop, Draw, Instance, MAX_LIGHTS, View};
use crate::math::Color;

/// `Draw` in `scene.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct DrawUniform {
    clip_from_eye: Mat4,
    ambient: Vec3,
    shininess: f32,
    diffuse: Vec4,
    specular: Vec3,
    width: f32,
    emission: Vec3,
    stride: u32,
    back: Vec4,
    scene_ambient: Vec4,
    half_size: Vec2,
    padding: Vec2,
    lamps: [Lamp; MAX_LIGHTS],
}

impl DrawUniform {
    pub fn new(view: &View, draw: &Draw) -> Self {
        let (material, lighting) = (&draw.paint.material, draw.lighting());
        Self {
            clip_from_eye: view.projection_for(draw),
            ambient: material.ambient.to_vec3(),
            shininess: material.shininess,
            diffuse: material.diffuse.to_vec4(),
            specular: material.specular.to_vec3(),
            width: draw.paint.width,
            emission: material.emission.to_vec3(),
            stride: store::words_a_vertex(&draw.geometry),
            back: draw.paint.back.map_or(Vec4::ZERO, |back| back.to_vec3().extend(1.0)),
            scene_ambient: lighting.map_or(Vec4::ZERO, |lighting| lighting.ambient.extend(1.0)),
            half_size: view.half_size(),
            padding: Vec2::ZERO,
            lamps: std::array::from_fn(|i| {
                lighting.and_then(|lighting| lighting.lamps.get(i).copied()).unwrap_or(Lamp::zeroed())
            }),
        }
    }
}

/// `Backdrop` in `backdrop.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct BackdropUniform {
    ends: [Vec4; 2],
    corner: UVec2,
    size: UVec2,
    shown: UVec2,
    padding: UVec2,
}

impl BackdropUniform {
    pub fn new(view: &View) -> Self {
        Self {
            ends: view.backdrop.map(|backdrop| backdrop.ends().map(Color::premultiplied)).unwrap_or_default(),
            corner: view.rect.min.as_uvec2(),
            size: view.rect.size(),
            shown: if let Some(Backdrop::Fire(fire)) = view.backdrop { fire.shown() } else { UVec2::ZERO },
            padding: UVec2::ZERO,
        }
    }
}

/// `Instance` in `scene.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct InstanceRows {
    eye_from_model: [[f32; 4]; 3],
    normal_matrix: [[f32; 3]; 3],
    tint: [f32; 4],
}

impl InstanceRows {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 7] = wgpu::vertex_attr_array![
        4 => Float32x4, 5 => Float32x4, 6 => Float32x4, 7 => Float32x3, 8 => Float32x3, 9 => Float32x3, 10 => Float32x4
    ];

    pub fn new(view: &View, draw: &Draw, instance: &Instance) -> Self {
        let [x, y, z, _] = Mat4::from(instance.eye_from_model).transpose().to_cols_array_2d();
        let normal_matrix = view.normal_matrix(draw, instance).transpose().to_cols_array_2d();
        Self { eye_from_model: [x, y, z], normal_matrix, tint: instance.tint.into() }
    }
}

/// Values that share one uniform buffer, each at an offset that a device accepts.
pub struct Uniforms {
    bytes: Vec<u8>,
    alignment: usize,
    longest: usize,
}

impl Uniforms {
    pub fn new(device: &Device) -> Self {
        Self {
            bytes: Vec::new(),
            alignment: device.raw.limits().min_uniform_buffer_offset_alignment as usize,
            longest: 16,
        }
    }

    /// Adds a value and returns its offset.
    pub fn push<T: Pod>(&mut self, value: &T) -> u32 {
        let offset = self.bytes.len();
        self.bytes.extend_from_slice(bytemuck::bytes_of(value));
        self.bytes.resize(self.bytes.len().next_multiple_of(self.alignment), 0);
        self.longest = self.longest.max(size_of::<T>());
        offset as u32
    }

    /// Sends them, and gives `bind` the window onto them that offsets move.
    pub fn upload<T>(mut self, device: &Device, bind: impl FnOnce(wgpu::BindingResource) -> T) -> T {
        self.bytes.resize(self.bytes.len() + self.longest, 0);
        let buffer = &device.buffer_of(&self.bytes, wgpu::BufferUsages::UNIFORM);
        bind(wgpu::BindingResource::Buffer(wgpu::BufferBinding {
            buffer,
            offset: 0,
            size: wgpu::BufferSize::new(self.longest as u64),
        }))
    }
}
