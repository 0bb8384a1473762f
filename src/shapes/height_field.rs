//! Heights over a grid, as a sheet or as a closed block.

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use crate::mesh::{Mesh, reindex};

/// A height at each crossing of `x` and `y`, which both rise and have two values or more.
pub struct HeightField {
    pub x: Vec<f32>,
    pub y: Vec<f32>,
    /// Row by row. NaN leaves a hole in a sheet.
    pub z: Vec<f32>,
}

impl HeightField {
    /// The surface alone, facing up, with its vertices row by row.
    pub fn sheet(&self) -> Mesh {
        let mut mesh = self.top(0);
        if self.z.iter().any(|z| z.is_nan()) {
            mesh.triangles.retain(|corners| corners.iter().all(|&corner| !self.z[corner as usize].is_nan()));
            reindex::drop_unused(&mut mesh);
        }
        mesh
    }

    /// The solid between the surface, which must have no holes, and a level floor below it.
    pub fn block(&self, floor: f32) -> Mesh {
        let (columns, rows) = (self.x.len(), self.y.len());
        let mut mesh = self.top(6 * (columns + rows));
        let add = |mesh: &mut Mesh, position: Vec3, normal: Vec3| {
            mesh.positions.push(position);
            mesh.normals.push(normal);
            mesh.positions.len() as u32 - 1
        };
        let middle = mesh.positions[0].midpoint(mesh.positions[self.z.len() - 1]).with_z(floor);
        let middle = add(&mut mesh, middle, Vec3::NEG_Z);
        let anticlockwise: [(Vec3, Vec<usize>); 4] = [
            (Vec3::NEG_Y, (0..columns).collect()),
            (Vec3::X, (0..rows).map(|row| row * columns + columns - 1).collect()),
            (Vec3::Y, (self.z.len() - columns..self.z.len()).rev().collect()),
            (Vec3::NEG_X, (0..rows).rev().map(|row| row * columns).collect()),
        ];
        for (outward, edge) in anticlockwise {
            let mut before = None;
            for vertex in edge {
                let (above, below) = (mesh.positions[vertex], mesh.positions[vertex].with_z(floor));
                let post = [(above, outward), (below, outward), (below, Vec3::NEG_Z)];
                let [top, foot, under] = post.map(|(position, normal)| add(&mut mesh, position, normal));
                if let Some([last_top, last_foot, last_under]) = before.replace([top, foot, under]) {
                    mesh.triangles.extend([[last_foot, foot, top], [last_foot, top, last_top]]);
                    mesh.triangles.push([middle, under, last_under]);
                }
            }
        }
        mesh
    }

    /// The whole grid, with room for `spare` more vertices and triangles.
    fn top(&self, spare: usize) -> Mesh {
        // Indices in 32 bits, which divide quicker.
        let (columns, count) = (self.x.len() as u32, self.z.len() as u32);
        let triangles = 2 * (columns - 1) * (self.y.len() as u32 - 1);
        let position =
            |i: u32| Vec3::new(self.x[(i % columns) as usize], self.y[(i / columns) as usize], self.z[i as usize]);
        let normal = |i: u32| self.normal((i % columns) as usize, (i / columns) as usize);
        let triangle = |i: u32| {
            let first = i / 2 + i / 2 / (columns - 1);
            let opposite = first + columns + 1;
            if i.is_multiple_of(2) { [first, first + 1, opposite] } else { [first, opposite, opposite - 1] }
        };
        Mesh {
            positions: tabulate(count, spare, position),
            normals: tabulate(count, spare, normal),
            triangles: tabulate(triangles, spare, triangle),
            ..Mesh::default()
        }
    }

    /// From the slope between the neighbours on both sides, or on one side at an edge or a hole.
    fn normal(&self, column: usize, row: usize) -> Vec3 {
        let here = row * self.x.len() + column;
        let slope = |places: &[f32], at: usize, stride: usize| {
            let back = usize::from(at > 0 && !self.z[here - stride].is_nan());
            let on = usize::from(at + 1 < places.len() && !self.z[here + stride].is_nan());
            (self.z[here + on * stride] - self.z[here - back * stride]) / (places[at + on] - places[at - back])
        };
        let gradient = Vec2::new(slope(&self.x, column, 1), slope(&self.y, row, self.x.len()));
        (-gradient).extend(1.0).normalize_or(Vec3::Z)
    }
}

fn tabulate<T: Send>(count: u32, spare: usize, item: impl Fn(u32) -> T + Sync + Send) -> Vec<T> {
    let mut items = Vec::with_capacity(count as usize + spare);
    items.par_extend((0..count).into_par_iter().with_min_len(1 << 12).map(item));
    items
}
