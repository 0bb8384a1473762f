//! A coarse copy of a tile's depths, which finds hidden triangles where they are too long for their cluster's box to.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::UVec2;

use super::setup::Triangle;
use super::tile::{TILE, Tile, for_stamps};
use crate::math::Rect;
use crate::math::lanes::LANES;

/// Pixels along the side of a block. A row of them is one SIMD vector.
pub const BLOCK: u32 = TILE.x / LANES as u32;
const ROWS: usize = (TILE.y / BLOCK) as usize;
/// A triangle is long if its box's width and height add up to this.
const LONG: u32 = 2 * BLOCK;
/// With fewer long triangles in a cluster, bringing the copy up to date costs more than it saves.
const ENOUGH: usize = 16;

#[derive(Default)]
pub struct Coarse {
    /// For each block, a depth that every sample in it is at least as near as.
    pub farthest: [[f32; LANES]; ROWS],
    /// Round the pixels that have come nearer since.
    stale: Option<Rect>,
}

#[inline(always)]
pub fn is_long(triangle: &Triangle) -> bool {
    510 - triangle.span.map(u32::from).iter().sum::<u32>() >= LONG
}

impl Coarse {
    #[inline(always)]
    pub fn note_drawn(&mut self, rect: Rect) {
        self.stale = Some(self.stale.map_or(rect, |stale| stale.union(rect)));
    }

    /// Makes ready for a cluster that may cover `reach` of the view's `rect`, and says whether it is worth testing.
    #[inline(always)]
    pub fn prepare<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        tile: &mut Tile,
        [rect, reach]: [Rect; 2],
        triangles: &[Triangle],
    ) -> bool {
        if reach.size().element_sum() < 3 * LONG || triangles.iter().filter(|one| is_long(one)).count() < ENOUGH {
            return false;
        }
        for block in self.stale.take().unwrap_or_default().cells(UVec2::splat(BLOCK)) {
            let corner = (block * BLOCK).as_ivec2();
            let mut farthest = f32x8::splat(simd, f32::INFINITY);
            for_stamps!(stamp in Rect::new(corner.x, corner.y, BLOCK, BLOCK).intersect(rect) => {
                for sample in tile.depth.at::<N>(stamp) {
                    farthest = farthest.min(sample.0);
                }
            });
            self.farthest[block.y as usize][block.x as usize] =
                <[f32; LANES]>::from(farthest).into_iter().fold(f32::MAX, f32::min);
        }
        true
    }
}
