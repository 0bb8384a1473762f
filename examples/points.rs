//! Moving and turning points: Suzanne as dots that the cursor keys move, and a point that draws a circle round her.

use torno::glam::{Vec2, Vec3};
use torno::{Color, Drawable, Model, Sketch, Style};

fn main() -> torno::Result<()> {
    let suzanne = Drawable::new(&Model::suzanne()?)?;
    let mut place = Vec2::ZERO;
    Sketch::new("Points").run(|canvas, input| {
        place += 0.1 * input.arrows();
        canvas.field_of_view(40.0).translate(0.0, 0.0, -6.0).lighting(false).point_size(2.0);
        canvas.scoped(|canvas| {
            for _ in 0..360 {
                canvas.rotate_about(1f32.to_radians(), Vec3::Z, place.extend(0.0)).point([1.8, 0.0, 0.0]);
            }
        });
        canvas.translate(place.x, place.y, 0.0).rotate_y(input.time());
        canvas.color(Color::YELLOW).style(Style::Points).point_size(3.0).draw(&suzanne);
    })
}
