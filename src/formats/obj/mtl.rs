//! Reading MTL files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::{DVec2, DVec3, Vec2, Vec3};

use crate::formats::distinct::Distinct;
use crate::formats::draft;
use crate::formats::side_files::{self, NamedTexture};
use crate::formats::words::{BYTE_ORDER_MARK, Words, quoted};
use crate::image::Wrap;
use crate::math::Color;
use crate::mesh::reindex;
use crate::model::{Material, Model};

/// The scale and offset of a texture, for coordinates that start at the top.
pub type Placement = [Vec2; 2];

const AS_IT_IS: Placement = [Vec2::ONE, Vec2::ZERO];

/// A material as a file states it.
#[derive(Clone, Default)]
struct Entry {
    stated: tobj::Material,
    texture: Option<NamedTexture>,
    placement: Option<Placement>,
}

/// Gives `model` a material for each of `names`, if `libraries` define any of them, and returns their placements.
pub fn load(from: &Path, libraries: &[Vec<u8>], names: &[&[u8]], model: &mut Model) -> Vec<Placement> {
    let mut paths = Distinct::default();
    let mut all_found = !libraries.is_empty();
    for line in libraries.iter().filter(|line| !line.is_empty()) {
        for found in find_libraries(from, &String::from_utf8_lossy(line)) {
            match found {
                Ok(path) => drop(paths.number(path)),
                Err(name) => {
                    all_found = false;
                    model.warnings.push(format!("the material file {} is missing", quoted(name)));
                }
            }
        }
    }
    let mut defined = HashMap::new();
    for path in paths.items {
        let fault = side_files::read(&path).and_then(|text| parse(&text, &path, &mut defined)).err();
        model.warnings.extend(fault.map(|fault| crate::printable(&fault.to_string())));
        model.files.push(path);
    }

    let entries: Vec<Option<&Entry>> = names.iter().map(|&name| defined.get(name)).collect();
    // Blender writes these two names for a face with no material.
    let undefined =
        |(name, entry): &(&&[u8], &Option<_>)| entry.is_none() && !matches!(**name, b"" | b"None" | b"(null)");
    if let Some((name, _)) = names.iter().zip(&entries).find(undefined).filter(|_| all_found) {
        model.warnings.push(format!("no material file defines {}", quoted(name)));
    }
    if entries.iter().all(Option::is_none) {
        return Vec::new();
    }
    let wanted: Vec<_> = entries.iter().map(|&entry| entry?.texture.clone()).collect();
    let textures = side_files::load_textures(&wanted, model);
    for ((name, entry), texture) in names.iter().zip(&entries).zip(textures) {
        let name = String::from_utf8_lossy(name).into_owned();
        model.materials.push(Material { name, texture, ..entry.map(Entry::material).unwrap_or_default() });
    }
    if model.materials.iter().all(|material| material.diffuse.a == 0.0) {
        model.warnings.push("every material is invisible (`d 0`), so all are shown as opaque".into());
        model.materials.iter_mut().for_each(|material| (material.diffuse.a, material.ambient.a) = (1.0, 1.0));
    }
    entries.iter().map(|entry| entry.and_then(|entry| entry.placement).unwrap_or(AS_IT_IS)).collect()
}

/// The files on one `mtllib` line, where a space may part two names or be part of one.
fn find_libraries(from: &Path, line: &str) -> Vec<Result<PathBuf, String>> {
    if let Some(path) = side_files::find(from, line) {
        return vec![Ok(path)];
    }
    let (mut names, mut name) = (Vec::new(), String::new());
    for word in line.split_inclusive([' ', '\t']) {
        name.push_str(word);
        if word.trim_end().trim_end_matches('"').to_ascii_lowercase().ends_with(".mtl") {
            names.push(std::mem::take(&mut name));
        }
    }
    names.extend(Some(name).filter(|name| !name.is_empty()));
    names.iter().map(|name| side_files::find(from, name.trim()).ok_or_else(|| name.trim().to_owned())).collect()
}

/// Adds a file's materials to those `defined`. Lines that make no sense are skipped, and the first is the error.
///
/// tobj gives up at a decimal comma or a name that is not UTF-8, and panics at `Kd 0.5`, so it gets a tidied copy.
fn parse(text: &[u8], path: &Path, defined: &mut HashMap<Vec<u8>, Entry>) -> crate::Result<()> {
    let mut words = Words::new(text, 0);
    words.eat(BYTE_ORDER_MARK);
    let (mut names, mut tidied, mut fault) = (Vec::new(), String::new(), None);
    while words.find_word() {
        let (offset, keyword) = (words.offset() as usize, words.word().to_ascii_lowercase());
        if keyword == b"newmtl" {
            names.push(words.name());
            tidied += "newmtl next\n";
        } else if !names.is_empty() {
            match tidy(&keyword, words) {
                Ok(statement) => tidied.extend([&statement, "\n"]),
                Err(cause) => _ = fault.get_or_insert((offset, cause)),
            }
        }
        words.next_line();
    }
    let (materials, _) = tobj::load_mtl_buf(&mut tidied.as_bytes()).map_err(|cause| crate::Error::file(path, cause))?;
    for (name, stated) in names.into_iter().zip(materials) {
        let mut entry = Entry { stated, ..Entry::default() };
        if let Some(map) = entry.stated.diffuse_texture.take() {
            entry.set_texture(Words::new(map.as_bytes(), 0), path);
        }
        defined.entry(name.to_vec()).or_insert(entry);
    }
    fault.map_or(Ok(()), |(offset, cause)| {
        Err(crate::Error::line(path, 1 + memchr::memchr_iter(b'\n', &text[..offset]).count() as u64, cause))
    })
}

