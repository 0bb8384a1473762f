//! The bytes of a file, read a chunk at a time on every core.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use super::limits;
use super::words::{BYTE_ORDER_MARK, Words};
use crate::pipeline::in_order;
use crate::{Error, Progress, Result};

/// Small enough for a chunk and what is made of it to stay in a core's cache.
pub const CHUNK_BYTES: u64 = 1 << 18;

/// How far back from a line's end a backslash is looked for.
const LOOK_BACK: usize = 256;

pub enum Data<'a> {
    File(File),
    Bytes(&'a [u8]),
}

pub struct Source<'a> {
    data: Data<'a>,
    pub name: &'a Path,
    pub length: u64,
    pub progress: &'a Progress,
}

impl<'a> Source<'a> {
    pub fn open(name: &'a Path, progress: &'a Progress) -> Result<Self> {
        // Asked first, since merely opening a pipe can wait for ever.
        if !name.metadata().map_err(Error::io(name))?.is_file() {
            return Err(Error::file(name, "is not a plain file"));
        }
        Self::new(Data::File(File::open(name).map_err(Error::io(name))?), name, progress)
    }

    pub fn new(data: Data<'a>, name: &'a Path, progress: &'a Progress) -> Result<Self> {
        let length = match &data {
            Data::File(file) => file.metadata().map_err(Error::io(name))?.len(),
            Data::Bytes(bytes) => bytes.len() as u64,
        };
        limits::within(length, limits::FILE_BYTES, "bytes").map_err(|cause| Error::file(name, cause))?;
        Ok(Self { data, name, length, progress })
    }

    /// As much of `range` as there is. `buffer` is scratch space.
    pub fn read<'b>(&'b self, range: Range<u64>, buffer: &'b mut Vec<u8>) -> Result<&'b [u8]> {
        let start = range.start.min(self.length);
        let length = (range.end.clamp(start, self.length) - start) as usize;
        if let Data::Bytes(bytes) = self.data {
            return Ok(&bytes[start as usize..][..length]);
        }
        if buffer.len() < length {
            *buffer = vec![0; length];
        }
        self.stream(start).read_exact(&mut buffer[..length]).map_err(Error::io(self.name))?;
        Ok(&buffer[..length])
    }

    pub fn whole(&self) -> Result<Vec<u8>> {
        limits::within(self.length, limits::WHOLE_FILE_BYTES, "bytes").map_err(|cause| self.error(cause))?;
        let mut bytes = vec![0; self.length as usize];
        self.stream(0).read_exact(&mut bytes).map_err(Error::io(self.name))?;
        Ok(bytes)
    }

