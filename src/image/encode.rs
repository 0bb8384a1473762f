//! Writing still pictures.

use std::io::{self, Write};
use std::path::Path;

use ::image::ExtendedColorType;
use ::image::codecs::jpeg::JpegEncoder;
use ::image::codecs::webp::WebPEncoder;

use super::{Image, scaled};
use crate::output::Staged;
use crate::{Error, Result};

/// A kind of file for one picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Encoding {
    Png,
    Jpeg,
    WebP,
}

impl Encoding {
    /// The one that a path's extension names.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "png" => Some(Self::Png),
            "jpg" | "jpeg" => Some(Self::Jpeg),
            "webp" => Some(Self::WebP),
            _ => None,
        }
    }

    pub fn write(self, image: &Image, to: impl Write) -> io::Result<()> {
        let Image { width, height, pixels } = image;
        match self {
            Self::Png => return image.write_png(to),
            Self::Jpeg => {
                let on_white = |pixel: &[u8; 4]| [0, 1, 2].map(|channel| scaled(*pixel)[channel] + (255 - pixel[3]));
                let rgb: Vec<[u8; 3]> = pixels.iter().map(on_white).collect();
                JpegEncoder::new_with_quality(to, 92).encode(
                    rgb.as_flattened(),
                    *width,
                    *height,
                    ExtendedColorType::Rgb8,
                )
            }
            Self::WebP => {
                WebPEncoder::new_lossless(to).encode(pixels.as_flattened(), *width, *height, ExtendedColorType::Rgba8)
            }
        }
        .map_err(io::Error::other)
    }
}

impl Image {
    /// Writes it as a PNG, with an alpha channel only if it needs one.
    pub fn write_png(&self, mut to: impl Write) -> io::Result<()> {
        let opaque = self.is_opaque();
        // Into memory first: png's stream drops an error in writing its last chunk.
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width, self.height);
        encoder.set_color(if opaque { png::ColorType::Rgb } else { png::ColorType::Rgba });
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header()?;
        // A row at a time, so that no second copy of the picture is held.
        let (mut rows, mut rgb) = (writer.stream_writer_with_size(1 << 16)?, vec![[0; 3]; self.width as usize]);
        for row in self.pixels.chunks(rgb.len().max(1)) {
            if opaque {
                rgb.iter_mut().zip(row).for_each(|(to, &[r, g, b, _])| *to = [r, g, b]);
            }
            rows.write_all(if opaque { rgb.as_flattened() } else { row.as_flattened() })?;
        }
        rows.finish()?;
        writer.finish()?;
        to.write_all(&bytes)?;
        to.flush()
    }

    /// Writes a PNG, a JPEG or a WebP, as the extension says, whole or not at all. A JPEG is white where this is clear.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let encoding = Encoding::of(path).ok_or_else(|| Error::file(path, "a picture is saved as png, jpg or webp"))?;
        Staged::new(path, &[], |file| encoding.write(self, file))?.commit()
    }
}
