//! Shaping a patch to carry on the curve of the surface round it.
//!
//! The thin plate and the membrane of Botsch and Kobbelt, "An intuitive framework for real-time freeform modeling"
//! (2004), solved by conjugate gradients.

use glam::DVec3;

use super::patch::Patch;
use crate::mesh::topology::area_normal;

/// Where the faces round a hole lean further than this cosine from its own direction, it is the end of a tube. A plate
/// would blow a dome there, so a membrane is used.
const STEEPEST: f64 = 0.35;
const MOST_STEPS: usize = 2000;

/// Moves a patch's new points.
pub(super) fn fair(patch: &mut Patch) {
    if patch.fixed() == patch.points.len() {
        return;
    }
    let normal = |&triangle: &[u32; 3]| area_normal(patch.corners(triangle));
    let direction = patch.triangles.iter().map(normal).sum::<DVec3>().normalize_or_zero();
    // The curve is not carried on over a sharp edge.
    let mut is_smooth = vec![false; patch.points.len()];
    for point in patch.triangles.as_flattened().iter().map(|&point| point as usize) {
        is_smooth[point] = patch.creases.get(point).is_none_or(|&creases| creases == 0);
    }
    let collar = patch.collar.iter().filter(|face| face.iter().any(|&point| is_smooth[point as usize]));
    let lean: f64 = collar.map(|face| normal(face).normalize_or_zero().dot(direction) - STEEPEST).sum();
    let energy = Energy::new(patch, (lean > 0.0).then_some(&is_smooth));

    // Lengths are taken from a point of the patch, so that its place in the world costs no digits.
    let origin = patch.points[0];
    let start: Vec<DVec3> = patch.points.iter().map(|point| point - origin).collect();
    let moves = energy.minimise(&start);
    let size = start.iter().map(|point| point.length()).fold(0.0, f64::max);
    if moves.iter().all(|step| step.length() < size) {
        patch.points.iter_mut().zip(moves).for_each(|(point, step)| *point += step);
    }
}

struct Energy {
    /// The cotangent Laplacian, as a weight for each edge.
    edges: Vec<(usize, usize, f64)>,
    /// For a plate, one over the area of each of the patch's points; zero beyond the rim and on sharp edges.
    stiffness: Option<Vec<f64>>,
    /// The points before this one do not move.
    fixed: usize,
}

impl Energy {
    /// A plate that is stiff at these points, or with none, a membrane.
    fn new(patch: &Patch, is_stiff: Option<&[bool]>) -> Self {
        let (mut halves, mut areas) = (Vec::new(), vec![0.0; patch.points.len()]);
        for &triangle in patch.triangles.iter().chain(&patch.collar) {
            let corners = patch.corners(triangle);
            let area = area_normal(corners).length();
            for (i, j, k) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)].into_iter().filter(|_| area > 0.0) {
                let cotangent = (corners[i] - corners[k]).dot(corners[j] - corners[k]) / area;
                let (a, b) = (triangle[i] as usize, triangle[j] as usize);
                halves.push((a.min(b), a.max(b), cotangent));
                areas[a] += area;
            }
        }
        halves.sort_by_key(|&(a, b, _)| (a, b));
        let whole = |same: &[(usize, usize, f64)]| (same[0].0, same[0].1, same.iter().map(|half| half.2).sum());
        let edges = halves.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).map(whole).collect();
        let of_point = |(&is_stiff, area): (&bool, f64)| if is_stiff && area > 0.0 { 1.0 / area } else { 0.0 };
        let stiffness = is_stiff.map(|is_stiff| is_stiff.iter().zip(areas).map(of_point).collect());
        Self { edges, stiffness, fixed: patch.fixed() }
    }

    fn laplacian(&self, values: &[DVec3]) -> Vec<DVec3> {
        let mut result = vec![DVec3::ZERO; values.len()];
        for &(a, b, weight) in &self.edges {
            let difference = (values[a] - values[b]) * weight;
            result[a] += difference;
            result[b] -= difference;
        }
        result
    }

    /// The energy's slope at each point that may move.
    fn slope(&self, points: &[DVec3]) -> Vec<DVec3> {
        let mut slope = self.laplacian(points);
        if let Some(stiffness) = &self.stiffness {
            slope.iter_mut().zip(stiffness).for_each(|(value, stiffness)| *value *= stiffness);
            slope = self.laplacian(&slope);
        }
        slope[..self.fixed].fill(DVec3::ZERO);
        slope
    }

    /// One over the diagonal of the system, or near enough to even out faces of different sizes.
    fn scales(&self, count: usize) -> Vec<f64> {
        let mut sums = vec![0.0; count];
        self.edges.iter().for_each(|&(a, b, weight)| [a, b].into_iter().for_each(|i| sums[i] += weight.abs()));
        let diagonal =
            |(i, sum): (usize, f64)| self.stiffness.as_ref().map_or(sum, |stiffness| sum * sum * stiffness[i]);
        sums.into_iter().enumerate().map(diagonal).map(|value| if value > 0.0 { 1.0 / value } else { 0.0 }).collect()
    }

    /// How far each point should move.
    fn minimise(&self, start: &[DVec3]) -> Vec<DVec3> {
        let scales = self.scales(start.len());
        let size =
            |residual: &[DVec3]| residual.iter().zip(&scales).map(|(r, scale)| r.length_squared() * scale).sum::<f64>();
        let mut residual: Vec<DVec3> = self.slope(start).into_iter().map(|slope| -slope).collect();
        let (mut moves, mut heading) = (vec![DVec3::ZERO; start.len()], vec![DVec3::ZERO; start.len()]);
        let first = size(&residual);
        let (mut left, mut carry) = (first, 0.0);
        for _ in 0..MOST_STEPS {
            heading
                .iter_mut()
                .zip(&residual)
                .zip(&scales)
                .for_each(|((way, r), scale)| *way = r * scale + *way * carry);
            let change = self.slope(&heading);
            let step = left / heading.iter().zip(&change).map(|(way, change)| way.dot(*change)).sum::<f64>();
            if left <= 1e-11 * first || !step.is_finite() {
                break;
            }
            moves.iter_mut().zip(&heading).for_each(|(moved, way)| *moved += way * step);
            residual.iter_mut().zip(&change).for_each(|(r, change)| *r -= change * step);
            let now = size(&residual);
            (left, carry) = (now, now / left);
        }
        moves
    }
}