    /// A reader with a position of its own.
    pub fn stream(&self, position: u64) -> Stream<'_> {
        Stream { source: self, position }
    }

    pub fn error(&self, cause: impl ToString) -> Error {
        Error::file(self.name, cause)
    }

    pub fn error_at_byte(&self, offset: u64, cause: impl std::fmt::Display) -> Error {
        self.error(format!("at byte {offset}: {cause}"))
    }

    pub fn error_at_line(&self, offset: u64, cause: impl ToString) -> Error {
        Error::line(self.name, self.line_of(offset), cause)
    }

    /// The number of the line that holds a byte. Lines are counted only when there is something to say of one.
    pub fn line_of(&self, offset: u64) -> u64 {
        let (mut ends, mut buffer) = ([0, 0], Vec::new());
        for start in (0..offset).step_by(CHUNK_BYTES as usize) {
            let bytes = self.read(start..offset.min(start + CHUNK_BYTES), &mut buffer).unwrap_or_default();
            ends[0] += memchr::memchr_iter(b'\n', bytes).count() as u64;
            ends[1] += memchr::memchr_iter(b'\r', bytes).count() as u64;
        }
        1 + if ends[0] > 0 { ends[0] } else { ends[1] }
    }

    /// Parses `count` records of `size` bytes from `start` on. `parse` gets some of them and their offset; `take` gets
    /// the results in order, each with the number of chunks that follow it.
    pub fn records<T: Default + Send>(
        &self,
        (start, size, count): (u64, usize, usize),
        parse: impl Fn(&[u8], u64, &mut T) -> Result<()> + Sync,
        take: impl FnMut(&mut T, usize) -> Result<()> + Send,
    ) -> Result<()> {
        let per_chunk = (CHUNK_BYTES as usize / size).max(1);
        let offset = |job: usize| start + (job * per_chunk).min(count) as u64 * size as u64;
        let parse = |job, buffer: &mut _, parsed: &mut _| {
            parse(self.read(offset(job)..offset(job + 1), buffer)?, offset(job), parsed)
        };
        self.chunks(count.div_ceil(per_chunk), parse, take)
    }

    /// The same for the text from `start` on, cut between lines.
    pub fn lines<T: Default + Send>(
        &self,
        start: u64,
        parse: impl Fn(Words, &mut T) -> Result<()> + Sync,
        take: impl FnMut(&mut T, usize) -> Result<()> + Send,
    ) -> Result<()> {
        let marked = self.read(start..start + 3, &mut Vec::new())? == BYTE_ORDER_MARK;
        let start = if marked { start + 3 } else { start };
        let parse = |job: usize, buffer: &mut _, parsed: &mut _| {
            let from = start + job as u64 * CHUNK_BYTES;
            let offset = from.saturating_sub(LOOK_BACK as u64);
            let (share_start, share_end) = ((from - offset) as usize, (from + CHUNK_BYTES - offset) as usize);
            let mut overrun = 1024;
            loop {
                let text = self.read(offset..from + CHUNK_BYTES + overrun, buffer)?;
                let first = if job == 0 { Some(share_start) } else { line_break(text, share_start) };
                let Some(first) = first.filter(|&first| first < share_end) else {
                    return parse(Words::new(&[], from), parsed);
                };
                let ends_file = offset + text.len() as u64 == self.length;
                if let Some(last) = line_break(text, share_end).or(ends_file.then_some(text.len())) {
                    return parse(Words::new(&text[first..last], offset + first as u64), parsed);
                }
                if overrun >= limits::LINE_BYTES {
                    let cause = format!("the line is longer than the limit of {} bytes", limits::LINE_BYTES);
                    return Err(self.error_at_line(from + CHUNK_BYTES, cause));
                }
                overrun *= 4;
            }
        };
        self.chunks(self.length.saturating_sub(start).div_ceil(CHUNK_BYTES) as usize, parse, take)
    }

    fn chunks<T: Default + Send>(
        &self,
        jobs: usize,
        parse: impl Fn(usize, &mut Vec<u8>, &mut T) -> Result<()> + Sync,
        mut take: impl FnMut(&mut T, usize) -> Result<()> + Send,
    ) -> Result<()> {
        let mut left = jobs;
        in_order(
            jobs,
            |job, (buffer, parsed, error): &mut (Vec<u8>, T, Option<Error>)| *error = parse(job, buffer, parsed).err(),
            |(_, parsed, error)| {
                left -= 1;
                self.progress.advance(CHUNK_BYTES);
                error.take().map_or_else(|| take(parsed, left), Err)
            },
        )
    }
}

/// The first line end at or after `from` that no backslash carries over to the next line.
fn line_break(text: &[u8], from: usize) -> Option<usize> {
    let continued = |end: usize| text[end.saturating_sub(LOOK_BACK)..end].trim_ascii_end().ends_with(b"\\");
    memchr::memchr2_iter(b'\n', b'\r', text.get(from..)?).map(|found| from + found).find(|&end| !continued(end))
}

pub struct Stream<'a> {
    source: &'a Source<'a>,
    position: u64,
}

impl Read for Stream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = match &self.source.data {
            Data::Bytes(bytes) => bytes.get(self.position as usize..).unwrap_or_default().read(buffer)?,
            #[cfg(unix)]
            Data::File(file) => std::os::unix::fs::FileExt::read_at(file, buffer, self.position)?,
            #[cfg(windows)]
            Data::File(file) => std::os::windows::fs::FileExt::seek_read(file, buffer, self.position)?,
        };
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Stream<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(step) => self.source.length.checked_add_signed(step),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
