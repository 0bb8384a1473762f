//! The three axes, which of them is up, and the space on one side of a plane across one.

use std::fmt;
use std::str::FromStr;

use glam::{Mat3, Vec3};

use super::parse_numbers;
use crate::{Error, Result};

/// One of the coordinate axes. `axis as usize` indexes a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Axis {
    X,
    Y,
    Z,
}

impl Axis {
    /// x, y and z.
    pub const ALL: [Self; 3] = [Self::X, Self::Y, Self::Z];

    /// The unit vector along it.
    pub fn unit(self) -> Vec3 {
        Vec3::AXES[self as usize]
    }
}

impl fmt::Display for Axis {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["x", "y", "z"][*self as usize])
    }
}

/// The axis that points to the sky. A y-up model faces +z, and a z-up model faces -y.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Up {
    /// As in OBJ, PLY and glTF.
    #[default]
    Y,
    /// As in STL and 3MF.
    Z,
}

impl Up {
    /// The axis itself.
    pub fn axis(self) -> Axis {
        match self {
            Self::Y => Axis::Y,
            Self::Z => Axis::Z,
        }
    }

    /// The exact quarter turn about x that stands a model with this up axis on `other`.
    pub fn turn_to(self, other: Self) -> Mat3 {
        match (self, other) {
            (Self::Y, Self::Z) => Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::NEG_Y),
            (Self::Z, Self::Y) => Mat3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::Y),
            _ => Mat3::IDENTITY,
        }
    }
}

impl FromStr for Up {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim().trim_start_matches('+') {
            "y" | "Y" => Ok(Self::Y),
            "z" | "Z" => Ok(Self::Z),
            _ => Err(Error::invalid("the up axis is y or z")),
        }
    }
}

impl fmt::Display for Up {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.axis().fmt(f)
    }
}

/// One side of a plane, written `z>10` or `x<-2.5`. In a cut or a section it is the side that goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HalfSpace {
    /// The axis that the plane lies across.
    pub axis: Axis,
    /// Whether this is the side with the greater coordinates.
    pub above: bool,
    /// Where the plane crosses the axis.
    pub at: f64,
}

impl HalfSpace {
    /// The unit vector from the plane into this side.
    pub fn normal(self) -> Vec3 {
        if self.above { self.axis.unit() } else { -self.axis.unit() }
    }

    /// How far into this side a point is: negative on the other side.
    pub fn depth(self, point: Vec3) -> f32 {
        let offset = point[self.axis as usize] - self.at as f32;
        if self.above { offset } else { -offset }
    }
}

impl FromStr for HalfSpace {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let wrong = || Error::invalid(format!("`{text}` should name a side of a plane, such as 'z>10' or 'x<0'"));
        let (name, at) = text.split_once(['<', '>']).ok_or_else(wrong)?;
        let axis = Axis::ALL.into_iter().find(|axis| axis.to_string().eq_ignore_ascii_case(name.trim()));
        let [at] = parse_numbers(at.trim_start_matches('='))?;
        Ok(Self { axis: axis.ok_or_else(wrong)?, above: text[name.len()..].starts_with('>'), at })
    }
}

impl fmt::Display for HalfSpace {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}{}", self.axis, if self.above { '>' } else { '<' }, self.at)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_half_space_reads_as_typed() {
        let side: HalfSpace = " Z <= -2.5".parse().unwrap();
        assert_eq!(side.to_string(), "z<-2.5");
        assert_eq!(side.depth(Vec3::new(9.0, 9.0, -4.0)), 1.5);
        assert!(["w>1", "z", "z>", "z>1,5"].iter().all(|text| text.parse::<HalfSpace>().is_err()));
    }

    #[test]
    fn turning_between_up_axes_keeps_the_front_and_the_hand() {
        let turn = Up::Y.turn_to(Up::Z);
        assert_eq!((turn * Vec3::Y, turn * Vec3::Z, turn.determinant()), (Vec3::Z, Vec3::NEG_Y, 1.0));
        assert_eq!(Up::Z.turn_to(Up::Y) * turn, Mat3::IDENTITY);
    }
}
