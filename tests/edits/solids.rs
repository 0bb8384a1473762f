//! Solids to edit, and ways to damage them. The benchmark uses them too.

use std::f32::consts::{PI, TAU};

use torno::glam::{Quat, Vec3, vec3};
use torno::math::Up;
use torno::mesh::Mesh;
use torno::mesh::weld::weld;
use torno::model::Model;

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        ((mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb) >> 16) as usize % limit
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.below(1 << 24) as f32 / (1 << 24) as f32
    }

    pub fn vector(&mut self) -> Vec3 {
        Vec3::from_array([0; 3].map(|_| self.between(-1.0, 1.0)))
    }
}

/// Triangles given by their corners, welded as a reader of STL would.
pub fn from_corners(corners: &[[Vec3; 3]]) -> Model {
    let welded = weld(corners.as_flattened());
    Model::new(Mesh::new(welded.positions, welded.index.as_chunks().0.to_vec()), Up::Z)
}

pub fn corners_of(model: &Model) -> Vec<[Vec3; 3]> {
    model.mesh.triangles.iter().map(|&triangle| model.mesh.corners(triangle)).collect()
}

pub fn normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a).normalize_or_zero()
}

pub fn mapped(model: &Model, map: impl Fn(Vec3) -> Vec3) -> Model {
    from_corners(&corners_of(model).iter().map(|face| face.map(&map)).collect::<Vec<_>>())
}

pub fn inverted(model: &Model) -> Model {
    from_corners(&corners_of(model).iter().map(|&[a, b, c]| [a, c, b]).collect::<Vec<_>>())
}

pub fn together(models: &[Model]) -> Model {
    from_corners(&models.iter().flat_map(corners_of).collect::<Vec<_>>())
}

/// Less the faces whose middles pass a test.
pub fn without(model: &Model, goes: impl Fn(Vec3) -> bool) -> Model {
    from_corners(&corners_of(model).into_iter().filter(|[a, b, c]| !goes((a + b + c) / 3.0)).collect::<Vec<_>>())
}

/// A grid of quads, less the triangles that collapse at a pole.
pub fn sheet(columns: usize, rows: usize, at: impl Fn(usize, usize) -> Vec3) -> Model {
    let quad = |i, j| [[at(i, j), at(i + 1, j), at(i + 1, j + 1)], [at(i, j), at(i + 1, j + 1), at(i, j + 1)]];
    let faces = (0..columns * rows).flat_map(|cell| quad(cell % columns, cell / columns));
    from_corners(&faces.filter(|[a, b, c]| a != b && b != c && c != a).collect::<Vec<_>>())
}

/// A profile of (radius, height), anticlockwise, turned about z.
pub fn turned(profile: &[(f32, f32)], steps: usize) -> Model {
    sheet(steps, profile.len() - 1, |i, j| {
        let (sin, cos) = (TAU * (i % steps) as f32 / steps as f32).sin_cos();
        vec3(profile[j].0 * cos, profile[j].0 * sin, profile[j].1)
    })
}

/// A box whose faces are each `steps` by `steps` quads.
pub fn block(min: Vec3, max: Vec3, steps: usize) -> Model {
    let face = |face: usize| {
        let (axis, is_far) = (face / 2, face % 2 == 1);
        sheet(steps, steps, |i, j| {
            let (i, j) = if is_far { (i, j) } else { (j, i) };
            let mut share = Vec3::splat(f32::from(is_far));
            (share[(axis + 1) % 3], share[(axis + 2) % 3]) = (i as f32 / steps as f32, j as f32 / steps as f32);
            min + (max - min) * share
        })
    };
    together(&[0, 1, 2, 3, 4, 5].map(face))
}

/// A unit ball of `12 * steps * steps` faces.
pub fn ball(steps: usize) -> Model {
    mapped(&block(-Vec3::ONE, Vec3::ONE, steps), |point| (point * PI / 4.0).map(f32::tan).normalize())
}

/// A torus about z, with a ring of vertices at z = 0 inside and out.
pub fn ring(steps: usize) -> Model {
    let section = |i: usize| (TAU * (i % 16) as f32 / 16.0).sin_cos();
    turned(&(0..=16).map(section).map(|(sin, cos)| (3.0 + cos, (sin * 1e5).round() / 1e5)).collect::<Vec<_>>(), steps)
}

/// A ball with hills and hollows.
pub fn lump(random: &mut Random, steps: usize) -> Model {
    let waves = [0; 4].map(|_| (random.vector() * 4.0, random.between(0.0, TAU)));
    mapped(&ball(steps), |point| {
        point * (1.0 + waves.iter().map(|(k, phase)| 0.08 * (k.dot(point) + phase).sin()).sum::<f32>())
    })
}

/// One of several kinds of solid, of any size, in any place.
pub fn any_solid(random: &mut Random) -> Model {
    let steps = 8 + random.below(6);
    let solid = match random.below(6) {
        0 => ring(4 * steps),
        1 => block(-Vec3::ONE, random.vector().abs(), steps),
        2 => together(&[lump(random, steps), inverted(&mapped(&ball(8), |point| point * 0.5))]),
        3 => together(&[lump(random, steps), mapped(&lump(random, steps), |point| point + 2.0)]),
        _ => lump(random, steps),
    };
    let turn = if random.below(3) == 0 { Quat::IDENTITY } else { Quat::from_scaled_axis(random.vector() * 3.0) };
    let (scale, shift) = (10f32.powf(random.between(-3.0, 3.0)), random.vector() * 3.0);
    mapped(&solid, |point| (turn * point + shift) * scale)
}

/// A model with the faults whose bits are set: cracks, holes, flipped faces, repeats, fins, and all of it inside out.
pub fn damaged(model: &Model, faults: usize, random: &mut Random) -> Model {
    let (mut faces, size) = (corners_of(model), model.mesh.bounds().diagonal());
    let has = |fault: usize| faults >> fault & 1 == 1;
    if has(0) {
        faces.as_flattened_mut().iter_mut().for_each(|corner| *corner += random.vector() * 3e-6 * size);
    }
    for _ in 0..5 * usize::from(has(1)) {
        let (center, radius) = (faces[random.below(faces.len())][0], random.between(0.01, 0.05) * size);
        faces.retain(|[a, b, c]| ((a + b + c) / 3.0).distance(center) > radius);
        faces.swap_remove(random.below(faces.len()));
    }
    let count = faces.len();
    for i in 0..20 {
        if has(2) {
            faces[random.below(count)].swap(1, 2);
        }
        let [a, b, c] = faces[random.below(count)];
        faces.extend(has(3).then_some([[a, b, c], [a, c, b], [a, a, b]][i % 3]));
        let [a, b, c] = faces[random.below(count)];
        faces.extend(
            (has(4) && i < 8).then(|| [a, b, c + normal([a, b, c]) * a.distance(b) * random.between(0.3, 1.0)]),
        );
    }
    if has(5) { inverted(&from_corners(&faces)) } else { from_corners(&faces) }
}
