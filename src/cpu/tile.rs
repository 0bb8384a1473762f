//! A tile's buffers, laid out in stamps: the 4 x 2 pixels that one SIMD operation covers.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, mask32x8, u32x8};
use glam::UVec2;

use crate::math::Rect;
use crate::math::lanes::{LANES, Vec3x8, saturate};

/// Small enough to stay in cache, and large enough that few clusters lie in two.
pub const TILE: UVec2 = UVec2::new(128, 64);
pub const STAMP: UVec2 = UVec2::new(4, 2);
const COLUMNS: usize = (TILE.x / STAMP.x) as usize;
const STAMPS: usize = COLUMNS * (TILE.y / STAMP.y) as usize;
const MAX_SAMPLES: usize = 4;

/// Each lane's pixel within a stamp.
pub const LANE_X: [i32; LANES] = [0, 1, 2, 3, 0, 1, 2, 3];
pub const LANE_Y: [i32; LANES] = [0, 0, 0, 0, 1, 1, 1, 1];

/// Where a pixel's samples are, in eighths of it: the standard patterns of Vulkan, Metal and Direct3D.
pub const fn sample_places<const N: usize>() -> &'static [[i32; 2]] {
    if N == 1 { &[[4, 4]] } else { &[[3, 1], [7, 3], [1, 5], [5, 7]] }
}

/// One sample of each pixel of a stamp, aligned so that it lies in one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Lanes<T>(pub [T; LANES]);

/// One value for every sample of a tile.
pub struct Plane<T>(Box<[Lanes<T>; STAMPS * MAX_SAMPLES]>);

impl<T: Copy + Default> Default for Plane<T> {
    fn default() -> Self {
        Self(Box::new([Lanes::default(); STAMPS * MAX_SAMPLES]))
    }
}

impl<T> Plane<T> {
    /// The `N` samples of one stamp.
    #[inline(always)]
    pub fn at<const N: usize>(&mut self, stamp: UVec2) -> &mut [Lanes<T>; N] {
        &mut self.0.as_chunks_mut().0[(stamp.y as usize * COLUMNS + stamp.x as usize) % STAMPS]
    }
}

#[derive(Default)]
pub struct Tile {
    /// Greater is nearer. Infinite outside the view, which keeps everything out.
    pub depth: Plane<f32>,
    /// Which triangle shows; 0 for none.
    pub ids: Plane<i32>,
    /// Red in the low byte, scaled by the opacity in the high one.
    pub colors: Plane<u32>,
}

/// Runs a block for each stamp that a rectangle touches. A closure here would lose the caller's SIMD instructions.
macro_rules! for_stamps {
    ($stamp:ident in $rect:expr => $body:block) => {{
        let (first, end) = $crate::cpu::tile::stamp_range($rect);
        for y in first.y..end.y {
            for x in first.x..end.x {
                let $stamp = glam::UVec2::new(x, y);
                $body
            }
        }
    }};
}
pub(super) use for_stamps;

#[inline(always)]
pub fn stamp_range(rect: Rect) -> (UVec2, UVec2) {
    (rect.min.as_uvec2() / STAMP, (rect.max.as_uvec2() + STAMP - 1) / STAMP)
}

/// The column and row in the tile of each of a stamp's pixels.
#[inline(always)]
pub fn pixels<S: Simd>(simd: S, stamp: UVec2) -> [i32x8<S>; 2] {
    let corner = (stamp * STAMP).as_ivec2();
    [i32x8::simd_from(simd, LANE_X) + corner.x, i32x8::simd_from(simd, LANE_Y) + corner.y]
}

/// The pixels that are in a rectangle, of a stamp that it touches.
#[inline(always)]
pub fn inside<S: Simd>(simd: S, stamp: UVec2, rect: Rect) -> mask32x8<S> {
    // This moves out of the caller's loop, which is then a plain fill.
    if (rect.min | rect.max).as_uvec2() % STAMP == UVec2::ZERO {
        return mask32x8::splat(simd, true);
    }
    let [x, y] = pixels(simd, stamp);
    x.simd_ge(rect.min.x) & x.simd_lt(rect.max.x) & y.simd_ge(rect.min.y) & y.simd_lt(rect.max.y)
}

/// `chosen.select(new, old)`, spelled so that the compiler does not make it a masked store, which is slow on AMD.
#[inline(always)]
pub fn overwrite<S: Simd>(chosen: mask32x8<S>, new: u32x8<S>, old: u32x8<S>) -> u32x8<S> {
    let zero = u32x8::splat(new.simd, 0);
    chosen.select(new, zero).max(chosen.select(zero, old))
}

impl Tile {
    /// Makes ready for a view that covers `rect`.
    #[inline(always)]
    pub fn clear_depth<S: Simd, const N: usize>(&mut self, simd: S, rect: Rect) {
        for_stamps!(stamp in rect => {
            let depth = inside(simd, stamp, rect).select(f32x8::splat(simd, 0.0), f32x8::splat(simd, f32::INFINITY));
            *self.depth.at(stamp) = [Lanes(depth.into()); N];
            *self.ids.at(stamp) = [Lanes::default(); N];
        });
    }

