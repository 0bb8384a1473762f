//! Picking points on a model, and the distance, angle and circle that they give.

use glam::{DVec3, Vec2, Vec3};

use crate::math::HalfSpace;
use crate::scenes::Stage;
use crate::wording::rounded;
use crate::{Align, Camera, Canvas, Color, Mode};

/// How many pixels away a vertex draws the pointer to it.
const SNAP: f32 = 12.0;
const INK: Color = Color::hex(0x35e0ff);

#[derive(Default)]
pub struct Measure {
    pub is_on: bool,
    /// Up to three, measured from the model's origin.
    pub points: Vec<Vec3>,
    /// The vertex that a click would snap to.
    hovered: Option<Vec3>,
}

pub struct Circle {
    pub center: DVec3,
    pub radius: f64,
    normal: DVec3,
}

/// The point under a pixel, and whether it has snapped to a vertex.
fn point_under(
    stage: &Stage,
    camera: &Camera,
    view: Vec2,
    pixel: Vec2,
    section: Option<HalfSpace>,
) -> Option<(Vec3, bool)> {
    let hit = stage.pick(camera.ray(pixel, view), section);
    let side = section.map(|side| stage.local_side(side));
    // A vertex that is close may belong to another triangle, or be on the outline with the pointer just off the model.
    let around = (0..12).map(|step| {
        pixel + [SNAP, SNAP / 3.0][step % 2] * Vec2::from_angle(step as f32 * std::f32::consts::TAU / 12.0)
    });
    let beside = around.filter_map(|pixel| stage.pick(camera.ray(pixel, view), section));
    let vertices = hit.into_iter().chain(beside).flat_map(|hit| hit.triangle).chain(stage.drawable.loose_vertices());
    let shown = vertices.filter(|vertex| side.is_none_or(|side| side.depth(*vertex) <= 1e-6 * stage.bounds.diagonal()));
    let project = camera.projector(view);
    let near =
        shown.filter_map(|vertex| Some((project(vertex)?.distance(pixel), vertex))).filter(|(gap, _)| *gap <= SNAP);
    near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, vertex)| (vertex, true)).or(hit.map(|hit| (hit.point, false)))
}

impl Measure {
    pub fn toggle(&mut self) {
        *self = Self { is_on: !self.is_on, ..Self::default() };
    }

    /// Adds the point under a pixel. A fourth starts again.
    pub fn pick(&mut self, stage: &Stage, camera: &Camera, view: Vec2, pixel: Vec2, section: Option<HalfSpace>) {
        if let Some((point, _)) =
            point_under(stage, camera, view, pixel, section).filter(|(point, _)| self.points.last() != Some(point))
        {
            self.points.truncate(self.points.len() % 3);
            self.points.push(point);
        }
    }

    /// Says whether another vertex is now marked.
    pub fn hover(
        &mut self,
        stage: &Stage,
        camera: &Camera,
        view: Vec2,
        pixel: Option<Vec2>,
        section: Option<HalfSpace>,
    ) -> bool {
        let under = pixel.filter(|_| self.is_on).and_then(|pixel| point_under(stage, camera, view, pixel, section));
        let vertex = under.filter(|(_, has_snapped)| *has_snapped).map(|(vertex, _)| vertex);
        std::mem::replace(&mut self.hovered, vertex) != vertex
    }

    /// From each point to the next.
    pub fn steps(&self) -> Vec<DVec3> {
        self.points.array_windows().map(|[from, to]| to.as_dvec3() - from.as_dvec3()).collect()
    }

    /// In degrees, at the second of three points.
    pub fn angle(&self) -> Option<f64> {
        let [to_second, to_third] = self.steps().try_into().ok()?;
        Some(to_second.cross(to_third).length().atan2(-to_second.dot(to_third)).to_degrees())
    }

    /// Through three points that are not in a line.
    pub fn circle(&self) -> Option<Circle> {
        let [to_second, to_third] = self.steps().try_into().ok()?;
        let (a, b) = (-to_second, to_third);
        let normal = a.cross(b);
        let offset = (b * a.length_squared() - a * b.length_squared()).cross(normal) / (2.0 * normal.length_squared());
        let is_bent = normal.length() > 1e-6 * a.length() * b.length();
        is_bent.then(|| Circle {
            center: self.points[1].as_dvec3() + offset,
            radius: offset.length(),
            normal: normal.normalize(),
        })
    }

    /// Draws over the model, so that no part is hidden.
    pub fn draw(&self, canvas: &mut Canvas, camera: &Camera) {
        canvas.camera(camera).scoped(|canvas| {
            canvas.lighting(false).font(16.0, Align::Center);
            if let Some(Circle { center, radius, normal }) = self.circle() {
                let (u, v) = normal.any_orthonormal_pair();
                let mut ring = canvas.color(INK.with_alpha(0.7)).line_width(1.5).begin(Mode::LineLoop);
                for (sin, cos) in (0..128).map(|step| (std::f64::consts::TAU * f64::from(step) / 128.0).sin_cos()) {
                    ring.at((center + radius * (u * cos + v * sin)).as_vec3());
                }
                drop(ring);
                canvas.color(INK).point_size(4.0).point(center.as_vec3());
                tag(canvas, center.as_vec3(), &format!("Ø {}", rounded(2.0 * radius)));
            }
            for (&[from, to], step) in self.points.array_windows().zip(self.steps()) {
                canvas.color(INK).line_width(2.0).line(from, to);
                tag(canvas, from.midpoint(to), &rounded(step.length()));
            }
            for &point in self.points.iter().chain(&self.hovered) {
                canvas.color(Color::BLACK).point_size(10.0).lift(8.0).point(point);
                canvas
                    .color(if self.points.contains(&point) { INK } else { Color::WHITE })
                    .point_size(7.0)
                    .lift(16.0)
                    .point(point);
            }
        });
    }
}

/// Text just above a point.
fn tag(canvas: &mut Canvas, at: Vec3, text: &str) {
    if let Some(pixel) = canvas.project(at) {
        canvas.color(Color::WHITE).text_background(Some(Color::hex(0x10141b).with_alpha(0.85))).text(
            pixel.x,
            pixel.y - 28.0,
            text,
        );
    }
}
