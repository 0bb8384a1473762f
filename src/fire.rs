//! The fire: a grid of cells in which heat rises and cools. `shaders/fire.wgsl` is this file's twin.

use glam::UVec2;
use rayon::prelude::*;

use crate::math::lanes::with_simd;
use crate::{Error, Result};

/// The rows at the bottom, where the fuel flickers, that a picture leaves out.
pub const HIDDEN_ROWS: u32 = 5;
/// The most cells along either side of the grid.
pub const MAX_SIDE: u32 = 8192;

/// A cell holds red, green and blue in 10 bits each, so that four cells add up without their channels meeting.
const EACH_CHANNEL: u32 = 1 | 1 << 10 | 1 << 20;
const RED: u32 = 255;
const YELLOW: u32 = RED | 255 << 10;
const WHITE: u32 = 255 * EACH_CHANNEL;

/// One moment of one fire. The same value always gives the same cells, on either back end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fire {
    grid: UVec2,
    /// Picks the random numbers.
    pub seed: u32,
    /// How many steps it has taken from a black start.
    pub steps: u32,
}

impl Fire {
    /// A black grid, this many cells across and down.
    pub fn new(width: u32, height: u32, seed: u32) -> Result<Self> {
        if !(1..=MAX_SIDE).contains(&width) || !(HIDDEN_ROWS + 1..=MAX_SIDE).contains(&height) {
            return Err(Error::invalid(format!(
                "the grid must be from 1x6 to {MAX_SIDE}x{MAX_SIDE}, not {width}x{height}"
            )));
        }
        Ok(Self { grid: UVec2::new(width, height), seed, steps: 0 })
    }

    /// The same fire, this many steps from its start.
    pub fn after(self, steps: u32) -> Self {
        Self { steps, ..self }
    }

    /// Cells across and down.
    pub fn grid(self) -> UVec2 {
        self.grid
    }

    /// The same without the hidden rows.
    pub fn shown(self) -> UVec2 {
        self.grid - UVec2::new(0, HIDDEN_ROWS)
    }

    /// Whether stepping this one leads to `later`.
    pub(crate) fn leads_to(self, later: Self) -> bool {
        self.grid == later.grid && self.seed == later.seed && self.steps <= later.steps
    }

    /// What all the random numbers of the next step are drawn from.
    pub(crate) fn step_key(self) -> u32 {
        mix(mix(self.seed).wrapping_add(self.steps))
    }
}

/// A fire's cells, stepped on the CPU.
#[derive(Clone, Debug)]
pub struct Cells {
    fire: Fire,
    cells: Vec<u32>,
}

impl Cells {
    /// The cells at that moment.
    pub fn of(fire: Fire) -> Self {
        let mut cells = Self { fire: fire.after(0), cells: vec![0; fire.grid.element_product() as usize] };
        cells.go_to(fire);
        cells
    }

    /// Steps on to that moment, or starts again if it does not lie ahead.
    pub fn go_to(&mut self, fire: Fire) {
        if !self.fire.leads_to(fire) {
            *self = Self::of(fire);
        }
        while self.fire.steps < fire.steps {
            self.step();
        }
    }

    /// The red, green and blue of a cell, counted from the top left; black outside the grid.
    #[inline]
    pub fn color(&self, x: u32, y: u32) -> [u8; 3] {
        let inside = UVec2::new(x, y).cmplt(self.fire.grid).all();
        let cell = if inside { self.cells[(y * self.fire.grid.x + x) as usize] } else { 0 };
        [cell as u8, (cell >> 10) as u8, (cell >> 20) as u8]
    }

    /// Rows change in place from the top down, so only the row under each thread's band needs a copy.
    fn step(&mut self) {
        let (width, key) = (self.fire.grid.x as usize, self.fire.step_key());
        let band_rows = (1usize << 17).div_ceil(width);
        let under_bands: Vec<Vec<u32>> =
            self.cells.chunks(width * band_rows).skip(1).map(|band| band[..width].to_vec()).collect();
        self.cells.par_chunks_mut(width * band_rows).enumerate().for_each(|(index, band)| {
            let under = under_bands.get(index).map(Vec::as_slice);
            with_simd!(_simd => step_band(band, under, width, (index * band_rows) as u32, key));
        });
        self.fire.steps += 1;
    }
}

#[inline(always)]
fn step_band(mut band: &mut [u32], under: Option<&[u32]>, width: usize, mut y: u32, key: u32) {
    while let Some((row, rest)) = band.split_at_mut_checked(width) {
        let row_key = mix(key.wrapping_add(y));
        match rest.get(..width).or(under) {
            Some(below) => step_row(row, below, row_key),
            None => row.iter_mut().zip(0..).for_each(|(cell, x)| *cell = fuel(random(row_key, x))),
        }
        (band, y) = (rest, y + 1);
    }
}

