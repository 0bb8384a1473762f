//! Faces that add nothing: repeats, and those with no area.

use glam::DVec3;
use rayon::prelude::*;

use crate::edit::surface::Surface;
use crate::mesh::topology::{Edges, Sets, apex, ends, previous};

/// Keeps the first of the faces that have the same three corners, whichever way they wind.
///
/// With `spare_walls`, two that may be the touching walls of two bodies both stay.
pub(super) fn drop_duplicates(surface: &mut Surface, edges: &Edges, spare_walls: bool) -> usize {
    let triangles = &surface.triangles;
    let repeats_twin =
        |face: u32| edges.earlier_twin(3 * face).is_some_and(|twin| apex(triangles, twin) == apex(triangles, 3 * face));
    let mut repeats: Vec<bool> =
        (0..triangles.len() as u32).into_par_iter().with_min_len(1 << 14).map(repeats_twin).collect();
    let mut backed = Vec::new();
    for &edge in &edges.nonmanifold {
        let mut faces: Vec<(u32, u32)> = edges.around(edge).map(|side| (apex(triangles, side), side)).collect();
        faces.sort_unstable();
        for same in faces.chunk_by(|a, b| a.0 == b.0) {
            match *same {
                [(_, a), (_, b)] if spare_walls && ends(triangles, a) != ends(triangles, b) => {
                    backed.push([a / 3, b / 3])
                }
                _ => same[1..].iter().for_each(|&(_, side)| repeats[side as usize / 3] = true),
            }
        }
    }
    if !backed.is_empty() {
        backed.par_sort_unstable();
        backed.dedup();
        let walls = walls(edges, &backed, triangles.len());
        backed.iter().zip(walls).for_each(|(&[_, later], is_wall)| repeats[later as usize] |= !is_wall);
    }
    surface.drop_faces(&repeats)
}

/// Whether each pair of faces that lie back to back is where two bodies touch, and not a two-sided surface.
///
/// It is if the stretch of such pairs that it is in meets other faces, and those close up without it.
fn walls(edges: &Edges, pairs: &[[u32; 2]], faces: usize) -> Vec<bool> {
    let mut is_paired = vec![false; faces];
    pairs.as_flattened().iter().for_each(|&face| is_paired[face as usize] = true);
    let sides = || pairs.iter().flat_map(|&[face, _]| 3 * face..3 * face + 3);
    let (mut stretches, mut others) = (Sets::new(faces), Vec::new());
    for side in sides() {
        let mut count = 0usize;
        for face in edges.around(side).map(|side| side / 3) {
            if is_paired[face as usize] {
                stretches.join(face, side / 3);
            } else {
                count += 1;
            }
        }
        others.push(count);
    }
    let (mut meets, mut is_needed) = (vec![false; faces], vec![false; faces]);
    for (side, others) in sides().zip(others) {
        let stretch = stretches.find(side / 3) as usize;
        meets[stretch] |= others > 0;
        is_needed[stretch] |= others % 2 == 1 || edges.twin(side).is_some();
    }
    pairs
        .iter()
        .map(|&[face, _]| stretches.find(face) as usize)
        .map(|stretch| meets[stretch] && !is_needed[stretch])
        .collect()
}

/// Removes faces whose corners are in line, by splitting the face across their longest side at their middle corner.
///
/// The surface must be closed and wound one way. Faces that touch are left for another go.
pub(super) fn flip_slivers(surface: &mut Surface, edges: &Edges) -> usize {
    let faces = (0..surface.triangles.len()).into_par_iter().with_min_len(1 << 14);
    let slivers: Vec<usize> = faces.filter(|&face| surface.normal(face) == DVec3::ZERO).collect();
    let mut touched = vec![false; if slivers.is_empty() { 0 } else { surface.positions.len() }];
    let mut flips = 0;
    for face in slivers {
        let length = |side: &u32| {
            let [from, to] = ends(&surface.triangles, *side);
            surface.at(from).distance(surface.at(to))
        };
        let longest = (3 * face as u32..3 * face as u32 + 3).max_by(|a, b| length(a).total_cmp(&length(b)));
        let Some((side, twin)) = longest.and_then(|side| Some((side, edges.twin(side)?))) else { continue };
        let ([start, _, middle], [from, to, far]) = (surface.side(side), surface.side(twin));
        let quad = [from, to, middle, far].map(|corner| corner.vertex);
        if quad.iter().any(|&vertex| touched[vertex as usize])
            || start.vertex != to.vertex
            || middle.vertex == far.vertex
        {
            continue;
        }
        if edges.fan(&surface.triangles, previous(side)).any(|side| ends(&surface.triangles, side)[1] == far.vertex) {
            continue;
        }
        let middle = surface.corner_between(from, to, middle.vertex);
        surface.paint[face].material = surface.paint[twin as usize / 3].material;
        surface.set_face(face, [from, middle, far]);
        surface.set_face(twin as usize / 3, [middle, to, far]);
        quad.iter().for_each(|&vertex| touched[vertex as usize] = true);
        flips += 1;
    }
    flips
}
