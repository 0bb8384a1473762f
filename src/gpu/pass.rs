//! Turning a list of fills and draws into one render pass.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::Gpu;
use super::backdrop::Fill;
use super::store::PageBuffers;
use super::target::Target;
use super::uniforms::{BackdropUniform, DrawUniform, InstanceRows, Uniforms};
use crate::frame::cull::Candidate;
use crate::frame::{Draw, View};
use crate::math::{Color, Rect};

/// Instances in one buffer: 50 MB, well inside any GPU's limits.
const INSTANCES_A_BUFFER: usize = 1 << 19;

pub enum Step<'a> {
    /// Starts the whole frame in this colour.
    Clear(Color),
    /// Fills a view with its backdrop, which may be the fire with this number.
    Fill { view: &'a View, fill: Fill, fire: Option<usize> },
    /// Draws these runs of primitives, each from one page.
    Draw { view: &'a View, draw: &'a Draw, runs: Vec<(usize, Range<u32>)> },
}

impl<'a> Step<'a> {
    /// Draws the clusters that are `wanted`, or with no list, every page whole.
    pub fn draw(
        view: &'a View,
        draw: &'a Draw,
        clusters: Option<&[Candidate]>,
        wanted: impl Fn(&Candidate) -> bool,
    ) -> Self {
        let pages = &draw.geometry.pages;
        let Some(clusters) = clusters else {
            return Self::Draw {
                view,
                draw,
                runs: pages.iter().map(|page| 0..page.primitives.len() as u32).enumerate().collect(),
            };
        };
        let mut runs: Vec<(usize, Range<u32>)> = Vec::new();
        for candidate in clusters.iter().filter(|candidate| wanted(candidate)) {
            let page = pages.element_offset(candidate.page).unwrap_or_default();
            let Range { start, end } = candidate.cluster.primitives();
            match runs.last_mut() {
                Some((last_page, run)) if *last_page == page && run.end == start as u32 => run.end = end as u32,
                _ => runs.push((page, start as u32..end as u32)),
            }
        }
        Self::Draw { view, draw, runs }
    }
}

/// A step with all that it needs on the GPU.
struct Call<'a> {
    rect: Rect,
    pipeline: wgpu::RenderPipeline,
    uniform_offset: u32,
    /// A texture, or a fire's cells.
    resource: Option<wgpu::BindGroup>,
    mesh: Option<MeshCall<'a>>,
}

struct MeshCall<'a> {
    pages: Arc<[PageBuffers]>,
    runs: &'a [(usize, Range<u32>)],
    instances: Range<usize>,
}

