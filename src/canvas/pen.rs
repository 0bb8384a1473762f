//! The colour, material, style and lights that the next shape is drawn with.

use std::sync::Arc;

use glam::{Vec3, Vec4};

use super::{Align, Canvas};
use crate::frame::lighting::{Lamp, Lighting};
use crate::frame::{Light, MAX_LIGHTS, Paint, Pass};
use crate::image::Texture;
use crate::math::{Color, HalfSpace};
use crate::model::Material;
use crate::names::named;

named! {
    /// What is drawn of a surface.
    #[derive(Default)]
    pub enum Style: "style" {
        /// Its faces.
        #[default]
        Solid = "solid",
        /// Its faces, with their edges in a darker shade.
        Edges = "edges",
        /// Its edges alone.
        Wire = "wire",
        /// Its vertices alone.
        Points = "points",
    }
}

named! {
    /// Where light is worked out.
    #[derive(Default)]
    pub enum Shading: "shading" {
        /// At each vertex, with one normal for each face. Under directional lights, a face has one colour.
        Flat = "flat",
        /// At each vertex, and blended between them.
        #[default]
        Gouraud = "gouraud",
        /// At each pixel.
        Phong = "phong",
    }
}

#[derive(Clone)]
pub struct Pen {
    /// White after `color`, which sets the tint instead: shapes that differ only in tint share a draw.
    pub material: Arc<Material>,
    pub tint: Vec4,
    pub overrides_materials: bool,
    pub style: Style,
    pub shading: Shading,
    pub is_lit: bool,
    pub lighting: Arc<Lighting>,
    pub back: Option<Color>,
    pub line_width: f32,
    pub point_size: f32,
    pub ink: Color,
    pub font: (f32, Align),
    pub text_background: Option<Color>,
    pub lift: f32,
    pub without: Option<HalfSpace>,
}

impl Default for Pen {
    fn default() -> Self {
        Self {
            material: Arc::new(Material { specular: Color::BLACK, ..Material::default() }),
            tint: Color::gray(0.8).to_vec4(),
            overrides_materials: false,
            style: Style::default(),
            shading: Shading::default(),
            is_lit: true,
            lighting: Arc::new(Lighting {
                ambient: Vec3::splat(0.2),
                lamps: vec![Lamp::new(Light::directional(Vec3::Z))],
            }),
            back: None,
            line_width: 1.0,
            point_size: 3.0,
            ink: Color::gray(0.8),
            font: (16.0, Align::Left),
            text_background: None,
            lift: 0.0,
            without: None,
        }
    }
}

/// How things look.
impl Canvas {
    /// The paint for a material, which blends if the material or the shape's own colours let anything through.
    pub(super) fn paint(&self, material: &Arc<Material>, is_translucent: bool) -> Paint {
        let blends = is_translucent
            || material.diffuse.a < 1.0
            || material.texture.as_ref().is_some_and(|texture| !texture.is_opaque());
        Paint {
            material: material.clone(),
            lighting: self.pen.is_lit.then(|| self.pen.lighting.clone()),
            per_pixel: self.pen.shading == Shading::Phong,
            vertex_colors: true,
            back: self.pen.back,
            pass: if blends { Pass::Blended } else { Pass::Opaque },
            width: 0.0,
            lift: self.pen.lift,
            without: self.pen.without,
            world_from_eye: self.world_from_eye,
        }
    }

    /// Sets the material's ambient and diffuse colours together, and the colour of text. The highlights stay.
    ///
    /// With an alpha below 1, shapes blend.
    pub fn color(&mut self, color: Color) -> &mut Self {
        if [self.pen.material.ambient, self.pen.material.diffuse] != [Color::WHITE; 2] {
            let material = Arc::make_mut(&mut self.pen.material);
            (material.ambient, material.diffuse) = (Color::WHITE, Color::WHITE);
        }
        (self.pen.tint, self.pen.ink) = (color.to_vec4(), color);
        self
    }

