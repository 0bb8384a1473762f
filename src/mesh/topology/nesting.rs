//! Telling a cavity from a shell that is inside out, by the winding numbers of the shells round it.

use glam::{DVec3, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::point_tree::PointTree;
use super::{Shells, corners};
use crate::math::Bounds;

/// A shell is inside another if these many points on it are: its farthest along each axis, both ways.
const PROBES: usize = 6;

/// Whether each shell should be turned inside out.
pub(super) fn inside_out(shells: &Shells, positions: &[Vec3], triangles: &[[u32; 3]]) -> Vec<bool> {
    let list = &shells.list;
    let mut turned: Vec<bool> = list.iter().map(|shell| !shell.is_open && shell.volume < 0.0).collect();
    if list.len() == 1 || !turned.contains(&true) {
        return turned;
    }
    let containers = containers(shells, positions, triangles);
    let mut largest_first: Vec<usize> = (0..list.len()).filter(|&shell| !list[shell].is_open).collect();
    largest_first.sort_by(|&a, &b| list[b].volume.abs().total_cmp(&list[a].volume.abs()));
    for shell in largest_first {
        let faces_in = |shell: usize, turned: bool| (list[shell].volume < 0.0) != turned;
        let winding: i32 =
            containers[shell].iter().map(|&outer| if faces_in(outer, turned[outer]) { -1 } else { 1 }).sum();
        // What lies in a shell that was inside out was most likely mirrored along with it.
        let innermost =
            containers[shell].iter().min_by(|&&a, &&b| list[a].volume.abs().total_cmp(&list[b].volume.abs()));
        let follows = innermost.is_some_and(|&outer| turned[outer]);
        turned[shell] = follows ^ (faces_in(shell, follows) && winding <= 0);
    }
    turned
}

/// For each closed shell, the larger shells that it lies in.
fn containers(shells: &Shells, positions: &[Vec3], triangles: &[[u32; 3]]) -> Vec<Vec<usize>> {
    let list = &shells.list;
    let mut probes: Vec<Option<Vec3>> = vec![None; list.len() * PROBES];
    let mut extents = vec![Bounds::EMPTY; list.len()];
    for (face, shell) in shells.faces() {
        let corners = corners(positions, triangles[face]);
        extents[shell] = extents[shell].union(corners.iter().map(|corner| corner.as_vec3()).collect());
        // The middle of a face, since a corner may touch the shell outside.
        let middle = (corners.iter().sum::<DVec3>() / 3.0).as_vec3();
        for (i, probe) in probes[shell * PROBES..][..PROBES].iter_mut().enumerate() {
            if !list[shell].is_open && probe.is_none_or(|best| (middle[i / 2] > best[i / 2]) == (i % 2 == 0)) {
                *probe = Some(middle);
            }
        }
    }
    let tree = PointTree::new(probes.iter().zip(0..).filter_map(|(&probe, i)| Some((probe?, i))).collect());

    // A ray from each probe along +x; only a shell whose box holds the probe can wind round it.
    let mut crossings = Vec::new();
    for (face, outer) in shells.faces() {
        let corners = corners(positions, triangles[face]);
        let mut shadow: Bounds = corners.iter().map(|corner| corner.as_vec3()).collect();
        shadow.min.x = extents[outer].min.x;
        tree.within(shadow, |from, probe| {
            let inner = probe as usize / PROBES;
            if list[inner].volume.abs() < list[outer].volume.abs()
                && let Some(leaves) = crossing(from.as_dvec3(), corners)
            {
                crossings.push((inner, outer, probe as usize % PROBES, leaves != shells.contrary[face]));
            }
        });
    }
    crossings.sort_unstable();
    let mut containers = vec![Vec::new(); list.len()];
    for pair in crossings.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let mut windings = [0; PROBES];
        pair.iter().for_each(|&(_, _, probe, leaves)| windings[probe] += if leaves { 1 } else { -1 });
        if !windings.contains(&0) {
            containers[pair[0].0].push(pair[0].1);
        }
    }
    containers
}

/// How many times a closed surface goes round a point: 0 outside a solid, 1 inside, and more where it overlaps itself.
pub(crate) fn winding_number(positions: &[Vec3], triangles: &[[u32; 3]], point: Vec3) -> i32 {
    let crossings =
        triangles.par_iter().filter_map(|&triangle| crossing(point.as_dvec3(), corners(positions, triangle)));
    crossings.map(|leaves| if leaves { 1 } else { -1 }).sum()
}

/// If a ray along +x meets a triangle, whether it does so from behind.
///
/// A ray through an edge or a corner meets just one of the triangles there.
fn crossing(from: DVec3, corners: [DVec3; 3]) -> Option<bool> {
    let [a, b, c] = corners.map(|corner| corner - from);
    let [(weight_c, left_c), (weight_a, left_a), (weight_b, left_b)] = [(a, b), (b, c), (c, a)].map(|(start, end)| {
        let weight = start.yz().perp_dot(end.yz());
        (weight, if weight == 0.0 { (start.z, end.y) > (end.z, start.y) } else { weight > 0.0 })
    });
    let ahead = (a.x * weight_a + b.x * weight_b + c.x * weight_c) / (weight_a + weight_b + weight_c) > 0.0;
    (left_a == left_b && left_b == left_c && ahead).then_some(left_a)
}
