//! A mesh from a sampled volume by surface nets (Gibson, "Constrained elastic surface nets", 1998). The volume is
//! first made well-composed (Latecki, "3D well-composed pictures", 1997), so that the mesh is a manifold.

use glam::Vec3A;
use rustc_hash::FxHashMap;

use crate::mesh::Mesh;
use crate::photo::regions;

/// The corners of each face of a cube as bits, where bits 0, 1 and 2 of a corner's number are its x, y and z.
const FACES: [u8; 6] = [0x55, 0xaa, 0x33, 0xcc, 0x0f, 0xf0];
/// The corners whose coordinates have an even sum.
const EVEN: u8 = 0x69;

/// Distances on a grid, x first and z last: negative inside, which no sample at the grid's sides is.
pub struct Volume {
    pub size: [usize; 3],
    pub corner: Vec3A,
    pub cell: f32,
    pub values: Vec<f32>,
}

impl Volume {
    /// Leaves one solid with no hollows and no parts that meet only at an edge or a corner. Returns the share lost.
    pub fn make_one_piece(&mut self) -> f32 {
        let mut inside: Vec<bool> = self.values.iter().map(|&value| value < 0.0).collect();
        let count = inside.iter().filter(|&&inside| inside).count();
        self.thicken_contacts(&mut inside);
        let lost = regions::keep_largest(&mut inside, self.size);
        regions::fill_enclosed(&mut inside, self.size);
        for (value, inside) in self.values.iter_mut().zip(inside).filter(|(value, inside)| (**value < 0.0) != *inside) {
            *value = if inside { -0.1 } else { 0.1 } * self.cell;
        }
        lost as f32 / count.max(1) as f32
    }

    fn strides(&self) -> [usize; 3] {
        [1, self.size[0], self.size[0] * self.size[1]]
    }

    /// How far each corner of a cube is from its first.
    fn offsets(&self) -> [usize; 8] {
        std::array::from_fn(|corner| (0..3).map(|axis| (corner >> axis & 1) * self.strides()[axis]).sum())
    }

    /// The first corner of each cube that the surface passes through.
    fn crossed(&self, inside: &[bool]) -> Vec<usize> {
        let [a, b, c, d, e, f, g, h] =
            self.offsets().map(|offset| &inside[offset..][..inside.len() - self.offsets()[7]]);
        let sum = |i: usize| [a[i], b[i], c[i], d[i], e[i], f[i], g[i], h[i]].map(u8::from).iter().sum::<u8>();
        (0..a.len()).filter(|&i| !sum(i).is_multiple_of(8)).collect()
    }

    /// Fills samples until no cube has corners, inside or out, that touch only across a diagonal.
    fn thicken_contacts(&self, inside: &mut [bool]) {
        let (offsets, mut pending) = (self.offsets(), self.crossed(inside));
        while let Some(cube) = pending.pop() {
            let set = (0..8).map(|corner| u8::from(inside[cube + offsets[corner]]) << corner).sum::<u8>();
            let are_opposite = |bits: u8| bits.count_ones() == 2 && bits == bits.reverse_bits();
            let chequered = FACES.into_iter().find(|face| [face & EVEN, face & !EVEN].contains(&(set & face)));
            let Some(among) = chequered.or((are_opposite(set) || are_opposite(!set)).then_some(0xff)) else { continue };
            let clear = (0..8).filter(|corner| (among & !set) >> corner & 1 == 1).map(|corner| cube + offsets[corner]);
            if let Some(nearest) = clear.min_by(|&a, &b| self.values[a].total_cmp(&self.values[b])) {
                inside[nearest] = true;
                pending.extend(offsets.map(|offset| nearest - offset));
            }
        }
    }

    /// The mean of the places where a cube's edges cross the surface. The lowest layer's lie on the floor.
    fn vertex(&self, cube: usize) -> Vec3A {
        let values = self.offsets().map(|offset| self.values[cube + offset]);
        let (mut sum, mut count) = (Vec3A::ZERO, 0.0);
        for (from, axis) in (0..8).flat_map(|corner| (0..3).map(move |axis| (corner, axis))) {
            let to = from | 1 << axis;
            if (values[from] < 0.0) != (values[to] < 0.0) {
                let start = Vec3A::from([0, 1, 2].map(|axis| (from >> axis & 1) as f32));
                sum += start + Vec3A::AXES[axis] * (values[from] / (values[from] - values[to]));
                count += 1.0;
            }
        }
        let first = Vec3A::from([0, 1, 2].map(|axis| (cube / self.strides()[axis] % self.size[axis]) as f32));
        // Well inside its own cube, so that no two vertices are in one place.
        let within = (sum / count).clamp(Vec3A::splat(0.02), Vec3A::splat(0.98));
        self.corner + self.cell * (first + if first.z == 0.0 { within.with_z(0.5) } else { within })
    }
}

/// A vertex in each cube that the surface crosses, and two triangles across each edge that it crosses.
pub fn mesh(volume: &Volume) -> Mesh {
    let inside: Vec<bool> = volume.values.iter().map(|&value| value < 0.0).collect();
    let (cubes, strides) = (volume.crossed(&inside), volume.strides());
    let vertices: FxHashMap<usize, u32> = cubes.iter().copied().zip(0..).collect();
    let mut mesh = Mesh::new(cubes.iter().map(|&cube| volume.vertex(cube).into()).collect(), Vec::new());
    for (&cube, axis) in cubes.iter().flat_map(|cube| (0..3).map(move |axis| (cube, axis))) {
        if inside[cube] != inside[cube + strides[axis]] {
            let (u, v) = (strides[(axis + 1) % 3], strides[(axis + 2) % 3]);
            let mut quad = [cube - u - v, cube - v, cube, cube - u].map(|cube| vertices[&cube]);
            if !inside[cube] {
                quad.reverse();
            }
            let [a, b, c, d] = quad.map(|vertex| mesh.positions[vertex as usize]);
            quad.rotate_left(usize::from(b.distance_squared(d) < a.distance_squared(c)));
            mesh.triangles.extend([[quad[0], quad[1], quad[2]], [quad[0], quad[2], quad[3]]]);
        }
    }
    mesh
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Up;
    use crate::model::Model;
    use crate::model::report::Report;

    #[test]
    fn even_noise_becomes_one_printable_piece() {
        for seed in 1..40_u32 {
            let noise = |i: u32| {
                ((i + seed * 1000).wrapping_pow(3).wrapping_mul(0x9e37_79b9) >> 24) as f32 - seed as f32 * 4.0 - 20.0
            };
            let is_side = |i: u32| [i % 9, i / 9 % 9, i / 81].iter().any(|at| at % 8 == 0);
            let values = (0..729).map(|i| if is_side(i) { 1.0 } else { noise(i) }).collect();
            let mut volume = Volume { size: [9; 3], corner: Vec3A::ZERO, cell: 1.0, values };
            volume.make_one_piece();
            let report = Report::of(&Model::new(mesh(&volume), Up::Z));
            assert!(report.printable && report.parts == 1, "{seed}: {report:?}");
        }
    }
}
