//! The immediate-mode canvas: one concave polygon and one box, in two viewports with captions outside them.

use torno::{Canvas, Color, Mode, Sketch, Style};

fn scene(canvas: &mut Canvas, turn: f32) {
    canvas.identity().translate(0.0, 0.0, -6.0).rotate_x(0.4).rotate_y(turn);
    canvas.color(Color::WHITE).style(Style::Wire).cuboid(2.0, 2.0, 2.0);
    let mut arrow = canvas.color(Color::ORANGE).style(Style::Solid).begin(Mode::Polygon);
    arrow.vertex(0.0, 1.0, 0.0).vertex(-1.0, -1.0, 0.0).vertex(0.0, -0.3, 0.0).vertex(1.0, -1.0, 0.0);
}

fn main() -> torno::Result<()> {
    Sketch::new("Viewports").size(660, 370).run(|canvas, input| {
        canvas.text(20.0, 334.0, "Parallel").text(340.0, 334.0, "Perspective");
        canvas.viewport(20.0, 20.0, 300.0, 300.0).background(Color::hex(0x2c4a5e)).ortho(-2.0, 2.0, 4.0, 4.0);
        scene(canvas, 0.5 + input.time());
        canvas.viewport(340.0, 20.0, 300.0, 300.0).background(Color::hex(0x4b3a6b)).perspective(20.0, 20.0);
        scene(canvas, 0.5 + input.time());
    })
}
