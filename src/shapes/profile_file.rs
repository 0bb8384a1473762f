//! Profiles as text: rows of `r,y` as editors and spreadsheets save them.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use glam::DVec2;

use super::profile::{MAX_ROWS, Profile, flaw};
use crate::output::Staged;
use crate::{Error, Result, printable};

const MAX_BYTES: u64 = 4 << 20;
/// What a spreadsheet writes for a cell with no value, which must not pass for a comment.
const CELL_ERRORS: [&str; 7] = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"];

impl Profile {
    /// Reads rows of `r,y`. Semicolons, tabs or spaces may separate them instead, and then a comma may mark decimals.
    ///
    /// Titles, `#` comments and empty rows are skipped. A header may name the columns, in any order and among others.
    pub fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes)).map_err(Error::io(path))?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(Error::file(path, format!("is over 4 MiB; a profile has at most {MAX_ROWS} rows of r,y")));
        }
        if bytes.contains(&0) {
            return Err(Error::file(path, "is not UTF-8 text; save it as CSV, with rows of r,y"));
        }
        let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace('−', "-");
        let mut table = Table::default();
        for (line, number) in text.trim_start_matches('\u{feff}').split(['\n', '\r']).zip(1..) {
            table.add(line).map_err(|cause| Error::line(path, number, cause))?;
        }
        Self::new(table.rows).map_err(|cause| Error::file(path, cause))
    }

    /// Writes it as [`read`](Self::read) takes it, whole or not at all, and never over one of `inputs`.
    pub fn save(&self, path: &Path, inputs: &[PathBuf]) -> Result<()> {
        let staged = Staged::new(path, inputs, |file| {
            writeln!(file, "r,y")?;
            self.rows().iter().try_for_each(|row| writeln!(file, "{},{}", row.x, row.y))
        });
        staged?.commit()
    }
}

#[derive(Default)]
struct Table {
    rows: Vec<DVec2>,
    columns: Option<Columns>,
    /// The decimal mark, once a number has shown it.
    mark: Option<char>,
}

/// What a header said.
#[derive(Clone, Copy)]
struct Columns {
    radius: usize,
    height: usize,
    count: usize,
    is_diameter: bool,
}

impl Table {
    fn add(&mut self, line: &str) -> Result<(), String> {
        let (line, comment) = line.split_at(line.find('#').unwrap_or(line.len()));
        if let Some(error) = CELL_ERRORS.iter().find(|error| comment.starts_with(**error)) {
            return Err(format!("`{error}` is a spreadsheet's error, not a number"));
        }
        let fields = fields(line);
        let Some(first) = fields.iter().find(|field| !field.is_empty()) else { return Ok(()) };
        if self.rows.is_empty() {
            if let Some(columns) = Columns::named(&fields) {
                self.columns = Some(columns);
                return Ok(());
            }
            // A row with one number mistyped is not a title, and must not be lost as one.
            let is_numeric = |field: &str| field.contains(|c: char| c.is_ascii_digit()) && decimal(field).is_some();
            let is_row = is_numeric(first)
                || fields.len() == 2 && is_numeric(fields[1]) && first.len() < 3
                || first.starts_with(|c: char| c.is_ascii_digit()) && fields.iter().any(|field| is_numeric(field))
                || self.columns.is_some_and(|at| fields.get(at.height).is_some_and(|field| is_numeric(field)));
            if !is_row {
                return Ok(());
            }
        }

        let indent = fields.iter().take_while(|field| field.is_empty()).count();
        let at = self.columns.unwrap_or(Columns {
            radius: indent,
            height: indent + 1,
            count: indent + 2,
            is_diameter: false,
        });
        if fields.len() > at.count || fields.len() <= at.radius.max(at.height) {
            return Err(format!(
                "{} is not two numbers, r and y; with decimal commas, put `;` between them",
                shown(line)
            ));
        }
        let row = DVec2::new(self.number(fields[at.radius])?, self.number(fields[at.height])?);
        self.rows.push(row.with_x(if at.is_diameter { row.x / 2.0 } else { row.x }));
        flaw(row).map_or(Ok(()), Err)
    }

    fn number(&mut self, field: &str) -> Result<f64, String> {
        if field.is_empty() {
            return Err("a cell is empty".into());
        }
        let value = decimal(field).ok_or_else(|| format!("{} is not a number", shown(field)))?;
        match field.chars().find(|c| matches!(c, '.' | ',')) {
            Some(mark) if *self.mark.get_or_insert(mark) != mark => {
                Err(format!("{} has another decimal mark than the numbers before it; use one throughout", shown(field)))
            }
            _ => Ok(value),
        }
    }
}

impl Columns {
    fn named(fields: &[&str]) -> Option<Self> {
        // Spaces part `r (mm)` into a name and a unit.
        let names = fields.iter().filter(|field| !field.starts_with(['(', '[']));
        let names: Vec<String> =
            names.map(|field| field.to_lowercase().chars().take_while(|c| c.is_alphabetic()).collect()).collect();
        let find = |wanted: &[&str]| wanted.iter().find_map(|wanted| names.iter().position(|name| name == wanted));
        let (radius, diameter) = (find(&["r", "radius", "x"]), find(&["d", "diameter"]));
        let height = find(&["y", "height", "h", "z"])?;
        Some(Self { radius: radius.or(diameter)?, height, count: names.len(), is_diameter: radius.is_none() })
    }
}

/// A line's fields, unquoted and without empty ones at its end.
fn fields(line: &str) -> Vec<&str> {
    let (line, padding) = (line.trim_matches(' '), |c: char| c.is_whitespace() || c == '"' || c == '\'');
    let has_spaces_between = line.split_whitespace().count() > 1
        && line.split_whitespace().all(|word| !word.starts_with(',') && !word.ends_with(','))
        && (!line.contains(',') || line.split_whitespace().all(|word| decimal(word).is_some()));
    let mut fields: Vec<&str> = match [';', '|', '\t'].into_iter().find(|&mark| line.trim_end().contains(mark)) {
        Some('\t') if line.contains(",\t") => line.split(',').collect(),
        Some('\t') => line.split('\t').filter(|field| !field.is_empty()).collect(),
        Some(mark) => line.split(mark).collect(),
        None if has_spaces_between => line.split_whitespace().collect(),
        None => {
            let mut is_quoted = false;
            let separates = |c: char| {
                is_quoted ^= c == '"';
                c == ',' && !is_quoted
            };
            line.split(separates).collect()
        }
    };
    fields.iter_mut().for_each(|field| *field = field.trim_matches(padding));
    while fields.pop_if(|field| field.is_empty()).is_some() {}
    fields
}

fn decimal(field: &str) -> Option<f64> {
    field.replace(',', ".").parse().ok()
}

fn shown(text: &str) -> String {
    format!("`{}`", printable(&text.trim().chars().take(40).collect::<String>()))
}