    /// Sets the whole material.
    ///
    /// ```
    /// # use torno::{Canvas, Material};
    /// Canvas::new(99, 99).material(&"gold".parse::<Material>()?).sphere(40.0);
    /// # Ok::<(), torno::Error>(())
    /// ```
    pub fn material(&mut self, material: &Material) -> &mut Self {
        (self.pen.material, self.pen.tint) = (Arc::new(material.clone()), Vec4::ONE);
        self
    }

    /// Sets the material's texture, or takes it away.
    pub fn texture(&mut self, texture: Option<&Arc<Texture>>) -> &mut Self {
        Arc::make_mut(&mut self.pen.material).texture = texture.cloned();
        self
    }

    /// Whether a [`Drawable`](crate::Drawable) takes the canvas's material in place of its own materials and colours.
    pub fn override_materials(&mut self, overrides: bool) -> &mut Self {
        self.pen.overrides_materials = overrides;
        self
    }

    /// Gives the backs of lit faces a colour of their own.
    pub fn back_color(&mut self, color: Option<Color>) -> &mut Self {
        self.pen.back = color;
        self
    }

    /// Fills what follows, or frames it, or both, or draws just its vertices.
    pub fn style(&mut self, style: Style) -> &mut Self {
        self.pen.style = style;
        self
    }

    /// Sets where light is worked out.
    pub fn shading(&mut self, shading: Shading) -> &mut Self {
        self.pen.shading = shading;
        self
    }

    /// Sets the width of lines, in pixels.
    pub fn line_width(&mut self, pixels: f32) -> &mut Self {
        self.pen.line_width = stroke_width(pixels);
        self
    }

    /// Sets the side of the square that a point is drawn as, in pixels.
    pub fn point_size(&mut self, pixels: f32) -> &mut Self {
        self.pen.point_size = stroke_width(pixels);
        self
    }

    /// Lets what follows win over surfaces that are up to this many pixels' worth nearer, as a line on a face should.
    pub fn lift(&mut self, pixels: f32) -> &mut Self {
        self.pen.lift = pixels;
        self
    }

    /// Leaves out the clusters of a drawable that reach into one side of a plane, in its own coordinates.
    #[cfg(feature = "cli")]
    pub(crate) fn without(&mut self, side: Option<HalfSpace>) -> &mut Self {
        self.pen.without = side;
        self
    }

    /// Switches lighting on or off. Off, a shape has just its colour.
    pub fn lighting(&mut self, on: bool) -> &mut Self {
        self.pen.is_lit = on;
        self
    }

    /// Replaces the lights with up to eight, placed by the current matrix and camera: so set the camera first.
    pub fn lights(&mut self, lights: &[Light]) -> &mut Self {
        Arc::make_mut(&mut self.pen.lighting).lamps.clear();
        lights.iter().fold(self, |canvas, light| canvas.add_light(*light))
    }

    /// Adds one light to those that are on, the first headlight among them. [`lights`](Self::lights) replaces that.
    pub fn add_light(&mut self, light: Light) -> &mut Self {
        if self.pen.lighting.lamps.len() == MAX_LIGHTS {
            return self.misused(format!("no more than {MAX_LIGHTS} lights can be on at once"));
        }
        if let Err(error) = light.check() {
            return self.misused(error);
        }
        let lamp = Lamp::new(light.transformed(self.eye_from_model()));
        Arc::make_mut(&mut self.pen.lighting).lamps.push(lamp);
        self
    }

    /// Sets the scene's ambient light, which starts as a grey of 0.2.
    pub fn ambient(&mut self, color: Color) -> &mut Self {
        Arc::make_mut(&mut self.pen.lighting).ambient = color.to_vec3();
        self
    }
}

/// What is not a number, like what is negative, draws nothing.
fn stroke_width(pixels: f32) -> f32 {
    if pixels > 0.0 { pixels.min(4096.0) } else { 0.0 }
}
