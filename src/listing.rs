//! A folder's files in the order that a person would list them.

use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// The files that `is_wanted` picks, but for hidden ones, by name in any letter case and with 2 before 10.
pub fn files_in(folder: &Path, is_wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    entries(folder, |path| is_wanted(path) && path.is_file())
}

/// The same for the folders in it. Links are left out, since they may lead round in a loop.
#[cfg(feature = "cli")]
pub fn folders_in(folder: &Path) -> Result<Vec<PathBuf>> {
    entries(folder, |path| path.symlink_metadata().is_ok_and(|entry| entry.is_dir()))
}

fn entries(folder: &Path, is_wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(Error::io(folder))?;
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    paths.retain(|path| !stem(path).starts_with('.') && is_wanted(path));
    paths.sort_by_cached_key(|path| (with_padded_numbers(&stem(path)), path.clone()));
    Ok(paths)
}

fn with_padded_numbers(name: &str) -> String {
    let characters: Vec<char> = name.chars().collect();
    let runs = characters.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(String::from_iter);
    runs.map(|run| if run.starts_with(|c: char| c.is_ascii_digit()) { format!("{run:0>32}") } else { run }).collect()
}
