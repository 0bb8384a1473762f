//! Joining and subtracting solids, with Manifold.
//!
//! Its fast engine takes solids that do not cross themselves; the rest go to its exact one, after Zhou, Grinspun,
//! Zorin and Jacobson, "Mesh arrangements for solid geometry" (2016).

mod solid;

use std::sync::mpsc;

use manifold_rust::manifold::Manifold;
use manifold_rust::progress::ProgressReporter;
use manifold_rust::types::{self, BooleanEngine, OpType};
use solid::{SCAFFOLD, Solid};

use super::surface::Surface;
use super::{Operand, Outcome, repair};
use crate::mesh::{Mesh, reindex};
use crate::model::Model;
use crate::model::report::Report;
use crate::{Error, Progress, Result};

pub(crate) const NOTHING_LEFT: &str = "taking it away would leave nothing of the model";

pub(super) fn combine(model: &mut Model, operand: &Operand, operation: OpType, progress: &Progress) -> Result<Outcome> {
    let report = Report::of(model);
    if !report.printable {
        return Err(Error::invalid(format!("the model is not a solid: {}; use --repair first", report.faults())));
    }
    operand.model.check()?;
    let mut other = Model::clone(&operand.model);
    // The command line has no way to repair an operand, so it is done here.
    let mut said = Vec::new();
    let of_other = Report::of(&other);
    if !of_other.printable {
        let Outcome { said: mended, fell_short } = repair::repair(&mut other, progress);
        if fell_short {
            return Err(Error::file(&operand.path, mended.unwrap_or_default()));
        }
        said.extend(mended.map(|mended| format!("{}: {mended}", crate::printable(&operand.path.to_string_lossy()))));
    }
    if operation == OpType::Subtract {
        // What is left of its surface faces the other way.
        other.mesh.normals.iter_mut().for_each(|normal| *normal = -*normal);
        (other.mesh.lines, other.mesh.points) = Default::default();
    }

    let mut both = model.clone();
    both.join(other);
    both.check()?;
    let solids = Solid::pair(&both, model.mesh.positions.len(), model.mesh.triangles.len());
    let boolean = Boolean { both: &both, solids: &solids, operation, progress };
    // Parts that overlap each other are merged wherever they are, so a solid of several is taken whole.
    let combined = boolean.near_each_other([report.parts == 1, of_other.parts == 1]);
    let (mut surface, has_shrunk) = combined
        .map_or_else(|| boolean.of([None, None]), Ok)
        .map_err(|fault| Error::file(&operand.path, format!("it could not be combined with the model ({fault:?})")))?;
    progress.stage("Checking", 0);
    repair::settle(&mut surface);
    if surface.triangles.is_empty() {
        return Err(Error::file(&operand.path, NOTHING_LEFT));
    }
    surface.store(&mut both);
    let after = Report::of(&both);
    if !after.printable {
        return Err(Error::file(&operand.path, format!("the result would not be a solid: {}", after.faults())));
    }
    // A cavity is no piece of its own.
    let pieces = surface.shells(&surface.edges()).list.iter().filter(|shell| shell.volume > 0.0).count();
    if pieces > if operation == OpType::Add { 1 } else { report.parts } {
        said.push(format!("the result is in {pieces} separate pieces"));
    } else if operation == OpType::Subtract && !has_shrunk {
        said.push("nothing was taken away: the two do not overlap".into());
    }
    *model = both;
    Ok(Outcome { said: (!said.is_empty()).then(|| said.join("; ")), fell_short: false })
}

struct Boolean<'a> {
    /// The two solids in one model.
    both: &'a Model,
    solids: &'a [Solid; 2],
    operation: OpType,
    progress: &'a Progress,
}

impl Boolean<'_> {
    /// Works on just the faces where the two meet, and keeps the rest as they are. None if that saves little or fails.
    fn near_each_other(&self, may_crop: [bool; 2]) -> Option<(Surface, bool)> {
        self.progress.stage("Finding where they meet", 0);
        let shared = self.solids[0].mesh.bounds().intersect(self.solids[1].mesh.bounds());
        let crops = [0, 1].map(|i| may_crop[i].then(|| self.solids[i].cropped(shared)).flatten());
        crops.iter().flatten().next()?;
        // Where a solid crosses itself at the border, the new faces do not meet the old.
        self.of(crops).ok().filter(|(surface, _)| surface.edges().open.is_empty())
    }

    /// The result, and whether it is smaller than the first solid. A crop is a piece and the faces that it leaves out.
    fn of(&self, crops: [Option<(Solid, Vec<usize>)>; 2]) -> Result<(Surface, bool), types::Error> {
        let name = if self.operation == OpType::Add { "Adding" } else { "Subtracting" };
        self.progress.stage(name, 0);
        let import = |i: usize| crops[i].as_ref().map_or(&self.solids[i], |(piece, _)| piece).to_manifold();
        let (first, second) = rayon::join(|| import(0), || import(1));
        let result = with_progress(name, self.progress, |reporter| {
            first.boolean_with_engine_and_progress(&second, self.operation, BooleanEngine::Auto, None, Some(reporter))
        });
        let mut faults = [&first, &second, &result].into_iter().map(Manifold::status);
        if let Some(fault) = faults.find(|&status| status != types::Error::NoError) {
            return Err(fault);
        }

        let starts = [0, self.solids[0].mesh.triangles.len()];
        let kept = crops.iter().zip(starts).take(if self.operation == OpType::Add { 2 } else { 1 });
        let far: Vec<usize> =
            kept.flat_map(|(crop, start)| crop.iter().flat_map(|(_, far)| far).map(move |face| start + face)).collect();
        let triangles = far.iter().map(|&face| self.both.mesh.triangles[face]).collect();
        let mut mesh = Mesh { triangles, ..self.both.mesh.clone() };
        reindex::drop_unused(&mut mesh);
        let mut materials: Vec<u32> =
            far.iter().map(|&face| *self.both.face_materials.get(face).unwrap_or(&0)).collect();

        let mut made = Solid::of_manifold(&result, &self.both.mesh);
        let mut marks = made.materials.iter();
        made.mesh.triangles.retain(|_| marks.next() != Some(&SCAFFOLD));
        let last = self.both.materials.len().saturating_sub(1) as u32;
        materials.extend(made.materials.iter().filter(|&&mark| mark != SCAFFOLD).map(|&material| material.min(last)));
        mesh.append(&made.mesh);
        Ok((Surface::new(&mesh, &materials), result.volume() < first.volume() * (1.0 - 1e-9)))
    }
}

/// Manifold's reporter may not borrow, so its news comes through a channel.
fn with_progress(
    name: &'static str,
    progress: &Progress,
    work: impl FnOnce(&ProgressReporter) -> Manifold,
) -> Manifold {
    const STEPS: f64 = 1000.0;
    let (sender, shares) = mpsc::channel::<Option<f64>>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            for share in shares {
                progress.stage(name, share.map_or(0, |_| STEPS as u64));
                progress.advance((share.unwrap_or(0.0) * STEPS) as u64);
            }
        });
        work(&ProgressReporter::new(move |_, share| _ = sender.send(share)))
    })
}
