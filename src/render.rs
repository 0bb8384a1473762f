//! From a frame to a picture, on the back end that suits.

use rayon::prelude::*;

use crate::Result;
use crate::cpu::Cpu;
use crate::frame::Frame;
use crate::image::Image;
use crate::names::named;

named! {
    /// What draws.
    #[derive(Default)]
    pub enum Backend: "back end" {
        /// A hardware GPU for a window, if there is one. The CPU for pictures, which it mostly finishes before a GPU would have started.
        #[default]
        Auto = "auto",
        /// wgpu, on whatever adapter it finds. With none, it is an error.
        Gpu = "gpu",
        /// torno's own rasteriser, which needs no driver.
        Cpu = "cpu",
    }
}

named! {
    /// How many samples each pixel is the mean of.
    #[derive(Default)]
    pub enum Samples: "number of samples" {
        /// Hard edges.
        One = "1",
        /// Smooth edges.
        #[default]
        Four = "4",
    }
}

/// Draws frames off screen. Keep it between frames: it holds the GPU's copies of meshes, and a fire's cells.
///
/// ```
/// use torno::{Backend, Canvas, Color, Renderer, Samples};
///
/// let mut canvas = Canvas::new(64, 64);
/// canvas.lighting(false).color(Color::RED).cuboid(20.0, 20.0, 20.0);
/// let picture = Renderer::new(Backend::Cpu, Samples::Four)?.render(&canvas.finish()?)?;
/// assert_eq!(picture.pixel(32, 32), [255, 0, 0, 255]);
/// # Ok::<(), torno::Error>(())
/// ```
pub struct Renderer {
    engine: Engine,
    samples: Samples,
}

enum Engine {
    Cpu(Cpu),
    #[cfg(feature = "gpu")]
    Gpu(Box<crate::gpu::Gpu>),
}

/// The CPU back end, with four samples.
impl Default for Renderer {
    fn default() -> Self {
        Self { engine: Engine::Cpu(Cpu::default()), samples: Samples::Four }
    }
}

impl Renderer {
    /// Starts a back end.
    pub fn new(backend: Backend, samples: Samples) -> Result<Self> {
        let engine = match backend {
            Backend::Auto | Backend::Cpu => Engine::Cpu(Cpu::default()),
            #[cfg(feature = "gpu")]
            Backend::Gpu => Engine::Gpu(Box::new(crate::gpu::Gpu::new(crate::gpu::Device::headless()?))),
            #[cfg(not(feature = "gpu"))]
            Backend::Gpu => return Err(crate::Error::Device("torno was built without its `gpu` feature".into())),
        };
        Ok(Self { engine, samples })
    }

    /// The back end in use, never `Auto`, and a name for what it runs on.
    pub fn describe(&self) -> (Backend, String) {
        match &self.engine {
            Engine::Cpu(_) => (Backend::Cpu, format!("torno's rasteriser on {} threads", rayon::current_num_threads())),
            #[cfg(feature = "gpu")]
            Engine::Gpu(gpu) => (Backend::Gpu, gpu.device.name()),
        }
    }

    /// Draws a frame and waits until that is done, without fetching the picture. It is for timing.
    pub fn draw(&mut self, frame: &Frame) -> Result<()> {
        let multisample = self.samples == Samples::Four;
        match &mut self.engine {
            Engine::Cpu(cpu) => cpu.draw(frame, multisample),
            #[cfg(feature = "gpu")]
            Engine::Gpu(gpu) => gpu.draw(frame, multisample)?,
        }
        Ok(())
    }

    /// Draws a frame and returns the picture.
    pub fn render(&mut self, frame: &Frame) -> Result<Image> {
        self.draw(frame)?;
        let mut pixels = match &mut self.engine {
            Engine::Cpu(cpu) => std::mem::take(&mut cpu.pixels),
            #[cfg(feature = "gpu")]
            Engine::Gpu(gpu) => gpu.pixels()?,
        };
        let is_translucent = |run: &&mut [[u8; 4]]| !crate::image::all_opaque(run);
        pixels.par_chunks_mut(1 << 14).filter(is_translucent).for_each(|run| {
            run.iter_mut().for_each(|pixel| *pixel = crate::image::unscaled(*pixel));
        });
        Image::from_pixels(frame.size.x, frame.size.y, pixels)
    }
}
