//! What the viewer can be asked to do, and the keys that ask. The help is drawn from the same table.

use std::path::{Path, PathBuf};

use super::dialogs::{Dialog, Purpose};
use super::document::{Message, Reason};
use super::state::{Tone, Viewer};
use crate::edit::Edit;
use crate::job::{Extra, Source, models_in};
use crate::math::{Axis, HalfSpace};
use crate::{Canvas, Key, Modifiers, Style, Viewpoint};

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    View(Viewpoint),
    Reset,
    Ortho,
    Edges,
    Show(Extra),
    Panel,
    Help,
    Spin,
    Play,
    Measure,
    Section,
    Dismiss,
    Screenshot,
    Undo,
    Redo,
    Edit(Edit),
    /// Asks for a file with the system's dialog.
    Choose(Purpose),
    /// Asks for one in the window.
    Prompt(Purpose),
    Open(Vec<PathBuf>),
    /// Opens the file this many places on in the folder.
    Browse(isize),
    Save(PathBuf),
    /// The same, even over a file that is there.
    Replace(PathBuf),
    Quit,
    /// Something that loses unsaved edits, which the user has agreed to.
    Confirmed(Box<Action>),
}

pub struct Binding {
    /// Each key, whether with Ctrl, and what it does.
    keys: &'static [(Key, bool, Action)],
    pub about: &'static str,
}

const fn plain(key: char, action: Action) -> (Key, bool, Action) {
    (Key::Char(key), false, action)
}

const fn ctrl(key: char, action: Action) -> (Key, bool, Action) {
    (Key::Char(key), true, action)
}

pub static BINDINGS: [Binding; 22] = {
    use {Action::*, Viewpoint::*};
    [
        Binding {
            keys: &const { [plain('1', View(Front)), plain('3', View(Right)), plain('7', View(Top))] },
            about: "Front, right, top",
        },
        Binding {
            keys: &const { [ctrl('1', View(Back)), ctrl('3', View(Left)), ctrl('7', View(Bottom))] },
            about: "Back, left, bottom",
        },
        Binding { keys: &const { [plain('5', Ortho)] }, about: "Parallel or perspective" },
        Binding { keys: &const { [(Key::Enter, false, Reset)] }, about: "Back to the first view" },
        Binding { keys: &const { [(Key::Space, false, Spin)] }, about: "Spin" },
        Binding { keys: &const { [plain('p', Play)] }, about: "Play or pause a formula with t" },
        Binding { keys: &const { [plain('e', Edges)] }, about: "Edges" },
        Binding { keys: &const { [plain('g', Show(Extra::Grid))] }, about: "Grid" },
        Binding { keys: &const { [plain('x', Show(Extra::Axes))] }, about: "Axes" },
        Binding { keys: &const { [plain('f', Show(Extra::Flaws))] }, about: "Flaws" },
        Binding { keys: &const { [plain('m', Measure)] }, about: "Measure" },
        Binding { keys: &const { [plain('s', Section)] }, about: "Section" },
        Binding { keys: &const { [(Key::Tab, false, Panel)] }, about: "Panel" },
        Binding {
            keys: &const { [(Key::PageUp, false, Browse(-1)), (Key::PageDown, false, Browse(1))] },
            about: "Other files in the folder",
        },
        Binding { keys: &const { [ctrl('o', Choose(Purpose::Open))] }, about: "Open" },
        Binding { keys: &const { [ctrl('s', Choose(Purpose::Export))] }, about: "Export" },
        Binding { keys: &const { [ctrl('z', Undo)] }, about: "Undo an edit" },
        Binding { keys: &const { [ctrl('y', Redo)] }, about: "Redo it" },
        Binding { keys: &const { [(Key::Function(12), false, Screenshot)] }, about: "Save a picture" },
        Binding { keys: &const { [(Key::Function(1), false, Help), plain('h', Help)] }, about: "This help" },
        Binding { keys: &const { [(Key::Escape, false, Dismiss)] }, about: "Close or clear" },
        Binding { keys: &const { [ctrl('q', Quit)] }, about: "Quit" },
    ]
};

impl Binding {
    pub fn label(&self) -> String {
        let name = |(key, ctrl, _): &(Key, bool, Action)| {
            let name = match key {
                Key::Char(letter) => letter.to_uppercase().to_string(),
                Key::Function(number) => format!("F{number}"),
                named => format!("{named:?}").replace("Page", "Page "),
            };
            if *ctrl { format!("Ctrl+{name}") } else { name }
        };
        self.keys.iter().map(name).collect::<Vec<_>>().join(", ")
    }
}

pub fn bound_to(key: Key, held: Modifiers) -> Option<Action> {
    let (.., action) = BINDINGS
        .iter()
        .flat_map(|binding| binding.keys)
        .find(|(bound, ctrl, _)| (*bound, *ctrl) == (key, held.ctrl))?;
    Some(if *action == Action::Undo && held.shift { Action::Redo } else { action.clone() })
}

impl Viewer {
    pub fn act(&mut self, action: Action) {
        match action {
            Action::Quit if self.document.saves_running > 0 => {
                self.tell(Tone::News, "Still saving; quit again when that is done")
            }
            Action::Quit | Action::Open(_) | Action::Browse(_) if self.document.has_unsaved_edits() => {
                self.dialog = Some(Dialog::Discard(action));
            }
            Action::Save(path) if path.exists() => self.dialog = Some(Dialog::Replace(path)),
            Action::Confirmed(action) => self.perform(*action),
            action => self.perform(action),
        }
    }

