//! Parsing some lines of an OBJ file, with no knowledge of the lines before them.

use glam::{DVec2, DVec4};

use crate::formats::draft::{self, Draft, colors, no_such_vertex};
use crate::formats::limits;
use crate::formats::words::{BYTE_ORDER_MARK, Words, quoted};
use crate::mesh::reindex::UNMARKED;

/// Marks an index that counts back. Below it is the index from the start of the chunk, plus the limit on vertices.
const COUNTED_BACK: u32 = 1 << 31;

/// Statements that say nothing of how a model looks, or that only set up curves and surfaces.
const IGNORED: &str = "g o s mg vp bevel c_interp d_interp lod maplib usemap shadow_obj trace_obj ctech stech \
                       cstype deg bmat step parm trim hole scrv sp end con curv2";

#[derive(Default)]
pub struct Chunk {
    pub draft: Draft,
    /// Each `usemtl`, with the number of triangles before it.
    pub materials: Vec<(usize, Vec<u8>)>,
    pub libraries: Vec<Vec<u8>>,
    /// The first line that was skipped, by offset, and why.
    pub skipped: Option<(u64, String)>,
    /// How many vertices the file needs, for those that this chunk names by number.
    pub vertices_needed: usize,
    /// How many it needs before this chunk, for those that are counted back, and the offset of the line that says so.
    pub reach_back: (usize, u64),
    counts_back: bool,
    vertex_limit: usize,
    line: u64,
}

impl Chunk {
    /// Parses into an empty chunk. A vertex past `vertex_limit` is a fault, which is returned with its offset.
    pub fn parse(&mut self, mut words: Words, vertex_limit: usize) -> Result<(), (u64, String)> {
        (self.vertex_limit, self.counts_back, self.reach_back) = (vertex_limit, false, (0, 0));
        while words.find_word() {
            self.line = words.offset();
            let parsed = if words.eat(b"f ") {
                self.face(&mut words)
            } else if words.eat(b"v ") {
                self.vertex(&mut words)
            } else if words.eat(b"vn ") {
                self.normal(&mut words)
            } else if words.eat(b"vt ") {
                self.uv(&mut words)
            } else {
                self.statement(words).map(|rest| words = rest)
            };
            parsed.map_err(|cause| (self.line, cause))?;
            words.next_line();
        }
        // Indices that count back are negative when taken as signed.
        let greatest = |indices: &[u32]| indices.iter().fold(-1, |most, &index| most.max(index as i32));
        let lists = [self.draft.triangles.as_flattened(), self.draft.lines.as_flattened(), &self.draft.points];
        self.vertices_needed = lists.into_iter().map(|list| (greatest(list) + 1) as usize).max().unwrap_or(0);
        Ok(())
    }

    /// Makes every index count from the start of the file, of which `before` is all that comes before this chunk.
    pub fn resolve(&mut self, before: &Draft) {
        let resolve = |indices: &mut [u32], start: usize| {
            for index in indices.iter_mut().filter(|index| (**index as i32) < 0 && **index != UNMARKED) {
                *index = (*index & !COUNTED_BACK).wrapping_add(start as u32).wrapping_sub(limits::ELEMENTS as u32);
            }
        };
        if self.counts_back {
            let draft = &mut self.draft;
            for indices in [draft.triangles.as_flattened_mut(), draft.lines.as_flattened_mut(), &mut draft.points] {
                resolve(indices, before.vertices.count());
            }
            resolve(&mut draft.uv_index, before.uvs.len());
            resolve(&mut draft.normal_index, before.normals.len());
        }
    }

