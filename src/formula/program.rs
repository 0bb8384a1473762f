//! A stack machine whose registers are blocks of numbers, so that each step is one tight loop.

use super::functions::{self, Kernel};

/// Numbers in a register: enough to hide the cost of dispatch, and few enough to stay in the first cache.
const BLOCK: usize = 256;

#[derive(Clone, Copy, Debug)]
pub enum Step {
    Constant(f64),
    Variable(usize),
    Apply(Kernel),
}

/// Steps in postfix order.
#[derive(Clone, Debug, Default)]
pub struct Program {
    steps: Vec<Step>,
    height: usize,
    greatest_height: usize,
}

impl Program {
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Adds a step, whose operands must be on the stack. What depends on no variable is worked out now.
    pub fn push(&mut self, step: Step) {
        let Step::Apply(kernel) = step else {
            self.height += 1;
            self.greatest_height = self.greatest_height.max(self.height);
            return self.steps.push(step);
        };
        self.height -= kernel.operands() - 1;
        let first = self.steps.len() - kernel.operands();
        let constant = |step: &Step| if let Step::Constant(value) = step { Some(*value) } else { None };
        match self.steps[first..].iter().map(constant).collect::<Option<Vec<f64>>>() {
            Some(mut operands) => {
                kernel.apply(&mut operands, 1);
                self.steps.truncate(first);
                self.steps.push(Step::Constant(operands[0]));
            }
            None => self.steps.push(step),
        }
    }

    /// Adds a power. Squares and cubes become products, which are many times quicker.
    pub fn push_power(&mut self) {
        let product = match self.steps.last() {
            Some(Step::Constant(2.0)) => functions::SQUARE,
            Some(Step::Constant(3.0)) => functions::CUBE,
            _ => return self.push(Step::Apply(functions::POWER)),
        };
        self.steps.pop();
        self.height -= 1;
        self.push(Step::Apply(product));
    }

    /// Fills `results` from the variables' values that begin at `start`.
    pub fn run(&self, values: &[&[f64]], start: usize, results: &mut [f64]) {
        let mut stack = Vec::with_capacity(self.greatest_height * BLOCK.min(results.len()));
        for (block, results) in results.chunks_mut(BLOCK).enumerate() {
            let (start, count) = (start + block * BLOCK, results.len());
            stack.clear();
            for step in &self.steps {
                let top = stack.len();
                match *step {
                    Step::Constant(value) => stack.resize(top + count, value),
                    Step::Variable(index) => match values.get(index).copied().unwrap_or_default() {
                        &[value] => stack.resize(top + count, value),
                        all => {
                            stack.extend_from_slice(&all[start.min(all.len())..(start + count).min(all.len())]);
                            stack.resize(top + count, f64::NAN);
                        }
                    },
                    Step::Apply(kernel) => {
                        let first = top - kernel.operands() * count;
                        kernel.apply(&mut stack[first..], count);
                        stack.truncate(first + count);
                    }
                }
            }
            results.copy_from_slice(&stack);
        }
    }
}
