//! Making a solid of a damaged mesh.
//!
//! The steps are those of Attene, "A lightweight approach to repairing digitized polygon meshes" (2010), but parts are
//! all kept, and a step touches only what is flawed.

mod cracks;
mod creases;
mod faces;
mod fair;
mod holes;
mod junctions;
mod patch;
mod sheets;
mod span;

use super::Outcome;
use super::surface::Surface;
use crate::Progress;
use crate::mesh::topology::{Edges, Shells};
use crate::model::Model;
use crate::model::report::Report;
use crate::wording::listed;

/// One step may leave work for an earlier one, such as a new vertex that rounds onto an old one.
const MOST_ROUNDS: usize = 4;

pub(super) fn repair(model: &mut Model, progress: &Progress) -> Outcome {
    let mut surface = Surface::of(model);
    let mut mender = Mender::new(&mut surface, progress);
    let is_solid = mender.mend();
    // A crack too wide to weld is filled on both sides, which may part the model.
    let parts = (mender.tally.holes > 1 && mender.shells > 1).then(|| format!(", leaving {} parts", mender.shells));
    let mut done = mender.tally.in_words().map(|done| done + &parts.unwrap_or_default());
    if surface.triangles.is_empty() {
        done = None;
    } else if done.is_some() {
        surface.store(model);
    }
    if is_solid {
        return Outcome::saying(done.unwrap_or("it needed no repair".into()));
    }
    let lead = done.map_or("it is".into(), |done| format!("{done}, but it is still"));
    let report = Report::of(model);
    let why = if report.open_edges > 0 { "; a sheet with no thickness cannot be closed" } else { "" };
    Outcome { said: Some(format!("{lead} not a solid: {}{why}", report.faults())), fell_short: true }
}

/// Mends what rounding to 32 bits did to a closed surface in another edit.
pub(super) fn settle(surface: &mut Surface) {
    surface.weld();
    let progress = Progress::default();
    let mut mender = Mender::new(surface, &progress);
    mender.drop_needless_faces();
    if mender.edges.is_watertight() {
        mender.flip_slivers();
    } else {
        mender.mend();
    }
}

/// What a repair did.
#[derive(Clone, Default, PartialEq)]
struct Tally {
    welded: usize,
    duplicates: usize,
    degenerate: usize,
    strays: usize,
    inner: usize,
    parted: usize,
    turned: usize,
    holes: usize,
}

impl Tally {
    fn in_words(&self) -> Option<String> {
        let dropped = [
            (self.duplicates, "duplicate face"),
            (self.degenerate, "degenerate face"),
            (self.strays, "stray face"),
            (self.inner, "inner face"),
        ];
        let deeds = [
            ("welded", listed([(self.welded, "gap")])),
            ("dropped", listed(dropped)),
            ("parted", listed([(self.parted, "non-manifold edge")])),
            ("turned", listed([(self.turned, "face")])),
            ("filled", listed([(self.holes, "hole")])),
        ];
        let deeds: Vec<_> = deeds.into_iter().filter_map(|(verb, what)| Some(format!("{verb} {}", what?))).collect();
        (!deeds.is_empty()).then(|| deeds.join(", "))
    }
}

struct Mender<'a> {
    surface: &'a mut Surface,
    /// Always those of `surface` as it now is.
    edges: Edges,
    tally: Tally,
    /// How many there were when the faces were last turned out.
    shells: usize,
    progress: &'a Progress,
}

impl<'a> Mender<'a> {
    fn new(surface: &'a mut Surface, progress: &'a Progress) -> Self {
        Self { edges: surface.edges(), surface, tally: Tally::default(), shells: 0, progress }
    }

    /// Runs a step that returns how much it changed.
    fn step(&mut self, step: impl FnOnce(&mut Surface, &Edges) -> usize) -> usize {
        let changes = step(self.surface, &self.edges);
        if changes > 0 {
            self.edges = self.surface.edges();
        }
        changes
    }

    /// Runs a step that may leave some of its work for another go.
    fn repeat(&mut self, most: usize, step: fn(&mut Surface, &Edges) -> usize) -> usize {
        (0..most).map(|_| self.step(step)).take_while(|&changes| changes > 0).sum()
    }

