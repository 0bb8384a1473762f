//! A camera that goes round a target, and the mouse and keys that move it.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Affine3A, Mat3, Vec2, Vec3};

use crate::input::{Button, Input};
use crate::math::{Projection, Up, to_viewport};
use crate::names::named;

/// The share of the view's width or height that a fitted model spans.
const FILL: f32 = 0.8;
const RADIANS_A_PIXEL: f32 = 0.008;
const ZOOM_A_NOTCH: f32 = 1.15;
/// The share of the view's height that a cursor key moves the model by.
const ARROW_STEP: f32 = 0.03;

named! {
    /// A side to look from.
    pub enum Viewpoint: "view" {
        /// From +z if y is up, and from -y if z is.
        Front = "front",
        /// From behind.
        Back = "back",
        /// From -x.
        Left = "left",
        /// From +x.
        Right = "right",
        /// From above.
        Top = "top",
        /// From below.
        Bottom = "bottom",
        /// From the front, the right and the top alike.
        Iso = "iso",
    }
}

/// Looks at a target from some way off, and keeps the up axis upright.
///
/// ```
/// use torno::{Camera, Canvas, Input};
///
/// let (mut camera, mut canvas) = (Camera::new(6.0), Canvas::new(400, 300));
/// camera.follow(&Input::default(), canvas.size());
/// canvas.camera(&camera).cuboid(1.0, 2.0, 1.0);
/// assert!(canvas.project([0.0, 0.0, 0.0]).unwrap().abs_diff_eq([200.0, 150.0].into(), 0.01));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The point in the middle of the view.
    pub target: Vec3,
    /// From the eye to the target.
    pub distance: f32,
    /// Radians round the up axis, from the front toward the right.
    pub yaw: f32,
    /// Radians above the level.
    pub pitch: f32,
    /// Which way is up.
    pub up: Up,
    /// The whole angle of view from top to bottom, in degrees.
    pub fov: f32,
    /// Whether the projection is parallel. It shows the target at the same size either way.
    pub ortho: bool,
    /// How far the scene reaches from the target. A parallel projection must know, to take all of it in.
    pub reach: f32,
}

impl Camera {
    /// Three-quarters on to the origin, from this far away, with y up.
    pub fn new(distance: f32) -> Self {
        Self {
            target: Vec3::ZERO,
            distance,
            yaw: 0.55,
            pitch: 0.32,
            up: Up::Y,
            fov: 30.0,
            ortho: false,
            reach: distance,
        }
    }

    /// Its right, up and backward directions.
    pub fn axes(&self) -> Mat3 {
        Up::Y.turn_to(self.up) * Mat3::from_rotation_y(self.yaw) * Mat3::from_rotation_x(-self.pitch)
    }

    /// Where it is.
    pub fn eye(&self) -> Vec3 {
        self.target + self.axes().z_axis * self.distance
    }

    /// Moves it there, still facing its target.
    pub fn set_eye(&mut self, eye: Vec3) {
        let back = (self.up.turn_to(Up::Y) * (eye - self.target)).as_dvec3();
        self.distance = back.length() as f32;
        self.yaw = if back.x == 0.0 && back.z == 0.0 { 0.0 } else { back.x.atan2(back.z) as f32 };
        self.pitch = back.y.atan2(back.x.hypot(back.z)) as f32;
    }

    /// Turns it to look from one side.
    pub fn look_from(&mut self, side: Viewpoint) {
        (self.yaw, self.pitch) = match side {
            Viewpoint::Front => (0.0, 0.0),
            Viewpoint::Back => (PI, 0.0),
            Viewpoint::Left => (-FRAC_PI_2, 0.0),
            Viewpoint::Right => (FRAC_PI_2, 0.0),
            Viewpoint::Top => (0.0, FRAC_PI_2),
            Viewpoint::Bottom => (0.0, -FRAC_PI_2),
            Viewpoint::Iso => (PI / 4.0, 0.5f32.sqrt().atan()),
        };
    }

