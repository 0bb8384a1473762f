//! Carrying the sharp edges that reach a rim on through its hole, so that each side of them is filled by itself.

use glam::DVec3;

use super::patch::Patch;
use crate::edit::surface::{Surface, share_along};
use crate::mesh::topology::{Edges, ends, previous};

/// The cosines of the least bend that is sharp, 35°, and of the most by which two directions that match differ, 20°.
const SHARP: f64 = 0.82;
const ALIKE: f64 = 0.94;
/// How far off a corner may be, in gaps between the two ends. It leaves out those under about 50°, as on a tapering tube.
const FARTHEST_CORNER: f64 = 1.2;
/// How far from a line a point may be and still count as on it, as a share of the line's length.
const ON_LINE: f64 = 2e-3;
/// A rim that more edges reach is merely rough. Each also needs a bit of [`Patch::creases`].
const MOST_ENDS: usize = u64::BITS as usize;

/// Where a sharp edge reaches the rim.
#[derive(Clone, Copy)]
struct End {
    point: u32,
    at: DVec3,
    /// Its last step, towards the rim.
    step: DVec3,
    /// Its curvature before that, towards the centre; zero if it is straight.
    bend: DVec3,
    /// The unit normals of the faces on each side.
    sides: [DVec3; 2],
}

impl End {
    /// The only sharp edge at the vertex that an open side leaves.
    fn of(surface: &Surface, edges: &Edges, open: u32, point: u32) -> Option<Self> {
        let sharp_round = |side: u32| {
            edges.fan(&surface.triangles, side).filter_map(|side| {
                let sides = [side, edges.twin(side)?].map(|side| surface.normal(side as usize / 3).normalize());
                let [here, there] = ends(&surface.triangles, side).map(|vertex| surface.at(vertex));
                (sides[0].dot(sides[1]) < SHARP).then_some((side, here, here - there, sides))
            })
        };
        let mut sharp = sharp_round(open);
        let (side, at, step, sides) = sharp.next().filter(|_| sharp.next().is_none())?;
        let mut earlier = sharp_round(previous(previous(side))).map(|(_, _, before, _)| before);
        let before = earlier.find(|before| (ON_LINE..SHARP.acos()).contains(&before.angle_between(step)));
        let bend = before.map(|before| 2.0 * (step.normalize() - before.normalize()) / (step + before).length());
        Some(Self { point, at, step, bend: bend.unwrap_or_default(), sides })
    }

    fn is_straight(&self) -> bool {
        self.bend == DVec3::ZERO
    }

    /// Whether it already curves at least half as much as it would have to, to reach a point.
    fn bends_to(&self, to: DVec3) -> bool {
        let needed = 2.0 * (to - self.at).reject_from(self.heading(to)) / self.at.distance_squared(to);
        self.bend.dot(needed) > 0.5 * needed.length_squared()
    }

    /// The tangent here of the circle through its last step and another point.
    fn heading(&self, to: DVec3) -> DVec3 {
        (self.step / self.step.length_squared() + (to - self.at) / self.at.distance_squared(to)).normalize()
    }

    /// The curve to another end that mirrors this one, as those of a line or an arc do.
    fn arc_to(&self, other: &Self) -> Option<Curve> {
        let (along, length) = (other.at - self.at).normalize_and_length();
        let (out, back) = (self.heading(other.at), other.heading(self.at));
        let mirrors = |one: DVec3, other: DVec3| one.reflect(along).dot(other) > ALIKE;
        // Up to a half circle.
        let widest = if self.bends_to(other.at) || other.bends_to(self.at) { 0.0 } else { ALIKE };
        let matches = mirrors(out, back) && (0..2).all(|i| mirrors(self.sides[i], other.sides[1 - i]));
        // The length of handle that makes a cubic most nearly an arc.
        let handle = length / (1.5 * (1.0 + out.dot(along)));
        (matches && self.step.normalize().dot(along).min(-other.step.normalize().dot(along)) > widest).then(|| Curve {
            controls: [self.at, self.at + out * handle, other.at + back * handle, other.at],
            doubt: length * (ON_LINE + 0.25 * out.reflect(along).distance(back)),
        })
    }

