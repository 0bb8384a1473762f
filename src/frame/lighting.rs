//! Lights, and the lighting equation of OpenGL 2.1, section 2.14.1. `shaders/lighting.wgsl` is its twin.

use bytemuck::{Pod, Zeroable};
use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::{Affine3A, Vec3};

use crate::math::Color;
use crate::math::lanes::{Vec3x8, power};
use crate::model::Material;
use crate::{Error, Result};

/// How many lights can shine at once.
pub const MAX_LIGHTS: usize = 8;

/// Where light comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    /// From far away in this direction, like the sun's.
    From(Vec3),
    /// From this point, like a lamp's.
    At(Vec3),
}

/// A cone that a light at a point is held to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    /// The way that it points.
    pub direction: Vec3,
    /// Degrees from its middle to its edge, up to 90; 180 for no edge.
    pub cutoff: f32,
    /// From 0 to 128: the higher, the sooner it fades from its middle.
    pub exponent: f32,
}

/// One of OpenGL's lights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// Where it is.
    pub place: Place,
    /// What it adds to every surface, whichever way that faces.
    pub ambient: Color,
    /// What it gives to the surfaces that face it.
    pub diffuse: Color,
    /// The colour of its highlights.
    pub specular: Color,
    /// At a distance d from a point, the light is divided by `[0] + [1] d + [2] d²`.
    pub attenuation: [f32; 3],
    /// Makes it a spotlight.
    pub spot: Option<Spot>,
}

impl Light {
    /// White light from far away in this direction.
    pub fn directional(from: impl Into<Vec3>) -> Self {
        let (ambient, diffuse, specular) = (Color::BLACK, Color::WHITE, Color::WHITE);
        Self { place: Place::From(from.into()), ambient, diffuse, specular, attenuation: [1.0, 0.0, 0.0], spot: None }
    }

    /// White light from this point. A large face shows a pool of it only with [`Shading::Phong`](crate::Shading).
    pub fn point(at: impl Into<Vec3>) -> Self {
        Self { place: Place::At(at.into()), ..Self::directional(Vec3::Z) }
    }

    /// White light from this point, in a cone of `cutoff` degrees round `direction`.
    ///
    /// A cone that falls between vertices shows only with [`Shading::Phong`](crate::Shading).
    pub fn spot(at: impl Into<Vec3>, direction: impl Into<Vec3>, cutoff: f32) -> Self {
        Self { spot: Some(Spot { direction: direction.into(), cutoff, exponent: 0.0 }), ..Self::point(at) }
    }

    /// The same light with this diffuse and specular colour.
    pub fn colored(self, color: Color) -> Self {
        Self { diffuse: color, specular: color, ..self }
    }

    /// The same light, divided at a distance d by `constant + linear d + quadratic d²`.
    pub fn attenuated(self, constant: f32, linear: f32, quadratic: f32) -> Self {
        Self { attenuation: [constant, linear, quadratic], ..self }
    }

    /// The same spotlight, fading from its middle as the cosine to this power, from 0 to 128.
    pub fn focused(self, exponent: f32) -> Self {
        Self { spot: self.spot.map(|spot| Spot { exponent, ..spot }), ..self }
    }

    /// Fails where OpenGL would refuse a value, or divide by zero.
    pub(crate) fn check(&self) -> Result<()> {
        if !self.attenuation.iter().all(|term| *term >= 0.0) || self.attenuation == [0.0; 3] {
            return Err(Error::invalid("no term of `attenuation` can be negative, and one must be above 0"));
        }
        if self.spot.is_some_and(|spot| spot.cutoff != 180.0 && !(0.0..=90.0).contains(&spot.cutoff)) {
            return Err(Error::invalid("`cutoff` must be from 0 to 90, or 180"));
        }
        if self.spot.is_some_and(|spot| !(0.0..=128.0).contains(&spot.exponent)) {
            return Err(Error::invalid("`exponent` must be from 0 to 128"));
        }
        Ok(())
    }

    /// The same light in another space.
    pub fn transformed(self, matrix: Affine3A) -> Self {
        let place = match self.place {
            Place::From(way) => Place::From(matrix.transform_vector3(way)),
            Place::At(point) => Place::At(matrix.transform_point3(point)),
        };
        let spot = self.spot.map(|spot| Spot { direction: matrix.transform_vector3(spot.direction), ..spot });
        Self { place, spot, ..self }
    }
}

