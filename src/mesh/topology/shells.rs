//! Sheets of triangles that hang together, and which way each triangle should face.

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::{Edges, Sets, area_normal, corners, ends, is_collapsed, nesting};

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
        let mut shells = Self::gather(positions, triangles, edges);
        for side in edges.flawed() {
            shells.list[shells.of_face[side as usize / 3] as usize].is_open = true;
        }
        shells.measure(positions, triangles);
        shells
    }

    /// Finds the shells, with `contrary` judged against the first triangle of each.
    fn gather(positions: &[Vec3], triangles: &[[u32; 3]], edges: &Edges) -> Self {
        // First the pieces that are wound alike throughout: in a sound mesh, these are the shells.
        let mut faces = Sets::new(triangles.len());
        for side in 0..3 * triangles.len() as u32 {
            let agrees = |&twin: &u32| edges.clashing.is_empty() || ends(triangles, side) != ends(triangles, twin);
            if let Some(twin) = edges.earlier_twin(side).filter(agrees) {
                faces.join(side / 3, twin / 3);
            }
        }
        let (pieces, firsts) = faces.into_labels();

        // Where two pieces clash, the front (even) of each goes on as the back (odd) of the other.
        let mut skins = Sets::new(2 * firsts.len());
        for &side in &edges.clashing {
            let [a, b] = [side, edges.twin(side).unwrap_or(side)].map(|side| 2 * pieces[side as usize / 3]);
            skins.join(a, b + 1);
            skins.join(a + 1, b);
        }
        let (mut list, mut places) = (Vec::new(), Vec::<(u32, bool)>::with_capacity(firsts.len()));
        for (piece, triangle) in (0..).zip(firsts.iter().map(|&face| triangles[face as usize])) {
            let skin = skins.find(2 * piece);
            places.push(if is_collapsed(triangle) {
                (Self::NONE, false)
            } else if skin == 2 * piece {
                let is_twisted = skins.find(2 * piece + 1) == skin;
                list.push(Shell { apex: corners(positions, triangle)[0], is_twisted, ..Shell::default() });
                (list.len() as u32 - 1, false)
            } else {
                (places[skin as usize / 2].0, skin % 2 == 1)
            });
        }
        let contrary = pieces.iter().map(|&piece| places[piece as usize].1).collect();
        Self { list, contrary, of_face: pieces.into_iter().map(|piece| places[piece as usize].0).collect() }
    }

    /// Sums areas and volumes, and makes `contrary` the lesser part of each shell by area.
    fn measure(&mut self, positions: &[Vec3], triangles: &[[u32; 3]]) {
        // Sums for each run of faces in one shell, in fixed batches, so that the result does not depend on the threads.
        const BATCH: usize = 1 << 14;
        let runs = |(batch, shells): (usize, &[u32])| {
            let (mut runs, mut face) = (Vec::new(), batch * BATCH);
            for run in shells.chunk_by(|a, b| a == b) {
                let faces = face..face + run.len();
                face = faces.end;
                let Some(shell) = self.list.get(run[0] as usize) else { continue };
                let sums = faces.fold(DVec3::ZERO, |sums, face| {
                    let corners = corners(positions, triangles[face]);
                    let normal = area_normal(corners);
                    let (area, sign) = (normal.length() / 2.0, if self.contrary[face] { -1.0 } else { 1.0 });
                    sums + DVec3::new(area, sign * area, sign * normal.dot(corners[0] - shell.apex))
                });
                runs.push((run[0] as usize, run.len() as u32, sums));
            }
            runs
        };
        let batches: Vec<_> = self.of_face.par_chunks(BATCH).enumerate().map(runs).collect();
        let mut totals = vec![DVec3::ZERO; self.list.len()];
        for (shell, faces, sums) in batches.into_iter().flatten() {
            self.list[shell].faces += faces;
            totals[shell] += sums;
        }

        let mut turned = Vec::new();
        for (shell, [area, majority, volume]) in self.list.iter_mut().zip(totals.iter().map(DVec3::to_array)) {
            // What a flat shell seems to enclose is rounding.
            let is_flat = volume.abs() < 1e-13 * area.powf(1.5);
            (shell.area, shell.volume) = (area, if is_flat { 0.0 } else { volume / 6.0 * majority.signum() });
            turned.push(majority < 0.0);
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

    /// Whether each shell is a part of its own with under a thousandth of the largest one's area.
    pub fn specks(&self, edges: &Edges) -> Vec<bool> {
        let largest = self.list.iter().map(|shell| shell.area).fold(0.0, f64::max);
        let mut specks: Vec<bool> = self.list.iter().map(|shell| shell.area < 1e-3 * largest).collect();
        let joined = edges.nonmanifold.iter().flat_map(|&edge| edges.around(edge));
        joined.for_each(|side| specks[self.of_side(side)] = false);
        specks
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
