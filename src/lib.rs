//! A small, fast 3D toolkit.

#![warn(missing_docs)]
#![forbid(unsafe_code)]

pub mod edit;
mod error;
pub mod formats;
pub mod formula;
pub mod image;
pub mod math;
pub mod mesh;
pub mod model;
pub mod output;
pub mod photo;
mod progress;
pub mod shapes;

pub use error::{Error, Result, printable};
pub use glam;
pub use progress::Progress;
