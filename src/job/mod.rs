//! A source, its edits and its look: plain values that are read from a command line and print as one.

mod edits;
mod look;
mod source;
mod watch;

use std::sync::Arc;

pub use edits::Edits;
pub use look::{Background, Extra, Look, Point, Screen, Size};
pub use source::{Outline, Source, models_in};
pub use watch::Watcher;

use crate::edit::{Edit, Operand, Outcome};
use crate::math::Up;
use crate::{Model, Progress, Result, formats};

#[derive(Clone, Debug, Default)]
pub struct Job {
    pub source: Source,
    pub edits: Vec<Edit>,
    pub look: Look,
}

/// A model, and how each of its edits went.
pub struct Built {
    pub model: Model,
    pub outcomes: Vec<Outcome>,
}

impl Job {
    /// The edited model, `seconds` after the source's own time. A made shape stands on `up`, unless the look names one.
    pub fn build(&self, up: Up, seconds: f64, progress: &Progress) -> Result<Built> {
        let mut model = self.source.build(self.look.up, up, seconds, progress)?;
        let outcomes = self.edits.iter().map(|edit| apply(edit, &mut model, progress)).collect::<Result<_>>()?;
        Ok(Built { model, outcomes })
    }

    /// The files that it reads, but for those that only reading them tells of.
    pub fn inputs(&self) -> Vec<std::path::PathBuf> {
        let operands = self.edits.iter().filter_map(|edit| match edit {
            Edit::Add(operand) | Edit::Subtract(operand) => Some(operand.path.clone()),
            _ => None,
        });
        let background =
            if let Some(Background::Picture(path, _)) = &self.look.background { Some(path.clone()) } else { None };
        self.source.inputs().into_iter().chain(operands).chain(background).collect()
    }

    /// The command line that gives this job, quoted for a POSIX shell.
    pub fn command(&self) -> String {
        let mut words = Words(vec!["torno".into()]);
        self.source.spell(&mut words);
        for edit in &self.edits {
            match edit.value() {
                Some(value) => words.option(edit.name(), Some(value)),
                None => words.flag(edit.name(), true),
            }
        }
        self.look.spell(&mut words);
        let is_plain = |word: &str| {
            !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.,/+".contains(&byte))
        };
        let quoted =
            |word: &String| if is_plain(word) { word.clone() } else { format!("'{}'", word.replace('\'', r"'\''")) };
        words.0.iter().map(quoted).collect::<Vec<_>>().join(" ")
    }
}

/// Applies one edit, reading its second solid anew if it has one.
pub fn apply(edit: &Edit, model: &mut Model, progress: &Progress) -> Result<Outcome> {
    let read = |Operand { path, .. }: &Operand| {
        formats::read(path, None, progress).map(|model| Operand { path: path.clone(), model: Arc::new(model) })
    };
    match edit {
        Edit::Add(operand) => Edit::Add(read(operand)?).apply(model, progress),
        Edit::Subtract(operand) => Edit::Subtract(read(operand)?).apply(model, progress),
        _ => edit.apply(model, progress),
    }
}

/// A command line in the making.
struct Words(Vec<String>);

impl Words {
    fn word(&mut self, word: impl ToString) {
        self.0.push(word.to_string());
    }

    /// A path that cannot be taken for an option or a subcommand.
    fn path(&mut self, path: &std::path::Path) {
        let text = path.display().to_string();
        self.word(if text.starts_with('-') || !text.contains(['.', '/', '\\']) { format!("./{text}") } else { text });
    }

    fn flag(&mut self, name: &str, is_set: bool) {
        self.0.extend(is_set.then(|| format!("--{name}")));
    }

    fn option(&mut self, name: &str, value: Option<impl ToString>) {
        self.0.extend(value.into_iter().flat_map(|value| [format!("--{name}"), value.to_string()]));
    }
}
