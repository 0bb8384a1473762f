//! Bounds, colours, axes, projections and the matrix stack, on glam.

mod axis;
mod bounds;
mod color;
mod numbers;

pub use axis::{Axis, HalfSpace, Up};
pub use bounds::Bounds;
pub use color::Color;
pub use numbers::{Commas, parse_numbers};
