//! Bounds, colours, axes, projections and the matrix stack, on glam.

mod axis;
mod bounds;
mod color;
pub(crate) mod lanes;
mod numbers;
mod projection;
mod rect;
mod stack;

pub use axis::{Axis, HalfSpace, Up};
pub use bounds::Bounds;
pub use color::Color;
pub(crate) use numbers::{Commas, parse_numbers};
pub use projection::Projection;
pub(crate) use projection::to_viewport;
pub(crate) use rect::Rect;
pub use stack::MatrixStack;
pub(crate) use stack::cofactors;
