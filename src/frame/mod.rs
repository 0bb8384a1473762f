//! What is drawn, as plain data. A [`Frame`] is all that a back end sees, so the two cannot drift apart.

mod cluster;
pub(crate) mod cull;
mod drawable;
mod export;
pub(crate) mod geometry;
pub(crate) mod lighting;
mod order;

use std::sync::Arc;

pub use drawable::{Drawable, Hit};
use geometry::{Geometry, Primitive};
use glam::{Affine3A, Mat3A, Mat4, UVec2, Vec2, Vec4};
use lighting::Lighting;
pub use lighting::{Light, MAX_LIGHTS, Place, Spot};

use crate::fire::Fire;
use crate::image::Texture;
use crate::math::{Color, HalfSpace, Rect, cofactors};
use crate::model::Material;

/// A finished picture that is yet to be drawn. A [`Canvas`](crate::Canvas) records one, and a
/// [`Renderer`](crate::Renderer) draws it.
#[derive(Clone, Debug)]
pub struct Frame {
    pub(crate) size: UVec2,
    /// Drawn one over another, on a transparent start.
    pub(crate) views: Vec<View>,
}

impl Frame {
    /// Pixels across and down.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// How many batches a back end is given. Copies of one mesh, and runs of polygons, each make one.
    pub fn batches(&self) -> usize {
        self.views.iter().map(|view| view.draws.len()).sum()
    }

    /// The fires that it shows, in order.
    pub(crate) fn fires(&self) -> impl Iterator<Item = Fire> {
        self.views
            .iter()
            .filter_map(|view| if let Some(Backdrop::Fire(fire)) = view.backdrop { Some(fire) } else { None })
    }
}

/// What fills a viewport before anything is drawn in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Backdrop {
    /// One colour, which may be transparent.
    Color(Color),
    /// From the colour at the top to that at the bottom.
    Gradient(Color, Color),
    /// A fire, stretched to fit. The back end keeps its cells from one frame to the next.
    Fire(Fire),
}

impl Backdrop {
    /// The colours at its top and bottom.
    pub(crate) fn ends(self) -> [Color; 2] {
        match self {
            Self::Color(color) => [color; 2],
            Self::Gradient(top, bottom) => [top, bottom],
            Self::Fire(_) => [Color::BLACK; 2],
        }
    }
}

impl From<Color> for Backdrop {
    fn from(color: Color) -> Self {
        Self::Color(color)
    }
}

impl From<Fire> for Backdrop {
    fn from(fire: Fire) -> Self {
        Self::Fire(fire)
    }
}

/// A part of the picture with its own projection and depth buffer.
#[derive(Clone, Debug)]
pub(crate) struct View {
    /// Not empty, and inside the frame.
    pub rect: Rect,
    pub backdrop: Option<Backdrop>,
    pub clip_from_eye: Mat4,
    /// The opaque ones come first.
    pub draws: Vec<Draw>,
}

impl View {
    /// The part of a viewport that lies in a frame of this size, if any does and there is something to draw.
    pub fn new(frame: UVec2, viewport: Rect, clip_from_eye: Mat4, draws: Vec<Draw>) -> Option<Self> {
        let rect = viewport.intersect(Rect::of_size(frame));
        let size = rect.size().as_vec2();
        let offset = ((viewport.min - rect.min) + (viewport.max - rect.max)).as_vec2() / size;
        let scale = viewport.size().as_vec2() / size;
        let crop =
            Mat4::from_cols(Vec4::X * scale.x, Vec4::Y * scale.y, Vec4::Z, Vec4::new(offset.x, -offset.y, 0.0, 1.0));
        (!rect.is_empty() && !draws.is_empty()).then(|| Self {
            rect,
            backdrop: None,
            clip_from_eye: crop * clip_from_eye,
            draws,
        })
    }

    pub fn is_background(&self) -> bool {
        self.draws.iter().all(|draw| draw.paint.pass == Pass::Overlay)
    }

