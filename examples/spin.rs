//! A whole program. `cargo run --example spin` opens a window; add `spin.png`, `spin.gif` or `spin.stl` for a file.

use torno::{Camera, Color, Sketch};

fn main() -> torno::Result<()> {
    let mut camera = Camera::new(9.0);
    Sketch::new("Spin").run(|canvas, input| {
        camera.follow(input, canvas.size());
        canvas.camera(&camera).rotate_y(input.time());
        canvas.color(Color::ORANGE).cuboid(1.0, 1.0, 1.0);
        for _ in 0..6 {
            canvas.rotate_y(60f32.to_radians()).push().translate(2.0, 0.0, 0.0);
            canvas.color(Color::hex(0x4fb3bf)).sphere(0.4).pop();
        }
    })
}
