//! The command line's definition, from which the help, the completions and the man page come too.

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};

use super::pattern::Pattern;
use crate::formats::Format;
use crate::job::{Edits, Look, Outline, Screen, Size, Source};
use crate::math::parse_numbers;
use crate::photo::Relief;
use crate::save::MAX_FRAMES;
use crate::scenes::demos::DEMOS;
use crate::shapes::{Lathe, Plot};
use crate::{Error, Result};

pub const EXAMPLES: &str = "\
torno views, makes, mends and converts 3D models.

Examples:
  torno part.stl                                 open it in a window
  torno models/ -o 'thumbs/{name}.png'           a picture of each model in a folder
  torno broken.stl --repair --fit 80 --plate -o ready.3mf
  torno info part.stl                            measure it, and say whether it will print
  torno plot 'sin(x) cos(y + t)'                 an animated surface
  torno lathe '20 + 6 sin(y/9)' --height 80 --wall 2 -o vase.stl
  torno scan photos/ --height 95 -o figure.3mf   a solid from one turn of photographs";

#[derive(Parser)]
#[command(name = "torno", version, about = EXAMPLES, args_conflicts_with_subcommands = true, max_term_width = 120)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub files: Files,
    #[command(flatten)]
    pub pipeline: Pipeline,
}

#[derive(Args)]
pub struct Files {
    /// Models, or folders to search for them; - is standard input [default: the built-in Suzanne]
    #[arg(value_name = "FILE|DIR")]
    pub paths: Vec<PathBuf>,
    /// Read them as obj, stl, ply, gltf, 3mf or off, whatever their names
    #[arg(long, value_name = "NAME")]
    pub format: Option<Format>,
}

/// What follows any source of a model.
#[derive(Args)]
pub struct Pipeline {
    #[command(flatten)]
    pub output: Output,
    /// Leave an output as it is if it is newer than its inputs
    #[arg(long, requires = "path")]
    pub update: bool,
    /// Do it again whenever an input changes
    #[arg(long)]
    pub watch: bool,
    #[command(flatten)]
    pub edits: Edits,
    #[command(flatten)]
    pub look: Look,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// Write a png, jpg, webp, gif, obj, stl, ply, glb or 3mf, and open no window. With {name}, {ext} or {dir} in it, each input gets a file
    #[arg(short = 'o', long = "output", value_name = "PATH", value_parser = pattern())]
    pub path: Option<Pattern>,
    /// Frames in a GIF, at 25 a second [default: one turn, or one period of t]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_FRAMES)))]
    pub frames: Option<u32>,
}

#[derive(Subcommand)]
pub enum Command {
    /// The surface z = f(x, y, t)
    Plot(With<PlotArgs>),
    /// A solid of revolution, from a formula, a profile or a photograph
    Lathe(With<LatheArgs>),
    /// A lithophane plate from a picture
    Relief(With<ReliefArgs>),
    /// A solid from photographs of one turn of an object
    Scan(With<ScanArgs>),
    /// The classic fire
    Fire(FireArgs),
    /// A built-in scene; with no name, lists them
    Demo(DemoArgs),
    /// Measure models, and say whether they will print
    Info(InfoArgs),
    /// Draw a model on both back ends, and compare the pictures
    Compare(CompareArgs),
    /// Time reading, preparing and drawing a model
    Bench(BenchArgs),
    /// Write a square PNG on a transparent ground, for a file manager
    Thumbnail {
        /// A model
        input: PathBuf,
        /// The PNG to write, whatever its name
        output: PathBuf,
        /// Pixels along each side
        #[arg(long, value_name = "N", default_value_t = 256)]
        size: u32,
    },
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man,
}

/// A source's own options, and then the rest.
#[derive(Args)]
pub struct With<T: Args> {
    #[command(flatten)]
    pub source: T,
    #[command(flatten)]
    pub pipeline: Pipeline,
}

