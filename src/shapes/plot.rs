//! The surface z = f(x, y, t).

use glam::{DVec2, DVec3};
use rayon::prelude::*;

use super::sampling::{is_defined, limit, spaced};
use super::{HeightField, check_length, check_steps};
use crate::formula::Formula;
use crate::math::Up;
use crate::model::Model;
use crate::{Error, Result};

const CLASSICS: [(&str, &str); 3] =
    [("plane", "0"), ("saddle", "(x^2 - y^2) / 100"), ("sombrero", "10 (r/10 + 3 cos(r/10)) - 100")];
const VARIABLES: [&str; 5] = ["x", "y", "t", "r", "theta"];

/// A surface from a formula in `x` and `y` (or the polar `r` and `theta`) and the time `t`.
///
/// ```
/// let plot = torno::shapes::Plot { steps: Some(11), ..torno::shapes::Plot::new("x^2 - y^2") };
/// assert_eq!(plot.build(0.0)?.mesh.triangles.len(), 200);
/// # Ok::<(), torno::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Plot {
    /// The formula, or `plane`, `saddle` or `sombrero`.
    pub formula: String,
    /// Where x runs.
    pub x: Option<[f64; 2]>,
    /// Where y runs.
    pub y: Option<[f64; 2]>,
    /// Points along each side.
    pub steps: Option<u32>,
    /// Closes the surface into a block, whose floor is this far below its lowest point.
    pub base: Option<f64>,
}

impl Plot {
    /// An open surface over the default grid.
    pub fn new(formula: &str) -> Self {
        Self { formula: formula.into(), x: None, y: None, steps: None, base: None }
    }

    /// The x, y and steps in force: -3 to 3 in 201 points by default, and -150 to 150 in 61 for the classic three.
    pub fn ranges(&self) -> ([f64; 2], [f64; 2], u32) {
        let (reach, steps) = if self.classic().is_some() { (150.0, 61) } else { (3.0, 201) };
        (self.x.unwrap_or([-reach, reach]), self.y.unwrap_or([-reach, reach]), self.steps.unwrap_or(steps))
    }

    /// Whether it changes with time.
    pub fn is_animated(&self) -> bool {
        self.compile().is_ok_and(|formula| formula.uses("t"))
    }

    /// The z-up surface at a moment.
    ///
    /// Points and lines where the formula is undefined are bridged. A wider such region is a hole in an open surface
    /// and level ground in a block, and brings a warning.
    pub fn build(&self, time: f64) -> Result<Model> {
        let (x, y, steps) = self.ranges();
        check_steps(steps, 2)?;
        self.base.map_or(Ok(()), |base| check_length("base", base))?;
        let (x, y) = (grid_line("x", x, steps)?, grid_line("y", y, steps)?);
        let grid = Grid { formula: self.compile()?, x, y, time };
        let mut z = grid.sample();
        let undefined = grid.bridge(&mut z);
        let span = |[low, high]: [f64; 2], [least, most]: [f64; 2]| [low.min(least), high.max(most)];
        let nothing = [f64::INFINITY, f64::NEG_INFINITY];
        let row_span = |row: &[f64]| row.iter().fold(nothing, |so_far, &z| span(so_far, [z, z]));
        let [low, high] = z.par_chunks(grid.x.len()).map(row_span).reduce(|| nothing, span);
        let nowhere = || Error::invalid("the formula is not defined on any part of the grid; try other ranges");
        if low > high {
            return Err(nowhere());
        }

        let floor = low - self.base.unwrap_or(0.0);
        let corner = |at: usize, z: f64| DVec3::new(grid.x[at], grid.y[at], z);
        let origin = Model::origin_for(corner(0, floor), corner(grid.x.len() - 1, high));
        let gap = if self.base.is_some() { low } else { f64::NAN };
        let field = HeightField {
            x: narrowed("x", &grid.x, origin.x)?,
            y: narrowed("y", &grid.y, origin.y)?,
            z: z.par_iter()
                .with_min_len(1 << 14)
                .map(|&z| (if z.is_nan() { gap } else { z } - origin.z) as f32)
                .collect(),
        };
        drop(z);
        let mesh = match self.base {
            Some(base) if base < 1e-6 * (low - origin.z).abs() => {
                return Err(Error::invalid(format!("a base of {base} is too thin to tell from a height of {low:e}")));
            }
            Some(_) => field.block((floor - origin.z) as f32),
            None => field.sheet(),
        };
        if mesh.is_empty() {
            return Err(nowhere());
        }
        let mut model = Model { origin, ..Model::new(mesh, Up::Z) };
        if undefined > 0 {
            let fate = if self.base.is_some() { "level with its lowest point" } else { "left out" };
            model.warnings.push(format!("the formula is undefined at {undefined} points, which are {fate}"));
        }
        Ok(model)
    }

