//! Finding a GPU, hearing of its errors, and moving bytes to and from it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use glam::UVec2;

use crate::{Error, Result};

/// An adapter, opened.
pub struct Device {
    pub adapter: wgpu::Adapter,
    pub raw: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The first thing that went wrong. By default wgpu would panic.
    failure: Arc<OnceLock<String>>,
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::Device(format!("the GPU failed: {}", cause.to_string().split_whitespace().collect::<Vec<_>>().join(" ")))
}

impl Device {
    /// The best adapter for drawing off screen.
    pub fn headless() -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        Self::open(Self::find(&instance, None)?)
    }

    /// The best adapter that can do all that torno needs, and show it on `surface`.
    pub fn find(instance: &wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<wgpu::Adapter> {
        let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let options =
            wgpu::RequestAdapterOptions { power_preference, compatible_surface: surface, ..Default::default() };
        let needed = wgpu::DownlevelFlags::COMPUTE_SHADERS | wgpu::DownlevelFlags::VERTEX_STORAGE;
        let adapter = pollster::block_on(instance.request_adapter(&options)).ok();
        adapter.filter(|adapter| adapter.get_downlevel_capabilities().flags.contains(needed)).ok_or_else(|| {
            Error::Device("no usable GPU adapter was found: install a Vulkan driver, or use the CPU back end".into())
        })
    }

    pub fn open(adapter: wgpu::Adapter) -> Result<Self> {
        let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let opened = pollster::block_on(adapter.request_device(&descriptor));
        let (raw, queue) =
            opened.map_err(|cause| failed(format!("its driver would not start ({cause}); use the CPU back end")))?;
        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        raw.on_uncaptured_error(Arc::new(move |error: wgpu::Error| _ = on_error.set(error.to_string())));
        raw.set_device_lost_callback(move |_, why| _ = on_loss.set(format!("the device was lost. {why}")));
        Ok(Self { adapter, raw, queue, failure })
    }

    pub fn name(&self) -> String {
        let info = self.adapter.get_info();
        format!("{} on {:?}", info.name, info.backend)
    }

    /// OpenGL cannot sample a multisampled depth buffer through wgpu.
    pub fn can_read_depths(&self) -> bool {
        self.adapter.get_info().backend != wgpu::Backend::Gl
    }

    /// Fails if anything sent so far has.
    pub fn check(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |cause| Err(failed(cause)))
    }

    pub fn check_size(&self, size: UVec2) -> Result<()> {
        let most = self.raw.limits().max_texture_dimension_2d;
        if size.max_element() > most {
            return Err(Error::Device(format!("this GPU draws at most {most} pixels a side: use the CPU back end")));
        }
        Ok(())
    }

    /// Waits for everything sent so far.
    pub fn wait(&self) -> Result<()> {
        self.check()?;
        // If the driver loses the device during the wait, wgpu panics, whatever handlers are set.
        let polled = catch_unwind(AssertUnwindSafe(|| self.raw.poll(wgpu::PollType::wait_indefinitely())));
        self.check()?;
        polled.map_err(|_| failed("the device was lost"))?.map(drop).map_err(failed)
    }

    pub fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) {
        let mut encoder = self.raw.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()]);
    }

    pub fn shader(&self, source: &str) -> wgpu::ShaderModule {
        self.raw.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        })
    }

    pub fn compute_pipeline(
        &self,
        source: &str,
        layout: &wgpu::BindGroupLayout,
        constants: &[(&str, f64)],
    ) -> wgpu::ComputePipeline {
        self.raw.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&self.pipeline_layout(&[layout])),
            module: &self.shader(source),
            entry_point: None,
            compilation_options: wgpu::PipelineCompilationOptions { constants, ..Default::default() },
            cache: None,
        })
    }

    pub fn pipeline_layout(&self, groups: &[&wgpu::BindGroupLayout]) -> wgpu::PipelineLayout {
        let groups: Vec<_> = groups.iter().copied().map(Some).collect();
        self.raw.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &groups,
            immediate_size: 0,
        })
    }

    /// A layout whose bindings count up from 0.
    pub fn layout(&self, visibility: wgpu::ShaderStages, types: &[wgpu::BindingType]) -> wgpu::BindGroupLayout {
        let entry = |(&ty, binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let entries: Vec<_> = types.iter().zip(0..).map(entry).collect();
        self.raw.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
    }

    pub fn bind<const N: usize>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: [wgpu::BindingResource; N],
    ) -> wgpu::BindGroup {
        let entries: Vec<_> = resources
            .into_iter()
            .zip(0..)
            .map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        self.raw.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    /// A buffer of zeros.
    pub fn buffer(&self, size: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.raw.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: size.max(4) as u64,
            usage,
            mapped_at_creation: false,
        })
    }

    pub fn buffer_of<T: bytemuck::NoUninit>(&self, values: &[T], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let buffer = self.buffer(size_of_val(values), usage | wgpu::BufferUsages::COPY_DST);
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(values));
        buffer
    }

    pub fn texture(
        &self,
        size: UVec2,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
        samples: u32,
        levels: u32,
    ) -> wgpu::Texture {
        self.raw.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: levels,
            sample_count: samples,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        })
    }

    /// Has `fill` copy into a buffer of this size, waits, and hands the bytes to `take`.
    pub fn read<T>(
        &self,
        size: usize,
        fill: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
        take: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        let buffer = self.buffer(size, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
        self.submit(|encoder| fill(encoder, &buffer));
        self.check()?;
        buffer.map_async(wgpu::MapMode::Read, .., |_| ());
        self.wait()?;
        Ok(take(&buffer.get_mapped_range(..).map_err(failed)?))
    }

    /// In bands of rows, each of which fits in a buffer.
    pub fn read_texture(&self, texture: &wgpu::Texture) -> Result<Vec<[u8; 4]>> {
        let (width, height) = (texture.width(), texture.height());
        let stride = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let band = (1 << 26) / stride;
        let mut pixels = Vec::with_capacity(width as usize * height as usize);
        for y in (0..height).step_by(band as usize) {
            let size = wgpu::Extent3d { width, height: band.min(height - y), depth_or_array_layers: 1 };
            let from =
                wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x: 0, y, z: 0 }, ..texture.as_image_copy() };
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
            self.read(
                (stride * size.height) as usize,
                |encoder, buffer| {
                    encoder.copy_texture_to_buffer(from, wgpu::TexelCopyBufferInfo { buffer, layout }, size)
                },
                |bytes| {
                    bytes.chunks(stride as usize).for_each(|row| pixels.extend(&row.as_chunks().0[..width as usize]))
                },
            )?;
        }
        Ok(pixels)
    }
}

