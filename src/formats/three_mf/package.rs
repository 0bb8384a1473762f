//! The ZIP archive round a 3MF model.

use std::collections::HashMap;
use std::io::{BufReader, Read};

use zip::ZipArchive;

use crate::Progress;
use crate::formats::limits;
use crate::formats::source::{Source, Stream};
use crate::formats::words::quoted;

pub struct Package<'a> {
    archive: ZipArchive<BufReader<Stream<'a>>>,
    /// Each part's index in the archive, by [`part_name`].
    parts: HashMap<String, usize>,
    /// How many more bytes may be unpacked.
    allowance: u64,
    progress: &'a Progress,
}

/// The one spelling of a part's name, which is a URI whose case does not matter.
pub fn part_name(name: &str) -> String {
    let name = percent_encoding::percent_decode_str(name).decode_utf8_lossy().replace('\\', "/");
    name.trim().trim_start_matches("./").trim_start_matches('/').to_lowercase()
}

impl<'a> Package<'a> {
    pub fn open(source: &'a Source) -> Result<Self, String> {
        let archive = ZipArchive::new(BufReader::new(source.stream(0)))
            .map_err(|cause| format!("is cut short, or is not the ZIP archive that a 3MF file is: {cause}"))?;
        let names = archive.file_names_raw().map(|name| part_name(&String::from_utf8_lossy(name)));
        let parts = names.zip(0..).collect();
        let allowance = (source.length * limits::PACKING_RATIO).clamp(limits::SMALL_PACKAGE_BYTES, limits::FILE_BYTES);
        Ok(Self { archive, parts, allowance, progress: source.progress })
    }

    pub fn has(&self, name: &str) -> bool {
        self.parts.contains_key(&part_name(name))
    }

    pub fn part(&mut self, name: &str) -> Result<impl Read, String> {
        let index = *self.parts.get(&part_name(name)).ok_or_else(|| format!("has no part {}", quoted(name)))?;
        let file = self.archive.by_index(index).map_err(|cause| format!("{}: {cause}", quoted(name)))?;
        let size = file.size();
        limits::within(size, self.allowance, &format!("bytes packed in {}", quoted(name)))?;
        self.allowance -= size;
        self.progress.stage("Reading", size);
        // The byte more lets the reader reach the end, where the checksum is tested.
        Ok(Counted(file.take(size + 1), self.progress))
    }
}

struct Counted<'a, R>(R, &'a Progress);

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.read(buffer).inspect(|&count| self.1.advance(count as u64))
    }
}
