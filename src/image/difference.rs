//! How two pictures differ.

use super::Image;

/// Rounding alone moves a channel by this much.
const TOLERANCE: u8 = 2;

/// For each pixel of two pictures, the most that any channel differs by.
#[derive(Clone, Debug)]
pub struct Difference {
    width: u32,
    height: u32,
    gaps: Vec<u8>,
}

impl Difference {
    /// Compares over the size of the first. Colours count as much as they show: not at all where both are transparent.
    pub fn between(a: &Image, b: &Image) -> Self {
        let gap = |x, y| {
            let [a, b] = [a, b].map(|image| super::scaled(image.pixel(x, y)));
            (0..4).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap_or(0)
        };
        let gaps = (0..a.height).flat_map(|y| (0..a.width).map(move |x| gap(x, y))).collect();
        Self { width: a.width, height: a.height, gaps }
    }

    /// The largest difference, of 255.
    pub fn largest(&self) -> u8 {
        self.gaps.iter().copied().max().unwrap_or(0)
    }

    /// How many pixels differ by more than 2.
    pub fn differing(&self) -> usize {
        self.gaps.iter().filter(|gap| **gap > TOLERANCE).count()
    }

    /// Whether no more than one pixel in a thousand does.
    pub fn is_slight(&self) -> bool {
        1000 * self.differing() <= self.gaps.len()
    }

    /// Black where they are the same, grey where they round differently, and red where they differ.
    pub fn picture(&self) -> Image {
        let pixel = |&gap: &u8| if gap > TOLERANCE { [255, 40, 40, 255] } else { [40 * gap, 40 * gap, 40 * gap, 255] };
        Image { width: self.width, height: self.height, pixels: self.gaps.iter().map(pixel).collect() }
    }
}
