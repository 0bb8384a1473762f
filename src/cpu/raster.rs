//! Which samples a triangle covers, by integer edge functions (Pineda, 1988) and the top-left rule, and how deep.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, mask32x8};
use glam::{IVec3, UVec2, Vec3A};

use super::coarse::{BLOCK, Coarse};
use super::setup::{Point, SUBPIXELS, Triangle};
use super::tile::{self, LANE_X, LANE_Y, STAMP, sample_places};
use crate::math::Rect;

/// Samples lie on eighths of a pixel, so edge functions count in those.
const EIGHTH: i32 = SUBPIXELS / 8;
const STAMP_WIDTH: i32 = 8 * STAMP.x as i32;
const STAMP_HEIGHT: i32 = 8 * STAMP.y as i32;
/// In a box more stamps wide than this, it pays to work out where each row starts and ends.
const WIDE: u32 = 4;

/// What a triangle covers of one stamp.
pub struct Coverage<S: Simd, const N: usize> {
    pub stamp: UVec2,
    pub covered: [mask32x8<S>; N],
    pub depth: [f32x8<S>; N],
}

/// A triangle as linear functions of the place, in eighths of a pixel, from its first stamp's corner.
pub struct Planes {
    /// A sample is covered where `across * x + down * y + start` is 0 or more for all three edges.
    across: IVec3,
    down: IVec3,
    start: IVec3,
    /// The depth's slope across, its slope down, and its start.
    depth: [f32; 3],
    first: UVec2,
    end: UVec2,
    /// Whether its corners run clockwise on the screen.
    pub is_back: bool,
}

impl Planes {
    #[inline(always)]
    pub fn new(triangle: &Triangle) -> Self {
        let [left, top, right, bottom] = triangle.span.map(i32::from);
        let (first, end) = tile::stamp_range(Rect { min: (left, top).into(), max: (255 - right, 255 - bottom).into() });
        let origin = (first * STAMP).as_ivec2() * SUBPIXELS;
        let from_origin = |point: Point| [i64::from(point.x - origin.x), i64::from(point.y - origin.y)];
        let [a, b, c] =
            [from_origin(triangle.corners[0]), from_origin(triangle.corners[1]), from_origin(triangle.corners[2])];
        let raw = |[px, py]: [i64; 2], [qx, qy]: [i64; 2]| [py - qy, qx - px, px * qy - py * qx];
        let raw = [raw(b, c), raw(c, a), raw(a, b)];
        let area = raw[0][2] + raw[1][2] + raw[2][2];

        // With no area, every function is -1 everywhere.
        let sign = area.signum();
        let (mut across, mut down, mut start) = (IVec3::ZERO, IVec3::ZERO, IVec3::ZERO);
        for (i, edge) in raw.into_iter().enumerate() {
            let (x, y, constant) = (edge[0] * sign, edge[1] * sign, edge[2] * sign);
            // A sample right on an edge is inside only if that is a left edge, or a level top one.
            let is_top_left = (x << 32) + y > 0;
            // An edge so far away has one sign all over the tile, which the clamp keeps.
            let constant = ((constant - i64::from(!is_top_left)) >> EIGHTH.ilog2()).clamp(-1 << 30, 1 << 30);
            (across[i], down[i], start[i]) = (x as i32, y as i32, constant as i32);
        }

        let [near, to_b, to_c] = [0, 1, 2].map(|i| triangle.corners[i].depth);
        let (to_b, to_c) = ((to_b - near) / area as f32, (to_c - near) / area as f32);
        let plane = |term: usize| raw[1][term] as f32 * to_b + raw[2][term] as f32 * to_c;
        let depth = [plane(0) * EIGHTH as f32, plane(1) * EIGHTH as f32, plane(2) + near];
        Self { across, down, start, depth, first, end, is_back: area > 0 }
    }

