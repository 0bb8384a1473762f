//! Reading the tables of a PLY file.

use super::header::{self, Encoding};
use super::table::{Row, Table};
use crate::Result;
use crate::formats::draft::Draft;
use crate::formats::side_files::{self, NamedTexture};
use crate::formats::source::{CHUNK_BYTES, Source};
use crate::formats::{limits, number_lines};
use crate::image::Wrap;
use crate::model::{Material, Model};

pub fn read(source: &Source) -> Result<Model> {
    let (header, encoding) = header::read(source)?;
    let vertex_counts = header.elements.iter().filter(|element| element.name == "vertex").map(|element| element.count);
    let vertices = vertex_counts.sum();
    let tables = header.elements.iter().map(|element| Table::new(element, vertices)).collect::<Result<Vec<_>, _>>();
    let mut tables = tables.map_err(|cause| source.error(cause))?;
    tables.retain(|table| table.count > 0);

    let mut draft = Draft::default();
    let mut model = if encoding == Encoding::Text {
        let surplus = read_text(source, header.length, &tables, &mut draft)?;
        let mut model = draft.finish(|offset, cause| source.error_at_line(offset, cause))?;
        model.warnings.extend(surplus);
        model
    } else {
        let big_endian = encoding == Encoding::BigEndian;
        let mut offset = header.length;
        for table in &tables {
            offset = Binary { source, table, big_endian }.read(offset, &mut draft)?;
        }
        let mut model = draft.finish(|offset, cause| source.error_at_byte(offset, cause))?;
        // Two bytes may be a line's end.
        if source.length > offset + 2 {
            model.warnings.push(format!("from byte {offset} on there is more than the header counts"));
        }
        model
    };
    add_textures(source, header.textures, &mut model);
    Ok(model)
}

fn add_textures(source: &Source, names: Vec<String>, model: &mut Model) {
    let named = |name| Some(NamedTexture { from: source.name.into(), name, wrap: Wrap::Repeat });
    let wanted: Vec<_> = names.into_iter().filter(|_| !model.mesh.uvs.is_empty()).map(named).collect();
    let textures = side_files::load_textures(&wanted, model);
    if textures.iter().all(Option::is_none) {
        return model.face_materials.clear();
    }
    model.materials = textures.into_iter().map(|texture| Material { texture, ..Material::default() }).collect();
    model.face_materials.resize(model.mesh.triangles.len(), 0);
    let plain = model.materials.len() as u32;
    model.face_materials.iter_mut().for_each(|material| *material = plain.min(*material));
    model.materials.extend(model.face_materials.contains(&plain).then(Material::default));
}

fn cut_short(source: &Source, table: &Table, rows: usize) -> crate::Error {
    source.error(format!("is cut short: it ends after {rows} of its {} {} elements", table.count, table.name))
}

/// Returns a warning if the file holds more than its header says.
fn read_text(source: &Source, start: u64, mut tables: &[Table], draft: &mut Draft) -> Result<Option<String>> {
    let (mut row, mut rows, mut too_long) = (Row::default(), 0, None);
    let surplus = number_lines::read(source, start, |numbers, offset| {
        let [table, later @ ..] = tables else { return Ok(false) };
        let mut numbers = numbers.iter().copied();
        let too_few = || format!("the line has too few values for a {} element", table.name);
        table.fill(&mut row, |_| numbers.next()).ok_or_else(too_few)?;
        table.add(&mut row, offset, draft)?;
        too_long = too_long.or(numbers.next().map(|_| offset));
        rows += 1;
        if rows == table.count {
            (tables, row, rows) = (later, Row::default(), 0);
        }
        draft.check_limits().map(|()| !tables.is_empty())
    })?;
    if let Some(table) = tables.first() {
        return Err(cut_short(source, table, rows));
    }
    let warning = |offset| format!("line {} has more values than the header lists", source.line_of(offset));
    Ok(too_long.map(warning).or(surplus))
}

struct Binary<'a> {
    source: &'a Source<'a>,
    table: &'a Table,
    big_endian: bool,
}

#[derive(Default)]
struct Chunk {
    draft: Draft,
    /// How many rows it read, and whether it stopped at one of another size.
    rows: usize,
    irregular: bool,
}

