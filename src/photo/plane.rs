//! A value for each pixel of a picture. Pixel centres have whole coordinates.

use std::ops::{Index, IndexMut};

use glam::{Vec2, Vec4};
use rayon::prelude::*;

#[derive(Clone)]
pub struct Plane<T> {
    pub width: usize,
    pub height: usize,
    pub values: Vec<T>,
}

impl<T> Plane<T> {
    pub fn from_fn(width: usize, height: usize, mut value: impl FnMut(usize, usize) -> T) -> Self {
        let mut values = Vec::with_capacity(width * height);
        (0..height).for_each(|y| values.extend((0..width).map(|x| value(x, y))));
        Self { width, height, values }
    }

    pub fn map<U>(&self, change: impl FnMut(&T) -> U) -> Plane<U> {
        Plane { width: self.width, height: self.height, values: self.values.iter().map(change).collect() }
    }

    /// The column and row of every pixel, in the order of `values`.
    pub fn places(&self) -> impl Iterator<Item = (usize, usize)> + use<T> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| (x, y)))
    }

    pub fn size(&self) -> Vec2 {
        Vec2::new(self.width as f32, self.height as f32)
    }

    /// The pixel nearest to a point, which may be outside the picture.
    pub fn nearest(&self, point: Vec2) -> &T {
        &self[(((point.x + 0.5) as usize).min(self.width - 1), ((point.y + 0.5) as usize).min(self.height - 1))]
    }

    /// The pixel that is a step from this one, if the picture has it.
    pub fn neighbour(&self, x: usize, y: usize, (across, down): (isize, isize)) -> Option<(usize, usize)> {
        let (x, y) = (x.wrapping_add_signed(across), y.wrapping_add_signed(down));
        (x < self.width && y < self.height).then_some((x, y))
    }

    /// How many pixels lie between this one and the nearest side.
    pub fn inset(&self, x: usize, y: usize) -> usize {
        x.min(y).min(self.width - 1 - x).min(self.height - 1 - y)
    }
}

impl Plane<f32> {
    /// Interpolates between pixels, of which there must be two or more each way. Outside, the nearest side's value.
    #[inline]
    pub fn sample(&self, point: Vec2) -> f32 {
        let point = point.max(Vec2::ZERO).min(self.size() - 1.001);
        let corner = point.as_ivec2();
        let (share, first) = (point - corner.as_vec2(), corner.y as usize * self.width + corner.x as usize);
        let row = |first: usize| Vec2::from_slice(&self.values[first..first + 2]);
        let between = row(first).lerp(row(first + self.width), share.y);
        between.x + (between.y - between.x) * share.x
    }
}

/// Averages each value with its neighbours, which are each of `strides` away in turn.
pub fn blur(values: &mut [f32], strides: &[usize]) {
    let mut before = vec![0.0; values.len()];
    for &stride in strides {
        before.copy_from_slice(values);
        let neighbours = before.iter().zip(&before[2 * stride..]);
        values[stride..].iter_mut().zip(neighbours).for_each(|(value, (a, b))| *value = 0.5 * *value + 0.25 * (a + b));
    }
}

/// The means of squares of pixels, the smallest that bring the longer side down to `longest`.
pub fn reduced(pixels: &[[u8; 4]], width: usize, longest: usize) -> Plane<[u8; 4]> {
    let height = pixels.len() / width;
    let factor = width.max(height).div_ceil(longest);
    let [across, down] = [width, height].map(|side| factor.min(side));
    let mut values = vec![[0; 4]; (width / across) * (height / down)];
    values.par_chunks_mut(width / across).zip(pixels.par_chunks(width * down)).for_each(|(means, rows)| {
        let mut columns = vec![0_u32; width * 4];
        for row in rows.as_flattened().chunks_exact(width * 4) {
            columns.iter_mut().zip(row).for_each(|(sum, &byte)| *sum += u32::from(byte));
        }
        for (mean, square) in means.iter_mut().zip(columns.as_chunks::<4>().0.chunks_exact(across)) {
            let sum: Vec4 = square.iter().map(|sums| Vec4::from(sums.map(|sum| sum as f32))).sum();
            *mean = (sum / (across * down) as f32 + 0.5).to_array().map(|channel| channel as u8);
        }
    });
    Plane { width: width / across, height: height / down, values }
}

impl<T> Index<(usize, usize)> for Plane<T> {
    type Output = T;

    fn index(&self, (x, y): (usize, usize)) -> &T {
        &self.values[y * self.width + x]
    }
}

impl<T> IndexMut<(usize, usize)> for Plane<T> {
    fn index_mut(&mut self, (x, y): (usize, usize)) -> &mut T {
        &mut self.values[y * self.width + x]
    }
}