    /// Whether the triangle is behind what is drawn in every block that it may touch.
    #[inline(always)]
    pub fn is_hidden<S: Simd>(&self, simd: S, coarse: &Coarse) -> bool {
        const SIDE: i32 = 8 * BLOCK as i32;
        let (first, end) = ((self.first * STAMP * 8).as_ivec2(), (self.end * STAMP * 8).as_ivec2());
        let x = i32x8::from_fn(simd, |column| column as i32 * SIDE) - first.x;
        let in_box = x.simd_gt(-SIDE) & x.simd_lt(end.x - first.x);
        // Each function at the corner of the block where it is greatest.
        let start = self.start + (self.across.max(IVec3::ZERO) + self.down.max(IVec3::ZERO)) * SIDE;
        let edges = [x * self.across.x + start.x, x * self.across.y + start.y, x * self.across.z + start.z];
        let [across, down, depth] = self.depth;
        let rounding = 1e-6 * (depth.abs() + (across.abs() + down.abs()) * (8 * SIDE) as f32);
        let best = depth + (across.max(0.0) + down.max(0.0)) * SIDE as f32 + rounding;
        let depths = x.to_float::<f32x8<S>>().mul_add(across, best);
        let mut may_show = mask32x8::splat(simd, false);
        for row in first.y / SIDE..(end.y + SIDE - 1) / SIDE {
            let y = row * SIDE - first.y;
            let [a, b, c] = (self.down * y).to_array();
            let touches = ((edges[0] + a) | (edges[1] + b) | (edges[2] + c)).simd_gt(-1);
            may_show |= touches & !(depths + down * y as f32).simd_lt(coarse.farthest[row as usize]);
        }
        !(may_show & in_box).any_true()
    }

    /// Calls `each` for every stamp that the triangle may touch.
    #[inline(always)]
    pub fn cover<S: Simd, const N: usize>(&self, simd: S, mut each: impl FnMut(Coverage<S, N>)) {
        let zero = i32x8::splat(simd, 0);
        let (mut edges, mut depths) = ([[zero; 3]; N], [f32x8::splat(simd, 0.0); N]);
        for (sample, [x, y]) in sample_places::<N>().iter().enumerate() {
            let (x, y) = (i32x8::simd_from(simd, LANE_X) * 8 + *x, i32x8::simd_from(simd, LANE_Y) * 8 + *y);
            for (i, edge) in edges[sample].iter_mut().enumerate() {
                *edge = x * self.across[i] + y * self.down[i];
            }
            depths[sample] = x.to_float::<f32x8<S>>().mul_add(self.depth[0], y.to_float::<f32x8<S>>() * self.depth[1]);
        }

        let UVec2 { x: width, y: height } = self.end - self.first;
        let is_wide = width > WIDE;
        let (across, down) = (self.across * STAMP_WIDTH, self.down * STAMP_HEIGHT);
        // From a stamp's corner to wherever in it each edge function is greatest.
        let best = across.max(IVec3::ZERO) + down.max(IVec3::ZERO);
        let best_in_row = best + across.max(IVec3::ZERO) * (width as i32 - 1);
        let columns = Steps::new(across, width);
        for row in if is_wide { Steps::new(down, height).inside(self.start + best_in_row) } else { 0..height } {
            let row_start = self.start + down * row as i32;
            let row_depth = self.depth[2] + self.depth[1] * (row as i32 * STAMP_HEIGHT) as f32;
            for column in if is_wide { columns.inside(row_start + best) } else { 0..width } {
                let start = row_start + across * column as i32;
                let depth = row_depth + self.depth[0] * (column as i32 * STAMP_WIDTH) as f32;
                let stamp = self.first + UVec2::new(column, row);
                let mut coverage = Coverage { stamp, covered: [zero.simd_eq(0); N], depth: depths };
                for (sample, &[a, b, c]) in edges.iter().enumerate() {
                    coverage.covered[sample] = ((a + start.x) | (b + start.y) | (c + start.z)).simd_gt(-1);
                    coverage.depth[sample] += depth;
                }
                each(coverage);
            }
        }
    }
}

/// A run of stamps along which each edge function changes steadily.
struct Steps {
    /// How many stamps it takes each to fall by 1.
    per_unit: Vec3A,
    count: u32,
}

impl Steps {
    #[inline(always)]
    fn new(slopes: IVec3, count: u32) -> Self {
        // An edge with no slope is taken to fall ever so slowly, so that it rules out all of the run or none.
        Self { per_unit: -1.0 / (slopes.as_vec3a() - 1e-3), count }
    }

    /// The stamps where no edge function is negative, given their values at the first.
    #[inline(always)]
    fn inside(&self, values: IVec3) -> std::ops::Range<u32> {
        let (crossing, rises) = ((values.as_vec3a() + 0.5) * self.per_unit, self.per_unit.cmplt(Vec3A::ZERO));
        let first = Vec3A::select(rises, crossing, Vec3A::NEG_ONE).max_element();
        let last = Vec3A::select(rises, Vec3A::splat(self.count as f32), crossing).min_element();
        (first + 0.99) as u32..((last + 1.01) as u32).min(self.count)
    }
}