    /// Any statement, however it is spelled.
    #[inline(never)]
    fn statement<'a>(&mut self, mut words: Words<'a>) -> Result<Words<'a>, String> {
        // Files that were joined end to end each keep their mark.
        if words.eat(BYTE_ORDER_MARK) && !words.more() {
            return Ok(words);
        }
        let mut line = words;
        let keyword = words.take_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_').to_ascii_lowercase();
        match keyword.as_slice() {
            b"f" | b"fo" => self.face(&mut words)?,
            b"v" => self.vertex(&mut words)?,
            b"vn" => self.normal(&mut words)?,
            b"vt" => self.uv(&mut words)?,
            b"l" | b"p" => {
                let mut previous = None;
                while words.more() {
                    let [vertex, ..] = self.corner(&mut words)?;
                    match keyword[0] {
                        b'l' => self.draft.lines.extend(previous.replace(vertex).map(|from| [from, vertex])),
                        _ => self.draft.points.push(vertex),
                    }
                }
            }
            b"usemtl" => self.materials.push((self.draft.triangles.len(), words.name().to_vec())),
            b"mtllib" => self.libraries.push(words.name().to_vec()),
            b"curv" | b"surf" => self.skip(|| "free-form curves and surfaces are not read; export a mesh".into()),
            _ if IGNORED.split(' ').any(|known| known.as_bytes() == keyword) => {}
            _ => self.skip(|| format!("{} is not an OBJ statement", quoted(line.word()))),
        }
        while words.more() {
            words.take_while(|byte| !byte.is_ascii_whitespace());
        }
        Ok(words)
    }

    fn skip(&mut self, reason: impl FnOnce() -> String) {
        self.skipped.get_or_insert_with(|| (self.line, reason()));
    }

    #[inline(always)]
    fn vertex(&mut self, words: &mut Words) -> Result<(), String> {
        self.draft.vertices.push(words.three_numbers()?, self.line);
        if words.more() {
            // One more number is a weight, which only curves use. Three or four are a colour.
            let (mut color, mut count) = (DVec4::NAN, 0);
            while count < 4 && words.more() {
                color[count] = words.number()?;
                count += 1;
            }
            if count >= 3 {
                self.draft.color_vertex(colors::raw(color));
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn normal(&mut self, words: &mut Words) -> Result<(), String> {
        self.draft.normals.push(draft::unit_normal(words.three_numbers()?));
        Ok(())
    }

    #[inline(always)]
    fn uv(&mut self, words: &mut Words) -> Result<(), String> {
        let uv = DVec2::new(words.number()?, if words.more() { words.number()? } else { 0.0 });
        self.draft.uvs.push(draft::uv_from_bottom(uv));
        Ok(())
    }

    #[inline(always)]
    fn face(&mut self, words: &mut Words) -> Result<(), String> {
        let start = self.draft.triangles.len();
        let first = self.corner(words)?;
        let mut previous = self.corner(words)?;
        if !words.more() {
            if words.is_at_end() {
                return Err("the file ends in the middle of a face".into());
            }
            self.skip(|| "a face has only two corners".into());
        }
        while words.more() {
            let next = self.corner(words)?;
            let draft = &mut self.draft;
            for (list, part) in [(&mut draft.uv_index, 1), (&mut draft.normal_index, 2)] {
                if first[part] & previous[part] & next[part] != UNMARKED {
                    if list.len() < 3 * draft.triangles.len() {
                        list.resize(3 * draft.triangles.len(), UNMARKED);
                    }
                    list.extend_from_slice(&[first[part], previous[part], next[part]]);
                }
            }
            draft.triangles.push([first[0], previous[0], next[0]]);
            previous = next;
        }
        if self.draft.triangles.len() > start + 1 { self.draft.close_fan(start) } else { Ok(()) }
    }

    /// The indices in `v`, `v/vt`, `v//vn` or `v/vt/vn`.
    #[inline(always)]
    fn corner(&mut self, words: &mut Words) -> Result<[u32; 3], String> {
        words.more();
        let word = *words;
        let vertex = match words.digits() {
            Some(number) if number.wrapping_sub(1) < self.vertex_limit as u64 => number as u32 - 1,
            _ => {
                let vertex;
                (vertex, *words) = self.signed_vertex(word)?;
                vertex
            }
        };
        let mut corner = [vertex, UNMARKED, UNMARKED];
        if words.eat(b"/") {
            if words.peek() != b'/' {
                corner[1] = self.attribute(words, self.draft.uvs.len());
            }
            if words.eat(b"/") {
                corner[2] = self.attribute(words, self.draft.normals.len());
            }
        }
        if words.peek() <= b' ' || matches!(words.peek(), b'#' | b'\\') { Ok(corner) } else { Err(not_a_corner(word)) }
    }

    /// The index of a normal or a texture coordinate, of which this chunk has had `count`.
    #[inline(always)]
    fn attribute(&mut self, words: &mut Words, count: usize) -> u32 {
        let negative = !words.eat(b"+") && words.eat(b"-");
        match words.digits().unwrap_or(0).min(limits::ELEMENTS as u64) as u32 {
            0 => UNMARKED,
            number if negative => self.counted_back(count, number),
            number => number - 1,
        }
    }

    #[inline(always)]
    fn counted_back(&mut self, count: usize, number: u32) -> u32 {
        self.counts_back = true;
        COUNTED_BACK + limits::ELEMENTS as u32 + count as u32 - number
    }

    #[inline(never)]
    fn signed_vertex<'a>(&mut self, word: Words<'a>) -> Result<(u32, Words<'a>), String> {
        let mut words = word;
        let negative = !words.eat(b"+") && words.eat(b"-");
        let number = words.digits().ok_or_else(|| not_a_corner(word))?;
        if number == 0 {
            return Err("there is no vertex 0: OBJ counts from 1".into());
        } else if number > limits::ELEMENTS as u64 {
            return Err(format!("vertex {} is past the limit of {}", quoted({ word }.word()), limits::ELEMENTS));
        } else if !negative && number > self.vertex_limit as u64 {
            return Err(no_such_vertex(number, self.vertex_limit));
        } else if !negative {
            return Ok((number as u32 - 1, words));
        }
        let count = self.draft.vertices.count();
        if number as usize > count + self.reach_back.0 {
            self.reach_back = (number as usize - count, self.line);
        }
        Ok((self.counted_back(count, number as u32), words))
    }
}

#[cold]
fn not_a_corner(mut word: Words) -> String {
    match word.more() {
        true => format!("{} is not the number of a vertex", quoted(word.word())),
        false => "the face is incomplete".into(),
    }
}
