//! The canvas and both back ends. With no GPU adapter these fail: `tests/run` installs a software one.

mod backends;
mod canvas;
mod lighting;
mod rasteriser;

use std::sync::{LazyLock, Mutex, PoisonError};

use torno::image::Image;
use torno::{Backend, Canvas, Color, Frame, Renderer, Samples};

/// A frame of this size on black.
fn frame(width: u32, height: u32, draw: impl FnOnce(&mut Canvas)) -> Frame {
    let mut canvas = Canvas::new(width, height);
    draw(canvas.background(Color::BLACK));
    canvas.finish().unwrap()
}

/// The frame from the CPU, and then from the GPU, which all tests share.
fn on_both(frame: &Frame, samples: Samples) -> [Image; 2] {
    static GPUS: LazyLock<[Mutex<Renderer>; 2]> = LazyLock::new(|| {
        [Samples::One, Samples::Four].map(|samples| Mutex::new(Renderer::new(Backend::Gpu, samples).unwrap()))
    });
    let on_cpu = Renderer::new(Backend::Cpu, samples).unwrap().render(frame).unwrap();
    [on_cpu, GPUS[samples as usize].lock().unwrap_or_else(PoisonError::into_inner).render(frame).unwrap()]
}

/// Asserts that a pixel is this colour on both back ends, to within rounding.
#[track_caller]
fn assert_pixel(frame: &Frame, x: u32, y: u32, wanted: impl Into<Color>) {
    let wanted = wanted.into().to_bytes();
    for (picture, name) in on_both(frame, Samples::One).iter().zip(["CPU", "GPU"]) {
        let got = picture.pixel(x, y);
        assert!((0..4).all(|i| got[i].abs_diff(wanted[i]) <= 2), "the {name} drew {got:?} at {x}, {y}, not {wanted:?}");
    }
}

/// Numbers from 0 to 1 that are the same in every run.
fn random(mut seed: u64) -> impl FnMut() -> f32 {
    move || {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 40) as f32 / (1 << 24) as f32
    }
}
