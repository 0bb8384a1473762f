//! The fire, stepped by a compute shader between two buffers and drawn from them with no read-back.

use glam::UVec2;

use super::device::{Device, UNIFORM, storage};
use super::pipelines::Layouts;
use super::uniforms::Uniforms;
use crate::fire::Fire;
use crate::{Error, Result};

pub const SHADER: &str = include_str!("../../shaders/fire.wgsl");
const WORKGROUP: UVec2 = UVec2::new(64, 4);
/// Short enough that no system takes the GPU for hung.
const STEPS_A_SUBMISSION: u32 = 64;

pub struct GpuFire {
    fire: Fire,
    layout: wgpu::BindGroupLayout,
    pipeline: wgpu::ComputePipeline,
    /// The cells after an even number of steps, and after an odd one.
    buffers: [wgpu::Buffer; 2],
    for_drawing: [wgpu::BindGroup; 2],
}

impl GpuFire {
    /// At its black start.
    pub fn new(device: &Device, layouts: &Layouts, fire: Fire) -> Result<Self> {
        let size = 4 * fire.grid().element_product() as usize;
        let most = device.raw.limits().max_storage_buffer_binding_size;
        if size as u64 > most {
            return Err(Error::Device(format!(
                "this GPU holds a grid of at most {} cells: use the CPU back end",
                most / 4
            )));
        }
        let layout = device.layout(wgpu::ShaderStages::COMPUTE, &[UNIFORM, storage(true), storage(false)]);
        let buffers = [(); 2].map(|()| device.buffer(size, wgpu::BufferUsages::STORAGE));
        let for_drawing = buffers.each_ref().map(|buffer| device.bind(&layouts.cells, [buffer.as_entire_binding()]));
        let pipeline = device.compute_pipeline(SHADER, &layout, &[]);
        Ok(Self { fire: fire.after(0), layout, pipeline, buffers, for_drawing })
    }

    pub fn leads_to(&self, fire: Fire) -> bool {
        self.fire.leads_to(fire)
    }

    pub fn cells(&self) -> wgpu::BindGroup {
        self.for_drawing[self.fire.steps as usize % 2].clone()
    }

    pub fn go_to(&mut self, device: &Device, later: Fire) -> Result<()> {
        let (grid, groups) = (self.fire.grid(), (self.fire.grid() + WORKGROUP - 1) / WORKGROUP);
        while self.fire.steps < later.steps {
            let steps = self.fire.steps..later.steps.min(self.fire.steps.saturating_add(STEPS_A_SUBMISSION));
            let mut uniforms = Uniforms::new(device);
            let offsets: Vec<u32> =
                steps.clone().map(|step| uniforms.push(&[grid.x, grid.y, later.after(step).step_key(), 0])).collect();
            let from = uniforms.upload(device, |uniform| {
                let cells = |index: usize| self.buffers[index].as_entire_binding();
                [0, 1].map(|before| device.bind(&self.layout, [uniform.clone(), cells(before), cells(1 - before)]))
            });
            device.submit(|encoder| {
                let mut pass = encoder.begin_compute_pass(&Default::default());
                pass.set_pipeline(&self.pipeline);
                for (step, offset) in steps.clone().zip(offsets) {
                    pass.set_bind_group(0, &from[step as usize % 2], &[offset]);
                    pass.dispatch_workgroups(groups.x, groups.y, 1);
                }
            });
            self.fire.steps = steps.end;
            if self.fire.steps < later.steps {
                device.wait()?;
            }
        }
        Ok(())
    }
}
