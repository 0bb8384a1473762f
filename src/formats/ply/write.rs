//! Writing binary PLY files. Materials and textures become vertex colours, which every reader shows.

use std::io;

use glam::DVec3;

use crate::formats::looks;
use crate::formats::sink::{self, FACES, Sink, VERTICES};
use crate::mesh::{Mesh, reindex};
use crate::model::Model;

pub fn write(model: &Model, mut sink: Sink) -> io::Result<()> {
    let colored = (!model.face_materials.is_empty()).then(|| with_material_colors(model));
    let mesh = colored.as_ref().unwrap_or(&model.mesh);
    let far = model.origin != DVec3::ZERO;
    // Vertices with no faces or edges are taken for a point cloud anyway.
    let is_cloud = mesh.triangles.is_empty()
        && mesh.lines.is_empty()
        && mesh.points.iter().copied().eq(0..mesh.positions.len() as u32);
    let points = if is_cloud { &[][..] } else { &mesh.points };

    let mut header = String::from("ply\nformat binary_little_endian 1.0\n");
    for (element, count, kind, names) in [
        ("vertex", mesh.positions.len(), if far { "double" } else { "float" }, "x y z"),
        ("", mesh.normals.len(), "float", "nx ny nz"),
        ("", mesh.uvs.len(), "float", "s t"),
        ("", mesh.colors.len(), "uchar", "red green blue alpha"),
        ("face", mesh.triangles.len(), "list uchar int", "vertex_indices"),
        ("edge", mesh.lines.len(), "int", "vertex1 vertex2"),
        ("point", points.len(), "int", "vertex1"),
    ] {
        if count > 0 {
            header.extend((!element.is_empty()).then(|| format!("element {element} {count}\n")));
            header.extend(names.split(' ').map(|name| format!("property {kind} {name}\n")));
        }
    }
    sink.put(header + "end_header\n")?;

    sink.rows(VERTICES, &mesh.positions, |row, index, &position| {
        match far {
            true => row.put(sink::true_position(model, position).to_array().map(f64::to_le_bytes).as_flattened()),
            false => row.binary(position.to_array()),
        };
        if let Some(normal) = mesh.normals.get(index) {
            row.binary(normal.to_array());
        }
        if let Some(uv) = mesh.uvs.get(index) {
            row.binary([uv.x, 1.0 - uv.y]);
        }
        if let Some(color) = mesh.colors.get(index) {
            row.put(color);
        }
    })?;
    sink.rows(FACES, &mesh.triangles, |row, _, &triangle| _ = row.put([3]).indices(triangle))?;
    sink.rows(FACES, &mesh.lines, |row, _, &line| _ = row.indices(line))?;
    sink.rows(FACES, points, |row, _, &point| _ = row.indices([point]))
}

fn with_material_colors(model: &Model) -> Mesh {
    let mut mesh = model.mesh.clone();
    let keys = reindex::split(&mut mesh, [looks::corner_colors(model).as_flattened(), &[]]);
    let mut colors: Vec<[u8; 4]> = keys.iter().map(|key| key[1].to_le_bytes()).collect();
    for &vertex in mesh.lines.as_flattened().iter().chain(&mesh.points) {
        colors[vertex as usize] = *mesh.colors.get(vertex as usize).unwrap_or(&[255; 4]);
    }
    Mesh { colors, ..mesh }
}
