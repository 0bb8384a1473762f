//! Fewer faces for the same shape.
//!
//! Garland and Heckbert, "Surface simplification using quadric error metrics" (1997). In place of their heap, each pass
//! prices every edge in parallel and collapses the cheapest of those that share no vertex.

mod collapse;
mod quadric;

use collapse::Collapser;
use glam::DVec3;
use quadric::Quadric;
use rayon::prelude::*;

use super::surface::Surface;
use super::{Outcome, repair};
use crate::math::Bounds;
use crate::mesh::topology::{Edges, Fans, apex, area_normal, ends};
use crate::model::Model;
use crate::wording::grouped;
use crate::{Error, Progress, Result};

/// The cosine of the least turn between two faces that makes their edge sharp: about 45 degrees.
const SHARP: f64 = 0.7;
/// The share of the edges that one pass may try. Less keeps closer to the order of a heap, and takes more passes.
const PASS_SHARE: f64 = 0.2;

pub(super) fn simplify(model: &mut Model, share: f64, progress: &Progress) -> Result<Outcome> {
    let before = model.mesh.triangles.len();
    if before == 0 {
        return Err(Error::invalid("the model has no faces to simplify"));
    }
    let target = ((before as f64 * share).round() as usize).max(1);
    if target == before {
        return Ok(Outcome::default());
    }
    progress.stage("Simplifying", (before - target) as u64);
    let mut surface = Surface::of(model);
    surface.clear_normals();
    surface.drop_collapsed();
    let edges = surface.edges();
    let mut shape = Shape::new(surface, &edges);

    // Edges that were refused stay cheap, so each pass looks that much further down the list.
    let mut refused = 0;
    while shape.surface.triangles.len() > target {
        let spare = shape.surface.triangles.len() - target;
        let mut offers = shape.offers();
        let wanted = spare.clamp(offers.len() / 50, (offers.len() as f64 * PASS_SHARE) as usize);
        let tried = (wanted + 2 * refused + 1).min(offers.len());
        if tried < offers.len() {
            offers.select_nth_unstable(tried);
        }
        // Prices within a factor of four count as equal, so that most steps through the mesh stay in cache.
        offers[..tried].par_sort_unstable_by_key(|&offer| offer & !(0x1f_ffff << 32));
        refused = Collapser::new(&mut shape).run(offers[..tried].iter().map(|&offer| offer as u32), spare);
        let dropped = shape.surface.drop_collapsed();
        progress.advance(dropped as u64);
        if dropped == 0 && tried == offers.len() {
            break;
        }
    }

    let mut surface = shape.finish();
    if surface.triangles.is_empty() || !surface.positions.iter().all(|position| position.is_finite()) {
        return Err(Error::invalid("the model has no faces that can be simplified"));
    }
    if edges.is_watertight() {
        repair::settle(&mut surface);
    }
    surface.store(model);
    let after = surface.triangles.len();
    let why = if after > target + 1 + target / 100 { "; fewer would tear or fold it" } else { "" };
    Ok(Outcome::saying(format!("kept {} of {} faces{why}", grouped(after), grouped(before))))
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Inner,
    /// On an open edge.
    Rim,
    /// On a non-manifold edge, a line or a point.
    Fixed,
}

/// A surface on its way to fewer faces.
struct Shape {
    surface: Surface,
    /// The vertices, measured from `center` so that the quadrics keep their digits.
    points: Vec<DVec3>,
    center: DVec3,
    quadrics: Vec<Quadric>,
    kinds: Vec<Kind>,
    /// Whether each edge is offered by just one of its sides, which takes a consistent winding.
    is_wound_alike: bool,
}

