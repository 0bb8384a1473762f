//! Giving a mesh other vertices: more where faces disagree about one, fewer where nothing uses one.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::prelude::*;

use super::Mesh;
use super::weld::number_keys;

/// The mark of a corner that has none.
pub const UNMARKED: u32 = u32::MAX;

/// Makes a vertex for each pairing of an old one with the two marks on a triangle's corner, and returns each new one's
/// old index and marks. Corners past the end of a list of marks are unmarked, as are lines and points.
pub fn split(mesh: &mut Mesh, marks: [&[u32]; 2]) -> Vec<[u32; 3]> {
    let corners = mesh.triangles.as_flattened();
    let others = [mesh.lines.as_flattened(), &mesh.points].concat();
    let key = |i: usize| match corners.get(i) {
        Some(&vertex) => [vertex, *marks[0].get(i).unwrap_or(&UNMARKED), *marks[1].get(i).unwrap_or(&UNMARKED)],
        None => [others[i - corners.len()], UNMARKED, UNMARKED],
    };
    let count = corners.len() + others.len();
    let numbered = number_keys(count, count.min(mesh.positions.len() * 5 / 4), key);
    let mut rest = numbered.index.as_slice();
    for indices in index_lists(mesh) {
        let own;
        (own, rest) = rest.split_at(indices.len());
        indices.copy_from_slice(own);
    }
    keep_vertices(mesh, &numbered.keys, |key| key[0]);
    numbered.keys
}

/// Whether any triangle, line or point uses each vertex.
pub fn used_vertices(mesh: &Mesh) -> Vec<bool> {
    let used: Vec<AtomicBool> = mesh.positions.iter().map(|_| AtomicBool::new(false)).collect();
    for indices in [mesh.triangles.as_flattened(), mesh.lines.as_flattened(), &mesh.points] {
        let flags = used.as_slice();
        let mark = move |part: &[u32]| part.iter().for_each(|&vertex| flags[vertex as usize].store(true, Relaxed));
        indices.par_chunks(1 << 16).for_each(mark);
    }
    used.into_iter().map(AtomicBool::into_inner).collect()
}

/// Drops the vertices that nothing uses. The others keep their order.
pub fn drop_unused(mesh: &mut Mesh) {
    let used = used_vertices(mesh);
    if used.iter().fold(true, |all, used| all & used) {
        return;
    }
    let kept: Vec<u32> = (0..used.len() as u32).filter(|&vertex| used[vertex as usize]).collect();
    let mut new_index = vec![0; used.len()];
    kept.iter().zip(0..).for_each(|(&old, new)| new_index[old as usize] = new);
    for indices in index_lists(mesh) {
        indices.par_iter_mut().with_min_len(1 << 16).for_each(|index| *index = new_index[*index as usize]);
    }
    keep_vertices(mesh, &kept, |&vertex| vertex);
}

/// Gives a mesh that has only triangles the vertices that they name in another, without going through the rest.
pub fn take_vertices(mesh: &mut Mesh, from: &Mesh) {
    let corners = mesh.triangles.as_flattened();
    let numbered = number_keys(corners.len(), corners.len() / 5, |i| [corners[i], 0, 0]);
    mesh.triangles.as_flattened_mut().copy_from_slice(&numbered.index);
    *mesh = Mesh { triangles: std::mem::take(&mut mesh.triangles), ..vertices_at(from, &numbered.keys, |key| key[0]) };
}

/// For each key, the value at its index, or the default if there is none there. Empty if `values` is.
pub fn gather<T, K>(values: &[T], keys: &[K], index: impl Fn(&K) -> u32 + Sync) -> Vec<T>
where
    T: Copy + Default + Send + Sync,
    K: Sync,
{
    let keys = if values.is_empty() { &[] } else { keys };
    let value = |key: &K| values.get(index(key) as usize).copied().unwrap_or_default();
    keys.par_iter().with_min_len(1 << 14).map(value).collect()
}

fn index_lists(mesh: &mut Mesh) -> [&mut [u32]; 3] {
    [mesh.triangles.as_flattened_mut(), mesh.lines.as_flattened_mut(), &mut mesh.points]
}

fn keep_vertices<K: Sync>(mesh: &mut Mesh, keys: &[K], old_index: impl Fn(&K) -> u32 + Sync + Copy) {
    let Mesh { positions, normals, colors, uvs, .. } = vertices_at(mesh, keys, old_index);
    (mesh.positions, mesh.normals, mesh.colors, mesh.uvs) = (positions, normals, colors, uvs);
}

fn vertices_at<K: Sync>(mesh: &Mesh, keys: &[K], index: impl Fn(&K) -> u32 + Sync + Copy) -> Mesh {
    Mesh {
        positions: gather(&mesh.positions, keys, index),
        normals: gather(&mesh.normals, keys, index),
        colors: gather(&mesh.colors, keys, index),
        uvs: gather(&mesh.uvs, keys, index),
        ..Mesh::default()
    }
}
