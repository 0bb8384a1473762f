//! The objects, colours and build items in one model part.

use std::collections::HashMap;
use std::io::Read;

use glam::{DAffine3, DVec3, Vec2};

use super::package::part_name;
use super::xml::{self, Rest, Tag};
use super::{CORE, MATERIALS, PRODUCTION, TILE_STYLES};
use crate::Error;
use crate::formats::distinct::Distinct;
use crate::formats::draft::{self, Draft, colors::UNSTATED, no_such_vertex};
use crate::formats::scene::{self, NO_MATERIAL, Placed};
use crate::formats::words::{Words, quoted};
use crate::image::Wrap;
use crate::math::Color;
use crate::model::{Material, Model};

const PLAIN_VERTEX: [&[u8]; 3] = [b"<vertex x=\"", b"\" y=\"", b"\" z=\""];
const PLAIN_TRIANGLE: [&[u8]; 3] = [b"<triangle v1=\"", b"\" v2=\"", b"\" v3=\""];

/// What all the parts of a package add up to.
#[derive(Default)]
pub struct Contents {
    pub part_names: Distinct<String>,
    /// Each object that is defined or referred to: the index of its part, and its id there.
    pub ids: Distinct<(u32, u32)>,
    /// By index in `ids`.
    pub objects: HashMap<usize, Object>,
    pub meshes: Vec<Model>,
    pub materials: Vec<Material>,
    /// For each material that has a texture: its index, the part with the picture, and how that wraps.
    pub textures: Vec<(usize, String, [Wrap; 2])>,
    pub warnings: Distinct<String>,
    counts: [usize; 4],
}

/// Translations and meshes are in the units of the object's own part.
#[derive(Clone, Default)]
pub struct Object {
    pub mesh: Option<usize>,
    pub components: Vec<Placed>,
    pub millimetres: f64,
    pub role: Role,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Role {
    #[default]
    Solid,
    /// It is taken out of the solids that are beside it in an assembly.
    Negative,
    /// A support, or a region with print settings of its own.
    Helper,
}

enum Group {
    Materials(Vec<u32>),
    Colors(Vec<[u8; 4]>),
    Picture(u32),
    Uvs(u32, Vec<Vec2>),
    Unread,
}

/// The object being read. Its tag gives the group and the entry for triangles that name none.
#[derive(Default)]
struct Open {
    number: usize,
    object: Object,
    default: [Option<u32>; 2],
    draft: Draft,
}

struct Part<'a> {
    contents: &'a mut Contents,
    index: u32,
    build: Object,
    groups: HashMap<u32, Group>,
    latest_group: u32,
    open: Option<Open>,
}

/// Adds the part with this index in `part_names` to `contents`, and returns its build as an object.
pub fn read(bytes: impl Read, index: usize, contents: &mut Contents) -> Result<Object, String> {
    let name = contents.part_names.items[index].clone();
    let build = Object { millimetres: 1.0, ..Object::default() };
    let mut part = Part { contents, index: index as u32, build, groups: HashMap::new(), latest_group: 0, open: None };
    xml::each_tag(bytes, &name, |tag, rest| part.tag(tag, rest))?;
    part.close_object().map_err(|cause| format!("in {}: {cause}", quoted(name)))?;
    Ok(part.build)
}

impl Object {
    /// Its components, placed in millimetres.
    pub fn placed(&self) -> impl Iterator<Item = Placed> {
        let in_millimetres = |local: DAffine3| DAffine3 { translation: local.translation * self.millimetres, ..local };
        self.components.iter().map(move |&(component, local)| (component, in_millimetres(local)))
    }

    /// From its mesh's units to millimetres.
    pub fn scale(&self) -> DAffine3 {
        DAffine3::from_scale(DVec3::splat(self.millimetres))
    }
}

