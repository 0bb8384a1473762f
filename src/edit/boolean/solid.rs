//! One side of a boolean, on its way to Manifold and back.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec4};
use manifold_rust::manifold::Manifold;
use manifold_rust::types::MeshGL;
use rayon::prelude::*;

use crate::edit::cut;
use crate::edit::look::{Attributes, Look};
use crate::edit::surface::Surface;
use crate::math::Bounds;
use crate::mesh::Mesh;
use crate::mesh::topology::winding_number;
use crate::mesh::weld::weld;
use crate::model::Model;

/// The material of faces that only close a cropped piece, and are no part of the result.
pub const SCAFFOLD: u32 = i32::MAX as u32;
/// With fewer faces than this, cropping saves nothing.
const WORTH_CROPPING: usize = 5000;

pub struct Solid {
    /// Triangles only.
    pub mesh: Mesh,
    /// One for each triangle.
    pub materials: Vec<u32>,
}

impl Solid {
    /// The first so many vertices and faces of a model, and the rest.
    pub fn pair(both: &Model, vertices: usize, faces: usize) -> [Self; 2] {
        fn part<T: Copy>(values: &[T], range: &Range<usize>) -> Vec<T> {
            values.get(range.clone()).unwrap_or_default().into()
        }
        let Mesh { positions, normals, colors, uvs, triangles, .. } = &both.mesh;
        [(0..vertices, 0..faces), (vertices..positions.len(), faces..triangles.len())].map(|(own, faces)| {
            let triangles = triangles[faces.clone()].iter().map(|triangle| triangle.map(|i| i - own.start as u32));
            let mut materials = part(&both.face_materials, &faces);
            materials.resize(faces.len(), 0);
            let (normals, colors, uvs) = (part(normals, &own), part(colors, &own), part(uvs, &own));
            Self {
                mesh: Mesh { normals, colors, uvs, ..Mesh::new(part(positions, &own), triangles.collect()) },
                materials,
            }
        })
    }

    /// A closed piece that holds whole every face that reaches into `region`, and the numbers of the other faces.
    pub fn cropped(&self, region: Bounds) -> Option<(Self, Vec<usize>)> {
        let count = self.mesh.triangles.len();
        if count < WORTH_CROPPING || region.is_empty() {
            return None;
        }
        let rounding = 64.0 * f32::EPSILON * region.min.abs().max(region.max.abs()).max_element();
        let region = region.padded(1e-3 * region.diagonal() + rounding);
        let bounds = |face: usize| Bounds::from_iter(self.mesh.corners(self.mesh.triangles[face]));
        let (far, near): (Vec<usize>, Vec<usize>) =
            (0..count).into_par_iter().partition(|&face| bounds(face).intersect(region).is_empty());
        // Where the solid overlaps itself, the faces that make it do so may all be far away.
        if near.len() > count / 2 || winding_number(&self.mesh.positions, &self.mesh.triangles, region.center()) > 1 {
            return None;
        }
        let reach = near.iter().copied().map(bounds).fold(region, Bounds::union);
        let mut materials = vec![SCAFFOLD; count];
        near.iter().for_each(|&face| materials[face] = self.materials[face]);
        let piece = cut::within(Surface::new(&self.mesh, &materials), reach.padded(0.01 * reach.diagonal()))?;
        Some((Self { mesh: piece.to_mesh(), materials: piece.paint.iter().map(|paint| paint.material).collect() }, far))
    }

    /// Looks ride as vertex properties, and materials as face numbers.
    pub fn to_manifold(&self) -> Manifold {
        let (mesh, has) = (&self.mesh, Attributes::of(&self.mesh));
        let mut solid = MeshGL { num_prop: if has.any() { 12 } else { 3 }, ..MeshGL::default() };
        let mut firsts = Vec::new();
        for (vertex, &place) in weld(&mesh.positions).index.iter().enumerate() {
            solid.vert_properties.extend(mesh.positions[vertex].to_array());
            if has.any() {
                let look = Look::of(mesh, vertex);
                solid.vert_properties.extend(look.normal.to_array());
                solid.vert_properties.extend(look.channels().to_array());
                solid.vert_properties.extend(look.uv.to_array());
            }
            // Places are numbered in order of first appearance.
            if let Some(&first) = firsts.get(place as usize) {
                solid.merge_from_vert.push(vertex as u32);
                solid.merge_to_vert.push(first);
            } else {
                firsts.push(vertex as u32);
            }
        }
        solid.tri_verts = mesh.triangles.as_flattened().into();
        solid.face_id.clone_from(&self.materials);
        Manifold::from_mesh_gl_robust(&solid)
    }

    /// With the attributes that `like` has.
    pub fn of_manifold(solid: &Manifold, like: &Mesh) -> Self {
        let (solid, has) = (solid.get_mesh_gl(-1), Attributes::of(like));
        let mut mesh = Mesh::new(Vec::new(), solid.tri_verts.as_chunks().0.to_vec());
        for vertex in solid.vert_properties.chunks_exact(solid.num_prop.max(3) as usize) {
            let look = vertex.get(3..12).map_or(Look::PLAIN, |look| {
                Look::from_parts(Vec3::from_slice(look), Vec4::from_slice(&look[3..]), Vec2::from_slice(&look[7..]))
            });
            has.push(&mut mesh, Vec3::from_slice(vertex), &look);
        }
        Self { mesh, materials: solid.face_id }
    }
}
