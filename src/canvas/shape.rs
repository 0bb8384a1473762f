//! Shapes given vertex by vertex, as between OpenGL's `glBegin` and `glEnd`.

use glam::{Vec2, Vec3};

use super::draw::{EDGE_SHADE, edge_paint};
use super::{Canvas, Shading, Style, crossing};
use crate::frame::Paint;
use crate::math::{Color, cofactors};
use crate::mesh::{Mesh, polygon};

/// What a run of vertices makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// A dot at each.
    Points,
    /// A line for each two.
    Lines,
    /// A line from each to the next.
    LineStrip,
    /// The same, and back to the first.
    LineLoop,
    /// A triangle for each three.
    Triangles,
    /// A triangle for each with the two before it.
    TriangleStrip,
    /// A triangle for each with the one before it and the first.
    TriangleFan,
    /// A quadrilateral for each four.
    Quads,
    /// A quadrilateral for each two with the two before them.
    QuadStrip,
    /// One flat polygon. It may be concave, and where it crosses itself the even-odd rule says what is inside.
    Polygon,
}

/// The points, lines or faces that a run of vertices makes.
#[derive(Clone, Copy)]
struct Groups {
    mode: Mode,
    count: u32,
    /// How many vertices the first takes, and how many more each of the others.
    least: u32,
    step: u32,
}

impl Groups {
    /// None if some vertices would be left over.
    fn new(mode: Mode, count: u32) -> Option<Self> {
        let (least, step) = match mode {
            Mode::Points => (1, 1),
            Mode::Lines => (2, 2),
            Mode::LineStrip | Mode::LineLoop => (2, 1),
            Mode::Triangles => (3, 3),
            Mode::TriangleStrip | Mode::TriangleFan => (3, 1),
            Mode::Quads => (4, 4),
            Mode::QuadStrip => (4, 2),
            Mode::Polygon => (count.max(3), 1),
        };
        (count.checked_sub(least)? % step == 0).then_some(Self { mode, count, least, step })
    }

    /// Calls `group` with the vertices of each.
    fn for_each(self, mut group: impl FnMut(&[u32])) {
        for i in (0..=self.count - self.least).step_by(self.step as usize) {
            match self.mode {
                Mode::TriangleStrip if i % 2 == 1 => group(&[i + 1, i, i + 2]),
                Mode::TriangleFan => group(&[0, i + 1, i + 2]),
                Mode::QuadStrip => group(&[i, i + 1, i + 3, i + 2]),
                Mode::Polygon => group(&Vec::from_iter(0..self.count)),
                _ => group(&[i, i + 1, i + 2, i + 3][..self.least as usize]),
            }
        }
        if self.mode == Mode::LineLoop {
            group(&[self.count - 1, 0]);
        }
    }

    /// Adds each line, or each side of each face.
    fn add_sides(self, lines: &mut Vec<[u32; 2]>) {
        self.for_each(|group| {
            lines.extend(group.array_windows::<2>());
            if let [first, _, .., last] = *group {
                lines.push([last, first]);
            }
        });
    }
}

/// What shapes are built in, kept from one to the next: allocating would take longer than all the rest of a small one.
#[derive(Default)]
pub(super) struct Scratch {
    vertices: Mesh,
    facets: Mesh,
}

/// A shape that is taking vertices. It is drawn when it is dropped, and the canvas can do nothing else until then.
pub struct Shape<'a> {
    canvas: &'a mut Canvas,
    mode: Mode,
    normal: Vec3,
    uv: Vec2,
}

impl Canvas {
    /// Starts a shape. Its faces are filled or framed as the [`style`](Self::style) says.
    ///
    /// ```
    /// use torno::{Canvas, Color, Mode};
    ///
    /// let mut canvas = Canvas::new(200, 200);
    /// canvas.begin(Mode::Triangles)
    ///     .color(Color::RED).vertex(-80.0, -60.0, 0.0)
    ///     .color(Color::GREEN).vertex(80.0, -60.0, 0.0)
    ///     .color(Color::BLUE).vertex(0.0, 80.0, 0.0);
    /// assert_eq!(canvas.finish()?.to_model().mesh.triangles.len(), 1);
    /// # Ok::<(), torno::Error>(())
    /// ```
    pub fn begin(&mut self, mode: Mode) -> Shape<'_> {
        Shape { canvas: self, mode, normal: Vec3::ZERO, uv: Vec2::ZERO }
    }
}

