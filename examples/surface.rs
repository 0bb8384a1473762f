//! A surface, vertex by vertex: a ripple in quad strips, coloured by its height.

use torno::math::Up;
use torno::{Camera, Color, Mode, Sketch, Style};

fn main() -> torno::Result<()> {
    let mut camera = Camera { up: Up::Z, pitch: 0.7, ..Camera::new(85.0) };
    Sketch::new("Surface").run(|canvas, input| {
        camera.follow(input, canvas.size());
        canvas.camera(&camera).style(Style::Edges);
        for row in -15..15 {
            let mut strip = canvas.begin(Mode::QuadStrip);
            for (x, y) in (-15..=15).flat_map(|column| [(column as f32, row as f32 + 1.0), (column as f32, row as f32)])
            {
                let z = (0.6 * x.hypot(y) - 3.0 * input.time()).cos();
                strip.color(Color::hex(0x2f7fd0).mix(Color::WHITE, 0.4 + 0.4 * z)).vertex(x, y, 1.5 * z);
            }
        }
    })
}
