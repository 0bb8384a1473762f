//! The edit options, whose order on the command line matters.

use clap::{Arg, ArgAction, ArgMatches, Command};

use crate::Result;
use crate::edit::{Edit, Operand};

/// Each option's name, its value's name if it takes one, and its help.
const OPTIONS: [(&str, Option<&str>, &str); 13] = [
    ("repair", None, "Make a solid: weld cracks, drop stray faces, fill holes and turn faces out"),
    ("drop-specks", None, "Drop the parts with under a thousandth of the largest one's area"),
    ("scale", Some("S|X,Y,Z"), "Scale about the origin; 25.4 turns inches to mm, and a negative factor mirrors"),
    ("fit", Some("MM"), "Scale so that the longest side has this length"),
    ("rotate", Some("X,Y,Z"), "Turn by these degrees about x, then y, then z"),
    ("translate", Some("X,Y,Z"), "Move"),
    ("plate", None, "Stand on z = 0, centred, with the up axis along +z"),
    ("lay-flat", None, "The same, resting on its largest side"),
    ("cut", Some("SIDE"), "Remove one side of a plane, such as 'z>10', and cap the cut"),
    ("simplify", Some("RATIO"), "Keep this share of the faces"),
    ("smooth", Some("N"), "Smooth N times, without shrinking"),
    ("add", Some("FILE"), "Join another solid to this one"),
    ("subtract", Some("FILE"), "Take another solid out of this one"),
];

/// Edits in the order given.
#[derive(Clone, Debug, Default)]
pub struct Edits(pub Vec<Edit>);

impl Edits {
    /// Reads one option. The second solid of a boolean is read only when the edit is applied.
    pub fn parse(name: &str, value: &str) -> Result<Edit> {
        let operand = || Operand { path: value.into(), model: Default::default() };
        match name {
            "add" => Ok(Edit::Add(operand())),
            "subtract" => Ok(Edit::Subtract(operand())),
            _ => Edit::parse(name, value),
        }
    }
}

impl clap::Args for Edits {
    fn augment_args(command: Command) -> Command {
        command.args(OPTIONS.map(|(name, value, help)| {
            let option = Arg::new(name).long(name).help(help).help_heading("Edits, applied in the order given");
            let option = option.action(ArgAction::Append).value_parser(move |value: &str| Self::parse(name, value));
            match value {
                Some(value) => option.value_name(value).allow_hyphen_values(true),
                None => option.num_args(0).default_missing_value(""),
            }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Edits {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |name: &str| {
            matches.indices_of(name).into_iter().flatten().zip(matches.get_many::<Edit>(name).into_iter().flatten())
        };
        let mut edits: Vec<(usize, &Edit)> = OPTIONS.iter().flat_map(|(name, ..)| given(name)).collect();
        edits.sort_by_key(|(place, _)| *place);
        Ok(Self(edits.into_iter().map(|(_, edit)| edit.clone()).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|edits| *self = edits)
    }
}
