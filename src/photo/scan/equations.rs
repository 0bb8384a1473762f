//! The normal equations of a least-squares problem.

/// The largest change in any unknown, which keeps a step within reach of its linear model.
const LONGEST_STEP: f32 = 0.25;

/// Each row ends with its right-hand side.
pub struct Equations(Vec<Vec<f64>>);

impl Equations {
    pub fn new(unknowns: usize) -> Self {
        Self(vec![vec![0.0; unknowns + 1]; unknowns])
    }

    /// Adds a squared error, given its slope in each unknown that it depends on.
    pub fn add(&mut self, error: f32, slopes: &[(usize, f32)], weight: f64) {
        let last = self.0.len();
        for &(unknown, slope) in slopes {
            let (row, slope) = (&mut self.0[unknown], weight * f64::from(slope));
            slopes.iter().for_each(|&(other, its)| row[other] += slope * f64::from(its));
            row[last] -= slope * f64::from(error);
        }
    }

    pub fn merged(mut self, other: Self) -> Self {
        self.0.iter_mut().flatten().zip(other.0.iter().flatten()).for_each(|(sum, term)| *sum += term);
        self
    }

    /// The changes that make the errors least, shortened by `damping`. Gauss-Jordan needs no pivots on such a matrix.
    pub fn solve(&self, damping: f64) -> Vec<f32> {
        let mut rows = self.0.clone();
        rows.iter_mut().enumerate().for_each(|(i, row)| row[i] = row[i].abs() * (1.0 + damping) + 1.0);
        for i in 0..rows.len() {
            let pivot = rows[i].clone();
            for (_, row) in rows.iter_mut().enumerate().filter(|&(other, _)| other != i) {
                let factor = row[i] / pivot[i];
                row.iter_mut().zip(&pivot).for_each(|(entry, its)| *entry -= factor * its);
            }
        }
        rows.iter()
            .enumerate()
            .map(|(i, row)| ((row[rows.len()] / row[i]) as f32).clamp(-LONGEST_STEP, LONGEST_STEP))
            .collect()
    }
}
