//! Where a sharp edge reaches a rim, and how it would go on from there.

use std::iter::successors;

use glam::DVec3;

use crate::edit::surface::{Surface, share_along};
use crate::mesh::topology::{Edges, ends, previous};

/// The cosines of the least bend that is sharp, 35°, and of the most by which two directions that match differ, 20°.
pub const SHARP: f64 = 0.82;
const ALIKE: f64 = 0.94;
/// How far off a corner may be, in gaps between its two ends. A tapering tube does not get a point.
const FARTHEST_CORNER: f64 = 1.2;
/// Nor may it be farther off than this many times what is left of the edge.
const MOST_GROWTH: f64 = 4.0;
/// How many steps back an edge is followed to learn how it curves, and how long it is.
const BEND_STEPS: usize = 4;
const LENGTH_STEPS: usize = 256;
/// How far from a line a point may be and still count as on it, as a share of the line's length.
pub const ON_LINE: f64 = 2e-3;

#[derive(Clone, Copy)]
pub struct End {
    pub point: u32,
    pub at: DVec3,
    /// Its last step, towards the rim.
    pub step: DVec3,
    /// Its curvature, towards the centre; zero if it is straight. None if it is one step long, which tells nothing.
    bend: Option<DVec3>,
    length: f64,
    /// The unit normals of the faces on each side.
    sides: [DVec3; 2],
}

impl End {
    /// The only sharp edge at the vertex that an open side leaves.
    pub fn of(surface: &Surface, edges: &Edges, open: u32, point: u32) -> Option<Self> {
        let sharp_round = |side: u32| {
            edges.fan(&surface.triangles, side).filter_map(|side| {
                let sides = [side, edges.twin(side)?].map(|side| surface.normal(side as usize / 3).normalize());
                let [here, there] = ends(&surface.triangles, side).map(|vertex| surface.at(vertex));
                (sides[0].dot(sides[1]) < SHARP).then_some((side, here, here - there, sides))
            })
        };
        let mut sharp = sharp_round(open);
        let (side, at, step, sides) = sharp.next().filter(|_| sharp.next().is_none())?;
        let earlier = |&(side, step): &(u32, DVec3)| {
            let mut edges = sharp_round(previous(previous(side))).map(|(side, _, step, _)| (side, step));
            edges.find(|(_, before)| before.normalize().dot(step.normalize()) > SHARP)
        };
        let steps: Vec<DVec3> =
            successors(Some((side, step)), earlier).take(LENGTH_STEPS).map(|(_, step)| step).collect();
        let (last, length) = (&steps[..steps.len().min(BEND_STEPS)], steps.iter().map(|step| step.length()).sum());
        let bend = (last.len() > 1).then(|| {
            let (late, early) = last.split_at(last.len() / 2);
            let [late, early] = [late, early].map(|steps| steps.iter().sum::<DVec3>());
            let turn = late.normalize() - early.normalize();
            if turn.length() > ON_LINE { 2.0 * turn / (late + early).length() } else { DVec3::ZERO }
        });
        Some(Self { point, at, step, bend, length, sides })
    }

    pub fn is_straight(&self) -> bool {
        self.bend == Some(DVec3::ZERO)
    }

    /// Whether it already curves about as much as it would have to, to reach a point: from half as much to twice.
    fn bends_to(&self, to: DVec3) -> bool {
        let needed = 2.0 * (to - self.at).reject_from(self.heading(to)) / self.at.distance_squared(to);
        self.bend.is_some_and(|bend| bend.distance(1.25 * needed) < 0.75 * needed.length())
    }

    /// The tangent here of the circle through its last step and another point.
    fn heading(&self, to: DVec3) -> DVec3 {
        (self.step / self.step.length_squared() + (to - self.at) / self.at.distance_squared(to)).normalize()
    }

    /// The curve to another end that mirrors this one, as those of a line or an arc do.
    pub fn arc_to(&self, other: &Self) -> Option<Curve> {
        let (along, length) = (other.at - self.at).normalize_and_length();
        let (out, back) = (self.heading(other.at), other.heading(self.at));
        let mirrors = |one: DVec3, other: DVec3| one.reflect(along).dot(other) > ALIKE;
        if !mirrors(out, back) || !(0..2).all(|i| mirrors(self.sides[i], other.sides[1 - i])) {
            return None;
        }
        let aim = self.step.normalize().dot(along).min(-other.step.normalize().dot(along));
        let doubt = length * (ON_LINE + 0.25 * out.reflect(along).distance(back));
        if aim > 0.0 && (self.bends_to(other.at) || other.bends_to(self.at)) {
            // The length of handle that makes a cubic most nearly an arc.
            let handle = length / (1.5 * (1.0 + out.dot(along)));
            return Some(Curve {
                controls: [self.at, self.at + out * handle, other.at + back * handle, other.at],
                doubt,
            });
        }
        (aim > ALIKE).then(|| Curve { doubt, ..Curve::line(self.at, other.at) })
    }

    /// Where two straight edges of one flat face would meet.
    pub fn corner_with(&self, other: &Self) -> Option<DVec3> {
        let (gap, across) = (other.at - self.at, self.step.cross(other.step));
        let [mine, theirs] = [other.step, self.step].map(|step| gap.cross(step).dot(across) / across.length_squared());
        let (corner, again) = (self.at + self.step * mine, other.at + other.step * theirs);
        let shares_face = (0..2).any(|i| self.sides[i].distance(other.sides[1 - i]) < 10.0 * ON_LINE);
        let reaches =
            |end: &&Self| corner.distance(end.at) < (FARTHEST_CORNER * gap.length()).min(MOST_GROWTH * end.length);
        let meets = corner.distance(again) < ON_LINE * gap.length() && [self, other].iter().all(reaches);
        (self.is_straight() && other.is_straight() && shares_face && mine.min(theirs) > 0.0 && meets).then_some(corner)
    }
}

/// A cubic Bézier curve, and how far from it the true edge may be.
pub struct Curve {
    controls: [DVec3; 4],
    doubt: f64,
}

impl Curve {
    pub fn line(from: DVec3, to: DVec3) -> Self {
        Self { controls: [0.0, 1.0, 2.0, 3.0].map(|i| from.lerp(to, i / 3.0)), doubt: ON_LINE * from.distance(to) }
    }

    pub fn at(&self, share: f64) -> DVec3 {
        let ([a, b, c, d], rest) = (self.controls, 1.0 - share);
        a * rest.powi(3) + (b * rest + c * share) * (3.0 * rest * share) + d * share.powi(3)
    }

    /// How far along it a point is, if it is on it.
    pub fn share_of(&self, point: DVec3) -> Option<f64> {
        let closer = |share: f64, _| {
            let tangent = (self.at(share + 1e-3) - self.at(share - 1e-3)) / 2e-3;
            (share + (point - self.at(share)).dot(tangent) / tangent.length_squared()).clamp(0.0, 1.0)
        };
        let share = (0..3).fold(share_along(self.controls[0], self.controls[3], point), closer);
        (self.at(share).distance(point) < self.doubt && 0.0 < share && share < 1.0).then_some(share)
    }
}
