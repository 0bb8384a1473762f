//! The colour of a cluster's triangles at a pixel. `shaders/scene.wgsl` is this file's twin.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, u32x8};
use glam::{UVec2, Vec2};

use super::tile::{self, Rgba};
use super::vertex::{Corners, PerVertex, Placement};
use super::{Window, texture};
use crate::frame::cull::Candidate;
use crate::frame::geometry::Primitive;
use crate::frame::lighting::Lighting;
use crate::image::Texture;
use crate::math::lanes::{LANES, Vec3x8, apart};

/// A vector at each vertex.
#[derive(Default)]
struct Varying([PerVertex<f32>; 3]);

impl Varying {
    #[inline(always)]
    fn set_block<S: Simd>(&mut self, block: usize, value: Vec3x8<S>) {
        self.0.iter_mut().zip(value.store()).for_each(|(coordinate, lanes)| coordinate.set_block(block, lanes));
    }
}

/// What a cluster's vertices hand to its pixels.
#[derive(Default)]
pub struct Varyings {
    /// For the front and the back: the lit colour, or the tint if pixels are lit.
    color: [Varying; 2],
    opacity: PerVertex<f32>,
    position: Varying,
    normal: Varying,
}

/// Shades one cluster. A side is lit only once a pixel shows it.
pub struct Shader<'a, S: Simd> {
    simd: S,
    candidate: &'a Candidate<'a>,
    placement: &'a Placement<'a>,
    corners: &'a Corners,
    triangles: &'a [[u8; 3]],
    varyings: &'a mut Varyings,
    is_ready: [bool; 2],
    /// The cluster's lines or points, if that is what it has.
    strokes: Option<&'a [[u8; 3]]>,
    pixel_lighting: Option<&'a Lighting>,
    texture: Option<&'a Texture>,
    is_opaque: bool,
    /// The scale and shift from the tile's pixels to their centres in clip space.
    clip_from_pixel: [Vec2; 2],
}

/// How much each corner of a triangle counts at each pixel, and which vertices those are.
struct Blend<S: Simd> {
    weights: [f32x8<S>; 3],
    vertices: [u8; 3],
}

impl<S: Simd> Blend<S> {
    #[inline(always)]
    fn mix(&self, [a, b, c]: [f32; 3]) -> f32x8<S> {
        self.weights[0].mul_add(a, self.weights[1].mul_add(b, self.weights[2] * c))
    }

    #[inline(always)]
    fn scalar(&self, values: &PerVertex<f32>) -> f32x8<S> {
        self.mix([values.get(self.vertices[0]), values.get(self.vertices[1]), values.get(self.vertices[2])])
    }

    #[inline(always)]
    fn vector(&self, Varying([x, y, z]): &Varying) -> Vec3x8<S> {
        Vec3x8 { x: self.scalar(x), y: self.scalar(y), z: self.scalar(z) }
    }
}

impl<'a, S: Simd> Shader<'a, S> {
    #[inline(always)]
    pub fn new(
        simd: S,
        window: Window,
        candidate: &'a Candidate<'a>,
        placement: &'a Placement<'a>,
        (corners, triangles): (&'a Corners, &'a [[u8; 3]]),
        varyings: &'a mut Varyings,
    ) -> Self {
        let Candidate { draw, page, cluster, .. } = candidate;
        let [scale, shift] = window.view.pixel_from_clip();
        Self {
            simd,
            candidate,
            placement,
            corners,
            triangles,
            varyings,
            is_ready: [false; 2],
            strokes: (draw.geometry.primitive == Primitive::Strokes).then(|| &page.primitives[cluster.primitives()]),
            pixel_lighting: draw.lighting().filter(|_| draw.paint.per_pixel),
            texture: draw.texture().map(|texture| &**texture),
            is_opaque: draw.paint.pass == crate::frame::Pass::Opaque,
            clip_from_pixel: [1.0 / scale, (window.origin.as_vec2() + 0.5 - shift) / scale],
        }
    }

