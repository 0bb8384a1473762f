//! Viewports, backgrounds, projections and the camera.

use std::sync::Arc;

use glam::{Affine3A, Mat4, Vec2, Vec3};

use super::batch::Batches;
use super::{Canvas, text};
use crate::camera::Camera;
use crate::frame::{Backdrop, View};
use crate::image::Texture;
use crate::math::{Color, Projection, Rect, to_viewport};

/// A parallel projection reaches this many times its longer side in front of the eye, and as many behind.
const PARALLEL_DEPTH: f32 = 50.0;
/// Depth is reversed, so a near plane this close costs no precision.
const NEAR: f32 = 1e-3;

/// Where things are drawn. A new viewport or projection starts with a clear depth buffer.
impl Canvas {
    /// Draws what follows in this part of the canvas only, counted in pixels from the top left.
    pub fn viewport(&mut self, left: f32, top: f32, width: f32, height: f32) -> &mut Self {
        self.end_view();
        let [min, max] =
            [Vec2::new(left, top), Vec2::new(left + width, top + height)].map(|corner| self.to_pixels(corner));
        self.viewport = Rect { min, max };
        self
    }

    /// Fills the viewport with a colour, a gradient or a fire, in place of all that was there.
    pub fn background(&mut self, backdrop: impl Into<Backdrop>) -> &mut Self {
        self.end_view();
        let rect = self.viewport.intersect(Rect::of_size(self.size));
        if !rect.is_empty() {
            self.finished.retain(|view| view.rect.intersect(rect) != view.rect);
            self.finished.push(View {
                rect,
                backdrop: Some(backdrop.into()),
                clip_from_eye: Mat4::IDENTITY,
                draws: Vec::new(),
            });
        }
        self
    }

    /// Puts a picture behind what follows, at its own size, at the viewport's top left.
    pub fn background_picture(&mut self, picture: &Arc<Texture>) -> &mut Self {
        self.picture(picture, self.viewport.min.as_vec2(), picture.size() * self.density)
    }

    /// Puts a picture behind what follows, in the middle, just large enough to cover the viewport.
    pub fn background_cover(&mut self, picture: &Arc<Texture>) -> &mut Self {
        let room = self.viewport.size().as_vec2();
        let size = picture.size() * (room / picture.size()).max_element();
        self.picture(picture, self.viewport.min.as_vec2() + (room - size) / 2.0, size)
    }

    fn picture(&mut self, picture: &Arc<Texture>, corner: Vec2, size: Vec2) -> &mut Self {
        self.end_view();
        let mut batches = Batches::default();
        text::add_picture(&mut batches, picture, corner, size, Color::WHITE);
        self.add_view(self.viewport, pixel_projection(self.viewport), batches);
        self
    }

    /// Fills the viewport with this part of the xy plane. y runs up, from `top - height` to `top`.
    pub fn ortho(&mut self, left: f32, top: f32, width: f32, height: f32) -> &mut Self {
        self.projection(parallel(Vec2::new(left, top - height), Vec2::new(left + width, top)))
    }

    /// A perspective with these *half* angles of view, across and up, in degrees.
    pub fn perspective(&mut self, half_across: f32, half_up: f32) -> &mut Self {
        if ![half_across, half_up].iter().all(|angle| *angle > 0.0 && *angle < 90.0) {
            return self
                .misused(format!("half angles of view are between 0 and 90 degrees, not {half_across} and {half_up}"));
        }
        let slope = Vec2::new(half_across, half_up).map(|angle| angle.to_radians().tan());
        self.projection(Projection::Perspective { slope, near: NEAR })
    }

    /// A perspective with this whole angle of view from top to bottom, in degrees, that keeps circles round.
    pub fn field_of_view(&mut self, degrees: f32) -> &mut Self {
        let across = ((degrees / 2.0).to_radians().tan() * self.aspect()).atan();
        self.perspective(across.to_degrees(), degrees / 2.0)
    }

    /// Any projection.
    pub fn projection(&mut self, projection: Projection) -> &mut Self {
        if !projection.clip_from_eye().is_finite() {
            return self.misused(format!("this projection takes in no space: {projection:?}"));
        }
        self.end_view();
        self.projection = Some(projection);
        self
    }

    /// Puts the eye at `eye`, facing `target`. Lights set before this move with the eye, as in OpenGL.
    pub fn look_at(&mut self, eye: impl Into<Vec3>, target: impl Into<Vec3>, up: impl Into<Vec3>) -> &mut Self {
        let (eye, up) = (eye.into(), up.into());
        let back = (eye - target.into()).normalize_or_zero();
        let Some(right) = up.cross(back).try_normalize() else {
            return self.misused("the eye must be apart from its target, and not look along `up`");
        };
        self.set_eye(Affine3A::from_cols(right.into(), back.cross(right).into(), back.into(), eye.into()).inverse())
    }

    /// Takes the eye and the projection from a camera. Set lights after this, for them to stay in the world.
    pub fn camera(&mut self, camera: &Camera) -> &mut Self {
        self.projection(camera.projection(self.aspect())).set_eye(camera.eye_from_world())
    }

    fn set_eye(&mut self, eye_from_world: Affine3A) -> &mut Self {
        self.eye_from_world = eye_from_world;
        self.world_from_eye = eye_from_world.inverse();
        self
    }

    /// The viewport's width and height.
    pub fn viewport_size(&self) -> Vec2 {
        self.viewport.size().as_vec2() / self.density
    }

    /// The viewport's width over its height.
    pub fn aspect(&self) -> f32 {
        let size = self.viewport.size().max(glam::UVec2::ONE);
        size.x as f32 / size.y as f32
    }

    /// The pixel of the canvas where a point of the model lands, unless it is behind the eye.
    pub fn project(&self, point: impl Into<Vec3>) -> Option<Vec2> {
        let clip = self.clip_from_eye() * self.eye_from_model().transform_point3(point.into()).extend(1.0);
        Some(self.viewport.min.as_vec2() / self.density + to_viewport(clip)? * self.viewport_size())
    }

    pub(super) fn to_pixels(&self, place: Vec2) -> glam::IVec2 {
        (place * self.density).clamp(Vec2::splat(-1e8), Vec2::splat(1e8)).round().as_ivec2()
    }

    pub(super) fn clip_from_eye(&self) -> Mat4 {
        let half = self.viewport_size() / 2.0;
        self.projection.unwrap_or_else(|| parallel(-half, half)).clip_from_eye()
    }

    pub(super) fn end_view(&mut self) {
        let batches = std::mem::take(&mut self.batches);
        self.add_view(self.viewport, self.clip_from_eye(), batches);
    }

    pub(super) fn add_view(&mut self, viewport: Rect, clip_from_eye: Mat4, batches: Batches) {
        self.finished.extend(View::new(self.size, viewport, clip_from_eye, batches.into_draws()));
    }
}

fn parallel(min: Vec2, max: Vec2) -> Projection {
    let depth = PARALLEL_DEPTH * (max - min).abs().max_element();
    Projection::Parallel { min, max, near: -depth, far: depth }
}

/// Shows a rectangle in the frame's own pixels, with y down.
pub(crate) fn pixel_projection(rect: Rect) -> Mat4 {
    let (min, max) = (rect.min.as_vec2(), rect.max.as_vec2());
    parallel(min.with_y(max.y), max.with_y(min.y)).clip_from_eye()
}