    /// Whether every sample in `rect` is already nearer than `depth`.
    #[inline(always)]
    pub fn hides<S: Simd, const N: usize>(&mut self, simd: S, rect: Rect, depth: f32) -> bool {
        for_stamps!(stamp in rect => {
            let mut farthest = f32x8::splat(simd, f32::INFINITY);
            for sample in self.depth.at::<N>(stamp) {
                farthest = farthest.min(sample.0);
            }
            if farthest.simd_le(depth).any_true() {
                return false;
            }
        });
        true
    }

    /// Sets the chosen samples of a stamp to one colour for each pixel.
    #[inline(always)]
    pub fn paint<S: Simd, const N: usize>(&mut self, simd: S, stamp: UVec2, chosen: [mask32x8<S>; N], color: u32x8<S>) {
        for (sample, chosen) in self.colors.at::<N>(stamp).iter_mut().zip(chosen) {
            sample.0 = overwrite(chosen, color, sample.0.simd_into(simd)).into();
        }
    }

    /// Lays a colour over them instead.
    #[inline(always)]
    pub fn blend<S: Simd, const N: usize>(&mut self, simd: S, stamp: UVec2, chosen: [mask32x8<S>; N], color: Rgba<S>) {
        let through = 1.0 - saturate(color.alpha);
        for (sample, chosen) in self.colors.at::<N>(stamp).iter_mut().zip(chosen) {
            let old = Rgba::unpack(sample.0.simd_into(simd));
            let new =
                Rgba { rgb: color.rgb.saturate() + old.rgb * through, alpha: 1.0 - through + old.alpha * through };
            sample.0 = overwrite(chosen, new.pack(), sample.0.simd_into(simd)).into();
        }
    }

    /// Writes the mean of each pixel's samples to the picture.
    #[inline(always)]
    pub fn resolve<S: Simd, const N: usize>(&mut self, simd: S, rows: &mut [&mut [[u8; 4]]]) {
        const EVEN_BYTES: u32 = 0x00ff_00ff;
        let (mut uppers, mut lowers) = ([[0u32; STAMP.x as usize]; COLUMNS], [[0; STAMP.x as usize]; COLUMNS]);
        for (rows, y) in rows.chunks_mut(STAMP.y as usize).zip(0..) {
            for (x, halves) in uppers.iter_mut().zip(&mut lowers).enumerate() {
                // Two channels at a time have room to add up side by side.
                let mut even = u32x8::splat(simd, N as u32 / 2 * 0x0001_0001);
                let mut odd = even;
                for sample in self.colors.at::<N>(UVec2::new(x as u32, y)) {
                    let color = u32x8::simd_from(simd, sample.0);
                    (even, odd) = (even + (color & EVEN_BYTES), odd + (color >> 8 & EVEN_BYTES));
                }
                let (upper, lower) = ((even >> N.ilog2() & EVEN_BYTES) | (odd >> N.ilog2() & EVEN_BYTES) << 8).split();
                (*halves.0, *halves.1) = (upper.into(), lower.into());
            }
            for (row, line) in rows.iter_mut().zip([&uppers, &lowers]) {
                row.iter_mut().zip(line.as_flattened()).for_each(|(pixel, color)| *pixel = color.to_le_bytes());
            }
        }
    }
}

/// Eight colours with their opacities.
#[derive(Clone, Copy)]
pub struct Rgba<S: Simd> {
    pub rgb: Vec3x8<S>,
    pub alpha: f32x8<S>,
}

impl<S: Simd> Rgba<S> {
    #[inline(always)]
    pub fn splat(simd: S, color: glam::Vec4) -> Self {
        Self { rgb: Vec3x8::splat(simd, color.truncate()), alpha: color.w.simd_into(simd) }
    }

    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        Self { rgb: self.rgb * other.rgb, alpha: self.alpha * other.alpha }
    }

    #[inline(always)]
    pub fn pack(self) -> u32x8<S> {
        #[inline(always)]
        fn byte<S: Simd>(channel: f32x8<S>) -> i32x8<S> {
            saturate(channel).mul_add(255.0, 0.5).to_int()
        }
        (byte(self.rgb.x) | byte(self.rgb.y) << 8 | byte(self.rgb.z) << 16 | byte(self.alpha) << 24).bitcast()
    }

    #[inline(always)]
    pub fn unpack(bytes: u32x8<S>) -> Self {
        #[inline(always)]
        fn channel<S: Simd>(bytes: u32x8<S>) -> f32x8<S> {
            (bytes & 255).bitcast::<i32x8<S>>().to_float::<f32x8<S>>() * (1.0 / 255.0)
        }
        Self {
            rgb: Vec3x8 { x: channel(bytes), y: channel(bytes >> 8), z: channel(bytes >> 16) },
            alpha: channel(bytes >> 24),
        }
    }
}
