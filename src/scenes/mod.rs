//! What the command draws, all of it through the canvas: a model on its stage, the fire and the demos.

pub mod demos;
mod fire;
pub mod gizmo;
mod ground;
mod pictures;
mod section;
mod stage;

pub use fire::FireScene;
pub use pictures::{PICTURE_SIZE, save_pictures};
pub use section::CUT_FACE;
pub use stage::{DEFAULT_AMBIENT, FLAWS, Stage, default_lights, default_material, draw_background};

use crate::{Align, Backdrop, Canvas, Color};

/// The default background: a dark slate that lightens toward the top.
pub const SKY: Backdrop = Backdrop::Gradient(Color::hex(0x39404d), Color::hex(0x16181e));
/// The colours of the x, y and z axes.
pub const AXIS_COLORS: [Color; 3] = [Color::hex(0xf0606a), Color::hex(0x86cf5c), Color::hex(0x5c9df5)];

/// Writes a title at the top left and the controls along the bottom.
pub fn caption(canvas: &mut Canvas, title: &str, controls: &str) {
    let size = canvas.size();
    canvas.color(Color::hex(0xeef1f6)).font(22.0, Align::Left).text(18.0, 14.0, title);
    canvas.color(Color::hex(0xaab3c2)).font(15.0, Align::Center).text(size.x / 2.0, size.y - 28.0, controls);
}
