//! A frame's shapes as a model, to be written to a mesh file.

use glam::Vec4;

use super::geometry::Primitive;
use super::{Draw, Frame, Pass};
use crate::math::{Color, Up};
use crate::model::{Material, Model};

impl Frame {
    /// Everything drawn but text and backgrounds, in the world's coordinates with y up, and in its colours.
    pub fn to_model(&self) -> Model {
        let mut whole = Model::default();
        let draws = self.views.iter().flat_map(|view| &view.draws);
        // What is lifted is the edges on a surface, which is there already.
        for draw in draws.filter(|draw| draw.paint.pass != Pass::Overlay && draw.paint.lift == 0.0) {
            let mut shape = Model::new(draw.geometry.to_mesh(|_| true), Up::Y);
            if !draw.uses_vertex_colors() {
                shape.mesh.colors.clear();
            }
            for instance in &draw.instances {
                let mut copy = shape.clone();
                copy.transform((draw.paint.world_from_eye * instance.eye_from_model).as_daffine3());
                paint(&mut copy, draw, instance.tint);
                whole.join(copy);
            }
        }
        whole
    }
}

fn paint(model: &mut Model, draw: &Draw, tint: Vec4) {
    let material = &draw.paint.material;
    let tinted = |color: Color| Color::from(color.to_vec4() * tint);
    if draw.geometry.primitive == Primitive::Triangles {
        model.materials = vec![Material {
            ambient: tinted(material.ambient),
            diffuse: tinted(material.diffuse),
            ..(**material).clone()
        }];
        model.face_materials = vec![0; model.mesh.triangles.len()];
    } else if model.mesh.colors.is_empty() {
        model.mesh.colors = vec![tinted(material.diffuse).to_bytes(); model.mesh.positions.len()];
    }
}
