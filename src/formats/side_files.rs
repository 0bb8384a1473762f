//! The files that a model names: materials, textures and buffers.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::distinct::Distinct;
use super::limits;
use super::source::Source;
use super::words::quoted;
use crate::image::{Image, Texture, Wrap};
use crate::model::Model;
use crate::{Error, Progress, Result};

pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

/// The plain file that `name` means in the file `from`.
///
/// Models move between machines, so either slash and any letter case will do, and a path that leads nowhere is tried
/// by its last parts.
pub fn find(from: &Path, name: &str) -> Option<PathBuf> {
    let (folder, name) = (folder_of(from), name.trim_matches('"').replace('\\', "/"));
    // On Windows these are other machines, or devices.
    let remote = name.starts_with("//") || name.starts_with("/?");
    if !remote && folder.join(&name).is_file() {
        return Some(folder.join(name));
    }
    let parts: Vec<&str> = name.split('/').filter(|part| !part.is_empty() && !part.ends_with(':')).collect();
    let last = |count: usize| &parts[parts.len().saturating_sub(count)..];
    [&parts, last(2), last(1), &["textures", parts.last()?]].into_iter().find_map(|parts| {
        parts
            .iter()
            .try_fold(folder.to_owned(), |path, part| entry_in_any_case(&path, part))
            .filter(|path| path.is_file())
    })
}

fn entry_in_any_case(folder: &Path, name: &str) -> Option<PathBuf> {
    if matches!(Path::new(name).components().next(), Some(Component::Prefix(_))) {
        return None;
    }
    Some(folder.join(name)).filter(|path| path.exists()).or_else(|| {
        let name = name.to_lowercase();
        let entries = folder.read_dir().ok()?.flatten();
        entries
            .filter(|entry| entry.file_name().to_string_lossy().to_lowercase() == name)
            .map(|entry| entry.path())
            .min()
    })
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    Source::open(path, &Progress::default())?.whole()
}

/// Decodes a model's pictures, and refuses them once there are too many pixels in all.
#[derive(Default)]
pub struct Pictures {
    pixels: AtomicU64,
}

impl Pictures {
    pub fn decode(&self, bytes: &[u8], name: &Path) -> Result<Image> {
        limits::within(self.pixels.load(Relaxed), limits::TEXTURE_PIXELS, "pixels in textures before it")
            .map_err(|cause| Error::file(name, cause))?;
        let image = Image::decode_turned(bytes, name, false)?;
        self.pixels.fetch_add(image.pixels().len() as u64, Relaxed);
        Ok(image)
    }
}

/// A texture, or a warning in its place.
pub fn texture_or_warning(loaded: Result<Arc<Texture>>, warnings: &mut Vec<String>) -> Option<Arc<Texture>> {
    loaded.map_err(|cause| warnings.push(crate::printable(&format!("a texture is left out: {cause}")))).ok()
}

/// A picture that a file names.
#[derive(Clone)]
pub struct NamedTexture {
    pub from: PathBuf,
    pub name: String,
    pub wrap: Wrap,
}

/// Loads each picture once, in parallel, and notes the files and the failures in `model`.
pub fn load_textures(wanted: &[Option<NamedTexture>], model: &mut Model) -> Vec<Option<Arc<Texture>>> {
    let (mut found, mut distinct) = (HashMap::new(), Distinct::default());
    let mut numbers = Vec::new();
    for texture in wanted {
        numbers.push(texture.as_ref().and_then(|NamedTexture { from, name, wrap }| {
            let path = found.entry((from, name)).or_insert_with(|| {
                let path = find(from, name);
                model.warnings.extend(path.is_none().then(|| format!("the texture {} is missing", quoted(name))));
                path
            });
            Some(distinct.number((path.clone()?, *wrap)))
        }));
    }
    model.files.extend(distinct.items.iter().map(|(path, _)| path.clone()));

    let pictures = Pictures::default();
    let load = |(path, wrap): &(PathBuf, Wrap)| Ok(Texture::new(pictures.decode(&read(path)?, path)?, [*wrap; 2]));
    let loaded: Vec<_> = distinct.items.par_iter().map(load).collect();
    let loaded: Vec<_> = loaded.into_iter().map(|texture| texture_or_warning(texture, &mut model.warnings)).collect();
    numbers.into_iter().map(|number| loaded[number? as usize].clone()).collect()
}
