//! A small, fast 3D toolkit: an OpenGL-style [`Canvas`] that draws with wgpu or with no GPU at all, and meshes that
//! can be read, made, mended and written.
//!
//! ```
//! use torno::{Camera, Canvas, Color, Renderer};
//!
//! let mut canvas = Canvas::new(400, 300);
//! canvas.camera(&Camera::new(6.0)).color(Color::ORANGE).cuboid(2.0, 1.0, 1.0);
//! let picture = Renderer::default().render(&canvas.finish()?)?;
//! # let folder = tempfile::tempdir().unwrap();
//! # let path = folder.path().join("box.png");
//! picture.save(path)?;
//! # Ok::<(), torno::Error>(())
//! ```
//!
//! | For | See |
//! | --- | --- |
//! | Drawing | [`Canvas`], [`Drawable`], [`Camera`], [`Light`], [`Material`] |
//! | A window, a picture, a GIF or a mesh from one piece of drawing code | [`Sketch`] |
//! | Reading and writing meshes | [`formats`], [`Model`] |
//! | Making solids | [`shapes`], [`photo`] |
//! | Checking and changing them | [`model::report`], [`edit`] |
//!
//! The features `gpu` (wgpu), `window` and `cli` are on by default, and each includes those before it.

#![warn(missing_docs)]
#![forbid(unsafe_code)]

mod camera;
mod canvas;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod cpu;
pub mod edit;
mod error;
pub mod fire;
pub mod formats;
pub mod formula;
mod frame;
#[cfg(feature = "gpu")]
mod gpu;
pub mod image;
mod input;
#[cfg(feature = "cli")]
mod job;
mod keyed;
mod listing;
pub mod math;
pub mod mesh;
pub mod model;
mod names;
mod output;
pub mod photo;
mod pipeline;
mod progress;
mod render;
mod save;
#[cfg(feature = "cli")]
mod scenes;
pub mod shapes;
mod sketch;
mod suzanne;
#[cfg(feature = "cli")]
mod viewer;
#[cfg(feature = "window")]
mod window;
mod wording;

pub use camera::{Camera, Viewpoint};
pub use canvas::{Align, Canvas, Mode, Shading, Shape, Style};
use error::printable;
pub use error::{Error, Result};
pub use frame::{Backdrop, Drawable, Frame, Hit, Light, MAX_LIGHTS, Place, Spot};
pub use glam;
pub use input::{Button, Click, Event, Input, Key, Modifiers};
pub use math::Color;
pub use model::{Material, Model};
pub use progress::Progress;
pub use render::{Backend, Renderer, Samples};
pub use sketch::Sketch;

/// Keeps the program in the canvas's page compiling.
#[cfg(all(doctest, feature = "window"))]
#[doc = include_str!("../docs/canvas.md")]
struct CanvasPage;
