//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempPath;

use crate::{Error, Result};

/// Temporary files being written, for `abandon`.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A file written in full under a temporary name. Dropping it removes it.
#[derive(Debug)]
#[must_use = "nothing appears until `commit`"]
pub struct Staged {
    temporary: Option<TempPath>,
    path: PathBuf,
}

impl Staged {
    /// Writes the contents beside `path`, making missing folders. Refuses a path that is one of `inputs`.
    pub fn new(
        path: &Path,
        inputs: &[PathBuf],
        contents: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> Result<Self> {
        refuse_input(path, inputs)?;
        // Through a symbolic link, as any other program would write.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let existing = fs::metadata(&target).ok();
        if existing.as_ref().is_some_and(|file| !file.is_file()) {
            return Err(Error::file(path, "is there already, and is not a plain file"));
        }
        // A rename would replace it all the same.
        if existing.as_ref().is_some_and(|file| file.permissions().readonly()) {
            return Err(Error::file(path, "is there already, and is read-only"));
        }
        let folder = target.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        check_folder(folder)?;
        fs::create_dir_all(folder).map_err(Error::io(folder))?;

        let mut list = unfinished();
        // `make_in` gives the usual permissions, where `tempfile_in` would make the file private.
        let made = tempfile::Builder::new().prefix(".torno-").make_in(folder, |name| File::create_new(name));
        let (file, temporary) = made.map_err(Error::io(path))?.into_parts();
        list.push(temporary.to_path_buf());
        drop(list);

        let staged = Self { temporary: Some(temporary), path: target };
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions()).map_err(Error::io(path))?;
        }
        let mut writer = BufWriter::with_capacity(1 << 18, file);
        contents(&mut writer).and_then(|()| Ok(writer.into_inner()?)).map_err(Error::io(path))?;
        Ok(staged)
    }

    /// Gives the file its name, replacing what had it.
    pub fn commit(mut self) -> Result<()> {
        let Some(temporary) = self.take() else { return Ok(()) };
        temporary.persist(&self.path).map_err(|failed| Error::io(&self.path)(failed.error))
    }

    fn take(&mut self) -> Option<TempPath> {
        let temporary = self.temporary.take()?;
        unfinished().retain(|path| **path != *temporary);
        Some(temporary)
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        self.take();
    }
}

/// Fails if a file is where this folder, or one on the way to it, would have to be.
pub fn check_folder(folder: &Path) -> Result<()> {
    let obstacle = folder.ancestors().find(|path| path.exists()).filter(|path| !path.is_dir());
    obstacle.map_or(Ok(()), |file| Err(Error::file(file, "is not a folder")))
}

/// Fails if writing `path` would replace one of `inputs`, under whatever name.
pub fn refuse_input(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    // A folder that is yet to be made can lead back to an input, as in `new/../input.obj`.
    let mut resolved = PathBuf::from(".");
    for part in path.components() {
        if part == std::path::Component::ParentDir && !resolved.exists() {
            resolved.pop();
        } else {
            resolved.push(part);
        }
    }
    match fs::canonicalize(resolved) {
        Ok(target) if inputs.iter().any(|input| fs::canonicalize(input).is_ok_and(|input| input == target)) => {
            Err(Error::file(path, "is an input, and torno never replaces one; name another output"))
        }
        _ => Ok(()),
    }
}

/// Removes every half-written file and ends the process with `status`: what Ctrl+C should do.
#[cfg(feature = "cli")]
pub fn abandon(status: i32) -> ! {
    let list = unfinished();
    for path in list.iter() {
        fs::remove_file(path).ok();
    }
    std::process::exit(status)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("model.stl");
        fs::write(&path, "old").unwrap();
        let failed = Staged::new(&path, &[], |file| {
            file.write_all(b"half")?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(failed.unwrap_err().to_string().contains("model.stl"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn an_input_is_not_replaced_under_another_name() {
        let folder = tempfile::tempdir().unwrap();
        let inputs = [folder.path().join("in.obj")];
        fs::write(&inputs[0], "mine").unwrap();
        for name in ["in.obj", "./in.obj", "new/../in.obj"] {
            assert!(Staged::new(&folder.path().join(name), &inputs, |_| Ok(())).is_err(), "{name}");
        }
    }

    #[test]
    fn missing_folders_are_made() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a/b/c.txt");
        Staged::new(&path, &[], |file| file.write_all(b"new")).unwrap().commit().unwrap();
        assert_eq!(fs::read(path).unwrap(), b"new");
    }
}
