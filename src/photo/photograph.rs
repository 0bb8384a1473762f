//! A photograph at the size that silhouettes are found at, with what its camera recorded.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use glam::Vec3A;

use super::plane::{Plane, reduced};
use crate::image::Image;
use crate::{Error, Result};

/// Larger pictures are reduced to this: a pixel is then a fraction of a printer's layer.
const WORKING_SIDE: usize = 1200;
const LEAST_SIDE: usize = 64;

pub struct Photograph {
    pub path: PathBuf,
    pub pixels: Plane<[u8; 4]>,
    /// Its width and height in the file, upright.
    pub full_size: [u32; 2],
    /// The focal length that gives the same view on 35 mm film, in millimetres.
    pub lens: Option<f32>,
}

impl Photograph {
    pub fn open(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(Error::io(path))?;
        let image = Image::decode(&bytes, path)?;
        let full_size @ [width, height] = [image.width(), image.height()];
        let too_small = || Error::file(path, format!("at {width}x{height}, it is too small or narrow to measure"));
        if image.pixels().is_empty() {
            return Err(too_small());
        }
        let pixels = reduced(image.pixels(), width as usize, WORKING_SIDE);
        if pixels.width.min(pixels.height) < LEAST_SIDE {
            return Err(too_small());
        }
        Ok(Self { path: path.into(), pixels, full_size, lens: lens(&bytes) })
    }
}

fn lens(file: &[u8]) -> Option<f32> {
    let exif = exif::Reader::new().read_from_container(&mut Cursor::new(file)).ok()?;
    let millimetres = exif.get_field(exif::Tag::FocalLengthIn35mmFilm, exif::In::PRIMARY)?.value.get_uint(0)?;
    // Zero stands for unknown.
    (8..=2000).contains(&millimetres).then_some(millimetres as f32)
}

/// Red, green and blue out of 255.
pub fn rgb(&[r, g, b, _]: &[u8; 4]) -> Vec3A {
    Vec3A::new(r.into(), g.into(), b.into())
}
