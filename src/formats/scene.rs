//! Meshes placed by nested transforms, as in glTF and 3MF, made into one model.

use std::mem::take;

use glam::{DAffine3, DVec3};

use super::distinct::Distinct;
use super::limits;
use crate::model::{Material, Model};

/// Something by its index, and where it is put.
pub type Placed = (usize, DAffine3);

/// The index of the material for faces that have none. A scene's own follow it.
pub const NO_MATERIAL: u32 = 0;

/// Visits every use of every node, parents first. `visit` gets a node in the world, and lists its children within it.
pub fn walk(
    roots: Vec<Placed>,
    mut visit: impl FnMut(Placed, &mut Vec<Placed>) -> Result<(), String>,
) -> Result<(), String> {
    let (mut children, mut stack, mut count) = (roots, Vec::new(), 0);
    let (mut world_from_parent, mut depth) = (DAffine3::IDENTITY, 0);
    loop {
        count += children.len();
        limits::within(count, limits::INSTANCES, "or more placed objects")?;
        stack.extend(children.drain(..).rev().map(|(node, local)| (node, world_from_parent * local, depth + 1)));
        let Some((node, world_from_node, node_depth)) = stack.pop() else { return Ok(()) };
        if node_depth > limits::SCENE_DEPTH {
            return Err(format!("has objects in a loop, or nested past the limit of {} levels", limits::SCENE_DEPTH));
        }
        visit((node, world_from_node), &mut children)?;
        (world_from_parent, depth) = (world_from_node, node_depth);
    }
}

/// Adds `uses` of a part to counts of vertices, triangles, lines and points, which must stay within the limit.
pub fn tally(counts: &mut [usize; 4], part: &Model, uses: usize) -> Result<(), String> {
    let mesh = &part.mesh;
    let sizes = [mesh.positions.len(), mesh.triangles.len(), mesh.lines.len(), mesh.points.len()];
    counts.iter_mut().zip(sizes).for_each(|(count, size)| *count = count.saturating_add(size.saturating_mul(uses)));
    limits::elements(*counts)
}

/// One model of all the `instances` of `parts`, whose `face_materials` index `materials` and may stop short.
pub fn flatten(mut parts: Vec<Model>, instances: &[Placed], materials: &[Material]) -> Result<Model, String> {
    let (mut uses, mut counts) = (vec![0; parts.len()], [0; 4]);
    instances.iter().for_each(|&(part, _)| uses[part] += 1);
    parts.iter().zip(&uses).try_for_each(|(part, &uses)| tally(&mut counts, part, uses))?;

    let mut model = Model { origin: origin(&parts, instances), ..Model::default() };
    number_materials(&mut parts, &uses, materials, &mut model);
    for (index, &(part, world_from_part)) in instances.iter().enumerate() {
        uses[part] -= 1;
        let mut placed = if uses[part] == 0 { take(&mut parts[part]) } else { parts[part].clone() };
        placed.transform(DAffine3::from_translation(-model.origin) * world_from_part);
        if placed.origin != DVec3::ZERO {
            let positions = placed.mesh.positions.iter_mut();
            positions.for_each(|position| *position = (position.as_dvec3() + placed.origin).as_vec3());
        }
        model.face_materials.append(&mut placed.face_materials);
        if index > 0 {
            model.mesh.append(&placed.mesh);
            continue;
        }
        let mesh = &mut placed.mesh;
        let room = mesh.positions.try_reserve_exact(counts[0] - mesh.positions.len());
        let room = room.and(mesh.triangles.try_reserve_exact(counts[1] - mesh.triangles.len()));
        room.map_err(|_| format!("has {} triangles, which is more than memory holds", counts[1]))?;
        model.mesh = placed.mesh;
    }
    model.check().map_err(|_| "has a transform that makes a position that is not finite")?;
    Ok(model)
}

fn origin(parts: &[Model], instances: &[Placed]) -> DVec3 {
    let bounds: Vec<_> = parts.iter().map(|part| part.mesh.bounds()).collect();
    let (mut min, mut max) = (DVec3::INFINITY, DVec3::NEG_INFINITY);
    for &(part, world_from_part) in instances.iter().filter(|&&(part, _)| !bounds[part].is_empty()) {
        for corner in bounds[part].corners() {
            let corner = world_from_part.transform_point3(parts[part].origin + corner.as_dvec3());
            (min, max) = (min.min(corner), max.max(corner));
        }
    }
    Model::origin_for(min, max)
}

/// Gives `model` the materials that are in use, and has `parts` index those.
fn number_materials(parts: &mut [Model], uses: &[usize], materials: &[Material], model: &mut Model) {
    let mut in_use = Distinct::default();
    for (part, _) in parts.iter_mut().zip(uses).filter(|(_, uses)| **uses > 0) {
        part.face_materials.resize(part.mesh.triangles.len(), NO_MATERIAL);
        for run in part.face_materials.chunk_by_mut(|a, b| a == b) {
            run.fill(in_use.number(run[0]));
        }
    }
    if in_use.items == [NO_MATERIAL] {
        parts.iter_mut().for_each(|part| part.face_materials = Vec::new());
    } else {
        model.materials = in_use.items.iter().map(|&material| materials[material as usize].clone()).collect();
    }
}
