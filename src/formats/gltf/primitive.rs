//! One primitive of a glTF mesh, in the pose that the file leaves it in.

use glam::{DAffine3, DMat4, DVec2, DVec3, Vec4};

use super::accessor::Accessors;
use super::schema::{Material, Primitive, item};
use super::{LINE_LOOP, LINE_STRIP, LINES, POINTS, TRIANGLE_FAN, TRIANGLE_STRIP, TRIANGLES, display_from_linear};
use crate::formats::draft::polygons::{fan, strip};
use crate::formats::draft::{no_such_vertex, unit_normal};
use crate::math::Color;
use crate::mesh::Mesh;
use crate::mesh::reindex;
use crate::mesh::weld::number_keys;

#[derive(Default)]
pub struct Pose<'a> {
    /// How much of each morph target is added.
    pub weights: &'a [f32],
    /// What each joint of a skin does to the vertices that it holds.
    pub joints: Vec<DAffine3>,
    /// Where the node of a skin is. It places only what no joint holds, but says which way all the faces wind.
    pub world_from_node: DAffine3,
}

pub fn read(primitive: &Primitive, pose: &Pose, accessors: &Accessors) -> Result<Mesh, String> {
    let Some(&positions) = primitive.attributes.get("POSITION") else { return Ok(Mesh::default()) };
    let count = accessors.get(positions, 0, 3)?.count;
    let attribute = |name: &str, components| {
        primitive.attributes.get(name).map(|&index| accessors.get(index, count, components)).transpose()
    };
    let (vertices, indices) = vertices_and_indices(primitive, count, accessors)?;
    let mut mesh = elements(primitive.mode, indices)?;

    for (name, list) in [("POSITION", &mut mesh.positions), ("NORMAL", &mut mesh.normals)] {
        let Some(accessor) = attribute(name, 3)? else { continue };
        *list = accessor.map(&vertices, |xyz| DVec3::from(xyz).as_vec3());
        for (target, &weight) in primitive.targets.iter().zip(pose.weights).filter(|(_, weight)| **weight != 0.0) {
            let Some(&index) = target.get(name) else { continue };
            let moves = accessors.get(index, count, 3)?.map(&vertices, |xyz| DVec3::from(xyz).as_vec3());
            list.iter_mut().zip(moves).for_each(|(vector, step)| *vector += weight * step);
        }
    }
    if !pose.joints.is_empty() {
        let mut sums = vec![(DMat4::ZERO, 0.0); vertices.len()];
        for set in 0.. {
            let joints = attribute(&format!("JOINTS_{set}"), 4)?;
            let Some((joints, weights)) = joints.zip(attribute(&format!("WEIGHTS_{set}"), 4)?) else { break };
            for ((matrix, total), &vertex) in sums.iter_mut().zip(&vertices) {
                let held = joints.get::<4>(vertex).into_iter().zip(weights.get::<4>(vertex));
                for (joint, weight) in held.filter(|(_, weight)| *weight > 0.0) {
                    *matrix += DMat4::from(*item(&pose.joints, joint as usize, "joint")?) * weight;
                    *total += weight;
                }
            }
        }
        for (vertex, (matrix, total)) in sums.into_iter().enumerate() {
            let matrix = if total > 0.0 { DAffine3::from_mat4(matrix / total) } else { pose.world_from_node };
            mesh.positions[vertex] = matrix.transform_point3(mesh.positions[vertex].into()).as_vec3();
            if let Some(normal) = mesh.normals.get_mut(vertex) {
                *normal = (matrix.matrix3.inverse().transpose() * normal.as_dvec3()).normalize_or_zero().as_vec3();
            }
        }
        if pose.world_from_node.matrix3.determinant() < 0.0 {
            mesh.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
    }
    mesh.normals.iter_mut().for_each(|normal| *normal = unit_normal((*normal).into()));

    let (default, materials) = (Material::default(), &accessors.asset.root.materials);
    let material = primitive.material.map_or(Ok(&default), |index| item(materials, index, "material"))?;
    let (set, placement) = material.uv_source();
    if let Some(uvs) = attribute(&format!("TEXCOORD_{set}"), 2)? {
        let placed = |uv| Some(placement.transform_point2(DVec2::from(uv).as_vec2())).filter(|uv| uv.is_finite());
        mesh.uvs = uvs.map(&vertices, |uv| placed(uv).unwrap_or_default());
    }
    // Lines and points have no materials in a model, so they take the colour instead.
    let tint = if mesh.triangles.is_empty() { material.color() } else { Color::WHITE };
    if let Some(colors) = attribute("COLOR_0", 3)? {
        let alpha = material.alpha();
        mesh.colors = colors.map(&vertices, |[r, g, b, a]| {
            let [r, g, b] = [r, g, b].map(|linear| display_from_linear(linear as f32));
            let [r, g, b, a] = Color::from(Vec4::new(r, g, b, a as f32) * tint.to_vec4()).to_bytes();
            [r, g, b, alpha.apply(a)]
        });
    } else if tint != Color::WHITE {
        mesh.colors = vec![tint.to_bytes(); vertices.len()];
    }
    reindex::drop_unused(&mut mesh);
    mesh.check().map_err(|_| format!("accessor {positions} has a position that is not finite"))?;
    Ok(mesh)
}

/// Which of the `count` vertices in its accessors a primitive needs, and its indices into those.
fn vertices_and_indices(
    primitive: &Primitive,
    count: usize,
    accessors: &Accessors,
) -> Result<(Vec<u32>, Vec<u32>), String> {
    let all = || (0..count as u32).collect();
    let Some(accessor) = primitive.indices else { return Ok((all(), all())) };
    let indices = accessors.get(accessor, 0, 1)?.indices();
    if let Some(last) = indices.iter().copied().max().filter(|&last| last as usize >= count) {
        return Err(format!("accessor {accessor}: {}", no_such_vertex(last, count)));
    } else if indices.len() >= count {
        return Ok((all(), indices));
    }
    // Many small primitives may share one long accessor, and must not each read all of it.
    let numbered = number_keys(indices.len(), indices.len(), |at| [indices[at], 0, 0]);
    Ok((numbered.keys.iter().map(|key| key[0]).collect(), numbered.index))
}

fn elements(mode: u32, mut indices: Vec<u32>) -> Result<Mesh, String> {
    let mut mesh = Mesh::default();
    match mode {
        POINTS => mesh.points = indices,
        LINES if indices.len().is_multiple_of(2) => mesh.lines = indices.as_chunks().0.to_vec(),
        LINE_LOOP | LINE_STRIP => {
            indices.extend(indices.first().copied().filter(|_| mode == LINE_LOOP));
            mesh.lines = indices.windows(2).map(|ends| [ends[0], ends[1]]).collect();
        }
        TRIANGLES if indices.len().is_multiple_of(3) => mesh.triangles = indices.as_chunks().0.to_vec(),
        TRIANGLE_STRIP => mesh.triangles = strip(&indices).collect(),
        TRIANGLE_FAN => mesh.triangles = fan(&indices).collect(),
        _ => return Err(format!("{} vertices do not make whole elements of mode {mode}", indices.len())),
    }
    Ok(mesh)
}