    fn classic(&self) -> Option<&'static str> {
        CLASSICS.iter().find(|(name, _)| name.eq_ignore_ascii_case(self.formula.trim())).map(|&(_, formula)| formula)
    }

    fn compile(&self) -> Result<Formula> {
        Formula::parse(self.classic().unwrap_or(&self.formula), &VARIABLES)
    }
}

/// Rising values, whichever way round the range was given.
fn grid_line(name: &str, [a, b]: [f64; 2], steps: u32) -> Result<Vec<f64>> {
    check_length(&format!("width of the {name} range"), (b - a).abs())?;
    Ok(spaced([a.min(b), a.max(b)], steps as usize))
}

fn narrowed(name: &str, places: &[f64], origin: f64) -> Result<Vec<f32>> {
    let places: Vec<f32> = places.iter().map(|place| (place - origin) as f32).collect();
    if !places.is_sorted_by(|a, b| a < b) {
        return Err(Error::invalid(format!("the {name} range is too narrow for so many steps")));
    }
    Ok(places)
}

struct Grid {
    formula: Formula,
    x: Vec<f64>,
    y: Vec<f64>,
    time: f64,
}

impl Grid {
    /// Heights row by row, with NaN for all that are undefined.
    fn sample(&self) -> Vec<f64> {
        let mut z = vec![0.0; self.x.len() * self.y.len()];
        z.par_chunks_mut(self.x.len()).zip(&self.y).for_each(|(row, &y)| self.sample_row(&self.x, y, row));
        z
    }

    fn sample_row(&self, x: &[f64], y: f64, z: &mut [f64]) {
        let (mut r, mut theta) = (Vec::new(), Vec::new());
        if self.formula.uses("r") {
            r.extend(x.iter().map(|x| (x * x + y * y).sqrt()));
        }
        if self.formula.uses("theta") {
            theta.extend(x.iter().map(|&x| y.atan2(x)));
        }
        self.formula.evaluate(&[x, &[y], &[self.time], &r, &theta], z);
        z.iter_mut().for_each(|z| *z = if is_defined(*z) { *z } else { f64::NAN });
    }

    /// Fills the undefined points that their neighbours give a value to, and counts the rest.
    fn bridge(&self, z: &mut [f64]) -> usize {
        let undefined = || z.par_iter().with_min_len(1 << 14).positions(|z| z.is_nan());
        let count = undefined().count();
        if count == 0 {
            return 0;
        }
        let bridged: Vec<(usize, f64)> = undefined().filter_map(|at| Some((at, self.bridged(z, at)?))).collect();
        bridged.iter().for_each(|&(at, height)| z[at] = height);
        count - bridged.len()
    }

    /// The formula's limit at a point, or else the mean of the neighbours that it lies between.
    fn bridged(&self, z: &[f64], at: usize) -> Option<f64> {
        let side = self.x.len();
        let place = |at: usize| DVec2::new(self.x[at % side], self.y[at / side]);
        let pairs = [(at % side, 1), (at / side, side)]
            .map(|(index, stride)| [(index > 0).then(|| at - stride), (index + 1 < side).then(|| at + stride)]);
        let neighbours = || pairs.into_iter().flatten().flatten();
        let defined = || neighbours().filter(|&neighbour| !z[neighbour].is_nan());
        let height = |point: DVec2| {
            let mut z = [0.0];
            self.sample_row(&[point.x], point.y, &mut z);
            z[0]
        };
        let limits = defined().filter_map(|from| limit(|share| height(place(at).lerp(place(from), share))));
        let between = neighbours().all(|neighbour| !z[neighbour].is_nan())
            || pairs.iter().any(|pair| pair.iter().all(|end| end.is_some_and(|end| !z[end].is_nan())));
        mean(limits).or_else(|| mean(defined().filter(|_| between).map(|neighbour| z[neighbour])))
    }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}