    /// A triangle's colour, scaled by its opacity, at the centres of a stamp's pixels, whether it covers them or not.
    #[inline(always)]
    pub fn shade(&mut self, stamp: UVec2, number: u8, is_back: bool) -> Rgba<S> {
        let corners = self.triangles[usize::from(number)];
        let (vertices, is_back) = match self.strokes {
            Some(strokes) => {
                (corners.map(|corner| strokes[usize::from(corner / 4)][usize::from(corner / 2 % 2)]), false)
            }
            None => (corners, is_back),
        };
        if !self.is_ready[usize::from(is_back)] {
            apart!(self.simd, self.prepare(is_back));
        }
        let blend = Blend { weights: self.weights(stamp, corners), vertices };
        let mut color =
            Rgba { rgb: blend.vector(&self.varyings.color[usize::from(is_back)]), alpha: 1.0.simd_into(self.simd) };
        if let Some(lighting) = self.pixel_lighting {
            let (position, normal) = (blend.vector(&self.varyings.position), blend.vector(&self.varyings.normal));
            color.rgb = self.light(lighting, color.rgb, position, normal.normalize(), is_back);
        }
        if !self.is_opaque {
            color.alpha = blend.scalar(&self.varyings.opacity);
            color.rgb = color.rgb * color.alpha;
        }
        if let Some(texture) = self.texture {
            let uvs = &self.candidate.page.vertices.uvs[self.candidate.cluster.first_vertex()..];
            let [a, b, c] = vertices.map(|vertex| uvs[usize::from(vertex)]);
            let texels = texture::sample(texture, blend.mix([a.x, b.x, c.x]).into(), blend.mix([a.y, b.y, c.y]).into());
            let [x, y, z, alpha] = texels;
            color = color.times(Rgba { rgb: Vec3x8::load(self.simd, &[x, y, z]), alpha: alpha.simd_into(self.simd) });
        }
        color
    }

    /// Perspective-correct weights, straight from clip space (Olano and Greer, 1997), so they need no clipping.
    #[inline(always)]
    fn weights(&self, stamp: UVec2, corners: [u8; 3]) -> [f32x8<S>; 3] {
        let ([scale, shift], [x, y]) = (self.clip_from_pixel, tile::pixels(self.simd, stamp));
        let x = x.to_float::<f32x8<S>>().mul_add(scale.x, shift.x);
        let y = y.to_float::<f32x8<S>>().mul_add(scale.y, shift.y);
        let mut offsets = [[x, y]; 3];
        for (offset, corner) in offsets.iter_mut().zip(corners) {
            let Corners { x: corner_x, y: corner_y, w, .. } = self.corners;
            *offset = [x.mul_sub(w.get(corner), corner_x.get(corner)), y.mul_sub(w.get(corner), corner_y.get(corner))];
        }
        let [[ax, ay], [bx, by], [cx, cy]] = offsets;
        let (b, c) = (cx.mul_sub(ay, cy * ax), ax.mul_sub(by, ay * bx));
        let total = bx.mul_sub(cy, by * cx) + b + c;
        // Snapping can give a sample to a triangle that is exactly edge on.
        let share = total.simd_eq(0.0).select(total, 1.0 / total);
        let (b, c) = (b * share, c * share);
        [1.0 - b - c, b, c]
    }

    /// Works out what the vertices hand on for one side.
    #[inline(always)]
    fn prepare(&mut self, is_back: bool) {
        let (simd, Candidate { draw, page, cluster, .. }) = (self.simd, self.candidate);
        let (instance, diffuse) = (self.placement.instance, draw.paint.material.diffuse);
        for (local, block) in cluster.blocks().enumerate() {
            let mut tint = Rgba::splat(simd, instance.tint);
            if draw.uses_vertex_colors() {
                let colors = page.vertices.colors.as_chunks::<LANES>().0[block].map(u32::from_le_bytes);
                tint = tint.times(Rgba::unpack(u32x8::simd_from(simd, colors)));
            }
            self.varyings.opacity.set_block(local, tint.alpha * diffuse.a);
            let mut color = tint.rgb;
            if let Some(lighting) = draw.lighting() {
                let matrix = &instance.eye_from_model;
                let position = Vec3x8::load(simd, &page.vertices.positions[block])
                    .transform(&matrix.matrix3, matrix.translation.into());
                let normal = Vec3x8::load_whole(simd, &page.vertices.normals[block]);
                let normal = normal.transform(&self.placement.normal_matrix, glam::Vec3::ZERO).normalize();
                if self.pixel_lighting.is_some() {
                    self.varyings.position.set_block(local, position);
                    self.varyings.normal.set_block(local, normal);
                } else {
                    color = self.light(lighting, color, position, normal, is_back);
                }
            } else {
                color = color * Vec3x8::splat(simd, diffuse.to_vec3());
            }
            self.varyings.color[usize::from(is_back)].set_block(local, color);
        }
        self.is_ready[usize::from(is_back)] = true;
    }

    #[inline(always)]
    fn light(
        &self,
        lighting: &Lighting,
        tint: Vec3x8<S>,
        position: Vec3x8<S>,
        normal: Vec3x8<S>,
        is_back: bool,
    ) -> Vec3x8<S> {
        let (simd, paint) = (self.simd, &self.candidate.draw.paint);
        let (ambient, diffuse) = (paint.material.ambient.to_vec3(), paint.material.diffuse.to_vec3());
        let colors = match paint.back {
            Some(back) if is_back => [Vec3x8::splat(simd, back.to_vec3()); 2],
            _ => [tint * Vec3x8::splat(simd, ambient), tint * Vec3x8::splat(simd, diffuse)],
        };
        lighting.shade(
            simd,
            &paint.material,
            colors,
            position,
            normal * f32x8::splat(simd, if is_back { -1.0 } else { 1.0 }),
        )
    }
}
