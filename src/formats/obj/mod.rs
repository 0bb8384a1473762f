//! Wavefront OBJ, and the MTL files that hold its materials.

mod chunk;
mod mtl;
mod read;
mod write;

pub use read::read;
pub use write::write;
