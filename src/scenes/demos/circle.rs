//! A point turned about another, a degree at a time, draws a circle.

use super::Scene;
use crate::glam::{Vec2, Vec3};
use crate::{Align, Color, Key, Result};

pub fn start() -> Result<Scene> {
    let (mut center, mut way) = (Vec3::ZERO, 1.0);
    Ok(Box::new(move |canvas, input| {
        if let Some(click) = input.clicks().last() {
            center = ((click.at - canvas.size() / 2.0) * Vec2::new(1.0, -1.0)).extend(0.0);
        }
        if input.pressed(Key::Char('r')) {
            way = -way;
        }
        let point = Vec3::new(0.3, 0.14, 0.0) * canvas.size().min_element();
        let steps = (300.0 + 90.0 * input.time()) as u32 % 360;
        let turn = way * steps as f32;

        canvas.color(Color::hex(0x66738c)).line(center, point).push().point_size(3.0);
        for step in 0..steps {
            canvas.color(Color::hex(0x4fb3bf).mix(Color::hex(0xffd98a), step as f32 / 360.0)).point(point);
            canvas.rotate_about(way * 1f32.to_radians(), Vec3::Z, center);
        }
        canvas.color(Color::hex(0xffd98a)).line_width(1.5).line(center, point);
        canvas.translate(point.x, point.y, 0.0).sphere(8.0).pop();
        canvas.color(Color::hex(0xc9d6ea)).font(15.0, Align::Left).label(point + Vec3::X * 14.0, "start");
        canvas.translate(center.x, center.y, 0.0).sphere(6.0);
        format!("Circle:  {turn}° is {:.3} radians", turn.to_radians())
    }))
}