fn pattern() -> impl TypedValueParser<Value = Pattern> {
    PathBufValueParser::new().try_map(Pattern::new)
}

fn number(text: &str) -> Result<f64> {
    parse_numbers(text).map(|[number]| number)
}

fn positive(text: &str) -> Result<f64> {
    Some(number(text)?).filter(|number| *number > 0.0).ok_or_else(|| Error::invalid("it must be above 0"))
}

#[derive(Args)]
pub struct PlotArgs {
    /// Such as 'x^2 - y^2', in x, y, r, theta and the time t; or plane, saddle or sombrero
    #[arg(allow_hyphen_values = true)]
    formula: String,
    /// Where x runs [default: -3,3]
    #[arg(long, value_name = "A,B", allow_hyphen_values = true, value_parser = parse_numbers::<2>)]
    x: Option<[f64; 2]>,
    /// Where y runs [default: -3,3]
    #[arg(long, value_name = "A,B", allow_hyphen_values = true, value_parser = parse_numbers::<2>)]
    y: Option<[f64; 2]>,
    /// Points along each side [default: 201]
    #[arg(long, value_name = "N")]
    steps: Option<u32>,
    /// Close it into a block, whose floor is this far below its lowest point
    #[arg(long, value_name = "T", allow_hyphen_values = true, value_parser = number)]
    base: Option<f64>,
    /// The value of t, or where an animation starts
    #[arg(long, value_name = "T", default_value_t = 0.0, allow_hyphen_values = true, value_parser = number)]
    time: f64,
}

impl From<PlotArgs> for Source {
    fn from(PlotArgs { formula, x, y, steps, base, time }: PlotArgs) -> Self {
        Self::Plot { plot: Plot { formula, x, y, steps, base }, time }
    }
}

#[derive(Args)]
#[command(group = clap::ArgGroup::new("outline").required(true))]
pub struct LatheArgs {
    /// The radius at each y from -H/2 to H/2, such as '1 + .3 sin(3y)'
    #[arg(allow_hyphen_values = true, group = "outline")]
    formula: Option<String>,
    /// Rows of r,y in drawing order
    #[arg(long, value_name = "FILE", group = "outline", conflicts_with = "height")]
    profile: Option<PathBuf>,
    /// One photograph of a round object
    #[arg(long, value_name = "IMAGE", group = "outline", requires = "height")]
    photo: Option<PathBuf>,
    /// Its height [default for a formula: 4]
    #[arg(long, value_name = "H", allow_hyphen_values = true, value_parser = positive)]
    height: Option<f64>,
    /// Rings, and segments in a ring
    #[arg(long, value_name = "N", default_value_t = Lathe::default().steps)]
    steps: u32,
    /// Turn through only this much, and close the gap's faces
    #[arg(long, value_name = "DEG", default_value_t = Lathe::default().angle, allow_hyphen_values = true, value_parser = number)]
    angle: f64,
    /// Make a vessel with an open top, whose wall and floor are this thick
    #[arg(long, value_name = "T", allow_hyphen_values = true, value_parser = positive)]
    wall: Option<f64>,
    /// The value of t, or where an animation starts
    #[arg(long, value_name = "T", default_value_t = 0.0, allow_hyphen_values = true, value_parser = number)]
    time: f64,
    /// Also write the profile, to change by hand and read back with --profile
    #[arg(long, value_name = "FILE")]
    save_profile: Option<PathBuf>,
    /// Write the mask and the fitted axis over the photograph, into this folder
    #[arg(long, value_name = "DIR", requires = "photo")]
    masks: Option<PathBuf>,
}

impl From<LatheArgs> for Source {
    fn from(args: LatheArgs) -> Self {
        let height = args.height.unwrap_or(4.0);
        let outline = match (args.profile, args.photo) {
            (Some(path), _) => Outline::Profile(path),
            (_, Some(picture)) => Outline::Photo { picture, height, masks: args.masks },
            _ => Outline::Formula { formula: args.formula.unwrap_or_default(), height, time: args.time },
        };
        Self::Lathe {
            outline,
            lathe: Lathe { steps: args.steps, angle: args.angle, wall: args.wall },
            save_profile: args.save_profile,
        }
    }
}

