//! The outline that a lathe turns.

use glam::DVec2;

use super::sampling::{is_defined, limit, spaced};
use super::{check_length, check_steps};
use crate::formula::Formula;
use crate::{Error, Result};

/// The most rows in a profile.
pub(super) const MAX_ROWS: usize = 20_000;

/// Rows of a radius (in `x`) and a height (in `y`), in drawing order, either way.
///
/// It may turn back on itself and touch the axis. Its ends are joined to the axis by level caps, unless they are the
/// same point, which makes a ring.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    rows: Vec<DVec2>,
}

impl Profile {
    /// A profile of 2 to 20,000 rows, with no negative radius.
    pub fn new(rows: Vec<DVec2>) -> Result<Self> {
        if !(2..=MAX_ROWS).contains(&rows.len()) {
            return Err(Error::invalid(format!(
                "a profile needs from 2 to {MAX_ROWS} rows of r,y, not {}",
                rows.len()
            )));
        }
        if let Some((index, cause)) = rows.iter().enumerate().find_map(|(index, row)| Some((index, flaw(*row)?))) {
            return Err(Error::invalid(format!("in row {} of the profile, {cause}", index + 1)));
        }
        let profile = Self { rows };
        let [low, high] = profile.bounds();
        check_length("profile's greatest radius", high.x)?;
        check_length("profile's height", high.y - low.y)?;
        Ok(profile)
    }

    /// The radius as a formula in `y` and `t`, at `steps` heights from `-height / 2` to `height / 2`.
    ///
    /// A negative radius sweeps the same surface as its opposite. The solid ends where the formula stops being
    /// defined, though a lone undefined point is bridged.
    pub fn from_formula(formula: &str, height: f64, steps: u32, time: f64) -> Result<Self> {
        check_steps(steps, 2)?;
        check_length("height", height)?;
        let formula = Formula::parse(formula, &["y", "t"])?;
        let radius = |y: f64| formula.at(&[y, time]);
        let heights = spaced([-height / 2.0, height / 2.0], steps as usize);
        let mut radii = vec![0.0; heights.len()];
        formula.evaluate(&[&heights, &[time]], &mut radii);
        for i in 1..radii.len() - 1 {
            if [i - 1, i, i + 1].map(|ring| is_defined(radii[ring])) == [true, false, true] {
                let from_below = limit(|share| radius(heights[i] + (heights[i - 1] - heights[i]) * share));
                radii[i] = from_below.unwrap_or(radii[i - 1].midpoint(radii[i + 1]));
            }
        }

        let mut rows: Vec<DVec2> = Vec::new();
        let mut before: Option<DVec2> = None;
        for ring in radii.iter().zip(&heights).map(|(&r, &y)| DVec2::new(r, y)) {
            match before.replace(ring).map(|before| (before, is_defined(before.x), is_defined(ring.x))) {
                Some((before, true, true)) if before.x * ring.x < 0.0 => {
                    rows.push(before.lerp(ring, before.x / (before.x - ring.x)).with_x(0.0));
                }
                Some((before, true, false)) => rows.extend(end_of_domain(radius, before, ring.y)),
                Some((before, false, true)) => rows.extend(end_of_domain(radius, ring, before.y).into_iter().rev()),
                _ => {}
            }
            rows.extend(is_defined(ring.x).then(|| ring.with_x(ring.x.abs())));
        }
        if rows.is_empty() {
            return Err(Error::invalid(format!("the radius is not defined for any y within ±{}", height / 2.0)));
        }
        rows.dedup();
        Self::new(rows)
    }

    /// Its rows: the radius in `x` and the height in `y`.
    pub fn rows(&self) -> &[DVec2] {
        &self.rows
    }

    /// The least and the greatest radius and height.
    pub(super) fn bounds(&self) -> [DVec2; 2] {
        [DVec2::min, DVec2::max].map(|pick| self.rows.iter().copied().fold(self.rows[0], pick))
    }

    /// The closed outline, with its caps, measured from the height `zero`.
    pub(super) fn outline(&self, zero: f64) -> Vec<DVec2> {
        let (first, last) = (self.rows[0], self.rows[self.rows.len() - 1]);
        let [low, high] = self.bounds();
        let is_ring = first.abs_diff_eq(last, 1e-9 * (high - low).max_element());
        let caps = [last, first].map(|end| end.with_x(0.0)).into_iter().filter(|_| !is_ring);
        self.rows.iter().copied().chain(caps).map(|row| row - DVec2::Y * zero).collect()
    }
}

/// What is wrong with a row, if anything.
pub(super) fn flaw(row: DVec2) -> Option<String> {
    if !is_defined(row.x) || !is_defined(row.y) {
        return Some("a number is not finite, or is beyond 1e18".into());
    }
    // Rounding leaves the likes of cos(90°) a hair below zero.
    (row.x < -1e-9 * row.y.abs().max(1.0))
        .then(|| format!("the radius {} is negative; the columns are r, then y", row.x))
}

/// The last ring on the way from `inside` to a height where the radius is undefined, then its centre.
fn end_of_domain(radius: impl Fn(f64) -> f64, inside: DVec2, mut outside: f64) -> [DVec2; 2] {
    let mut edge = inside.y;
    for _ in 0..60 {
        let middle = edge.midpoint(outside);
        *(if is_defined(radius(middle)) { &mut edge } else { &mut outside }) = middle;
    }
    let last = match limit(|share| radius(edge + (inside.y - edge) * share)) {
        // A root that falls to zero at the edge is still a hundredth of the way up where the limit is taken.
        Some(r) if r.abs() < 0.02 * inside.x.abs() => DVec2::new(0.0, edge),
        Some(r) => DVec2::new(r.abs(), edge),
        None => inside.with_x(inside.x.abs()),
    };
    [last, last.with_x(0.0)]
}