#[inline(always)]
fn step_row(row: &mut [u32], below: &[u32], row_key: u32) {
    let last = row.len() - 1;
    // Beyond the sides is black. The ends are apart so that the loop between them has no branch.
    for x in (0..=last).step_by(last.max(1)) {
        let under: u32 = below[x.saturating_sub(1)..=(x + 1).min(last)].iter().sum();
        row[x] = cooled(row[x] + under, random(row_key, x as u32));
    }
    for (x, (cell, [left, middle, right])) in row[1..].iter_mut().zip(below.array_windows()).enumerate() {
        *cell = cooled(
            cell.wrapping_add(*left).wrapping_add(*middle).wrapping_add(*right),
            random(row_key, (x as u32).wrapping_add(1)),
        );
    }
}

/// Shifts and multiplies until every bit depends on every other.
#[inline(always)]
fn mix(mut bits: u32) -> u32 {
    bits = (bits ^ bits >> 16).wrapping_mul(0x85eb_ca6b);
    bits = (bits ^ bits >> 13).wrapping_mul(0xc2b2_ae35);
    bits ^ bits >> 16
}

/// A number from 0 to 99 for a cell.
#[inline(always)]
fn random(row_key: u32, x: u32) -> u32 {
    ((mix(row_key ^ x.wrapping_mul(0x9e37_79b9)) >> 16) * 100) >> 16
}

/// A quarter of the sum, less 0 (with odds 0.2 + 0.8 / 5), 1, 2, 3 or 4 (0.16 each), and not below 0.
#[inline(always)]
fn cooled(sum: u32, random: u32) -> u32 {
    let cooling = (random.max(20) - 20) / 16;
    // A spare bit above each channel is borrowed from just where that channel would go below 0.
    let cooled = ((sum >> 2) & WHITE | EACH_CHANNEL << 8).wrapping_sub(cooling * EACH_CHANNEL);
    let spare = cooled & EACH_CHANNEL << 8;
    cooled & spare.wrapping_sub(spare >> 8)
}

#[inline(always)]
fn fuel(random: u32) -> u32 {
    match random {
        0..40 => RED,
        40..70 => YELLOW,
        70..85 => WHITE,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(width: u32, height: u32, steps: u32) -> Cells {
        Cells::of(Fire::new(width, height, 7).unwrap().after(steps))
    }

    #[test]
    fn every_cell_follows_the_rule_with_the_right_odds() {
        // The last is wide enough for several bands.
        for (width, height) in [(1, 6), (2, 9), (4000, 70)] {
            let (before, now) = (after(width, height, 150), after(width, height, 151));
            let mut counts = [0.0f32; 5];
            for (x, y) in (0..height - 1).flat_map(|y| (0..width).map(move |x| (x, y))) {
                let four =
                    [(x, y), (x.wrapping_sub(1), y + 1), (x, y + 1), (x + 1, y + 1)].map(|(x, y)| before.color(x, y));
                let mean =
                    [0, 1, 2].map(|channel| (four.iter().map(|cell| u32::from(cell[channel])).sum::<u32>() / 4) as u8);
                let cooling = (0..5).find(|&n| mean.map(|channel| channel.saturating_sub(n)) == now.color(x, y));
                counts[usize::from(cooling.expect("a cell broke the rule"))] += f32::from(mean[0] > 4);
            }
            let total: f32 = counts.iter().sum();
            let near = |(count, odds): (&f32, f32)| (count / total - odds).abs() < 0.01;
            assert!(width < 4000 || counts.iter().zip([0.36, 0.16, 0.16, 0.16, 0.16]).all(near), "{counts:?}");
        }
    }

    #[test]
    fn the_fuel_has_all_four_colours_black_too() {
        let cells = after(8000, 6, 3);
        for (color, odds) in [([255, 0, 0], 0.4), ([255, 255, 0], 0.3), ([255; 3], 0.15), ([0; 3], 0.15)] {
            let share = (0..8000).filter(|&x| cells.color(x, 5) == color).count() as f32 / 8000.0;
            assert!((share - odds).abs() < 0.02, "{color:?} has a share of {share}");
        }
    }

    #[test]
    fn going_back_starts_again() {
        let mut cells = after(30, 20, 40);
        cells.go_to(cells.fire.after(9));
        assert_eq!(cells.cells, after(30, 20, 9).cells);
    }
}
