//! Filling a view before anything is drawn in it. `shaders/backdrop.wgsl` is this file's twin.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;
use glam::{IVec2, UVec2};

use super::Window;
use super::tile::{self, Rgba, STAMP, TILE, Tile, for_stamps};
use crate::fire::Cells;
use crate::frame::Backdrop;
use crate::math::Color;

#[inline(always)]
pub fn fill<S: Simd, const N: usize>(
    simd: S,
    tile: &mut Tile,
    window: Window,
    backdrop: Backdrop,
    cells: Option<&Cells>,
) {
    let size = window.view.rect.size();
    let corner = window.origin - window.view.rect.min;
    if let (Backdrop::Fire(fire), Some(cells)) = (backdrop, cells) {
        let cell = |pixel: i32| (corner + IVec2::splat(pixel)).max(IVec2::ZERO).as_uvec2() * fire.shown() / size;
        let cell_of: [UVec2; TILE.x as usize] = std::array::from_fn(|pixel| cell(pixel as i32));
        for_stamps!(stamp in window.rect => {
            let [x, y] = tile::pixels(simd, stamp);
            let color = |lane: usize| {
                let [r, g, b] = cells.color(cell_of[x[lane] as usize].x, cell_of[y[lane] as usize].y);
                u32::from_le_bytes([r, g, b, 255])
            };
            tile.paint(simd, stamp, [tile::inside(simd, stamp, window.rect); N], u32x8::from_fn(simd, color));
        });
        return;
    }

    let [top, bottom] = backdrop.ends().map(Color::premultiplied);
    let (first, end) = tile::stamp_range(window.rect);
    for y in first.y..end.y {
        let row = |down: u32| top.lerp(bottom, ((corner.y + (y * STAMP.y + down) as i32) as f32 + 0.5) / size.y as f32);
        let (upper, lower) = (Rgba::splat(simd, row(0)).pack(), Rgba::splat(simd, row(1)).pack());
        let color = upper.split().0.combine(lower.split().0);
        for stamp in (first.x..end.x).map(|x| UVec2::new(x, y)) {
            tile.paint(simd, stamp, [tile::inside(simd, stamp, window.rect); N], color);
        }
    }
}
