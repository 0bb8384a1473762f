//! How a model is shown.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use glam::{DVec3, UVec2};

use super::Words;
use crate::image::{Image, MAX_SIDE, Texture, Wrap};
use crate::math::{Color, Commas, HalfSpace, Up, parse_numbers};
use crate::names::named;
use crate::{Backend, Error, Light, Material, Result, Samples, Shading, Style, Viewpoint};

/// A parser that lists an enum's names in the help and in shell completions.
macro_rules! one_of {
    ($type:ty) => {
        PossibleValuesParser::new(<$type>::ALL.iter().map(|value| value.name())).try_map(|name| name.parse::<$type>())
    };
}

/// What every picture and window has, whatever it shows.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Picture or window")]
pub struct Screen {
    /// Pixels across and down; one number for a square
    #[arg(long, value_name = "WxH")]
    pub size: Option<Size>,
    /// Samples in each pixel
    #[arg(long, value_name = "N", default_value_t, value_parser = one_of!(Samples))]
    pub samples: Samples,
    /// What draws. With auto, a window takes a hardware GPU if there is one, and a picture takes the CPU
    #[arg(long, default_value_t, ignore_case = true, value_parser = one_of!(Backend))]
    pub backend: Backend,
    /// Leave out the grid, axes, text and panel
    #[arg(long)]
    pub bare: bool,
}

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Look")]
pub struct Look {
    /// The side to look from [default: three-quarters on]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = one_of!(Viewpoint), conflicts_with = "eye")]
    pub view: Option<Viewpoint>,
    /// The model's up axis [default: z for STL and 3MF, y for other files]
    #[arg(long, value_name = "y|z")]
    pub up: Option<Up>,
    /// Where the camera is, in the model's coordinates
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true)]
    pub eye: Option<Point>,
    /// What the camera faces [default: the model's middle]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true)]
    pub target: Option<Point>,
    /// The whole vertical angle of view [default: 30]
    #[arg(long, value_name = "DEG", value_parser = angle_of_view)]
    pub fov: Option<f32>,
    /// Use a parallel projection
    #[arg(long)]
    pub ortho: bool,
    /// Faces, faces with edges, edges alone or vertices alone
    #[arg(long, default_value_t, ignore_case = true, value_parser = one_of!(Style))]
    pub style: Style,
    /// One normal a face, lit at each vertex, or lit at each pixel
    #[arg(long, default_value_t, ignore_case = true, value_parser = one_of!(Shading))]
    pub shading: Shading,
    /// Up to 8, in place of the default lights: from=X,Y,Z or at=X,Y,Z; ambient, diffuse, specular; attenuation=C,L,Q; spot=X,Y,Z, cutoff, exponent
    #[arg(long = "light", value_name = "KEY=VALUE;...")]
    pub lights: Vec<Light>,
    /// A name (gold, jade, plastic, glass...), a colour, or keys: ambient, diffuse, specular, emission, shininess, opacity
    #[arg(long, value_name = "NAME|KEY=VALUE;...")]
    pub material: Option<Material>,
    /// The scene's ambient light: R,G,B from 0 to 1, #rrggbb or a name [default: 0.2]
    #[arg(long, value_name = "COLOUR")]
    pub ambient: Option<Color>,
    /// A colour, `none` for transparent, or a picture
    #[arg(long, value_name = "COLOUR|none|IMAGE")]
    pub background: Option<Background>,
    /// Show just these beside the model [default: grid,axes]
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true, value_parser = one_of!(Extra))]
    pub show: Vec<Extra>,
    /// Hide one side of a plane, such as 'z>10', and fill the cut face
    #[arg(long, value_name = "SIDE")]
    pub section: Option<HalfSpace>,
    #[command(flatten)]
    pub screen: Screen,
}

named! {
    /// Something drawn beside the model.
    pub enum Extra: "thing to show" {
        Grid = "grid",
        Axes = "axes",
        Flaws = "flaws",
    }
}