    pub fn half_size(&self) -> Vec2 {
        self.rect.size().as_vec2() / 2.0
    }

    /// The scale and shift from -1..1 to the frame's pixels.
    pub fn pixel_from_clip(&self) -> [Vec2; 2] {
        [self.half_size() * Vec2::new(1.0, -1.0), self.rect.min.as_vec2() + self.half_size()]
    }

    /// The projection for one draw, which may lift it toward the eye without moving it on the screen.
    pub fn projection_for(&self, draw: &Draw) -> Mat4 {
        let matrix = self.clip_from_eye;
        // The size of a pixel: a length in a parallel projection, and a share of the distance in perspective.
        let lift = draw.paint.lift / (matrix.y_axis.y.abs() * self.half_size().y);
        let depth = Vec4::Z * (1.0 - lift * matrix.z_axis.w);
        Mat4::from_cols(Vec4::X, Vec4::Y, depth, Vec4::W + Vec4::Z * lift * matrix.z_axis.z) * matrix
    }

    /// The inverse transpose, but for its scale.
    ///
    /// A mirror makes a triangle's front its back, which is lit by the opposite normal, so it reverses this too.
    pub fn normal_matrix(&self, draw: &Draw, instance: &Instance) -> Mat3A {
        let matrix = instance.eye_from_model.matrix3;
        let sign = match draw.geometry.primitive {
            Primitive::Triangles => (self.clip_from_eye.x_axis.x * self.clip_from_eye.y_axis.y).signum(),
            Primitive::Strokes => matrix.determinant().signum(),
        };
        cofactors(matrix) * sign
    }
}

/// Copies of one geometry in one paint.
#[derive(Clone, Debug)]
pub(crate) struct Draw {
    pub geometry: Arc<Geometry>,
    pub paint: Paint,
    pub instances: Vec<Instance>,
}

impl Draw {
    /// Lines and points are lit only if they have normals.
    pub fn lighting(&self) -> Option<&Lighting> {
        self.paint.lighting.as_deref().filter(|_| self.geometry.has_normals)
    }

    pub fn uses_vertex_colors(&self) -> bool {
        self.paint.vertex_colors && self.geometry.has_colors
    }

    pub fn texture(&self) -> Option<&Arc<Texture>> {
        self.paint.material.texture.as_ref().filter(|_| self.geometry.has_uvs)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Instance {
    pub eye_from_model: Affine3A,
    /// Multiplies the material's ambient and diffuse colours and its opacity, as a vertex's colour does.
    pub tint: Vec4,
}

/// Everything about a draw but its shape and its places.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Paint {
    pub material: Arc<Material>,
    /// Without it, the colour is the material's diffuse one.
    pub lighting: Option<Arc<Lighting>>,
    pub per_pixel: bool,
    pub vertex_colors: bool,
    /// Takes the place of the ambient and diffuse colours on the back of a lit triangle.
    pub back: Option<Color>,
    pub pass: Pass,
    /// Of lines and points, in pixels.
    pub width: f32,
    /// How many pixels' worth nearer it counts in the depth test, so that edges show on their faces.
    pub lift: f32,
    /// Clusters that reach into this are left out.
    pub without: Option<HalfSpace>,
    /// Undoes the camera, for a frame that is saved as a mesh.
    pub world_from_eye: Affine3A,
}

impl Paint {
    /// A texture as it is, over everything.
    pub fn overlay(texture: &Arc<Texture>) -> Self {
        Self {
            material: Arc::new(Material { texture: Some(texture.clone()), ..Material::default() }),
            lighting: None,
            per_pixel: false,
            vertex_colors: true,
            back: None,
            pass: Pass::Overlay,
            width: 0.0,
            lift: 0.0,
            without: None,
            world_from_eye: Affine3A::IDENTITY,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Pass {
    /// The nearest wins, and of equals the last.
    Opaque,
    /// Blends in order over what is behind it.
    Blended,
    /// Blends in order over everything.
    Overlay,
}
