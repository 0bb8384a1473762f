//! Lists of numbers as they are typed in options: `1,2.5,-3`.

use std::fmt;

use crate::{Error, Result};

/// Reads exactly `N` finite numbers with commas between them.
pub fn parse_numbers<const N: usize>(text: &str) -> Result<[f64; N]> {
    let number = |word: &str| {
        let value = word.trim().parse::<f64>().ok().filter(|value| (*value as f32).is_finite());
        value.ok_or_else(|| Error::invalid(format!("`{}` is not a number", word.trim())))
    };
    let numbers: Vec<f64> = text.split(',').map(number).collect::<Result<_>>()?;
    numbers.try_into().map_err(|_| match N {
        1 => Error::invalid(format!("`{text}` should be one number, with a point for decimals")),
        _ => Error::invalid(format!("`{text}` should be {N} numbers with commas between them")),
    })
}

/// Prints numbers the way [`parse_numbers`] reads them.
#[derive(Debug)]
pub struct Commas<T, const N: usize>(pub [T; N]);

impl<T: fmt::Display, const N: usize> fmt::Display for Commas<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(i, number)| write!(f, "{}{number}", if i > 0 { "," } else { "" }))
    }
}
