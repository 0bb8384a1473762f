//! The model that the viewer has open: making it, editing it, undoing that, and saving it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::worker::Worker;
use crate::edit::{Edit, Outcome};
use crate::job::{self, Built, Job, Source, Watcher};
use crate::math::Up;
use crate::model::report::Report;
use crate::save::{Destination, Kind};
use crate::scenes::{Stage, save_pictures};
use crate::{Backend, Frame, Model, Progress, Renderer, Result, formats};

/// Earlier states are kept up to this many triangles in all. Undoing further makes the model again from its source.
const TRIANGLES_TO_KEEP: usize = 12_000_000;

/// Why a model is being made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reason {
    Open,
    /// A file changed on disk.
    Reload,
    /// A formula or its options changed.
    Reshape,
    /// An edit was made, undone or redone.
    Edit,
    /// Time passed.
    Animate,
}

pub enum Message {
    Made {
        ticket: u64,
        reason: Reason,
        job: Box<Job>,
        result: Result<(Stage, Vec<Outcome>)>,
    },
    Measured(Arc<Stage>, Report),
    /// What to tell the user, and the edits that are now in a file.
    Saved(Result<String>, Option<Vec<Edit>>),
    FileChanged,
    /// Something that a file dialog asks for.
    Act(super::Action),
    Nothing,
}

pub struct Document {
    /// What is shown. Its source and edits change only once a new model has been made from them.
    pub job: Job,
    /// The source as it is being typed, which may not make a model.
    pub draft: Source,
    /// What was last asked to be opened, which may have failed.
    pub opening: Source,
    pub stage: Option<Arc<Stage>>,
    pub report: Option<Report>,
    /// How long an animated source has run.
    pub seconds: f64,
    pub worker: Worker<Message>,
    /// The stage after each number of edits, where that has been kept.
    history: Vec<Option<Arc<Stage>>>,
    undone: Vec<Edit>,
    /// Those of the command line, which each file that is opened gets.
    first_edits: Vec<Edit>,
    saved_edits: Vec<Edit>,
    pub saves_running: usize,
    /// Tells the latest request for a model from those that it has overtaken.
    ticket: u64,
    making: Option<Reason>,
    waiting: Option<Reason>,
    watches: bool,
    watcher: Option<Watcher>,
}

impl Document {
    pub fn new(job: Job, watches: bool, worker: Worker<Message>) -> Self {
        let (draft, first_edits, saved_edits) = (job.source.clone(), job.edits.clone(), job.edits.clone());
        let mut document = Self {
            job,
            draft: draft.clone(),
            opening: draft.clone(),
            stage: None,
            report: None,
            seconds: 0.0,
            worker,
            history: Vec::new(),
            undone: Vec::new(),
            first_edits,
            saved_edits,
            saves_running: 0,
            ticket: 0,
            making: None,
            waiting: None,
            watches,
            watcher: None,
        };
        document.open(draft);
        document
    }

