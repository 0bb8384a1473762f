//! Gathering many calls into few draws.

use std::sync::Arc;

use glam::{Affine3A, Vec4};

use crate::frame::geometry::Geometry;
use crate::frame::{Draw, Instance, Paint, Pass};
use crate::mesh::Mesh;

/// How many batches back a shape looks for one that it can join.
const LOOK_BACK: usize = 32;

enum Content {
    /// Copies of a retained mesh.
    Instances(Arc<Geometry>, Vec<Instance>),
    /// Shapes given vertex by vertex, in the eye's space.
    Loose(Mesh),
}

#[derive(Default)]
pub struct Batches(Vec<(Paint, Content)>);

impl Batches {
    /// The batches in this paint that a shape may join, the latest first.
    ///
    /// Order matters only to what blends, and to flat drawings whose depths tie; anything else may jump the queue.
    fn open(&mut self, paint: &Paint, is_flat: bool) -> impl Iterator<Item = &mut Content> {
        let reach = if is_flat || paint.pass != Pass::Opaque { 1 } else { LOOK_BACK };
        self.0.iter_mut().rev().take(reach).filter(move |(own, _)| own == paint).map(|(_, content)| content)
    }

    pub fn add_instance(&mut self, paint: Paint, geometry: &Arc<Geometry>, instance: Instance) {
        if geometry.pages.is_empty() {
            return;
        }
        let is_flat = instance.eye_from_model.matrix3.row(2).abs().dot(geometry.bounds.size().into()) == 0.0;
        // Copies of a mesh that is cut are not drawn by one call, so they cannot share a draw.
        let can_share = paint.without.is_none();
        let found = self.open(&paint, is_flat).find_map(|content| match content {
            Content::Instances(own, instances) if Arc::ptr_eq(own, geometry) && can_share => Some(instances),
            _ => None,
        });
        match found {
            Some(instances) => instances.push(instance),
            None => self.0.push((paint, Content::Instances(geometry.clone(), vec![instance]))),
        }
    }

    /// Adds triangles, or else lines, or else points.
    pub fn add_loose(&mut self, paint: &Paint, mesh: &Mesh) {
        let kind = |mesh: &Mesh| {
            [mesh.triangles.is_empty(), mesh.lines.is_empty(), mesh.normals.is_empty(), mesh.uvs.is_empty()]
        };
        let is_flat = mesh.positions.array_windows().all(|[a, b]| a.z == b.z);
        let found = self.open(paint, is_flat).find_map(|content| match content {
            Content::Loose(own) if kind(own) == kind(mesh) => Some(own),
            _ => None,
        });
        match found {
            Some(own) => own.append(mesh),
            None => self.0.push((paint.clone(), Content::Loose(mesh.clone()))),
        }
    }

    /// The opaque draws, and then the rest.
    pub fn into_draws(self) -> Vec<Draw> {
        let draw = |(paint, content)| match content {
            Content::Instances(geometry, instances) => Draw { geometry, paint, instances },
            Content::Loose(mesh) => {
                let instances = vec![Instance { eye_from_model: Affine3A::IDENTITY, tint: Vec4::ONE }];
                Draw { geometry: Geometry::in_order(&mesh), paint, instances }
            }
        };
        let mut draws: Vec<Draw> = self.0.into_iter().map(draw).collect();
        draws.sort_by_key(|draw| draw.paint.pass != Pass::Opaque);
        draws
    }
}
