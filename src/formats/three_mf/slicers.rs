//! Slicers' projects, where a list beside the model says that some of its shapes are holes or hold only settings.

use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::DAffine3;

use super::package::Package;
use super::part::{Contents, Object, Role};
use super::xml;
use crate::edit::{Edit, NOTHING_LEFT, Operand};
use crate::formats::scene::{NO_MATERIAL, Placed};
use crate::mesh::{Mesh, reindex};
use crate::model::Model;
use crate::{Error, Progress};

/// PrusaSlicer's, whose volumes are runs of one mesh's triangles.
const VOLUME_LIST: &str = "Metadata/Slic3r_PE_model.config";
/// Bambu Studio's and OrcaSlicer's, whose parts are components.
const PART_LIST: &str = "Metadata/model_settings.config";

/// Marks what is not for printing, and takes what is negative out of the solids.
pub fn apply_roles(package: &mut Package, contents: &mut Contents) -> Result<(), String> {
    if package.has(VOLUME_LIST) {
        read_volumes(package, contents)?;
    }
    if package.has(PART_LIST) {
        read_parts(package, contents)?;
    }
    (0..contents.ids.items.len()).for_each(|number| carve(number, contents));
    Ok(())
}

fn read_volumes(package: &mut Package, contents: &mut Contents) -> Result<(), String> {
    let (mut object, mut volumes) = (0, Vec::<(u32, RangeInclusive<usize>, Role)>::new());
    xml::each_tag(package.part(VOLUME_LIST)?, VOLUME_LIST, |tag, _| {
        match (tag.name(), volumes.last_mut()) {
            ("object", _) => object = tag.required_index("id")?,
            ("volume", _) => {
                let faces = tag.required_index("firstid")? as usize..=tag.required_index("lastid")? as usize;
                volumes.push((object, faces, Role::Solid));
            }
            ("metadata", Some((.., role))) if tag.text("key")? == "volume_type" => {
                *role = match tag.text("value")?.as_str() {
                    "NegativeVolume" => Role::Negative,
                    "ParameterModifier" | "SupportBlocker" | "SupportEnforcer" => Role::Helper,
                    _ => Role::Solid,
                }
            }
            _ => {}
        }
        Ok(())
    })?;
    for volumes in volumes.chunk_by(|a, b| a.0 == b.0).filter(|all| all.iter().any(|one| one.2 != Role::Solid)) {
        let number = contents.ids.number((0, volumes[0].0)) as usize;
        let Some(Object { mesh, millimetres, .. }) = contents.objects.get_mut(&number) else { continue };
        let (Some(mesh), millimetres) = (mesh.take(), *millimetres) else { continue };
        let whole = std::mem::take(&mut contents.meshes[mesh]);
        let mut components = Vec::new();
        let mut next = 0;
        for (_, faces, role) in volumes {
            let triangles = whole.mesh.triangles.get(faces.clone()).filter(|_| *faces.start() >= next);
            let triangles = triangles.ok_or_else(|| format!("{VOLUME_LIST} names triangles that there are not"))?;
            let mut mesh = Mesh { triangles: triangles.into(), ..Mesh::default() };
            reindex::take_vertices(&mut mesh, &whole.mesh);
            let face_materials = whole.face_materials.iter().skip(*faces.start()).take(triangles.len()).copied();
            let part =
                Model { mesh, face_materials: face_materials.collect(), origin: whole.origin, ..Model::default() };
            components.push(add_mesh(contents, part, millimetres, *role));
            next = faces.end() + 1;
        }
        contents.objects.entry(number).or_default().components = components;
    }
    Ok(())
}

