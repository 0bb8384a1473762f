//! Many jobs to many files, in parallel, and again when their inputs change.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError, mpsc};
use std::time::SystemTime;

use super::Console;
use super::guard::{Guard, without_clashes};
use super::write::Writer;
use crate::job::{Job, Watcher};
use crate::wording::grouped;
use crate::{Backend, Progress, Result};

pub struct Task {
    pub job: Job,
    pub path: PathBuf,
}

/// When a file was changed and its length, if it is there.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok()
}

pub struct Batch<'a> {
    console: &'a Console,
    frames: Option<u32>,
    /// Whether an output that is newer than its inputs is left as it is.
    updates: bool,
    /// For each output so far, the files that went into it, as they were then.
    made_from: HashMap<PathBuf, BTreeMap<PathBuf, Stamp>>,
    /// The real paths of those that were written.
    written: HashSet<PathBuf>,
}

impl<'a> Batch<'a> {
    pub fn new(console: &'a Console, frames: Option<u32>, updates: bool) -> Self {
        Self { console, frames, updates, made_from: HashMap::new(), written: HashSet::new() }
    }

    /// Writes what `plan` gives, and again each time that an input or a model in these folders changes.
    ///
    /// `plan` is told the real paths of the outputs so far, which it should not take for inputs.
    pub fn watch(mut self, folders: &[PathBuf], plan: impl Fn(&HashSet<PathBuf>) -> Result<Vec<Task>>) -> Result<()> {
        let (sender, changes) = mpsc::channel();
        let watcher = |files: &[PathBuf]| {
            let sender = sender.clone();
            Watcher::new(files, folders, move || _ = sender.send(()))
        };
        let mut tasks = plan(&self.written)?;
        let mut files: Vec<PathBuf> = tasks.iter().flat_map(|task| task.job.inputs()).collect();
        // Made anew, since folders come and go; and first, so that no change during the work is missed.
        let mut _during = watcher(&files)?;
        loop {
            if self.write(&tasks) > 0 {
                self.console.rest();
                self.console.note("Waiting for a change; Ctrl+C ends.");
            }
            files = self.made_from.values().flat_map(BTreeMap::keys).cloned().collect();
            let _after = watcher(&files)?;
            changes.recv().ok();
            changes.try_iter().count();
            _during = watcher(&files)?;
            tasks = plan(&self.written).inspect_err(|error| self.console.fail(error)).unwrap_or_default();
        }
    }

    /// Does the tasks that are due, and returns how many those were. Reports each failure and goes on.
    pub fn write(&mut self, tasks: &[Task]) -> usize {
        let (sound, clashes) = without_clashes(tasks);
        clashes.iter().for_each(|error| self.console.fail(error));
        let due: Vec<&Task> = sound.iter().copied().filter(|task| self.is_due_now(task)).collect();
        let written = self.write_all(&due, &Guard::new(tasks, &due));
        let (left, failed) = (sound.len() - due.len(), tasks.len() - sound.len() + due.len() - written.len());
        if tasks.len() > 1 && (failed > 0 || self.console.is_watched()) {
            let counts = [(written.len(), "written"), (left, "up to date"), (failed, "failed")].into_iter();
            let counts =
                counts.filter(|(count, _)| *count > 0).map(|(count, what)| format!("{} {what}", grouped(count)));
            self.console.note(&counts.collect::<Vec<_>>().join(", "));
        }
        self.written.extend(written.into_iter().filter_map(|path| path.canonicalize().ok()));
        due.len()
    }

    /// Whether a task is due. Its files are noted as they are before it starts.
    fn is_due_now(&mut self, Task { job, path }: &Task) -> bool {
        let inputs = job.inputs();
        // A read that fails tells of no side files, so those of earlier reads are kept.
        let earlier = self.made_from.get(path).into_iter().flat_map(BTreeMap::keys);
        let now: BTreeMap<PathBuf, Stamp> = earlier.chain(&inputs).map(|file| (file.clone(), stamp(file))).collect();
        // A folder's stamp says nothing of the photographs in it.
        match self.made_from.insert(path.clone(), now.clone()) {
            Some(before) => before != now || inputs.iter().any(|input| input.is_dir()),
            None if self.updates && !inputs.is_empty() => {
                let changed = |path: &Path| stamp(path).map(|(time, _)| time);
                inputs.iter().any(|input| !input.is_file() || changed(input) >= changed(path))
            }
            None => true,
        }
    }

    /// Returns the files that were written.
    fn write_all<'t>(&mut self, tasks: &[&'t Task], guard: &Guard) -> Vec<&'t PathBuf> {
        let (console, frames, made_from) = (self.console, self.frames, Mutex::new(&mut self.made_from));
        let (next, written, unseen) = (AtomicUsize::new(0), Mutex::new(Vec::new()), Progress::default());
        let is_many = tasks.len() > 1;
        if is_many {
            console.progress.stage("Writing", tasks.len() as u64);
        }
        let work = || {
            let progress = if is_many { &unseen } else { &console.progress };
            let mut writer = Writer { console, progress, frames, renderer: None };
            while let Some(Task { job, path }) = tasks.get(next.fetch_add(1, Relaxed)).copied() {
                let mut protected = job.inputs();
                let outcome = guard.allow(path).and_then(|others| {
                    protected.extend_from_slice(others);
                    writer.write(job, path, &mut protected)
                });
                match outcome {
                    Ok(()) => written.lock().unwrap_or_else(PoisonError::into_inner).push(path),
                    Err(error) => console.fail_in(&error, &job.source.title()),
                }
                let mut made_from = made_from.lock().unwrap_or_else(PoisonError::into_inner);
                let known = made_from.entry(path.clone()).or_default();
                protected.into_iter().for_each(|file| _ = known.entry(file).or_insert_with_key(|file| stamp(file)));
                console.progress.advance(is_many.into());
            }
        };
        // Threads of their own, not rayon's: a waiting rayon thread takes more work, and would hold many models at once.
        let on_gpu = tasks.iter().any(|task| task.job.look.screen.backend == Backend::Gpu);
        let threads = if on_gpu { 1 } else { rayon::current_num_threads().min(tasks.len()) };
        std::thread::scope(|scope| {
            (1..threads).for_each(|_| _ = scope.spawn(work));
            work();
        });
        written.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}