    fn perform(&mut self, action: Action) {
        match action {
            Action::View(side) => self.camera.look_from(side),
            Action::Reset => self.reset_camera(),
            Action::Ortho => {
                self.camera.ortho ^= true;
                self.look().ortho = self.camera.ortho;
            }
            Action::Edges => {
                self.look().style = if self.look().style == Style::Edges { Style::Solid } else { Style::Edges }
            }
            Action::Show(extra) => self.toggle(extra),
            Action::Panel => self.shows_panel ^= true,
            Action::Help => self.shows_help ^= true,
            Action::Spin => self.is_spinning ^= true,
            Action::Play => self.play_or_pause(),
            Action::Measure => self.measure.toggle(),
            Action::Section => self.toggle_section(),
            Action::Dismiss if self.shows_help => self.shows_help = false,
            Action::Dismiss if !self.notices.is_empty() => self.notices.clear(),
            Action::Dismiss if !self.measure.points.is_empty() => self.measure.points.clear(),
            Action::Dismiss => self.measure.is_on = false,
            Action::Screenshot => self.screenshot(Path::new("")),
            Action::Undo | Action::Redo => {
                if self.document.step(action == Action::Redo) {
                    self.made(Reason::Edit, &[]);
                }
            }
            Action::Edit(edit) => self.document.edit(edit),
            Action::Choose(purpose) => purpose.choose(&self.document),
            Action::Prompt(purpose) => {
                self.dialog = Some(Dialog::Path(purpose, purpose.suggestion(&self.document).display().to_string()))
            }
            Action::Open(paths) => self.open(paths),
            Action::Browse(step) => self.browse(step),
            Action::Save(path) | Action::Replace(path) => self.document.save(self.as_job(), path),
            Action::Quit => self.is_closing = true,
            Action::Confirmed(action) => self.perform(*action),
        }
    }

    fn toggle(&mut self, extra: Extra) {
        let is_shown = !self.look().shows(extra);
        self.look().set_shown(extra, is_shown);
        self.find_flaws();
    }

    /// A section comes back where it was, so that the other half of a model can be cut at the same plane.
    fn toggle_section(&mut self) {
        let Some(stage) = self.document.stage.clone() else { return };
        if let Some(side) = self.look().section.take() {
            self.last_section = Some(side);
            return;
        }
        let is_inside = |side: &HalfSpace| stage.span(side.axis)[0] < side.at && side.at < stage.span(side.axis)[1];
        self.look().section =
            self.last_section.filter(is_inside).or(self.section_through_middle(stage.model.up.axis()));
    }

    /// Has the flawed edges found, if they are to be shown.
    pub(super) fn find_flaws(&mut self) {
        if let Some(stage) = self.document.stage.clone().filter(|_| self.look().shows(Extra::Flaws)) {
            self.document.worker.start("Finding flaws", move |_| {
                stage.flaws();
                Message::Nothing
            });
        }
    }

    /// A pause makes the moment the source's own time, so that the command line gives just what is shown.
    pub fn play_or_pause(&mut self) {
        self.is_playing ^= true;
        let seconds = self.document.seconds;
        if let Some(time) = self.document.draft.time_mut().filter(|_| !self.is_playing && seconds != 0.0) {
            *time = ((*time + seconds) * 1e3).round() / 1e3;
            self.document.job.source.time_mut().into_iter().for_each(|shown| *shown = *time);
            self.document.seconds = 0.0;
            self.document.remake(Reason::Reshape);
        }
    }

    /// The half of the model that is nearer to the eye.
    pub fn section_through_middle(&self, axis: Axis) -> Option<HalfSpace> {
        let stage = self.document.stage.as_ref()?;
        let at = (stage.model.origin + stage.bounds.center().as_dvec3())[axis as usize];
        Some(HalfSpace { axis, above: self.camera.axes().z_axis.dot(axis.unit()) >= 0.0, at: stage.tidy(at) })
    }

    /// Saves under the first name in `folder` that is free.
    pub(super) fn screenshot(&mut self, folder: &Path) {
        let stem = self.document.job.source.stem().to_string_lossy().into_owned();
        let free = (1..)
            .map(|number| folder.join(format!("{stem}-{number}.png")))
            .filter(|path| path.symlink_metadata().is_err());
        // Saves that are still running have taken the first names, or will.
        if let Some(path) = free.into_iter().nth(self.document.saves_running) {
            let size = (self.view * self.density).round().as_uvec2();
            let mut canvas = Canvas::with_density(size.x, size.y, self.density);
            self.draw(&mut canvas);
            self.document.save_frame(canvas.finish(), path);
        }
    }

    fn open(&mut self, mut paths: Vec<PathBuf>) {
        if let [folder] = paths.as_slice()
            && folder.is_dir()
        {
            match models_in(folder).map(|found| found.into_iter().next()) {
                Ok(Some(first)) => paths = vec![first],
                Ok(None) => return self.tell(Tone::Error, format!("{} holds no model", folder.display())),
                Err(error) => return self.tell(Tone::Error, error),
            }
        }
        // These were in the last model's coordinates.
        let look = self.look();
        (look.eye, look.target, look.section) = (None, None, None);
        self.last_section = None;
        self.document.open(Source::Files { paths, format: None });
    }

    fn browse(&mut self, step: isize) {
        let Source::Files { paths, .. } = &self.document.opening else {
            return self.tell(Tone::News, "Open a file to step through its folder");
        };
        let current = paths.first().cloned().unwrap_or_default();
        match models_in(current.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))) {
            Ok(files) if files.iter().all(|file| file.file_name() == current.file_name()) => {
                self.tell(Tone::News, "There is no other model in this folder")
            }
            Ok(files) => {
                let here = files.iter().position(|file| file.file_name() == current.file_name());
                let next = here.map_or(0, |here| (here as isize + step).rem_euclid(files.len() as isize) as usize);
                self.open(vec![files[next].clone()]);
            }
            Err(error) => self.tell(Tone::Error, error),
        }
    }
}
