//! Writing 3MF packages: one object, welded, in millimetres.

use std::io::{self, Write};
use std::mem::ManuallyDrop;

use glam::{DVec3, Vec2, Vec3};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{CORE, MATERIALS, MODEL_PART, MODEL_RELATIONSHIP, RELATIONSHIPS_PART, TILE_STYLES};
use crate::formats::looks;
use crate::formats::sink::{FACES, Row, Sink, VERTICES};
use crate::image::Texture;
use crate::math::Color;
use crate::mesh::Mesh;
use crate::mesh::topology::{Edges, Flaws, flaws, is_collapsed, welded};
use crate::mesh::weld::{Key, number_keys};
use crate::model::{Material, Model};

const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
const CONTENT_TYPES: &str = r#"<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>
<Default Extension="png" ContentType="image/png"/>
</Types>"#;
const RELATIONSHIPS: &str = "http://schemas.openxmlformats.org/package/2006/relationships";
const TEXTURE_RELATIONSHIP: &str = "http://schemas.microsoft.com/3dmanufacturing/2013/01/3dtexture";

// Resource ids. Each texture takes two: that of its coordinates, then that of its picture.
const OBJECT: u32 = 1;
const BASE_MATERIALS: u32 = 2;
const COLORS: u32 = 3;
const FIRST_TEXTURE: u32 = 4;

pub fn write(model: &Model, sink: Sink) -> io::Result<()> {
    let materials: Vec<Material> = model.materials.iter().map(with_color_in_texture).collect();
    let (textures, texture_numbers) = looks::textures(&materials, &model.mesh);
    let properties = Properties::of(model, &texture_numbers, textures.len());
    // Dropped after an error, it would try to finish the archive and complain on standard error.
    let mut zip = ManuallyDrop::new(ZipWriter::new(sink.to));
    // Higher levels take several times as long, and save little more.
    let packed = SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Deflated).compression_level(Some(2));
    let mut add = |name: &str, bytes: &[u8], options| {
        zip.start_file(name, options)?;
        zip.write_all(bytes)
    };
    add("[Content_Types].xml", [DECLARATION, CONTENT_TYPES].concat().as_bytes(), packed)?;
    add(RELATIONSHIPS_PART, relationships(MODEL_RELATIONSHIP, [MODEL_PART.into()]).as_bytes(), packed)?;
    if !textures.is_empty() {
        let list = relationships(TEXTURE_RELATIONSHIP, (0..textures.len()).map(texture_part));
        add("3D/_rels/3dmodel.model.rels", list.as_bytes(), packed)?;
    }
    for (index, png) in looks::pngs(&textures)?.iter().enumerate() {
        add(&texture_part(index), png, SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored))?;
    }

    // Not every slicer reads ZIP64, so it is used only where rows at their longest would need it.
    let rows =
        model.mesh.positions.len() + model.mesh.triangles.len() + properties.groups.iter().map(Vec::len).sum::<usize>();
    zip.start_file(MODEL_PART, packed.large_file(rows as u64 * 128 > u64::from(u32::MAX)))?;
    let mut part = Sink { to: &mut *zip, progress: sink.progress };
    let namespaces = format!(r#"xmlns="{CORE}" xmlns:m="{MATERIALS}""#);
    part.put(format!("{DECLARATION}<model unit=\"millimeter\" xml:lang=\"en-US\" {namespaces}>\n<resources>\n"))?;
    properties.write(model, &textures, &mut part)?;
    write_object(model, &properties, &mut part)?;
    let transform = match model.origin {
        DVec3::ZERO => String::new(),
        far => format!(r#" transform="1 0 0 0 1 0 0 0 1 {} {} {}""#, far.x, far.y, far.z),
    };
    part.put(format!("</resources>\n<build>\n<item objectid=\"{OBJECT}\"{transform}/>\n</build>\n</model>\n"))?;
    Ok(ManuallyDrop::into_inner(zip).finish().map(drop)?)
}

/// A textured triangle has no colour beside its texture.
fn with_color_in_texture(material: &Material) -> Material {
    let tint = material.diffuse.with_alpha(1.0);
    let tinted = |texture: &Texture| {
        let pixel = |pixel| Color::from(Color::from_bytes(pixel).to_vec4() * tint.to_vec4()).to_bytes();
        Texture::new(texture.image().clone().map(pixel), texture.wrap())
    };
    let texture = material.texture.as_ref().map(|own| if tint == Color::WHITE { own.clone() } else { tinted(own) });
    Material { texture, ..material.clone() }
}

/// In 3MF a surface is closed only if its triangles share their vertices. But solids that touch must not share any.
fn surface(mesh: &Mesh) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let (positions, triangles) = welded(mesh);
    if positions.len() < mesh.positions.len() && is_closed_by_index(mesh) {
        return (mesh.positions.clone(), mesh.triangles.clone());
    }
    (positions, triangles)
}

