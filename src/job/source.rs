//! Where a model comes from.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use glam::{DAffine3, DVec3};

use super::Words;
use crate::formats::{self, Format};
use crate::formula::Formula;
use crate::math::{Commas, Up};
use crate::photo::{self, Relief};
use crate::shapes::{Lathe, Plot, Profile};
use crate::{Error, Model, Progress, Result};

const MAX_STANDARD_INPUT: u64 = 4 << 30;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Source {
    #[default]
    Suzanne,
    /// Joined into one model. `-` is standard input.
    Files {
        paths: Vec<PathBuf>,
        format: Option<Format>,
    },
    Plot {
        plot: Plot,
        time: f64,
    },
    Lathe {
        outline: Outline,
        lathe: Lathe,
        save_profile: Option<PathBuf>,
    },
    Relief {
        picture: PathBuf,
        relief: Relief,
    },
    Scan {
        folder: PathBuf,
        height: f64,
        masks: Option<PathBuf>,
    },
}

/// What a lathe turns.
#[derive(Clone, Debug, PartialEq)]
pub enum Outline {
    Formula { formula: String, height: f64, time: f64 },
    Profile(PathBuf),
    Photo { picture: PathBuf, height: f64, masks: Option<PathBuf> },
}

impl Source {
    /// Whether torno makes its shape, and so is free to stand it up.
    pub fn is_made(&self) -> bool {
        !matches!(self, Self::Suzanne | Self::Files { .. })
    }

    /// The model, `seconds` after the source's own time. A made shape is stood on `up`, and rests on zero at its own time.
    pub(super) fn build(&self, stated: Option<Up>, up: Up, seconds: f64, progress: &Progress) -> Result<Model> {
        let up = stated.unwrap_or(up);
        let mut model = self.make(stated, seconds, progress)?;
        if self.is_made() {
            // Resting anew at each moment would make an animation bob up and down.
            let start =
                if seconds != 0.0 && self.is_animated() { Some(self.make(stated, 0.0, progress)?) } else { None };
            let lowest = start.as_ref().unwrap_or(&model).bounds()[0] * model.up.axis().unit().as_dvec3();
            model.transform(
                DAffine3::from_mat3(model.up.turn_to(up).as_dmat3()) * DAffine3::from_translation(DVec3::ZERO - lowest),
            );
            model.up = up;
        }
        Ok(model)
    }

    fn make(&self, stated: Option<Up>, seconds: f64, progress: &Progress) -> Result<Model> {
        let as_stated = |model: Model| Model { up: stated.unwrap_or(model.up), ..model };
        match self {
            Self::Suzanne => Model::suzanne().map(as_stated),
            Self::Files { paths, format } => {
                let mut models = paths.iter().map(|path| read(path, *format, progress).map(as_stated));
                let first = models.next().unwrap_or_else(|| Err(Error::invalid("no file was named")))?;
                models.try_fold(first, |mut whole, next| next.map(|next| whole.join(next)).map(|()| whole))
            }
            Self::Plot { plot, time } => plot.build(time + seconds),
            Self::Lathe { outline, lathe, save_profile } => {
                let profile = match outline {
                    Outline::Formula { formula, height, time } => {
                        Profile::from_formula(formula, *height, lathe.steps, time + seconds)
                    }
                    Outline::Profile(path) => Profile::read(path),
                    Outline::Photo { picture, height, masks } => {
                        photo::profile(picture, *height, masks.as_deref(), progress)
                    }
                }?;
                let model = Model { files: self.inputs(), ..lathe.build(&profile)? };
                save_profile.iter().try_for_each(|path| profile.save(path, &model.files))?;
                Ok(model)
            }
            Self::Relief { picture, relief } => relief.build(picture, progress),
            Self::Scan { folder, height, masks } => photo::scan(folder, *height, masks.as_deref(), progress),
        }
    }

    /// Whether it changes with time.
    pub fn is_animated(&self) -> bool {
        match self {
            Self::Plot { plot, .. } => plot.is_animated(),
            Self::Lathe { outline: Outline::Formula { formula, .. }, .. } => {
                Formula::parse(formula, &["y", "t"]).is_ok_and(|formula| formula.uses("t"))
            }
            _ => false,
        }
    }

    /// The time of a source that has one.
    pub fn time_mut(&mut self) -> Option<&mut f64> {
        match self {
            Self::Plot { time, .. } | Self::Lathe { outline: Outline::Formula { time, .. }, .. } => Some(time),
            _ => None,
        }
    }

