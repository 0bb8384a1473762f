//! Render pipelines, each compiled when it is first needed and for just what its draws use.

use rustc_hash::FxHashMap;

use super::backdrop::Fill;
use super::device::{Device, UNIFORM, storage, texture};
use super::store;
use super::target::{DEPTH_FORMAT, Surface};
use super::uniforms::InstanceRows;
use crate::frame::geometry::Primitive;
use crate::frame::lighting::Lamp;
use crate::frame::{Draw, Pass};

pub const SCENE: &str = concat!(include_str!("../../shaders/lighting.wgsl"), include_str!("../../shaders/scene.wgsl"));

pub struct Layouts {
    pub uniform: wgpu::BindGroupLayout,
    pub texture: wgpu::BindGroupLayout,
    pub strokes: wgpu::BindGroupLayout,
    pub cells: wgpu::BindGroupLayout,
}

/// All that tells one draw's pipeline from another's.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Variant {
    primitive: Primitive,
    pass: Pass,
    words_a_vertex: u32,
    /// How many lamps there are and whether all are even, if it is lit.
    lamps: Option<(usize, bool)>,
    per_pixel: bool,
    vertex_colors: bool,
    textured: bool,
}

pub struct Pipelines {
    pub layouts: Layouts,
    scene: wgpu::ShaderModule,
    draws: FxHashMap<(Surface, Variant), wgpu::RenderPipeline>,
    fills: FxHashMap<(Surface, Fill), wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(device: &Device) -> Self {
        let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let layouts = Layouts {
            uniform: device.layout(wgpu::ShaderStages::VERTEX_FRAGMENT, &[UNIFORM]),
            texture: device.layout(wgpu::ShaderStages::FRAGMENT, &[texture(true, false), sampler]),
            strokes: device.layout(wgpu::ShaderStages::VERTEX, &[storage(true); 2]),
            cells: device.layout(wgpu::ShaderStages::FRAGMENT, &[storage(true)]),
        };
        Self { layouts, scene: device.shader(SCENE), draws: FxHashMap::default(), fills: FxHashMap::default() }
    }

    pub fn for_fill(&mut self, device: &Device, surface: Surface, fill: Fill) -> wgpu::RenderPipeline {
        self.fills.entry((surface, fill)).or_insert_with(|| fill.pipeline(device, &self.layouts, surface)).clone()
    }

    pub fn for_draw(&mut self, device: &Device, surface: Surface, draw: &Draw) -> wgpu::RenderPipeline {
        let variant = Variant {
            primitive: draw.geometry.primitive,
            pass: draw.paint.pass,
            words_a_vertex: store::words_a_vertex(&draw.geometry),
            lamps: draw.lighting().map(|lighting| (lighting.lamps.len(), lighting.lamps.iter().all(Lamp::is_even))),
            per_pixel: draw.paint.per_pixel,
            vertex_colors: draw.uses_vertex_colors(),
            textured: draw.texture().is_some(),
        };
        self.draws
            .entry((surface, variant))
            .or_insert_with(|| variant.pipeline(device, &self.layouts, &self.scene, surface))
            .clone()
    }
}

impl Variant {
    fn pipeline(
        self,
        device: &Device,
        layouts: &Layouts,
        module: &wgpu::ShaderModule,
        surface: Surface,
    ) -> wgpu::RenderPipeline {
        let (lamps, even) = self.lamps.unwrap_or_default();
        let is_strokes = self.primitive == Primitive::Strokes;
        let constants = [
            ("LIT", self.lamps.is_some().into()),
            ("LAMPS", lamps as f64),
            ("EVEN_LAMPS", even.into()),
            ("PER_PIXEL", self.per_pixel.into()),
            ("VERTEX_COLORS", self.vertex_colors.into()),
            ("TEXTURED", self.textured.into()),
            ("OPAQUE", (self.pass == Pass::Opaque).into()),
            ("STROKES", is_strokes.into()),
        ];
        let mut attributes = wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Unorm8x4, 3 => Float32x2];
        let array_stride = 4 * u64::from(self.words_a_vertex);
        // The shader ignores what a vertex lacks, but it must still lie inside the vertex.
        attributes
            .iter_mut()
            .filter(|attribute| attribute.offset >= array_stride)
            .for_each(|attribute| attribute.offset = 0);
        let buffers = [
            Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<InstanceRows>() as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &InstanceRows::ATTRIBUTES,
            }),
            Some(wgpu::VertexBufferLayout {
                array_stride,
                step_mode: wgpu::VertexStepMode::Vertex,
                attributes: &attributes,
            }),
        ];
        let groups = [&layouts.uniform, &layouts.texture, &layouts.strokes];
        Recipe {
            module,
            entry_points: match self.primitive {
                Primitive::Strokes => ["stroke", "pixel"],
                Primitive::Triangles if self.per_pixel || self.textured => ["corner", "pixel"],
                Primitive::Triangles => ["plain_corner", "plain_pixel"],
            },
            constants: &constants,
            groups: if is_strokes { &groups } else { &groups[..2] },
            buffers: if is_strokes { &buffers[..1] } else { &buffers },
            writes_color: true,
            writes_depth: self.pass == Pass::Opaque,
            blends: self.pass != Pass::Opaque,
            tests_depth: self.pass != Pass::Overlay,
        }
        .compile(device, surface)
    }
}

/// The parts of a pipeline that differ between torno's.
pub struct Recipe<'a> {
    pub module: &'a wgpu::ShaderModule,
    /// For vertices, then for pixels.
    pub entry_points: [&'a str; 2],
    pub constants: &'a [(&'a str, f64)],
    pub groups: &'a [&'a wgpu::BindGroupLayout],
    pub buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    pub writes_color: bool,
    pub writes_depth: bool,
    pub blends: bool,
    pub tests_depth: bool,
}

impl Recipe<'_> {
    pub fn compile(self, device: &Device, surface: Surface) -> wgpu::RenderPipeline {
        let Self { module, buffers, constants, .. } = self;
        let compilation_options = wgpu::PipelineCompilationOptions { constants, ..Default::default() };
        let [vertex, pixel] = self.entry_points.map(Some);
        let color = wgpu::ColorTargetState {
            format: surface.format,
            blend: self.blends.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            write_mask: if self.writes_color { wgpu::ColorWrites::ALL } else { wgpu::ColorWrites::empty() },
        };
        device.raw.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&device.pipeline_layout(self.groups)),
            vertex: wgpu::VertexState {
                module,
                entry_point: vertex,
                compilation_options: compilation_options.clone(),
                buffers,
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: pixel,
                compilation_options,
                targets: &[Some(color)],
            }),
            primitive: wgpu::PrimitiveState::default(),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(self.writes_depth),
                depth_compare: Some(if self.tests_depth {
                    wgpu::CompareFunction::GreaterEqual
                } else {
                    wgpu::CompareFunction::Always
                }),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: surface.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}