/// Whether the object that would be written is closed, as 3MF wants.
pub fn is_closed(mesh: &Mesh) -> bool {
    is_closed_by_index(mesh) || flaws(mesh) == Flaws::default()
}

fn is_closed_by_index(mesh: &Mesh) -> bool {
    Edges::of(&mesh.triangles, mesh.positions.len()).is_watertight()
}

fn texture_part(index: usize) -> String {
    format!("3D/Textures/texture{}.png", index + 1)
}

fn relationships(kind: &str, targets: impl IntoIterator<Item = String>) -> String {
    let one = |(id, target)| format!("<Relationship Id=\"rel{id}\" Type=\"{kind}\" Target=\"/{target}\"/>\n");
    let list: String = targets.into_iter().enumerate().map(one).collect();
    format!("{DECLARATION}<Relationships xmlns=\"{RELATIONSHIPS}\">\n{list}</Relationships>\n")
}

fn write_object(model: &Model, properties: &Properties, part: &mut Sink<impl Write + Send>) -> io::Result<()> {
    let default = properties.corners.first().map(|[group, entry]| format!(r#" pid="{group}" pindex="{entry}""#));
    part.put(format!("<object id=\"{OBJECT}\" type=\"model\"{}>\n<mesh>\n<vertices>\n", default.unwrap_or_default()))?;
    let (positions, triangles) = surface(&model.mesh);
    if triangles.iter().copied().all(is_collapsed) {
        return Err(io::Error::other("there is nothing to write: no face has three corners apart"));
    }
    part.rows(VERTICES, &positions, |row, _, position| {
        row.put("<vertex x=\"").number(position.x).put("\" y=\"").number(position.y);
        row.put("\" z=\"").number(position.z).put("\"/>\n");
    })?;
    part.put("</vertices>\n<triangles>\n")?;
    part.rows(FACES, &triangles, |row, index, &[a, b, c]| {
        // The format forbids these, and they have no area.
        if is_collapsed([a, b, c]) {
            return;
        }
        row.put("<triangle v1=\"").integer(a).put("\" v2=\"").integer(b).put("\" v3=\"").integer(c);
        if let Some(&[[group, p1], [_, p2], [_, p3]]) = properties.corners.get(3 * index..3 * index + 3) {
            row.put("\" pid=\"").integer(group).put("\" p1=\"").integer(p1);
            if (p2, p3) != (p1, p1) {
                row.put("\" p2=\"").integer(p2).put("\" p3=\"").integer(p3);
            }
        }
        row.put("\"/>\n");
    })?;
    part.put("</triangles>\n</mesh>\n</object>\n")
}

/// A triangle has either a texture, or colours at its corners, or a material.
#[derive(Default)]
struct Properties {
    /// By id, the entries of each group: a material's index, a colour, or the bits of a place in a texture.
    groups: Vec<Vec<[u32; 2]>>,
    /// The group and the entry of each corner of each triangle. Empty for a model with no colour.
    corners: Vec<[u32; 2]>,
}

impl Properties {
    fn of(model: &Model, texture_numbers: &[Option<usize>], textures: usize) -> Self {
        let mesh = &model.mesh;
        if mesh.colors.is_empty() && model.face_materials.is_empty() {
            return Self::default();
        }
        let colors = if mesh.colors.is_empty() { Vec::new() } else { looks::corner_colors(model) };
        let key = |corner: usize| -> Key {
            let material = model.face_materials.get(corner / 3).copied();
            match (material.and_then(|material| texture_numbers[material as usize]), colors.get(corner / 3)) {
                (Some(texture), _) => {
                    let uv = mesh.uvs[mesh.triangles.as_flattened()[corner] as usize];
                    [FIRST_TEXTURE + 2 * texture as u32, uv.x.to_bits(), uv.y.to_bits()]
                }
                (None, Some(colors)) => [COLORS, colors[corner % 3], 0],
                (None, None) => [BASE_MATERIALS, material.unwrap_or(0), 0],
            }
        };
        let numbered = number_keys(3 * mesh.triangles.len(), 0, key);
        let mut groups = vec![Vec::new(); FIRST_TEXTURE as usize + 2 * textures];
        let enter = |&[group, a, b]: &Key| {
            groups[group as usize].push([a, b]);
            [group, groups[group as usize].len() as u32 - 1]
        };
        let entries: Vec<[u32; 2]> = numbered.keys.iter().map(enter).collect();
        Self { groups, corners: numbered.index.iter().map(|&key| entries[key as usize]).collect() }
    }

    fn write(&self, model: &Model, textures: &[&Texture], part: &mut Sink<impl Write + Send>) -> io::Result<()> {
        let hex = |color: [u8; 4]| format!("#{:08X}", u32::from_be_bytes(color));
        for (entries, id) in self.groups.iter().zip(0..).filter(|(entries, _)| !entries.is_empty()) {
            let mut group = |before: &str, tag: &str, more: &str, entry: &(dyn Fn(&mut Row, [u32; 2]) + Sync)| {
                part.put(format!("{before}<{tag} id=\"{id}\"{more}>\n"))?;
                part.rows("Writing colours", entries, |row, _, &values| entry(row, values))?;
                part.put(format!("</{tag}>\n"))
            };
            match id {
                BASE_MATERIALS => group("", "basematerials", "", &|row, [material, _]| {
                    let material = &model.materials[material as usize];
                    // XML has no way to write these.
                    let name =
                        material.name.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
                    row.put("<base name=\"").put(&*quick_xml::escape::escape(name));
                    row.put("\" displaycolor=\"").put(hex(material.diffuse.to_bytes())).put("\"/>\n");
                }),
                COLORS => group("", "m:colorgroup", "", &|row, [color, _]| {
                    row.put("<m:color color=\"").put(hex(color.to_le_bytes())).put("\"/>\n");
                }),
                _ => {
                    let index = (id - FIRST_TEXTURE) as usize / 2;
                    let picture = picture_tag(id + 1, index, textures[index]);
                    group(&picture, "m:texture2dgroup", &format!(" texid=\"{}\"", id + 1), &|row, bits| {
                        let uv = Vec2::from(bits.map(f32::from_bits));
                        row.put("<m:tex2coord u=\"").number(uv.x).put("\" v=\"").number(1.0 - uv.y).put("\"/>\n");
                    })
                }
            }?;
        }
        Ok(())
    }
}

fn picture_tag(id: u32, index: usize, texture: &Texture) -> String {
    let style = |wrap| TILE_STYLES.iter().find(|(_, known)| *known == wrap).map_or("wrap", |(name, _)| name);
    let (path, [across, down]) = (texture_part(index), texture.wrap().map(style));
    let tiling = format!(r#"tilestyleu="{across}" tilestylev="{down}""#);
    format!("<m:texture2d id=\"{id}\" path=\"/{path}\" contenttype=\"image/png\" {tiling}/>\n")
}
