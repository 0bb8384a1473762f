//! One piece of drawing code, shown in a window or saved to a file.

use std::path::Path;

use glam::UVec2;

use crate::save::{Destination, FRAMES_A_SECOND};
use crate::{Backend, Canvas, Input, Progress, Renderer, Result, Samples};

/// A whole program: give it a function that draws a frame.
///
/// ```
/// use torno::{Camera, Color, Sketch};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("spin.gif");
/// let mut camera = Camera::new(6.0);
/// // `show` in place of `save` opens a window.
/// Sketch::new("Spin").size(160, 120).frames(10).save(path, |canvas, input| {
///     camera.follow(input, canvas.size());
///     canvas.camera(&camera).rotate_y(input.time());
///     canvas.color(Color::ORANGE).cuboid(2.0, 1.0, 1.0);
/// })?;
/// # Ok::<(), torno::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sketch {
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    title: String,
    size: UVec2,
    backend: Backend,
    samples: Samples,
    frames: u32,
}

impl Sketch {
    /// 800 x 600 pixels, with this in its window's title.
    pub fn new(title: &str) -> Self {
        Self {
            title: title.into(),
            size: UVec2::new(800, 600),
            backend: Backend::Auto,
            samples: Samples::Four,
            frames: 100,
        }
    }

    /// Sets its size in pixels.
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { size: UVec2::new(width, height), ..self }
    }

    /// Sets what draws it.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// Sets its multisampling.
    pub fn samples(self, samples: Samples) -> Self {
        Self { samples, ..self }
    }

    /// Sets how many frames a GIF gets, at 25 a second. It starts as 100.
    pub fn frames(self, frames: u32) -> Self {
        Self { frames, ..self }
    }

    /// Writes a PNG, a JPEG or a mesh file of the first frame, or a GIF of them all, as the extension says.
    ///
    /// STL and 3MF get the faces, without lines and points.
    pub fn save(&self, path: impl AsRef<Path>, draw: impl FnMut(&mut Canvas, &Input)) -> Result<()> {
        self.save_to(Destination { path: path.as_ref(), inputs: &[], progress: &Progress::default() }, draw)
    }

    pub(crate) fn save_to(&self, destination: Destination, mut draw: impl FnMut(&mut Canvas, &Input)) -> Result<()> {
        destination.save(&mut Renderer::new(self.backend, self.samples)?, self.frames, |number| {
            let mut canvas = Canvas::new(self.size.x, self.size.y);
            draw(&mut canvas, &Input::at(f64::from(number) / f64::from(FRAMES_A_SECOND)));
            canvas.finish()
        })
    }

    /// Opens a window, and returns when that is closed or Ctrl+Q is pressed. Call it from the main thread, once.
    ///
    /// `draw` runs when the user does something, and again and again for as long as it asks for [`Input::time`].
    #[cfg(feature = "window")]
    pub fn show(&self, mut draw: impl FnMut(&mut Canvas, &Input)) -> Result<()> {
        let options = crate::window::Options::new(&self.title, None, self.size, self.backend, self.samples);
        crate::window::Display::open()?.run(options, &mut draw)
    }

    /// Saves to the file that the program's first argument names, or with no argument, opens a window.
    ///
    /// Without the `window` feature, having no argument is an error.
    pub fn run(&self, draw: impl FnMut(&mut Canvas, &Input)) -> Result<()> {
        match std::env::args_os().nth(1) {
            Some(path) => self.save(path, draw),
            #[cfg(feature = "window")]
            None => self.show(draw),
            #[cfg(not(feature = "window"))]
            None => Err(crate::Error::invalid("name a file to write, or build with torno's `window` feature")),
        }
    }
}
