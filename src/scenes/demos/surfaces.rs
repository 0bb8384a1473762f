//! The three classic surfaces on a 61 x 61 grid, spinning with their axes.

use super::Scene;
use crate::glam::Vec3;
use crate::math::Up;
use crate::mesh::Mesh;
use crate::shapes::Plot;
use crate::{Align, Camera, Color, Drawable, Key, Result};

const SURFACES: [(&str, &str); 3] = [
    ("sombrero", "z = 10 (r + 3 cos r) - 100,  r = √(x² + y²) / 10"),
    ("plane", "z = 0"),
    ("saddle", "z = (x² - y²) / 100"),
];

pub fn start() -> Result<Scene> {
    let surfaces: Vec<[Drawable; 2]> = SURFACES.iter().map(|(name, _)| net_and_sheet(name)).collect::<Result<_>>()?;
    let mut camera = Camera { up: Up::Z, target: Vec3::Z * 25.0, pitch: 0.62, reach: 300.0, ..Camera::new(900.0) };
    let (mut shown, mut is_filled) = (0, false);
    Ok(Box::new(move |canvas, input| {
        shown = (shown + input.clicks().len()) % SURFACES.len();
        is_filled ^= input.pressed(Key::Char('f'));
        camera.follow(input, canvas.size());
        canvas.camera(&camera).rotate_z(input.time() * std::f32::consts::TAU / 16.0);
        let [net, sheet] = &surfaces[shown];
        if is_filled {
            canvas.color(Color::hex(0x31425c)).draw(sheet);
        }
        canvas.lift(2.0).draw(net).line_width(2.5).font(17.0, Align::Center);
        for (way, color, name) in [(Vec3::X, 0xff5050, "x"), (Vec3::Y, 0x50e050, "y"), (Vec3::Z, 0x6090ff, "z")] {
            canvas.color(Color::hex(color)).line(Vec3::ZERO, way * 200.0).label(way * 214.0, name);
        }
        format!("{}:  {}", SURFACES[shown].0, SURFACES[shown].1)
    }))
}

/// The grid's lines, coloured by height, and its faces.
fn net_and_sheet(name: &str) -> Result<[Drawable; 2]> {
    let plot = Plot::new(name);
    let (sheet, (.., side)) = (plot.build(0.0)?.mesh, plot.ranges());
    let along = (0..side * side).filter(|point| point % side > 0).map(|point| [point - 1, point]);
    let across = (side..side * side).map(|point| [point - side, point]);
    let color = |point: &Vec3| {
        Color::hex(0x2f7fd0).mix(Color::hex(0xffe2a8), (point.z / 220.0 + 0.5).clamp(0.0, 1.0)).to_bytes()
    };
    let colors = sheet.positions.iter().map(color).collect();
    let net =
        Mesh { positions: sheet.positions.clone(), colors, lines: along.chain(across).collect(), ..Mesh::default() };
    Ok([Drawable::from_mesh(&net)?, Drawable::from_mesh(&sheet)?])
}
