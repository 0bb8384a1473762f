//! Pictures in memory and on disk.

mod difference;
mod encode;
mod gif;
mod texture;

use std::io::Cursor;
use std::path::Path;

use ::image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
pub use difference::Difference;
pub(crate) use encode::Encoding;
pub(crate) use gif::write_gif;
pub use texture::{Texture, Wrap};

use crate::{Error, Result};

/// The longest side of a picture that torno draws or reads.
pub const MAX_SIDE: u32 = 16384;

/// Rows of red, green, blue and opacity, top row first. The colours are not scaled by the opacity.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Image {
    width: u32,
    height: u32,
    pixels: Vec<[u8; 4]>,
}

impl Image {
    /// A picture whose pixels come from a function of their column and row.
    pub fn from_fn(width: u32, height: u32, mut pixel: impl FnMut(u32, u32) -> [u8; 4]) -> Self {
        let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        Self { width, height, pixels: places.map(|(x, y)| pixel(x, y)).collect() }
    }

    /// A picture of these pixels, which must be `width * height` of them.
    pub fn from_pixels(width: u32, height: u32, pixels: Vec<[u8; 4]>) -> Result<Self> {
        if pixels.len() as u64 != u64::from(width) * u64::from(height) {
            return Err(Error::invalid(format!("{} pixels do not make a {width}x{height} picture", pixels.len())));
        }
        Ok(Self { width, height, pixels })
    }

    /// Reads a PNG, JPEG, BMP, TGA or WebP file, turned as its EXIF data says.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::decode(&std::fs::read(path).map_err(Error::io(path))?, path)
    }

    /// The same from a file's bytes. `name` is for errors, and for TGA, which only its extension tells.
    pub fn decode(bytes: &[u8], name: &Path) -> Result<Self> {
        Self::decode_turned(bytes, name, true)
    }

    /// A texture is not turned, since its coordinates go by the rows as they are stored.
    pub(crate) fn decode_turned(bytes: &[u8], name: &Path, follows_exif: bool) -> Result<Self> {
        let decoded = || {
            let format = ::image::guess_format(bytes).or_else(|_| ImageFormat::from_path(name))?;
            let mut limits = ::image::Limits::no_limits();
            (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
            let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
            reader.limits(limits);
            let mut decoder = reader.into_decoder()?;
            let orientation = decoder.orientation()?;
            let mut picture = DynamicImage::from_decoder(decoder)?;
            if follows_exif {
                picture.apply_orientation(orientation);
            }
            ::image::ImageResult::Ok(picture.into_rgba8())
        };
        let picture = decoded().map_err(|cause| Error::file(name, format!("cannot be read as a picture: {cause}")))?;
        let (width, height) = picture.dimensions();
        Self::from_pixels(width, height, bytemuck::cast_vec(picture.into_raw().into_boxed_slice().into_vec()))
    }

    /// Pixels across.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Pixels down.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Every pixel, row after row.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// The pixel in column `x` and row `y`; transparent outside the picture.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        if x < self.width && y < self.height {
            self.pixels[y as usize * self.width as usize + x as usize]
        } else {
            [0; 4]
        }
    }

    /// Copies another picture into this one, with its top left corner here, as far as it fits.
    pub fn paste(&mut self, other: &Self, left: u32, top: u32) {
        let rows = self.pixels.chunks_mut(self.width.max(1) as usize).skip(top as usize);
        for (row, from) in rows.zip(other.pixels.chunks(other.width.max(1) as usize)) {
            row.iter_mut().skip(left as usize).zip(from).for_each(|(pixel, from)| *pixel = *from);
        }
    }

    /// The same picture with each pixel changed.
    pub(crate) fn map(mut self, change: impl Fn([u8; 4]) -> [u8; 4]) -> Self {
        self.pixels.iter_mut().for_each(|pixel| *pixel = change(*pixel));
        self
    }

    /// Whether nothing shows through it anywhere.
    pub fn is_opaque(&self) -> bool {
        self.pixels.chunks(1024).all(all_opaque)
    }
}

pub(crate) fn all_opaque(pixels: &[[u8; 4]]) -> bool {
    pixels.iter().fold(u32::MAX, |all, pixel| all & u32::from_le_bytes(*pixel)) >> 24 == 255
}

/// A pixel with its colour scaled by its opacity.
fn scaled([r, g, b, a]: [u8; 4]) -> [u8; 4] {
    [r, g, b, 255].map(|channel| ((u32::from(channel) * u32::from(a) + 127) / 255) as u8)
}

/// A pixel whose colour was scaled by its opacity, with that undone.
pub(crate) fn unscaled([r, g, b, a]: [u8; 4]) -> [u8; 4] {
    let whole =
        |channel: u8| (u32::from(channel) * 255 + u32::from(a) / 2).checked_div(a.into()).unwrap_or(0).min(255) as u8;
    [whole(r), whole(g), whole(b), a]
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Image({}x{})", self.width, self.height)
    }
}
