//! Finding hidden clusters from a coarse copy of the depth buffer.

use glam::UVec2;
use rustc_hash::FxHashMap;

use super::device::{Device, UNIFORM, storage, texture};
use super::target::Target;
use super::uniforms::Uniforms;
use crate::Result;
use crate::frame::cull::Candidate;
use crate::math::Rect;

const SQUARE: UVec2 = UVec2::splat(4);
const WORKGROUP: u32 = 64;
/// A cluster whose box is wider than this many pixels is likely long and thin, and to hide little of that box.
const WIDEST_OCCLUDER: u32 = 128;

pub fn shader(samples: u32) -> String {
    let depths = if samples > 1 { "texture_multisampled_2d" } else { "texture_2d" };
    format!("alias Depths = {depths}<f32>;\n{}", include_str!("../../shaders/farthest.wgsl"))
}

/// For each square of pixels in a rectangle, a depth that everything drawn there is at least as near as.
pub struct Squares {
    first: UVec2,
    count: UVec2,
    depths: Vec<f32>,
}

impl Squares {
    fn over(rect: Rect) -> Self {
        let first = rect.min.as_uvec2() / SQUARE;
        let count = (rect.max.as_uvec2() + SQUARE - 1) / SQUARE - first;
        Self { first, count, depths: vec![0.0; count.element_product() as usize] }
    }

    fn index(&self, square: UVec2) -> usize {
        (square - self.first).dot(UVec2::new(1, self.count.x)) as usize
    }

    /// What the depths would be if each cluster filled its box. It decides only what is drawn first.
    pub fn guess<'a>(rect: Rect, clusters: impl Iterator<Item = &'a Candidate<'a>>) -> Self {
        let mut squares = Self::over(rect);
        for cluster in clusters.filter(|cluster| cluster.rect.size().max_element() <= WIDEST_OCCLUDER) {
            // Set back, so that the clusters of one sloping surface do not seem to hide each other.
            let depth = cluster.farthest - 3.0 * (cluster.nearest - cluster.farthest);
            for square in cluster.rect.cells(SQUARE) {
                let index = squares.index(square);
                squares.depths[index] = squares.depths[index].max(depth);
            }
        }
        squares
    }

    pub fn hides(&self, cluster: &Candidate) -> bool {
        cluster.rect.cells(SQUARE).all(|square| self.depths[self.index(square)] > cluster.nearest)
    }
}

#[derive(Default)]
pub struct Occlusion {
    /// By the number of samples.
    pipelines: FxHashMap<u32, (wgpu::BindGroupLayout, wgpu::ComputePipeline)>,
}

impl Occlusion {
    /// Waits for what has been sent, and reads its true depths wherever these clusters lie.
    pub fn measure<'a>(
        &mut self,
        device: &Device,
        target: &Target,
        clusters: impl Iterator<Item = &'a Candidate<'a>>,
    ) -> Result<Squares> {
        let rect = clusters.map(|cluster| cluster.rect).reduce(Rect::union);
        let mut squares = Squares::over(rect.unwrap_or_default());
        if rect.is_none() {
            return Ok(squares);
        }
        let samples = target.surface.samples;
        let (layout, pipeline) = self.pipelines.entry(samples).or_insert_with(|| {
            let layout =
                device.layout(wgpu::ShaderStages::COMPUTE, &[UNIFORM, texture(false, samples > 1), storage(false)]);
            let pipeline = device.compute_pipeline(
                &shader(samples),
                &layout,
                &[("SIDE", SQUARE.x.into()), ("SAMPLES", samples.into())],
            );
            (layout, pipeline)
        });
        let size = size_of_val(squares.depths.as_slice());
        let farthest = device.buffer(size, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC);
        let mut uniforms = Uniforms::new(device);
        let offset = uniforms.push(&[squares.first, squares.count]);
        let depths = wgpu::BindingResource::TextureView(&target.depth);
        let group =
            uniforms.upload(device, |uniform| device.bind(layout, [uniform, depths, farthest.as_entire_binding()]));
        let reduce = |encoder: &mut wgpu::CommandEncoder, readable: &wgpu::Buffer| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &group, &[offset]);
            pass.dispatch_workgroups(squares.count.x.div_ceil(WORKGROUP), squares.count.y, 1);
            drop(pass);
            encoder.copy_buffer_to_buffer(&farthest, 0, readable, 0, None);
        };
        squares.depths = device.read(size, reduce, bytemuck::pod_collect_to_vec)?;
        Ok(squares)
    }
}
