//! From clip space to a tile's grid: snapping corners, and dropping the triangles that reach no sample.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, u8x32};
use glam::Vec2;

use super::Window;
use super::clip::clip;
use super::tile::{TILE, sample_places};
use super::vertex::{Corners, PerVertex};
use crate::math::lanes::LANES;

/// Corners snap to this fraction of a pixel, as on GPUs.
pub const SUBPIXELS: i32 = 256;
/// How many pixels from a tile's middle a corner may be. Within this, edge functions fit in 32 bits.
const GUARD_BAND: f32 = 1000.0;
/// The x of a corner that is past the guard band or the near plane.
const OUTSIDE: i32 = i32::MIN;

/// A corner on the tile's grid of subpixels.
#[derive(Clone, Copy, Default)]
pub struct Point {
    pub x: i32,
    pub y: i32,
    pub depth: f32,
}

/// A triangle that may cover a sample.
#[derive(Clone, Copy, Default)]
pub struct Triangle {
    pub corners: [Point; 3],
    /// Its first column and row of pixels, then one past its last, each taken from 255.
    pub span: [u8; 4],
    /// Which of its cluster's triangles it is, or is a part of.
    pub number: u8,
}

/// A cluster's corners on the grid.
#[derive(Default)]
pub struct Snapped {
    x: PerVertex<i32>,
    y: PerVertex<i32>,
    depth: PerVertex<f32>,
    /// Laid out as [`Triangle::span`], so that the least of three corners' bytes is their triangle's.
    span: PerVertex<i32>,
}

/// The way from clip space to one tile's grid.
struct Grid<'a> {
    window: Window<'a>,
    scale: Vec2,
    shift: Vec2,
}

impl Grid<'_> {
    /// The x, y and span of eight corners, and their depths.
    #[inline(always)]
    fn snap<S: Simd, const N: usize>(&self, [x, y, z, w]: [f32x8<S>; 4]) -> ([i32x8<S>; 3], f32x8<S>) {
        let (inverse, simd) = (1.0 / w, w.simd);
        let before_near = z.simd_gt(w);
        let (mut place, mut span, mut outside) = ([i32x8::splat(simd, 0); 2], i32x8::splat(simd, 0), before_near);
        for (axis, clip) in [x, y].into_iter().enumerate() {
            let middle = self.window.origin[axis] as f32 + TILE[axis] as f32 / 2.0;
            let pixel = (clip * inverse).mul_add(self.scale[axis], self.shift[axis]);
            let held = pixel.max(middle - GUARD_BAND).min(middle + GUARD_BAND);
            outside |= !held.simd_eq(pixel);
            place[axis] =
                (held * SUBPIXELS as f32).round_ties_even().to_int::<i32x8<S>>() - self.window.origin[axis] * SUBPIXELS;

            // The first pixel with a sample at or after the corner, and the first with none at or before it.
            let inset = sample_places::<N>().iter().fold(8, |least, place| least.min(place[axis])) * SUBPIXELS / 8;
            let first = (place[axis] + (inset - 1)) >> SUBPIXELS.ilog2();
            let end = (place[axis] + (SUBPIXELS - inset)) >> SUBPIXELS.ilog2();
            let (least, most) = (self.window.rect.min[axis], self.window.rect.max[axis]);
            let (least, most) = (i32x8::splat(simd, least), i32x8::splat(simd, most));
            // What is behind the eye has no place on the screen, so its triangles may be anywhere.
            let first = before_near.select(least, first.max(least).min(most));
            let end = before_near.select(most, end.max(least).min(most));
            span |= (first | (255 - end) << 16) << (8 * axis as u32);
        }
        ([outside.select(i32x8::splat(simd, OUTSIDE), place[0]), place[1], span], z * inverse)
    }

    /// Adds the parts of a triangle that are inside the guard band and past the near plane.
    #[inline(never)]
    fn add_clipped(&self, corners: [glam::Vec4; 3], span: [u8; 4], number: u8, found: &mut Vec<Triangle>) {
        let middle = self.window.origin.as_vec2() + TILE.as_vec2() / 2.0;
        let [a, b] = [-GUARD_BAND, GUARD_BAND].map(|reach| (middle + reach - self.shift) / self.scale);
        let point = |corner: glam::Vec4| {
            // Just the arithmetic of `snap`, so that a corner that was not cut lands where its neighbours have it.
            let pixel = (Vec2::new(corner.x, corner.y) * (1.0 / corner.w)).mul_add(self.scale, self.shift);
            let held = pixel.max(middle - GUARD_BAND).min(middle + GUARD_BAND) * SUBPIXELS as f32;
            let place = held.map(f32::round_ties_even).as_ivec2() - self.window.origin * SUBPIXELS;
            Point { x: place.x, y: place.y, depth: corner.z * (1.0 / corner.w) }
        };
        let points: Vec<Point> = clip(corners, a.min(b), a.max(b)).into_iter().map(point).collect();
        found.extend(points.array_windows().skip(1).map(|&[b, c]| Triangle {
            corners: [points[0], b, c],
            span,
            number,
        }));
    }
}

