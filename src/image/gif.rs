//! Looping GIFs with one palette for all their frames, so that nothing flickers.

use std::io::{self, Write};
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Image;

/// The index that shows what was there before; no colour has it.
const CLEAR: u8 = 0;
const COLORS: usize = 255;
/// The palette is learnt from the first frames, up to this many pixels of them. Later frames are not kept.
const PIXELS_TO_LEARN_FROM: usize = 48 << 20;
const SAMPLES: usize = 1 << 19;
/// Bayer's order, for a dither that stays put from one frame to the next.
const DITHER: [[i16; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

/// Writes frames of one size, each shown for `hundredths` of a second.
pub fn write_gif(
    to: impl Write,
    mut frames: impl Iterator<Item = io::Result<Image>>,
    hundredths: u16,
) -> io::Result<()> {
    let mut first = Vec::<Image>::new();
    while first.first().is_none_or(|frame| first.len() * frame.pixels.len() < PIXELS_TO_LEARN_FROM)
        && let Some(frame) = frames.next()
    {
        first.push(frame?);
    }
    let Some(&Image { width, height, .. }) = first.first() else { return Err(io::Error::other("a GIF needs a frame")) };
    let is_opaque = first.iter().all(Image::is_opaque);
    let palette = Palette::learn(&first);
    let mut encoder =
        gif::Encoder::new(to, width as u16, height as u16, palette.colors.as_flattened()).map_err(io::Error::other)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;

    let mut shown = vec![CLEAR; width as usize * height as usize];
    let mut frame_of = |image: Image| {
        let mut indices = palette.indices(&image);
        if is_opaque {
            // What has not changed is left to show through, which compresses to almost nothing.
            for (index, shown) in indices.iter_mut().zip(&mut shown) {
                *index = if std::mem::replace(shown, *index) == *index { CLEAR } else { *index };
            }
        }
        let dispose = if is_opaque { gif::DisposalMethod::Keep } else { gif::DisposalMethod::Background };
        let (width, height, buffer) = (width as u16, height as u16, indices.into());
        gif::Frame { width, height, buffer, transparent: Some(CLEAR), delay: hundredths, dispose, ..Default::default() }
    };
    let mut all = first.into_iter().map(Ok).chain(frames).peekable();
    while all.peek().is_some() {
        let some = all.by_ref().take(rayon::current_num_threads()).map(|image| image.map(&mut frame_of));
        let mut some: Vec<gif::Frame> = some.collect::<io::Result<_>>()?;
        some.par_iter_mut().for_each(gif::Frame::make_lzw_pre_encoded);
        some.iter().try_for_each(|frame| encoder.write_lzw_pre_encoded_frame(frame)).map_err(io::Error::other)?;
    }
    encoder.into_inner().map(drop).map_err(io::Error::other)
}

struct Palette {
    colors: Vec<[u8; 3]>,
    /// The nearest colour to each of the 2²⁴, found when it is first met.
    nearest: Vec<AtomicU8>,
}

impl Palette {
    fn learn(frames: &[Image]) -> Self {
        let step = (frames.iter().map(|frame| frame.pixels.len()).sum::<usize>() / SAMPLES) | 1;
        let mut counts = FxHashMap::<[u8; 3], u32>::default();
        for &[r, g, b, _] in frames.iter().flat_map(|frame| &frame.pixels).step_by(step).filter(|pixel| pixel[3] >= 128)
        {
            *counts.entry([r, g, b]).or_default() += 1;
        }
        let mut colors = vec![[0; 3]];
        if counts.len() <= COLORS {
            colors.extend(counts.keys().chain([&[0; 3]]).take(COLORS));
        } else {
            // By the root of their counts, so that a wide background does not crowd out a small bright detail.
            let weighted = counts
                .iter()
                .flat_map(|(&[r, g, b], &count)| std::iter::repeat_n([r, g, b, 255], count.isqrt() as usize));
            let weighted: Vec<[u8; 4]> = weighted.collect();
            let lessons: Vec<[u8; 4]> = weighted.iter().copied().cycle().take(weighted.len().max(1 << 17)).collect();
            colors.extend(color_quant::NeuQuant::new(1, COLORS, lessons.as_flattened()).color_map_rgb().as_chunks().0);
        }
        Self { colors, nearest: (0..1 << 24).map(|_| AtomicU8::new(CLEAR)).collect() }
    }

    fn index(&self, rgb: [u8; 3]) -> u8 {
        let known = &self.nearest[u32::from_be_bytes([0, rgb[0], rgb[1], rgb[2]]) as usize];
        if known.load(Relaxed) == CLEAR {
            // The index rides in the low byte, so that the search is one minimum, which vectorises.
            let priced = self.colors.iter().zip(0..).skip(1).map(|(&color, index)| distance(color, rgb) << 8 | index);
            known.store(priced.min().unwrap_or(1) as u8, Relaxed);
        }
        known.load(Relaxed)
    }

    fn indices(&self, image: &Image) -> Vec<u8> {
        let (width, mut indices) = (image.width.max(1) as usize, vec![CLEAR; image.pixels.len()]);
        let rows = indices.par_chunks_mut(width).zip(image.pixels.par_chunks(width)).enumerate().with_min_len(16);
        rows.for_each(|(y, (indices, pixels))| {
            for (x, pixel) in pixels.iter().enumerate() {
                // The dither repeats, and so do a background's pixels.
                let earlier = x.checked_sub(DITHER.len()).filter(|&earlier| pixels[earlier] == *pixel);
                indices[x] = earlier.map_or_else(|| self.dithered(*pixel, DITHER[y % 4][x % 4]), |at| indices[at]);
            }
        });
        indices
    }

    fn dithered(&self, [r, g, b, a]: [u8; 4], order: i16) -> u8 {
        let index = if a < 128 { return CLEAR } else { self.index([r, g, b]) };
        if distance(self.colors[usize::from(index)], [r, g, b]) <= 2 {
            return index;
        }
        self.index([r, g, b].map(|channel| (i16::from(channel) + (order - 7) / 3).clamp(0, 255) as u8))
    }
}

fn distance(a: [u8; 3], b: [u8; 3]) -> u32 {
    let square = |channel: usize| u32::from(a[channel].abs_diff(b[channel])).pow(2);
    square(0) + square(1) + square(2)
}
