//! Pictures made ready to wrap round a surface.

use std::sync::Arc;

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
}

impl Texture {
    /// A texture that wraps as given across and down. Back ends keep their copy for as long as the `Arc` lives.
    pub fn new(image: Image, wrap: [Wrap; 2]) -> Arc<Self> {
        Arc::new(Self { image, wrap })
    }

    /// The picture.
    pub fn image(&self) -> &Image {
        &self.image
    }

    /// How it wraps across and down.
    pub fn wrap(&self) -> [Wrap; 2] {
        self.wrap
    }
}
