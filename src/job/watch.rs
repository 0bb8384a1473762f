//! Hearing that an input has changed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use notify::{EventKind, RecursiveMode, Watcher as _};

use crate::formats::Format;
use crate::{Error, Result};

/// How long a file must be left alone before it is taken to be written.
const QUIET: Duration = Duration::from_millis(80);

/// Watches for as long as it lives.
pub struct Watcher {
    _watcher: notify::RecommendedWatcher,
}

impl Watcher {
    /// Calls `changed` from another thread after each burst of changes to these files, to the pictures in these folders,
    /// or to the models anywhere in `trees`.
    pub fn new(paths: &[PathBuf], trees: &[PathBuf], changed: impl Fn() + Send + 'static) -> Result<Self> {
        let failed = |cause: notify::Error| Error::Device(format!("cannot watch for changes: {cause}"));
        // A save by rename replaces the file itself, so it is the folder that is watched.
        // If that is missing too, it is the first folder on the way to it that is waited for.
        let in_folder = |path: &PathBuf| {
            let path = std::path::absolute(path).ok()?;
            path.ancestors().find_map(|part| Some(part.parent()?.canonicalize().ok()?.join(part.file_name()?)))
        };
        let wanted: BTreeSet<PathBuf> =
            paths.iter().chain(trees).flat_map(|path| [in_folder(path), path.canonicalize().ok()]).flatten().collect();
        let folders = wanted.iter().filter_map(|path| if path.is_dir() { Some(path.as_path()) } else { path.parent() });
        let trees: Vec<PathBuf> = trees.iter().filter_map(|tree| tree.canonicalize().ok()).collect();
        let watched = trees.clone();
        let is_in_tree = move |path: &Path| trees.iter().any(|tree| path.starts_with(tree));
        let folders: BTreeSet<PathBuf> = folders.filter(|folder| !is_in_tree(folder)).map(PathBuf::from).collect();

        let (sender, receiver) = mpsc::channel();
        let missed = sender.clone();
        let heard = move |event: notify::Result<notify::Event>| {
            // Masks and meshes that are written beside the pictures must not set it off again.
            let is_picture = |path: &PathBuf| {
                ::image::ImageFormat::from_path(path).is_ok() && !path.to_string_lossy().ends_with(".mask.png")
            };
            let is_wanted = |path: &PathBuf| {
                let is_beside = || is_picture(path) && path.parent().is_some_and(|folder| wanted.contains(folder));
                // A folder that goes takes its watch along, so a new one has to be set.
                // Paths sort by their parts, so what is in a folder comes straight after it.
                let next = wanted.range::<PathBuf, _>(path..).next();
                let was_on_the_way = || next.is_some_and(|next| next.starts_with(path)) && !path.exists();
                wanted.contains(path)
                    || was_on_the_way()
                    || if is_in_tree(path) { Format::of(path).is_some() || path.is_dir() } else { is_beside() }
            };
            if event.is_ok_and(|event| !matches!(event.kind, EventKind::Access(_)) && event.paths.iter().any(is_wanted))
            {
                sender.send(()).ok();
            }
        };
        let mut watcher = notify::recommended_watcher(heard).map_err(failed)?;
        let shallow = folders.iter().map(|folder| (folder, RecursiveMode::NonRecursive));
        for (folder, depth) in shallow.chain(watched.iter().map(|tree| (tree, RecursiveMode::Recursive))) {
            match watcher.watch(folder, depth) {
                // It has gone this moment, which is a change.
                Err(_) if !folder.exists() => _ = missed.send(()),
                outcome => outcome.map_err(failed)?,
            }
        }
        std::thread::spawn(move || {
            while receiver.recv().is_ok() {
                while receiver.recv_timeout(QUIET).is_ok() {}
                changed();
            }
        });
        Ok(Self { _watcher: watcher })
    }
}
