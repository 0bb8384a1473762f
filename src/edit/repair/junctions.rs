//! Edges with three faces or more: fins, walls between bodies, and bodies that touch.
//!
//! Walls are found from the order of the faces round each such edge, as in Attene, "Direct repair of self-intersecting
//! meshes" (2014).

use std::f64::consts::PI;

use glam::DVec3;

use crate::edit::surface::Surface;
use crate::math::Bounds;
use crate::mesh::topology::{Edges, Sets, Shells, apex, corners, ends};

/// One of the faces round an edge.
#[derive(Clone, Copy)]
struct Spoke {
    side: u32,
    shell: usize,
    /// Whether its front, wound as its shell is, looks at the next spoke.
    faces_next: bool,
}

/// The faces on an edge, in order round it.
fn spokes(surface: &Surface, edges: &Edges, shells: &Shells, edge: u32) -> Vec<Spoke> {
    let [from, to] = ends(&surface.triangles, edge);
    let (u, v) = (surface.at(to) - surface.at(from)).normalize_or(DVec3::X).any_orthonormal_pair();
    let spoke = |side: u32| {
        let out = surface.at(apex(&surface.triangles, side)) - surface.at(from);
        let faces_next = (ends(&surface.triangles, side)[0] == from) != shells.contrary[side as usize / 3];
        // Of two faces in one plane, each goes on the side of the body that it bounds.
        let lean = if faces_next { -1e-6 } else { 1e-6 };
        let angle = (out.dot(v).atan2(out.dot(u)) + lean).rem_euclid(2.0 * PI);
        (angle, Spoke { side, shell: shells.of_side(side), faces_next })
    };
    let mut spokes: Vec<(f64, Spoke)> = edges.around(edge).map(spoke).collect();
    spokes.sort_by(|a, b| a.0.total_cmp(&b.0));
    spokes.into_iter().map(|(_, spoke)| spoke).collect()
}

/// Drops flaps that hang from an edge that has two better faces. Returns how many faces went.
pub(super) fn drop_fins(surface: &mut Surface, edges: &Edges) -> usize {
    if edges.nonmanifold.is_empty() {
        return 0;
    }
    let shells = surface.shells(edges);
    let mut rims = vec![0.0; shells.list.len()];
    for side in edges.flawed() {
        let [from, to] = ends(&surface.triangles, side);
        rims[shells.of_side(side)] += surface.at(from).distance(surface.at(to));
    }
    // A flat shape's rim is at least as long as a circle's of its area; a body's, holed or not, is shorter.
    let mut is_flap = vec![false; shells.list.len()];
    for shell in edges.open.iter().map(|&side| shells.of_side(side)) {
        is_flap[shell] = rims[shell].powi(2) >= 4.0 * PI * shells.list[shell].area;
    }
    let mut fins = vec![false; shells.list.len()];
    for &edge in &edges.nonmanifold {
        let mut here: Vec<usize> = edges.around(edge).map(|side| shells.of_side(side)).collect();
        here.sort_by(|&a, &b| is_flap[a].cmp(&is_flap[b]).then(shells.list[b].area.total_cmp(&shells.list[a].area)));
        here[2..].iter().filter(|shell| !here[..2].contains(shell)).for_each(|&shell| fins[shell] |= is_flap[shell]);
    }
    surface.drop_shells(&shells, &super::sheets::strays(&shells, fins))
}

