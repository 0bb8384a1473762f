//! Mesh files: reading and writing. `docs/formats.md` says what each format keeps, and the limits.
//!
//! ```
//! # fn main() -> torno::Result<()> {
//! let model = torno::formats::read_bytes(b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", None, "corner.obj".as_ref())?;
//! assert_eq!(model.mesh.triangles, [[0, 1, 2]]);
//! # Ok(()) }
//! ```

mod distinct;
mod draft;
mod format;
mod gltf;
mod limits;
mod looks;
mod number_lines;
mod obj;
mod off;
mod ply;
mod scalar;
mod scene;
mod side_files;
mod sink;
mod sniff;
mod source;
mod stl;
mod three_mf;
mod words;

use std::path::Path;

pub use format::{Format, READ_EXTENSIONS, WRITE_EXTENSIONS};
use sink::Sink;
use source::{Data, Source};

use crate::model::Model;
use crate::output::Staged;
use crate::{Error, Progress, Result};

/// Reads a model with the files that it names. Without a `format`, the contents and the extension tell.
///
/// A missing material file or texture is one of the model's `warnings`. A file with no geometry is an error.
pub fn read(path: &Path, format: Option<Format>, progress: &Progress) -> Result<Model> {
    let mut model = read_source(&Source::open(path, progress)?, format)?;
    model.files.insert(0, path.into());
    Ok(model)
}

/// The same from memory. `name` stands for the path, in messages and in finding other files, but is not among `files`.
pub fn read_bytes(bytes: &[u8], format: Option<Format>, name: &Path) -> Result<Model> {
    read_source(&Source::new(Data::Bytes(bytes), name, &Progress::default())?, format)
}

fn read_source(source: &Source, format: Option<Format>) -> Result<Model> {
    source.progress.stage("Reading", source.length);
    let format = sniff::format(source, format)?;
    let mut model = match format {
        Format::Obj => obj::read(source),
        Format::Stl => stl::read(source),
        Format::Off => off::read(source),
        Format::Ply => ply::read(source),
        Format::Gltf => gltf::read(source),
        Format::ThreeMf => three_mf::read(source),
    }?;
    if model.mesh.is_empty() {
        return Err(source.error("holds no geometry"));
    }
    if model.mesh.uvs.is_empty() {
        model.materials.iter_mut().for_each(|material| material.texture = None);
    }
    model.up = format.up();
    Ok(model)
}

/// Takes out of a model with faces what a format cannot hold, and returns warnings of that and of what it forbids.
pub fn fit_to(model: &mut Model, format: Format) -> Vec<String> {
    let mut warnings = Vec::from_iter(drop_loose_parts(model, format));
    let mesh = &model.mesh;
    if format == Format::ThreeMf && mesh.check().is_ok() && !three_mf::is_closed(mesh) {
        warnings.push("3mf is for closed solids, and this is not one, so a slicer may refuse it; try --repair".into());
    }
    warnings
}

/// Takes the lines and points out of a model with faces, if the format holds only faces, and says that it has.
pub(crate) fn drop_loose_parts(model: &mut Model, format: Format) -> Option<String> {
    let mesh = &mut model.mesh;
    let is_needed = format.holds_only_faces() && !mesh.triangles.is_empty() && mesh.lines.len() + mesh.points.len() > 0;
    is_needed.then(|| {
        let (lines, points) = (std::mem::take(&mut mesh.lines).len(), std::mem::take(&mut mesh.points).len());
        format!("{format} holds only faces, so {lines} lines and {points} points are left out")
    })
}

/// Writes a model in the format that the path's extension names, in its true coordinates and without turning it.
///
/// The file and any beside it appear whole or not at all, and none of the model's `files` is replaced. It is an error
/// if the format cannot hold the geometry: lines and points in STL or 3MF, or in STL a model far from the origin.
pub fn write(model: &Model, path: &Path, progress: &Progress) -> Result<()> {
    let unknown = || Error::file(path, format!("a mesh is written as one of {}", WRITE_EXTENSIONS.join(", ")));
    let format = Format::for_writing(path).ok_or_else(unknown)?;
    model.check()?;
    let mesh = &model.mesh;
    if mesh.is_empty() {
        return Err(Error::file(path, "there is nothing to write: the model is empty"));
    }
    if format.holds_only_faces() && mesh.lines.len() + mesh.points.len() > 0 {
        let (lines, points) = (mesh.lines.len(), mesh.points.len());
        let cause = format!("the model has {lines} lines and {points} points, which only obj, ply and glb can hold");
        return Err(Error::file(path, cause));
    }
    let contents = match format {
        Format::Obj => return obj::write(model, path, progress),
        Format::Stl => stl::write,
        Format::Ply => ply::write,
        Format::Gltf => gltf::write,
        Format::ThreeMf => three_mf::write,
        Format::Off => return Err(unknown()),
    };
    Staged::new(path, &model.files, |to| contents(model, Sink { to, progress }))?.commit()
}