impl Look {
    pub fn shows(&self, extra: Extra) -> bool {
        self.show.contains(&extra) || (self.show.is_empty() && !self.screen.bare && extra != Extra::Flaws)
    }

    pub fn set_shown(&mut self, extra: Extra, is_shown: bool) {
        self.show = Extra::ALL
            .iter()
            .copied()
            .filter(|&other| if other == extra { is_shown } else { self.shows(other) })
            .collect();
        self.screen.bare = self.show.is_empty();
    }

    pub(super) fn spell(&self, words: &mut Words) {
        fn unusual<T: Default + PartialEq>(value: T) -> Option<T> {
            (value != T::default()).then_some(value)
        }
        words.option("view", self.view);
        words.option("up", self.up);
        words.option("eye", self.eye);
        words.option("target", self.target);
        words.option("fov", self.fov);
        words.flag("ortho", self.ortho);
        words.option("style", unusual(self.style));
        words.option("shading", unusual(self.shading));
        self.lights.iter().for_each(|light| words.option("light", Some(light)));
        words.option("material", self.material.as_ref());
        words.option("ambient", self.ambient);
        words.option("background", self.background.as_ref());
        let shown: Vec<&str> = self.show.iter().map(|extra| extra.name()).collect();
        words.option("show", unusual(shown.join(",")));
        words.option("section", self.section);
        words.flag("bare", self.screen.bare);
        words.option("size", self.screen.size);
        words.option("samples", unusual(self.screen.samples));
    }
}

fn angle_of_view(text: &str) -> Result<f32> {
    let [degrees] = parse_numbers(text)?;
    Some(degrees as f32)
        .filter(|degrees| (0.01..=179.0).contains(degrees))
        .ok_or_else(|| Error::invalid("it must be from 0.01 to 179 degrees"))
}

/// `WxH`, or one number for a square.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size(pub UVec2);

impl Size {
    const BETWEEN: [char; 4] = ['x', 'X', '×', '*'];

    /// Reads `WxH` alone, for where one number could as well be a count as a side.
    pub fn of_both_sides(text: &str) -> Result<Self> {
        Self::of_sides(text.split_once(Self::BETWEEN).unwrap_or((text, "")))
    }

    fn of_sides((width, height): (&str, &str)) -> Result<Self> {
        let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
        let size = side(width).zip(side(height)).map(|size| Self(size.into()));
        size.ok_or_else(|| Error::invalid(format!("give a width and a height from 1 to {MAX_SIDE}, such as 800x600")))
    }
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::of_sides(text.split_once(Self::BETWEEN).unwrap_or((text, text)))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{}", self.0.x, self.0.y)
    }
}

/// A place in a model's true coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point(pub DVec3);

impl FromStr for Point {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse_numbers(text).map(|numbers| Self(DVec3::from_array(numbers)))
    }
}

impl fmt::Display for Point {
    /// With no more digits than it has, if it came from 32 bits.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0.as_vec3() {
            short if short.as_dvec3() == self.0 => Commas(short.to_array()).fmt(f),
            _ => Commas(self.0.to_array()).fmt(f),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Background {
    Color(Color),
    Picture(PathBuf, Arc<Texture>),
}

impl FromStr for Background {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let path = PathBuf::from(text);
        match text.parse() {
            Ok(color) => Ok(Self::Color(color)),
            _ if ["none", "transparent"].contains(&text.to_lowercase().as_str()) => Ok(Self::Color(Color::TRANSPARENT)),
            _ if path.exists() || ::image::ImageFormat::from_path(&path).is_ok() => {
                let picture = Texture::new(Image::open(&path)?, [Wrap::Clamp; 2]);
                Ok(Self::Picture(path, picture))
            }
            Err(error) => Err(error),
        }
    }
}

impl fmt::Display for Background {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Color(Color::TRANSPARENT) => f.write_str("none"),
            Self::Color(color) => color.fmt(f),
            Self::Picture(path, _) => path.display().fmt(f),
        }
    }
}