impl Shape<'_> {
    /// Adds a vertex, with the current colour, normal and place in the texture.
    pub fn vertex(&mut self, x: f32, y: f32, z: f32) -> &mut Self {
        self.at([x, y, z])
    }

    /// The same from a vector or an array.
    pub fn at(&mut self, position: impl Into<Vec3>) -> &mut Self {
        let Canvas { scratch: Scratch { vertices, .. }, pen, .. } = self.canvas;
        vertices.positions.push(position.into());
        vertices.normals.push(self.normal);
        vertices.colors.push(Color::from(pen.tint).to_bytes());
        if pen.material.texture.is_some() {
            vertices.uvs.push(self.uv);
        }
        self
    }

    /// Sets the normal of the vertices that follow. With none, a face has its own, and lines and points are not lit.
    pub fn normal(&mut self, normal: impl Into<Vec3>) -> &mut Self {
        self.normal = normal.into();
        self
    }

    /// Sets the canvas's colour, for the vertices that follow.
    pub fn color(&mut self, color: Color) -> &mut Self {
        self.canvas.color(color);
        self
    }

    /// Sets the place in the texture of the vertices that follow. (0, 0) is its top left.
    pub fn uv(&mut self, u: f32, v: f32) -> &mut Self {
        self.uv = Vec2::new(u, v);
        self
    }

    /// Draws the shape now. Further vertices start another.
    pub fn end(&mut self) {
        let mut scratch = std::mem::take(&mut self.canvas.scratch);
        let count = scratch.vertices.positions.len();
        match (Groups::new(self.mode, count as u32), scratch.vertices.check()) {
            _ if count == 0 => {}
            (None, _) => {
                _ = self.canvas.misused(format!("{count} vertices do not make whole shapes in `Mode::{:?}`", self.mode))
            }
            (_, Err(_)) => _ = self.canvas.misused("a vertex has a number that is not finite"),
            (Some(groups), Ok(())) => self.canvas.add_shape(&mut scratch, groups),
        }
        scratch.vertices.clear();
        self.canvas.scratch = scratch;
    }
}

impl Drop for Shape<'_> {
    fn drop(&mut self) {
        self.end();
    }
}

impl Canvas {
    fn add_shape(&mut self, Scratch { vertices: mesh, facets }: &mut Scratch, groups: Groups) {
        if mesh.normals.contains(&Vec3::ZERO) {
            mesh.normals.clear();
        }
        let is_translucent = mesh.colors.iter().any(|color| color[3] < 255);
        let paint = Paint { without: None, ..self.paint(&self.pen.material, is_translucent) };
        let (lines, points) = (self.pen.line_width * self.density, self.pen.point_size * self.density);
        match (groups.least, self.pen.style) {
            (1, _) | (3.., Style::Points) => {
                mesh.points.extend(0..groups.count);
                self.add_in_place(&Paint { width: points, ..paint }, mesh);
            }
            (2, _) | (_, Style::Wire) => {
                groups.add_sides(&mut mesh.lines);
                self.add_in_place(&Paint { width: lines, ..paint }, mesh)
            }
            (_, style) => {
                let frame = (style == Style::Edges).then(|| mesh.clone());
                groups.for_each(|face| fill(mesh, face));
                let is_faceted = mesh.normals.is_empty() || self.pen.shading == Shading::Flat;
                self.add_in_place(&paint, if is_faceted { facets.set_to_facets(mesh) } else { mesh });
                if let Some(mut frame) = frame {
                    let shaded =
                        |color: [u8; 4]| Color::from(Color::from_bytes(color).to_vec4() * EDGE_SHADE).to_bytes();
                    frame.colors.iter_mut().for_each(|color| *color = shaded(*color));
                    groups.add_sides(&mut frame.lines);
                    self.add_in_place(&edge_paint(paint, lines), &mut frame);
                }
            }
        }
    }

    /// Moves a mesh to the eye's space, where shapes under different matrices can share a draw.
    fn add_in_place(&mut self, paint: &Paint, mesh: &mut Mesh) {
        let matrix = self.eye_from_model();
        let sign = matrix.matrix3.determinant().signum();
        let normal_matrix = cofactors(matrix.matrix3) * sign;
        mesh.positions.iter_mut().for_each(|position| *position = matrix.transform_point3(*position));
        mesh.normals.iter_mut().for_each(|normal| *normal = (normal_matrix * *normal).normalize_or_zero());
        if sign < 0.0 {
            mesh.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        if !mesh.is_empty() && mesh.positions.iter().all(|position| position.is_finite()) {
            self.batches.add_loose(paint, mesh);
        }
    }
}

fn fill(mesh: &mut Mesh, face: &[u32]) {
    match *face {
        [a, b, c] => mesh.triangles.push([a, b, c]),
        [a, b, c, d] if polygon::turns_one_way(&[a, b, c, d].map(|vertex| mesh.positions[vertex as usize])) => {
            mesh.triangles.extend([[a, b, c], [a, c, d]])
        }
        _ if crossing::fill_if_crossed(mesh, face) => {}
        _ => {
            let corners: Vec<Vec3> = face.iter().map(|&vertex| mesh.positions[vertex as usize]).collect();
            polygon::triangulate(&corners, |triangle| mesh.triangles.push(triangle.map(|corner| face[corner])));
        }
    }
}
