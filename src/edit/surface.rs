//! The form in which edits work on a mesh: one vertex for each place, with looks kept by the corners.

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::look::{Attributes, Look};
use crate::math::Bounds;
use crate::mesh::Mesh;
use crate::mesh::topology::{Edges, Shells, area_normal, corners, is_collapsed, previous};
use crate::mesh::weld::weld;
use crate::model::Model;

/// A vertex, and the look that one triangle, line or point gives it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Corner {
    pub vertex: u32,
    pub look: u32,
}

/// How a triangle is coloured.
#[derive(Clone, Copy)]
pub(super) struct Paint {
    pub looks: [u32; 3],
    pub material: u32,
}

/// A welded mesh. Vertices and looks that nothing uses are dropped when it becomes a [`Mesh`] again.
pub(super) struct Surface {
    pub positions: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// One for each triangle.
    pub paint: Vec<Paint>,
    /// Just one, if it has no attributes.
    pub looks: Vec<Look>,
    pub has: Attributes,
    pub lines: Vec<[Corner; 2]>,
    pub points: Vec<Corner>,
}

impl Surface {
    pub fn new(mesh: &Mesh, face_materials: &[u32]) -> Self {
        let has = Attributes::of(mesh);
        let look = |vertex: u32| if has.any() { vertex } else { 0 };
        let corner = |vertex: u32| Corner { vertex, look: look(vertex) };
        let paint = |(face, triangle): (usize, &[u32; 3])| Paint {
            looks: triangle.map(look),
            material: face_materials.get(face).copied().unwrap_or(0),
        };
        let mut surface = Self {
            positions: mesh.positions.clone(),
            triangles: mesh.triangles.clone(),
            paint: mesh.triangles.par_iter().with_min_len(1 << 14).enumerate().map(paint).collect(),
            looks: (0..if has.any() { mesh.positions.len() } else { 1 }).map(|i| Look::of(mesh, i)).collect(),
            has,
            lines: mesh.lines.iter().map(|line| line.map(corner)).collect(),
            points: mesh.points.iter().copied().map(corner).collect(),
        };
        surface.weld();
        surface
    }

    pub fn of(model: &Model) -> Self {
        Self::new(&model.mesh, &model.face_materials)
    }

    /// Joins vertices that are in the same place. False if none were.
    pub fn weld(&mut self) -> bool {
        let welded = weld(&self.positions);
        let joined = welded.positions.len() < self.positions.len();
        if joined {
            self.positions = welded.positions;
            self.renumber(&welded.index);
        }
        joined
    }

    /// Welds after vertices were added or moved, and drops the faces that this collapses.
    pub fn reweld(&mut self) {
        if self.weld() {
            self.drop_collapsed();
        }
    }

    /// Makes everything that uses vertex `i` use `index[i]`.
    pub fn renumber(&mut self, index: &[u32]) {
        let renumber = |vertex: &mut u32| *vertex = index[*vertex as usize];
        self.triangles.as_flattened_mut().par_iter_mut().with_min_len(1 << 16).for_each(renumber);
        let loose = self.lines.as_flattened_mut().iter_mut().chain(&mut self.points);
        loose.for_each(|corner| renumber(&mut corner.vertex));
    }

    pub fn store(&self, model: &mut Model) {
        model.mesh = self.to_mesh();
        model.face_materials.clear();
        if !model.materials.is_empty() {
            model.face_materials.extend(self.paint.iter().map(|paint| paint.material));
        }
    }

    pub fn to_mesh(&self) -> Mesh {
        const NONE: u32 = u32::MAX;
        /// How many of a vertex's looks are searched for a match, so that a cone's tip costs no more than the rest.
        const SEARCHED: usize = 12;
        let mut mesh = Mesh::default();
        // The mesh's vertices at each of ours, as linked lists of (look, the one before).
        let (mut latest, mut made) = (vec![NONE; self.positions.len()], Vec::<(u32, u32)>::new());
        let mut index = |Corner { vertex, look }: Corner| {
            let mut at = latest[vertex as usize];
            for _ in 0..SEARCHED {
                if at != NONE && !self.has.any() {
                    return at;
                }
                let Some(&(other, earlier)) = made.get(at as usize) else { break };
                if other == look || self.looks[other as usize] == self.looks[look as usize] {
                    return at;
                }
                at = earlier;
            }
            let new = self.has.push(&mut mesh, self.positions[vertex as usize], &self.looks[look as usize]);
            made.push((look, std::mem::replace(&mut latest[vertex as usize], new)));
            new
        };
        let triangles = (0..self.triangles.len()).map(|face| self.face(face).map(&mut index)).collect();
        let lines = self.lines.iter().map(|line| line.map(&mut index)).collect();
        let points = self.points.iter().copied().map(index).collect();
        Mesh { triangles, lines, points, ..mesh }
    }

    pub fn edges(&self) -> Edges {
        Edges::of(&self.triangles, self.positions.len())
    }

    pub fn shells(&self, edges: &Edges) -> Shells {
        Shells::of(&self.positions, &self.triangles, edges)
    }

