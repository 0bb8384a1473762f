//! Rectangles of whole pixels.

use glam::{IVec2, UVec2};

/// The pixels from `min` up to but not including `max`, counted from the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    /// Its first column and row.
    pub min: IVec2,
    /// One past its last column and row.
    pub max: IVec2,
}

impl Rect {
    /// From its top left corner and its size.
    pub fn new(left: i32, top: i32, width: u32, height: u32) -> Self {
        let min = IVec2::new(left, top);
        Self { min, max: min.saturating_add_unsigned(UVec2::new(width, height)) }
    }

    /// A whole picture.
    pub fn of_size(size: UVec2) -> Self {
        Self::new(0, 0, size.x, size.y)
    }

    /// Its width and height.
    pub fn size(self) -> UVec2 {
        self.max.saturating_sub(self.min).max(IVec2::ZERO).as_uvec2()
    }

    /// Whether it holds no pixel.
    pub fn is_empty(self) -> bool {
        self.min.x >= self.max.x || self.min.y >= self.max.y
    }

    /// The pixels in both.
    pub fn intersect(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// Round both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The same pixels, counted from `origin`.
    pub(crate) fn relative_to(self, origin: IVec2) -> Self {
        Self { min: self.min - origin, max: self.max - origin }
    }

    /// The column and row of each cell that it touches, in a grid of cells of this size. It must not reach below zero.
    #[inline]
    pub(crate) fn cells(self, cell: UVec2) -> impl Iterator<Item = UVec2> {
        let (first, end) = (self.min.as_uvec2() / cell, (self.max.as_uvec2() + cell - 1) / cell);
        (first.y..end.y).flat_map(move |y| (first.x..end.x).map(move |x| UVec2::new(x, y)))
    }
}
