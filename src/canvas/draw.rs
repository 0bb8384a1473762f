//! Retained meshes and plain solids, each drawn as an instance.

use std::sync::{Arc, LazyLock};

use glam::{Affine3A, Quat, Vec3, Vec3A, Vec4};

use super::{Canvas, Mode, Shading, Style};
use crate::frame::geometry::{Geometry, Primitive};
use crate::frame::{Drawable, Instance, Paint, Pass};
use crate::math::Bounds;
use crate::mesh::Mesh;
use crate::model::Material;
use crate::shapes;

/// How many pixels' worth nearer than its face an edge counts, for each pixel of its width.
const EDGE_LIFT: f32 = 2.0;
/// What an edge's colour is of its face's.
pub const EDGE_SHADE: Vec4 = Vec4::new(0.3, 0.3, 0.35, 1.0);

static CUBE: LazyLock<Arc<Geometry>> = LazyLock::new(|| Geometry::in_order(&shapes::cuboid(Vec3::ONE)));
/// Its twelve edges, without the diagonals of its faces.
static CUBE_FRAME: LazyLock<Arc<Geometry>> = LazyLock::new(|| {
    let positions = Bounds { min: Vec3::splat(-0.5), max: Vec3::splat(0.5) }.corners().to_vec();
    let lines = (0..8).flat_map(|from| [1, 2, 4].map(|axis| [from, from | axis])).filter(|[from, to]| from != to);
    Geometry::in_order(&Mesh { positions, lines: lines.collect(), ..Mesh::default() })
});
static BALL: LazyLock<Arc<Geometry>> = LazyLock::new(|| Geometry::in_order(&shapes::sphere(1.0, 40)));
static CYLINDER: LazyLock<Arc<Geometry>> = LazyLock::new(|| Geometry::in_order(&shapes::cylinder(1.0, 1.0, 40)));
static CONE: LazyLock<Arc<Geometry>> = LazyLock::new(|| Geometry::in_order(&shapes::cone(1.0, 1.0, 40)));

/// Ready-made shapes. However many there are of one, they make one draw.
impl Canvas {
    /// Draws a retained mesh.
    pub fn draw(&mut self, drawable: &Drawable) -> &mut Self {
        let matrix = self.eye_from_model();
        let mut parts: Vec<_> = drawable.parts.iter().collect();
        if parts.len() > 1 {
            // From far to near, for those that blend.
            let nearness = |geometry: &Geometry| matrix.transform_point3(geometry.bounds.center()).z;
            parts.sort_by(|a, b| nearness(&a.geometry).total_cmp(&nearness(&b.geometry)));
        }
        for part in parts {
            let own = part.material.as_ref().filter(|_| !self.pen.overrides_materials);
            self.styled(&part.geometry, None, own, matrix);
        }
        self
    }

    /// Draws a box with these sides, about the origin.
    pub fn cuboid(&mut self, x: f32, y: f32, z: f32) -> &mut Self {
        self.styled(&CUBE, Some(&CUBE_FRAME), None, self.eye_from_model() * Affine3A::from_scale(Vec3::new(x, y, z)))
    }

    /// Draws a ball about the origin. Tight highlights on it need [`Shading::Phong`].
    ///
    /// For a coarser or a finer one, make a [`Drawable`] of [`shapes::sphere`].
    pub fn sphere(&mut self, radius: f32) -> &mut Self {
        self.round_solid(&BALL, radius, radius)
    }

    /// Draws a cylinder about the origin, along y.
    pub fn cylinder(&mut self, radius: f32, height: f32) -> &mut Self {
        self.round_solid(&CYLINDER, radius, height)
    }

    /// Draws a cone about the origin, with its tip toward +y.
    pub fn cone(&mut self, radius: f32, height: f32) -> &mut Self {
        self.round_solid(&CONE, radius, height)
    }

    /// Draws a solid that is round about y, stretched across that axis and along it.
    fn round_solid(&mut self, unit: &Arc<Geometry>, across: f32, along: f32) -> &mut Self {
        self.styled(unit, None, None, self.eye_from_model() * Affine3A::from_scale(Vec3::new(across, along, across)))
    }