impl Snapped {
    /// Replaces `found` with those of a cluster's triangles whose boxes hold a sample. In a large model, most do not.
    #[inline(always)]
    pub fn find<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        window: Window,
        corners: &Corners,
        triangles: &[[u8; 3]],
        found: &mut Vec<Triangle>,
    ) {
        let [scale, shift] = window.view.pixel_from_clip();
        let grid = Grid { window, scale, shift };
        for block in 0..corners.blocks {
            let Corners { x, y, z, w, .. } = corners;
            let clip = [
                x.block(block).simd_into(simd),
                y.block(block).simd_into(simd),
                z.block(block).simd_into(simd),
                w.block(block).simd_into(simd),
            ];
            let ([x, y, span], depth) = grid.snap::<S, N>(clip);
            self.x.set_block(block, x);
            self.y.set_block(block, y);
            self.span.set_block(block, span);
            self.depth.set_block(block, depth);
        }

        // A bit for each triangle that is kept, so that the loop over them has no branch to guess wrong.
        let (mut spans, mut kept) = (PerVertex::<i32>::default(), [0u64; 4]);
        let (whole, rest) = triangles.as_chunks::<LANES>();
        let mut last = [[0; 3]; LANES];
        last[..rest.len()].copy_from_slice(rest);
        for (block, eight) in whole.iter().chain([&last]).enumerate() {
            let mut least = u8x32::splat(simd, 255);
            for corner in [0, 1, 2] {
                let spans: [i32; LANES] = std::array::from_fn(|lane| self.span.get(eight[lane][corner]));
                least = least.min(i32x8::simd_from(simd, spans).bitcast::<u8x32<S>>());
            }
            let span: i32x8<S> = least.bitcast();
            let (first, end) = (span, !span >> 16);
            let has_pixels = (first & 0xff).simd_lt(end & 0xff) & (first & 0xff00).simd_lt(end & 0xff00);
            spans.set_block(block, span);
            kept[block / 8 % 4] |= has_pixels.to_bitmask() << (block % 8 * LANES);
        }

        found.clear();
        for (word, mut bits) in kept.into_iter().enumerate() {
            while bits != 0 {
                let number = (word as u32 * 64 + bits.trailing_zeros()) as u8;
                bits &= bits - 1;
                let Some(&[a, b, c]) = triangles.get(usize::from(number)) else { break };
                let points = [self.point(a), self.point(b), self.point(c)];
                let span = spans.get(number).to_le_bytes();
                if points[0].x.min(points[1].x).min(points[2].x) == OUTSIDE {
                    grid.add_clipped([corners.get(a), corners.get(b), corners.get(c)], span, number, found);
                } else {
                    found.push(Triangle { corners: points, span, number });
                }
            }
        }
    }

    #[inline(always)]
    fn point(&self, corner: u8) -> Point {
        Point { x: self.x.get(corner), y: self.y.get(corner), depth: self.depth.get(corner) }
    }
}
