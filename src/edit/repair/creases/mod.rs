//! Carrying the sharp edges that reach a rim on through its hole, so that each side of them is filled by itself.

mod end;

use end::{Curve, End, ON_LINE, SHARP};
use glam::DVec3;

use super::patch::Patch;
use crate::edit::surface::Surface;
use crate::mesh::topology::Edges;

/// A rim that more edges reach is merely rough. Each also needs a bit of [`Patch::creases`].
const MOST_ENDS: usize = u64::BITS as usize;

/// Whether the pieces of a hole have no fold, and mostly carry on the faces round it.
///
/// If not, whole sides of the model are missing, and the edges that reach the rim really ended there.
pub(super) fn fit(pieces: &[Patch]) -> bool {
    const MOST_SHARP: f64 = 0.3;
    const FOLDED: f64 = -0.9;
    let mut balance = 0.0;
    for (cosine, rim_length) in pieces.iter().flat_map(Patch::bends) {
        if cosine < FOLDED {
            return false;
        }
        balance += rim_length * (MOST_SHARP - f64::from(cosine < SHARP));
    }
    balance > 0.0
}

/// The patch with points along the sharp edges that its hole has broken, and the pieces that they cut its outline into.
pub(super) fn cut(
    surface: &Surface,
    edges: &Edges,
    rim: &[u32],
    outline: &[u32],
    patch: &Patch,
) -> Option<(Patch, Vec<Vec<u32>>)> {
    // The rim runs against its sides, so each leaves the point after its own.
    let leaving = rim.iter().zip(outline.iter().cycle().skip(1));
    let mut loose: Vec<End> = leaving.filter_map(|(&side, &point)| End::of(surface, edges, side, point)).collect();
    if !(1..=MOST_ENDS).contains(&loose.len()) {
        return None;
    }
    let mut cutter = Cutter { patch: patch.clone(), pieces: vec![outline.to_vec()], cuts: 0 };
    pair_off(&mut loose, |from, to| cutter.cut_between(from, to));
    pair_off(&mut loose, |from, to| cutter.cut_corner(from, to));
    loose.iter().filter(|end| end.is_straight()).for_each(|end| cutter.cut_ahead(end));
    (cutter.pieces.len() > 1).then_some((cutter.patch, cutter.pieces))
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

struct Cutter {
    patch: Patch,
    pieces: Vec<Vec<u32>>,
    cuts: u32,
}

impl Cutter {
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

    /// Parts the pieces that a path runs across, or none of them if it would cross an earlier one.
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

    fn cut_between(&mut self, from: &End, to: &End) -> Option<()> {
        let path = self.trace(from.point, to.point, &from.arc_to(to)?, from.step.length().midpoint(to.step.length()));
        self.cut(&path)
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
