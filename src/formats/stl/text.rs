//! STL as text.

use std::mem::take;

use crate::Result;
use crate::formats::draft::{Draft, polygons};
use crate::formats::source::Source;
use crate::formats::words::{BYTE_ORDER_MARK, Words, quoted};
use crate::mesh::weld::weld;
use crate::model::Model;

#[derive(Default)]
struct Chunk {
    draft: Draft,
    /// For each keyword that starts or ends something: how many vertices come before it, and its offset.
    marks: Vec<(usize, u64, Mark)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Facet,
    EndFacet,
    EndSolid,
}

pub fn read(source: &Source) -> Result<Model> {
    let (mut draft, mut faces) = (Draft::default(), Draft::default());
    let (mut in_faces, mut latest, mut corners) = (0, Mark::EndSolid, Vec::new());
    let parse = |mut words: Words, chunk: &mut Chunk| {
        chunk.parse(&mut words).map_err(|cause| match words.offset() >= source.length {
            true => source.error_at_line(words.offset(), format!("the file is cut short: {cause}")),
            false => source.error_at_line(words.offset(), cause),
        })
    };
    source.lines(0, parse, |chunk, chunks_left| {
        for (vertices, offset, mark) in chunk.marks.drain(..) {
            let end = draft.vertices.count() + vertices;
            corners.clear();
            corners.extend(in_faces as u32..end as u32);
            if matches!(corners.len(), 1 | 2) {
                return Err(source.error_at_line(offset, "a facet has fewer than three vertices"));
            }
            faces.add_face(&corners).map_err(|cause| source.error_at_line(offset, cause))?;
            (in_faces, latest) = (end, mark);
        }
        draft.append(&mut chunk.draft, chunks_left).map_err(|cause| source.error(cause))
    })?;
    if latest == Mark::Facet || in_faces < draft.vertices.count() {
        return Err(source.error_at_line(source.length, "the file is cut short: it ends within a facet"));
    }

    let fans = take(&mut faces.fans);
    draft.triangles = faces.triangles;
    let mut model = draft.finish(|offset, cause| source.error_at_line(offset, cause))?;
    let welded = weld(&model.mesh.positions);
    model.mesh.positions = welded.positions;
    model.mesh.triangles.as_flattened_mut().iter_mut().for_each(|corner| *corner = welded.index[*corner as usize]);
    polygons::recut(&mut model, &fans);
    if latest != Mark::EndSolid {
        model.warnings.push("there is no `endsolid` at the end, so the file may be cut short".into());
    }
    Ok(model)
}

impl Chunk {
    fn parse(&mut self, words: &mut Words) -> Result<(), String> {
        while words.find_word() {
            words.eat(BYTE_ORDER_MARK);
            let offset = words.offset();
            // The usual spellings are told at a glance.
            let word: &[u8] = if words.eat(b"vertex ") {
                b"vertex"
            } else if words.eat(b"facet normal ") {
                b"facet"
            } else if words.eat(b"outer loop\n") || words.eat(b"outer loop\r") {
                continue;
            } else {
                words.word()
            };
            let is = |keyword: &str| word.eq_ignore_ascii_case(keyword.as_bytes());
            let mut mark = |mark| self.marks.push((self.draft.vertices.count(), offset, mark));
            if is("vertex") {
                self.draft.vertices.push(words.three_numbers()?, offset);
            } else if is("facet") {
                mark(Mark::Facet);
                skip_to_loop(words);
            } else if is("endloop") || is("endfacet") {
                mark(Mark::EndFacet);
            } else if is("endsolid") {
                mark(Mark::EndSolid);
                words.next_line();
            } else if is("end") {
                mark(if words.word().eq_ignore_ascii_case(b"solid") { Mark::EndSolid } else { Mark::EndFacet });
                words.next_line();
            } else if is("solid") || is("color") {
                skip_to_loop(words);
            } else if !is("outer") && !is("loop") {
                return Err(format!("{} is not an STL keyword", quoted(word)));
            }
        }
        Ok(())
    }
}

/// Passes a name or a normal: to the end of the line or, in a file that is all one line, to `outer loop`.
fn skip_to_loop(words: &mut Words) {
    if words.pass_short_line_without([b'p', b'P']) {
        return;
    }
    while words.more() {
        let word = words.take_while(|byte| !byte.is_ascii_whitespace());
        if word.eq_ignore_ascii_case(b"outer") && { *words }.word().eq_ignore_ascii_case(b"loop") {
            return;
        }
    }
}
