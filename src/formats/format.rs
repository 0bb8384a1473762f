//! The formats, by name and by extension.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use crate::math::Up;
use crate::{Error, Result};

/// The extensions of the files that torno reads, in lower case.
pub const READ_EXTENSIONS: &[&str] = &["obj", "stl", "ply", "gltf", "glb", "3mf", "off"];

/// The extensions of the mesh files that torno writes, in lower case.
pub const WRITE_EXTENSIONS: &[&str] = &["obj", "stl", "ply", "glb", "3mf"];

/// A kind of mesh file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Wavefront OBJ, with its MTL files.
    Obj,
    /// STL, as text or binary.
    Stl,
    /// Stanford PLY, as text or binary.
    Ply,
    /// glTF 2, as JSON or GLB.
    Gltf,
    /// The 3D Manufacturing Format.
    ThreeMf,
    /// Geomview's Object File Format.
    Off,
}

impl Format {
    pub(super) fn holds_only_faces(self) -> bool {
        matches!(self, Self::Stl | Self::ThreeMf)
    }

    /// The format that a path's extension names, in any case.
    pub fn of(path: &Path) -> Option<Self> {
        path.extension()?.to_str()?.parse().ok()
    }

    /// The same, if [`write`](super::write) makes files with that extension.
    pub fn for_writing(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::of(path).filter(|_| WRITE_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
    }

    /// The axis that is up in such files.
    pub fn up(self) -> Up {
        if matches!(self, Self::Stl | Self::ThreeMf) { Up::Z } else { Up::Y }
    }
}

/// Reads any of [`READ_EXTENSIONS`], in any case.
impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim().trim_start_matches('.').to_ascii_lowercase().as_str() {
            "obj" => Ok(Self::Obj),
            "stl" => Ok(Self::Stl),
            "ply" => Ok(Self::Ply),
            "gltf" | "glb" => Ok(Self::Gltf),
            "3mf" => Ok(Self::ThreeMf),
            "off" => Ok(Self::Off),
            _ => Err(Error::invalid(format!("`{text}` is not one of {}", READ_EXTENSIONS.join(", ")))),
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(["obj", "stl", "ply", "gltf", "3mf", "off"][*self as usize])
    }
}