impl Binary<'_> {
    /// Reads the table that starts at `offset`, and returns where it ends.
    fn read(&self, mut offset: u64, draft: &mut Draft) -> Result<u64> {
        let (mut buffer, mut row) = (Vec::new(), Row::default());
        let (mut rows, mut window) = (0, 256);
        while rows < self.table.count {
            let mut bytes = self.source.read(offset..offset + window, &mut buffer)?;
            let (before, ends_file) = (rows, offset + window >= self.source.length);
            while let (true, Some(size)) = (rows < self.table.count, self.fill(&mut row, bytes)) {
                // Rows are nearly always all of one size, and then each core can start anywhere.
                if rows == 0
                    && let regular @ 1.. = self.read_regular(offset, size, draft)?
                {
                    (rows, offset) = (regular, offset + (regular * size) as u64);
                    break;
                }
                self.table.add(&mut row, offset, draft).map_err(|cause| self.source.error_at_byte(offset, cause))?;
                (rows, offset, bytes) = (rows + 1, offset + size as u64, &bytes[size..]);
            }
            draft.check_limits().map_err(|cause| self.source.error(cause))?;
            if rows == before && ends_file {
                return Err(cut_short(self.source, self.table, rows));
            } else if rows == before && window >= limits::LINE_BYTES {
                let cause = format!("a list's length is negative, or past the limit of {} bytes", limits::LINE_BYTES);
                return Err(self.source.error_at_byte(offset, cause));
            }
            window = if rows == before { 4 * window } else { CHUNK_BYTES };
        }
        Ok(offset)
    }

    /// Fills `row` from the start of `bytes`, and returns its size.
    #[inline(always)]
    fn fill(&self, row: &mut Row, bytes: &[u8]) -> Option<usize> {
        let mut rest = bytes;
        self.table.fill(row, |scalar| scalar.take(&mut rest, self.big_endian))?;
        Some(bytes.len() - rest.len())
    }

    /// Reads rows in parallel for as long as they are of `size` bytes, and returns how many those were.
    fn read_regular(&self, start: u64, size: usize, draft: &mut Draft) -> Result<usize> {
        let count = self.table.count.min(((self.source.length - start) / size as u64) as usize);
        let (mut rows, mut stopped) = (0, false);
        let parse = |bytes: &[u8], offset: u64, chunk: &mut Chunk| {
            let mut row = Row::default();
            chunk.rows = self.plain_triangles(bytes, size, &mut chunk.draft);
            for record in bytes.chunks_exact(size).skip(chunk.rows) {
                if self.fill(&mut row, record) != Some(size) {
                    break;
                }
                let offset = offset + (chunk.rows * size) as u64;
                let added = self.table.add(&mut row, offset, &mut chunk.draft);
                added.map_err(|cause| self.source.error_at_byte(offset, cause))?;
                chunk.rows += 1;
            }
            chunk.irregular = chunk.rows * size < bytes.len();
            Ok(())
        };
        let read = self.source.records((start, size, count), parse, |chunk, chunks_left| {
            draft.append(&mut chunk.draft, chunks_left).map_err(|cause| self.source.error(cause))?;
            (rows, stopped) = (rows + chunk.rows, chunk.irregular);
            if stopped { Err(self.source.error("has rows of several sizes")) } else { Ok(()) }
        });
        if stopped { Ok(rows) } else { read.map(|()| rows) }
    }

    /// The common case at full speed: adds all of the rows if they are sound triangles and nothing else, or none.
    fn plain_triangles(&self, bytes: &[u8], size: usize, draft: &mut Draft) -> usize {
        const TRIANGLE_BYTES: usize = 13;
        let records = bytes.as_chunks::<TRIANGLE_BYTES>().0;
        if size != TRIANGLE_BYTES || !self.table.is_plain_faces() || records.iter().any(|record| record[0] != 3) {
            return 0;
        }
        draft.triangles.extend(records.iter().map(|record| bytemuck::pod_read_unaligned::<[u32; 3]>(&record[1..])));
        let (corners, count) = (draft.triangles.as_flattened_mut(), self.table.vertices as u32);
        if self.big_endian != cfg!(target_endian = "big") {
            corners.iter_mut().for_each(|corner| *corner = corner.swap_bytes());
        }
        if !corners.iter().fold(true, |sound, &corner| sound & (corner < count)) {
            draft.triangles.clear();
        }
        draft.triangles.len()
    }
}