    /// About the gap between 32-bit numbers at its farthest coordinate.
    pub fn precision(&self) -> f32 {
        let Bounds { min, max } = Bounds::of(&self.positions);
        min.abs().max(max.abs()).max_element() * f32::EPSILON
    }

    #[inline]
    pub fn at(&self, vertex: u32) -> DVec3 {
        self.positions[vertex as usize].as_dvec3()
    }

    /// Twice a face's area, along its normal.
    #[inline]
    pub fn normal(&self, face: usize) -> DVec3 {
        area_normal(corners(&self.positions, self.triangles[face]))
    }

    #[inline]
    pub fn face(&self, face: usize) -> [Corner; 3] {
        std::array::from_fn(|i| Corner { vertex: self.triangles[face][i], look: self.paint[face].looks[i] })
    }

    /// The corners that a side runs from and to, and the third of its triangle.
    #[inline]
    pub fn side(&self, side: u32) -> [Corner; 3] {
        let corners = self.face(side as usize / 3);
        [side, side + 1, previous(side)].map(|i| corners[i as usize % 3])
    }

    pub fn look(&self, corner: Corner) -> Look {
        self.looks[corner.look as usize]
    }

    pub fn add_vertex(&mut self, position: Vec3) -> u32 {
        self.positions.push(position);
        self.positions.len() as u32 - 1
    }

    pub fn add_look(&mut self, look: Look) -> u32 {
        self.looks.extend(self.has.any().then_some(look));
        self.looks.len() as u32 - 1
    }

    /// A corner at `vertex`, with the look that the edge between two others has there.
    pub fn corner_between(&mut self, from: Corner, to: Corner, vertex: u32) -> Corner {
        let share = share_along(self.at(from.vertex), self.at(to.vertex), self.at(vertex));
        Corner { vertex, look: self.add_look(self.look(from).lerp(self.look(to), share as f32)) }
    }

    pub fn set_face(&mut self, face: usize, corners: [Corner; 3]) {
        self.triangles[face] = corners.map(|corner| corner.vertex);
        self.paint[face].looks = corners.map(|corner| corner.look);
    }

    pub fn add_face(&mut self, corners: [Corner; 3], material: u32) {
        self.triangles.push(corners.map(|corner| corner.vertex));
        self.paint.push(Paint { looks: corners.map(|corner| corner.look), material });
    }

    /// Cuts a side's triangle into a fan that passes through these vertices, which are in order along the side.
    pub fn split(&mut self, side: u32, through: &[u32]) {
        let ([from, to, apex], face) = (self.side(side), side as usize / 3);
        let mut start = from;
        for &vertex in through {
            let end = self.corner_between(from, to, vertex);
            self.add_face([std::mem::replace(&mut start, end), end, apex], self.paint[face].material);
        }
        self.set_face(face, [start, to, apex]);
    }

    /// Reverses a face's winding, and any of its normals that would then point behind it.
    pub fn turn_over(&mut self, face: usize) {
        self.triangles[face].swap(1, 2);
        self.paint[face].looks.swap(1, 2);
        if self.has.normals {
            for (i, look) in self.face(face).map(|corner| self.look(corner)).into_iter().enumerate() {
                if look.normal.as_dvec3().dot(self.normal(face)) < 0.0 {
                    self.paint[face].looks[i] = self.add_look(Look { normal: -look.normal, ..look });
                }
            }
        }
    }

    /// Removes the faces that are marked, and returns how many there were.
    pub fn drop_faces(&mut self, marked: &[bool]) -> usize {
        let Some(first) = marked.iter().position(|&marked| marked) else { return 0 };
        let (before, mut kept) = (self.triangles.len(), first);
        for face in (first..before).filter(|&face| marked.get(face) != Some(&true)) {
            (self.triangles[kept], self.paint[kept]) = (self.triangles[face], self.paint[face]);
            kept += 1;
        }
        self.triangles.truncate(kept);
        self.paint.truncate(kept);
        before - kept
    }

    /// Removes the faces that use a vertex twice, and returns how many there were.
    pub fn drop_collapsed(&mut self) -> usize {
        self.drop_faces(&self.triangles.iter().copied().map(is_collapsed).collect::<Vec<_>>())
    }

    /// Removes the shells that are marked, and returns how many faces they had.
    pub fn drop_shells(&mut self, shells: &Shells, marked: &[bool]) -> usize {
        if !marked.contains(&true) {
            return 0;
        }
        let is_marked = |&shell: &u32| marked.get(shell as usize) == Some(&true);
        self.drop_faces(&shells.of_face.iter().map(is_marked).collect::<Vec<_>>())
    }

    /// Forgets the normals, for an edit that makes them all wrong.
    pub fn clear_normals(&mut self) {
        self.has.normals = false;
        self.looks.iter_mut().for_each(|look| look.normal = Vec3::ZERO);
    }
}

/// How far along a segment the nearest place to a point is, from 0 to 1.
pub(super) fn share_along(from: DVec3, to: DVec3, point: DVec3) -> f64 {
    let length_squared = from.distance_squared(to);
    if length_squared > 0.0 { ((point - from).dot(to - from) / length_squared).clamp(0.0, 1.0) } else { 0.0 }
}
