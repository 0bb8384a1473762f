//! A glTF scene as one model.

use std::collections::HashSet;

use glam::{DAffine3, DMat3, DMat4, DQuat, DVec4};

use super::accessor::Accessors;
use super::asset::Asset;
use super::material;
use super::primitive::{self, Pose};
use super::schema::{Attributes, Node, Root, item};
use crate::Result;
use crate::formats::distinct::Distinct;
use crate::formats::limits;
use crate::formats::scene::{self, NO_MATERIAL, Placed};
use crate::formats::source::Source;
use crate::model::Model;

pub fn read(source: &Source) -> Result<Model> {
    let bytes = source.whole()?;
    Asset::parse(&bytes, source.name).and_then(|asset| read_asset(&asset)).map_err(|cause| source.error(cause))
}

fn read_asset(asset: &Asset) -> Result<Model, String> {
    let (root, accessors) = (&asset.root, Accessors::new(asset));
    // A part is a mesh, with the node that uses it if that gives it a pose of its own.
    let (mut wanted, mut instances) = (Distinct::<(usize, Option<usize>)>::default(), Vec::<Placed>::new());
    let mut world_from_nodes = vec![DAffine3::IDENTITY; root.nodes.len()];
    scene::walk(placed(root, &top_nodes(root)?)?, |(index, world_from_node), children| {
        let node = &root.nodes[index];
        world_from_nodes[index] = world_from_node;
        *children = placed(root, &node.children)?;
        let Some(mesh) = node.mesh else { return Ok(()) };
        let part = wanted.number((mesh, (node.skin.is_some() || node.weights.is_some()).then_some(index))) as usize;
        match &node.extensions.instancing {
            // Its joints alone place a skin.
            _ if node.skin.is_some() => instances.push((part, DAffine3::IDENTITY)),
            Some(instancing) => {
                let copies = copies(&instancing.attributes, &accessors)?;
                instances.extend(copies.into_iter().map(|copy| (part, world_from_node * copy)));
            }
            None => instances.push((part, world_from_node)),
        }
        limits::within(instances.len(), limits::INSTANCES, "or more placed meshes")
    })?;
    // A scale of zero is how a part is hidden.
    instances.retain(|(_, place)| place.matrix3 != DMat3::ZERO);
    if root.nodes.is_empty() {
        wanted.items = (0..root.meshes.len()).map(|mesh| (mesh, None)).collect();
        instances = (0..root.meshes.len()).map(|part| (part, DAffine3::IDENTITY)).collect();
    }

    let (mut parts, mut counts) = (Vec::new(), [0; 4]);
    for (index, node) in wanted.items {
        let world_from_node = node.map_or(DAffine3::IDENTITY, |node| world_from_nodes[node]);
        let (mesh, node) = (item(&root.meshes, index, "mesh")?, node.map(|node| &root.nodes[node]));
        let weights = node.and_then(|node| node.weights.as_ref()).unwrap_or(&mesh.weights);
        let joints = node.and_then(|node| node.skin).map(|skin| joints(skin, &world_from_nodes, &accessors));
        let pose = Pose { weights, joints: joints.transpose()?.unwrap_or_default(), world_from_node };
        let mut part = Model::default();
        for stated in &mesh.primitives {
            let mesh = primitive::read(stated, &pose, &accessors).map_err(|cause| format!("mesh {index}: {cause}"))?;
            let primitive = Model { mesh, ..Model::default() };
            scene::tally(&mut counts, &primitive, 1)?;
            match part.mesh.is_empty() {
                true => part.mesh = primitive.mesh,
                false => part.mesh.append(&primitive.mesh),
            }
            let material = stated.material.map_or(NO_MATERIAL, |own| (own as u32).wrapping_add(1));
            part.face_materials.resize(part.mesh.triangles.len(), material);
        }
        parts.push(part);
    }

    let mut notes = Model { files: asset.files.clone(), ..Model::default() };
    let materials = material::convert_all(asset, &mut notes)?;
    Ok(Model { files: notes.files, warnings: notes.warnings, ..scene::flatten(parts, &instances, &materials)? })
}

/// The nodes of the default scene, or of the first; with no scene, those that have no parent.
fn top_nodes(root: &Root) -> Result<Vec<usize>, String> {
    if root.scenes.is_empty() {
        let children: HashSet<_> = root.nodes.iter().flat_map(|node| &node.children).collect();
        return Ok((0..root.nodes.len()).filter(|node| !children.contains(node)).collect());
    }
    Ok(item(&root.scenes, root.scene.unwrap_or(0), "scene")?.nodes.clone())
}

fn placed(root: &Root, nodes: &[usize]) -> Result<Vec<Placed>, String> {
    let local = |node: &Node| match node.matrix {
        Some(columns) => affine(columns),
        None => compose(node.translation, node.rotation, node.scale),
    };
    nodes.iter().map(|&index| Ok((index, local(item(&root.nodes, index, "node")?)))).collect()
}

fn affine(columns: [f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(&columns))
}

fn compose(translation: [f64; 3], rotation: [f64; 4], scale: [f64; 3]) -> DAffine3 {
    let rotation = DQuat::from_vec4(DVec4::from(rotation).normalize_or(DVec4::W));
    DAffine3::from_scale_rotation_translation(scale.into(), rotation, translation.into())
}

/// Where `EXT_mesh_gpu_instancing` puts a mesh, within its node.
fn copies(attributes: &Attributes, accessors: &Accessors) -> Result<Vec<DAffine3>, String> {
    let list = |name: &str, components| attributes.get(name).map(|&i| accessors.get(i, 0, components)).transpose();
    let [translations, rotations, scales] = [list("TRANSLATION", 3)?, list("ROTATION", 4)?, list("SCALE", 3)?];
    let count = [translations, rotations, scales].iter().flatten().map(|list| list.count).min().unwrap_or(1);
    limits::within(count, limits::INSTANCES, "placed meshes")?;
    let copy = |index| {
        let rotation = rotations.map_or(DVec4::W.into(), |list| list.get(index));
        compose(
            translations.map_or([0.0; 3], |list| list.get(index)),
            rotation,
            scales.map_or([1.0; 3], |list| list.get(index)),
        )
    };
    Ok((0..count as u32).map(copy).collect())
}

fn joints(skin: usize, world_from_nodes: &[DAffine3], accessors: &Accessors) -> Result<Vec<DAffine3>, String> {
    let skin = item(&accessors.asset.root.skins, skin, "skin")?;
    let binds = skin.inverse_bind_matrices.map(|index| accessors.get(index, skin.joints.len(), 16)).transpose()?;
    let joint = |(&node, index): (&usize, u32)| {
        let joint_from_mesh = binds.map_or(DAffine3::IDENTITY, |binds| affine(binds.get(index)));
        Ok(*item(world_from_nodes, node, "node")? * joint_from_mesh)
    };
    skin.joints.iter().zip(0..).map(joint).collect()
}
