//! Trilinear filtering. `sample_texture` in `shaders/scene.wgsl` picks the same mipmaps.

use glam::{Vec2, Vec4};

use super::tile::STAMP;
use crate::image::{Image, Texture, Wrap};
use crate::math::lanes::LANES;

/// The red, green, blue and opacity of a texture at a stamp's pixels.
#[inline(never)]
pub fn sample(texture: &Texture, u: [f32; LANES], v: [f32; LANES]) -> [[f32; LANES]; 4] {
    let levels = texture.levels();
    let uv = |lane: usize| Vec2::new(u[lane], v[lane]);
    // Flat shapes that share a draw with text read one texel all over.
    if u == [u[0]; LANES] && v == [v[0]; LANES] {
        return (bilinear(&levels[0], texture.wrap(), uv(0)) / 255.0).to_array().map(|channel| [channel; LANES]);
    }
    let mut channels = [[0.0; LANES]; 4];
    for lane in 0..LANES {
        // A stamp holds two of the 2 x 2 quads in which a GPU takes its differences.
        let texels_to = |other: usize| ((uv(other) - uv(lane)) * size(&levels[0])).length_squared();
        let spread = texels_to(lane ^ 1).max(texels_to(lane ^ STAMP.x as usize));
        let level = if spread > 1.0 { (0.5 * spread.log2()).min((levels.len() - 1) as f32) } else { 0.0 };
        let (finer, share) = (level as usize, level - (level as usize) as f32);
        let mut color = bilinear(&levels[finer], texture.wrap(), uv(lane));
        if share > 1e-3 {
            color = color.lerp(bilinear(&levels[finer + 1], texture.wrap(), uv(lane)), share);
        }
        channels.iter_mut().zip((color / 255.0).to_array()).for_each(|(channel, value)| channel[lane] = value);
    }
    channels
}

fn size(image: &Image) -> Vec2 {
    Vec2::new(image.width() as f32, image.height() as f32)
}

#[inline]
fn bilinear(image: &Image, wrap: [Wrap; 2], uv: Vec2) -> Vec4 {
    let place = uv * size(image) - 0.5;
    let (columns, across) = neighbours(place.x, image.width(), wrap[0]);
    let (rows, down) = neighbours(place.y, image.height(), wrap[1]);
    let texel = |x: u32, y: u32| glam::U8Vec4::from(image.pixel(x, y)).as_vec4();
    let row = |y: u32| texel(columns[0], y).lerp(texel(columns[1], y), across);
    row(rows[0]).lerp(row(rows[1]), down)
}

/// The texels on either side of a place along one axis, and how far it is from the first to the second.
#[inline]
fn neighbours(place: f32, count: u32, wrap: Wrap) -> ([u32; 2], f32) {
    let place = if place.abs() < 1e9 { place } else { 0.0 };
    let (before, count) = (place as i32 - i32::from(place < 0.0), count as i32);
    let wrapped = |texel: i32| match wrap {
        _ if (0..count).contains(&texel) => texel,
        Wrap::Repeat => texel.rem_euclid(count),
        Wrap::Mirror => texel.rem_euclid(2 * count).min(2 * count - 1 - texel.rem_euclid(2 * count)),
        Wrap::Clamp => texel.clamp(0, count - 1),
    };
    ([wrapped(before) as u32, wrapped(before + 1) as u32], place - before as f32)
}
