//! Filling a view before anything is drawn in it.

use super::Device;
use super::pipelines::{Layouts, Recipe};
use super::target::Surface;
use crate::frame::Backdrop;

pub const SHADER: &str = include_str!("../../shaders/backdrop.wgsl");

/// Every fill resets the view's depths.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fill {
    DepthOnly,
    Gradient,
    Fire,
}

impl Fill {
    pub fn of(backdrop: Option<Backdrop>) -> Self {
        match backdrop {
            None => Self::DepthOnly,
            Some(Backdrop::Fire(_)) => Self::Fire,
            Some(_) => Self::Gradient,
        }
    }

    pub fn pipeline(self, device: &Device, layouts: &Layouts, surface: Surface) -> wgpu::RenderPipeline {
        let groups = [&layouts.uniform, &layouts.cells];
        Recipe {
            module: &device.shader(SHADER),
            entry_points: ["cover", if self == Self::Fire { "fire" } else { "gradient" }],
            constants: &[],
            groups: if self == Self::Fire { &groups } else { &groups[..1] },
            buffers: &[],
            writes_color: self != Self::DepthOnly,
            blends: false,
            tests_depth: false,
        }
        .compile(device, surface)
    }
}