impl Part<'_> {
    fn tag(&mut self, tag: &Tag, rest: &mut Rest<impl Read>) -> Result<(), String> {
        match (tag.name(), &mut self.open) {
            ("beamlattice", _) => self.warn("beam lattices are not read"),
            _ if tag.is_foreign => {}
            ("vertex", Some(open)) => {
                let mut next = Some(tag.numbers(["x", "y", "z"])?);
                while let Some(position) = next {
                    open.draft.vertices.push(DVec3::from(position), rest.offset);
                    next = rest.plain_tag(PLAIN_VERTEX, |text| fast_float2::parse_partial(text).ok());
                }
            }
            ("triangle", Some(open)) => {
                let [v1, v2, v3, properties @ ..] = tag.indices(["v1", "v2", "v3", "pid", "p1", "p2", "p3"])?;
                let (Some(a), Some(b), Some(c)) = (v1, v2, v3) else { return Err(tag.lacks("v1`, `v2` or `v3")) };
                open.triangle([a, b, c], properties, &self.groups)?;
                while let Some(corners) = rest.plain_tag(PLAIN_TRIANGLE, leading_index) {
                    open.triangle(corners, [None; 4], &self.groups)?;
                }
            }
            ("component", Some(open)) => open.object.components.push(reference(tag, self.index, self.contents)?),
            ("item", _) => self.build.components.push(reference(tag, self.index, self.contents)?),
            ("model", None) => self.build.millimetres = model_unit(tag)?,
            ("object", _) => {
                self.close_object()?;
                let number = self.contents.ids.number((self.index, tag.required_index("id")?)) as usize;
                let role = if matches!(&*tag.text("type")?, "other" | "support") { Role::Helper } else { Role::Solid };
                let object = Object { millimetres: self.build.millimetres, role, ..Object::default() };
                self.open = Some(Open { number, object, default: tag.indices(["pid", "pindex"])?, ..Open::default() });
            }
            _ => self.property(tag)?,
        }
        Ok(())
    }

    fn warn(&mut self, warning: &str) {
        self.contents.warnings.number(warning.into());
    }

    /// A group of materials, colours or places in a texture, or an entry in the latest one.
    fn property(&mut self, tag: &Tag) -> Result<(), String> {
        let materials = &mut self.contents.materials;
        let group = match (tag.name(), self.groups.get_mut(&self.latest_group)) {
            ("base", Some(Group::Materials(list))) => {
                list.push(materials.len() as u32);
                // CAD programs write an opacity of zero for solid parts, and nothing printed is invisible.
                let [r, g, b, a] = color(&tag.text("displaycolor")?)?;
                let color = Color::from_bytes([r, g, b, if a == 0 { 255 } else { a }]);
                materials.push(Material { name: tag.text("name")?, ..Material::colored(color) });
                return Ok(());
            }
            // Opacity counts only between the layers of a mixed material.
            ("color", Some(Group::Colors(list))) => {
                return color(&tag.text("color")?).map(|[r, g, b, _]| list.push([r, g, b, 255]));
            }
            ("tex2coord", Some(Group::Uvs(_, list))) => {
                return tag.numbers(["u", "v"]).map(|uv| list.push(draft::uv_from_bottom(uv.into())));
            }
            ("basematerials", _) => Group::Materials(Vec::new()),
            ("colorgroup", _) => Group::Colors(Vec::new()),
            ("texture2d", _) => {
                let wrap = tag.values(["tilestyleu", "tilestylev"])?.map(|style| {
                    let known = TILE_STYLES.iter().find(|(name, _)| Some(*name) == style.as_deref());
                    known.map_or(Wrap::Repeat, |(_, wrap)| *wrap)
                });
                self.contents.textures.push((materials.len(), tag.text("path")?, wrap));
                materials.push(Material::default());
                Group::Picture(materials.len() as u32 - 1)
            }
            ("texture2dgroup", _) => match self.groups.get(&tag.required_index("texid")?) {
                Some(&Group::Picture(material)) => Group::Uvs(material, Vec::new()),
                _ => return Err("a group of texture coordinates names no texture".into()),
            },
            ("compositematerials" | "multiproperties", _) => {
                self.warn("mixed and layered materials are shown without their colours");
                Group::Unread
            }
            _ => return Ok(()),
        };
        self.latest_group = tag.required_index("id")?;
        self.groups.insert(self.latest_group, group);
        Ok(())
    }

    fn close_object(&mut self) -> Result<(), String> {
        let Some(Open { number, mut object, draft, .. }) = self.open.take() else { return Ok(()) };
        if !draft.triangles.is_empty() {
            let mesh = draft.finish(|offset, cause| Error::invalid(format!("{cause} (before byte {offset})")));
            let mesh = mesh.map_err(|cause| cause.to_string())?;
            scene::tally(&mut self.contents.counts, &mesh, 1)?;
            object.mesh = Some(self.contents.meshes.len());
            self.contents.meshes.push(mesh);
        }
        let earlier = self.contents.objects.insert(number, object);
        earlier.map_or(Ok(()), |_| Err(format!("two objects have the id {}", self.contents.ids.items[number].1)))
    }
}

