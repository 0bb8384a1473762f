//! Colours.

use std::fmt;
use std::str::FromStr;

use glam::{Vec3, Vec4};

use super::{Commas, parse_numbers};
use crate::{Error, Result};

/// Red, green, blue and opacity from 0 to 1, as a screen shows them: like OpenGL, torno applies no gamma.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Color {
    pub r: f32,
    pub g: f32,
    pub b: f32,
    pub a: f32,
}

#[allow(missing_docs)]
impl Color {
    pub const BLACK: Self = Self::gray(0.0);
    pub const WHITE: Self = Self::gray(1.0);
    pub const RED: Self = Self::rgb(1.0, 0.0, 0.0);
    pub const GREEN: Self = Self::rgb(0.0, 1.0, 0.0);
    pub const BLUE: Self = Self::rgb(0.0, 0.0, 1.0);
    pub const YELLOW: Self = Self::rgb(1.0, 1.0, 0.0);
    pub const ORANGE: Self = Self::hex(0xffa500);
    pub const TRANSPARENT: Self = Self::BLACK.with_alpha(0.0);
}

const NAMES: [(&str, Color); 18] = [
    ("black", Color::BLACK),
    ("white", Color::WHITE),
    ("red", Color::RED),
    ("green", Color::GREEN),
    ("blue", Color::BLUE),
    ("yellow", Color::YELLOW),
    ("orange", Color::ORANGE),
    ("cyan", Color::hex(0x00ffff)),
    ("magenta", Color::hex(0xff00ff)),
    ("gray", Color::hex(0x808080)),
    ("grey", Color::hex(0x808080)),
    ("silver", Color::hex(0xc0c0c0)),
    ("navy", Color::hex(0x000080)),
    ("teal", Color::hex(0x008080)),
    ("purple", Color::hex(0x800080)),
    ("pink", Color::hex(0xffc0cb)),
    ("brown", Color::hex(0xa52a2a)),
    ("ivory", Color::hex(0xfffff0)),
];

impl Color {
    /// An opaque colour.
    pub const fn rgb(r: f32, g: f32, b: f32) -> Self {
        Self { r, g, b, a: 1.0 }
    }

    /// An opaque grey, from 0 for black to 1 for white.
    pub const fn gray(level: f32) -> Self {
        Self::rgb(level, level, level)
    }

    /// An opaque colour written `0xrrggbb`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self::from_bytes([r, g, b, 255])
    }

    /// From red, green, blue and opacity out of 255.
    pub const fn from_bytes([r, g, b, a]: [u8; 4]) -> Self {
        Self { r: r as f32 / 255.0, g: g as f32 / 255.0, b: b as f32 / 255.0, a: a as f32 / 255.0 }
    }

    /// The same colour with another opacity.
    pub const fn with_alpha(self, a: f32) -> Self {
        Self { a, ..self }
    }

    /// The colour `share` of the way from this one to `other`.
    pub fn mix(self, other: Self, share: f32) -> Self {
        self.to_vec4().lerp(other.to_vec4(), share).into()
    }

    /// Red, green, blue and opacity out of 255, clamped and rounded.
    pub fn to_bytes(self) -> [u8; 4] {
        self.to_vec4().to_array().map(|channel| (channel * 255.0 + 0.5) as u8)
    }

    /// Red, green and blue.
    pub const fn to_vec3(self) -> Vec3 {
        Vec3::new(self.r, self.g, self.b)
    }

    /// Red, green, blue and opacity.
    pub const fn to_vec4(self) -> Vec4 {
        Vec4::new(self.r, self.g, self.b, self.a)
    }

    /// Red, green and blue scaled by the opacity, then the opacity: the form that blends.
    pub fn premultiplied(self) -> Vec4 {
        (self.to_vec3() * self.a).extend(self.a)
    }
}

impl From<Vec3> for Color {
    fn from(rgb: Vec3) -> Self {
        Self::rgb(rgb.x, rgb.y, rgb.z)
    }
}

impl From<Vec4> for Color {
    fn from(rgba: Vec4) -> Self {
        Self::rgb(rgba.x, rgba.y, rgba.z).with_alpha(rgba.w)
    }
}

/// Reads `R,G,B` from 0 to 1, one number for a grey, `#rrggbb`, `#rgb` or a name.
impl FromStr for Color {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        if let Some((_, color)) = NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)) {
            return Ok(*color);
        }
        let wrong = || Error::invalid(format!("`{text}` is not a colour: give R,G,B from 0 to 1, #rrggbb or a name"));
        if let Some(digits) = text.strip_prefix('#') {
            let digits =
                if digits.len() == 3 { digits.chars().flat_map(|c| [c, c]).collect() } else { digits.to_owned() };
            let whole = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
            return u32::from_str_radix(&digits, 16).ok().filter(|_| whole).map(Self::hex).ok_or_else(wrong);
        }
        let rgb = parse_numbers::<3>(text).or_else(|_| parse_numbers(text).map(|[gray]| [gray; 3]));
        let rgb = rgb.ok().filter(|rgb| rgb.iter().all(|channel| (0.0..=1.0).contains(channel))).ok_or_else(wrong)?;
        Ok(Vec3::from(rgb.map(|channel| channel as f32)).into())
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Commas([self.r, self.g, self.b]).fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_same_colour() {
        for text in ["1,1,0", " 1, 1, 0 ", "#ffff00", "#FF0", "Yellow"] {
            assert_eq!(text.parse::<Color>().unwrap(), Color::YELLOW, "{text}");
        }
        assert_eq!(".5".parse::<Color>().unwrap(), Color::gray(0.5));
    }

    #[test]
    fn bytes_are_not_mistaken_for_shares() {
        assert!(["255,128,0", "#12345", "#+12345", "1,0", "nan"].iter().all(|text| text.parse::<Color>().is_err()));
    }
}
