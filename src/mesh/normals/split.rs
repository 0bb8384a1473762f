//! Giving a vertex on a crease one normal for each side of it.

use glam::Vec3;
use rayon::prelude::*;

use super::creases::Creases;
use super::surface::{MOST_ANGLE, Surface};
use crate::mesh::Mesh;
use crate::mesh::topology::{Fans, Sets, apex, ends};

const FANS_A_TASK: usize = 1 << 10;
/// How many others each face on an edge is compared with: enough to see past back faces and collapsed ones.
const COMPARED: usize = 4;

/// Extra vertices, and the corners that move to them.
#[derive(Default)]
pub struct Splits {
    /// The vertex that each stands on, and its normal.
    pub extra: Vec<(u32, Vec3)>,
    /// A corner, and its place in `extra`.
    pub moves: Vec<(u32, u32)>,
}

/// Splits each of these fans at its creases, but for the vertices that have a normal of their own.
pub fn split(mesh: &Mesh, surface: &Surface, fans: &Fans, creases: &Creases) -> Vec<Splits> {
    let of_task = |first: usize| {
        let (mut splits, mut fan) = (Splits::default(), Fan::default());
        for number in first..fans.len().min(first + FANS_A_TASK) {
            for (corner, normal) in fan.normals(surface, fans.at(number as u32), creases) {
                let vertex = mesh.triangles.as_flattened()[corner as usize];
                if mesh.normals.get(vertex as usize).is_some_and(|given| *given != Vec3::ZERO) {
                    continue;
                }
                if splits.extra.last() != Some(&(vertex, normal)) {
                    splits.extra.push((vertex, normal));
                }
                splits.moves.push((corner, splits.extra.len() as u32 - 1));
            }
        }
        splits
    };
    (0..fans.len()).into_par_iter().step_by(FANS_A_TASK).map(of_task).collect()
}

/// Room to work on the corners round one vertex.
#[derive(Default)]
struct Fan {
    /// Each one's unit normal, and its angle at the vertex.
    faces: Vec<(Vec3, f32)>,
    /// The vertex at the far end of each side, and below it the place of the side's face.
    sides: Vec<u64>,
    sums: Vec<Vec3>,
    /// Each corner after the number of its group.
    grouped: Vec<(u32, u32)>,
}

impl Fan {
    /// Groups the corners where no crease divides them, and gives each its group's normal, group by group.
    fn normals(&mut self, surface: &Surface, corners: &[u32], creases: &Creases) -> impl Iterator<Item = (u32, Vec3)> {
        let Self { faces, sides, sums, grouped } = self;
        faces.clear();
        sides.clear();
        for (&corner, place) in corners.iter().zip(0..) {
            let ([from, to], apex) = (ends(surface.triangles, corner), apex(surface.triangles, corner));
            faces.push(surface.normal_and_angle([from, to, apex]));
            sides.extend([u64::from(to) << 32 | place, u64::from(apex) << 32 | place]);
        }
        // This brings together the faces that share a side.
        sides.sort_unstable();
        let mut sets = Sets::new(corners.len());
        for (i, &side) in sides.iter().enumerate() {
            for &next in sides[i + 1..].iter().take(COMPARED).take_while(|&&next| next >> 32 == side >> 32) {
                let (a, b) = (side as u32, next as u32);
                if !creases.is_sharp(faces[a as usize].0, faces[b as usize].0) {
                    sets.join(a, b);
                }
            }
        }

        grouped.clear();
        grouped.extend(corners.iter().zip(0..).map(|(&corner, place)| (sets.find(place), corner)));
        // With one group, the smooth normal stands.
        let is_one_group = corners.len() > 2 && grouped.iter().all(|&(group, _)| group == 0);
        if is_one_group && faces.iter().map(|(_, angle)| angle).sum::<f32>() < MOST_ANGLE {
            grouped.clear();
        }
        sums.clear();
        sums.resize(grouped.len(), Vec3::ZERO);
        grouped.iter().zip(&*faces).for_each(|(&(group, _), (normal, angle))| sums[group as usize] += normal * angle);
        grouped.sort_unstable();
        grouped.iter().map(|&(group, corner)| (corner, sums[group as usize].normalize_or_zero()))
    }
}