    /// Where two straight edges of one flat face would meet.
    fn corner_with(&self, other: &Self) -> Option<DVec3> {
        let (gap, across) = (other.at - self.at, self.step.cross(other.step));
        let [mine, theirs] = [other.step, self.step].map(|step| gap.cross(step).dot(across) / across.length_squared());
        let (corner, again) = (self.at + self.step * mine, other.at + other.step * theirs);
        let shares_face = (0..2).any(|i| self.sides[i].distance(other.sides[1 - i]) < 10.0 * ON_LINE);
        let reach = corner.distance(self.at).max(corner.distance(other.at));
        let meets = corner.distance(again) < ON_LINE * gap.length() && reach < FARTHEST_CORNER * gap.length();
        (self.is_straight() && other.is_straight() && shares_face && mine.min(theirs) > 0.0 && meets).then_some(corner)
    }
}

/// A cubic Bézier curve, and how far from it the true edge may be.
struct Curve {
    controls: [DVec3; 4],
    doubt: f64,
}

impl Curve {
    fn line(from: DVec3, to: DVec3) -> Self {
        Self { controls: [0.0, 1.0, 2.0, 3.0].map(|i| from.lerp(to, i / 3.0)), doubt: ON_LINE * from.distance(to) }
    }

    fn at(&self, share: f64) -> DVec3 {
        let ([a, b, c, d], rest) = (self.controls, 1.0 - share);
        a * rest.powi(3) + (b * rest + c * share) * (3.0 * rest * share) + d * share.powi(3)
    }

    /// How far along it a point is, if it is on it.
    fn share_of(&self, point: DVec3) -> Option<f64> {
        let closer = |share: f64, _| {
            let tangent = (self.at(share + 1e-3) - self.at(share - 1e-3)) / 2e-3;
            (share + (point - self.at(share)).dot(tangent) / tangent.length_squared()).clamp(0.0, 1.0)
        };
        let share = (0..3).fold(share_along(self.controls[0], self.controls[3], point), closer);
        (self.at(share).distance(point) < self.doubt && 0.0 < share && share < 1.0).then_some(share)
    }
}

/// Cuts the outline of a rim into pieces along the sharp edges that the hole has broken. Their points join the patch.
pub(super) fn pieces(
    surface: &Surface,
    edges: &Edges,
    rim: &[u32],
    outline: &[u32],
    patch: &mut Patch,
) -> Vec<Vec<u32>> {
    // The rim runs against its sides, so each leaves the point after its own.
    let leaving = rim.iter().zip(outline.iter().cycle().skip(1));
    let mut loose: Vec<End> = leaving.filter_map(|(&side, &point)| End::of(surface, edges, side, point)).collect();
    let mut cutter = Cutter { patch, pieces: vec![outline.to_vec()], cuts: 0 };
    if loose.len() <= MOST_ENDS {
        pair_off(&mut loose, |from, to| {
            let path = cutter.trace(from.point, to.point, &from.arc_to(to)?, stride(from, to));
            cutter.cut(&path)
        });
        pair_off(&mut loose, |from, to| cutter.cut_corner(from, to));
        loose.iter().filter(|end| end.is_straight()).for_each(|end| cutter.cut_ahead(end));
    }
    cutter.pieces
}

fn stride(one: &End, other: &End) -> f64 {
    one.step.length().midpoint(other.step.length())
}

/// Takes out the pairs of ends that `join` joins, trying the nearest first.
fn pair_off(ends: &mut Vec<End>, mut join: impl FnMut(&End, &End) -> Option<()>) {
    let mut pairs: Vec<[End; 2]> =
        (0..ends.len()).flat_map(|i| (0..i).map(move |j| [i, j])).map(|pair| pair.map(|i| ends[i])).collect();
    pairs.sort_by(|a, b| a[0].at.distance(a[1].at).total_cmp(&b[0].at.distance(b[1].at)));
    for [one, other] in pairs {
        let is_either = |end: &End| end.point == one.point || end.point == other.point;
        if ends.iter().filter(|end| is_either(end)).count() == 2 && join(&one, &other).is_some() {
            ends.retain(|end| !is_either(end));
        }
    }
}

struct Cutter<'a> {
    patch: &'a mut Patch,
    pieces: Vec<Vec<u32>>,
    cuts: u32,
}

