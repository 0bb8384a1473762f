//! Hearing that an input has changed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use notify::{EventKind, RecursiveMode, Watcher as _};

use crate::{Error, Result};

/// How long a file must be left alone before it is taken to be written.
const QUIET: Duration = Duration::from_millis(80);

/// Watches for as long as it lives.
pub struct Watcher {
    _watcher: notify::RecommendedWatcher,
}

impl Watcher {
    /// Calls `changed` from another thread after each burst of changes to these files, or to the files in these folders.
    pub fn new(paths: &[PathBuf], changed: impl Fn() + Send + 'static) -> Result<Self> {
        let failed = |cause: notify::Error| Error::Device(format!("cannot watch for changes: {cause}"));
        // A save by rename replaces the file itself, so it is the folder that is watched.
        let in_folder = |path: &PathBuf| {
            let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
            Some(folder.canonicalize().ok()?.join(path.file_name()?))
        };
        let wanted: BTreeSet<PathBuf> =
            paths.iter().flat_map(|path| [in_folder(path), path.canonicalize().ok()]).flatten().collect();
        let folders = wanted.iter().filter_map(|path| if path.is_dir() { Some(path.as_path()) } else { path.parent() });
        let folders: BTreeSet<PathBuf> = folders.map(PathBuf::from).collect();

        let (sender, receiver) = mpsc::channel();
        let heard = move |event: notify::Result<notify::Event>| {
            let is_wanted =
                |path: &PathBuf| wanted.contains(path) || path.parent().is_some_and(|folder| wanted.contains(folder));
            if event.is_ok_and(|event| !matches!(event.kind, EventKind::Access(_)) && event.paths.iter().any(is_wanted))
            {
                sender.send(()).ok();
            }
        };
        let mut watcher = notify::recommended_watcher(heard).map_err(failed)?;
        folders.iter().try_for_each(|folder| watcher.watch(folder, RecursiveMode::NonRecursive)).map_err(failed)?;
        std::thread::spawn(move || {
            while receiver.recv().is_ok() {
                while receiver.recv_timeout(QUIET).is_ok() {}
                changed();
            }
        });
        Ok(Self { _watcher: watcher })
    }
}