#[derive(Args)]
pub struct ReliefArgs {
    /// A PNG, JPEG, WebP, BMP or TGA file
    #[arg(value_name = "IMAGE")]
    picture: PathBuf,
    /// The plate's width
    #[arg(long, value_name = "MM", default_value_t = Relief::default().width, allow_hyphen_values = true, value_parser = positive)]
    width: f64,
    /// How thick white is, and how thick black
    #[arg(long, value_name = "MIN,MAX", default_value = crate::math::Commas(Relief::default().depth).to_string(), allow_hyphen_values = true, value_parser = parse_numbers::<2>)]
    depth: [f64; 2],
    /// Make white the thickest
    #[arg(long)]
    invert: bool,
}

impl From<ReliefArgs> for Source {
    fn from(ReliefArgs { picture, width, depth, invert }: ReliefArgs) -> Self {
        Self::Relief { picture, relief: Relief { width, depth, invert } }
    }
}

#[derive(Args)]
pub struct ScanArgs {
    /// Twelve or more photographs of one full turn, in the order of their names, from a camera that stays put
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The object's height
    #[arg(long, value_name = "MM", allow_hyphen_values = true, value_parser = positive)]
    height: f64,
    /// Write the masks and the fitted axis over the photographs, into this folder
    #[arg(long, value_name = "DIR")]
    masks: Option<PathBuf>,
}

impl From<ScanArgs> for Source {
    fn from(ScanArgs { folder, height, masks }: ScanArgs) -> Self {
        Self::Scan { folder, height, masks }
    }
}

#[derive(Args)]
pub struct FireArgs {
    /// Cells across and down; the five bottom rows are hidden
    #[arg(long, value_name = "WxH", default_value = "100x100", value_parser = Size::of_both_sides)]
    pub grid: Size,
    /// Picks the random numbers
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u32,
    /// Steps from the black start to the first frame [default: 0 in a window, and enough to be well alight in a file]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=10_000_000))]
    pub steps: Option<u32>,
    /// Pixels across each cell [default: 5, or fewer for a large grid]
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u32).range(1..=1024))]
    pub cell: Option<u32>,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub screen: Screen,
}

#[derive(Args)]
pub struct DemoArgs {
    #[arg(ignore_case = true, value_parser = PossibleValuesParser::new(DEMOS.iter().map(|demo| demo.name)))]
    pub name: Option<String>,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub screen: Screen,
}

#[derive(Args)]
#[command(mut_arg("paths", |paths| paths.required(true).help("Models, or folders to search for them; - is standard input")))]
pub struct InfoArgs {
    #[command(flatten)]
    pub files: Files,
    /// Print one JSON object a line
    #[arg(long)]
    pub json: bool,
    /// Exit with 1 unless every model is printable
    #[arg(long)]
    pub strict: bool,
    #[command(flatten)]
    pub edits: Edits,
}

/// What `compare` and `bench` share.
#[derive(Args)]
pub struct Subject {
    #[command(flatten)]
    pub files: Files,
    /// Print one JSON object a line
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub edits: Edits,
    #[command(flatten)]
    pub look: Look,
}

#[derive(Args)]
pub struct CompareArgs {
    /// Write the CPU's picture, the GPU's and their difference side by side, as a PNG
    #[arg(short = 'o', long = "output", value_name = "PATH", value_parser = pattern())]
    pub path: Option<Pattern>,
    #[command(flatten)]
    pub subject: Subject,
}

#[derive(Args)]
pub struct BenchArgs {
    /// Frames in one turn about the target
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub frames: u32,
    #[command(flatten)]
    pub subject: Subject,
}
