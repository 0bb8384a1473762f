//! glTF 2.0, as JSON or as a GLB container.

mod accessor;
mod asset;
mod material;
mod primitive;
mod read;
mod schema;
mod write;

pub use read::read;
pub use write::write;

const GLB_MAGIC: &[u8; 4] = b"glTF";
const JSON_CHUNK: &[u8; 4] = b"JSON";
const BINARY_CHUNK: &[u8; 4] = b"BIN\0";

// OpenGL's numbers, which glTF borrows.
const BYTE: u32 = 5120;
const UNSIGNED_BYTE: u32 = 5121;
const SHORT: u32 = 5122;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const REPEAT: u32 = 10497;
const CLAMP_TO_EDGE: u32 = 33071;
const MIRRORED_REPEAT: u32 = 33648;
const POINTS: u32 = 0;
const LINES: u32 = 1;
const LINE_LOOP: u32 = 2;
const LINE_STRIP: u32 = 3;
const TRIANGLES: u32 = 4;
const TRIANGLE_STRIP: u32 = 5;
const TRIANGLE_FAN: u32 = 6;

/// glTF's colours are amounts of light, and torno's are what a screen is sent: sRGB's curve joins the two.
fn display_from_linear(linear: f32) -> f32 {
    match linear.clamp(0.0, 1.0) {
        1.0 => 1.0,
        dark @ ..=0.003_130_8 => 12.92 * dark,
        light => 1.055 * light.powf(1.0 / 2.4) - 0.055,
    }
}

fn linear_from_display(display: f32) -> f32 {
    match display.clamp(0.0, 1.0) {
        dark @ ..=0.040_45 => dark / 12.92,
        light => ((light + 0.055) / 1.055).powf(2.4).min(1.0),
    }
}
