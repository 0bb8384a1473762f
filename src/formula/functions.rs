//! The operators, functions and constants that a formula may use.

use std::f64::consts::{E, PI, TAU};

/// An operation on blocks of numbers. The result replaces the first operand.
#[derive(Clone, Copy, Debug)]
pub enum Kernel {
    One(fn(&mut [f64])),
    Two(fn(&mut [f64], &[f64])),
    Three(fn(&mut [f64], &[f64], &[f64])),
}

impl Kernel {
    pub fn operands(self) -> usize {
        match self {
            Self::One(_) => 1,
            Self::Two(_) => 2,
            Self::Three(_) => 3,
        }
    }

    /// `blocks` holds the operands one after another, `count` numbers each.
    pub fn apply(self, blocks: &mut [f64], count: usize) {
        let (first, rest) = blocks.split_at_mut(count);
        match self {
            Self::One(kernel) => kernel(first),
            Self::Two(kernel) => kernel(first, rest),
            Self::Three(kernel) => kernel(first, &rest[..count], &rest[count..]),
        }
    }
}

/// Wraps an expression in its own loop, where the compiler can inline and vectorise it.
macro_rules! kernel {
    (|$a:ident| $value:expr) => {
        Kernel::One(|first| first.iter_mut().for_each(|slot| *slot = (|$a: f64| $value)(*slot)))
    };
    (|$a:ident, $b:ident| $value:expr) => {
        Kernel::Two(|first, second| {
            first.iter_mut().zip(second).for_each(|(slot, &$b)| *slot = (|$a: f64| $value)(*slot))
        })
    };
    (|$a:ident, $b:ident, $c:ident| $value:expr) => {
        Kernel::Three(|first, second, third| {
            first.iter_mut().zip(second).zip(third).for_each(|((slot, &$b), &$c)| *slot = (|$a: f64| $value)(*slot))
        })
    };
}

pub const ADD: Kernel = kernel!(|a, b| a + b);
pub const SUBTRACT: Kernel = kernel!(|a, b| a - b);
pub const MULTIPLY: Kernel = kernel!(|a, b| a * b);
pub const DIVIDE: Kernel = kernel!(|a, b| a / b);
pub const MODULO: Kernel = kernel!(|a, b| a - b * (a / b).floor());
pub const POWER: Kernel = kernel!(|a, b| a.powf(b));
pub const SQUARE: Kernel = kernel!(|a| a * a);
pub const CUBE: Kernel = kernel!(|a| a * a * a);
pub const NEGATE: Kernel = kernel!(|a| -a);
pub const ABS: Kernel = kernel!(|a| a.abs());
pub const LESS: Kernel = kernel!(|a, b| f64::from(a < b));
pub const AT_MOST: Kernel = kernel!(|a, b| f64::from(a <= b));
pub const GREATER: Kernel = kernel!(|a, b| f64::from(a > b));
pub const AT_LEAST: Kernel = kernel!(|a, b| f64::from(a >= b));

pub const CONSTANTS: [(&str, f64); 5] = [("pi", PI), ("π", PI), ("tau", TAU), ("τ", TAU), ("e", E)];

#[derive(Debug)]
pub struct Function {
    pub names: &'static [&'static str],
    pub kernel: Kernel,
    /// Whether it takes any number of arguments from two up, a pair at a time.
    pub folds: bool,
}

const fn named(names: &'static [&'static str], kernel: Kernel) -> Function {
    Function { names, kernel, folds: false }
}

const fn folding(names: &'static [&'static str], kernel: Kernel) -> Function {
    Function { names, kernel, folds: true }
}

pub const FUNCTIONS: &[Function] = &[
    named(&["sin"], kernel!(|a| a.sin())),
    named(&["cos"], kernel!(|a| a.cos())),
    named(&["tan"], kernel!(|a| a.tan())),
    named(&["sec"], kernel!(|a| a.cos().recip())),
    named(&["csc"], kernel!(|a| a.sin().recip())),
    named(&["cot"], kernel!(|a| a.tan().recip())),
    named(&["asin", "arcsin"], kernel!(|a| a.asin())),
    named(&["acos", "arccos"], kernel!(|a| a.acos())),
    named(&["atan", "arctan"], kernel!(|a| a.atan())),
    named(&["atan2", "arctan2"], kernel!(|a, b| a.atan2(b))),
    named(&["sinh"], kernel!(|a| a.sinh())),
    named(&["cosh"], kernel!(|a| a.cosh())),
    named(&["tanh"], kernel!(|a| a.tanh())),
    named(&["asinh", "arcsinh"], kernel!(|a| a.asinh())),
    named(&["acosh", "arccosh"], kernel!(|a| a.acosh())),
    named(&["atanh", "arctanh"], kernel!(|a| a.atanh())),
    named(&["sinc"], kernel!(|a| if a == 0.0 { 1.0 } else { a.sin() / a })),
    named(&["exp"], kernel!(|a| a.exp())),
    named(&["ln", "log"], kernel!(|a| a.ln())),
    named(&["log2"], kernel!(|a| a.log2())),
    named(&["log10"], kernel!(|a| a.log10())),
    named(&["sqrt", "√"], kernel!(|a| a.sqrt())),
    named(&["cbrt"], kernel!(|a| a.cbrt())),
    named(&["pow"], POWER),
    named(&["abs"], ABS),
    named(&["sign", "sgn"], kernel!(|a| if a == 0.0 { 0.0 } else { a.signum() })),
    named(&["floor"], kernel!(|a| a.floor())),
    named(&["ceil"], kernel!(|a| a.ceil())),
    named(&["round"], kernel!(|a| a.round())),
    named(&["fract"], kernel!(|a| a - a.floor())),
    named(&["mod"], MODULO),
    named(&["clamp"], kernel!(|a, low, high| a.max(low).min(high))),
    named(&["if"], kernel!(|test, then, otherwise| if test != 0.0 { then } else { otherwise })),
    folding(&["min"], kernel!(|a, b| a.min(b))),
    folding(&["max"], kernel!(|a, b| a.max(b))),
    // The plain form vectorises, and overflows only far beyond what a mesh can hold.
    folding(&["hypot"], kernel!(|a, b| (a * a + b * b).sqrt())),
];
