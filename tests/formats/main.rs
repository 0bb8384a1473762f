//! Mesh files as programs write them, as they get broken, and as torno writes them.

mod damage;
mod detection;
mod gltf;
mod mtl;
mod obj;
mod off;
mod ply;
mod stl;
mod support;
mod three_mf;
mod writing;
