//! Suzanne's vertices: moved, turned about x, y and z, divided by depth, and drawn as dots.

use super::Scene;
use crate::glam::{Vec2, Vec3};
use crate::{Button, Color, Drawable, Key, Model, Result, Style};

const FIRST_TURN: Vec3 = Vec3::new(10.0, -25.0, 0.0);

pub fn start() -> Result<Scene> {
    let suzanne = Drawable::new(&Model::suzanne()?)?;
    let (mut place, mut degrees, mut is_joined) = (Vec2::ZERO, FIRST_TURN, false);
    Ok(Box::new(move |canvas, input| {
        place += 0.1 * input.arrows();
        degrees += 0.5 * Vec3::new(input.drag(Button::Left).y, input.drag(Button::Left).x, 0.0);
        for (key, held) in input.keys() {
            match key {
                Key::Char(axis @ 'x'..='z') => {
                    degrees[*axis as usize - 'x' as usize] += if held.shift { -5.0 } else { 5.0 }
                }
                Key::Char('w') => is_joined = !is_joined,
                Key::Enter => (place, degrees) = (Vec2::ZERO, FIRST_TURN),
                _ => {}
            }
        }
        // Named last, the turn about x acts first.
        canvas.field_of_view(35.0).translate(place.x, place.y, -5.0).lighting(false);
        canvas.rotate_z(degrees.z.to_radians()).rotate_y(degrees.y.to_radians()).rotate_x(degrees.x.to_radians());
        if is_joined {
            canvas.color(Color::hex(0x5f7ea8)).style(Style::Wire).draw(&suzanne);
        }
        canvas.color(Color::hex(0xffd98a)).style(Style::Points).point_size(4.0).lift(4.0).draw(&suzanne);
        format!("Points:  turned {:.0}°, {:.0}°, {:.0}°", degrees.x, degrees.y, degrees.z)
    }))
}
