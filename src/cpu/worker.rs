//! One tile, from its clusters to its pixels.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, mask32x8};
use glam::IVec2;

use super::coarse::{Coarse, is_long};
use super::raster::{Coverage, Planes};
use super::setup::{Snapped, Triangle};
use super::shade::{Shader, Varyings};
use super::tile::{Lanes, TILE, Tile, for_stamps, overwrite};
use super::vertex::{Corners, Placement};
use super::{Binned, Window, backdrop};
use crate::frame::Pass;
use crate::frame::cull::Candidate;
use crate::math::Rect;
use crate::math::lanes::apart;

/// A triangle's id is its cluster's place in the tile's list, from 1, then its own number, then a bit for its back.
/// Later triangles have greater ids, so ties in depth come out as if all were drawn in order.
const SLOT_SHIFT: u32 = 9;
/// More opaque clusters than ids can tell apart are drawn in several rounds.
const MAX_SLOTS: usize = (1 << (31 - SLOT_SHIFT)) - 1;

/// The memory that a thread draws a tile in.
#[derive(Default)]
pub struct Worker {
    tile: Tile,
    corners: Corners,
    snapped: Snapped,
    triangles: Vec<Triangle>,
    varyings: Varyings,
}

impl Worker {
    #[inline(always)]
    pub fn draw_tile<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        views: &[Binned],
        index: usize,
        origin: IVec2,
        rows: &mut [&mut [[u8; 4]]],
    ) {
        let whole = Rect::of_size(TILE);
        if !views.first().is_some_and(|first| {
            first.view.backdrop.is_some() && first.view.rect.relative_to(origin).intersect(whole) == whole
        }) {
            for_stamps!(stamp in whole => { *self.tile.colors.at(stamp) = [Lanes::default(); N] });
        }
        for binned in views {
            let window =
                Window { view: binned.view, origin, rect: binned.view.rect.relative_to(origin).intersect(whole) };
            if let Some(backdrop) = binned.view.backdrop.filter(|_| !window.rect.is_empty()) {
                backdrop::fill::<S, N>(simd, &mut self.tile, window, backdrop, binned.fire);
            }
            let candidates: Vec<&Candidate> =
                binned.bins[index].iter().map(|&i| &binned.candidates[i as usize]).collect();
            if candidates.is_empty() {
                continue;
            }
            self.tile.clear_depth::<S, N>(simd, window.rect);
            let (opaque, blended) =
                candidates.split_at(candidates.partition_point(|c| c.draw.paint.pass == Pass::Opaque));
            for (round, opaque) in opaque.chunks(MAX_SLOTS).enumerate() {
                if round > 0 {
                    for_stamps!(stamp in window.rect => { *self.tile.ids.at(stamp) = [Lanes::default(); N] });
                }
                let drawn = apart!(simd, self.find_nearest::<S, N>(simd, window, opaque));
                apart!(simd, self.shade_nearest::<S, N>(simd, window, opaque, &drawn));
            }
            apart!(simd, self.blend_in_order::<S, N>(simd, window, blended));
        }
        self.tile.resolve::<S, N>(simd, rows);
    }

    /// Leaves at each sample the nearest triangle's depth and id. Returns the clusters that were nearest anywhere.
    #[inline(always)]
    fn find_nearest<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        window: Window,
        candidates: &[&Candidate],
    ) -> Vec<u32> {
        // A float that is not negative sorts as its bits do.
        let key = |(slot, candidate): (usize, &&Candidate)| u64::from(!candidate.nearest.to_bits()) << 32 | slot as u64;
        let mut near_to_far: Vec<u64> = candidates.iter().enumerate().map(key).collect();
        near_to_far.sort_unstable();

        let (mut drawn, mut placement, mut coarse) = (Vec::new(), None, Coarse::default());
        for slot in near_to_far.into_iter().map(|key| key as u32) {
            let candidate = candidates[slot as usize];
            if self.tile.hides::<S, N>(simd, reach(window, candidate), candidate.nearest) {
                continue;
            }
            let placement = Placement::of(&mut placement, window.view, candidate);
            let triangles = self.corners.project(simd, window.view, placement, candidate);
            self.snapped.find::<S, N>(simd, window, &self.corners, triangles, &mut self.triangles);
            let rects = [window.rect, reach(window, candidate)];
            let tests_each = coarse.prepare::<S, N>(simd, &mut self.tile, rects, &self.triangles);
            let mut has_won = mask32x8::splat(simd, false);
            for triangle in &self.triangles {
                let planes = Planes::new(triangle);
                if tests_each && is_long(triangle) && planes.is_hidden(simd, &coarse) {
                    continue;
                }
                let id = (slot as i32 + 1) << SLOT_SHIFT | i32::from(triangle.number) << 1 | i32::from(planes.is_back);
                let id = i32x8::splat(simd, id);
                planes.cover(
                    simd,
                    #[inline(always)]
                    |Coverage::<S, N> { stamp, covered, depth }| {
                        let (depths, ids) = (self.tile.depth.at::<N>(stamp), self.tile.ids.at::<N>(stamp));
                        for sample in 0..N {
                            let (old_depth, old_id) =
                                (f32x8::simd_from(simd, depths[sample].0), i32x8::simd_from(simd, ids[sample].0));
                            let is_nearer = depth[sample].simd_gt(old_depth)
                                | depth[sample].simd_eq(old_depth) & id.simd_gt(old_id);
                            let wins = covered[sample] & is_nearer;
                            depths[sample].0 = overwrite(wins, depth[sample].bitcast(), old_depth.bitcast())
                                .bitcast::<f32x8<S>>()
                                .into();
                            ids[sample].0 =
                                overwrite(wins, id.bitcast(), old_id.bitcast()).bitcast::<i32x8<S>>().into();
                            has_won |= wins;
                        }
                    },
                );
            }
            if has_won.any_true() {
                drawn.push(slot);
                coarse.note_drawn(rects[1]);
            }
        }
        drawn
    }

    /// Shades each triangle that shows once a pixel, a cluster at a time.
    #[inline(always)]
    fn shade_nearest<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        window: Window,
        candidates: &[&Candidate],
        drawn: &[u32],
    ) {
        let mut placement = None;
        for &slot in drawn {
            let candidate = candidates[slot as usize];
            let placement = Placement::of(&mut placement, window.view, candidate);
            let triangles = self.corners.project(simd, window.view, placement, candidate);
            let mut shader =
                Shader::new(simd, window, candidate, placement, (&self.corners, triangles), &mut self.varyings);
            for_stamps!(stamp in reach(window, candidate) => {
                let ids = *self.tile.ids.at::<N>(stamp);
                let mut waiting = 0;
                for (sample, ids) in ids.iter().enumerate() {
                    waiting |= (i32x8::simd_from(simd, ids.0) >> SLOT_SHIFT).simd_eq(slot as i32 + 1).to_bitmask() << (8 * sample);
                }
                while waiting != 0 {
                    let first = waiting.trailing_zeros() as usize;
                    let id = ids[first / 8 % N].0[first % 8];
                    let mut shows = [mask32x8::splat(simd, false); N];
                    for sample in 0..N {
                        shows[sample] = i32x8::simd_from(simd, ids[sample].0).simd_eq(id);
                        waiting &= !(shows[sample].to_bitmask() << (8 * sample));
                    }
                    self.tile.paint(simd, stamp, shows, shader.shade(stamp, (id >> 1) as u8, id & 1 == 1).pack());
                }
            });
        }
    }

    /// Lays each triangle over the colours where nothing opaque is in front of it.
    #[inline(always)]
    fn blend_in_order<S: Simd, const N: usize>(&mut self, simd: S, window: Window, candidates: &[&Candidate]) {
        let mut placement = None;
        for candidate in candidates {
            let is_overlay = candidate.draw.paint.pass == Pass::Overlay;
            let placement = Placement::of(&mut placement, window.view, candidate);
            let triangles = self.corners.project(simd, window.view, placement, candidate);
            self.snapped.find::<S, N>(simd, window, &self.corners, triangles, &mut self.triangles);
            let mut shader =
                Shader::new(simd, window, candidate, placement, (&self.corners, triangles), &mut self.varyings);
            for triangle in &self.triangles {
                let planes = Planes::new(triangle);
                planes.cover(
                    simd,
                    #[inline(always)]
                    |Coverage::<S, N> { stamp, mut covered, depth }| {
                        let mut shows = mask32x8::splat(simd, false);
                        for (sample, old) in self.tile.depth.at::<N>(stamp).iter().enumerate() {
                            let depth = if is_overlay { f32x8::splat(simd, f32::MAX) } else { depth[sample] };
                            covered[sample] &= depth.simd_ge(old.0);
                            shows |= covered[sample];
                        }
                        if shows.any_true() {
                            self.tile.blend(simd, stamp, covered, shader.shade(stamp, triangle.number, planes.is_back));
                        }
                    },
                );
            }
        }
    }
}

/// The pixels of the tile that a cluster may cover.
#[inline(always)]
fn reach(window: Window, candidate: &Candidate) -> Rect {
    candidate.rect.relative_to(window.origin).intersect(window.rect)
}
