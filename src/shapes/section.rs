//! The flat region, to one side of the axis, that a lathe sweeps round it. A point's `x` is its radius.

use glam::DVec2;

use crate::{Error, Result};

/// Points nearer than this share of the section's reach are one point: 32-bit positions could not keep them apart.
const RESOLUTION: f64 = 2e-6;

/// Closed outlines with the material on their left. Each stretch of the axis inside the solid is one side of one.
#[derive(Debug, Default)]
pub struct Section {
    pub outlines: Vec<Vec<DVec2>>,
}

impl Section {
    /// The region inside one closed outline that runs either way round. Refuses one that crosses or touches itself.
    pub fn inside(mut outline: Vec<DVec2>) -> Result<Self> {
        if sides(&outline).map(|[a, b]| a.perp_dot(b)).sum::<f64>() < 0.0 {
            outline.reverse();
        }
        let crossed = |place: String| Error::invalid(format!("the profile crosses or touches itself {place}"));
        let section = Self::new(vec![outline]).ok_or_else(|| crossed("on the axis".into()))?;
        if section.outlines.is_empty() {
            return Err(Error::invalid("the profile encloses nothing: it needs both a radius and a height"));
        }
        match section.crossing() {
            Some(at) => Err(crossed(format!("near r = {}, y = {}; its ends join the axis", at.x as f32, at.y as f32))),
            None if section.is_one_layer() => Ok(section),
            None => Err(crossed("on the axis".into())),
        }
    }

    /// From outlines with the material on their left. `None` if they disagree on where the axis is inside.
    pub fn new(outlines: Vec<Vec<DVec2>>) -> Option<Self> {
        let tolerance = reach(&outlines) * RESOLUTION;
        let (mut closed, mut arches) = (Vec::new(), Vec::new());
        for outline in outlines {
            let mut outline = tidied(&outline, tolerance);
            let poles: Vec<usize> = (0..outline.len()).filter(|&i| outline[i].x == 0.0).collect();
            let Some(&first) = poles.first() else {
                closed.push(outline);
                continue;
            };
            let again = outline.len() + first;
            outline.extend_from_within(..=first);
            let ends = poles.iter().zip(poles[1..].iter().chain([&again]));
            arches.extend(ends.filter(|(from, to)| *to - *from > 1).map(|(&from, &to)| outline[from..=to].to_vec()));
        }
        closed.extend(joined_along_axis(&arches)?);
        closed.retain(|outline| outline.len() > 2);
        Some(Self { outlines: closed })
    }

    /// The greatest radius, and the greatest distance from y = 0.
    pub fn reach(&self) -> DVec2 {
        reach(&self.outlines)
    }

    /// Whether the solid narrows to a point between its ends.
    pub fn is_pinched(&self) -> bool {
        let mut poles: Vec<f64> = self.outlines.iter().flatten().filter(|p| p.x == 0.0).map(|p| p.y).collect();
        poles.sort_by(f64::total_cmp);
        poles.windows(2).any(|pair| pair[0] == pair[1])
    }

    /// Whether each arch has one layer of material on its left, as one that is reversed or nested does not.
    fn is_one_layer(&self) -> bool {
        let all = || self.outlines.iter().flat_map(|outline| sides(outline));
        all().filter(|[from, to]| from.x == 0.0 && to.x > 0.0).all(|[from, to]| {
            let beside = from.midpoint(to) + (to - from).perp() * 1e-9;
            let spanning = all().filter(|[a, b]| (a.y > beside.y) != (b.y > beside.y));
            let outward = spanning.filter(|[a, b]| ((*b - *a).perp_dot(beside - *a) > 0.0) == (b.y > a.y));
            outward.map(|[a, b]| if b.y > a.y { 1 } else { -1 }).sum::<i32>() == 1
        })
    }

