//! STL: a list of triangles, each with its own three corners.

mod binary;
mod text;

pub use binary::{has_stated_length, write};

use super::source::Source;
use crate::Result;
use crate::model::Model;

pub fn read(source: &Source) -> Result<Model> {
    let mut buffer = Vec::new();
    let head = source.read(0..512, &mut buffer)?;
    // Binary files often start with `solid` too, but their count and their numbers hold bytes that text does not.
    let is_text = head.iter().all(|byte| !byte.is_ascii_control() || byte.is_ascii_whitespace())
        || [b"outer loop", b"OUTER LOOP"].iter().any(|mark| memchr::memmem::find(head, *mark).is_some());
    if is_text && !has_stated_length(head, source.length) { text::read(source) } else { binary::read(source, head) }
}
