//! OpenGL's matrix stack.

use glam::{Affine3A, Mat3A, Vec3};

use crate::{Error, Result};

/// A current matrix and the saved ones under it. As in OpenGL, the transform named last acts first.
///
/// ```
/// use torno::{glam::Vec3, math::MatrixStack};
///
/// let mut stack = MatrixStack::default();
/// stack.translate(Vec3::new(10.0, 0.0, 0.0));
/// stack.scale(Vec3::splat(2.0));
/// assert_eq!(stack.top().transform_point3(Vec3::X), Vec3::new(12.0, 0.0, 0.0));
/// ```
#[derive(Clone, Debug, Default)]
pub struct MatrixStack {
    top: Affine3A,
    saved: Vec<Affine3A>,
}

impl MatrixStack {
    /// The current matrix.
    pub fn top(&self) -> Affine3A {
        self.top
    }

    /// Saves the current matrix.
    pub fn push(&mut self) {
        self.saved.push(self.top);
    }

    /// Brings back the matrix saved last. With none saved it is an error, and nothing changes.
    pub fn pop(&mut self) -> Result<()> {
        self.top = self.saved.pop().ok_or_else(|| Error::invalid("a matrix was popped that was never pushed"))?;
        Ok(())
    }

    /// Replaces the current matrix.
    pub fn load(&mut self, matrix: Affine3A) {
        self.top = matrix;
    }

    /// Multiplies the current matrix on the right.
    pub fn multiply(&mut self, matrix: Affine3A) {
        self.top *= matrix;
    }

    /// Moves what follows.
    pub fn translate(&mut self, by: Vec3) {
        self.top.translation = self.top.transform_point3a(by.into());
    }

    /// Stretches what follows along each axis.
    pub fn scale(&mut self, by: Vec3) {
        self.multiply(Affine3A::from_scale(by));
    }

    /// Turns what follows by `radians`, right-handed, about the line along `axis` through `center`.
    pub fn rotate(&mut self, radians: f32, axis: Vec3, center: Vec3) {
        let Some(axis) = axis.try_normalize() else { return };
        let mut turn = Affine3A::from_axis_angle(axis, radians);
        turn.translation = (center - turn.transform_vector3(center)).into();
        self.multiply(turn);
    }
}

/// What a matrix does to the cross product of two sides: its inverse transpose, reversed by a mirror, at a scale that
/// suits a float. Unlike the inverse, it exists for a matrix that flattens.
pub fn cofactors(matrix: Mat3A) -> Mat3A {
    let largest = matrix.x_axis.abs().max(matrix.y_axis.abs()).max(matrix.z_axis.abs()).max_element();
    let Mat3A { x_axis: x, y_axis: y, z_axis: z } = matrix / largest.max(f32::MIN_POSITIVE);
    Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y))
}

#[cfg(test)]
mod tests {
    use std::f32::consts::FRAC_PI_2;

    use glam::vec3;

    use super::*;

    fn turned(point: Vec3, radians: f32, axis: Vec3, center: Vec3) -> Vec3 {
        let mut stack = MatrixStack::default();
        stack.rotate(radians, axis, center);
        stack.top().transform_point3(point)
    }

    #[test]
    fn rotations_are_right_handed() {
        for [axis, from, to] in [[Vec3::X, Vec3::Y, Vec3::Z], [Vec3::Y, Vec3::Z, Vec3::X], [Vec3::Z, Vec3::X, Vec3::Y]]
        {
            assert!(turned(from, FRAC_PI_2, axis * 3.0, Vec3::ZERO).abs_diff_eq(to, 1e-6));
            assert!(turned(from, 0.3, axis, Vec3::ZERO).abs_diff_eq(from * 0.3f32.cos() + to * 0.3f32.sin(), 1e-6));
        }
    }

    #[test]
    fn a_turn_about_a_centre_starts_from_the_point_and_may_be_negative() {
        let (point, center) = (vec3(3.0, 5.0, 0.0), vec3(3.0, 4.0, 0.0));
        assert!(turned(point, 0.0, Vec3::Z, center).abs_diff_eq(point, 1e-6));
        assert!(turned(point, -FRAC_PI_2, Vec3::Z, center).abs_diff_eq(vec3(4.0, 4.0, 0.0), 1e-6));
    }

    #[test]
    fn a_pop_too_many_is_an_error_that_changes_nothing() {
        let mut stack = MatrixStack::default();
        stack.translate(Vec3::X);
        stack.push();
        stack.scale(Vec3::splat(2.0));
        stack.pop().unwrap();
        assert!(stack.pop().is_err());
        assert_eq!(stack.top(), Affine3A::from_translation(Vec3::X));
    }
}
