//! A glTF file's JSON and the bytes that go with it.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use serde_json::Value;

use super::schema::{self, About, Root, Versioned, item};
use super::{BINARY_CHUNK, GLB_MAGIC, JSON_CHUNK};
use crate::formats::words::{BYTE_ORDER_MARK, quoted};
use crate::formats::{limits, side_files};

/// A file that requires an extension whose name starts like none of these is refused. Not all are read: without some,
/// the model only looks plainer.
const HARMLESS_EXTENSIONS: [&str; 6] = [
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "KHR_lights_",
    "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing",
];

pub struct Asset<'a> {
    pub root: Root,
    pub path: &'a Path,
    /// One that cannot be had matters only if something needs it.
    buffers: Vec<Result<Cow<'a, [u8]>, String>>,
    /// In all of the buffers.
    pub bytes: usize,
    pub files: Vec<PathBuf>,
}

impl<'a> Asset<'a> {
    pub fn parse(bytes: &'a [u8], path: &'a Path) -> Result<Self, String> {
        let (json, binary) = if bytes.starts_with(GLB_MAGIC) { glb_chunks(bytes)? } else { (bytes, None) };
        let json = String::from_utf8_lossy(json.strip_prefix(BYTE_ORDER_MARK).unwrap_or(json));
        // Some exporters pad it with zeros, where it should be spaces.
        let json = json.trim_end_matches('\0');
        let broken = |error: serde_json::Error| match error.is_eof() {
            true => format!("is cut short: {error}"),
            false => crate::printable(&format!("is not sound glTF: {error}")),
        };
        let About { version, min_version } = serde_json::from_str::<Versioned>(json).map_err(broken)?.asset;
        if version.split('.').next() != Some("2") {
            return Err(format!("gives its glTF version as {}, and torno reads version 2", quoted(version)));
        } else if let Some(least) = min_version.filter(|least| least != "2.0") {
            return Err(format!("needs glTF version {}, and torno reads version 2.0", quoted(least)));
        }
        let root: Root = serde_json::from_str(json).or_else(|error| leniently(json).ok_or(error)).map_err(broken)?;
        let harmless = |name: &String| HARMLESS_EXTENSIONS.iter().any(|start| name.starts_with(start));
        if let Some(name) = root.extensions_required.iter().find(|name| !harmless(name)) {
            return Err(format!("needs the extension {}, which torno does not read; export it without", quoted(name)));
        }

        let (mut buffers, mut files, mut total) = (Vec::new(), Vec::new(), 0);
        for (index, buffer) in root.buffers.iter().enumerate() {
            let bytes = load_buffer(buffer, binary.filter(|_| index == 0), path, &mut files);
            total += bytes.as_ref().map_or(0, |bytes| bytes.len());
            limits::within(total as u64, limits::WHOLE_FILE_BYTES, "bytes in its buffers")?;
            buffers.push(bytes.map_err(|cause| format!("buffer {index} {cause}")));
        }
        Ok(Self { root, path, buffers, bytes: total, files })
    }

    /// The bytes of a buffer view, and the step from one element to the next: zero if they are packed.
    pub fn view(&self, index: usize) -> Result<(&[u8], usize), String> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        let buffer = item(&self.buffers, view.buffer, "buffer")?.as_ref().map_err(String::clone)?;
        let bytes = buffer.get(view.byte_offset..).and_then(|rest| rest.get(..view.byte_length));
        Ok((bytes.ok_or_else(|| format!("buffer view {index} runs past the end of its buffer"))?, view.byte_stride))
    }
}

/// glTF allows a whole number to be written `8.0`, and a key to come twice. Such files take this slower way.
fn leniently(json: &str) -> Option<Root> {
    fn make_whole(value: &mut Value) {
        match (value.as_f64(), value) {
            (Some(number), value) if number == f64::from(number as u32) => *value = (number as u32).into(),
            (_, Value::Array(items)) => items.iter_mut().for_each(make_whole),
            (_, Value::Object(members)) => members.values_mut().for_each(make_whole),
            _ => {}
        }
    }
    let mut value = serde_json::from_str(json).ok()?;
    make_whole(&mut value);
    serde_json::from_value(value).ok()
}

/// What a URI leads to.
pub enum Target {
    Embedded(Vec<u8>),
    File(PathBuf),
}

/// An error reads on from the name of what has the URI.
pub fn follow(uri: &str, from: &Path) -> Result<Target, String> {
    if let Some(data) = uri.strip_prefix("data:") {
        let (_, text) = data.split_once(";base64,").ok_or("has a data URI that is not base64")?;
        let bytes = STANDARD_PAD_INDIFFERENT.decode(text).map_err(|cause| format!("has broken base64: {cause}"))?;
        return Ok(Target::Embedded(bytes));
    }
    if uri.contains("://") && !uri.starts_with("file:") {
        return Err(format!("is at {}, and torno never uses the network", quoted(uri)));
    }
    let decoded = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    let found = side_files::find(from, &decoded).or_else(|| side_files::find(from, uri));
    found.map(Target::File).ok_or_else(|| format!("is in {}, which is missing", quoted(&*decoded)))
}

fn load_buffer<'a>(
    buffer: &schema::Buffer,
    binary: Option<&'a [u8]>,
    from: &Path,
    files: &mut Vec<PathBuf>,
) -> Result<Cow<'a, [u8]>, String> {
    let bytes = match &buffer.uri {
        None => Cow::Borrowed(binary.ok_or("has no data")?),
        Some(uri) => Cow::Owned(match follow(uri, from)? {
            Target::Embedded(bytes) => bytes,
            Target::File(path) => {
                // Any file would pass for a buffer, and its bytes would end up in whatever is written.
                let real = path.canonicalize().ok().zip(side_files::folder_of(from).canonicalize().ok());
                if !real.is_some_and(|(path, folder)| path.starts_with(folder)) {
                    return Err(format!("is in {}, outside the model's folder; move it there", quoted(uri)));
                }
                let bytes = side_files::read(&path).map_err(|cause| crate::printable(&format!("is in {cause}")))?;
                files.push(path);
                bytes
            }
        }),
    };
    if bytes.len() < buffer.byte_length {
        return Err(format!("is cut short: it ends after {} of its {} bytes", bytes.len(), buffer.byte_length));
    }
    Ok(bytes)
}

/// The JSON and the binary chunk.
fn glb_chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), String> {
    let number = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let (version, length) = number(4).zip(number(8)).ok_or("is cut short: it ends within the header")?;
    if version != 2 {
        return Err(format!("is a GLB of version {version}, and torno reads version 2"));
    } else if bytes.len() < length {
        return Err(format!("is cut short: it ends after {} of its {length} bytes", bytes.len()));
    }
    let chunk = |at: usize, kind: &[u8; 4]| {
        let Some(rest) = bytes.get(at + 4..).and_then(|rest| rest.strip_prefix(kind)) else { return Ok(None) };
        let data = number(at).and_then(|length| rest.get(..length));
        data.map(Some).ok_or_else(|| format!("is cut short: the chunk at byte {at} runs past its end"))
    };
    let json = chunk(12, JSON_CHUNK)?.ok_or("has no JSON chunk at byte 12")?;
    Ok((json, chunk(20 + json.len(), BINARY_CHUNK)?))
}