    /// The matrix from the world to the eye.
    pub fn eye_from_world(&self) -> Affine3A {
        let turn = self.axes().transpose();
        Affine3A::from_mat3_translation(turn, -(turn * self.target) - Vec3::Z * self.distance)
    }

    fn slope(&self, aspect: f32) -> Vec2 {
        Vec2::new(aspect, 1.0) * (self.fov / 2.0).to_radians().tan()
    }

    /// Its projection, for a viewport whose width over its height is `aspect`.
    pub fn projection(&self, aspect: f32) -> Projection {
        let (slope, depth) = (self.slope(aspect), 4.0 * self.reach.max(self.distance));
        if self.ortho {
            Projection::Parallel { min: -slope * self.distance, max: slope * self.distance, near: -depth, far: depth }
        } else {
            // wgpu's OpenGL back end gains nothing from reversed depth, so the plane is no nearer than it need be.
            Projection::Perspective { slope, near: (self.distance * 1e-4).max(0.02 * (self.distance - self.reach)) }
        }
    }

    /// Goes just far enough back to show all these points with room round them.
    pub fn fit(&mut self, points: &[Vec3], aspect: f32) {
        let (turn, slope) = (self.axes().transpose(), self.slope(aspect) * FILL);
        let needed = |point: &Vec3| {
            let seen = turn * (*point - self.target);
            (seen.truncate().abs() / slope).max_element() + if self.ortho { 0.0 } else { seen.z }
        };
        self.reach = points.iter().map(|point| (*point - self.target).as_dvec3().length() as f32).fold(0.0, f32::max);
        // Outside the model, even if it is a needle seen end on; and anywhere at all for a single point.
        let least = if self.reach > 0.0 { 1.1 * self.reach } else { self.target.length().max(1.0) };
        self.distance = points.iter().map(needed).fold(if self.ortho { least * 1e-2 } else { least }, f32::max);
    }

    /// How long a pixel is at the target, in a viewport of this size.
    pub fn pixel_length(&self, size: Vec2) -> f32 {
        2.0 * self.slope(1.0).y * self.distance / size.y
    }

    /// The point under a pixel that is as far away as the target.
    fn under(&self, pixel: Vec2, size: Vec2) -> Vec3 {
        self.target + self.axes() * ((pixel - size / 2.0) * Vec2::new(1.0, -1.0)).extend(0.0) * self.pixel_length(size)
    }

    /// A start and a direction for the line of sight through a pixel of a viewport of this size.
    pub fn ray(&self, pixel: Vec2, size: Vec2) -> (Vec3, Vec3) {
        let under = self.under(pixel, size);
        let from =
            if self.ortho { under + self.axes().z_axis * 4.0 * self.reach.max(self.distance) } else { self.eye() };
        (from, (under - from).as_dvec3().normalize_or_zero().as_vec3())
    }

    /// A function that gives the pixel where a point lands in a viewport of this size, unless it is behind the eye.
    pub fn projector(&self, size: Vec2) -> impl Fn(Vec3) -> Option<Vec2> + use<> {
        let clip_from_world = self.projection(size.x / size.y).clip_from_eye() * self.eye_from_world();
        move |point| to_viewport(clip_from_world * point.extend(1.0)).map(|share| share * size)
    }

    /// Slides so that a point is the target, and no nearer or farther than it was.
    pub fn center_on(&mut self, point: Vec3) {
        if !self.ortho {
            self.distance = (self.eye() - point).dot(self.axes().z_axis).max(self.distance * 1e-3);
        }
        self.target = point;
    }

    /// Goes round the target, as if the model were dragged by this many pixels.
    pub fn orbit(&mut self, pixels: Vec2) {
        self.yaw -= pixels.x * RADIANS_A_PIXEL;
        self.pitch = (self.pitch + pixels.y * RADIANS_A_PIXEL).clamp(-FRAC_PI_2, FRAC_PI_2);
    }