    pub fn is_busy(&self) -> bool {
        self.making.is_some_and(|reason| reason != Reason::Animate)
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.job.edits != self.saved_edits || self.making == Some(Reason::Edit)
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub fn open(&mut self, source: Source) {
        (self.opening, self.waiting) = (source.clone(), None);
        // A key that is held down in a folder must not start a load for every file.
        if self.making == Some(Reason::Open) {
            self.waiting = Some(Reason::Open);
        } else {
            self.seconds = 0.0;
            self.make(Reason::Open, Job { source, edits: self.first_edits.clone(), ..self.job.clone() }, None);
        }
    }

    /// Makes the model again from the draft, as soon as the last one has been made.
    pub fn remake(&mut self, reason: Reason) {
        if self.making.is_some() {
            self.waiting =
                self.waiting.filter(|waiting| *waiting == Reason::Open || reason == Reason::Animate).or(Some(reason));
            return;
        }
        if reason == Reason::Open || (reason == Reason::Reload && self.stage.is_none()) {
            return self.open(self.opening.clone());
        }
        let source = if reason == Reason::Animate { &self.job.source } else { &self.draft };
        self.make(reason, Job { source: source.clone(), ..self.job.clone() }, None);
    }

    /// Makes a job's model: by applying its last edit to `base`, or with no base, from its source.
    fn make(&mut self, reason: Reason, job: Job, base: Option<Arc<Model>>) {
        (self.ticket, self.making) = (self.ticket + 1, Some(reason));
        let (ticket, seconds) = (self.ticket, self.seconds);
        let earlier = self.stage.clone().filter(|_| reason == Reason::Animate);
        self.worker.start(if reason == Reason::Animate { "" } else { "Working" }, move |progress| {
            let unseen = Progress::default();
            let progress = if reason == Reason::Animate { &unseen } else { progress };
            let built = match (base, job.edits.last()) {
                (Some(base), Some(edit)) => {
                    let mut model = Model { warnings: Vec::new(), ..Model::clone(&base) };
                    job::apply(edit, &mut model, progress).map(|outcome| Built { model, outcomes: vec![outcome] })
                }
                _ => job.build(Up::Z, seconds, progress),
            };
            progress.stage("Preparing", 0);
            let result = built.and_then(|Built { model, outcomes }| {
                let stage = Stage::new(model)?;
                // So that they show in its first frame, which may be an animation's only one.
                if job.look.shows(job::Extra::Flaws) {
                    stage.flaws();
                }
                Ok((
                    if let Some(earlier) = &earlier { stage.on_ground_of(earlier) } else { stage.with_room_for(&job) },
                    outcomes,
                ))
            });
            Message::Made { ticket, reason, job: Box::new(job), result }
        });
    }

    /// Takes in the end of a request, unless a later one has overtaken it. On failure the last good model stays.
    pub fn accept(
        &mut self,
        ticket: u64,
        reason: Reason,
        job: Job,
        result: Result<(Stage, Vec<Outcome>)>,
    ) -> Option<Result<Vec<Outcome>>> {
        if ticket != self.ticket {
            return None;
        }
        self.making = None;
        let result = result.map(|(stage, outcomes)| {
            if reason != Reason::Edit {
                self.history.clear();
            }
            if reason == Reason::Open {
                (self.draft, self.saved_edits, self.undone) = (job.source.clone(), job.edits.clone(), Vec::new());
            }
            self.job.source = job.source;
            self.show(Arc::new(stage), job.edits, reason != Reason::Animate);
            outcomes
        });
        let watched = if matches!(reason, Reason::Open | Reason::Reload) { self.watch() } else { Ok(()) };
        if let Some(reason) = self.waiting.take() {
            self.remake(reason);
        }
        Some(result.and_then(|outcomes| watched.map(|()| outcomes)))
    }

    fn show(&mut self, stage: Arc<Stage>, edits: Vec<Edit>, measure: bool) {
        if edits.len() < self.job.edits.len() && self.job.edits.starts_with(&edits) && !self.history.is_empty() {
            self.undone.extend(self.job.edits.last().cloned());
        } else if edits.len() > self.job.edits.len() && self.undone.pop().as_ref() != edits.last() {
            self.undone.clear();
            self.history.truncate(edits.len());
        }
        self.history.resize(self.history.len().max(edits.len() + 1), None);
        self.history[edits.len()] = Some(stage.clone());
        let mut kept = 0;
        for earlier in self.history.iter_mut().rev() {
            kept += earlier.as_ref().map_or(0, |stage| stage.model.mesh.triangles.len());
            earlier.take_if(|_| kept > TRIANGLES_TO_KEEP);
        }
        (self.job.edits, self.stage) = (edits, Some(stage.clone()));
        if measure {
            self.report = None;
            self.worker.start("", move |_| Message::Measured(stage.clone(), Report::of(&stage.model)));
        }
    }

    fn files(&self) -> Vec<PathBuf> {
        let read = self.stage.iter().flat_map(|stage| stage.model.files.iter().cloned());
        self.job.inputs().into_iter().chain(self.opening.inputs()).chain(read).collect()
    }

    fn watch(&mut self) -> Result<()> {
        if self.watches {
            let post = self.worker.post.clone();
            self.watcher = Some(Watcher::new(&self.files(), &[], move || post.send(Message::FileChanged))?);
        }
        Ok(())
    }

    pub fn edit(&mut self, edit: Edit) {
        if let Some(stage) = self.stage.as_ref().filter(|_| !self.is_busy()) {
            let (base, mut job) = (stage.model.clone(), self.job.clone());
            job.edits.push(edit);
            self.make(Reason::Edit, job, Some(base));
        }
    }

    /// Steps back an edit, or forward again. Says whether the stage has changed already.
    pub fn step(&mut self, forward: bool) -> bool {
        let mut job = self.job.clone();
        let can_step = if forward {
            self.undone.last().map(|edit| job.edits.push(edit.clone()))
        } else {
            job.edits.pop().map(drop)
        };
        if can_step.is_none() || self.is_busy() || self.stage.is_none() {
            return false;
        }
        let Some(stage) = self.history.get(job.edits.len()).cloned().flatten() else {
            self.make(Reason::Edit, job, None);
            return false;
        };
        // A frame of an animation that is on its way has the old edits.
        (self.ticket, self.making) = (self.ticket + 1, None);
        self.show(stage, job.edits, true);
        true
    }

    /// Writes the model, or pictures of it as `job` shows it.
    pub fn save(&mut self, job: Job, path: PathBuf) {
        let Some(stage) = self.stage.clone() else { return };
        let (inputs, kind) = (self.files(), Kind::of(&path));
        let edits = matches!(kind, Ok(Kind::Mesh(_))).then(|| job.edits.clone());
        self.start_saving(path, edits, move |path, progress| {
            let Kind::Mesh(format) = kind? else {
                let renderer = &mut Renderer::new(Backend::Cpu, job.look.screen.samples)?;
                let to = Destination { path, inputs: &inputs, progress };
                return save_pictures(&job, &stage, to, None, renderer).map(|()| Vec::new());
            };
            let mut model = Model { files: inputs, ..Model::clone(&stage.model) };
            if job.source.is_made() {
                model.stand_on(format.up());
            }
            let mut remarks = formats::fit_to(&mut model, format);
            remarks.extend(job.look.section.map(|_| "it is the whole model, since a section is not a cut".into()));
            formats::write(&model, path, progress).map(|()| remarks)
        });
    }

    /// Writes a frame as it is.
    pub fn save_frame(&mut self, frame: Result<Frame>, path: PathBuf) {
        let samples = self.job.look.screen.samples;
        self.start_saving(path, None, move |path, _| {
            Renderer::new(Backend::Cpu, samples)?.render(&frame?)?.save(path).map(|()| Vec::new())
        });
    }

    /// `write` returns what there is to remark on. `edits` are those that the file will hold, if it is a mesh.
    fn start_saving(
        &mut self,
        path: PathBuf,
        edits: Option<Vec<Edit>>,
        write: impl FnOnce(&Path, &Progress) -> Result<Vec<String>> + Send + 'static,
    ) {
        self.saves_running += 1;
        self.worker.start("Saving", move |progress| {
            let news = |remarks| [vec![format!("Saved {}", path.display())], remarks].concat().join("; ");
            Message::Saved(write(&path, progress).map(news), edits)
        });
    }

    pub fn saved(&mut self, result: &Result<String>, edits: Option<Vec<Edit>>) {
        self.saves_running -= 1;
        if let (Ok(_), Some(edits)) = (result, edits) {
            self.saved_edits = edits;
        }
    }
}
