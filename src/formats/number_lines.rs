//! Text that is nothing but lines of numbers: the body of a PLY or an OFF file.

use super::source::Source;
use super::words::Words;
use crate::Result;

#[derive(Default)]
struct Chunk {
    numbers: Vec<f64>,
    /// For each line: where its numbers end, and its offset.
    lines: Vec<(usize, u64)>,
    /// What stopped the parsing, and where.
    fault: Option<(u64, String)>,
}

/// Calls `row` with the numbers and the offset of each line from `start` on, for as long as it wants more.
///
/// Returns a warning if there is more after that.
pub fn read(
    source: &Source,
    start: u64,
    mut row: impl FnMut(&[f64], u64) -> Result<bool, String> + Send,
) -> Result<Option<String>> {
    let (mut wanted, mut surplus) = (true, None);
    let parse = |words: Words, chunk: &mut Chunk| {
        chunk.fault = chunk.parse(words).err();
        Ok(())
    };
    source.lines(start, parse, |chunk, _| {
        let mut from = 0;
        for &(end, offset) in &chunk.lines {
            if wanted {
                wanted = row(&chunk.numbers[from..end], offset).map_err(|cause| source.error_at_line(offset, cause))?;
            } else {
                surplus.get_or_insert(offset);
            }
            from = end;
        }
        match chunk.fault.take() {
            Some((offset, cause)) if wanted => return Err(source.error_at_line(offset, cause)),
            fault => surplus = surplus.or(fault.map(|(offset, _)| offset)),
        }
        Ok(())
    })?;
    let warning = |offset| format!("from line {} on there is more than the header counts", source.line_of(offset));
    Ok(surplus.map(warning))
}

impl Chunk {
    fn parse(&mut self, mut words: Words) -> Result<(), (u64, String)> {
        self.numbers.clear();
        self.lines.clear();
        while words.find_word() {
            let offset = words.offset();
            while words.more() {
                self.numbers.push(words.number().map_err(|cause| (offset, cause))?);
            }
            self.lines.push((self.numbers.len(), offset));
            words.next_line();
        }
        Ok(())
    }
}