    /// Slides, so that the model moves by this many pixels.
    pub fn pan(&mut self, pixels: Vec2, size: Vec2) {
        self.target = self.under(size / 2.0 - pixels, size);
    }

    /// Makes things `factor` times as large, and keeps what is under `pixel` there.
    pub fn zoom(&mut self, factor: f32, pixel: Vec2, size: Vec2) {
        let (anchor, distance) = (self.under(pixel, size), self.distance / factor);
        let reach = if self.reach > 0.0 { self.reach } else { self.distance };
        if (factor > 1.0 && distance > reach * 1e-4) || (factor < 1.0 && distance < reach * 1e4) {
            (self.target, self.distance) = (anchor + (self.target - anchor) / factor, distance);
        }
    }

    /// Left drag orbits; middle, right or Shift+left drag pans; the wheel zooms; the cursor keys move the model.
    pub fn follow(&mut self, input: &Input, size: Vec2) {
        let turn = input.drag(Button::Left) + input.swipe();
        let (turn, slide) = if input.modifiers().shift { (Vec2::ZERO, turn) } else { (turn, Vec2::ZERO) };
        self.orbit(turn);
        let keys = input.arrows() * Vec2::new(1.0, -1.0) * ARROW_STEP * size.y;
        self.pan(slide + input.drag(Button::Middle) + input.drag(Button::Right) + keys, size);
        if input.zoom() != 0.0 {
            self.zoom(ZOOM_A_NOTCH.powf(input.zoom()), input.pointer(), size);
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;

    const SIZE: Vec2 = Vec2::new(800.0, 500.0);

    fn pixel(camera: &Camera, point: Vec3) -> Vec2 {
        camera.projector(SIZE)(point).unwrap()
    }

    #[test]
    fn the_eye_goes_where_it_is_put() {
        for (up, eye) in [(Up::Y, vec3(3.0, -2.0, 1.0)), (Up::Z, vec3(-1.0, 5.0, 2.0)), (Up::Z, vec3(1.0, 1.0, 9.0))] {
            let mut camera = Camera { up, target: Vec3::ONE, ..Camera::new(1.0) };
            camera.set_eye(eye);
            assert!(camera.eye().abs_diff_eq(eye, 1e-5));
            assert!(camera.axes().x_axis.dot(up.axis().unit()).abs() < 1e-6);
        }
    }

    #[test]
    fn zooming_keeps_the_point_under_the_pointer_and_panning_carries_it() {
        for ortho in [false, true] {
            let mut camera = Camera { ortho, ..Camera::new(5.0) };
            let pointer = Vec2::new(600.0, 100.0);
            let point = camera.under(pointer, SIZE);
            camera.zoom(3.0, pointer, SIZE);
            assert!(pixel(&camera, point).abs_diff_eq(pointer, 0.01));
            camera.pan(Vec2::new(-50.0, 20.0), SIZE);
            assert!(pixel(&camera, point).abs_diff_eq(Vec2::new(550.0, 120.0), 0.01));
            let (from, way) = camera.ray(pointer, SIZE);
            assert!(pixel(&camera, from + way * (camera.target - from).length()).abs_diff_eq(pointer, 0.01));
        }
    }

    #[test]
    fn a_fitted_model_just_fills_the_view() {
        let corners = crate::math::Bounds { min: vec3(-1.0, -7.0, -2.0), max: vec3(1.0, 7.0, 2.0) }.corners();
        for ortho in [false, true] {
            let mut camera = Camera { ortho, ..Camera::new(1.0) };
            camera.fit(&corners, SIZE.x / SIZE.y);
            let reach = corners.iter().map(|&corner| (pixel(&camera, corner) / SIZE * 2.0 - 1.0).abs().max_element());
            assert!((reach.fold(0.0, f32::max) - FILL).abs() < 1e-4);
        }
    }
}
