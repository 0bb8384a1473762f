//! The software rasteriser: the reference in tests, and what draws where there is no driver.
//!
//! Clusters are sorted into tiles, and one thread takes each tile from start to finish in its cache. Opaque clusters
//! go from near to far and write only a depth and a triangle's number; then just what is left showing is lit and
//! shaded. What blends follows, in order.

mod backdrop;
mod clip;
mod coarse;
mod raster;
mod setup;
mod shade;
mod texture;
mod tile;
mod vertex;
mod worker;

use std::sync::{Mutex, PoisonError};

use glam::{IVec2, UVec2};
use rayon::prelude::*;
use tile::TILE;
use worker::Worker;

use crate::fire::Cells;
use crate::frame::cull::{self, Candidate};
use crate::frame::{Backdrop, Frame, View};
use crate::math::Rect;
use crate::math::lanes::with_simd;

/// Draws frames into memory.
#[derive(Default)]
pub struct Cpu {
    /// Rows of pixels whose colours are scaled by their opacity.
    pub pixels: Vec<[u8; 4]>,
    fires: Vec<Cells>,
    idle_workers: Mutex<Vec<Box<Worker>>>,
}

/// A view with its clusters sorted into tiles.
struct Binned<'a> {
    view: &'a View,
    fire: Option<&'a Cells>,
    candidates: Vec<Candidate<'a>>,
    /// For each tile of the frame, the candidates that reach into it, in order.
    bins: Vec<Vec<u32>>,
}

impl Cpu {
    pub fn draw(&mut self, frame: &Frame, multisample: bool) {
        self.step_fires(frame);
        let tiles = (frame.size + TILE - 1) / TILE;
        let mut fires = self.fires.iter();
        let mut fire_of =
            |view: &View| matches!(view.backdrop, Some(Backdrop::Fire(_))).then(|| fires.next()).flatten();
        let views: Vec<Binned> = frame.views.iter().map(|view| bin(view, fire_of(view), tiles)).collect();

        let idle = || self.idle_workers.lock().unwrap_or_else(PoisonError::into_inner);
        self.pixels.resize(frame.size.x as usize * frame.size.y as usize, [0; 4]);
        let mut rows = tile_rows(&mut self.pixels, frame.size, tiles);
        rows.par_iter_mut().enumerate().with_max_len(1).for_each(|(index, rows)| {
            let origin = (UVec2::new(index as u32 % tiles.x, index as u32 / tiles.x) * TILE).as_ivec2();
            let mut worker = idle().pop().unwrap_or_default();
            if multisample {
                with_simd!(simd => worker.draw_tile::<_, 4>(simd, &views, index, origin, rows));
            } else {
                with_simd!(simd => worker.draw_tile::<_, 1>(simd, &views, index, origin, rows));
            }
            idle().push(worker);
        });
    }

    fn step_fires(&mut self, frame: &Frame) {
        for (index, fire) in frame.fires().enumerate() {
            match self.fires.get_mut(index) {
                Some(cells) => cells.go_to(fire),
                None => self.fires.push(Cells::of(fire)),
            }
        }
    }
}

fn bin<'a>(view: &'a View, fire: Option<&'a Cells>, tiles: UVec2) -> Binned<'a> {
    let mut candidates = Vec::new();
    view.draws.iter().for_each(|draw| candidates.append(&mut cull::candidates(view, draw)));
    let mut bins = vec![Vec::new(); tiles.element_product() as usize];
    for (candidate, index) in candidates.iter().zip(0..) {
        candidate.rect.cells(TILE).for_each(|tile| bins[(tile.y * tiles.x + tile.x) as usize].push(index));
    }
    Binned { view, fire, candidates, bins }
}

/// Each tile's own part of each of its rows.
fn tile_rows(pixels: &mut [[u8; 4]], size: UVec2, tiles: UVec2) -> Vec<Vec<&mut [[u8; 4]]>> {
    let mut rows: Vec<Vec<_>> = (0..tiles.element_product()).map(|_| Vec::with_capacity(TILE.y as usize)).collect();
    for (y, row) in pixels.chunks_mut(size.x.max(1) as usize).enumerate() {
        let band = &mut rows[y / TILE.y as usize * tiles.x as usize..];
        row.chunks_mut(TILE.x as usize).zip(band).for_each(|(part, tile)| tile.push(part));
    }
    rows
}

/// The part of one view that lies in one tile.
#[derive(Clone, Copy)]
struct Window<'a> {
    view: &'a View,
    /// The tile's top left pixel in the frame.
    origin: IVec2,
    /// The pixels to draw, counted from `origin`.
    rect: Rect,
}
