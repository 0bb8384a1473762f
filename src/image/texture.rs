//! Pictures made ready to wrap round a surface.

use std::sync::{Arc, OnceLock};

use super::Image;

/// What a texture shows outside 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The picture again.
    #[default]
    Repeat,
    /// The picture again, every other copy mirrored.
    Mirror,
    /// The pixels at its edge.
    Clamp,
}

/// A picture and how it wraps. (0, 0) is its top left corner and (1, 1) its bottom right.
#[derive(Debug)]
pub struct Texture {
    image: Image,
    wrap: [Wrap; 2],
    opaque: bool,
    levels: OnceLock<Vec<Image>>,
}

impl Texture {
    /// A texture that wraps as given across and down. Back ends keep their copy for as long as the `Arc` lives.
    pub fn new(image: Image, wrap: [Wrap; 2]) -> Arc<Self> {
        Arc::new(Self { opaque: image.is_opaque(), image, wrap, levels: OnceLock::new() })
    }

    /// The picture.
    pub fn image(&self) -> &Image {
        &self.image
    }

    /// Its pixels across and down.
    pub fn size(&self) -> glam::Vec2 {
        glam::UVec2::new(self.image.width, self.image.height).as_vec2()
    }

    /// How it wraps across and down.
    pub fn wrap(&self) -> [Wrap; 2] {
        self.wrap
    }

    /// Whether nothing shows through it anywhere.
    pub fn is_opaque(&self) -> bool {
        self.opaque
    }

    /// The mipmaps: the picture with its colours scaled by their opacity, then halved again and again to one pixel.
    pub(crate) fn levels(&self) -> &[Image] {
        // Threads that wait here may be rayon's, so the work is not shared with them.
        self.levels.get_or_init(|| {
            let first = match self.image.pixels.as_slice() {
                [] => Image::from_fn(1, 1, |_, _| [255; 4]),
                pixels => Image { pixels: pixels.iter().copied().map(super::scaled).collect(), ..self.image },
            };
            std::iter::successors(Some(first), |last| (last.pixels.len() > 1).then(|| halved(last))).collect()
        })
    }
}

fn halved(image: &Image) -> Image {
    Image::from_fn((image.width / 2).max(1), (image.height / 2).max(1), |x, y| {
        let at = |right: u32, down: u32| {
            image.pixel((2 * x + right).min(image.width - 1), (2 * y + down).min(image.height - 1))
        };
        let four = [at(0, 0), at(1, 0), at(0, 1), at(1, 1)];
        [0, 1, 2, 3].map(|channel| ((four.iter().map(|pixel| u32::from(pixel[channel])).sum::<u32>() + 2) / 4) as u8)
    })
}
