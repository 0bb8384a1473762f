//! Arithmetic on eight vectors at once.
//!
//! Everything here is inlined into a caller that `fearless_simd` compiles once for each kind of processor.

use std::ops::{Add, Mul, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};
use glam::{Mat3A, Vec3};

/// Runs an expression with `$simd` bound to AVX2 where the processor has it, and otherwise to its baseline.
///
/// Eight lanes gain little from the other x86 levels, and each would be another copy to compile.
macro_rules! with_simd {
    ($simd:ident => $work:expr) => {{
        #[cfg(target_arch = "x86_64")]
        let result = match fearless_simd::Level::new() {
            level if let Some($simd) = level.as_avx2() => $crate::math::lanes::apart!($simd, $work),
            level if let Some($simd) = level.as_sse2() => $work,
            _ => unreachable!("every x86-64 processor has SSE2"),
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = fearless_simd::dispatch!(fearless_simd::Level::new(), $simd => $work);
        result
    }};
}

/// Runs an expression as a function of its own that still has the SIMD instructions of `$simd`.
macro_rules! apart {
    ($simd:expr, $work:expr) => {
        fearless_simd::Simd::vectorize(
            $simd,
            #[inline(always)]
            || $work,
        )
    };
}
pub(crate) use {apart, with_simd};

/// How many values one operation works on.
pub const LANES: usize = 8;

/// Eight vectors in memory: their x, then their y, then their z.
pub type Block = [[f32; LANES]; 3];

/// Eight vectors in registers.
#[derive(Clone, Copy)]
pub struct Vec3x8<S: Simd> {
    pub x: f32x8<S>,
    pub y: f32x8<S>,
    pub z: f32x8<S>,
}

impl<S: Simd> Vec3x8<S> {
    #[inline(always)]
    pub fn splat(simd: S, v: Vec3) -> Self {
        Self { x: v.x.simd_into(simd), y: v.y.simd_into(simd), z: v.z.simd_into(simd) }
    }

    #[inline(always)]
    pub fn load(simd: S, &[x, y, z]: &Block) -> Self {
        Self { x: x.simd_into(simd), y: y.simd_into(simd), z: z.simd_into(simd) }
    }

    #[inline(always)]
    pub fn load_whole(simd: S, block: &[[i16; LANES]; 3]) -> Self {
        let mut floats = Block::default();
        for i in 0..3 * LANES {
            floats[i / LANES][i % LANES] = block[i / LANES][i % LANES].into();
        }
        Self::load(simd, &floats)
    }

    #[inline(always)]
    pub fn store(self) -> Block {
        [self.x.into(), self.y.into(), self.z.into()]
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x8<S> {
        self.x.mul_add(other.x, self.y.mul_add(other.y, self.z * other.z))
    }

    /// The dot product with one vector, plus a constant: a row of a matrix.
    #[inline(always)]
    pub fn row(self, v: Vec3, constant: f32) -> f32x8<S> {
        self.x.mul_add(v.x, self.y.mul_add(v.y, self.z.mul_add(v.z, constant)))
    }

    #[inline(always)]
    pub fn transform(self, matrix: &Mat3A, shift: Vec3) -> Self {
        Self {
            x: self.row(matrix.row(0).into(), shift.x),
            y: self.row(matrix.row(1).into(), shift.y),
            z: self.row(matrix.row(2).into(), shift.z),
        }
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    /// Of length 1, or still zero.
    #[inline(always)]
    pub fn normalize(self) -> Self {
        self * (1.0 / self.dot(self).max(f32::MIN_POSITIVE).sqrt())
    }

    /// `self + v * share`.
    #[inline(always)]
    pub fn add_scaled(self, v: Vec3, share: f32x8<S>) -> Self {
        Self { x: share.mul_add(v.x, self.x), y: share.mul_add(v.y, self.y), z: share.mul_add(v.z, self.z) }
    }

    /// Each coordinate held to 0..=1.
    #[inline(always)]
    pub fn saturate(self) -> Self {
        Self { x: saturate(self.x), y: saturate(self.y), z: saturate(self.z) }
    }
}

macro_rules! by_coordinate {
    ($($operator:ident $method:ident),*) => {$(
        impl<S: Simd> $operator for Vec3x8<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self { x: self.x.$method(other.x), y: self.y.$method(other.y), z: self.z.$method(other.z) }
            }
        }
    )*};
}
by_coordinate!(Add add, Sub sub, Mul mul);

impl<S: Simd> Mul<f32x8<S>> for Vec3x8<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32x8<S>) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }
}

/// One vector out of a block.
#[inline(always)]
pub fn lane(block: &Block, lane: usize) -> Vec3 {
    Vec3::new(block[0][lane], block[1][lane], block[2][lane])
}

/// Puts one vector into a block.
#[inline(always)]
pub fn set_lane(block: &mut Block, lane: usize, v: Vec3) {
    (block[0][lane], block[1][lane], block[2][lane]) = v.into();
}

/// Held to 0..=1.
#[inline(always)]
pub fn saturate<S: Simd>(x: f32x8<S>) -> f32x8<S> {
    x.max(0.0).min(1.0)
}

/// `base` to the power of `exponent`, for a base up to 1. A base of 0 or less counts as tiny, so its 0th power is 1.
#[inline(always)]
pub fn power<S: Simd>(base: f32x8<S>, exponent: f32) -> f32x8<S> {
    // The float's own exponent leaves a mantissa m between √½ and √2, where ln m = 2 atanh((m - 1) / (m + 1)).
    let bits: i32x8<S> = base.max(1e-30).bitcast();
    let octave = (bits - std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    let mantissa: f32x8<S> = (bits - (octave << 23)).bitcast();
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    let atanh = (s * s).mul_add(0.2, 1.0 / 3.0).mul_add(s * s, 1.0) * s;
    let log2 = atanh.mul_add(2.0 * std::f32::consts::LOG2_E, octave.to_float::<f32x8<S>>());

    // The whole part of the product goes back into the exponent, and the rest through the series of exp.
    let product = (log2 * exponent).max(-60.0);
    let whole = product.round_ties_even();
    let t = (product - whole) * std::f32::consts::LN_2;
    let series = t.mul_add(1.0 / 24.0, 1.0 / 6.0).mul_add(t, 0.5).mul_add(t, 1.0).mul_add(t, 1.0);
    (series.bitcast::<i32x8<S>>() + (whole.to_int::<i32x8<S>>() << 23)).bitcast()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn power_is_right_to_far_less_than_a_colour_step() {
        for exponent in [0.0, 0.5, 1.0, 7.3, 30.0, 128.0] {
            for base in (1..=2000).map(|i| i as f32 / 2000.0) {
                let got = with_simd!(simd => power(f32x8::splat(simd, base), exponent)[0]);
                assert!((got - base.powf(exponent)).abs() < 1e-4, "{base}^{exponent} gave {got}");
            }
        }
        assert_eq!(with_simd!(simd => power(f32x8::splat(simd, -1.0), 0.0)[0]), 1.0);
    }
}