    pub fn inputs(&self) -> Vec<PathBuf> {
        match self {
            Self::Suzanne | Self::Plot { .. } | Self::Lathe { outline: Outline::Formula { .. }, .. } => Vec::new(),
            Self::Files { paths, .. } => paths.clone(),
            Self::Lathe { outline: Outline::Profile(path) | Outline::Photo { picture: path, .. }, .. }
            | Self::Relief { picture: path, .. }
            | Self::Scan { folder: path, .. } => vec![path.clone()],
        }
    }

    /// What to call it in a title.
    pub fn title(&self) -> String {
        match (self, self.inputs().as_slice()) {
            (
                Self::Plot { plot: Plot { formula, .. }, .. }
                | Self::Lathe { outline: Outline::Formula { formula, .. }, .. },
                _,
            ) => formula.clone(),
            (_, []) => "Suzanne".into(),
            (_, [first, rest @ ..]) => {
                let name = first.file_name().unwrap_or(first.as_os_str()).to_string_lossy();
                if rest.is_empty() { name.into() } else { format!("{name} and {} more", rest.len()) }
            }
        }
    }

    /// What `{name}` stands for in an output's path.
    pub fn stem(&self) -> std::ffi::OsString {
        match (self, self.inputs().first()) {
            (_, Some(path)) if path == Path::new("-") => "stdin".into(),
            (_, Some(path)) => path.file_stem().unwrap_or("model".as_ref()).into(),
            (Self::Plot { .. }, _) => "plot".into(),
            (Self::Lathe { .. }, _) => "lathe".into(),
            _ => "suzanne".into(),
        }
    }

    pub(super) fn spell(&self, words: &mut Words) {
        let later = |time: &f64| Some(*time).filter(|time| *time != 0.0);
        match self {
            Self::Suzanne => {}
            Self::Files { paths, format } => {
                paths.iter().for_each(|path| if path == Path::new("-") { words.word("-") } else { words.path(path) });
                words.option("format", *format);
            }
            Self::Plot { plot, time } => {
                words.word("plot");
                words.word(&plot.formula);
                words.option("x", plot.x.map(Commas));
                words.option("y", plot.y.map(Commas));
                words.option("steps", plot.steps);
                words.option("base", plot.base);
                words.option("time", later(time));
            }
            Self::Lathe { outline, lathe, .. } => {
                words.word("lathe");
                match outline {
                    Outline::Formula { formula, height, time } => {
                        words.word(formula);
                        words.option("height", Some(height));
                        words.option("time", later(time));
                    }
                    Outline::Profile(path) => words.option("profile", Some(path.display())),
                    Outline::Photo { picture, height, .. } => {
                        words.option("photo", Some(picture.display()));
                        words.option("height", Some(height));
                    }
                }
                words.option("steps", Some(lathe.steps).filter(|steps| *steps != Lathe::default().steps));
                words.option("angle", Some(lathe.angle).filter(|angle| *angle != Lathe::default().angle));
                words.option("wall", lathe.wall);
            }
            Self::Relief { picture, relief } => {
                words.word("relief");
                words.path(picture);
                words.option("width", Some(relief.width));
                words.option("depth", Some(Commas(relief.depth)));
                words.flag("invert", relief.invert);
            }
            Self::Scan { folder, height, .. } => {
                words.word("scan");
                words.path(folder);
                words.option("height", Some(height));
            }
        }
    }
}

fn read(path: &Path, format: Option<Format>, progress: &Progress) -> Result<Model> {
    /// It can be read only once, and the viewer builds a model again when an edit is undone.
    static STANDARD_INPUT: OnceLock<Vec<u8>> = OnceLock::new();
    if path != Path::new("-") {
        return formats::read(path, format, progress);
    }
    let name = Path::new("standard input");
    let mut bytes = Vec::new();
    if STANDARD_INPUT.get().is_none() {
        std::io::stdin().take(MAX_STANDARD_INPUT + 1).read_to_end(&mut bytes).map_err(Error::io(name))?;
        if bytes.len() as u64 > MAX_STANDARD_INPUT {
            return Err(Error::file(name, "is over 4 GiB; save it to a file, and open that"));
        }
    }
    formats::read_bytes(STANDARD_INPUT.get_or_init(|| bytes), format, name)
}

/// The mesh files in a folder, in the order that a person would list them: 2 before 10.
pub fn models_in(folder: &Path) -> Result<Vec<PathBuf>> {
    crate::listing::files_in(folder, |path| Format::of(path).is_some())
}
