//! Sums of squared distances to planes.

use std::ops::{Add, AddAssign};

use glam::{DMat3, DVec3, Vec3Swizzles};

/// The function `p·Ap + 2b·p + c` of a point `p`, where `A` is symmetric.
#[derive(Clone, Copy, Default)]
pub(super) struct Quadric {
    /// xx, yy and zz of `A`.
    diagonal: DVec3,
    /// xy, yz and zx of `A`.
    across: DVec3,
    b: DVec3,
    c: f64,
}

impl Quadric {
    /// `weight` times the squared distance to the plane through a point with this unit normal.
    pub fn plane(normal: DVec3, point: DVec3, weight: f64) -> Self {
        let (scaled, offset) = (normal * weight, -normal.dot(point));
        Self {
            diagonal: scaled * normal,
            across: scaled * normal.yzx(),
            b: scaled * offset,
            c: weight * offset * offset,
        }
    }

    /// The sum of its planes' weights.
    pub fn weight(&self) -> f64 {
        self.diagonal.element_sum()
    }

    #[inline]
    pub fn at(&self, point: DVec3) -> f64 {
        point.dot(self.diagonal * point + 2.0 * (self.across * point.yzx() + self.b)) + self.c
    }

    /// Where it is least. Along a direction in which it hardly changes, the answer stays level with `near`.
    #[inline]
    pub fn lowest(&self, near: DVec3) -> DVec3 {
        let matrix = |diagonal: DVec3| {
            let DVec3 { x: xy, y: yz, z: zx } = self.across;
            DMat3::from_cols_array(&[diagonal.x, xy, zx, xy, diagonal.y, yz, zx, yz, diagonal.z])
        };
        let (exact, damped) = (matrix(self.diagonal), matrix(self.diagonal + 1e-5 * self.weight()).inverse());
        // The second step takes out what the damping left, so that corners and flat faces stay exact.
        let step = |point: DVec3| point - damped * (exact * point + self.b);
        Some(step(step(near))).filter(|point| point.is_finite()).unwrap_or(near)
    }
}

impl Add for Quadric {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        let (diagonal, across) = (self.diagonal + other.diagonal, self.across + other.across);
        Self { diagonal, across, b: self.b + other.b, c: self.c + other.c }
    }
}

impl AddAssign for Quadric {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}
