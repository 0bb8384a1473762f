//! Lights and materials as text: `KEY=VALUE;KEY=VALUE`.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use glam::Vec3;

use crate::frame::{Light, Place, Spot};
use crate::math::{Color, Commas, parse_numbers};
use crate::model::Material;
use crate::{Error, Result};

/// The parts between semicolons, as keys in lower case with their values. A bare word has no value.
fn pairs(text: &str) -> impl Iterator<Item = (String, &str)> {
    let parts = text.split(';').filter(|part| !part.trim().is_empty());
    parts.map(|part| part.split_once('=').unwrap_or((part, ""))).map(|(key, value)| (key.trim().to_lowercase(), value))
}

fn vector(text: &str) -> Result<Vec3> {
    Ok(parse_numbers::<3>(text)?.map(|number| number as f32).into())
}

fn direction(key: &str, text: &str) -> Result<Vec3> {
    Some(vector(text)?)
        .filter(|way| *way != Vec3::ZERO)
        .ok_or_else(|| Error::invalid(format!("`{key}` is a direction, and cannot be 0,0,0")))
}

fn number(key: &str, text: &str, range: RangeInclusive<f32>) -> Result<f32> {
    let value = Some(parse_numbers::<1>(text)?[0] as f32).filter(|value| range.contains(value));
    value.ok_or_else(|| Error::invalid(format!("`{key}` must be from {} to {}", range.start(), range.end())))
}

/// As in OpenGL, a light may be brighter than white.
fn brightness(text: &str) -> Result<Color> {
    let bright = vector(text).or_else(|_| parse_numbers(text).map(|[gray]| Vec3::splat(gray as f32)));
    bright
        .ok()
        .filter(|rgb| rgb.min_element() >= 0.0 && rgb.max_element() <= 100.0)
        .map_or_else(|| text.parse(), |rgb| Ok(rgb.into()))
}

/// Reads `from=X,Y,Z` or `at=X,Y,Z`, then any of `ambient`, `diffuse`, `specular`, `attenuation=C,L,Q`, `spot=X,Y,Z`,
/// `cutoff` and `exponent`.
impl FromStr for Light {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (mut light, mut place) = (Self::directional(Vec3::Z), None);
        let (mut aim, mut cutoff, mut exponent) = (None, None, None);
        for (key, value) in pairs(text) {
            match key.as_str() {
                "from" | "at" if place.is_some() => return Err(Error::invalid("a light has one `from` or one `at`")),
                "from" => place = Some(Place::From(direction(&key, value)?)),
                "at" => place = Some(Place::At(vector(value)?)),
                "ambient" => light.ambient = brightness(value)?,
                "diffuse" => light.diffuse = brightness(value)?,
                "specular" => light.specular = brightness(value)?,
                "attenuation" => light.attenuation = vector(value)?.into(),
                "spot" => aim = Some(direction(&key, value)?),
                "cutoff" => cutoff = Some(parse_numbers::<1>(value)?[0] as f32),
                "exponent" => exponent = Some(parse_numbers::<1>(value)?[0] as f32),
                _ => {
                    let keys = "from, at, ambient, diffuse, specular, attenuation, spot, cutoff and exponent";
                    return Err(Error::invalid(format!("a light has no `{key}`; its keys are {keys}")));
                }
            }
        }
        light.place = place.ok_or_else(|| Error::invalid("a light needs `from=X,Y,Z` or `at=X,Y,Z`"))?;
        if aim.is_some() || cutoff.is_some() || exponent.is_some() {
            let direction =
                aim.ok_or_else(|| Error::invalid("a spotlight needs `spot=X,Y,Z`, the way that it points"))?;
            light.spot = Some(Spot { direction, cutoff: cutoff.unwrap_or(45.0), exponent: exponent.unwrap_or(0.0) });
        }
        light.check().map(|()| light)
    }
}

