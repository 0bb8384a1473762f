//! Open shells that are not the skin of anything, so that filling them would invent a solid.

use glam::DVec3;

use super::patch::Patch;
use crate::edit::surface::Surface;
use crate::mesh::topology::{Edges, Shells, area_normal, corners, ends};

/// Sheets are dropped as strays only if together they are at most this share of the area. More is the model itself.
const MOST_STRAY: f64 = 0.25;

/// The marked shells if they are few enough to drop, and otherwise none.
pub(super) fn strays(shells: &Shells, mut marked: Vec<bool>) -> Vec<bool> {
    let area = |only_marked: bool| -> f64 {
        shells
            .list
            .iter()
            .zip(&marked)
            .filter(|(_, marked)| **marked || !only_marked)
            .map(|(shell, _)| shell.area)
            .sum()
    };
    if area(true) > MOST_STRAY * area(false) {
        marked.fill(false);
    }
    marked
}

/// What a shell's patches add to it.
#[derive(Clone, Copy, Default)]
struct Cover {
    area: f64,
    volume: f64,
    /// The sum of area times normal, and of area times place: together, their mean plane.
    normal: DVec3,
    moment: DVec3,
    rims: usize,
    /// The shell's area times its distance from that plane, behind it and in front.
    sides: [f64; 2],
}

/// Whether each shell is a sheet: mostly hole, and flat, tiny, an island in another's hole, or weaving through its
/// own patch.
pub(super) fn find(surface: &Surface, edges: &Edges, shells: &Shells, patches: &[Patch]) -> Vec<bool> {
    let mut covers = vec![Cover::default(); shells.list.len()];
    for patch in patches {
        let cover = &mut covers[patch.shell];
        cover.rims += patch.rims;
        for corners in patch.triangles.iter().map(|&triangle| patch.corners(triangle)) {
            let normal = area_normal(corners) / 2.0;
            cover.area += normal.length();
            cover.volume += normal.dot(corners[0] - shells.list[patch.shell].apex) / 3.0;
            cover.normal += normal;
            cover.moment += middle(corners) * normal.length();
        }
    }
    let mostly_hole: Vec<bool> = shells
        .list
        .iter()
        .zip(&covers)
        .map(|(shell, cover)| shell.is_open && cover.area >= 0.55 * shell.area)
        .collect();
    for (face, shell) in shells.faces().filter(|&(_, shell)| mostly_hole[shell]) {
        let (corners, cover) = (corners(&surface.positions, surface.triangles[face]), &mut covers[shell]);
        let height = (middle(corners) - cover.moment / cover.area).dot(cover.normal);
        cover.sides[usize::from(height > 0.0)] += height.abs() * area_normal(corners).length();
    }

    let whole: f64 = shells.list.iter().map(|shell| shell.area).sum();
    let islands = islands(surface, edges, shells);
    let is_sheet = |i: usize| {
        let (shell, Cover { volume, rims, sides: [behind, ahead], .. }) = (shells.list[i], covers[i]);
        let is_flat = (shell.volume + volume).abs() <= 1e-4 * shell.area.powf(1.5);
        let is_crumb = shell.faces < 3 || (shell.faces < 12 && shell.area < 1e-3 * whole);
        let weaves = rims == 1 && behind.min(ahead) > 0.15 * (behind + ahead);
        mostly_hole[i] && (is_flat || is_crumb || islands[i] || weaves)
    };
    (0..covers.len()).map(is_sheet).collect()
}

/// Whether each shell's rim touches that of a far larger one.
fn islands(surface: &Surface, edges: &Edges, shells: &Shells) -> Vec<bool> {
    let mut touches: Vec<(u32, usize)> =
        edges.open.iter().map(|&side| (ends(&surface.triangles, side)[0], shells.of_side(side))).collect();
    touches.sort_unstable();
    let mut islands = vec![false; shells.list.len()];
    for here in touches.chunk_by(|a, b| a.0 == b.0) {
        let largest = here.iter().map(|&(_, shell)| shells.list[shell].area).fold(0.0, f64::max);
        here.iter().for_each(|&(_, shell)| islands[shell] |= shells.list[shell].area < 0.1 * largest);
    }
    islands
}

fn middle([a, b, c]: [DVec3; 3]) -> DVec3 {
    (a + b + c) / 3.0
}
