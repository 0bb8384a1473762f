//! A pinhole camera that looks at an upright axis.
//!
//! The axis is z. The camera is level with the origin, one unit from it along -y. In the picture, y runs down.

use glam::{Affine3A, Mat3A, Vec2, Vec3A};

/// The diagonal of 35 mm film, in millimetres.
const FILM_DIAGONAL: f32 = 43.267;
/// The lens that is assumed when nothing says otherwise, and the spread of real ones' logarithms about it.
pub const USUAL_LENS: f32 = 40.0;
pub const LENS_SPREAD: f32 = 0.6;
pub const EYE: Vec3A = Vec3A::NEG_Y;

#[derive(Clone, Copy, Debug)]
pub struct Camera {
    /// The picture's width and height.
    pub size: Vec2,
    /// The focal length for 35 mm film, in millimetres.
    pub lens: f32,
    /// Radians that it looks down.
    pub pitch: f32,
    /// How far right of the picture's centre the axis passes, in pixels.
    pub shift: f32,
    /// Radians that the axis leans clockwise in the picture.
    pub roll: f32,
}

impl Camera {
    /// The focal length in pixels.
    pub fn focal(&self) -> f32 {
        self.lens / FILM_DIAGONAL * self.size.length()
    }

    /// What it sees of a world that has been turned by `angle` about the axis.
    pub fn view(&self, angle: f32) -> View {
        let (focal, centre) = (self.focal(), (self.size - 1.0) / 2.0);
        let rotation = Mat3A::from_rotation_z(self.roll)
            * Mat3A::from_rotation_y((self.shift / focal).atan())
            * Mat3A::from_rotation_x(std::f32::consts::FRAC_PI_2 + self.pitch);
        let lens = Mat3A::from_scale_angle_translation(Vec2::splat(focal), 0.0, centre);
        let turn = Mat3A::from_rotation_z(angle);
        View {
            picture_from_world: Affine3A { matrix3: lens * rotation * turn, translation: lens * rotation * -EYE },
            ray_from_pixel: (rotation * turn).transpose() * lens.inverse(),
            eye: turn.transpose() * EYE,
        }
    }
}

#[derive(Clone, Copy)]
pub struct View {
    /// Gives a pixel's coordinates times the depth, and the depth.
    pub picture_from_world: Affine3A,
    ray_from_pixel: Mat3A,
    pub eye: Vec3A,
}

impl View {
    #[inline]
    pub fn project(&self, point: Vec3A) -> Vec2 {
        pixel(self.picture_from_world.transform_point3a(point))
    }

    /// The step from the eye towards a pixel that gains one unit of depth.
    pub fn ray(&self, pixel: Vec2) -> Vec3A {
        self.ray_from_pixel * Vec3A::from(pixel.extend(1.0))
    }
}

/// Divides by the depth. What is behind the camera lands far outside the picture.
#[inline]
pub fn pixel(point: Vec3A) -> Vec2 {
    point.truncate() / point.z.max(1e-3)
}
