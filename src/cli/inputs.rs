//! From the files and folders on the command line to sources.

use std::path::{Path, PathBuf};

use super::args::Files;
use crate::formats::READ_EXTENSIONS;
use crate::job::{Source, models_in};
use crate::listing::folders_in;
use crate::{Error, Result};

pub struct Input {
    pub source: Source,
    /// The folder that was named, if it was found in one.
    pub root: Option<PathBuf>,
}

impl From<Source> for Input {
    fn from(source: Source) -> Self {
        Self { source, root: None }
    }
}

/// One input for each file that is named, or is anywhere in a folder that is named. A bad folder is passed over.
///
/// `is_output` is given a folder that was named and a file in it, and says whether to leave that out.
pub fn find(files: &Files, is_output: impl Fn(&Path, &Path) -> bool, report: impl Fn(&Error)) -> Result<Vec<Input>> {
    let (mut inputs, mut faults) = (Vec::new(), Vec::new());
    let source = |path| Source::Files { paths: vec![path], format: files.format };
    for path in &files.paths {
        if !path.is_dir() {
            inputs.push(source(path.clone()).into());
            continue;
        }
        let (mut pending, before) = (vec![path.clone()], inputs.len() + faults.len());
        while let Some(folder) = pending.pop() {
            match models_in(&folder).and_then(|models| Ok((models, folders_in(&folder)?))) {
                Ok((models, folders)) => {
                    let wanted = models.into_iter().filter(|model| !is_output(path, model));
                    inputs.extend(wanted.map(|model| Input { source: source(model), root: Some(path.clone()) }));
                    pending.extend(folders.into_iter().rev());
                }
                Err(error) => faults.push(error),
            }
        }
        if inputs.len() + faults.len() == before {
            faults.push(Error::file(path, format!("holds no model ({})", READ_EXTENSIONS.join(", "))));
        }
    }
    let fatal = faults.pop_if(|_| inputs.is_empty());
    faults.iter().for_each(report);
    fatal.map_or(Ok(if inputs.is_empty() { vec![Source::Suzanne.into()] } else { inputs }), Err)
}

/// All of them as one model.
pub fn joined(inputs: Vec<Input>) -> Source {
    let join = |mut whole: Source, next: Source| {
        if let (Source::Files { paths, .. }, Source::Files { paths: more, .. }) = (&mut whole, next) {
            paths.extend(more);
        }
        whole
    };
    inputs.into_iter().map(|input| input.source).reduce(join).unwrap_or_default()
}