/// A statement as tobj can read it, or nothing for one that torno has no use for.
fn tidy(keyword: &[u8], mut words: Words) -> Result<String, String> {
    Ok(match keyword {
        [b'k', kind @ (b'd' | b's' | b'e')] => {
            let Color { r, g, b, .. } = color(words)?;
            format!("K{} {r} {g} {b}", char::from(*kind))
        }
        b"ns" => format!("Ns {}", finite(&mut words)?.clamp(0.0, 128.0)),
        b"d" => {
            words.more();
            words.eat(b"-halo");
            format!("d {}", finite(&mut words)?)
        }
        b"tr" => format!("Tr {}", finite(&mut words)?),
        b"illum" => format!("illum {}", finite(&mut words)? as u8),
        b"map_ke" => "map_Ke".into(),
        b"map_kd" => match String::from_utf8_lossy(words.name()).trim() {
            "" => String::new(),
            map => format!("map_Kd {map}"),
        },
        _ => String::new(),
    })
}

impl Entry {
    fn set_texture(&mut self, mut words: Words, file: &Path) {
        let (mut scale, mut offset, mut wrap) = (DVec3::ONE, DVec3::ZERO, Wrap::Repeat);
        let numbers = |words: &mut Words, values: &mut [f64]| {
            for value in values {
                let mut ahead = *words;
                let Some(number) = ahead.number().ok().filter(|_| ahead.more()) else { break };
                (*value, *words) = (number, ahead);
            }
        };
        loop {
            let mut ahead = words;
            match ahead.word() {
                b"-s" => numbers(&mut ahead, scale.as_mut()),
                b"-o" => numbers(&mut ahead, offset.as_mut()),
                b"-t" => numbers(&mut ahead, &mut [0.0; 3]),
                b"-mm" => numbers(&mut ahead, &mut [0.0; 2]),
                b"-clamp" => wrap = if ahead.word() == b"on" { Wrap::Clamp } else { Wrap::Repeat },
                b"-blendu" | b"-blendv" | b"-bm" | b"-boost" | b"-cc" | b"-colorspace" | b"-imfchan" | b"-texres"
                | b"-type" => drop(ahead.word()),
                _ => break,
            }
            words = ahead;
        }
        let name = String::from_utf8_lossy(words.name()).into_owned();
        self.texture = (!name.is_empty()).then(|| NamedTexture { from: file.into(), name, wrap });
        let top_left = draft::uv_from_bottom(offset.truncate() + DVec2::new(0.0, scale.y));
        self.placement = Some([scale.truncate().as_vec2(), top_left]);
    }

    fn material(&self) -> Material {
        let Self { stated, .. } = self;
        let [diffuse, specular, emission] =
            [stated.diffuse, stated.specular, stated.emissive].map(|rgb| Some(Color::from(Vec3::from(rgb?))));
        let transparency = stated.unknown_param.get("Tr").and_then(|clear| clear.parse::<f32>().ok());
        let diffuse = match diffuse {
            // Maya writes black beside a texture.
            None | Some(Color::BLACK) if self.texture.is_some() => Color::WHITE,
            stated => stated.unwrap_or(Color::gray(0.8)),
        };
        // Some exporters write `Tr 1` for opaque; none means by it that the surface is not there.
        let opacity = stated.dissolve.or(transparency.filter(|&clear| clear < 1.0).map(|clear| 1.0 - clear));
        let mut material = Material::colored(diffuse.with_alpha(opacity.unwrap_or(1.0).clamp(0.0, 1.0)));
        material.shininess = stated.shininess.unwrap_or(material.shininess);
        // With no exponent, a highlight would whiten the whole surface.
        let matte = stated.illumination_model.is_some_and(|model| model < 2) || material.shininess < 1.0;
        material.specular = if matte { Color::BLACK } else { specular.unwrap_or(material.specular) };
        // A map makes it glow only in places.
        material.emission = emission.filter(|_| !stated.unknown_param.contains_key("map_Ke")).unwrap_or(Color::BLACK);
        material
    }
}

fn finite(words: &mut Words) -> Result<f32, String> {
    Some(words.number()? as f32).filter(|value| value.is_finite()).ok_or_else(|| "a number is not finite".into())
}

/// Three numbers, or one for a grey.
fn color(mut words: Words) -> Result<Color, String> {
    let red = finite(&mut words)?;
    let rgb = if words.more() { Vec3::new(red, finite(&mut words)?, finite(&mut words)?) } else { Vec3::splat(red) };
    Ok((rgb.max(Vec3::ZERO) / rgb.max_element().max(1.0)).into())
}

/// Moves the texture coordinates of each material's faces as its placement says.
pub fn place_textures(model: &mut Model, placements: &[Placement]) {
    if model.mesh.uvs.is_empty() || placements.iter().all(|placement| *placement == AS_IT_IS) {
        return;
    }
    let marks: Vec<u32> = model.face_materials.iter().flat_map(|&material| [material; 3]).collect();
    let keys = reindex::split(&mut model.mesh, [&marks, &[]]);
    for (uv, [_, material, _]) in model.mesh.uvs.iter_mut().zip(keys) {
        let [scale, offset] = *placements.get(material as usize).unwrap_or(&AS_IT_IS);
        *uv = Some(*uv * scale + offset).filter(|uv| uv.is_finite()).unwrap_or_default();
    }
}
