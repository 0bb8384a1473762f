//! Text, drawn as small pictures over everything else.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use ab_glyph::{Font, FontRef, ScaleFont};
use glam::{Affine3A, Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::Canvas;
use super::batch::Batches;
use crate::frame::geometry::Geometry;
use crate::frame::{Instance, Paint};
use crate::image::{Image, MAX_SIDE, Texture, Wrap};
use crate::math::Color;
use crate::mesh::Mesh;

/// Lines of text that are kept as textures between frames.
const KEPT_LINES: usize = 1024;

static WHITE: LazyLock<Arc<Texture>> =
    LazyLock::new(|| Texture::new(Image::from_fn(1, 1, |_, _| [255; 4]), [Wrap::Clamp; 2]));
static SQUARE: LazyLock<Arc<Geometry>> = LazyLock::new(|| {
    let uvs = vec![Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
    let positions = uvs.iter().map(|corner| corner.extend(0.0)).collect();
    Geometry::in_order(&Mesh { uvs, ..Mesh::new(positions, vec![[0, 1, 2], [0, 2, 3]]) })
});

/// Which part of a line of text is at its x.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Align {
    #[default]
    Left,
    Center,
    Right,
}

/// Text is in the colour that [`color`](Self::color) last set, whatever the material, over all viewports and outside them too.
impl Canvas {
    /// Sets the height of a line of text, in pixels, and how it is aligned. It starts as 16, to the left.
    pub fn font(&mut self, pixels: f32, align: Align) -> &mut Self {
        self.pen.font = (pixels, align);
        self
    }

    /// Puts a plate of this colour behind text, so that it reads on anything.
    pub fn text_background(&mut self, color: Option<Color>) -> &mut Self {
        self.pen.text_background = color;
        self
    }

    /// Writes text with its top at this pixel of the canvas. `\n` starts a new line.
    pub fn text(&mut self, x: f32, y: f32, text: &str) -> &mut Self {
        let (height, align) = self.pen.font;
        for (line, row) in text.lines().zip(0u16..=u16::MAX) {
            let texture = line_texture(line, (height * self.density).round().clamp(1.0, 1024.0) as u32);
            let corner = self.to_pixels(Vec2::new(x, y + 1.25 * height * f32::from(row))).as_vec2();
            let shift = (texture.size().x * f32::from(align as u8) / 2.0).round();
            if let Some(color) = self.pen.text_background {
                let margin = (Vec2::new(4.0, 2.0) * self.density).round();
                add_picture(
                    &mut self.captions,
                    &WHITE,
                    corner - Vec2::X * shift - margin,
                    texture.size() + 2.0 * margin,
                    color,
                );
            }
            add_picture(&mut self.captions, &texture, corner - Vec2::X * shift, texture.size(), self.pen.ink);
        }
        self
    }

    /// Writes text level with a point of the model.
    pub fn label(&mut self, at: impl Into<Vec3>, text: &str) -> &mut Self {
        match self.project(at) {
            Some(pixel) => self.text(pixel.x, pixel.y - self.pen.font.0 / 2.0, text),
            None => self,
        }
    }
}

/// Adds a picture to a view that is measured in pixels.
pub fn add_picture(batches: &mut Batches, texture: &Arc<Texture>, corner: Vec2, size: Vec2, tint: Color) {
    let eye_from_model = Affine3A::from_translation(corner.extend(0.0)) * Affine3A::from_scale(size.extend(1.0));
    batches.add_instance(Paint::overlay(texture), &SQUARE, Instance { eye_from_model, tint: tint.to_vec4() });
}

fn line_texture(line: &str, height: u32) -> Arc<Texture> {
    type Lines = FxHashMap<(String, u32), Arc<Texture>>;
    static KEPT: LazyLock<Mutex<Lines>> = LazyLock::new(Mutex::default);
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    if kept.len() > KEPT_LINES {
        kept.clear();
    }
    let make = || {
        Texture::new(rasterize(line, height).unwrap_or_else(|| Image::from_fn(1, 1, |_, _| [0; 4])), [Wrap::Clamp; 2])
    };
    kept.entry((line.into(), height)).or_insert_with(make).clone()
}

/// White letters on a transparent ground.
fn rasterize(line: &str, height: u32) -> Option<Image> {
    // The second has the arrows and signs of mathematics that the first lacks.
    let [usual, spare] =
        [epaint_default_fonts::UBUNTU_LIGHT, epaint_default_fonts::HACK_REGULAR].map(FontRef::try_from_slice);
    let (usual, spare) = (usual.ok()?.into_scaled(height as f32), spare.ok()?.into_scaled(height as f32));
    let (mut glyphs, mut x, mut previous) = (Vec::new(), 1.0, None);
    for letter in line.chars().map(|letter| if letter.is_control() { ' ' } else { letter }) {
        let own = Some(usual.glyph_id(letter)).filter(|id| id.0 != 0);
        x += std::mem::replace(&mut previous, own).zip(own).map_or(0.0, |(previous, id)| usual.kern(previous, id));
        let font = if own.is_some() { &usual } else { &spare };
        let id = font.glyph_id(letter);
        glyphs.extend(font.outline_glyph(id.with_scale_and_position(height as f32, (x, usual.ascent().round()))));
        x += font.h_advance(id);
        if x > MAX_SIDE as f32 {
            break;
        }
    }
    let (width, height) = ((x as u32 + 2).min(MAX_SIDE), height + 1);
    let mut coverage = vec![0.0; (width * height) as usize];
    for glyph in glyphs {
        let corner = glyph.px_bounds().min;
        glyph.draw(|x, y, share| {
            let (x, y) = (x.wrapping_add_signed(corner.x as i32), y.wrapping_add_signed(corner.y as i32));
            if x < width && y < height {
                coverage[(y * width + x) as usize] += share;
            }
        });
    }
    // Blending without gamma thins light letters, so their edges are made a little stronger.
    Some(Image::from_fn(width, height, |x, y| {
        [255, 255, 255, (f32::powf(coverage[(y * width + x) as usize], 0.7) * 255.0) as u8]
    }))
}
