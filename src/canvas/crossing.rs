//! Filling a polygon that crosses itself, by the even-odd rule.
//!
//! Level lines through every corner and crossing cut it into bands. No sides cross within a band, so there the inside
//! is a trapezoid between the first side and the second, the third and the fourth, and so on.

use glam::{DVec2, Vec3};

use crate::math::Color;
use crate::mesh::Mesh;

/// A side of the polygon in its plane, with its lower end first.
#[derive(Clone, Copy)]
struct Side {
    vertices: [u32; 2],
    ends: [DVec2; 2],
}

impl Side {
    fn share_at(&self, y: f64) -> f64 {
        (y - self.ends[0].y) / (self.ends[1].y - self.ends[0].y)
    }

    fn x_at(&self, y: f64) -> f64 {
        self.ends[0].lerp(self.ends[1], self.share_at(y)).x
    }

    /// The height at which it passes through another side, if it does.
    fn crossing(&self, other: &Self) -> Option<f64> {
        let offsets =
            |line: &Self, ends: [DVec2; 2]| ends.map(|end| (line.ends[1] - line.ends[0]).perp_dot(end - line.ends[0]));
        let ([a, b], [c, d]) = (offsets(other, self.ends), offsets(self, other.ends));
        (a * b < 0.0 && c * d < 0.0).then(|| self.ends[0].lerp(self.ends[1], a / (a - b)).y)
    }
}

/// Adds triangles that fill `face`, if it crosses itself, and says whether it does.
pub fn fill_if_crossed(mesh: &mut Mesh, face: &[u32]) -> bool {
    let sides = flattened(mesh, face);
    let mut levels = Vec::new();
    for (i, side) in sides.iter().enumerate() {
        let alongside = sides[i + 1..].iter().take_while(|other| other.ends[0].y <= side.ends[1].y);
        levels.extend(alongside.filter_map(|other| side.crossing(other)));
    }
    if levels.is_empty() {
        return false;
    }
    levels.extend(sides.iter().flat_map(|side| side.ends.map(|end| end.y)));
    levels.sort_by(f64::total_cmp);
    levels.dedup();
    for &[low, high] in levels.array_windows() {
        let middle = (low + high) / 2.0;
        let mut spanning: Vec<&Side> =
            sides.iter().filter(|side| side.ends[0].y < middle && middle < side.ends[1].y).collect();
        spanning.sort_by(|a, b| a.x_at(middle).total_cmp(&b.x_at(middle)));
        for &[left, right] in spanning.as_chunks().0 {
            let [a, b, c, d] =
                [(left, low), (right, low), (right, high), (left, high)].map(|(side, y)| vertex_on(mesh, side, y));
            mesh.triangles.extend([[a, b, c], [a, c, d]]);
        }
    }
    true
}

/// The polygon's sides in its own plane, from the lowest up.
fn flattened(mesh: &Mesh, face: &[u32]) -> Vec<Side> {
    let place = |vertex: u32| mesh.positions[vertex as usize].as_dvec3();
    // The areas of a bow tie's halves cancel, so the plane is that of the largest triangle.
    let normals = face.array_windows().map(|&[a, b]| (place(a) - place(face[0])).cross(place(b) - place(face[0])));
    let normal = normals.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default();
    let dropped = normal.abs().max_position();
    let flat = |vertex: u32| {
        DVec2::new(place(vertex)[(dropped + 1) % 3] * normal[dropped].signum(), place(vertex)[(dropped + 2) % 3])
    };
    let side = |i: usize| {
        let (a, b) = (face[i], face[(i + 1) % face.len()]);
        let vertices = if flat(a).y <= flat(b).y { [a, b] } else { [b, a] };
        Side { vertices, ends: vertices.map(flat) }
    };
    let mut sides: Vec<Side> = (0..face.len()).map(side).collect();
    sides.sort_by(|a, b| a.ends[0].y.total_cmp(&b.ends[0].y));
    sides
}

/// Adds a vertex part of the way along a side.
fn vertex_on(mesh: &mut Mesh, side: &Side, y: f64) -> u32 {
    fn add<T: Copy>(values: &mut Vec<T>, [a, b]: [u32; 2], mix: impl Fn(T, T) -> T) {
        if !values.is_empty() {
            values.push(mix(values[a as usize], values[b as usize]));
        }
    }
    let share = side.share_at(y) as f32;
    add(&mut mesh.positions, side.vertices, |a: Vec3, b| a.lerp(b, share));
    add(&mut mesh.normals, side.vertices, |a, b| a.lerp(b, share));
    add(&mut mesh.uvs, side.vertices, |a, b| a.lerp(b, share));
    add(&mut mesh.colors, side.vertices, |a, b| Color::from_bytes(a).mix(Color::from_bytes(b), share).to_bytes());
    mesh.positions.len() as u32 - 1
}
