//! Formulas as people write them on paper, compiled once and evaluated over slices.

mod functions;
mod parse;
mod program;
mod tokens;

use rayon::prelude::*;

use self::program::{Program, Step};
use crate::Result;

/// A compiled formula in some named variables.
///
/// ```
/// let formula = torno::formula::Formula::parse("z = -x^2 + 2y", &["x", "y"])?;
/// let mut z = [0.0; 3];
/// formula.evaluate(&[&[1.0, 2.0, 3.0], &[10.0]], &mut z);
/// assert_eq!(z, [19.0, 16.0, 11.0]);
/// # Ok::<(), torno::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Formula {
    variables: Vec<String>,
    program: Program,
}

impl Formula {
    /// Reads a formula in these variables. A fault is an [`Error::Formula`](crate::Error::Formula) with its column.
    pub fn parse(text: &str, variables: &[&str]) -> Result<Self> {
        let variables: Vec<String> = variables.iter().map(|name| name.to_lowercase()).collect();
        let program = parse::parse(&tokens::split(text, &variables)?)?;
        Ok(Self { variables, program })
    }

    /// Whether the variable appears in it.
    pub fn uses(&self, variable: &str) -> bool {
        let wanted = self.variables.iter().position(|name| *name == variable.to_lowercase());
        self.program.steps().iter().any(|step| matches!(step, Step::Variable(index) if Some(*index) == wanted))
    }

    /// Fills `results`, in parallel. Where the formula is undefined they are NaN or infinite.
    ///
    /// `values` has a slice for each variable, in the order given to [`parse`](Self::parse): a value for each result,
    /// or one for them all. A missing value counts as NaN.
    pub fn evaluate(&self, values: &[&[f64]], results: &mut [f64]) {
        const TASK: usize = 1 << 13;
        if results.len() <= TASK {
            return self.program.run(values, 0, results);
        }
        results.par_chunks_mut(TASK).enumerate().for_each(|(task, part)| self.program.run(values, task * TASK, part));
    }

    /// Its value at one point.
    pub fn at(&self, values: &[f64]) -> f64 {
        let mut result = [f64::NAN];
        self.program.run(&values.chunks(1).collect::<Vec<_>>(), 0, &mut result);
        result[0]
    }
}
