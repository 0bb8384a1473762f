//! How a surface answers light: OpenGL's material.

use std::sync::Arc;

use crate::image::Texture;
use crate::math::Color;

/// The colours that a surface gives back to each kind of light.
#[derive(Clone, Debug)]
pub struct Material {
    /// Its name in a file.
    pub name: String,
    /// What it gives back of ambient light.
    pub ambient: Color,
    /// What it scatters of direct light. Its alpha is the surface's opacity.
    pub diffuse: Color,
    /// The colour of its highlights.
    pub specular: Color,
    /// What it gives off with no light at all.
    pub emission: Color,
    /// From 0 to 128: the higher, the tighter the highlights.
    pub shininess: f32,
    /// A picture that multiplies the lit colour, placed by the mesh's `uvs`.
    pub texture: Option<Arc<Texture>>,
}

impl Material {
    /// A surface of one colour under ambient and direct light, with a soft highlight.
    pub const fn colored(color: Color) -> Self {
        Self {
            name: String::new(),
            ambient: color,
            diffuse: color,
            specular: Color::gray(0.18),
            emission: Color::BLACK,
            shininess: 36.0,
            texture: None,
        }
    }
}

/// White, so that vertex colours and textures show as they are.
impl Default for Material {
    fn default() -> Self {
        Self::colored(Color::WHITE)
    }
}

/// Two materials are equal when they look the same, whatever their names.
impl PartialEq for Material {
    fn eq(&self, other: &Self) -> bool {
        let look = |m: &Self| {
            ([m.ambient, m.diffuse, m.specular, m.emission], m.shininess, m.texture.as_ref().map(Arc::as_ptr))
        };
        look(self) == look(other)
    }
}
