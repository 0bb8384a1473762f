//! Joining and subtracting solids, with Manifold.
//!
//! Its fast engine takes solids that do not cross themselves; the rest go to its exact one, after Zhou, Grinspun,
//! Zorin and Jacobson, "Mesh arrangements for solid geometry" (2016).

use std::ops::Range;

use glam::{Vec2, Vec3, Vec4};
use manifold_rust::manifold::Manifold;
use manifold_rust::types::{self, BooleanEngine, MeshGL, OpType};

use super::look::{Attributes, Look};
use super::surface::Surface;
use super::{Operand, Outcome, repair};
use crate::mesh::Mesh;
use crate::mesh::weld::weld;
use crate::model::Model;
use crate::model::report::Report;
use crate::{Error, Progress, Result};

pub(super) fn combine(model: &mut Model, operand: &Operand, operation: OpType, progress: &Progress) -> Result<Outcome> {
    let report = Report::of(model);
    if !report.printable {
        return Err(Error::invalid(format!("the model is not a solid: {}; use --repair first", report.faults())));
    }
    operand.model.check()?;
    let mut other = Model::clone(&operand.model);
    // The command line has no way to repair an operand, so it is done here.
    let mut said = Vec::new();
    if !Report::of(&other).printable {
        let Outcome { said: mended, fell_short } = repair::repair(&mut other, progress);
        if fell_short {
            return Err(Error::file(&operand.path, mended.unwrap_or_default()));
        }
        said.extend(mended.map(|mended| format!("{}: {mended}", crate::printable(&operand.path.to_string_lossy()))));
    }
    if operation == OpType::Subtract {
        // What is left of its surface faces the other way.
        other.mesh.normals.iter_mut().for_each(|normal| *normal = -*normal);
        (other.mesh.lines, other.mesh.points) = Default::default();
    }

    progress.stage(if operation == OpType::Add { "Adding" } else { "Subtracting" }, 0);
    let mut both = model.clone();
    both.join(other);
    both.check()?;
    let (vertices, faces) = (model.mesh.positions.len(), model.mesh.triangles.len());
    let (first, second) = rayon::join(
        || import(&both, 0..vertices, 0..faces),
        || import(&both, vertices..both.mesh.positions.len(), faces..both.mesh.triangles.len()),
    );
    let result = first.boolean_with_engine(&second, operation, BooleanEngine::Auto);
    if let Some(fault) =
        [&first, &second, &result].iter().map(|solid| solid.status()).find(|&status| status != types::Error::NoError)
    {
        return Err(Error::file(&operand.path, format!("it could not be combined with the model ({fault:?})")));
    }

    let mut surface = export(&result, &both);
    repair::settle(&mut surface);
    if surface.triangles.is_empty() {
        return Err(Error::file(&operand.path, "taking it away would leave nothing of the model"));
    }
    surface.store(&mut both);
    let after = Report::of(&both);
    if !after.printable {
        return Err(Error::file(&operand.path, format!("the result would not be a solid: {}", after.faults())));
    }
    // A cavity is no piece of its own.
    let pieces = surface.shells(&surface.edges()).list.iter().filter(|shell| shell.volume > 0.0).count();
    if pieces > if operation == OpType::Add { 1 } else { report.parts } {
        said.push(format!("the result is in {pieces} separate pieces"));
    } else if operation == OpType::Subtract && result.volume() >= first.volume() * (1.0 - 1e-9) {
        said.push("nothing was taken away: the two do not overlap".into());
    }
    *model = both;
    Ok(Outcome { said: (!said.is_empty()).then(|| said.join("; ")), fell_short: false })
}

/// Part of a model as a solid. Looks ride as vertex properties, and materials as face numbers.
fn import(model: &Model, vertices: Range<usize>, faces: Range<usize>) -> Manifold {
    let (mesh, has) = (&model.mesh, Attributes::of(&model.mesh));
    let mut solid = MeshGL { num_prop: if has.any() { 12 } else { 3 }, ..MeshGL::default() };
    let mut firsts = Vec::new();
    for (own, &place) in (0..).zip(&weld(&mesh.positions[vertices.clone()]).index) {
        let vertex = vertices.start + own as usize;
        solid.vert_properties.extend(mesh.positions[vertex].to_array());
        if has.any() {
            let look = Look::of(mesh, vertex);
            solid.vert_properties.extend(look.normal.to_array());
            solid.vert_properties.extend(look.channels().to_array());
            solid.vert_properties.extend(look.uv.to_array());
        }
        // Places are numbered in order of first appearance.
        if let Some(&first) = firsts.get(place as usize) {
            solid.merge_from_vert.push(own);
            solid.merge_to_vert.push(first);
        } else {
            firsts.push(own);
        }
    }
    solid.tri_verts = mesh.triangles[faces.clone()].as_flattened().iter().map(|i| i - vertices.start as u32).collect();
    solid.face_id = model.face_materials.get(faces).unwrap_or_default().to_vec();
    Manifold::from_mesh_gl_robust(&solid)
}

/// A solid's triangles, with the lines and points of the model that it came from.
fn export(solid: &Manifold, source: &Model) -> Surface {
    let (solid, has) = (solid.get_mesh_gl(-1), Attributes::of(&source.mesh));
    let mut mesh = Mesh::new(Vec::new(), solid.tri_verts.as_chunks().0.to_vec());
    for vertex in solid.vert_properties.chunks_exact(solid.num_prop.max(3) as usize) {
        let look = vertex.get(3..12).map_or(Look::PLAIN, |look| {
            Look::from_parts(Vec3::from_slice(look), Vec4::from_slice(&look[3..]), Vec2::from_slice(&look[7..]))
        });
        has.push(&mut mesh, Vec3::from_slice(vertex), &look);
    }
    let mut copy = |vertex: u32| {
        has.push(&mut mesh, source.mesh.positions[vertex as usize], &Look::of(&source.mesh, vertex as usize))
    };
    let lines = source.mesh.lines.iter().map(|line| line.map(&mut copy)).collect();
    let points = source.mesh.points.iter().copied().map(copy).collect();
    let last = source.materials.len().saturating_sub(1) as u32;
    let materials: Vec<u32> = solid.face_id.iter().map(|&material| material.min(last)).collect();
    Surface::new(&Mesh { lines, points, ..mesh }, &materials)
}
