//! The three axes in the corner of the view, whose ends can be clicked.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use super::AXIS_COLORS;
use crate::math::Axis;
use crate::{Align, Camera, Canvas, Color, Mode};

const ARM: f32 = 30.0;
const KNOB: f32 = 9.0;
const MARGIN: f32 = 54.0;
/// A thumbnail has no room for it.
const SMALLEST_VIEW: f32 = 320.0;

/// Each end's direction, its axis, and its pixel with its nearness; from the farthest to the nearest.
fn ends(camera: &Camera, size: Vec2) -> Vec<(Vec3, Axis, Vec3)> {
    let pixel = |way: Vec3| camera.axes().transpose() * way * Vec3::new(ARM, -ARM, 1.0) + middle(size).extend(0.0);
    let ways = Axis::ALL.into_iter().flat_map(|axis| [(-axis.unit(), axis), (axis.unit(), axis)]);
    let mut ends: Vec<_> =
        ways.filter(|_| size.min_element() >= SMALLEST_VIEW).map(|(way, axis)| (way, axis, pixel(way))).collect();
    ends.sort_by(|a, b| a.2.z.total_cmp(&b.2.z));
    ends
}

fn middle(size: Vec2) -> Vec2 {
    Vec2::new(MARGIN, size.y - MARGIN)
}

/// The direction whose end is under a pixel, in a view of this size.
pub fn end_at(camera: &Camera, size: Vec2, pixel: Vec2) -> Option<Vec3> {
    ends(camera, size).into_iter().rfind(|(.., at)| at.truncate().distance(pixel) <= KNOB + 2.0).map(|(way, ..)| way)
}

/// Draws it over the viewport, with the end under `pointer` lit up. This replaces the canvas's camera.
pub fn draw(canvas: &mut Canvas, camera: &Camera, pointer: Option<Vec2>) {
    let size = canvas.viewport_size();
    let hovered = pointer.and_then(|pixel| end_at(camera, size, pixel));
    let ends = ends(camera, size);
    canvas.ortho(0.0, 0.0, size.x, -size.y).look_at(Vec3::ZERO, Vec3::NEG_Z, Vec3::Y).scoped(|canvas| {
        canvas.lighting(false).line_width(2.0).font(13.0, Align::Center);
        for (index, &(way, axis, at)) in ends.iter().enumerate() {
            let (is_positive, pixel) = (way == axis.unit(), at.truncate());
            let color = AXIS_COLORS[axis as usize].mix(Color::hex(0x2a2f3a), if is_positive { 0.0 } else { 0.6 });
            canvas.color(if hovered == Some(way) { color.mix(Color::WHITE, 0.55) } else { color });
            if is_positive {
                canvas.line(middle(size).extend(0.0), pixel.extend(0.0));
            }
            let mut knob = canvas.begin(Mode::Polygon);
            for step in 0..24 {
                knob.at((pixel
                    + Vec2::from_angle(TAU * step as f32 / 24.0) * if is_positive { KNOB } else { 0.6 * KNOB })
                .extend(0.0));
            }
            drop(knob);
            let is_covered = ends[index + 1..].iter().any(|(.., nearer)| nearer.truncate().distance(pixel) < KNOB);
            if is_positive && !is_covered {
                canvas.color(Color::BLACK).text(pixel.x, pixel.y - 7.0, &axis.to_string().to_uppercase());
            }
        }
    });
}
