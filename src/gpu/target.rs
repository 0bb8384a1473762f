//! The depth buffer and the multisampled colours that go with an output.

use glam::UVec2;

use super::Device;

pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// What a pipeline has to know of where it draws.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Surface {
    pub format: wgpu::TextureFormat,
    pub samples: u32,
}

pub struct Target {
    pub surface: Surface,
    size: UVec2,
    pub depth: wgpu::TextureView,
    pub multisampled: Option<wgpu::TextureView>,
}

impl Target {
    /// The old one, if it suits `output`.
    pub fn reuse(old: Option<Self>, device: &Device, output: &wgpu::Texture, multisample: bool) -> Self {
        let size = UVec2::new(output.width(), output.height());
        let surface = Surface { format: output.format(), samples: if multisample { 4 } else { 1 } };
        old.filter(|old| old.size == size && old.surface == surface).unwrap_or_else(|| {
            let attachment = |format, usage| {
                let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | usage;
                device.texture(size, format, usage, surface.samples, 1).create_view(&Default::default())
            };
            let none = wgpu::TextureUsages::empty();
            let depth = attachment(
                DEPTH_FORMAT,
                if device.can_read_depths() { wgpu::TextureUsages::TEXTURE_BINDING } else { none },
            );
            Self { surface, size, depth, multisampled: multisample.then(|| attachment(surface.format, none)) }
        })
    }
}
