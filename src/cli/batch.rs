//! Many jobs to many files, in parallel, and again when their inputs change.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError, mpsc};

use rayon::prelude::*;

use super::Console;
use super::write::Writer;
use crate::formats::{self, Format};
use crate::job::{Job, Watcher};
use crate::output::refuse_input;
use crate::save::Kind;
use crate::{Backend, Error, Progress, Result};

const NAME: &str = "{name}";

pub fn is_pattern(path: &Path) -> bool {
    path.to_str().is_some_and(|path| path.contains(NAME))
}

/// The path with `{name}` filled in for a job.
pub fn path_for(pattern: &Path, job: &Job) -> PathBuf {
    let Some(text) = pattern.to_str() else { return pattern.into() };
    let parts: Vec<OsString> = text.split(NAME).map(OsString::from).collect();
    parts.join(&job.source.stem()).into()
}

pub struct Batch {
    jobs: Vec<(Job, PathBuf)>,
    frames: Option<u32>,
    /// Every job's inputs that some output might land on, by their real paths.
    at_risk: Vec<PathBuf>,
}

impl Batch {
    /// Fails, before anything is written, if two jobs would write one file or any would replace an input.
    pub fn new(jobs: Vec<Job>, pattern: &Path, frames: Option<u32>) -> Result<Self> {
        let jobs: Vec<(Job, PathBuf)> =
            jobs.into_iter().map(|job| (path_for(pattern, &job), job)).map(|(path, job)| (job, path)).collect();
        let mut taken = HashMap::new();
        for (job, path) in &jobs {
            Kind::of(path)?;
            // In any letter case, since many file systems take those for one name.
            if let Some(other) = taken.insert(path.to_string_lossy().to_lowercase(), job) {
                let [a, b] = [other, job]
                    .map(|job| job.inputs().first().map(|path| path.display().to_string()).unwrap_or_default());
                return Err(Error::file(
                    path,
                    format!("would be written for both {a} and {b}; rename one, or convert them apart"),
                ));
            }
        }
        let at_risk = inputs_at_risk(&jobs);
        let real: HashSet<&PathBuf> = at_risk.iter().collect();
        for (_, path) in &jobs {
            refuse_input(path, path.canonicalize().ok().filter(|path| real.contains(path)).as_slice())?;
        }
        Ok(Self { jobs, frames, at_risk })
    }

    pub fn run(&self, watch: bool, console: &Console) -> Result<()> {
        let (sender, changes) = mpsc::channel();
        let watcher = |files: &[PathBuf]| {
            let sender = sender.clone();
            watch.then(|| Watcher::new(files, move || _ = sender.send(()))).transpose()
        };
        let mut files: Vec<PathBuf> = self.jobs.iter().flat_map(|(job, _)| job.inputs()).collect();
        loop {
            // Made anew, since folders come and go; and first, so that no change during the work is missed.
            let _during = watcher(&files)?;
            // A read that fails tells of no side files, so those of earlier reads are still watched.
            files.extend(self.write_all(console));
            files.sort();
            files.dedup();
            if !watch {
                return Ok(());
            }
            let _after = watcher(&files)?;
            console.rest();
            console.note("Waiting for a change; Ctrl+C ends.");
            changes.recv().ok();
            changes.try_iter().count();
        }
    }

    /// Reports each failure and goes on. Returns the files that were read.
    fn write_all(&self, console: &Console) -> Vec<PathBuf> {
        let (next, read, unseen) = (AtomicUsize::new(0), Mutex::new(Vec::new()), Progress::default());
        let is_many = self.jobs.len() > 1;
        if is_many {
            console.progress.stage("Writing", self.jobs.len() as u64);
        }
        let work = || {
            let progress = if is_many { &unseen } else { &console.progress };
            let mut writer = Writer { console, progress, frames: self.frames, renderer: None };
            while let Some((job, path)) = self.jobs.get(next.fetch_add(1, Relaxed)) {
                let mut protected = job.inputs();
                protected.extend(self.at_risk.iter().filter(|input| may_be_side_file(input, path)).cloned());
                if let Err(error) = writer.write(job, path, &mut protected) {
                    console.fail_in(&error, &job.source.title());
                }
                read.lock().unwrap_or_else(PoisonError::into_inner).append(&mut protected);
                console.progress.advance(is_many.into());
            }
        };
        // Threads of their own, not rayon's: a waiting rayon thread takes more work, and would hold many models at once.
        let on_gpu = self.jobs.iter().any(|(job, _)| job.look.screen.backend == Backend::Gpu);
        let threads = if on_gpu { 1 } else { rayon::current_num_threads().min(self.jobs.len()) };
        std::thread::scope(|scope| {
            (1..threads).for_each(|_| _ = scope.spawn(work));
            work();
        });
        read.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The side files of an OBJ start as its own name does, but for characters that MTL cannot hold.
fn may_be_side_file(input: &Path, output: &Path) -> bool {
    let letters = |path: &Path| {
        let name = path.file_name().unwrap_or_default().as_encoded_bytes().iter();
        name.take_while(|byte| **byte != b'.')
            .filter(|byte| byte.is_ascii_alphanumeric())
            .map(u8::to_ascii_lowercase)
            .collect::<Vec<_>>()
    };
    Format::for_writing(output) == Some(Format::Obj) && Format::of(input).is_none() && letters(input) == letters(output)
}

/// One job's output could be another's texture, which only reading that other model tells.
fn inputs_at_risk(jobs: &[(Job, PathBuf)]) -> Vec<PathBuf> {
    let mut inputs: Vec<PathBuf> = jobs.iter().flat_map(|(job, _)| job.inputs()).collect();
    let may_replace = |path: &PathBuf| match Kind::of(path) {
        Ok(Kind::Mesh(format)) => format == Format::Obj && path.with_file_name(".").exists(),
        _ => path.exists(),
    };
    if jobs.len() > 1 && jobs.iter().any(|(_, path)| may_replace(path)) {
        let has_side_files =
            |path: &&PathBuf| matches!(Format::of(path), Some(Format::Obj | Format::Gltf | Format::Ply));
        let files_of = |path: &PathBuf| {
            formats::read(path, None, &Progress::default()).map(|model| model.files).unwrap_or_default()
        };
        let side_files: Vec<PathBuf> = inputs
            .chunks(rayon::current_num_threads())
            .flat_map(|few| few.par_iter().filter(has_side_files).flat_map_iter(files_of).collect::<Vec<_>>())
            .collect();
        inputs.extend(side_files);
    }
    inputs.into_iter().filter_map(|path| path.canonicalize().ok()).collect()
}
