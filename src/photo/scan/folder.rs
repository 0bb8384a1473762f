//! The pictures of one turn: which files they are, and whether they can belong together.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::listing::files_in;
use crate::photo::overlay;
use crate::photo::photograph::Photograph;
use crate::{Error, Progress, Result};

const COUNTS: std::ops::RangeInclusive<usize> = 12..=180;
/// Pictures decoded at one time, which bounds the memory that they take at full size.
const AT_ONCE: usize = 4;
const READABLE: [&str; 6] = ["jpg", "jpeg", "png", "webp", "bmp", "tga"];
const UNREADABLE: [&str; 6] = ["heic", "heif", "avif", "dng", "tif", "tiff"];

/// The pictures in a folder, in the order of their names, with 2 before 10.
pub fn pictures(folder: &Path) -> Result<Vec<PathBuf>> {
    let of_kind = |kinds: [&str; 6]| {
        files_in(folder, |path| {
            let name = path.to_string_lossy().to_lowercase();
            !name.ends_with(overlay::SUFFIX) && name.rsplit_once('.').is_some_and(|(_, kind)| kinds.contains(&kind))
        })
    };
    let files = of_kind(READABLE)?;
    if !COUNTS.contains(&files.len()) {
        let advice = if of_kind(UNREADABLE)?.is_empty() { "" } else { "; save the others as JPEG or PNG" };
        let (count, least, most) = (files.len(), COUNTS.start(), COUNTS.end());
        return Err(Error::file(folder, format!("has {count} pictures, and a scan needs {least} to {most}{advice}")));
    }
    Ok(files)
}

/// Reads them all, and checks that one camera took them.
pub fn open_all(files: &[PathBuf], progress: &Progress) -> Result<Vec<Photograph>> {
    progress.stage("Reading the pictures", files.len() as u64);
    let mut photographs = Vec::new();
    for some in files.chunks(AT_ONCE) {
        for photograph in some.par_iter().map(|file| Photograph::open(file)).collect::<Vec<_>>() {
            photographs.push(photograph?);
        }
        progress.advance(some.len() as u64);
    }
    check_alike(&photographs).map(|()| photographs)
}

/// Refuses the first picture whose size or lens is not that of most.
fn check_alike(photographs: &[Photograph]) -> Result<()> {
    let sizes = |one: &Photograph| Some(format!("is {}x{}", one.full_size[0], one.full_size[1]));
    let lenses = |one: &Photograph| one.lens.map(|lens| format!("has a {lens} mm lens"));
    for describe in [sizes, lenses] {
        let all: Vec<(&Path, String)> =
            photographs.iter().filter_map(|one| Some((&*one.path, describe(one)?))).collect();
        let usual = all.iter().max_by_key(|(_, this)| all.iter().filter(|(_, other)| other == this).count());
        if let Some((example, usual)) = usual
            && let Some((path, odd)) = all.iter().find(|(_, this)| this != usual)
        {
            let example = example.file_name().unwrap_or_default().display();
            return Err(Error::file(path, format!("{odd}, but {example} {usual}; the camera must stay as it is")));
        }
    }
    Ok(())
}
