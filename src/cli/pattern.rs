//! An output's path, which may have blanks that each input fills in.

use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};

use super::inputs::Input;
use crate::formats::Format;
use crate::{Error, Result};

const BLANKS: [&str; 3] = ["{name}", "{ext}", "{dir}"];

#[derive(Clone)]
pub struct Pattern(pub PathBuf);

impl Pattern {
    /// A blank that is mistyped would join every input into one file, so it is refused, unless such a path is there.
    pub fn new(path: PathBuf) -> Result<Self> {
        for part in path.ancestors().take_while(|part| !part.exists()).filter_map(|part| part.file_name()?.to_str()) {
            let words = part.split('{').skip(1).filter_map(|rest| Some(format!("{{{}}}", rest.split_once('}')?.0)));
            if let Some(word) = words.into_iter().find(|word| !BLANKS.contains(&word.as_str())) {
                return Err(Error::invalid(format!("{word} is not one of {}", BLANKS.join(", "))));
            }
        }
        Ok(Self(path))
    }

    /// Whether each input gets a file of its own.
    pub fn has_blanks(&self) -> bool {
        has_blanks(&self.0)
    }

    /// The folder that every output is somewhere in.
    pub fn folder(&self) -> PathBuf {
        Path::new(".").join(self.0.ancestors().skip(1).find(|folder| !has_blanks(folder)).unwrap_or(Path::new("")))
    }

    /// Whether a file that was found in `root` is what an earlier run wrote to a folder of its own there.
    pub fn has_written(&self, root: &Path, file: &Path) -> bool {
        let real = |path: &Path| path.canonicalize().ok();
        let is_below = || {
            let folder = Self(self.fill(["{name}".as_ref(), "{ext}".as_ref()], root)).folder();
            let (folder, root) = (real(&folder)?, real(root)?);
            Some(folder != root && folder.starts_with(root) && real(file.parent()?)?.starts_with(folder))
        };
        self.has_blanks() && Format::of(file) == Format::of(&self.0) && is_below() == Some(true)
    }

    pub fn path_for(&self, Input { source, root }: &Input) -> PathBuf {
        let file = source.inputs().into_iter().next().unwrap_or_default();
        let below = root.as_ref().and_then(|root| file.strip_prefix(root).ok());
        let name = below.unwrap_or(Path::new("")).with_file_name(source.stem());
        let folder = root.as_deref().or(file.parent()).unwrap_or(Path::new(""));
        self.fill([name.as_os_str(), file.extension().unwrap_or_default()], folder)
    }

    fn fill(&self, [name, extension]: [&OsStr; 2], folder: &Path) -> PathBuf {
        let Some(mut rest) = self.0.to_str() else { return self.0.clone() };
        // After another folder only its names are kept, so that the output stays under that one.
        let is_kept = |part: &Component| rest.starts_with("{dir}") || matches!(part, Component::Normal(_));
        let folder: PathBuf = folder.components().filter(is_kept).collect();
        let values = [name, extension, if folder == Path::new("") { ".".as_ref() } else { folder.as_os_str() }];

        let mut path = OsString::new();
        let first_in =
            |text: &str| BLANKS.iter().zip(values).filter_map(|(b, value)| Some((text.find(b)?, b.len(), value))).min();
        while let Some((start, length, value)) = first_in(rest) {
            path.extend([rest[..start].as_ref(), value]);
            rest = &rest[start + length..];
        }
        path.push(rest);
        path.into()
    }
}

fn has_blanks(path: &Path) -> bool {
    path.to_str().is_some_and(|path| BLANKS.iter().any(|blank| path.contains(blank)))
}
