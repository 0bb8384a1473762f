//! Stanford PLY: a header that describes tables, then the tables as text or binary.

mod header;
mod read;
mod table;
mod write;

pub use read::read;
pub use write::write;