    /// Draws a solid arrow whose shaft has this radius.
    pub fn arrow(&mut self, from: impl Into<Vec3>, to: impl Into<Vec3>, radius: f32) -> &mut Self {
        let (from, to) = (from.into(), to.into());
        let Some(way) = (to - from).try_normalize() else { return self };
        let (length, head) = (from.distance(to), (8.0 * radius).min(from.distance(to) / 2.0));
        self.push().multiply(Affine3A::from_rotation_translation(Quat::from_rotation_arc(Vec3::Y, way), from));
        self.translate(0.0, (length - head) / 2.0, 0.0).cylinder(radius, length - head);
        self.translate(0.0, length / 2.0, 0.0).cone(2.8 * radius, head).pop()
    }

    /// Draws one line.
    pub fn line(&mut self, from: impl Into<Vec3>, to: impl Into<Vec3>) -> &mut Self {
        self.begin(Mode::Lines).at(from).at(to);
        self
    }

    /// Draws one point.
    pub fn point(&mut self, at: impl Into<Vec3>) -> &mut Self {
        self.begin(Mode::Points).at(at);
        self
    }

    /// Draws what the style asks for of a geometry, whose edges are `frame` if that is given.
    fn styled(
        &mut self,
        geometry: &Arc<Geometry>,
        frame: Option<&Arc<Geometry>>,
        own: Option<&Arc<Material>>,
        eye_from_model: Affine3A,
    ) -> &mut Self {
        let (material, tint) = own.map_or((&self.pen.material, self.pen.tint), |own| (own, Vec4::ONE));
        let vertex_colors = !self.pen.overrides_materials;
        let paint =
            Paint { vertex_colors, ..self.paint(material, tint.w < 1.0 || (vertex_colors && geometry.is_translucent)) };
        let instance = Instance { eye_from_model, tint };
        let edges = || frame.cloned().unwrap_or_else(|| geometry.edges());
        let (lines, points) = (self.pen.line_width * self.density, self.pen.point_size * self.density);

        if geometry.primitive == Primitive::Strokes {
            let is_points =
                geometry.pages.first().and_then(|page| page.primitives.first()).is_some_and(|[a, b, _]| a == b);
            self.batches.add_instance(
                Paint { width: if is_points { points } else { lines }, ..paint },
                geometry,
                instance,
            );
            return self;
        }
        match self.pen.style {
            Style::Wire => self.batches.add_instance(Paint { width: lines, ..paint }, &edges(), instance),
            Style::Points => {
                self.batches.add_instance(Paint { width: points, ..paint }, &frame.unwrap_or(geometry).dots(), instance)
            }
            Style::Solid | Style::Edges => {
                let edge_paint = (self.pen.style == Style::Edges).then(|| edge_paint(paint.clone(), lines));
                let mut faces = if self.pen.shading == Shading::Flat { geometry.faceted() } else { geometry.clone() };
                if paint.pass == Pass::Blended && paint.without.is_none() {
                    faces = faces.back_to_front(self.toward_eye(geometry, eye_from_model));
                }
                self.batches.add_instance(paint, &faces, instance);
                if let Some(paint) = edge_paint {
                    self.batches.add_instance(paint, &edges(), Instance { tint: tint * EDGE_SHADE, ..instance });
                }
            }
        }
        self
    }

    /// The direction in a model's own coordinates along which its points come nearer to the eye.
    fn toward_eye(&self, geometry: &Geometry, eye_from_model: Affine3A) -> Vec3A {
        let is_parallel = self.clip_from_eye().z_axis.w == 0.0;
        let way =
            if is_parallel { Vec3A::Z } else { -eye_from_model.transform_point3a(geometry.bounds.center().into()) };
        eye_from_model.matrix3.transpose() * way
    }
}

pub fn edge_paint(face: Paint, width: f32) -> Paint {
    Paint { width, lift: face.lift + EDGE_LIFT * width, ..face }
}
