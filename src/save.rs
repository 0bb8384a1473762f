//! Writing frames to the kind of file that a path's extension names.

use std::path::{Path, PathBuf};

use crate::formats::{Format, WRITE_EXTENSIONS};
use crate::frame::Frame;
use crate::image::{Encoding, write_gif};
use crate::output::Staged;
use crate::{Error, Progress, Renderer, Result};

/// How many frames a GIF shows each second.
pub const FRAMES_A_SECOND: u32 = 25;
/// The most frames in a GIF: over six minutes of them.
pub const MAX_FRAMES: u32 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Picture(Encoding),
    Gif,
    Mesh(Format),
}

impl Kind {
    pub fn extensions() -> Vec<&'static str> {
        [WRITE_EXTENSIONS, &["png", "jpg", "webp", "gif"]].concat()
    }

    pub fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match extension.as_str() {
            "gif" => Ok(Self::Gif),
            _ => Encoding::of(path).map(Self::Picture).or(Format::for_writing(path).map(Self::Mesh)).ok_or_else(|| {
                let cause = if extension.is_empty() {
                    "has no extension".into()
                } else {
                    format!("`{extension}` cannot be written")
                };
                Error::file(path, format!("{cause}; use one of {}", Self::extensions().join(", ")))
            }),
        }
    }
}

/// A file to write, and the files that it must not replace.
pub struct Destination<'a> {
    pub path: &'a Path,
    pub inputs: &'a [PathBuf],
    pub progress: &'a Progress,
}

impl Destination<'_> {
    /// Writes `count` frames to a GIF, or just the first to any other kind of file. `frame` is given each one's number.
    pub fn save(&self, renderer: &mut Renderer, count: u32, mut frame: impl FnMut(u32) -> Result<Frame>) -> Result<()> {
        let Self { path, inputs, progress } = *self;
        let staged = match Kind::of(path)? {
            Kind::Mesh(format) => {
                let mut model = frame(0)?.to_model();
                model.stand_on(format.up());
                crate::formats::drop_loose_parts(&mut model, format);
                model.files = inputs.into();
                return crate::formats::write(&model, path, progress);
            }
            Kind::Gif if !(1..=MAX_FRAMES).contains(&count) => {
                return Err(Error::invalid(format!("a GIF has from 1 to {MAX_FRAMES} frames, not {count}")));
            }
            Kind::Gif => {
                progress.stage("Drawing frames", count.into());
                let mut failure = None;
                let pictures = (0..count).map(|number| {
                    progress.advance(1);
                    frame(number).and_then(|frame| renderer.render(&frame)).map_err(|error| {
                        failure = Some(error);
                        std::io::ErrorKind::Other.into()
                    })
                });
                let staged =
                    Staged::new(path, inputs, |file| write_gif(file, pictures, (100 / FRAMES_A_SECOND) as u16));
                failure.map_or(staged, Err)
            }
            Kind::Picture(encoding) => {
                progress.stage("Drawing", 0);
                let picture = renderer.render(&frame(0)?)?;
                Staged::new(path, inputs, |file| encoding.write(&picture, file))
            }
        };
        staged?.commit()
    }
}
