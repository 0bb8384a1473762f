//! Finding holes and planning their patches.
//!
//! Liepa, "Filling holes in meshes" (2003): span the rim, refine to the size of the faces round it, then fair.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::patch::Patch;
use super::{creases, fair, span};
use crate::Progress;
use crate::edit::cap;
use crate::edit::surface::Surface;
use crate::math::Bounds;
use crate::mesh::polygon::area_vector;
use crate::mesh::topology::{Edges, PointTree, Shells, area_normal, ends, previous, trace_loops};

/// A loop of open sides, in the order that its patch winds.
struct Rim {
    sides: Vec<u32>,
    /// Where each side ends, which is where the patch's edge along it starts.
    points: Vec<Vec3>,
    area: f64,
    normal: DVec3,
    /// How far from a plane a point may be and still count as in it.
    tolerance: f64,
    is_flat: bool,
}

impl Rim {
    fn new(surface: &Surface, sides: Vec<u32>, precision: f64) -> Self {
        let points: Vec<_> =
            sides.iter().map(|&side| surface.positions[ends(&surface.triangles, side)[1] as usize]).collect();
        Self { sides, ..Self::through(points, precision) }
    }

    /// One with no sides, for a piece of a hole.
    fn through(points: Vec<Vec3>, precision: f64) -> Self {
        let (normal, area) = area_vector(&points).normalize_and_length();
        let tolerance = 1e-4 * area.sqrt() + 4.0 * precision;
        let mut rim = Self { sides: Vec::new(), points, area, normal, tolerance, is_flat: false };
        rim.is_flat = area > 0.0 && rim.is_level_with(&rim);
        rim
    }

    fn is_level_with(&self, other: &Self) -> bool {
        let height = |point: &Vec3| (point.as_dvec3() - self.points[0].as_dvec3()).dot(self.normal);
        other.points.iter().all(|point| height(point).abs() <= self.tolerance)
    }

    /// A point as seen along the normal, from where the rim runs anticlockwise.
    fn flatten(&self, point: DVec3) -> DVec2 {
        let (u, v) = self.normal.any_orthonormal_pair();
        let offset = point - self.points[0].as_dvec3();
        DVec2::new(offset.dot(u), offset.dot(v))
    }

    fn surrounds(&self, point: DVec3) -> bool {
        let around = || self.points.iter().map(|corner| self.flatten(corner.as_dvec3()) - self.flatten(point));
        let crosses = |(a, b): &(DVec2, DVec2)| (a.y > 0.0) != (b.y > 0.0) && (a.perp_dot(*b) > 0.0) == (b.y > 0.0);
        around().zip(around().cycle().skip(1)).filter(crosses).count() % 2 == 1
    }
}

/// Patches for the holes of a surface whose shells are each wound one way. Those of one hole meet when welded.
pub(super) fn patches(surface: &Surface, edges: &Edges, shells: &Shells, progress: &Progress) -> Vec<Patch> {
    let precision = f64::from(surface.precision());
    let rims: Vec<Rim> =
        rims(surface, edges, shells).into_iter().map(|sides| Rim::new(surface, sides, precision)).collect();
    let holes = with_islands(&rims);
    progress.stage("Filling holes", rims.iter().map(|rim| rim.sides.len() as u64).sum());
    let plan = |hole: &Vec<&Rim>| {
        let sides: Vec<&[u32]> = hole.iter().map(|rim| &rim.sides[..]).collect();
        let (patch, outlines) = Patch::new(surface, edges, shells.of_side(sides[0][0]), &sides);
        let in_pieces = || {
            let (patch, pieces) = creases::cut(surface, edges, sides[0], &outlines[0], &patch)?;
            let of_piece = |(i, piece): (usize, Vec<u32>)| {
                let points = piece.iter().map(|&point| patch.points[point as usize].as_vec3()).collect();
                let mut patch = patch.clone();
                patch.rims = usize::from(i == 0);
                filled(patch, &Rim::through(points, precision), &[piece], precision)
            };
            Some(pieces.into_iter().enumerate().map(of_piece).collect::<Vec<_>>()).filter(|pieces| creases::fit(pieces))
        };
        let pieces = if hole[0].is_flat { None } else { in_pieces() };
        let patches = pieces.unwrap_or_else(|| vec![filled(patch, hole[0], &outlines, precision)]);
        progress.advance(sides.iter().map(|sides| sides.len() as u64).sum());
        patches.into_iter().map(Patch::finished)
    };
    holes.par_iter().flat_map_iter(plan).collect()
}

