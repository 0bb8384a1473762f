//! Mesh files: reading and writing.

pub(crate) mod pipeline;