/// A light in the eye's space, laid out as `Lamp` in the shader.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Lamp {
    /// A point, or the unit vector toward a directional light.
    place: Vec3,
    is_point: u32,
    /// For a directional light, half way between it and the viewer.
    halfway: Vec3,
    /// The cosine of a spot's cutoff; less than any cosine for other lights.
    least_cosine: f32,
    aim: Vec3,
    exponent: f32,
    ambient: Vec3,
    constant: f32,
    diffuse: Vec3,
    linear: f32,
    specular: Vec3,
    quadratic: f32,
}

impl Lamp {
    pub fn new(light: Light) -> Self {
        let (place, is_point) = match light.place {
            Place::From(way) => (way.normalize_or_zero(), false),
            Place::At(point) => (point, true),
        };
        let spot = light.spot.filter(|spot| spot.cutoff < 180.0);
        let [constant, linear, quadratic] = light.attenuation;
        Self {
            place,
            is_point: is_point.into(),
            halfway: (place + Vec3::Z).normalize_or_zero(),
            least_cosine: spot.map_or(-2.0, |spot| spot.cutoff.to_radians().cos()),
            aim: spot.map_or(Vec3::ZERO, |spot| spot.direction.normalize_or_zero()),
            exponent: spot.map_or(0.0, |spot| spot.exponent),
            ambient: light.ambient.to_vec3(),
            diffuse: light.diffuse.to_vec3(),
            specular: light.specular.to_vec3(),
            constant,
            linear,
            quadratic,
        }
    }

    /// Whether it is the same everywhere, so that only the normal matters.
    #[cfg(feature = "gpu")]
    pub fn is_even(&self) -> bool {
        self.is_point == 0 && self.least_cosine < -1.0
    }
}

/// All the light in a scene.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Lighting {
    pub ambient: Vec3,
    /// No more than [`MAX_LIGHTS`].
    pub lamps: Vec<Lamp>,
}

impl Lighting {
    /// The colours of eight points with these unit normals, in the eye's space, seen from infinitely far up +z.
    ///
    /// `ambient` and `diffuse` are the surface's colours at each point; the rest comes from the material.
    #[inline(always)]
    pub fn shade<S: Simd>(
        &self,
        simd: S,
        material: &Material,
        [ambient, diffuse]: [Vec3x8<S>; 2],
        position: Vec3x8<S>,
        normal: Vec3x8<S>,
    ) -> Vec3x8<S> {
        let zero = f32x8::splat(simd, 0.0);
        let mut ambient_light = Vec3x8::splat(simd, self.ambient);
        let mut diffuse_light = Vec3x8::splat(simd, Vec3::ZERO);
        let mut rest = Vec3x8::splat(simd, material.emission.to_vec3());
        for lamp in &self.lamps {
            let (mut toward, mut halfway) = (Vec3x8::splat(simd, lamp.place), Vec3x8::splat(simd, lamp.halfway));
            let mut strength = zero + 1.0;
            if lamp.is_point != 0 {
                let offset = toward - position;
                let distance = offset.dot(offset).max(1e-30).sqrt();
                toward = offset * (1.0 / distance);
                halfway = Vec3x8 { z: toward.z + 1.0, ..toward }.normalize();
                strength /= distance.mul_add(lamp.quadratic, lamp.linear).mul_add(distance, lamp.constant).max(1e-30);
            }
            if lamp.least_cosine >= -1.0 {
                let cosine = toward.row(-lamp.aim, 0.0);
                strength = cosine.simd_ge(lamp.least_cosine).select(strength * power(cosine, lamp.exponent), zero);
            }
            let facing = normal.dot(toward);
            ambient_light = ambient_light.add_scaled(lamp.ambient, strength);
            diffuse_light = diffuse_light.add_scaled(lamp.diffuse, strength * facing.max(0.0));
            let highlight_color = lamp.specular * material.specular.to_vec3();
            if highlight_color != Vec3::ZERO {
                let highlight = strength * power(normal.dot(halfway), material.shininess);
                rest = rest.add_scaled(highlight_color, facing.simd_gt(0.0).select(highlight, zero));
            }
        }
        (ambient * ambient_light + diffuse * diffuse_light + rest).saturate()
    }
}