/// A patch with faces within these outlines, the first of which is `outer`.
fn filled(mut patch: Patch, outer: &Rim, outlines: &[Vec<u32>], precision: f64) -> Patch {
    let mut triangles = None;
    if outer.is_flat || (outer.points.len() > span::MOST_CORNERS && outer.area > 0.0) {
        let flat: Vec<DVec2> = patch.points.iter().map(|&point| outer.flatten(point)).collect();
        let filled = cap::fill(&flat, outlines, precision);
        // A rim that crosses itself in this view gives triangles that overlap.
        let covered: f64 = filled.iter().map(|&ear| area_normal(patch.corners(ear)).dot(outer.normal).abs()).sum();
        triangles = (outer.is_flat || covered < 1.02 * outer.area).then_some(filled);
    }
    let triangles = triangles.unwrap_or_else(|| span::span(&patch, &outlines[0]));
    if outer.is_flat {
        // The chords of a curved edge lie in its flat side.
        patch.creases.fill(0);
    }
    patch.refine(triangles);
    if !outer.is_flat {
        fair::fair(&mut patch);
    }
    patch
}

/// The loops of open sides, none of which passes a vertex twice.
fn rims(surface: &Surface, edges: &Edges, shells: &Shells) -> Vec<Vec<u32>> {
    let (open, triangles) = (&edges.open, &surface.triangles);
    let backwards: Vec<[u32; 2]> =
        open.iter().map(|&side| ends(triangles, side)).map(|[from, to]| [to, from]).collect();
    // Where rims touch, a hole lies between two fans of one shell; going round one fan would trace an island instead.
    let cost = |edge: usize, next: usize| {
        let fan = || edges.fan(triangles, open[edge]);
        let is_same_fan = fan().last().map(previous) == Some(open[next]);
        let rank = if shells.of_side(open[edge]) == shells.of_side(open[next]) { f64::from(is_same_fan) } else { 2.0 };
        // Of several fans, the next one round.
        let normal = fan().map(|side| surface.normal(side as usize / 3).normalize_or_zero()).sum::<DVec3>();
        let [before, here, after] = [backwards[edge][0], backwards[edge][1], backwards[next][1]].map(|i| surface.at(i));
        let [back, on] = [before, after].map(|end| (end - here).reject_from(normal));
        let gap = on.cross(back).dot(normal.normalize()).atan2(on.dot(back)).rem_euclid(TAU);
        rank + if gap.is_finite() { gap / TAU } else { 0.5 }
    };
    let mut rims = Vec::new();
    for chain in trace_loops(&backwards, cost) {
        let (mut path, mut places) = (Vec::new(), FxHashMap::default());
        for edge in chain {
            places.insert(backwards[edge][0], path.len());
            path.push(edge);
            if let Some(&start) = places.get(&backwards[edge][1]) {
                let closed = path.drain(start..).inspect(|&edge| _ = places.remove(&backwards[edge][0]));
                rims.push(closed.map(|edge| open[edge]).collect());
            }
        }
    }
    rims
}

/// Each hole's outer rim, then those of the islands in it: flat rims that lie within it and run the other way.
fn with_islands(rims: &[Rim]) -> Vec<Vec<&Rim>> {
    let flat = (0..).zip(rims).filter(|(_, rim)| rim.is_flat);
    let tree = PointTree::new(flat.clone().map(|(i, rim)| (rim.points[0], i)).collect());
    // The smallest flat rim round each.
    let mut parents: Vec<Option<usize>> = vec![None; rims.len()];
    for (outer, rim) in flat {
        tree.within(Bounds::from_iter(rim.points.iter().copied()).padded(rim.tolerance as f32), |_, inner| {
            let (other, parent) = (&rims[inner as usize], &mut parents[inner as usize]);
            let is_closer = other.area < 0.9999 * rim.area && parent.is_none_or(|parent| rim.area < rims[parent].area);
            let probe = other.points[0].as_dvec3().midpoint(other.points[1].as_dvec3());
            if is_closer && rim.is_level_with(other) && rim.surrounds(probe) {
                *parent = Some(outer as usize);
            }
        });
    }
    let mut largest_first: Vec<usize> = (0..rims.len()).collect();
    largest_first.sort_by(|&a, &b| rims[b].area.total_cmp(&rims[a].area));
    let mut holes: Vec<Vec<&Rim>> = vec![Vec::new(); rims.len()];
    for i in largest_first {
        let takes_it = |&parent: &usize| !holes[parent].is_empty() && rims[parent].normal.dot(rims[i].normal) < 0.0;
        let hole = parents[i].filter(takes_it).unwrap_or(i);
        holes[hole].push(&rims[i]);
    }
    holes.retain(|hole| !hole.is_empty());
    holes
}