/// A uniform buffer, bound at an offset that each draw gives.
pub const UNIFORM: wgpu::BindingType = wgpu::BindingType::Buffer {
    ty: wgpu::BufferBindingType::Uniform,
    has_dynamic_offset: true,
    min_binding_size: None,
};

pub const fn storage(read_only: bool) -> wgpu::BindingType {
    wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Storage { read_only },
        has_dynamic_offset: false,
        min_binding_size: None,
    }
}

pub const fn texture(filterable: bool, multisampled: bool) -> wgpu::BindingType {
    let sample_type = wgpu::TextureSampleType::Float { filterable };
    wgpu::BindingType::Texture { sample_type, view_dimension: wgpu::TextureViewDimension::D2, multisampled }
}

#[cfg(test)]
mod tests {
    use crate::gpu::{Device, Gpu};

    #[test]
    fn a_lost_device_is_an_error_and_not_a_panic() {
        let mut gpu = Gpu::new(Device::headless().unwrap());
        let mut canvas = crate::Canvas::new(32, 32);
        canvas.cuboid(9.0, 9.0, 9.0);
        let frame = canvas.finish().unwrap();
        gpu.draw(&frame, true).unwrap();
        gpu.device.raw.destroy();
        let message = gpu.draw(&frame, true).and_then(|()| gpu.pixels()).unwrap_err().to_string();
        assert!(message.starts_with("the GPU failed"), "{message}");
    }
}