/// Drops walls that have the inside on both sides. Returns how many faces went.
pub(super) fn drop_walls(surface: &mut Surface, edges: &Edges) -> usize {
    if edges.nonmanifold.is_empty() {
        return 0;
    }
    let shells = surface.shells(edges);
    let count = shells.list.len();
    // A cell is a piece of space, known by the backs (even) and fronts (odd) of the shells that bound it.
    let (mut cells, mut bodies, mut may_go) = (Sets::new(2 * count), Sets::new(count), vec![false; count]);
    for &edge in &edges.nonmanifold {
        let spokes = spokes(surface, edges, &shells, edge);
        for (this, next) in spokes.iter().zip(spokes.iter().cycle().skip(1)) {
            let [near, far] = [this.shell, next.shell].map(|shell| shell as u32);
            cells.join(2 * near + u32::from(this.faces_next), 2 * far + u32::from(!next.faces_next));
            bodies.join(near, far);
        }
        // A shell that closes on itself at every such edge is a cavity or a body of its own.
        let mut here: Vec<usize> = spokes.iter().map(|spoke| spoke.shell).collect();
        here.sort_unstable();
        here.chunk_by(|a, b| a == b).for_each(|same| may_go[same[0]] |= same.len() % 2 == 1);
    }
    edges.open.iter().for_each(|&side| may_go[shells.of_side(side)] = false);

    let (mut volumes, mut cell_bounds, mut body_bounds) =
        (vec![0.0; 2 * count], vec![Bounds::EMPTY; 2 * count], vec![Bounds::EMPTY; count]);
    for (face, shell) in shells.faces() {
        let (body, corners) =
            (bodies.find(shell as u32) as usize, corners(&surface.positions, surface.triangles[face]));
        let bounds: Bounds = corners.iter().map(|corner| corner.as_vec3()).collect();
        let volume = surface.normal(face).dot(corners[0] - shells.list[body].apex);
        body_bounds[body] = body_bounds[body].union(bounds);
        for is_front in [false, true] {
            let cell = cells.find(2 * shell as u32 + u32::from(is_front)) as usize;
            volumes[cell] += if is_front == shells.contrary[face] { volume } else { -volume };
            cell_bounds[cell] = cell_bounds[cell].union(bounds);
        }
    }
    // The space round a body reaches as far as the body does, and seen from within is inside out.
    let mut outside: Vec<Option<u32>> = vec![None; count];
    for bound in 0..2 * count as u32 {
        let (cell, body) = (cells.find(bound), bodies.find(bound / 2) as usize);
        let best = &mut outside[body];
        if cell_bounds[cell as usize] == body_bounds[body]
            && best.is_none_or(|best| volumes[cell as usize] < volumes[best as usize])
        {
            *best = Some(cell);
        }
    }
    // A cavity, like the outside, has only fronts round it. So has the gap between two walls, but that holds nothing.
    let mut is_air = vec![true; 2 * count];
    (0..count as u32).for_each(|shell| is_air[cells.find(2 * shell) as usize] = false);
    let is_wall = |shell: u32| {
        let Some(outside) = outside[bodies.find(shell) as usize].map(|cell| cell as usize) else { return false };
        let [back, front] = [0, 1].map(|front| cells.find(2 * shell + front) as usize);
        let faces_cavity = is_air[front] && is_air[outside] && volumes[front].abs() > 1e-7 * volumes[outside].abs();
        may_go[shell as usize] && back != outside && front != outside && !faces_cavity
    };
    surface.drop_shells(&shells, &(0..count as u32).map(is_wall).collect::<Vec<_>>())
}

/// Pairs the faces round each edge, and gives each pair an edge of its own. Returns how many edges were parted.
///
/// Copies of the edge's ends would be welded again by whatever reads the file, so each pair is instead split at its own
/// point along the edge, which moves nothing. Edges that share a face are left for another go.
pub(super) fn part(surface: &mut Surface, edges: &Edges) -> usize {
    if edges.nonmanifold.is_empty() {
        return 0;
    }
    let shells = surface.shells(edges);
    let (mut touched, mut parted) = (vec![false; surface.triangles.len()], 0);
    for &edge in &edges.nonmanifold {
        if edges.around(edge).any(|side| touched[side as usize / 3]) {
            continue;
        }
        let [from, to] = ends(&surface.triangles, edge).map(|vertex| surface.at(vertex));
        let spokes = spokes(surface, edges, &shells, edge);
        // The last pair, or the face left over, keeps the edge.
        let moved = (spokes.len() - 1) / 2;
        for (i, pair) in pairs(spokes).into_iter().take(moved).enumerate() {
            // Off the middle, where another vertex is most likely to be.
            let vertex = surface.add_vertex(from.lerp(to, (i as f64 + 0.93) / (moved + 1) as f64).as_vec3());
            for side in pair {
                surface.split(side, &[vertex]);
                touched[side as usize / 3] = true;
            }
        }
        parted += 1;
    }
    surface.reweld();
    parted
}

/// Sides that bound one body: for choice, neighbours with their backs to each other, and in one shell.
fn pairs(mut spokes: Vec<Spoke>) -> Vec<[u32; 2]> {
    let tests: [fn(&Spoke, &Spoke) -> bool; 4] = [
        |a, b| a.shell == b.shell && !a.faces_next && b.faces_next,
        |a, b| a.shell == b.shell && a.faces_next != b.faces_next,
        |a, b| !a.faces_next && b.faces_next,
        |_, _| true,
    ];
    let mut pairs = Vec::new();
    for belong in tests {
        let mut unpaired: Vec<Spoke> = Vec::new();
        for spoke in spokes {
            match unpaired.pop_if(|last| belong(last, &spoke)) {
                Some(last) => pairs.push([last.side, spoke.side]),
                None => unpaired.push(spoke),
            }
        }
        while let [first, .., last] = unpaired[..]
            && belong(&last, &first)
        {
            pairs.push([last.side, first.side]);
            unpaired.pop();
            unpaired.remove(0);
        }
        spokes = unpaired;
    }
    pairs
}
