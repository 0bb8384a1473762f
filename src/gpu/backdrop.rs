//! Filling a view before anything is drawn in it.

use super::Device;
use super::pipelines::{Layouts, Recipe};
use super::target::Surface;
use crate::frame::{Backdrop, Pass, View};

pub const SHADER: &str = include_str!("../../shaders/backdrop.wgsl");

/// What a fill writes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Fill {
    /// The fragment shader that gives its colours, if it has any.
    colors: Option<&'static str>,
    resets_depth: bool,
}

impl Fill {
    /// None if the view needs nothing written. The depths start clear, and a software driver is slow to write them.
    pub fn of(view: &View, is_first: bool) -> Option<Self> {
        let colors = view.backdrop.map(|backdrop| if let Backdrop::Fire(_) = backdrop { "fire" } else { "gradient" });
        let resets_depth = !is_first && view.draws.iter().any(|draw| draw.paint.pass != Pass::Overlay);
        (colors.is_some() || resets_depth).then_some(Self { colors, resets_depth })
    }

    pub fn pipeline(self, device: &Device, layouts: &Layouts, surface: Surface) -> wgpu::RenderPipeline {
        let groups = [&layouts.uniform, &layouts.cells];
        Recipe {
            module: &device.shader(SHADER),
            entry_points: ["cover", self.colors.unwrap_or("gradient")],
            constants: &[],
            groups: if self.colors == Some("fire") { &groups } else { &groups[..1] },
            buffers: &[],
            writes_color: self.colors.is_some(),
            writes_depth: self.resets_depth,
            blends: false,
            tests_depth: false,
        }
        .compile(device, surface)
    }
}