impl fmt::Display for Light {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.place {
            Place::From(way) => write!(f, "from={}", Commas(way.into()))?,
            Place::At(point) => write!(f, "at={}", Commas(point.into()))?,
        }
        let colors = [
            ("ambient", self.ambient, Color::BLACK),
            ("diffuse", self.diffuse, Color::WHITE),
            ("specular", self.specular, Color::WHITE),
        ];
        colors
            .iter()
            .filter(|(_, color, usual)| color != usual)
            .try_for_each(|(key, color, _)| write!(f, ";{key}={color}"))?;
        if self.attenuation != [1.0, 0.0, 0.0] {
            write!(f, ";attenuation={}", Commas(self.attenuation))?;
        }
        self.spot.map_or(Ok(()), |spot| {
            write!(f, ";spot={};cutoff={};exponent={}", Commas(spot.direction.into()), spot.cutoff, spot.exponent)
        })
    }
}

/// Reads a name such as `gold`, or a colour, or any of `ambient`, `diffuse`, `specular`, `emission`, `shininess` and
/// `opacity`. Keys may follow a name and change it; with no name, what is left out is 0.
impl FromStr for Material {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut material = Self::BLACK;
        if pairs(text).next().is_none() {
            return Err(Error::invalid("a material needs a name or some keys"));
        }
        for (key, value) in pairs(text) {
            match key.as_str() {
                "ambient" => material.ambient = brightness(value)?,
                "diffuse" => material.diffuse = brightness(value)?.with_alpha(material.diffuse.a),
                "specular" => material.specular = brightness(value)?,
                "emission" => material.emission = brightness(value)?,
                "shininess" => material.shininess = number(&key, value, 0.0..=128.0)?,
                "opacity" => material.diffuse.a = number(&key, value, 0.0..=1.0)?,
                _ => {
                    let named =
                        Self::named(&key).or_else(|| key.parse().ok().map(Self::colored)).filter(|_| value.is_empty());
                    material = named.ok_or_else(|| {
                        let keys = "ambient, diffuse, specular, emission, shininess and opacity";
                        let names = Self::names().collect::<Vec<_>>().join(", ");
                        Error::invalid(format!(
                            "`{key}` is not a colour, a material ({names}) or one of the keys {keys}"
                        ))
                    })?;
                }
            }
        }
        Ok(material)
    }
}

impl fmt::Display for Material {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(name) = Self::names().find(|name| Self::named(name).as_ref() == Some(self)) {
            return f.write_str(name);
        }
        let Self { ambient, diffuse, specular, emission, shininess, .. } = self;
        write!(f, "ambient={ambient};diffuse={diffuse};specular={specular};shininess={shininess}")?;
        if *emission != Color::BLACK {
            write!(f, ";emission={emission}")?;
        }
        if diffuse.a < 1.0 {
            write!(f, ";opacity={}", diffuse.a)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_printed_reads_back() {
        for text in
            ["from=0,-1,.5", " AT = 1,2,3; Diffuse=red; specular=2; attenuation=0,1,.25; spot=0,-1,0; cutoff=20;"]
        {
            let light: Light = text.parse().unwrap();
            assert_eq!(light.to_string().parse::<Light>().unwrap(), light);
        }
        for text in ["Gold", "teal", "jade;opacity=.5", "diffuse=.1,.2,.3;emission=#102030;shininess=9"] {
            let material: Material = text.parse().unwrap();
            assert_eq!(material.to_string().parse::<Material>().unwrap(), material);
        }
    }

    #[test]
    fn what_a_material_leaves_out_is_zero() {
        let material: Material = "ambient=.34,.67,.15".parse().unwrap();
        assert_eq!((material.ambient, material.shininess), (Color::rgb(0.34, 0.67, 0.15), 0.0));
        assert_eq!([material.diffuse, material.specular, material.emission], [Color::BLACK; 3]);
    }

    #[test]
    fn a_mistake_is_named() {
        for (text, says) in [
            ("diffuse=1", "from="),
            ("from=0,0,0", "direction"),
            ("at=1,1,1;cutof=3", "cutof"),
            ("at=0,0,1;spot=0,0,-1;cutoff=100", "90"),
        ] {
            assert!(text.parse::<Light>().unwrap_err().to_string().contains(says), "{text}");
        }
        assert!("glod".parse::<Material>().unwrap_err().to_string().contains("gold"));
    }
}
