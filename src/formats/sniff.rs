//! Telling what a file is from how it starts.

use super::source::Source;
use super::words::{BYTE_ORDER_MARK, Words};
use super::{Format, READ_EXTENSIONS, off, stl};
use crate::Result;

/// What people end up with in place of a model, by its first bytes in lower case.
const IMPOSTORS: [(&[&[u8]], &str); 5] = [
    (&[b"<!doctype html", b"<html", b"<head"], "is a web page (HTML), not a model; download the raw file"),
    (&[b"version https://git-lfs"], "is a Git LFS pointer, not the model itself; fetch that with `git lfs pull`"),
    (&[b"\x1f\x8b", b"7z\xbc\xaf", b"rar!\x1a", b"\xfd7zxz", b"\x28\xb5\x2f\xfd"], "is compressed; unpack it first"),
    (&[b"\xff\xfe", b"\xfe\xff"], "is UTF-16 text; save it as UTF-8"),
    (&[b"\0\x05\x16\x07"], "is the metadata that macOS keeps beside a file, not a model"),
];

/// The format to read a file as: the one `given`, or else the one that its signature, extension or first word tells.
pub fn format(source: &Source, given: Option<Format>) -> Result<Format> {
    let mut buffer = Vec::new();
    let head = source.read(0..4096, &mut buffer)?;
    let named = Format::of(source.name);
    // The header of a binary STL may say anything.
    if stl::has_stated_length(head, source.length) {
        return Ok(given.unwrap_or(Format::Stl));
    }
    let text = head.strip_prefix(BYTE_ORDER_MARK).unwrap_or(head);
    let start = text.trim_ascii_start().to_ascii_lowercase();
    if start.is_empty() && head.len() as u64 == source.length {
        return Err(source.error("is empty"));
    }
    if let Some((_, cause)) = IMPOSTORS.iter().find(|(marks, _)| marks.iter().any(|mark| start.starts_with(mark))) {
        return Err(source.error(cause));
    }
    let signed = match text {
        [b'p', b'l', b'y', b'\r' | b'\n', ..] => Some(Format::Ply),
        [b'g', b'l', b'T', b'F', 1 | 2, ..] => Some(Format::Gltf),
        [b'P', b'K', 3, 4, ..] => Some(Format::ThreeMf),
        _ => None,
    };
    given
        .or(signed)
        .or(named)
        .or_else(|| by_first_word(&start))
        .ok_or_else(|| source.error(format!("is not in a format that torno reads ({})", READ_EXTENSIONS.join(", "))))
}

fn by_first_word(start: &[u8]) -> Option<Format> {
    let mut words = Words::new(start, 0);
    words.find_word();
    match words.word() {
        b"solid" => Some(Format::Stl),
        b"v" | b"vn" | b"vt" | b"o" | b"g" | b"mtllib" => Some(Format::Obj),
        [b'{', ..] => Some(Format::Gltf),
        word => off::Layout::of(word).map(|_| Format::Off),
    }
}
