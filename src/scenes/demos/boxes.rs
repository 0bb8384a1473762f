//! A mobile of boxes, each of which carries three smaller ones.

use std::f32::consts::TAU;

use super::Scene;
use crate::{Camera, Canvas, Color, Key, Light, Result, Style};

const COLORS: [Color; 4] = [Color::hex(0xf2b84b), Color::hex(0xe8684a), Color::hex(0x4fb3bf), Color::hex(0xc9d6ea)];

pub fn start() -> Result<Scene> {
    let mut camera = Camera { pitch: 0.5, ..Camera::new(12.5) };
    let (mut is_framed, mut is_held, mut turn, mut last_time) = (false, false, 0.4, None);
    Ok(Box::new(move |canvas, input| {
        is_framed ^= input.pressed(Key::Char('f'));
        is_held ^= input.pressed(Key::Space);
        let time = (!is_held).then(|| input.time());
        if let (Some(now), Some(before)) = (time, std::mem::replace(&mut last_time, time)) {
            turn += (now - before) * TAU / 12.0;
        }
        camera.follow(input, canvas.size());
        canvas.lights(&[Light::directional([-0.4, 0.7, 0.6]).colored(Color::gray(0.8))]).ambient(Color::gray(0.35));
        canvas.camera(&camera).line_width(1.5);
        branch(canvas, 0, turn, is_framed);
        "Boxes".into()
    }))
}

fn branch(canvas: &mut Canvas, level: usize, turn: f32, is_framed: bool) {
    let Some(&color) = COLORS.get(level) else { return };
    canvas.rotate_y(turn).color(color);
    canvas.style(if is_framed { Style::Wire } else { Style::Solid }).cuboid(1.5, 1.5, 1.5);
    canvas.style(Style::Wire).cuboid(2.0, 2.0, 2.0);
    for arm in 0..3 {
        canvas.push().rotate_y(arm as f32 * TAU / 3.0);
        canvas.translate(2.9, 0.0, 0.0).rotate_z(0.5).scale(0.42, 0.42, 0.42);
        branch(canvas, level + 1, turn, is_framed);
        canvas.pop();
    }
}
