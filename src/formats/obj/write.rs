//! Writing OBJ files, with an MTL file and PNG textures beside them.

use std::collections::HashSet;
use std::fmt::Write as _;
use std::io::Read;
use std::io::{self, Write};
use std::path::Path;

use glam::DVec3;

use crate::formats::looks;
use crate::formats::sink::{self, FACES, Row, Sink, VERTICES};
use crate::image::Wrap;
use crate::math::Color;
use crate::mesh::weld::{Welded, weld};
use crate::model::Model;
use crate::output::{Staged, refuse_input};
use crate::{Error, Progress, Result};

pub fn write(model: &Model, path: &Path, progress: &Progress) -> Result<()> {
    refuse_input(path, &model.files)?;
    let mut staged = Vec::new();
    let mut side_file = |suffix: &str, bytes: &[u8]| {
        let name = free_name(path, suffix, model);
        staged.push(Staged::new(&path.with_file_name(&name), &model.files, |file| file.write_all(bytes))?);
        Ok::<_, Error>(name)
    };
    let names = material_names(model);
    let (textures, texture_numbers) = looks::textures(&model.materials, &model.mesh);
    let mut maps = Vec::new();
    for (index, png) in looks::pngs(&textures).map_err(Error::io(path))?.iter().enumerate() {
        let clamp = if textures[index].wrap() == [Wrap::Clamp; 2] { "-clamp on " } else { "" };
        maps.push(format!("map_Kd {clamp}{}\n", side_file(&format!(".texture{}.png", index + 1), png)?));
    }
    let mut library = String::new();
    for ((material, name), texture) in model.materials.iter().zip(&names).zip(texture_numbers) {
        let [ka, kd, ks, ke] = [material.ambient, material.diffuse, material.specular, material.emission]
            .map(|Color { r, g, b, .. }| format!("{r} {g} {b}"));
        let (ns, d, map) = (material.shininess, material.diffuse.a, texture.map_or("", |number| &maps[number]));
        writeln!(library, "newmtl {name}\nKa {ka}\nKd {kd}\nKs {ks}\nKe {ke}\nNs {ns}\nd {d}\nillum 2\n{map}").ok();
    }
    let header = match names.is_empty() {
        true => String::new(),
        false => format!("mtllib {}\n", side_file(".mtl", library.as_bytes())?),
    };
    staged.push(Staged::new(path, &model.files, |to| geometry(model, &header, &names, Sink { to, progress }))?);
    staged.into_iter().try_for_each(Staged::commit)
}

/// Text with nothing that would end a name, or start a comment or another line.
fn plain(text: &str, spaces: bool) -> String {
    text.replace(|c: char| c.is_control() || "#\\\"".contains(c) || c.is_whitespace() && !(spaces && c == ' '), "_")
}

/// The name of a file beside `path` that is none of the model's own.
fn free_name(path: &Path, suffix: &str, model: &Model) -> String {
    let stem = plain(path.file_stem().unwrap_or_default().to_string_lossy().trim(), true);
    let mut name = format!("{stem}{suffix}");
    for number in 2.. {
        let side_file = path.with_file_name(&name);
        if refuse_input(&side_file, &model.files).is_ok() && (!side_file.exists() || belongs_to(path, &name)) {
            break;
        }
        name = format!("{stem}.{number}{suffix}");
    }
    name
}

fn material_names(model: &Model) -> Vec<String> {
    let mut taken = HashSet::new();
    let names = model.materials.iter().zip(1..).map(|(material, number)| {
        let mut name =
            if material.name.is_empty() { format!("material{number}") } else { plain(&material.name, false) };
        while !taken.insert(name.clone()) {
            name = format!("{name}.{number}");
        }
        name
    });
    names.collect()
}

fn geometry(model: &Model, header: &str, materials: &[String], mut sink: Sink) -> io::Result<()> {
    let mesh = &model.mesh;
    let (has_uvs, has_normals) = (!mesh.uvs.is_empty(), !mesh.normals.is_empty());
    // Vertices that were split for a seam or a crease are joined, so that other programs see one surface.
    let welded = (mesh.colors.is_empty() && (has_uvs || has_normals)).then(|| weld(&mesh.positions));
    let number = |vertex: u32| 1 + welded.as_ref().map_or(vertex, |Welded { index, .. }| index[vertex as usize]);
    let opaque = mesh.colors.iter().all(|color| color[3] == 255);
    // Four decimals tell all 256 levels apart.
    let levels: Vec<String> = (0..=255).map(|level| format!(" {}", (level as f32 / 0.0255).round() / 1e4)).collect();

    sink.put(header)?;
    sink.rows(
        VERTICES,
        welded.as_ref().map_or(&mesh.positions, |welded| &welded.positions),
        |row, index, &position| {
            match model.origin {
                DVec3::ZERO => row.put("v").numbers(position.to_array()),
                _ => row.put("v").numbers(sink::true_position(model, position).to_array()),
            };
            for &level in mesh.colors.get(index).map_or(&[][..], |color| &color[..if opaque { 3 } else { 4 }]) {
                row.put(&levels[usize::from(level)]);
            }
            row.put("\n");
        },
    )?;
    sink.rows(VERTICES, &mesh.uvs, |row, _, uv| _ = row.put("vt").numbers([uv.x, 1.0 - uv.y]).put("\n"))?;
    sink.rows(VERTICES, &mesh.normals, |row, _, normal| _ = row.put("vn").numbers(normal.to_array()).put("\n"))?;

    sink.rows(FACES, &mesh.triangles, |row, index, triangle| {
        if let Some(&material) = model.face_materials.get(index)
            && (index == 0 || model.face_materials[index - 1] != material)
        {
            row.put("usemtl ").put(&materials[material as usize]).put("\n");
        }
        let with_normals =
            has_normals && triangle.iter().any(|&vertex| mesh.normals[vertex as usize] != glam::Vec3::ZERO);
        row.put("f");
        for &vertex in triangle {
            row.put(" ").integer(number(vertex));
            if has_uvs {
                row.put("/").integer(vertex + 1);
            }
            if with_normals {
                row.put(if has_uvs { "/" } else { "//" }).integer(vertex + 1);
            }
        }
        row.put("\n");
    })?;
    let element = |row: &mut Row, keyword: &str, vertices: &[u32]| {
        vertices.iter().fold(row.put(keyword), |row, &vertex| row.put(" ").integer(number(vertex))).put("\n");
    };
    sink.rows(FACES, &mesh.lines, |row, _, line| element(row, "l", line))?;
    sink.rows(FACES, &mesh.points, |row, _, &point| element(row, "p", &[point]))
}

/// Whether the OBJ file that is being replaced names this file, itself or in its materials.
fn belongs_to(obj: &Path, name: &str) -> bool {
    let start = |path: &Path| {
        let mut bytes = Vec::new();
        if path.is_file() {
            std::fs::File::open(path).and_then(|file| file.take(1 << 20).read_to_end(&mut bytes)).ok();
        }
        String::from_utf8_lossy(&bytes).into_owned()
    };
    let names_it = |text: &str| {
        text.lines().any(|line| line.trim_end().strip_suffix(name).is_some_and(|rest| rest.ends_with(' ')))
    };
    let header = start(obj);
    let library = header.lines().find_map(|line| line.strip_prefix("mtllib "));
    library.is_some_and(|library| library.trim() == name || names_it(&start(&obj.with_file_name(library.trim()))))
}
