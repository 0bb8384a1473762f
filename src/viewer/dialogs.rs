//! Asking the user for a file, or whether to go on.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::actions::Action;
use super::document::{Document, Message};
use crate::formats::READ_EXTENSIONS;
use crate::job::Edits;

/// A system dialog that comes back empty sooner than this was never shown: the desktop has none.
const NEVER_SHOWN: Duration = Duration::from_millis(400);

/// A question in the window.
#[derive(Clone, Debug, PartialEq)]
pub enum Dialog {
    /// May unsaved edits be lost for this?
    Discard(Action),
    /// May this file be replaced?
    Replace(PathBuf),
    /// Which file? It holds the answer so far.
    Path(Purpose, String),
}

/// What a file is wanted for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Open,
    Export,
    Add,
    Subtract,
}

impl Purpose {
    pub fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a model",
            Self::Export => "Export",
            Self::Add => "Add a solid",
            Self::Subtract => "Subtract a solid",
        }
    }

    pub fn extensions(self) -> Vec<&'static str> {
        if self == Self::Export { crate::save::Kind::extensions() } else { READ_EXTENSIONS.into() }
    }

    /// Where to start: the model's folder, and for an export a name that is not the model's own.
    pub fn suggestion(self, document: &Document) -> PathBuf {
        let source = &document.job.source;
        let folder = source.inputs().first().and_then(|input| input.parent().map(PathBuf::from)).unwrap_or_default();
        let mut name = source.stem();
        name.push(if source.is_made() { ".stl" } else { "-edited.stl" });
        folder.join(if self == Self::Export { Path::new(&name) } else { Path::new("") })
    }

    /// What to do with the answer.
    pub fn action(self, path: PathBuf) -> Option<Action> {
        let edit = |name| Edits::parse(name, &path.to_string_lossy()).ok().map(Action::Edit);
        match self {
            Self::Open => Some(Action::Open(vec![path])),
            Self::Export => Some(Action::Save(path)),
            Self::Add => edit("add"),
            Self::Subtract => edit("subtract"),
        }
    }

    /// Shows the system's dialog without stopping the window, or where there is none, asks in the window.
    pub fn choose(self, document: &Document) {
        let (post, suggestion) = (document.worker.post.clone(), self.suggestion(document));
        std::thread::spawn(move || {
            let patterns: Vec<String> = self
                .extensions()
                .into_iter()
                .flat_map(|extension| [extension.into(), extension.to_uppercase()])
                .collect();
            let dialog =
                rfd::AsyncFileDialog::new().set_title(self.title()).add_filter(self.extensions().join(", "), &patterns);
            let (start, place) =
                (Instant::now(), std::path::absolute(Path::new(".").join(&suggestion)).unwrap_or_default());
            let chosen = if self == Self::Export {
                let name = place.file_name().unwrap_or_default().to_string_lossy();
                pollster::block_on(dialog.set_directory(place.with_file_name("")).set_file_name(name).save_file())
            } else {
                pollster::block_on(dialog.set_directory(place).pick_file())
            };
            let action = match chosen {
                // The system's dialog has asked about replacing.
                Some(file) if self == Self::Export => Some(Action::Replace(file.path().into())),
                Some(file) => self.action(file.path().into()),
                None => (start.elapsed() < NEVER_SHOWN).then_some(Action::Prompt(self)),
            };
            action.into_iter().for_each(|action| post.send(Message::Act(action)));
        });
    }
}
