//! A solid from photographs of one turn of an object.

mod coherence;
mod equations;
mod folder;
mod hull;
mod nets;
mod paint;
mod survey;
mod turntable;

use std::path::Path;

use glam::{DAffine3, DVec3};
use rayon::prelude::*;

use self::hull::Hull;
use self::survey::Survey;
use super::overlay;
use crate::math::Up;
use crate::model::Model;
use crate::shapes::check_length;
use crate::{Error, Progress, Result};

/// The closed, coloured, z-up solid that the photographs in a folder show, `height` tall and resting on z = 0.
///
/// They are 12 to 180 pictures of one whole turn, in the order of their names, from a camera that stays put. The
/// steps need not be even. If `overlays` names a folder, each photograph is written there with its mask and the
/// fitted axis drawn on it, even when the scan is refused.
pub fn scan(folder: &Path, height: f64, overlays: Option<&Path>, progress: &Progress) -> Result<Model> {
    check_length("height", height)?;
    let files = folder::pictures(folder)?;
    let photographs = folder::open_all(&files, progress)?;
    let Survey { silhouettes, fit, verdict } = Survey::best(folder, &photographs, progress);
    let hull = fit.as_ref().and_then(|fit| Hull::new(&fit.outlines(&silhouettes), &fit.turntable));
    if let Some(overlays) = overlays {
        progress.stage("Writing the masks", photographs.len() as u64);
        let frame = hull.as_ref().map(Hull::frame);
        photographs.par_iter().zip(&silhouettes).try_for_each(|(photograph, silhouette)| {
            progress.advance(1);
            overlay::write(overlays, &files, photograph, silhouette, frame.as_ref())
        })?;
    }
    let mut warnings = verdict?;
    let nothing = || Error::file(folder, "the silhouettes have nothing in common");
    let hull = hull.ok_or_else(nothing)?;

    let mut volume = hull.carve(progress);
    progress.stage("Meshing", 0);
    let lost = volume.make_one_piece();
    if lost > 0.01 {
        warnings.push(format!("loose pieces, {:.0}% of the volume, were left out", lost * 100.0));
    }
    let mut mesh = nets::mesh(&volume);
    if mesh.is_empty() {
        return Err(nothing());
    }
    paint::paint(&mut mesh, &photographs, &hull.witnesses, volume.cell, progress);

    let bounds = mesh.bounds();
    let mut model = Model { files, warnings, ..Model::new(mesh, Up::Z) };
    let to_origin = DAffine3::from_translation(-bounds.center().with_z(bounds.min.z).as_dvec3());
    model.transform(to_origin);
    model.transform(DAffine3::from_scale(DVec3::splat(height / f64::from(bounds.size().z))));
    Ok(model)
}