impl Cutter<'_> {
    /// The points of the pieces that have this one.
    fn beside(&self, point: u32) -> impl Iterator<Item = (u32, DVec3)> {
        let pieces = self.pieces.iter().filter(move |piece| piece.contains(&point));
        pieces.flatten().filter(move |&&other| other != point).map(|&other| (other, self.patch.points[other as usize]))
    }

    /// The points along a curve: those of the outlines that lie on it, and new ones about `stride` apart between them.
    fn trace(&mut self, from: u32, to: u32, curve: &Curve, stride: f64) -> Vec<u32> {
        let others = self.beside(from).filter(|&(point, _)| point != to);
        let mut stops: Vec<(f64, u32)> = others.filter_map(|(point, at)| Some((curve.share_of(at)?, point))).collect();
        stops.sort_by(|a, b| a.0.total_cmp(&b.0));
        stops.push((1.0, to));
        let length = 2.0 * curve.at(0.5).distance(curve.at(0.0));
        let strides = (length / stride).min(self.patch.vertices.len() as f64);
        let (mut path, mut last) = (vec![from], (0.0, from));
        for (end, stop) in stops {
            let (start, before) = std::mem::replace(&mut last, (end, stop));
            let count = if self.patch.is_taken(before, stop) { 0.0 } else { ((end - start) * strides).round() };
            for share in (1..count as u32).map(|i| f64::from(i) / count) {
                path.push(self.patch.add_between([before, stop], share, curve.at(start + (end - start) * share)));
            }
            path.push(stop);
        }
        path
    }

    /// Parts the pieces that a path runs across. None, and no change, if it would cross an earlier one.
    fn cut(&mut self, path: &[u32]) -> Option<()> {
        let stops: Vec<usize> = (0..path.len()).filter(|&i| self.beside(path[i]).next().is_some()).collect();
        let mut pieces = self.pieces.clone();
        for leg in stops.windows(2).map(|stops| &path[stops[0]..=stops[1]]) {
            let (from, to, between) = (leg[0], leg[leg.len() - 1], &leg[1..leg.len() - 1]);
            if between.is_empty() && self.patch.is_taken(from, to) {
                continue;
            }
            let piece = pieces.iter_mut().find(|piece| piece.contains(&from) && piece.contains(&to))?;
            let first = piece.iter().position(|&point| point == from)?;
            piece.rotate_left(first);
            let mut other = piece.split_off(piece.iter().position(|&point| point == to)?);
            piece.extend(leg[1..].iter().rev());
            other.extend(&leg[..leg.len() - 1]);
            pieces.push(other);
        }
        self.pieces = pieces.iter().all(|piece| piece.len() > 2).then_some(pieces)?;
        path.iter().for_each(|&point| self.patch.creases[point as usize] |= 1 << self.cuts);
        self.cuts += 1;
        Some(())
    }

    fn cut_corner(&mut self, from: &End, to: &End) -> Option<()> {
        let at = from.corner_with(to)?;
        let kept = self.beside(from.point).find(|(_, other)| other.distance(at) < ON_LINE * from.at.distance(to.at));
        let corner = kept.map_or_else(|| self.patch.add_between([from.point, to.point], 0.5, at), |(point, _)| point);
        let mut path = self.trace(from.point, corner, &Curve::line(from.at, at), from.step.length());
        let back = self.trace(to.point, corner, &Curve::line(to.at, at), to.step.length());
        path.extend(back.iter().rev().skip(1));
        self.cut(&path)
    }

    /// Carries an edge straight on, along the rim and then across the hole, if it comes to a point there.
    fn cut_ahead(&mut self, end: &End) {
        let is_ahead = |&(_, at): &(u32, DVec3)| (at - end.at).angle_between(end.step) < ON_LINE;
        let mut ahead: Vec<(u32, DVec3)> = self.beside(end.point).filter(is_ahead).collect();
        ahead.sort_by(|a, b| a.1.distance(end.at).total_cmp(&b.1.distance(end.at)));
        let mut last = end.point;
        let across =
            ahead.into_iter().find(|&(point, _)| !self.patch.is_taken(std::mem::replace(&mut last, point), point));
        if let Some((point, at)) = across {
            let path = self.trace(end.point, point, &Curve::line(end.at, at), end.step.length());
            self.cut(&path);
        }
    }
}
