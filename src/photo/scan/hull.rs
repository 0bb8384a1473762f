//! The visual hull (Laurentini, "The visual hull concept for silhouette-based image understanding", 1994): all that
//! is inside every silhouette, less the cones that a camera above leaves under and over it.

use glam::{Vec2, Vec3A};
use rayon::prelude::*;

use super::coherence::{Outlines, Ray, depths};
use super::nets::Volume;
use super::turntable::Turntable;
use crate::Progress;
use crate::photo::camera::{View, pixel};
use crate::photo::crown::dome_rise;
use crate::photo::overlay::Frame;
use crate::photo::plane::blur;
use crate::photo::silhouette::Silhouette;

/// The side of a cube with the volume of the hull's box, in cells.
const CELLS: f32 = 160.0;
/// Cells along the side of a block, which is sampled once if it is far from the surface.
const BLOCK: usize = 4;

/// A picture that takes part in the carving.
pub struct Witness<'a> {
    pub picture: usize,
    pub silhouette: &'a Silhouette,
    pub view: View,
}

pub struct Hull<'a> {
    pub witnesses: Vec<Witness<'a>>,
    focal: f32,
    /// How much deeper one silhouette may cut than any other does.
    lone_cut: f32,
    /// The corners of a box round it. Its floor and its top are those of the solid.
    low: Vec3A,
    high: Vec3A,
}

impl<'a> Hull<'a> {
    /// `None` if the silhouettes have nothing in common.
    pub fn new(outlines: &Outlines<'a>, turntable: &Turntable) -> Option<Self> {
        let (views, radius, focal) = (turntable.views(), outlines.radius(turntable), turntable.camera.focal());
        // A ray that grazes the foot must not miss it by an error in a mask, and meet the cone below instead.
        let slack = (radius * focal / 150.0).max(1.5);
        // The nearest and farthest points of each ray that are in the hull, or all but.
        let stretch = |&(picture, at): &(usize, Vec2)| {
            let (view, ray) = (&views[picture], Ray::new(outlines, &views, picture, at));
            let [near, far] = depths(view, at, radius);
            let count = ((far - near) / near * focal).clamp(1.0, 2000.0) as usize;
            let all = (0..=count).map(|i| near + (far - near) * i as f32 / count as f32);
            let mut inside = all.filter(|&depth| ray.distances(depth).all(|distance| distance < slack));
            let first = inside.next()?;
            Some((picture, [first, inside.next_back().unwrap_or(first)].map(|depth| view.eye + view.ray(at) * depth)))
        };
        let stretches: Vec<(usize, [Vec3A; 2])> = outlines.points.par_iter().filter_map(stretch).collect();
        let points = || stretches.iter().flat_map(|(_, ends)| *ends);
        let (low, high) = (points().reduce(Vec3A::min)?, points().reduce(Vec3A::max)?);

        // The object reaches every ray somewhere: it goes as low as each one's highest point, and the other way up.
        let reach = |sign: f32, slacks: f32| {
            let of_picture = |rays: &[(usize, [Vec3A; 2])]| {
                rays.iter().map(|(_, [a, b])| (sign * a.z).min(sign * b.z)).fold(f32::MIN, f32::max)
            };
            let mut each: Vec<f32> = stretches.chunk_by(|a, b| a.0 == b.0).map(of_picture).collect();
            each.sort_by(f32::total_cmp);
            sign * (each[each.len() * 2 / 3] + slacks * slack * low.z.midpoint(high.z).hypot(1.0) / focal)
        };
        // The slack is given back, and more at the floor, where a rounded edge goes on below the last ray.
        let (floor, ceiling) = (reach(-1.0, 1.5), reach(1.0, 0.75));
        let witness =
            |&picture: &usize| Witness { picture, silhouette: &outlines.silhouettes[picture], view: views[picture] };
        let margin = 0.06 * (high - low).max_element();
        let mut hull = Self {
            witnesses: outlines.chosen.iter().map(witness).collect(),
            focal,
            lone_cut: (high - low).max_element() * (0.8 / outlines.chosen.len() as f32).max(0.02),
            low: (low - margin).with_z(floor),
            high: (high + margin).with_z(ceiling),
        };
        let top = hull.radius_at(ceiling);
        let rise = dome_rise(top, top * ceiling.abs() + slack / focal, |depth| hull.radius_at(ceiling - depth));
        hull.high.z += rise;
        (floor < ceiling).then_some(hull)
    }

