//! The ground under a model: a soft shadow, and a grid that fades with distance and says how large its squares are.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use super::AXIS_COLORS;
use crate::math::{Bounds, Up};
use crate::mesh::Mesh;
use crate::wording::rounded;
use crate::{Align, Camera, Canvas, Color, Drawable, Model};

/// How far the grid reaches, in the model's longest sides.
const REACH: f32 = 1.25;
const MAJOR_EVERY: i64 = 5;
/// It shows on light backgrounds and on dark ones.
const LINE: Color = Color::hex(0x8791a5);

pub struct Ground {
    lines: Drawable,
    shadow: Drawable,
    spacing: f32,
    level: Vec3,
}

impl Ground {
    pub fn under(bounds: Bounds, model: &Model) -> Self {
        let up = model.up.axis() as usize;
        // The two level axes.
        let axes = if model.up == Up::Y { [0, 2] } else { [0, 1] };
        let longest = Some(bounds.size().max_element()).filter(|side| (1e-30..1e30).contains(side)).unwrap_or(1.0);
        let mut level = bounds.center();
        // Just under the model, so that a flat base does not fight with it.
        level[up] -= bounds.size()[up] / 2.0 + longest * 1e-3;
        let place = |offset: Vec2| level + Vec3::AXES[axes[0]] * offset.x + Vec3::AXES[axes[1]] * offset.y;

        let (spacing, radius) = (round_step(longest / 8.0), REACH * longest);
        let mut mesh = Mesh::default();
        for (across, along) in [(0, 1), (1, 0)] {
            // Lines lie on round numbers of the model's true coordinates.
            let middle = (f64::from(level[axes[across]]) + model.origin[axes[across]]) / f64::from(spacing);
            let count = (radius / spacing).ceil() as i64;
            for number in (middle as i64).saturating_sub(count)..=(middle as i64).saturating_add(count) {
                let color = match number {
                    0 => AXIS_COLORS[axes[along]].with_alpha(0.7),
                    _ => LINE.with_alpha(if number % MAJOR_EVERY == 0 { 0.6 } else { 0.3 }),
                };
                let offset = (number as f64 - middle) as f32 * spacing / radius;
                let half = (1.0 - offset * offset).max(0.0).sqrt();
                let points = (-8..=8).map(|i| Vec2::AXES[across] * offset + Vec2::AXES[along] * half * i as f32 / 8.0);
                let first = mesh.positions.len() as u32;
                for point in points.filter(|_| half > 0.0) {
                    mesh.positions.push(place(point * radius));
                    mesh.colors.push(color.with_alpha(color.a * fade(point.length())).to_bytes());
                }
                mesh.lines.extend((first + 1..mesh.positions.len() as u32).map(|end| [end - 1, end]));
            }
        }
        let footprint = Vec2::from(axes.map(|axis| bounds.size()[axis])) * 0.62 + 0.12 * longest;
        let [lines, shadow] = [mesh, shadow(|offset| place(offset * footprint))]
            .map(|mesh| Drawable::from_mesh(&mesh).unwrap_or_default());
        Self { lines, shadow, spacing, level }
    }

    pub fn is_under(&self, camera: &Camera) -> bool {
        (camera.eye() - self.level).dot(camera.up.axis().unit()) > 0.0
    }

    pub fn draw(&self, canvas: &mut Canvas, camera: &Camera, ink: Color) {
        canvas.scoped(|canvas| {
            canvas.lighting(false);
            if self.is_under(camera) {
                canvas.draw(&self.shadow);
            }
            canvas.draw(&self.lines);
            let size = canvas.viewport_size();
            if size.min_element() >= 300.0 {
                let scale = format!("grid {}", rounded(self.spacing.into()));
                canvas.color(ink.with_alpha(0.75)).font(14.0, Align::Right).text(size.x - 16.0, size.y - 28.0, &scale);
            }
        });
    }
}

/// From 1 in the middle smoothly down to 0 at a distance of 1.
fn fade(distance: f32) -> f32 {
    (1.0 - distance * distance).max(0.0).powi(2)
}

/// 1, 2 or 5 times a power of ten, near `step`.
fn round_step(step: f32) -> f32 {
    let power = 10f32.powf(step.log10().floor());
    power * [1.0, 2.0, 5.0].into_iter().find(|round| step < 1.5 * round * power).unwrap_or(10.0)
}

/// A black disc that fades to nothing at its rim.
fn shadow(place: impl Fn(Vec2) -> Vec3) -> Mesh {
    const RINGS: u32 = 8;
    const SPOKES: u32 = 32;
    let mut mesh = Mesh::default();
    for (ring, spoke) in (0..=RINGS).flat_map(|ring| (0..SPOKES).map(move |spoke| (ring, spoke))) {
        let distance = ring as f32 / RINGS as f32;
        mesh.positions.push(place(Vec2::from_angle(TAU * spoke as f32 / SPOKES as f32) * distance));
        mesh.colors.push(Color::BLACK.with_alpha(0.3 * fade(distance)).to_bytes());
        let [here, next] = [spoke, (spoke + 1) % SPOKES].map(|spoke| ring * SPOKES + spoke);
        if ring > 0 {
            mesh.triangles.extend([[here, next, next - SPOKES], [here, next - SPOKES, here - SPOKES]]);
        }
    }
    mesh
}
