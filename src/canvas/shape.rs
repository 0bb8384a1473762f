//! Shapes given vertex by vertex, as between OpenGL's `glBegin` and `glEnd`.

use glam::{Vec2, Vec3};

use super::draw::{EDGE_SHADE, edge_paint};
use super::{Canvas, Shading, Style, crossing};
use crate::frame::Paint;
use crate::frame::geometry::facets;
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

impl Mode {
    /// The vertices of each point, line or face that `count` vertices make; none if some would be left over.
    fn groups(self, count: u32) -> Option<Vec<Vec<u32>>> {
        let (least, step) = match self {
            Self::Points => (1, 1),
            Self::Lines => (2, 2),
            Self::LineStrip | Self::LineLoop => (2, 1),
            Self::Triangles => (3, 3),
            Self::TriangleStrip | Self::TriangleFan | Self::Polygon => (3, 1),
            Self::Quads => (4, 4),
            Self::QuadStrip => (4, 2),
        };
        let last = count.checked_sub(least).filter(|last| last % step == 0)?;
        let group = |i: u32| match self {
            Self::TriangleStrip if i % 2 == 1 => vec![i + 1, i, i + 2],
            Self::TriangleFan => vec![0, i + 1, i + 2],
            Self::QuadStrip => vec![i, i + 1, i + 3, i + 2],
            _ => (i..i + least).collect(),
        };
        let groups = (0..=last).step_by(step as usize).map(group);
        Some(match self {
            Self::Polygon => vec![(0..count).collect()],
            Self::LineLoop => groups.chain([vec![count - 1, 0]]).collect(),
            _ => groups.collect(),
        })
    }
}

/// A shape that is taking vertices. It is drawn when it is dropped, and the canvas can do nothing else until then.
pub struct Shape<'a> {
    canvas: &'a mut Canvas,
    mode: Mode,
    vertices: Mesh,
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
        Shape { canvas: self, mode, vertices: Mesh::default(), normal: Vec3::ZERO, uv: Vec2::ZERO }
    }
}

impl Shape<'_> {
    /// Adds a vertex, with the current colour, normal and place in the texture.
    pub fn vertex(&mut self, x: f32, y: f32, z: f32) -> &mut Self {
        self.at([x, y, z])
    }

    /// The same from a vector or an array.
    pub fn at(&mut self, position: impl Into<Vec3>) -> &mut Self {
        self.vertices.positions.push(position.into());
        self.vertices.normals.push(self.normal);
        self.vertices.colors.push(Color::from(self.canvas.pen.tint).to_bytes());
        if self.canvas.pen.material.texture.is_some() {
            self.vertices.uvs.push(self.uv);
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
        let mut vertices = std::mem::take(&mut self.vertices);
        let count = vertices.positions.len();
        match (self.mode.groups(count as u32), vertices.check()) {
            _ if count == 0 => {}
            (None, _) => {
                _ = self.canvas.misused(format!("{count} vertices do not make whole shapes in `Mode::{:?}`", self.mode))
            }
            (_, Err(_)) => _ = self.canvas.misused("a vertex has a number that is not finite"),
            (Some(groups), Ok(())) => {
                if vertices.normals.contains(&Vec3::ZERO) {
                    vertices.normals.clear();
                }
                self.canvas.add_shape(vertices, &groups);
            }
        }
    }
}

impl Drop for Shape<'_> {
    fn drop(&mut self) {
        self.end();
    }
}

impl Canvas {
    fn add_shape(&mut self, mut mesh: Mesh, groups: &[Vec<u32>]) {
        let is_translucent = mesh.colors.iter().any(|color| color[3] < 255);
        let paint = Paint { without: None, ..self.paint(&self.pen.material, is_translucent) };
        let (lines, points) = (self.pen.line_width * self.density, self.pen.point_size * self.density);
        match (groups[0].len(), self.pen.style) {
            (1, _) | (3.., Style::Points) => {
                mesh.points = (0..mesh.positions.len() as u32).collect();
                self.add_in_place(Paint { width: points, ..paint }, mesh);
            }
            (2, _) | (_, Style::Wire) => {
                self.add_in_place(Paint { width: lines, ..paint }, Mesh { lines: sides(groups), ..mesh })
            }
            (_, style) => {
                let frame = (style == Style::Edges).then(|| Mesh { lines: sides(groups), ..mesh.clone() });
                groups.iter().for_each(|face| fill(&mut mesh, face));
                let is_faceted = mesh.normals.is_empty() || self.pen.shading == Shading::Flat;
                self.add_in_place(paint.clone(), if is_faceted { facets(&mesh) } else { mesh });
                if let Some(mut frame) = frame {
                    let shaded =
                        |color: [u8; 4]| Color::from(Color::from_bytes(color).to_vec4() * EDGE_SHADE).to_bytes();
                    frame.colors.iter_mut().for_each(|color| *color = shaded(*color));
                    self.add_in_place(edge_paint(paint, lines), frame);
                }
            }
        }
    }

    /// Moves a mesh to the eye's space, where shapes under different matrices can share a draw.
    fn add_in_place(&mut self, paint: Paint, mut mesh: Mesh) {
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

/// Each line, or each side of each face.
fn sides(groups: &[Vec<u32>]) -> Vec<[u32; 2]> {
    let closing = groups.iter().filter(|group| group.len() > 2).map(|face| [face[face.len() - 1], face[0]]);
    groups.iter().flat_map(|group| group.array_windows().copied()).chain(closing).collect()
}

fn fill(mesh: &mut Mesh, face: &[u32]) {
    if !crossing::fill_if_crossed(mesh, face) {
        let corners: Vec<Vec3> = face.iter().map(|&vertex| mesh.positions[vertex as usize]).collect();
        polygon::triangulate(&corners, |triangle| mesh.triangles.push(triangle.map(|corner| face[corner])));
    }
}
