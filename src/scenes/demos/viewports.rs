//! One scene in four viewports, each with its own projection and background, and a caption outside it.

use super::Scene;
use crate::glam::Vec2;
use crate::image::{Image, Texture, Wrap};
use crate::{Align, Backdrop, Button, Canvas, Color, Mode, Result, Style};

const GAP: f32 = 18.0;

pub fn start() -> Result<Scene> {
    let chequer =
        |x: u32, y: u32| Color::hex(if (x / 32 + y / 32).is_multiple_of(2) { 0x2c4a5e } else { 0x3a5f77 }).to_bytes();
    let picture = Texture::new(Image::from_fn(1024, 768, chequer), [Wrap::Clamp; 2]);
    let mut turn = Vec2::new(0.6, 0.4);
    Ok(Box::new(move |canvas, input| {
        turn += 0.01 * input.drag(Button::Left);
        let cell = (canvas.size() - Vec2::new(GAP, 92.0)) / 2.0;
        let size = (cell - Vec2::new(GAP, 32.0)).max(Vec2::ONE);
        let (width, height) = (3.6 * size.x / size.y, 3.6);
        for (index, name) in ["Perspective", "Parallel", "Framed, on a picture", "Wide angle, cut by its viewport"]
            .into_iter()
            .enumerate()
        {
            let corner = Vec2::new(GAP, 54.0) + cell * Vec2::new((index % 2) as f32, (index / 2) as f32);
            canvas.color(Color::hex(0xdfe5ee)).font(15.0, Align::Center).text(
                corner.x + size.x / 2.0,
                corner.y + size.y + 6.0,
                name,
            );
            canvas.viewport(corner.x, corner.y, size.x, size.y).identity().style(Style::Solid);
            match index {
                0 => canvas.background(Color::hex(0x11141a)).field_of_view(34.0).translate(0.0, 0.0, -6.0),
                1 => canvas.background(Color::hex(0xe9e4d8)).ortho(-width / 2.0, height / 2.0, width, height),
                2 => {
                    canvas.background_picture(&picture).field_of_view(34.0).translate(0.0, 0.0, -6.0).style(Style::Wire)
                }
                _ => canvas
                    .background(Backdrop::Gradient(Color::hex(0x4b3a6b), Color::hex(0xd9825b)))
                    .field_of_view(80.0)
                    .translate(0.0, 0.0, -1.9),
            };
            scene(canvas.rotate_x(turn.y).rotate_y(turn.x + input.time() * std::f32::consts::TAU / 16.0));
        }
        "Viewports".into()
    }))
}

/// Shapes that pass through each other, one of them concave: no sorting could draw them right.
fn scene(canvas: &mut Canvas) {
    canvas.ambient(Color::gray(0.3)).line_width(1.5);
    canvas.color(Color::hex(0xd9623f)).cuboid(2.8, 0.5, 0.5).color(Color::hex(0x3f9fae)).cuboid(0.8, 0.8, 2.2);
    let mut star = canvas.color(Color::hex(0xe0ac45)).begin(Mode::Polygon);
    for corner in 0..10 {
        let angle = (90.0 + 36.0 * corner as f32).to_radians();
        star.at((Vec2::from_angle(angle) * if corner % 2 == 0 { 1.55 } else { 0.7 }).extend(0.0));
    }
}