impl Gpu {
    /// Sends one pass. The first of a frame clears the target, and the last resolves its samples into `output`.
    pub(super) fn run(
        &mut self,
        steps: &[Step],
        target: &Target,
        output: &wgpu::TextureView,
        is_first: bool,
        is_last: bool,
    ) {
        let (mut uniforms, mut instances) = (Uniforms::new(&self.device), Vec::new());
        let calls: Vec<Call> =
            steps.iter().filter_map(|step| self.prepare(step, target, &mut uniforms, &mut instances)).collect();
        let device = &self.device;
        let uniforms = uniforms.upload(device, |uniform| device.bind(&self.pipelines.layouts.uniform, [uniform]));
        let instances: Vec<_> = instances
            .chunks(INSTANCES_A_BUFFER)
            .map(|rows| device.buffer_of(rows, wgpu::BufferUsages::VERTEX))
            .collect();

        let start = if let Some(Step::Clear(color)) = steps.first() { *color } else { Color::TRANSPARENT };
        let [r, g, b, a] = start.premultiplied().as_dvec4().to_array();
        fn operations<T>(is_first: bool, start: T, keep: bool) -> wgpu::Operations<T> {
            let load = if is_first { wgpu::LoadOp::Clear(start) } else { wgpu::LoadOp::Load };
            wgpu::Operations { load, store: if keep { wgpu::StoreOp::Store } else { wgpu::StoreOp::Discard } }
        }
        let resolves = is_last && target.multisampled.is_some();
        let color = wgpu::RenderPassColorAttachment {
            view: target.multisampled.as_ref().unwrap_or(output),
            depth_slice: None,
            resolve_target: resolves.then_some(output),
            ops: operations(is_first, wgpu::Color { r, g, b, a }, !resolves),
        };
        let depth_ops = Some(operations(is_first, 0.0, !is_last));
        device.submit(|encoder| {
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(color)],
                depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                    view: &target.depth,
                    depth_ops,
                    stencil_ops: None,
                }),
                ..Default::default()
            });
            calls.iter().for_each(|call| call.record(&mut pass, &uniforms, &instances));
        });
    }

    fn prepare<'a>(
        &mut self,
        step: &'a Step,
        target: &Target,
        uniforms: &mut Uniforms,
        instances: &mut Vec<InstanceRows>,
    ) -> Option<Call<'a>> {
        let device = &self.device;
        match step {
            Step::Fill { view, fill, fire } => Some(Call {
                rect: view.rect,
                pipeline: self.pipelines.for_fill(device, target.surface, *fill),
                uniform_offset: uniforms.push(&BackdropUniform::new(view)),
                resource: fire.map(|fire| self.fires[fire].cells()),
                mesh: None,
            }),
            Step::Draw { view, draw, runs } if !runs.is_empty() => {
                let first = instances.len();
                instances.par_extend(
                    draw.instances
                        .par_iter()
                        .with_min_len(1 << 12)
                        .map(|instance| InstanceRows::new(view, draw, instance)),
                );
                let pages = self.store.pages(device, &self.pipelines.layouts, &draw.geometry);
                Some(Call {
                    rect: view.rect,
                    pipeline: self.pipelines.for_draw(device, target.surface, draw),
                    uniform_offset: uniforms.push(&DrawUniform::new(view, draw)),
                    resource: Some(self.store.texture(device, &self.pipelines.layouts, draw.texture())),
                    mesh: Some(MeshCall { pages, runs, instances: first..instances.len() }),
                })
            }
            _ => None,
        }
    }
}

impl Call<'_> {
    fn record(&self, pass: &mut wgpu::RenderPass, uniforms: &wgpu::BindGroup, instance_buffers: &[wgpu::Buffer]) {
        let (corner, size) = (self.rect.min.as_uvec2(), self.rect.size());
        pass.set_viewport(corner.x as f32, corner.y as f32, size.x as f32, size.y as f32, 0.0, 1.0);
        pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, uniforms, &[self.uniform_offset]);
        if let Some(resource) = &self.resource {
            pass.set_bind_group(1, resource, &[]);
        }
        let Some(MeshCall { pages, runs, instances }) = &self.mesh else { return pass.draw(0..3, 0..1) };
        for (buffer, first) in instance_buffers.iter().zip((0..).step_by(INSTANCES_A_BUFFER)) {
            let within = |instance: usize| instance.saturating_sub(first).min(INSTANCES_A_BUFFER) as u32;
            let instances = within(instances.start)..within(instances.end);
            if !instances.is_empty() {
                pass.set_vertex_buffer(0, buffer.slice(..));
                runs.chunk_by(|a, b| a.0 == b.0).for_each(|runs| draw_page(pass, &pages[runs[0].0], runs, &instances));
            }
        }
    }
}

fn draw_page(pass: &mut wgpu::RenderPass, page: &PageBuffers, runs: &[(usize, Range<u32>)], instances: &Range<u32>) {
    match page {
        PageBuffers::Triangles { vertices, indices } => {
            pass.set_vertex_buffer(1, vertices.slice(..));
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            runs.iter().for_each(|(_, run)| pass.draw_indexed(3 * run.start..3 * run.end, 0, instances.clone()));
        }
        PageBuffers::Strokes(group) => {
            pass.set_bind_group(2, group, &[]);
            runs.iter().for_each(|(_, run)| pass.draw(6 * run.start..6 * run.end, instances.clone()));
        }
    }
}
