//! Keeping the jobs of a batch from writing over each other's outputs and inputs.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::batch::Task;
use crate::formats::{self, Format};
use crate::output::refuse_input;
use crate::save::Kind;
use crate::{Error, Progress, Result};

/// The tasks that have an output to themselves, and an error for each file that several would write.
pub fn without_clashes(tasks: &[Task]) -> (Vec<&Task>, Vec<Error>) {
    // In any letter case, since many file systems take those for one name.
    let key = |task: &Task| match task.path.to_str() {
        Some(text) => text.to_lowercase().into(),
        None => task.path.clone(),
    };
    let name = |task: &Task| task.job.inputs().first().map(|path| path.display().to_string()).unwrap_or_default();
    let (mut firsts, mut clashes, mut errors) = (HashMap::<PathBuf, &Task>::new(), HashSet::new(), Vec::new());
    for task in tasks {
        let first = *firsts.entry(key(task)).or_insert(task);
        if !std::ptr::eq(first, task) && clashes.insert(key(task)) {
            let both = format!("would be written for both {} and {}", name(first), name(task));
            errors
                .push(Error::file(&task.path, format!("{both}; tell them apart with {{ext}} or {{dir}} in the path")));
        }
    }
    (tasks.iter().filter(|task| !clashes.contains(&key(task))).collect(), errors)
}

/// Every file that a batch reads and might write, by its real path.
pub struct Guard {
    inputs: HashSet<PathBuf>,
    /// Those that are not models, by [`letters`].
    side_files: HashMap<Vec<u8>, Vec<PathBuf>>,
}

impl Guard {
    /// One task's output could be another's texture, which only reading that other model tells.
    pub fn new(all: &[Task], due: &[&Task]) -> Self {
        let mut inputs: Vec<PathBuf> = all.iter().flat_map(|task| task.job.inputs()).collect();
        let may_replace =
            |path: &Path| path.exists() && !matches!(Kind::of(path), Ok(Kind::Mesh(f)) if f != Format::Obj);
        if all.len() > 1 && due.iter().any(|task| may_replace(&task.path)) {
            let has_side_files =
                |path: &&PathBuf| matches!(Format::of(path), Some(Format::Obj | Format::Gltf | Format::Ply));
            let files_of = |path: &PathBuf| {
                formats::read(path, None, &Progress::default()).map(|model| model.files).unwrap_or_default()
            };
            // A few at a time, which bounds the memory.
            let side_files: Vec<PathBuf> = inputs
                .chunks(rayon::current_num_threads())
                .flat_map(|few| few.par_iter().filter(has_side_files).flat_map_iter(files_of).collect::<Vec<_>>())
                .collect();
            inputs.extend(side_files);
        }
        let inputs: HashSet<PathBuf> = inputs.into_iter().filter_map(|path| path.canonicalize().ok()).collect();
        let mut side_files = HashMap::<_, Vec<_>>::new();
        for path in inputs.iter().filter(|path| Format::of(path).is_none()) {
            side_files.entry(letters(path)).or_default().push(path.clone());
        }
        Self { inputs, side_files }
    }

    /// Fails if the output is an input. Otherwise gives the inputs that its own side files must keep clear of.
    pub fn allow(&self, output: &Path) -> Result<&[PathBuf]> {
        refuse_input(output, output.canonicalize().ok().filter(|path| self.inputs.contains(path)).as_slice())?;
        let namesakes = self.side_files.get(&letters(output)).filter(|_| Format::of(output) == Some(Format::Obj));
        Ok(namesakes.map_or(&[], Vec::as_slice))
    }
}

/// The side files of an OBJ start as its own name does, but for characters that MTL cannot hold.
fn letters(path: &Path) -> Vec<u8> {
    let stem = path.file_name().unwrap_or_default().as_encoded_bytes().iter().take_while(|byte| **byte != b'.');
    stem.filter(|byte| byte.is_ascii_alphanumeric()).map(u8::to_ascii_lowercase).collect()
}