    /// A place off the axis where two sides that are not neighbours meet, found by a sweep up y.
    pub fn crossing(&self) -> Option<DVec2> {
        let mut all = Vec::new();
        for (number, outline) in self.outlines.iter().enumerate() {
            let ends = |i: usize| [(number, i), (number, (i + 1) % outline.len())];
            all.extend(sides(outline).enumerate().map(|(i, side)| (side, ends(i))));
        }
        all.retain(|([a, b], _)| a.x > 0.0 || b.x > 0.0);
        let lowest = |[a, b]: &[DVec2; 2]| a.y.min(b.y);
        all.sort_by(|a, b| lowest(&a.0).total_cmp(&lowest(&b.0)));
        all.iter().enumerate().find_map(|(i, (side, ends))| {
            let level = all[i + 1..].iter().take_while(|(other, _)| lowest(other) <= side[0].y.max(side[1].y));
            let strangers = level.filter(|(_, others)| ends[0] != others[1] && ends[1] != others[0]);
            strangers.filter_map(|(other, _)| meeting(*side, *other)).find(|place| place.x > 0.0)
        })
    }
}

/// The two ends of each side of a closed outline.
pub fn sides(outline: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> + '_ {
    outline.iter().zip(outline.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

fn reach(outlines: &[Vec<DVec2>]) -> DVec2 {
    outlines.iter().flatten().fold(DVec2::ZERO, |reach, point| reach.max(point.abs()))
}

/// Where two segments meet, unless they are parallel: those that overlap also meet each other's neighbours.
fn meeting([a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> Option<DVec2> {
    let across = (b - a).perp_dot(d - c);
    let shares = [(c - a).perp_dot(d - c) / across, (c - a).perp_dot(b - a) / across];
    shares.iter().all(|share| (0.0..=1.0).contains(share)).then(|| match shares[1] {
        0.0 => c,
        1.0 => d,
        _ => a.lerp(b, shares[0]),
    })
}

/// The outline without repeated points or spikes of no width, and with what is all but on the axis put there.
fn tidied(outline: &[DVec2], tolerance: DVec2) -> Vec<DVec2> {
    let same = |a: DVec2, b: DVec2| (a - b).abs().cmple(tolerance).all() && (a.x == 0.0) == (b.x == 0.0);
    let is_spike = |a: DVec2, tip: DVec2, b: DVec2| {
        let (out, back) = ((tip - a) / tolerance, (b - tip) / tolerance);
        tip.x > 0.0 && out.dot(back) < 0.0 && out.perp_dot(back).abs() <= out.length().max(back.length())
    };
    let mut kept = Vec::with_capacity(outline.len());
    for point in outline {
        kept.push(if point.x <= tolerance.x { point.with_x(0.0) } else { *point });
        loop {
            match kept[..] {
                [.., a, b] if same(a, b) => kept.pop(),
                [.., a, tip, b] if is_spike(a, tip, b) => Some(kept.remove(kept.len() - 2)),
                _ => break,
            };
        }
    }
    loop {
        match kept[..] {
            [first, .., last] if same(last, first) => kept.pop(),
            [first, .., a, tip] if is_spike(a, tip, first) => kept.pop(),
            [tip, b, .., last] if is_spike(last, tip, b) => Some(kept.remove(0)),
            _ => return kept,
        };
    }
}

/// Closes arches, which leave the axis and come back to it, into outlines.
///
/// Going up the axis, material begins at an arch's start and stops at an arch's end, so they pair off in order.
fn joined_along_axis(arches: &[Vec<DVec2>]) -> Option<Vec<Vec<DVec2>>> {
    let in_order = |end: usize| {
        let heights = |arch: &Vec<DVec2>| [arch[0].y, arch[arch.len() - 1].y];
        let mut list: Vec<([f64; 2], usize)> = arches.iter().map(heights).zip(0..).collect();
        // The other end breaks ties, so that an arch that returns to its own start pairs with itself.
        list.sort_by(|(a, _), (b, _)| a[end].total_cmp(&b[end]).then(a[1 - end].total_cmp(&b[1 - end])));
        list
    };
    let (starts, ends) = (in_order(0), in_order(1));
    if !starts.iter().zip(&ends).flat_map(|(start, end)| [start.0[0], end.0[1]]).is_sorted() {
        return None;
    }
    let mut next = vec![None; arches.len()];
    starts.iter().zip(&ends).for_each(|(start, end)| next[end.1] = Some(start.1));
    let mut outlines = Vec::new();
    for mut arch in 0..arches.len() {
        let mut outline = Vec::new();
        while let Some(following) = next[arch].take() {
            outline.extend(&arches[arch]);
            arch = following;
        }
        outline.dedup();
        if outline.first() == outline.last() {
            outline.pop();
        }
        outlines.push(outline);
    }
    Some(outlines)
}
