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

/// Each name with its colour, the colour of its highlights, its shininess and its opacity.
const NAMED: [(&str, u32, u32, f32, f32); 14] = [
    ("clay", 0xe6cba8, 0x2b2b2b, 28.0, 1.0),
    ("plastic", 0x3f8fe0, 0x8c8c8c, 70.0, 1.0),
    ("gold", 0xc9972c, 0xffe08a, 44.0, 1.0),
    ("silver", 0x8f949c, 0xe6ebf2, 52.0, 1.0),
    ("copper", 0xb0562c, 0xf2a680, 26.0, 1.0),
    ("bronze", 0x8c6230, 0xbf9960, 22.0, 1.0),
    ("chrome", 0x5c626b, 0xffffff, 96.0, 1.0),
    ("jade", 0x4fae82, 0x597366, 18.0, 1.0),
    ("ruby", 0xb3122e, 0xd9a6a6, 84.0, 1.0),
    ("emerald", 0x129e4b, 0xa6d9b3, 84.0, 1.0),
    ("pearl", 0xe8d9d4, 0x4d4752, 14.0, 1.0),
    ("obsidian", 0x2b2733, 0x8c8799, 60.0, 1.0),
    ("rubber", 0x3b3b3d, 0x1f1f1f, 6.0, 1.0),
    ("glass", 0xa8d8f0, 0xffffff, 110.0, 0.4),
];

impl Material {
    /// It gives back no light at all: a start for one that has only the terms named.
    ///
    /// ```
    /// # use torno::{Color, Material};
    /// let diffuse_only = Material { diffuse: Color::RED, ..Material::BLACK };
    /// assert_eq!(diffuse_only, "diffuse=red".parse()?);
    /// # Ok::<(), torno::Error>(())
    /// ```
    pub const BLACK: Self = Self {
        name: String::new(),
        ambient: Color::BLACK,
        diffuse: Color::BLACK,
        specular: Color::BLACK,
        emission: Color::BLACK,
        shininess: 0.0,
        texture: None,
    };

    /// The names that [`named`](Self::named) knows.
    pub fn names() -> impl Iterator<Item = &'static str> {
        NAMED.iter().map(|(name, ..)| *name)
    }

    /// A ready-made material, such as `gold`, `jade` or `plastic`.
    pub fn named(name: &str) -> Option<Self> {
        let &(name, color, specular, shininess, opacity) =
            NAMED.iter().find(|(known, ..)| known.eq_ignore_ascii_case(name))?;
        let (color, specular) = (Color::hex(color), Color::hex(specular));
        Some(Self {
            name: name.into(),
            diffuse: color.with_alpha(opacity),
            specular,
            shininess,
            ..Self::colored(color)
        })
    }

    /// A surface of one colour under ambient and direct light, with a soft highlight: 0.18 at a shininess of 36.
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

/// [`Material::colored`] in white, so that vertex colours and textures show as they are.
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
