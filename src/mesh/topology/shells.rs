//! Sheets of triangles that hang together, and which way each triangle should face.

use glam::{DVec3, Vec3};

use super::{Edges, area_normal, corners, ends, is_collapsed, nesting};

/// Triangles that are joined through edges of exactly two.
#[derive(Clone, Copy, Default)]
pub(crate) struct Shell {
    pub faces: u32,
    pub area: f64,
    /// What it encloses, once all of it is wound as most of it is. Negative if that is inwards.
    pub volume: f64,
    /// The point on it from which `volume` is taken, so that a small, distant shell loses no digits.
    pub apex: DVec3,
    /// Whether it has an edge with one triangle or more than two.
    pub is_open: bool,
    /// Whether it has only one side, like a Möbius strip.
    pub is_twisted: bool,
}

/// Every shell of a mesh.
pub(crate) struct Shells {
    pub list: Vec<Shell>,
    /// Each triangle's index in `list`; [`Self::NONE`] for a collapsed one.
    pub of_face: Vec<u32>,
    /// Whether each triangle is wound against the greater part of its shell.
    pub contrary: Vec<bool>,
}

impl Shells {
    pub const NONE: u32 = u32::MAX;

    pub fn of(positions: &[Vec3], triangles: &[[u32; 3]], edges: &Edges) -> Self {
        let mut shells = Self::flood(positions, triangles, edges);
        shells.measure(positions, triangles);
        shells
    }

    /// Finds the shells, with `contrary` judged against the first triangle of each.
    fn flood(positions: &[Vec3], triangles: &[[u32; 3]], edges: &Edges) -> Self {
        let (mut list, mut pending) = (Vec::new(), Vec::new());
        let (mut of_face, mut contrary) = (vec![Self::NONE; triangles.len()], vec![false; triangles.len()]);
        for first in 0..triangles.len() {
            if of_face[first] != Self::NONE || is_collapsed(triangles[first]) {
                continue;
            }
            let mut shell = Shell { apex: corners(positions, triangles[first])[0], ..Shell::default() };
            of_face[first] = list.len() as u32;
            pending.push(first as u32);
            while let Some(face) = pending.pop() {
                shell.faces += 1;
                for side in 3 * face..3 * face + 3 {
                    let Some(twin) = edges.twin(side) else {
                        shell.is_open = true;
                        continue;
                    };
                    let neighbour = twin as usize / 3;
                    let wanted = contrary[face as usize] ^ (ends(triangles, side)[0] == ends(triangles, twin)[0]);
                    if of_face[neighbour] == Self::NONE {
                        (of_face[neighbour], contrary[neighbour]) = (list.len() as u32, wanted);
                        pending.push(neighbour as u32);
                    } else {
                        shell.is_twisted |= contrary[neighbour] != wanted;
                    }
                }
            }
            list.push(shell);
        }
        Self { list, of_face, contrary }
    }

    /// Sums areas and volumes, and makes `contrary` the lesser part of each shell by area.
    fn measure(&mut self, positions: &[Vec3], triangles: &[[u32; 3]]) {
        let mut contrary_areas = vec![0.0; self.list.len()];
        for (face, &shell) in self.of_face.iter().enumerate().filter(|(_, shell)| **shell != Self::NONE) {
            let shell = shell as usize;
            let corners = corners(positions, triangles[face]);
            let normal = area_normal(corners);
            let (area, apex) = (normal.length() / 2.0, self.list[shell].apex);
            let volume = normal.dot(corners[0] - apex);
            let totals = &mut self.list[shell];
            totals.area += area;
            totals.volume += if self.contrary[face] { -volume } else { volume };
            contrary_areas[shell] += if self.contrary[face] { area } else { 0.0 };
        }
        let turned: Vec<bool> =
            self.list.iter().zip(contrary_areas).map(|(shell, area)| area > shell.area / 2.0).collect();
        for (shell, &turned) in self.list.iter_mut().zip(&turned) {
            // What a flat shell seems to enclose is rounding.
            let is_flat = shell.volume.abs() < 1e-13 * shell.area.powf(1.5);
            shell.volume = if is_flat { 0.0 } else { shell.volume / if turned { -6.0 } else { 6.0 } };
        }
        self.contrary = self.turned_with(&turned);
    }

    /// The index in `list` of the shell that a side is in.
    pub fn of_side(&self, side: u32) -> usize {
        self.of_face[side as usize / 3] as usize
    }

    /// Each triangle that is in a shell, with that shell.
    pub fn faces(&self) -> impl Iterator<Item = (usize, usize)> + use<'_> {
        self.of_face
            .iter()
            .enumerate()
            .filter(|(_, shell)| **shell != Self::NONE)
            .map(|(i, &shell)| (i, shell as usize))
    }

    /// Whether each triangle faces the wrong way: against its shell, or into the solid. A cavity rightly faces in.
    ///
    /// Also the volume that there would be with those turned over.
    pub fn flipped(&self, positions: &[Vec3], triangles: &[[u32; 3]]) -> (Vec<bool>, f64) {
        let turned = nesting::inside_out(self, positions, triangles);
        let volumes =
            self.list.iter().zip(&turned).map(|(shell, &turned)| if turned { -shell.volume } else { shell.volume });
        (self.turned_with(&turned), volumes.sum())
    }

    /// `contrary`, reversed throughout the shells that are marked.
    fn turned_with(&self, shells: &[bool]) -> Vec<bool> {
        let turned = |(&contrary, &shell): (&bool, &u32)| contrary ^ (shells.get(shell as usize) == Some(&true));
        self.contrary.iter().zip(&self.of_face).map(turned).collect()
    }
}
