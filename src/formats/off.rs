//! Geomview's OFF: two counts, the vertices, then the faces.

use glam::{DVec2, DVec3, DVec4};

use super::draft::colors::{self, RawColor};
use super::draft::{self, Draft};
use super::source::{CHUNK_BYTES, Source};
use super::words::{BYTE_ORDER_MARK, Words, quoted};
use super::{limits, number_lines};
use crate::Result;
use crate::model::Model;

/// What follows a vertex's position, as the letters before `OFF` say. A colour shows by the count of numbers.
#[derive(Default)]
pub struct Layout {
    normals: bool,
    uvs: bool,
}

impl Layout {
    pub fn of(keyword: &[u8]) -> Option<Self> {
        let letters = keyword.to_ascii_uppercase();
        let (uvs, letters) = letters.strip_prefix(b"ST").map_or((false, &letters[..]), |rest| (true, rest));
        let known = matches!(letters, b"OFF" | b"COFF" | b"NOFF" | b"CNOFF" | b"NCOFF");
        // A small `n` means something else: a count of dimensions.
        (known && !keyword.ends_with(b"nOFF")).then(|| Self { normals: letters.contains(&b'N'), uvs })
    }
}

pub fn read(source: &Source) -> Result<Model> {
    let mut buffer = Vec::new();
    let mut words = Words::new(source.read(0..CHUNK_BYTES, &mut buffer)?, 0);
    words.eat(BYTE_ORDER_MARK);
    words.find_word();
    // The keyword may be left out, and the counts may run straight on from it.
    let layout = match words.peek().is_ascii_digit() && !{ words }.word().ends_with(b"OFF") {
        true => Layout::default(),
        false => {
            let found = quoted({ words }.word());
            let cause = format!("starts with {found}, and not with OFF, COFF, NOFF or STOFF");
            Layout::of(words.take_while(|byte| byte.is_ascii_alphabetic())).ok_or_else(|| source.error(cause))?
        }
    };

    let mut file = File { layout, ..File::default() };
    let surplus = number_lines::read(source, words.offset(), |numbers, offset| file.line(numbers, offset))?;
    let [vertices, faces] = file.counts.ok_or_else(|| source.error("is cut short: it ends before its counts"))?;
    for (read, count, what) in [(file.draft.vertices.count(), vertices, "vertices"), (file.faces, faces, "faces")] {
        if read < count {
            return Err(source.error(format!("is cut short: it ends after {read} of its {count} {what}")));
        }
    }
    file.draft.check_limits().map_err(|cause| source.error(cause))?;
    let mut model = file.draft.finish(|offset, cause| source.error_at_line(offset, cause))?;
    model.warnings.extend(surplus);
    Ok(model)
}

#[derive(Default)]
struct File {
    layout: Layout,
    /// Of vertices and of faces.
    counts: Option<[usize; 2]>,
    faces: usize,
    draft: Draft,
    corners: Vec<u32>,
}

impl File {
    /// Takes a line, and says whether there should be more.
    fn line(&mut self, numbers: &[f64], offset: u64) -> Result<bool, String> {
        let [vertices, faces] = match (self.counts, numbers) {
            (Some(counts), _) => {
                if self.draft.vertices.count() < counts[0] {
                    self.vertex(numbers, offset).ok_or("a vertex has too few numbers")?;
                } else {
                    self.face(numbers, counts[0])?;
                }
                counts
            }
            (None, &[vertices, faces, ..]) => *self.counts.insert([count(vertices)?, count(faces)?]),
            (None, _) => return Err("the counts of vertices and faces should be here".into()),
        };
        Ok(self.draft.vertices.count() < vertices || self.faces < faces)
    }

    fn vertex(&mut self, numbers: &[f64], offset: u64) -> Option<()> {
        let (position, mut rest) = numbers.split_first_chunk()?;
        self.draft.vertices.push(DVec3::from(*position), offset);
        if self.layout.normals {
            let normal;
            (normal, rest) = rest.split_first_chunk()?;
            self.draft.normals.push(draft::unit_normal(DVec3::from(*normal)));
        }
        if self.layout.uvs {
            let uv;
            (rest, uv) = rest.split_last_chunk()?;
            self.draft.uvs.push(draft::uv_from_bottom(DVec2::from(*uv)));
        }
        if let Some(color) = color(rest) {
            self.draft.color_vertex(color);
        }
        Some(())
    }

    fn face(&mut self, numbers: &[f64], vertices: usize) -> Result<(), String> {
        let (&sides, rest) = numbers.split_first().unwrap_or((&0.0, &[]));
        let (corners, rest) = rest.split_at_checked(count(sides)?).ok_or("a face has fewer corners than it counts")?;
        self.corners.clear();
        for &corner in corners {
            self.corners.push(draft::vertex_index(corner, vertices)?);
        }
        let first = self.draft.triangles.len();
        self.draft.add_face(&self.corners)?;
        if let Some(color) = color(rest) {
            self.draft.color_faces(first, color);
        }
        self.faces += 1;
        Ok(())
    }
}

fn count(number: f64) -> Result<usize, String> {
    if number < 0.0 || number.fract() != 0.0 {
        return Err(format!("{number} is not a count"));
    }
    limits::within(number as usize, limits::ELEMENTS, "as a count").map(|()| number as usize)
}

fn color(numbers: &[f64]) -> Option<RawColor> {
    match *numbers {
        [r, g, b] => Some(colors::raw(DVec4::new(r, g, b, f64::NAN))),
        [r, g, b, a] => Some(colors::raw(DVec4::new(r, g, b, a))),
        _ => None,
    }
}
