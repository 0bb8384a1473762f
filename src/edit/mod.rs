//! Changes to a model: moving, mending, cutting, simplifying, smoothing and booleans.
//!
//! ```
//! use torno::edit::Edit;
//! use torno::glam::Vec3;
//! use torno::{Progress, mesh::Mesh, model::Model};
//!
//! let mesh = Mesh::new(vec![Vec3::ZERO, Vec3::X, Vec3::Y], vec![[0, 1, 2]]);
//! let mut model = Model::new(mesh, Default::default());
//! Edit::parse("fit", "80")?.apply(&mut model, &Progress::default())?;
//! assert_eq!(model.bounds()[1].x, 80.0);
//! # Ok::<(), torno::Error>(())
//! ```

mod boolean;
mod cap;
mod cut;
mod look;
mod place;
mod repair;
mod simplify;
mod smooth;
mod specks;
mod surface;

use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use boolean::NOTHING_LEFT;
pub use cut::{Section, section};
use glam::{DAffine3, DVec3};
use manifold_rust::types::OpType;

use crate::math::{Commas, HalfSpace, parse_numbers};
use crate::model::Model;
use crate::{Error, Progress, Result};

/// The most rounds of smoothing that may be asked for at once.
const MOST_ROUNDS: u32 = 1000;

/// One change to a model.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Makes a solid: welds cracks, drops stray faces, fills holes and turns faces out. What is sound stays as it is.
    Repair,
    /// Drops the parts that have under a thousandth of the largest one's area.
    DropSpecks,
    /// Stretches about the origin. A negative factor mirrors, and faces still point out.
    Scale(DVec3),
    /// Scales about the origin so that the longest side has this length.
    Fit(f64),
    /// Turns by these degrees about x, then y, then z. Quarter turns are exact.
    Rotate(DVec3),
    /// Moves.
    Translate(DVec3),
    /// Turns the up axis to +z, centres on it, and puts the lowest point at z = 0.
    Plate,
    /// Turns the largest side that it could rest on to face down, and then does as [`Self::Plate`].
    LayFlat,
    /// Removes one side of a plane and caps the cut.
    Cut(HalfSpace),
    /// Keeps this share of the faces.
    Simplify(f64),
    /// Smooths this many times, without shrinking.
    Smooth(u32),
    /// Joins another solid to this one.
    Add(Operand),
    /// Takes another solid out of this one.
    Subtract(Operand),
}

/// The second solid of a boolean.
#[derive(Clone, Debug)]
pub struct Operand {
    /// The file that names it.
    pub path: PathBuf,
    /// What the file holds. It is turned to the first solid's up axis.
    pub model: Arc<Model>,
}

/// Two operands are equal when they have the same path and the same geometry.
impl PartialEq for Operand {
    fn eq(&self, other: &Self) -> bool {
        let (a, b) = (&self.model, &other.model);
        self.path == other.path && (Arc::ptr_eq(a, b) || (a.origin, a.up, &a.mesh) == (b.origin, b.up, &b.mesh))
    }
}

/// How an edit went.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    /// What it did, in one line for people, where that is not plain from the edit itself.
    pub said: Option<String>,
    /// Whether a repair left something that is still not a solid.
    pub fell_short: bool,
}

impl Outcome {
    fn saying(line: impl Into<String>) -> Self {
        Self { said: Some(line.into()), fell_short: false }
    }
}

impl Edit {
    /// Reads an option's name, without its dashes, and its value. An edit that takes none ignores it.
    ///
    /// `add` and `subtract` need a file loaded, so they are built from an [`Operand`] instead.
    pub fn parse(name: &str, value: &str) -> Result<Self> {
        let number = || parse_numbers(value).map(|[number]| number);
        let vector = || parse_numbers(value).map(DVec3::from_array);
        let edit = match name {
            "repair" => Self::Repair,
            "scale" if value.contains(',') => Self::Scale(vector()?),
            "scale" => Self::Scale(DVec3::splat(number()?)),
            "fit" => Self::Fit(number()?),
            "rotate" => Self::Rotate(vector()?),
            "translate" => Self::Translate(vector()?),
            "plate" => Self::Plate,
            "lay-flat" => Self::LayFlat,
            "drop-specks" => Self::DropSpecks,
            "cut" => Self::Cut(value.parse()?),
            "simplify" => Self::Simplify(number()?),
            "smooth" => Self::Smooth(value.trim().parse().unwrap_or(u32::MAX)),
            _ => return Err(Error::invalid(format!("`{name}` is not an edit"))),
        };
        edit.check().map(|()| edit)
    }

