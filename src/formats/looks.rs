//! A model's colours and textures, in the forms that writers need.

use std::io;
use std::sync::Arc;

use glam::Vec2;
use rayon::prelude::*;

use super::distinct::Distinct;
use crate::image::{Texture, Wrap};
use crate::math::Color;
use crate::mesh::Mesh;
use crate::model::{Material, Model};

/// A model's textures, each once, and for each material the index of its own.
pub fn textures<'a>(materials: &'a [Material], mesh: &Mesh) -> (Vec<&'a Texture>, Vec<Option<usize>>) {
    let (mut addresses, mut textures) = (Distinct::default(), Vec::new());
    let mut numbers = Vec::new();
    for material in materials {
        numbers.push(material.texture.as_ref().filter(|_| !mesh.uvs.is_empty()).map(|texture| {
            let number = addresses.number(Arc::as_ptr(texture)) as usize;
            textures.extend((number == textures.len()).then_some(&**texture));
            number
        }));
    }
    (textures, numbers)
}

/// Each texture as a PNG file.
pub fn pngs(textures: &[&Texture]) -> io::Result<Vec<Vec<u8>>> {
    let encode = |texture: &&Texture| {
        let mut png = Vec::new();
        texture.image().write_png(&mut png).map(|()| png)
    };
    textures.par_iter().map(encode).collect()
}

/// For formats with one colour a corner: that of each triangle's corner, from its material, vertex and texture.
pub fn corner_colors(model: &Model) -> Vec<[u32; 3]> {
    let mesh = &model.mesh;
    let colors = |(index, triangle): (usize, &[u32; 3])| {
        let material = model.face_materials.get(index).map(|&material| &model.materials[material as usize]);
        triangle.map(|vertex| {
            let mut color = material.map_or(Color::WHITE, |material| material.diffuse).to_vec4();
            color *= Color::from_bytes(*mesh.colors.get(vertex as usize).unwrap_or(&[255; 4])).to_vec4();
            if let Some((texture, &uv)) = material.and_then(|m| m.texture.as_ref()).zip(mesh.uvs.get(vertex as usize)) {
                color *= Color::from_bytes(texel(texture, uv)).to_vec4();
            }
            u32::from_le_bytes(Color::from(color).to_bytes())
        })
    };
    mesh.triangles.par_iter().enumerate().with_min_len(1 << 12).map(colors).collect()
}

fn texel(texture: &Texture, uv: Vec2) -> [u8; 4] {
    let image = texture.image();
    let [x, y] = [(0, image.width()), (1, image.height())].map(|(axis, size)| {
        let share = match texture.wrap()[axis] {
            Wrap::Repeat if uv[axis] != 1.0 => uv[axis].rem_euclid(1.0),
            Wrap::Mirror => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
            _ => uv[axis],
        };
        ((share * size as f32) as u32).min(size.saturating_sub(1))
    });
    image.pixel(x, y)
}
