//! One pass of edge collapses.
//!
//! An edge may collapse if that keeps the topology (the link condition of Dey, Edelsbrunner, Guha and Nekhayev,
//! "Topology preserving edge contraction", 1999) and folds no face.

use glam::DVec3;

use super::{Kind, Shape};
use crate::edit::look::Look;
use crate::edit::surface::share_along;
use crate::mesh::topology::{Fans, apex, area_normal, ends, is_collapsed};

/// The cosine of the most that a face may turn in one collapse.
const MOST_TURN: f64 = 0.25;
/// No collapse makes a face's height less than this share of its length, unless it was thinner before.
const THINNEST: f64 = 0.01;

pub(super) struct Collapser<'a> {
    shape: &'a mut Shape,
    /// As they were at the start, which stays right for each vertex that has not been `used`.
    fans: Fans,
    used: Vec<bool>,
    /// Marks the neighbours of an edge's ends; each test takes new numbers, so nothing needs clearing.
    marks: Vec<u32>,
    mark: u32,
}

impl<'a> Collapser<'a> {
    pub fn new(shape: &'a mut Shape) -> Self {
        let count = shape.points.len();
        let fans = Fans::of(&shape.surface.triangles, count);
        Self { shape, fans, used: vec![false; count], marks: vec![0; count], mark: 0 }
    }

    /// Collapses these sides in turn, until `spare` faces have gone. Returns how many were refused.
    pub fn run(mut self, sides: impl Iterator<Item = u32>, spare: usize) -> usize {
        let (mut gone, mut refused) = (0, 0);
        for side in sides {
            let [kept, lost] = ends(&self.shape.surface.triangles, side);
            if self.used[kept as usize] || self.used[lost as usize] {
                continue;
            }
            let (quadric, point) = self.shape.merged(kept, lost);
            let faces = self.faces_if_linked_well(kept, lost);
            let Some(faces) = faces.filter(|_| !self.folds(kept, lost, point) && !self.folds(lost, kept, point)) else {
                refused += 1;
                continue;
            };
            if self.shape.surface.has.any() {
                self.blend_looks(kept, lost, point);
            }
            for &side in self.fans.at(lost) {
                self.shape.surface.triangles.as_flattened_mut()[side as usize] = kept;
            }
            let (kept, lost, shape) = (kept as usize, lost as usize, &mut *self.shape);
            (shape.points[kept], shape.quadrics[kept]) = (point, quadric);
            shape.kinds[kept] = shape.kinds[kept].max(shape.kinds[lost]);
            (self.used[kept], self.used[lost]) = (true, true);
            gone += faces;
            if gone >= spare {
                break;
            }
        }
        refused
    }

    /// How many faces are on an edge, if collapsing it would neither pinch the surface nor remove the last of a part.
    fn faces_if_linked_well(&mut self, a: u32, b: u32) -> Option<usize> {
        let (triangles, kinds) = (&self.shape.surface.triangles, &self.shape.kinds);
        self.mark += 2;
        let (mut sides_on_edge, mut common, mut others) = (0, 0, 0);
        for (vertex, other, mark) in [(a, b, self.mark), (b, a, self.mark + 1)] {
            for (_, far) in far_edges(&self.fans, triangles, vertex) {
                for neighbour in far {
                    if neighbour == other {
                        sides_on_edge += 1;
                        continue;
                    }
                    match std::mem::replace(&mut self.marks[neighbour as usize], mark) {
                        old if old == mark => {}
                        old if old == self.mark => common += 1,
                        _ => others += 1,
                    }
                }
            }
        }
        let faces = sides_on_edge / 2;
        let bridges_rims = faces > 1 && kinds[a as usize].min(kinds[b as usize]) == Kind::Rim;
        (common == faces && others > faces && !bridges_rims).then_some(faces)
    }

    /// Whether moving a vertex would turn over or flatten a face that outlives the collapse.
    fn folds(&self, vertex: u32, other: u32, to: DVec3) -> bool {
        let points = &self.shape.points;
        let from = points[vertex as usize];
        far_edges(&self.fans, &self.shape.surface.triangles, vertex).filter(|(_, far)| !far.contains(&other)).any(
            |(_, far)| {
                let [b, c] = far.map(|vertex| points[vertex as usize]);
                let measure = |a: DVec3| {
                    let normal = area_normal([a, b, c]);
                    let length_squared = a.distance_squared(b).max(a.distance_squared(c)).max(b.distance_squared(c));
                    (normal, normal.length_squared() / (length_squared * length_squared))
                };
                let ((old, old_height), (new, new_height)) = (measure(from), measure(to));
                let turn = old.dot(new);
                turn * turn.abs() < MOST_TURN.powi(2) * old.length_squared() * new.length_squared()
                    || new_height < THINNEST.powi(2).min(0.5 * old_height)
            },
        )
    }

    /// Gives the corners at an edge's ends the look that the faces on the edge have at the new point.
    fn blend_looks(&mut self, kept: u32, lost: u32, point: DVec3) {
        let Shape { surface, points, .. } = &mut *self.shape;
        let share = share_along(points[kept as usize], points[lost as usize], point) as f32;
        let mut blends = Vec::with_capacity(2);
        for (side, far) in far_edges(&self.fans, &surface.triangles, kept).filter(|(_, far)| far.contains(&lost)) {
            let [a, b, c] = surface.side(side);
            let (b, c) = if far[0] == lost { (b, c) } else { (c, b) };
            let [start, end, third] = [a, b, c].map(|corner| surface.look(corner));
            let mut look = start.lerp(end, share);
            // The point is seldom on the edge itself, so the face's own mapping is carried out to it.
            let [a, b, c] = [a, b, c].map(|corner| points[corner.vertex as usize]);
            let normal = area_normal([a, b, c]);
            let weight = |corners| (area_normal(corners).dot(normal) / normal.length_squared()) as f32;
            let (along, across) = (weight([a, point, c]), weight([a, b, point]));
            if along.abs() < 2.0 && across.abs() < 2.0 {
                let uv = start.uv + (end.uv - start.uv) * along + (third.uv - start.uv) * across;
                look = Look::from_parts(look.normal, look.channels(), uv);
            }
            blends.push(([start, end], look));
        }
        // Off a seam, both faces agree and the first serves every corner.
        let blends: Vec<_> = blends.into_iter().map(|(ends, look)| (ends, surface.add_look(look))).collect();
        for (end, vertex) in [kept, lost].into_iter().enumerate() {
            for &side in self.fans.at(vertex) {
                let look = &mut surface.paint[side as usize / 3].looks[side as usize % 3];
                if let Some((_, blend)) = blends.iter().find(|(ends, _)| ends[end] == surface.looks[*look as usize]) {
                    *look = *blend;
                }
            }
        }
    }
}

/// Each side that leaves a vertex in a face that is still there, with that face's other two corners.
#[inline]
fn far_edges<'a>(fans: &'a Fans, triangles: &'a [[u32; 3]], vertex: u32) -> impl Iterator<Item = (u32, [u32; 2])> + 'a {
    let live = fans.at(vertex).iter().filter(|&&side| !is_collapsed(triangles[side as usize / 3]));
    live.map(|&side| (side, [ends(triangles, side)[1], apex(triangles, side)]))
}
