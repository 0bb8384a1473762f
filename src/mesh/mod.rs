//! Indexed geometry, with its normals, topology and measures.

pub(crate) mod normals;
pub(crate) mod polygon;
pub(crate) mod reindex;
pub mod topology;
pub mod weld;

use glam::{Vec2, Vec3};

use crate::math::Bounds;
use crate::{Error, Result};

/// Vertices, and the triangles, lines and points that join them.
///
/// `normals`, `colors` and `uvs` are each empty or as long as `positions`. Where one of them changes abruptly, several
/// vertices share a position.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// Where each vertex is.
    pub positions: Vec<Vec3>,
    /// Unit normals. A zero one is worked out from the triangles when the mesh is drawn, as all are if there are none.
    pub normals: Vec<Vec3>,
    /// Red, green, blue and opacity as a screen shows them. They multiply the material's ambient and diffuse colours.
    pub colors: Vec<[u8; 4]>,
    /// Places in a texture, with (0, 0) at its top left.
    pub uvs: Vec<Vec2>,
    /// Corners anticlockwise, seen from the front.
    pub triangles: Vec<[u32; 3]>,
    /// The two ends of each line segment.
    pub lines: Vec<[u32; 2]>,
    /// Vertices that are drawn as dots.
    pub points: Vec<u32>,
}

impl Mesh {
    /// A mesh of plain triangles.
    pub fn new(positions: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Self {
        Self { positions, triangles, ..Self::default() }
    }

    /// The box round every vertex.
    pub fn bounds(&self) -> Bounds {
        Bounds::of(&self.positions)
    }

    /// Whether it has no triangle, line or point.
    pub fn is_empty(&self) -> bool {
        self.triangles.is_empty() && self.lines.is_empty() && self.points.is_empty()
    }

    /// The positions of a triangle's corners.
    #[inline]
    pub fn corners(&self, [a, b, c]: [u32; 3]) -> [Vec3; 3] {
        [self.positions[a as usize], self.positions[b as usize], self.positions[c as usize]]
    }

    /// Adds another mesh. Where only one of the two has an attribute, the other's vertices get a neutral value.
    pub fn append(&mut self, other: &Self) {
        fn join<T: Copy>(ours: &mut Vec<T>, theirs: &[T], counts: [usize; 2], neutral: T) {
            if !ours.is_empty() || !theirs.is_empty() {
                ours.resize(counts[0], neutral);
                ours.extend_from_slice(theirs);
                ours.resize(counts[0] + counts[1], neutral);
            }
        }
        let counts = [self.positions.len(), other.positions.len()];
        join(&mut self.normals, &other.normals, counts, Vec3::ZERO);
        join(&mut self.colors, &other.colors, counts, [255; 4]);
        join(&mut self.uvs, &other.uvs, counts, Vec2::ZERO);
        let shift = |vertex: u32| vertex + counts[0] as u32;
        self.positions.extend_from_slice(&other.positions);
        self.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(shift)));
        self.lines.extend(other.lines.iter().map(|line| line.map(shift)));
        self.points.extend(other.points.iter().copied().map(shift));
    }

    /// Empties it, and keeps its room.
    pub(crate) fn clear(&mut self) {
        self.positions.clear();
        self.normals.clear();
        self.colors.clear();
        self.uvs.clear();
        self.triangles.clear();
        self.lines.clear();
        self.points.clear();
    }

    /// Becomes another mesh's triangles, each on three vertices of its own with the face's normal.
    pub(crate) fn set_to_facets(&mut self, other: &Self) -> &mut Self {
        fn spread<T: Copy>(to: &mut Vec<T>, values: &[T], corners: &[u32]) {
            if !values.is_empty() {
                to.extend(corners.iter().map(|&vertex| values[vertex as usize]));
            }
        }
        self.clear();
        let corners = other.triangles.as_flattened();
        spread(&mut self.positions, &other.positions, corners);
        spread(&mut self.colors, &other.colors, corners);
        spread(&mut self.uvs, &other.uvs, corners);
        let normal = |corners: &[Vec3; 3]| [polygon::area_vector(corners).normalize_or_zero().as_vec3(); 3];
        self.normals.extend(self.positions.as_chunks().0.iter().flat_map(normal));
        self.triangles.extend((0..other.triangles.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]));
        self
    }

    /// Checks what the rest of torno relies on: lengths that agree, finite numbers, and indices in range.
    pub fn check(&self) -> Result<()> {
        let count = self.positions.len();
        let fault = |cause: &str| Err(Error::invalid(format!("the mesh has {cause}")));
        if [self.normals.len(), self.colors.len(), self.uvs.len()].iter().any(|&length| length != 0 && length != count)
        {
            return fault("normals, colours or texture coordinates for only some of its vertices");
        }
        let numbers: [&[f32]; 3] = [
            bytemuck::cast_slice(&self.positions),
            bytemuck::cast_slice(&self.normals),
            bytemuck::cast_slice(&self.uvs),
        ];
        if !numbers.iter().all(|list| list.iter().fold(true, |finite, number| finite & number.is_finite())) {
            return fault("a number that is not finite");
        }
        let indices = [self.triangles.as_flattened(), self.lines.as_flattened(), &self.points];
        if indices.iter().filter_map(|list| list.iter().copied().max()).any(|last| last as usize >= count) {
            return fault("an index past its last vertex");
        }
        Ok(())
    }
}
