//! Getting a frame onto a window: through a wgpu surface, or from the CPU through softbuffer.

use std::num::NonZeroU32;
use std::sync::Arc;

use rayon::prelude::*;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::failed;
use crate::cpu::Cpu;
use crate::gpu::{Device, Gpu};
use crate::{Backend, Frame, Result};

pub struct Presenter {
    on_gpu: Option<OnGpu>,
    on_cpu: Option<OnCpu>,
    /// Whether the CPU may take over from a GPU that fails, so that the user's work is not lost with it.
    may_fall_back: bool,
}

impl Presenter {
    pub fn new(event_loop: &ActiveEventLoop, window: &Arc<Window>, backend: Backend) -> Result<Self> {
        let on_gpu = match backend {
            Backend::Cpu => None,
            Backend::Gpu => OnGpu::new(event_loop, window, true)?,
            // torno's own rasteriser is several times as fast as a software driver.
            Backend::Auto => OnGpu::new(event_loop, window, false).ok().flatten(),
        };
        Ok(Self { on_gpu, on_cpu: None, may_fall_back: backend == Backend::Auto })
    }

    /// Says whether the frame was shown. If it was not, another should follow soon.
    pub fn present(&mut self, window: &Arc<Window>, frame: &Frame, multisample: bool) -> Result<bool> {
        if let Some(on_gpu) = &mut self.on_gpu {
            match on_gpu.present(window, frame, multisample) {
                Err(_) if self.may_fall_back => self.on_gpu = None,
                shown => return shown,
            }
        }
        let on_cpu = match &mut self.on_cpu {
            Some(on_cpu) => on_cpu,
            empty => empty.insert(OnCpu::new(window)?),
        };
        on_cpu.present(window, frame, multisample).map(|()| true)
    }
}

struct OnGpu {
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    gpu: Gpu,
    /// The size that the surface is set up for.
    configured: Option<glam::UVec2>,
}

impl OnGpu {
    fn new(event_loop: &ActiveEventLoop, window: &Arc<Window>, takes_software: bool) -> Result<Option<Self>> {
        let display = Box::new(event_loop.owned_display_handle());
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        let surface = instance.create_surface(window.clone());
        let adapter = Device::find(&instance, surface.as_ref().ok())?;
        if adapter.get_info().device_type == wgpu::DeviceType::Cpu && !takes_software {
            return Ok(None);
        }
        Ok(Some(Self {
            instance,
            surface: surface.map_err(failed)?,
            gpu: Gpu::new(Device::open(adapter)?),
            configured: None,
        }))
    }

    fn configure(&mut self, size: glam::UVec2) -> Result<()> {
        let device = &self.gpu.device;
        device.check_size(size)?;
        let mut config = self
            .surface
            .get_default_config(&device.adapter, size.x, size.y)
            .ok_or_else(|| failed("the GPU cannot draw to it"))?;
        // OpenGL applies no gamma, so neither may the surface.
        let formats = self.surface.get_capabilities(&device.adapter).formats;
        let plain =
            [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm, wgpu::TextureFormat::Rgb10a2Unorm];
        config.format = plain
            .into_iter()
            .find(|format| formats.contains(format))
            .ok_or_else(|| failed("it has no plain colour format"))?;
        config.present_mode = wgpu::PresentMode::AutoVsync;
        self.surface.configure(&device.raw, &config);
        self.configured = Some(size);
        device.check()
    }

    fn present(&mut self, window: &Arc<Window>, frame: &Frame, multisample: bool) -> Result<bool> {
        use wgpu::CurrentSurfaceTexture::*;
        if self.configured != Some(frame.size) {
            self.configure(frame.size)?;
        }
        let acquired = self.surface.get_current_texture();
        if matches!(acquired, Suboptimal(_) | Outdated | Lost) {
            self.configured = None;
        }
        match acquired {
            Success(output) | Suboptimal(output) => {
                self.gpu.draw_to(frame, multisample, &output.texture)?;
                window.pre_present_notify();
                self.gpu.device.queue.present(output);
                return Ok(true);
            }
            // The window system says when it shows again.
            Occluded => return Ok(true),
            Lost => self.surface = self.instance.create_surface(window.clone()).map_err(failed)?,
            Timeout | Outdated | Validation => {}
        }
        self.gpu.device.check().map(|()| false)
    }
}

struct OnCpu {
    surface: softbuffer::Surface<Arc<Window>, Arc<Window>>,
    cpu: Cpu,
}

impl OnCpu {
    fn new(window: &Arc<Window>) -> Result<Self> {
        let context = softbuffer::Context::new(window.clone()).map_err(failed)?;
        Ok(Self { surface: softbuffer::Surface::new(&context, window.clone()).map_err(failed)?, cpu: Cpu::default() })
    }

    fn present(&mut self, window: &Window, frame: &Frame, multisample: bool) -> Result<()> {
        let [width, height] = frame.size.to_array().map(|side| NonZeroU32::new(side).unwrap_or(NonZeroU32::MIN));
        self.cpu.draw(frame, multisample);
        self.surface.resize(width, height).map_err(failed)?;
        let mut buffer = self.surface.buffer_mut().map_err(failed)?;
        buffer.par_chunks_mut(1 << 16).zip(self.cpu.pixels.par_chunks(1 << 16)).for_each(|(to, from)| {
            to.iter_mut().zip(from).for_each(|(to, &[r, g, b, _])| *to = u32::from_be_bytes([0, r, g, b]));
        });
        window.pre_present_notify();
        buffer.present().map_err(failed)
    }
}