impl Open {
    /// The four numbers after the corners are its group, and each corner's entry there.
    #[inline]
    fn triangle(
        &mut self,
        [a, b, c]: [u32; 3],
        [group, p1, p2, p3]: [Option<u32>; 4],
        groups: &HashMap<u32, Group>,
    ) -> Result<(), String> {
        let draft = &mut self.draft;
        let (before, last) = (draft.triangles.len(), a.max(b).max(c));
        if last as usize >= draft.vertices.count() {
            return Err(no_such_vertex(last, draft.vertices.count()));
        }
        draft.triangles.push([a, b, c]);

        let (id, entries) = match (p1, p2.zip(p3), self.default) {
            (Some(p1), Some((p2, p3)), [default, _]) => (group.or(default), [p1, p2, p3]),
            (Some(p1), None, [default, _]) => (group.or(default), [p1; 3]),
            (None, _, [default, entry]) => (default, [entry.unwrap_or(0); 3]),
        };
        let Some(id) = id else { return Ok(()) };
        let missing = || format!("a triangle names an entry of group {id} that there is not");
        let material = match groups.get(&id).ok_or_else(missing)? {
            Group::Materials(list) => pick(list, entries).ok_or_else(missing)?[0],
            Group::Colors(list) => {
                draft.corner_colors.resize(3 * before, UNSTATED);
                draft.corner_colors.extend(pick(list, entries).ok_or_else(missing)?.map(|color| color.map(u16::from)));
                return Ok(());
            }
            Group::Uvs(material, list) => {
                draft.corner_uvs.resize(3 * before, Vec2::ZERO);
                draft.corner_uvs.extend(pick(list, entries).ok_or_else(missing)?);
                *material
            }
            Group::Picture(_) | Group::Unread => return Ok(()),
        };
        draft.face_materials.resize(before, NO_MATERIAL);
        draft.face_materials.push(material);
        Ok(())
    }
}

#[inline]
fn leading_index(text: &[u8]) -> Option<(u32, usize)> {
    let mut words = Words::new(text, 0);
    Some((words.digits()?.try_into().ok()?, words.offset() as usize))
}

fn pick<T: Copy>(list: &[T], [a, b, c]: [u32; 3]) -> Option<[T; 3]> {
    Some([*list.get(a as usize)?, *list.get(b as usize)?, *list.get(c as usize)?])
}

/// The object that a component or an item in `part` names, and where it puts it.
fn reference(tag: &Tag, part: u32, contents: &mut Contents) -> Result<Placed, String> {
    let path = tag.text("path")?;
    let part = if path.is_empty() { part } else { contents.part_names.number(part_name(&path)) };
    let numbers: Vec<f64> = tag.text("transform")?.split_whitespace().map(xml::number).collect::<Result<_, _>>()?;
    // 3MF multiplies row vectors, so its rows are the usual columns.
    let transform = match numbers.as_slice().try_into() {
        Ok(columns) => DAffine3::from_cols_array(columns),
        Err(_) if numbers.is_empty() => DAffine3::IDENTITY,
        Err(_) => return Err("a transform should be 12 numbers".into()),
    };
    Ok((contents.ids.number((part, tag.required_index("objectid")?)) as usize, transform))
}

/// Checks that the model needs nothing that torno lacks, and returns its unit in millimetres.
fn model_unit(tag: &Tag) -> Result<f64, String> {
    for prefix in tag.text("requiredextensions")?.split_whitespace().collect::<std::collections::BTreeSet<_>>() {
        let namespace = tag.text(&format!("xmlns:{prefix}"))?;
        if ![CORE, MATERIALS, PRODUCTION].contains(&namespace.as_str()) {
            return Err(format!("it needs the extension {}, which torno does not read", quoted(namespace)));
        }
    }
    Ok(match tag.text("unit")?.trim().to_ascii_lowercase().as_str() {
        "micron" => 0.001,
        "millimeter" | "" => 1.0,
        "centimeter" => 10.0,
        "inch" => 25.4,
        "foot" => 304.8,
        "meter" => 1000.0,
        other => return Err(format!("{} is not one of 3MF's units", quoted(other))),
    })
}

/// `#RRGGBB` or `#RRGGBBAA`.
fn color(text: &str) -> Result<[u8; 4], String> {
    let digits = text.trim().trim_start_matches('#');
    match (digits.len(), u32::from_str_radix(digits, 16)) {
        (6, Ok(rgb)) => Ok((rgb << 8 | 0xff).to_be_bytes()),
        (8, Ok(rgba)) => Ok(rgba.to_be_bytes()),
        _ => Err(format!("{} is not a colour", quoted(text))),
    }
}