    /// Its option's name, without dashes.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Repair => "repair",
            Self::Scale(_) => "scale",
            Self::Fit(_) => "fit",
            Self::Rotate(_) => "rotate",
            Self::Translate(_) => "translate",
            Self::Plate => "plate",
            Self::LayFlat => "lay-flat",
            Self::DropSpecks => "drop-specks",
            Self::Cut(_) => "cut",
            Self::Simplify(_) => "simplify",
            Self::Smooth(_) => "smooth",
            Self::Add(_) => "add",
            Self::Subtract(_) => "subtract",
        }
    }

    /// Its option's value, as [`Self::parse`] reads it.
    pub fn value(&self) -> Option<String> {
        Some(match self {
            Self::Repair | Self::DropSpecks | Self::Plate | Self::LayFlat => return None,
            Self::Scale(factors) if *factors == DVec3::splat(factors.x) => factors.x.to_string(),
            Self::Scale(vector) | Self::Rotate(vector) | Self::Translate(vector) => {
                Commas(vector.to_array()).to_string()
            }
            Self::Fit(number) | Self::Simplify(number) => number.to_string(),
            Self::Cut(side) => side.to_string(),
            Self::Smooth(rounds) => rounds.to_string(),
            Self::Add(operand) | Self::Subtract(operand) => operand.path.display().to_string(),
        })
    }

    /// Changes a model. On an error, the model is as it was.
    pub fn apply(&self, model: &mut Model, progress: &Progress) -> Result<Outcome> {
        self.check()?;
        model.check()?;
        progress.stage("Editing", 0);
        match self {
            Self::Scale(factors) => place::transform(model, DAffine3::from_scale(*factors)),
            Self::Fit(length) => place::fit(model, *length),
            Self::Rotate(degrees) => place::transform(model, place::rotation(*degrees)),
            Self::Translate(offset) => place::transform(model, DAffine3::from_translation(*offset)),
            Self::Plate => place::plate(model),
            Self::LayFlat => place::lay_flat(model),
            Self::DropSpecks => Ok(specks::drop_specks(model)),
            Self::Repair => Ok(repair::repair(model, progress)),
            Self::Cut(side) => cut::cut(model, *side),
            Self::Simplify(share) => simplify::simplify(model, *share, progress),
            Self::Smooth(rounds) => smooth::smooth(model, *rounds, progress),
            Self::Add(operand) => boolean::combine(model, operand, OpType::Add, progress),
            Self::Subtract(operand) => boolean::combine(model, operand, OpType::Subtract, progress),
        }
    }

    /// Refuses a value that makes no sense.
    fn check(&self) -> Result<()> {
        let cause = match *self {
            Self::Scale(vector) | Self::Rotate(vector) | Self::Translate(vector) if !vector.is_finite() => {
                "the numbers should be finite"
            }
            Self::Cut(side) if !side.at.is_finite() => "the plane should be at a finite place",
            Self::Scale(factors) if factors.abs().min_element() == 0.0 => "a scale of zero would flatten the model",
            Self::Fit(length) if !(length > 0.0 && length.is_finite()) => "the length to fit should be more than zero",
            Self::Simplify(share) if !(share > 0.0 && share <= 1.0) => {
                "the share of faces to keep should be above 0 and at most 1, such as 0.2"
            }
            Self::Smooth(rounds) if rounds > MOST_ROUNDS => {
                &format!("the rounds of smoothing should be a whole number from 0 to {MOST_ROUNDS}")
            }
            _ => return Ok(()),
        };
        Err(Error::invalid(cause))
    }
}
