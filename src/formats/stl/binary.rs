//! Binary STL. Corners are welded as they are read, so the triangles are never all in memory with their own corners.

use std::io;

use glam::{DVec3, Vec3};

use crate::Result;
use crate::formats::limits;
use crate::formats::sink::{self, FACES, Sink};
use crate::formats::source::Source;
use crate::mesh::Mesh;
use crate::mesh::weld::{Batch, Welded, Welder, key_of};
use crate::model::Model;

const HEADER_BYTES: u64 = 84;
const RECORD_BYTES: usize = 50;

/// The share of a model's size by which rounding to 32 bits may move a vertex.
const TOLERANCE: f64 = 1e-4;

fn stated_count(head: &[u8]) -> Option<u64> {
    Some(u32::from_le_bytes(*head.get(80..)?.first_chunk()?).into())
}

/// Whether a file that starts with `head` is exactly as long as it would be if it were a binary STL.
pub fn has_stated_length(head: &[u8], length: u64) -> bool {
    stated_count(head).is_some_and(|count| HEADER_BYTES + count * RECORD_BYTES as u64 == length)
}

pub fn read(source: &Source, head: &[u8]) -> Result<Model> {
    let stated = stated_count(head).ok_or_else(|| source.error("is cut short: it ends within the header"))?;
    let body = source.length - HEADER_BYTES;
    let (whole, spare) = (body / RECORD_BYTES as u64, body % RECORD_BYTES as u64);
    if whole < stated {
        return Err(source.error(format!("is cut short: it ends after {whole} of its {stated} triangles")));
    }
    let mut model = Model::default();
    let mut count = stated;
    if whole > stated {
        // Whole records with something in them are triangles that were never counted. Anything else is padding.
        let next = HEADER_BYTES + stated * RECORD_BYTES as u64;
        let filled = source.read(next..next + 48, &mut Vec::new())?.windows(2).any(|pair| pair[0] != pair[1]);
        if stated == 0 && spare != 0 && filled {
            return Err(source.error("counts no triangles and ends within one: it is cut short, or not an STL file"));
        } else if spare == 0 && filled {
            count = whole;
            model.warnings.push(format!("the header counts {stated} triangles, but the file holds {whole}"));
        } else if filled {
            model.warnings.push(format!("{} bytes after the last triangle are ignored", source.length - next));
        }
    }
    // A download may be given its full length first, and filled in as it comes.
    let end = HEADER_BYTES + count * RECORD_BYTES as u64;
    if source.read(end - RECORD_BYTES as u64..end, &mut Vec::new())? == [0; RECORD_BYTES] {
        model.warnings.push("the last triangle is all zeros, so the file may be incomplete".into());
    }
    let count = count as usize;
    limits::elements([0, count, 0, 0]).map_err(|cause| source.error(cause))?;

    // A closed surface has half as many vertices as triangles.
    let mut welder = Welder::new(3 * count, count / 2 + count / 16);
    let parse = |bytes: &[u8], _, batch: &mut Batch| {
        let records = bytes.as_chunks::<RECORD_BYTES>().0;
        batch.fill(records.iter().map(|record| {
            let number = |at: usize| f32::from_le_bytes([record[at], record[at + 1], record[at + 2], record[at + 3]]);
            let corner = |at: usize| key_of(Vec3::new(number(at), number(at + 4), number(at + 8)));
            [corner(12), corner(24), corner(36)]
        }));
        Ok(())
    };
    source.records((HEADER_BYTES, RECORD_BYTES, count), parse, |batch, _| {
        let known = welder.keys.len();
        welder.add(batch);
        let is_finite = |bits: &u32| f32::from_bits(*bits).is_finite();
        if welder.keys[known..].as_flattened().iter().fold(true, |all, bits| all & is_finite(bits)) {
            return Ok(());
        }
        let sound = welder.index.iter().take_while(|&&vertex| welder.keys[vertex as usize].iter().all(is_finite));
        let offset = HEADER_BYTES + (sound.count() / 3 * RECORD_BYTES) as u64;
        Err(source.error_at_byte(offset, "a triangle has a corner that is not finite"))
    })?;
    let Welded { positions, index } = welder.into();
    model.mesh = Mesh::new(positions, bytemuck::cast_vec(index));

    let [min, max] = model.bounds();
    model.origin = Model::origin_for(min, max);
    if model.origin != DVec3::ZERO {
        model.mesh.positions.iter_mut().for_each(|position| *position = (position.as_dvec3() - model.origin).as_vec3());
    }
    Ok(model)
}

pub fn write(model: &Model, mut sink: Sink) -> io::Result<()> {
    let mesh = &model.mesh;
    if model.origin != DVec3::ZERO {
        let allowed = TOLERANCE * f64::from(mesh.bounds().size().max_element());
        let mut exact = mesh.positions.iter().map(|&position| sink::true_position(model, position));
        if !exact.all(|position| position.as_vec3().as_dvec3().abs_diff_eq(position, allowed)) {
            return Err(io::Error::other(
                "STL's 32-bit numbers would blur a model this far from the origin; \
                 move it nearer (--plate), or write another format",
            ));
        }
    }
    sink.put(format!("{:80}", "Binary STL from torno"))?;
    sink.put(u32::try_from(mesh.triangles.len()).map_err(io::Error::other)?.to_le_bytes())?;
    sink.rows(FACES, &mesh.triangles, |row, _, &triangle| {
        let [a, b, c] = mesh.corners(triangle).map(|corner| sink::true_position(model, corner));
        for vector in [(b - a).cross(c - a).normalize_or_zero(), a, b, c] {
            row.binary(vector.as_vec3().to_array());
        }
        row.put([0, 0]);
    })
}