impl Shape {
    fn new(surface: Surface, edges: &Edges) -> Self {
        let (triangles, center) = (&surface.triangles, Bounds::of(&surface.positions).center().as_dvec3());
        let points: Vec<DVec3> = surface.positions.iter().map(|position| position.as_dvec3() - center).collect();
        let mut kinds = vec![Kind::Inner; points.len()];
        for (sides, kind) in [(&edges.open, Kind::Rim), (&edges.nonmanifold, Kind::Fixed)] {
            sides.iter().flat_map(|&side| ends(triangles, side)).for_each(|vertex| kinds[vertex as usize] = kind);
        }
        let loose = surface.lines.as_flattened().iter().chain(&surface.points);
        loose.for_each(|corner| kinds[corner.vertex as usize] = Kind::Fixed);

        let normals: Vec<DVec3> =
            (0..triangles.len()).into_par_iter().map(|face| surface.normal(face).normalize_or_zero()).collect();
        let sides = (0..3 * triangles.len() as u32).into_par_iter().with_min_len(1 << 14);

        let is_feature = |&side: &u32| {
            edges.twin(side).is_none_or(|twin| {
                normals[side as usize / 3].dot(normals[twin as usize / 3]) < SHARP || is_seam(&surface, side, twin)
            })
        };
        let features: Vec<u32> = sides.filter(is_feature).collect();

        let fans = Fans::of(triangles, points.len());
        let planes_at = |vertex: usize| {
            fans.at(vertex as u32).iter().fold(Quadric::default(), |sum, &side| {
                let corners = [vertex as u32, ends(triangles, side)[1], apex(triangles, side)];
                let (normal, area) = (normals[side as usize / 3], area_normal(corners.map(|i| points[i as usize])));
                sum + Quadric::plane(normal, points[vertex], area.dot(normal))
            })
        };
        let mut quadrics: Vec<Quadric> = (0..points.len()).into_par_iter().map(planes_at).collect();
        // A plane square to the face holds each rim, seam and sharp edge in place, however narrow the face is.
        for side in features {
            let [from, to] = ends(triangles, side).map(|vertex| vertex as usize);
            let along = points[to] - points[from];
            let normal = along.cross(normals[side as usize / 3]).normalize_or_zero();
            let plane = Quadric::plane(normal, points[from], along.length_squared());
            quadrics[from] += plane;
            quadrics[to] += plane;
        }
        Self { surface, points, center, quadrics, kinds, is_wound_alike: edges.clashing.is_empty() }
    }

    /// Each edge that might collapse, as its price in the high half and one of its sides in the low.
    fn offers(&self) -> Vec<u64> {
        let offer = |side: u32| {
            let [from, to] = ends(&self.surface.triangles, side);
            let (a, b) = (self.kinds[from as usize], self.kinds[to as usize]);
            let is_offered = from < to || a.min(b) == Kind::Rim || !self.is_wound_alike;
            // The bits of a positive number sort as it does.
            (is_offered && a.max(b) != Kind::Fixed).then(|| self.price(side).to_bits() >> 32 << 32 | u64::from(side))
        };
        (0..3 * self.surface.triangles.len() as u32).into_par_iter().with_min_len(1 << 12).filter_map(offer).collect()
    }

    /// The sum of two vertices' quadrics, and the best place for one vertex to stand for both.
    #[inline]
    fn merged(&self, from: u32, to: u32) -> (Quadric, DVec3) {
        let (a, b) = (self.points[from as usize], self.points[to as usize]);
        let (quadric, middle) = (self.quadrics[from as usize] + self.quadrics[to as usize], (a + b) / 2.0);
        let lowest = quadric.lowest(middle);
        // Planes that are nearly parallel may meet far from the surface.
        let is_near = lowest.distance_squared(middle) <= 4.0 * a.distance_squared(b);
        (quadric, if is_near { lowest } else { middle })
    }

    fn price(&self, side: u32) -> f64 {
        let [from, to] = ends(&self.surface.triangles, side);
        let (quadric, point) = self.merged(from, to);
        // Where the shape does not care, short edges go first; an edge between two colours goes late.
        let mut stiffness = 1e-7;
        if self.surface.has.colors {
            let [a, b, _] = self.surface.side(side).map(|corner| self.surface.look(corner).channels() / 255.0);
            stiffness += 0.01 * f64::from(a.distance_squared(b));
        }
        let length_squared = self.points[from as usize].distance_squared(self.points[to as usize]);
        quadric.at(point).max(0.0) + stiffness * quadric.weight() * length_squared
    }

    fn finish(mut self) -> Surface {
        self.surface.positions = self.points.iter().map(|point| (point + self.center).as_vec3()).collect();
        self.surface
    }
}

/// Whether colour, texture or material jumps across an edge.
fn is_seam(surface: &Surface, side: u32, twin: u32) -> bool {
    let ([a, b, _], [c, d, _]) = (surface.side(side), surface.side(twin));
    surface.paint[side as usize / 3].material != surface.paint[twin as usize / 3].material
        || [(a, d), (b, c)].into_iter().any(|(x, y)| x.look != y.look && surface.look(x) != surface.look(y))
}