fn read_parts(package: &mut Package, contents: &mut Contents) -> Result<(), String> {
    // The assembly, and those of its components that have not been listed yet.
    let (mut assembly, mut waiting) = (0, Vec::new());
    xml::each_tag(package.part(PART_LIST)?, PART_LIST, |tag, _| {
        let role = match (tag.name(), tag.text("subtype")?.as_str()) {
            ("object", _) => {
                assembly = contents.ids.number((0, tag.required_index("id")?)) as usize;
                let components = contents.objects.get(&assembly).into_iter().flat_map(|object| &object.components);
                waiting = components.map(|&(component, _)| component).enumerate().collect();
                return Ok(());
            }
            ("part", "normal_part") => Role::Solid,
            ("part", "negative_part") => Role::Negative,
            ("part", "modifier_part" | "support_blocker" | "support_enforcer") => Role::Helper,
            _ => return Ok(()),
        };
        let id = tag.required_index("id")?;
        let found = waiting.iter().position(|&(_, component)| contents.ids.items[component].1 == id);
        let Some((place, component)) = found.map(|found| waiting.remove(found)) else { return Ok(()) };
        // One mesh may be a solid in one place and a hole in another.
        if let Some(object) = contents.objects.get(&component).filter(|object| object.role != role) {
            let copy = add_object(contents, Object { role, ..object.clone() });
            contents.objects.entry(assembly).or_default().components[place].0 = copy;
        }
        Ok(())
    })
}

fn add_object(contents: &mut Contents, object: Object) -> usize {
    // In a part that no package has, so that its id is free.
    let number = contents.ids.number((u32::MAX, contents.ids.items.len() as u32)) as usize;
    contents.objects.insert(number, object);
    number
}

fn add_mesh(contents: &mut Contents, mesh: Model, millimetres: f64, role: Role) -> Placed {
    contents.meshes.push(mesh);
    let object = Object { mesh: Some(contents.meshes.len() - 1), millimetres, role, ..Object::default() };
    (add_object(contents, object), DAffine3::IDENTITY)
}

/// Takes an assembly's negative components out of its solid ones.
fn carve(number: usize, contents: &mut Contents) {
    let Some(assembly) = contents.objects.get(&number) else { return };
    let in_role = |(component, place): Placed, role: Role| {
        let object = contents.objects.get(&component).filter(|object| object.role == role)?;
        let mut model = contents.meshes[object.mesh?].clone();
        model.transform(place * object.scale());
        Some(model)
    };
    let negatives = assembly.placed().filter_map(|component| in_role(component, Role::Negative));
    let holes: Vec<Operand> = negatives
        .map(|hole| Operand { path: "the part".into(), model: Arc::new(Model { face_materials: Vec::new(), ..hole }) })
        .collect();
    if holes.is_empty() {
        return;
    }
    let (mut kept, mut solids) = (Vec::new(), Vec::new());
    for (&component, placed) in assembly.components.iter().zip(assembly.placed()) {
        match in_role(placed, Role::Solid) {
            Some(solid) => solids.push(solid),
            None if contents.objects.get(&component.0).is_some_and(|object| object.role == Role::Negative) => {}
            None => kept.push(component),
        }
    }
    'solids: for mut solid in solids {
        solid.materials = contents.materials.clone();
        solid.face_materials.resize(solid.mesh.triangles.len(), NO_MATERIAL);
        for hole in &holes {
            let ([min, max], [hole_min, hole_max]) = (solid.bounds(), hole.model.bounds());
            let overlaps = min.max(hole_min).cmplt(max.min(hole_max)).all();
            match overlaps.then(|| Edit::Subtract(hole.clone()).apply(&mut solid, &Progress::default())) {
                Some(Err(Error::File { cause, .. })) if cause == NOTHING_LEFT => continue 'solids,
                Some(Err(cause)) => _ = contents.warnings.number(format!("a negative part is left out: {cause}")),
                _ => {}
            }
        }
        // The walls of the holes came with materials of their own.
        let known = contents.materials.len() as u32;
        solid.face_materials.iter_mut().filter(|own| **own >= known).for_each(|own| *own = NO_MATERIAL);
        solid.materials.clear();
        kept.push(add_mesh(contents, solid, 1.0, Role::Solid));
    }
    contents.objects.entry(number).or_default().components = kept;
}
