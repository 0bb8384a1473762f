//! Closing cracks: rims that all but meet.
//!
//! Vertex to vertex and vertex to edge, nearest first, as in Borodin, Novotni and Klein, "Progressive gap closing for
//! mesh repairing" (2002). Only open edges take part, so thin detail that is sound is never welded shut.

use rayon::prelude::*;

use crate::edit::surface::{Surface, share_along};
use crate::math::Bounds;
use crate::mesh::topology::{Edges, PointTree, Sets, ends};

/// The widest crack, as a share of the model's diagonal.
const WIDEST: f32 = 1e-3;
/// A gap this narrow is a crack however short the edges beside it are.
const NARROW: f32 = 1e-5;
/// Otherwise a crack is narrower than this share of those edges.
const EDGE_SHARE: f32 = 0.25;

/// The vertices on open edges.
struct Rims {
    vertices: Vec<u32>,
    tree: PointTree,
    /// How far each vertex of the surface may be from what it joins; zero if it is on no rim.
    reach: Vec<f32>,
}

impl Rims {
    fn of(surface: &Surface, edges: &Edges) -> Option<Self> {
        edges.open.first()?;
        let diagonal = Bounds::of(&surface.positions).diagonal();
        let mut reach = vec![0.0; surface.positions.len()];
        for [from, to] in edges.open.iter().map(|&side| ends(&surface.triangles, side)) {
            let length = surface.at(from).distance(surface.at(to)) as f32;
            let most = (length * EDGE_SHARE).max(NARROW * diagonal).min(WIDEST * diagonal);
            for vertex in [from as usize, to as usize] {
                reach[vertex] = if reach[vertex] == 0.0 { most } else { most.min(reach[vertex]) };
            }
        }
        let vertices: Vec<u32> = (0..reach.len() as u32).filter(|&vertex| reach[vertex as usize] > 0.0).collect();
        let tree =
            PointTree::new(vertices.iter().map(|&vertex| (surface.positions[vertex as usize], vertex)).collect());
        Some(Self { vertices, tree, reach })
    }
}

/// Joins vertices across cracks, and returns how many went.
pub(super) fn weld_vertices(surface: &mut Surface, edges: &Edges) -> usize {
    let Some(Rims { vertices, tree, reach }) = Rims::of(surface, edges) else { return 0 };
    // A link from each vertex to the nearest before it is enough to join a whole cluster.
    let nearest_earlier = |&vertex: &u32| {
        let (position, mut nearest) = (surface.positions[vertex as usize], None);
        tree.within(Bounds::from_iter([position]).padded(reach[vertex as usize]), |_, other| {
            if other < vertex {
                let gap = surface.at(vertex).distance(surface.at(other)) as f32;
                let link = (gap.to_bits(), vertex, other);
                if gap <= reach[vertex as usize].min(reach[other as usize]) && nearest.is_none_or(|best| link < best) {
                    nearest = Some(link);
                }
            }
        });
        nearest
    };
    let mut links: Vec<(u32, u32, u32)> =
        vertices.par_iter().with_min_len(1 << 10).filter_map(nearest_earlier).collect();
    if links.is_empty() {
        return 0;
    }
    links.par_sort_unstable();

    // Gaps go in bands, each four times as wide as the last; what one band closes takes no part in the next.
    let band = |link: &(u32, u32, u32)| link.0 >> 24;
    let (mut sets, mut joined) = (Sets::new(surface.positions.len()), 0);
    let mut open: Vec<[u32; 2]> = edges.open.iter().map(|&side| ends(&surface.triangles, side)).collect();
    let mut is_open = vec![true; surface.positions.len()];
    for links in links.chunk_by(|a, b| band(a) == band(b)) {
        for &(_, a, b) in links {
            if is_open[sets.find(a) as usize] && is_open[sets.find(b) as usize] {
                joined += usize::from(sets.join(a, b));
            }
        }
        for edge in &mut open {
            let [a, b] = edge.map(|vertex| sets.find(vertex));
            *edge = [a.min(b), a.max(b)];
        }
        open.par_sort_unstable_by_key(|&[a, b]| u64::from(a) << 32 | u64::from(b));
        open = open
            .chunk_by(|a, b| a == b)
            .filter(|same| same.len() == 1 && same[0][0] != same[0][1])
            .map(|same| same[0])
            .collect();
        is_open.fill(false);
        open.as_flattened().iter().for_each(|&vertex| is_open[vertex as usize] = true);
    }
    surface.renumber(&(0..surface.positions.len() as u32).map(|vertex| sets.find(vertex)).collect::<Vec<_>>());
    joined
}

/// Splits open edges at the rim vertices that lie along them, one side of a face at a time. Returns how many did.
pub(super) fn split_edges(surface: &mut Surface, edges: &Edges) -> usize {
    let Some(Rims { tree, reach, .. }) = Rims::of(surface, edges) else { return 0 };
    let widest = reach.iter().copied().fold(0.0, f32::max);
    let along = |&side: &u32| {
        let corners = surface.side(side).map(|corner| corner.vertex);
        let [from, to, _] = corners.map(|vertex| surface.at(vertex));
        // Nearer than the face is high, or a narrow strip would be zipped to itself.
        let height = surface.normal(side as usize / 3).length() / from.distance(to);
        let margin = widest.min(height.min(0.2 * from.distance(to)) as f32 * EDGE_SHARE);
        let mut found = Vec::new();
        tree.within(Bounds::from_iter([from.as_vec3(), to.as_vec3()]).padded(margin), |position, vertex| {
            let share = share_along(from, to, position.as_dvec3());
            let gap = from.lerp(to, share).distance(position.as_dvec3());
            // A shallow angle to both ends tells a crack from the corner of a hole.
            let wedge = 0.1 * share.min(1.0 - share) * from.distance(to);
            if gap < wedge && gap as f32 <= margin.min(reach[vertex as usize]) && !corners.contains(&vertex) {
                found.push((share, vertex));
            }
        });
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        (!found.is_empty()).then(|| (side, found.into_iter().map(|(_, vertex)| vertex).collect()))
    };
    let mut splits: Vec<(u32, Vec<u32>)> = edges.open.par_iter().with_min_len(1 << 10).filter_map(along).collect();
    splits.dedup_by_key(|(side, _)| *side / 3);
    splits.iter().for_each(|(side, through)| surface.split(*side, through));
    splits.iter().map(|(_, through)| through.len()).sum()
}