    /// A cylinder round it, to be drawn.
    pub fn frame(&self) -> Frame {
        let radius = self.high.max(-self.low).truncate().max_element();
        Frame { view: self.witnesses[0].view, ends: [self.low.z, self.high.z].map(|z| Vec2::new(radius, z)) }
    }

    /// The radius of a circle with the area of its section at a height.
    fn radius_at(&self, z: f32) -> f32 {
        const SIDE: usize = 128;
        let cell = (self.high - self.low) / SIDE as f32;
        let point = |i: usize| (self.low + cell * Vec3A::new((i % SIDE) as f32, (i / SIDE) as f32, 0.0)).with_z(z);
        let inside = (0..SIDE * SIDE).filter(|&i| self.distance(point(i), 0.0) < 0.0).count();
        (inside as f32 * cell.x * cell.y / std::f32::consts::PI).sqrt()
    }

    /// About how far outside a point is; negative inside. It may stop short once it is past `enough`.
    fn distance(&self, point: Vec3A, enough: f32) -> f32 {
        let (mut deepest, mut second) = (f32::MIN, f32::MIN);
        for Witness { silhouette, view, .. } in &self.witnesses {
            let seen = view.picture_from_world.transform_point3a(point);
            let distance = silhouette.distance(pixel(seen)) * seen.z / self.focal;
            (deepest, second) = (deepest.max(distance), second.max(deepest.min(distance)));
            if second > enough {
                break;
            }
        }
        deepest.min(second + self.lone_cut)
    }

    /// Samples it, with the floor half way between the two lowest layers and nothing inside at the sides.
    pub fn carve(&self, progress: &Progress) -> Volume {
        let extent = self.high - self.low;
        let cell = (extent.element_product().cbrt() / CELLS).max(extent.max_element() / (4.0 * CELLS));
        let size = (extent / cell).to_array().map(|cells| (cells as usize + 4).next_multiple_of(BLOCK));
        let corner = self.low - 0.5 * cell;
        let mut values = vec![0.0; size.iter().product()];
        progress.stage("Carving", (size[2] / BLOCK) as u64);
        let place = |[x, y, z]: [usize; 3]| corner + cell * Vec3A::new(x as f32, y as f32, z as f32);
        let slabs = values.par_chunks_mut(size[0] * size[1] * BLOCK).with_max_len(1);
        slabs.enumerate().for_each(|(slab, values)| {
            let far = 1.25 * BLOCK as f32 * cell;
            for (left, front) in
                (0..size[1]).step_by(BLOCK).flat_map(|y| (0..size[0]).step_by(BLOCK).map(move |x| (x, y)))
            {
                let middle = self.distance(place([left, front, slab * BLOCK]) + cell * (BLOCK - 1) as f32 / 2.0, far);
                for i in 0..BLOCK.pow(3) {
                    let (x, y, layer) = (left + i % BLOCK, front + i / BLOCK % BLOCK, i / BLOCK / BLOCK);
                    let point = place([x, y, slab * BLOCK + layer]);
                    let distance = if middle.abs() > far { middle } else { self.distance(point, 3.0 * cell) };
                    values[(layer * size[1] + y) * size[0] + x] = distance;
                }
            }
            progress.advance(1);
        });
        // Errors in the outlines leave fine grooves along the rays.
        blur(&mut values, &[1, size[0], size[0] * size[1]]);
        for (row, values) in values.chunks_mut(size[0]).enumerate() {
            let (y, z) = (row % size[1], row / size[1]);
            let is_side = y == 0 || y == size[1] - 1 || z == 0;
            let least = if is_side { cell / 2.0 } else { place([0, y, z]).z - self.high.z };
            values.iter_mut().for_each(|value| *value = value.max(least));
            [0, size[0] - 1].into_iter().for_each(|x| values[x] = values[x].max(cell / 2.0));
        }
        Volume { size, corner, cell, values }
    }
}
