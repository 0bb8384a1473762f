//! What the rows of a PLY element mean.

use glam::{DVec2, DVec3, DVec4};

use super::header::{Element, Property};
use crate::formats::draft::polygons::fan;
use crate::formats::draft::{self, Draft, colors, vertex_index};
use crate::formats::scalar::Scalar;
use crate::formats::words::quoted;

// Where each known property goes in `Row::values`.
const POSITION: usize = 0;
const NORMAL: usize = 3;
const COLOR: usize = 6;
const UV: usize = 10;
const ENDS: usize = 12;
const TEXTURE: usize = 14;
const UNUSED: usize = 15;
// The same in `Row::lists`.
const CORNERS: usize = 0;
const CORNER_UVS: usize = 1;
const UNUSED_LIST: usize = 2;

/// The names that programs use, in the order of the places above.
const NAMES: [&[&str]; UNUSED] = [
    &["x"],
    &["y"],
    &["z"],
    &["nx", "normal_x"],
    &["ny", "normal_y"],
    &["nz", "normal_z"],
    &["red", "r", "diffuse_red"],
    &["green", "g", "diffuse_green"],
    &["blue", "b", "diffuse_blue"],
    &["alpha", "diffuse_alpha"],
    &["s", "u", "texture_u", "texture_s"],
    &["t", "v", "texture_v", "texture_t"],
    &["vertex1"],
    &["vertex2"],
    &["texnumber"],
];
const LIST_NAMES: [&[&str]; UNUSED_LIST] = [&["vertex_indices", "vertex_index"], &["texcoord"]];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Vertex,
    Face,
    Strips,
    Edge,
    Point,
    Other,
}

struct Column {
    scalar: Scalar,
    list: Option<Scalar>,
    place: usize,
}

pub struct Table {
    pub kind: Kind,
    pub count: usize,
    pub name: String,
    columns: Vec<Column>,
    /// Whether some column fills each place.
    has: [bool; UNUSED],
    color_scale: DVec4,
    /// The count of vertices in the file.
    pub vertices: usize,
}

/// The values of one row. Those that the file does not have stay NaN.
pub struct Row {
    values: [f64; UNUSED + 1],
    lists: [Vec<f64>; UNUSED_LIST + 1],
    corners: Vec<u32>,
}

impl Default for Row {
    fn default() -> Self {
        Self { values: [f64::NAN; UNUSED + 1], lists: Default::default(), corners: Vec::new() }
    }
}

impl Table {
    pub fn new(element: &Element, vertices: usize) -> Result<Self, String> {
        let column = |property: &Property| {
            let names = if property.list.is_some() { &LIST_NAMES[..] } else { &NAMES };
            let place = names.iter().position(|names| names.contains(&property.name.as_str())).unwrap_or(names.len());
            Column { scalar: property.scalar, list: property.list, place }
        };
        let columns: Vec<Column> = element.properties.iter().map(column).collect();
        let find = |place, list| columns.iter().find(|column| (column.place, column.list.is_some()) == (place, list));
        let has = std::array::from_fn(|place| find(place, false).is_some());
        let color_scale = [0, 1, 2, 3].map(|i| find(COLOR + i, false).map_or(1.0, |color| color.scalar.full_scale()));
        let has_corners = find(CORNERS, true).is_some();
        let (kind, complete, needs) = match element.name.as_str() {
            _ if element.count == 0 => (Kind::Other, true, ""),
            "vertex" => (Kind::Vertex, has[POSITION..NORMAL] == [true; 3], "x, y and z"),
            "face" => (Kind::Face, has_corners, "vertex_indices"),
            "tristrips" => (Kind::Strips, has_corners, "vertex_indices"),
            "edge" if has[ENDS] && has[ENDS + 1] => (Kind::Edge, true, ""),
            "point" if has[ENDS] => (Kind::Point, true, ""),
            _ => (Kind::Other, true, ""),
        };
        let name = quoted(&element.name);
        if !complete {
            return Err(format!("the {name} element needs {needs}"));
        }
        let count = if columns.is_empty() { 0 } else { element.count };
        Ok(Self { kind, count, name, columns, has, color_scale: DVec4::from(color_scale).recip(), vertices })
    }

    /// Whether a row is a one-byte count, then that many four-byte corners, and nothing else.
    pub fn is_plain_faces(&self) -> bool {
        let plain = |column: &Column| {
            column.list.is_some_and(|length| length.size() == 1) && matches!(column.scalar, Scalar::I32 | Scalar::U32)
        };
        self.kind == Kind::Face && matches!(&self.columns[..], [only] if plain(only))
    }

    /// Fills `row` from `next`, which gives a value of a type. None if the values run out, or a list's length is not one.
    #[inline(always)]
    pub fn fill(&self, row: &mut Row, mut next: impl FnMut(Scalar) -> Option<f64>) -> Option<()> {
        for column in &self.columns {
            let Some(length) = column.list else {
                row.values[column.place] = next(column.scalar)?;
                continue;
            };
            let (length, list) = (next(length)?, &mut row.lists[column.place]);
            list.clear();
            for _ in 0..Some(length as u32).filter(|&whole| f64::from(whole) == length)? {
                list.push(next(column.scalar)?);
            }
        }
        Some(())
    }

    /// Adds what a row holds, which was read at `offset`.
    #[inline(always)]
    pub fn add(&self, row: &mut Row, offset: u64, draft: &mut Draft) -> Result<(), String> {
        let values = &row.values;
        let color = || colors::raw(DVec4::from_slice(&values[COLOR..]) * self.color_scale);
        let has_color = self.has[COLOR] & self.has[COLOR + 1] & self.has[COLOR + 2];
        let index = |number: f64| vertex_index(number, self.vertices);
        match self.kind {
            Kind::Vertex => {
                draft.vertices.push(DVec3::from_slice(&values[POSITION..]), offset);
                if self.has[NORMAL] {
                    draft.normals.push(draft::unit_normal(DVec3::from_slice(&values[NORMAL..])));
                }
                if self.has[UV] & self.has[UV + 1] {
                    draft.uvs.push(draft::uv_from_bottom(DVec2::from_slice(&values[UV..])));
                }
                if has_color {
                    draft.colors.push(color());
                }
            }
            Kind::Face => {
                let first = draft.triangles.len();
                row.corners.clear();
                for &corner in &row.lists[CORNERS] {
                    row.corners.push(index(corner)?);
                }
                draft.add_face(&row.corners)?;
                if has_color {
                    draft.color_faces(first, color());
                }
                let uvs = row.lists[CORNER_UVS].as_chunks::<2>().0;
                if uvs.len() == row.corners.len() {
                    draft.corner_uvs.resize(3 * first, glam::Vec2::ZERO);
                    draft.corner_uvs.extend(fan(uvs).flatten().map(|uv| draft::uv_from_bottom(uv.into())));
                }
                if self.has[TEXTURE] {
                    let texture = if values[TEXTURE] >= 0.0 { values[TEXTURE] as u32 } else { u32::MAX };
                    draft.face_materials.resize(draft.triangles.len(), texture);
                }
            }
            Kind::Strips => {
                for strip in row.lists[CORNERS].split(|&corner| corner == -1.0) {
                    let corners = strip.iter().map(|&corner| index(corner)).collect::<Result<Vec<_>, _>>()?;
                    draft.triangles.extend(draft::polygons::strip(&corners));
                }
            }
            Kind::Edge => draft.lines.push([index(values[ENDS])?, index(values[ENDS + 1])?]),
            Kind::Point => draft.points.push(index(values[ENDS])?),
            Kind::Other => {}
        }
        Ok(())
    }
}