    /// Returns whether the surface is now a solid.
    fn mend(&mut self) -> bool {
        for _ in 0..MOST_ROUNDS {
            let before = self.tally.clone();
            self.progress.stage("Welding cracks", 0);
            self.drop_needless_faces();
            self.close_cracks();
            self.progress.stage("Mending edges", 0);
            self.mend_junctions();
            let mut turned = Vec::new();
            if !self.edges.open.is_empty() {
                turned = self.fill_holes();
            }
            self.progress.stage("Turning faces out", 0);
            if self.face_out(&turned) && (self.flip_slivers() == 0 || self.face_out(&[])) {
                return true;
            }
            if self.tally == before {
                break;
            }
        }
        false
    }

    fn drop_needless_faces(&mut self) {
        self.tally.degenerate += self.step(|surface, _| surface.drop_collapsed());
        self.tally.duplicates += self.step(|surface, edges| faces::drop_duplicates(surface, edges, true));
    }

    fn flip_slivers(&mut self) -> usize {
        let flips = self.repeat(16, faces::flip_slivers);
        self.tally.degenerate += flips;
        flips
    }

    fn close_cracks(&mut self) {
        for _ in 0..MOST_ROUNDS {
            let welded = self.step(cracks::weld_vertices);
            if welded > 0 {
                self.drop_needless_faces();
            }
            // A triangle has three sides, and is split along one at a time.
            let split = self.repeat(3, cracks::split_edges);
            if split > 0 {
                self.drop_needless_faces();
            }
            self.tally.welded += welded + split;
            if welded + split == 0 {
                break;
            }
        }
    }

    fn mend_junctions(&mut self) {
        self.tally.strays += self.repeat(MOST_ROUNDS, junctions::drop_fins);
        self.tally.inner += self.step(junctions::drop_walls);
        if !self.edges.nonmanifold.is_empty() {
            self.tally.duplicates += self.step(|surface, edges| faces::drop_duplicates(surface, edges, false));
        }
        self.tally.parted += self.repeat(16, junctions::part);
    }

    /// Winds each shell one way and closes it. Returns which faces were turned over on the way.
    fn fill_holes(&mut self) -> Vec<bool> {
        let mut shells = self.surface.shells(&self.edges);
        if self.untwist(&shells) {
            shells = self.surface.shells(&self.edges);
        }
        self.step(|surface, _| turn_over(surface, &shells.contrary));
        let mut patches = holes::patches(self.surface, &self.edges, &shells, self.progress);
        let sheets = sheets::find(self.surface, &self.edges, &shells, &patches);
        patches.retain(|patch| !sheets[patch.shell]);
        let strays = sheets::strays(&shells, sheets);

        let mut dropped = 0;
        self.step(|surface, _| {
            patches.iter().for_each(|patch| patch.add_to(surface));
            dropped = surface.drop_shells(&shells, &strays);
            surface.reweld();
            patches.len() + dropped
        });
        self.tally.holes += patches.iter().map(|patch| patch.rims).sum::<usize>();
        self.tally.strays += dropped;
        shells.faces().filter(|&(_, shell)| !strays[shell]).map(|(face, _)| shells.contrary[face]).collect()
    }

    /// Cuts open the shells that have only one side, where their winding clashes. False if there are none.
    fn untwist(&mut self, shells: &Shells) -> bool {
        if !shells.list.iter().any(|shell| shell.is_twisted) {
            return false;
        }
        self.tally.strays += self.step(|surface, edges| {
            let mut marked = vec![false; surface.triangles.len()];
            for &side in edges.clashing.iter().filter(|&&side| shells.list[shells.of_side(side)].is_twisted) {
                marked[side as usize / 3] = true;
            }
            surface.drop_faces(&marked)
        });
        true
    }

    /// Turns every face out, and returns whether that made a solid.
    ///
    /// `turned` is what [`Self::fill_holes`] returned, so that no face is counted twice.
    fn face_out(&mut self, turned: &[bool]) -> bool {
        let shells = self.surface.shells(&self.edges);
        if self.untwist(&shells) {
            return false;
        }
        self.shells = shells.list.len();
        let (flipped, volume) = shells.flipped(&self.surface.positions, &self.surface.triangles);
        let counted = if turned.is_empty() { flipped.len() } else { turned.len().min(flipped.len()) };
        let is_changed = |face: &usize| flipped[*face] != (turned.get(*face) == Some(&true));
        self.tally.turned += (0..counted).filter(is_changed).count();
        self.step(|surface, _| turn_over(surface, &flipped));
        self.edges.is_watertight() && volume > 0.0
    }
}

fn turn_over(surface: &mut Surface, marked: &[bool]) -> usize {
    (0..marked.len()).filter(|&face| marked[face]).map(|face| surface.turn_over(face)).count()
}
