//! Writing long lists: rows are formatted on every core, and written in order.

use std::fs::File;
use std::io::{self, BufWriter, Write};

use glam::{DVec3, Vec3};

use crate::Progress;
use crate::model::Model;
use crate::pipeline::in_order;

/// Where a file's bytes go.
pub struct Sink<'a, W = BufWriter<File>> {
    pub to: &'a mut W,
    pub progress: &'a Progress,
}

impl<W: Write + Send> Sink<'_, W> {
    pub fn put(&mut self, bytes: impl AsRef<[u8]>) -> io::Result<()> {
        self.to.write_all(bytes.as_ref())
    }

    /// Writes a row for each of `items`, which `format` is given with its index. `stage` names them for the progress bar.
    pub fn rows<T: Sync>(
        &mut self,
        stage: &'static str,
        items: &[T],
        format: impl Fn(&mut Row, usize, &T) + Sync,
    ) -> io::Result<()> {
        const ROWS_A_JOB: usize = 1 << 13;
        let jobs = items.len().div_ceil(ROWS_A_JOB);
        self.progress.stage(stage, jobs as u64);
        let prepare = |job: usize, row: &mut Row| {
            row.0.clear();
            let indexed = items.iter().enumerate().skip(job * ROWS_A_JOB);
            indexed.take(ROWS_A_JOB).for_each(|(index, item)| format(row, index, item));
        };
        in_order(jobs, prepare, |row| {
            self.progress.advance(1);
            self.to.write_all(&row.0)
        })
    }
}

#[derive(Default)]
pub struct Row(Vec<u8>);

impl Row {
    #[inline]
    pub fn put(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.0.extend_from_slice(bytes.as_ref());
        self
    }

    #[inline]
    pub fn integer(&mut self, value: u32) -> &mut Self {
        self.put(itoa::Buffer::new().format(value))
    }

    /// The fewest digits that read back as the same number.
    #[inline]
    pub fn number(&mut self, value: impl zmij::Float) -> &mut Self {
        let mut buffer = zmij::Buffer::new();
        let text = buffer.format(value);
        self.put(text.strip_suffix(".0").unwrap_or(text))
    }

    /// Numbers with a space before each.
    #[inline]
    pub fn numbers<const N: usize>(&mut self, values: [impl zmij::Float; N]) -> &mut Self {
        values.into_iter().fold(self, |row, value| row.put(" ").number(value))
    }

    /// Numbers as four little-endian bytes each.
    #[inline]
    pub fn binary<const N: usize>(&mut self, values: [f32; N]) -> &mut Self {
        self.put(values.map(f32::to_le_bytes).as_flattened())
    }

    /// The same for indices.
    #[inline]
    pub fn indices<const N: usize>(&mut self, values: [u32; N]) -> &mut Self {
        self.put(values.map(u32::to_le_bytes).as_flattened())
    }
}

pub const VERTICES: &str = "Writing vertices";
pub const FACES: &str = "Writing faces";

#[inline]
pub fn true_position(model: &Model, position: Vec3) -> DVec3 {
    model.origin + position.as_dvec3()
}
