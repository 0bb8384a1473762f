//! egui's triangles as more views of a frame, so that either back end draws the panel.

use std::collections::HashMap;
use std::sync::Arc;

use egui::epaint::{ClippedPrimitive, ImageData, Primitive};
use egui::{TextureId, TexturesDelta};
use glam::{Affine3A, Vec2, Vec4};

use crate::canvas::pixel_projection;
use crate::frame::geometry::Geometry;
use crate::frame::{Draw, Frame, Instance, Paint, View};
use crate::image::{Image, Texture, Wrap, unscaled};
use crate::math::Rect;
use crate::mesh::Mesh;

#[derive(Default)]
pub struct Painter {
    textures: HashMap<TextureId, Arc<Texture>>,
}

impl Painter {
    pub fn paint(&mut self, frame: &mut Frame, shapes: &[ClippedPrimitive], changes: &mut TexturesDelta, density: f32) {
        for (id, deltas) in changes.set.drain() {
            let mut image = self.textures.get(&id).map(|texture| texture.image().clone()).unwrap_or_default();
            for delta in deltas {
                let ImageData::Color(patch) = &delta.image;
                let pixels = patch.pixels().iter().map(|color| unscaled(color.to_array())).collect();
                let [width, height] = patch.resolution().map(|side| side as u32);
                let patch = Image::from_pixels(width, height, pixels).unwrap_or_default();
                match delta.pos {
                    Some([left, top]) => image.paste(&patch, left as u32, top as u32),
                    None => image = patch,
                }
            }
            self.textures.insert(id, Texture::new(image, [Wrap::Clamp; 2]));
        }
        for ClippedPrimitive { clip_rect, primitive } in shapes {
            let Primitive::Mesh(mesh) = primitive else { continue };
            let Some(texture) = self.textures.get(&mesh.texture_id) else { continue };
            let [min, max] = [clip_rect.min, clip_rect.max]
                .map(|corner| (Vec2::new(corner.x, corner.y) * density).round().as_ivec2());
            let rect = Rect { min, max }.intersect(Rect::of_size(frame.size));
            let instances = vec![Instance { eye_from_model: Affine3A::IDENTITY, tint: Vec4::ONE }];
            let draw = Draw {
                geometry: Geometry::in_order(&convert(mesh, density)),
                paint: Paint::overlay(texture),
                instances,
            };
            frame.views.extend(View::new(frame.size, rect, pixel_projection(rect), vec![draw]));
        }
        changes.free.drain().for_each(|id| _ = self.textures.remove(&id));
    }
}

fn convert(mesh: &egui::Mesh, density: f32) -> Mesh {
    let positions =
        mesh.vertices.iter().map(|vertex| (Vec2::new(vertex.pos.x, vertex.pos.y) * density).extend(0.0)).collect();
    let mut colors: Vec<[u8; 4]> = mesh.vertices.iter().map(|vertex| unscaled(vertex.color.to_array())).collect();
    let triangles: Vec<[u32; 3]> = mesh.indices.as_chunks().0.into();
    // egui's soft edges fade to a vertex with no colour. Here colours are not scaled by opacity, so it needs one.
    for triangle in &triangles {
        let [r, g, b, _] =
            triangle.map(|vertex| colors[vertex as usize]).into_iter().max_by_key(|color| color[3]).unwrap_or_default();
        for &vertex in triangle {
            if colors[vertex as usize][3] == 0 {
                colors[vertex as usize] = [r, g, b, 0];
            }
        }
    }
    let uvs = mesh.vertices.iter().map(|vertex| Vec2::new(vertex.uv.x, vertex.uv.y)).collect();
    Mesh { colors, uvs, ..Mesh::new(positions, triangles) }
}
