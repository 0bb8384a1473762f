//! A solid from photographs of one turn of an object.

mod coherence;
mod folder;
mod hull;
mod nets;
mod paint;
mod turntable;

use std::path::{Path, PathBuf};

use glam::{DAffine3, DVec3, Vec2};
use rayon::prelude::*;

use self::coherence::Outlines;
use self::hull::Hull;
use self::turntable::Turntable;
use super::overlay::{self, Frame};
use super::photograph::Photograph;
use super::plane::Plane;
use super::segment;
use super::silhouette::Silhouette;
use crate::math::Up;
use crate::model::Model;
use crate::shapes::check_length;
use crate::{Error, Progress, Result};

/// Pictures decoded at one time, which bounds the memory that they take at full size.
const AT_ONCE: usize = 4;
/// A picture disagrees if it cuts off this share of the others' outlines.
const MOST_REJECTED: f32 = 0.03;

/// The closed, coloured, z-up solid that the photographs in a folder show, `height` tall and resting on z = 0.
///
/// They are 12 to 180 pictures of one whole turn, in the order of their names, from a camera that stays put. The
/// steps need not be even. If `overlays` names a folder, each photograph is written there with its mask and the
/// fitted axis drawn on it, even when the scan is refused.
pub fn scan(folder: &Path, height: f64, overlays: Option<&Path>, progress: &Progress) -> Result<Model> {
    check_length("height", height)?;
    let files = folder::pictures(folder)?;
    let (shots, swept) = Shot::take_all(&files, progress)?;
    let fitted = fit(folder, &shots, &swept, progress);
    if let Some(overlays) = overlays {
        progress.stage("Writing the masks", shots.len() as u64);
        shots.par_iter().try_for_each(|shot| {
            let frame = fitted.as_ref().ok().map(|fit| &fit.frame);
            overlay::write(overlays, &files, &shot.photograph, Some(&shot.silhouette), frame)
                .map(|()| progress.advance(1))
        })?;
    }
    let fit = fitted?;
    let mut warnings = fit.judge(folder, &shots)?;

    let mut volume = fit.hull.carve(progress);
    progress.stage("Meshing", 0);
    let lost = volume.make_one_piece();
    if lost > 0.01 {
        warnings.push(format!("loose pieces, {:.0}% of the volume, were left out", lost * 100.0));
    }
    let mut mesh = nets::mesh(&volume);
    if mesh.is_empty() {
        return Err(Error::file(folder, "the silhouettes have nothing in common"));
    }
    progress.stage("Colouring", fit.trusted.len() as u64);
    let sources: Vec<_> = fit.trusted.iter().map(|&index| (&shots[index], fit.turntable.view(index))).collect();
    paint::paint(&mut mesh, &sources, volume.cell, progress);

    let bounds = mesh.bounds();
    let mut model = Model { files, warnings, ..Model::new(mesh, Up::Z) };
    model.transform(DAffine3::from_translation(-bounds.center().with_z(bounds.min.z).as_dvec3()));
    model.transform(DAffine3::from_scale(DVec3::splat(height / f64::from(bounds.size().z))));
    Ok(model)
}

/// A photograph and what was found in it.
struct Shot {
    photograph: Photograph,
    silhouette: Silhouette,
    /// What is wrong with the silhouette, if anything.
    fault: Option<String>,
}

impl Shot {
    /// Also returns the silhouette of all that the object sweeps.
    fn take_all(files: &[PathBuf], progress: &Progress) -> Result<(Vec<Self>, Silhouette)> {
        progress.stage("Reading the pictures", files.len() as u64);
        let mut photographs: Vec<Photograph> = Vec::new();
        for some in files.chunks(AT_ONCE) {
            let opened: Vec<_> = some.par_iter().map(|file| Photograph::open(file)).collect();
            for photograph in opened {
                photographs.push(photograph?);
            }
            progress.advance(some.len() as u64);
        }
        folder::check_alike(&photographs)?;

        progress.stage("Finding the object", files.len() as u64);
        let found = photographs.into_par_iter().with_max_len(1).map(|photograph| {
            let mask = segment::mask(&photograph);
            let (silhouette, fault) = (Silhouette::new(&mask), segment::fault(&mask).map(String::from));
            progress.advance(1);
            (Self { photograph, silhouette, fault }, mask)
        });
        let (shots, masks): (Vec<Self>, Vec<Plane<bool>>) = found.unzip();
        let mut swept = masks[0].clone();
        for mask in &masks {
            swept.values.iter_mut().zip(&mask.values).for_each(|(any, this)| *any |= this);
        }
        Ok((shots, Silhouette::new(&swept)))
    }
}

struct Fit<'a> {
    turntable: Turntable,
    /// The pictures that agree with the rest.
    trusted: Vec<usize>,
    hull: Hull<'a>,
    frame: Frame,
    /// The share of the trusted outlines that the hull falls short of.
    unexplained: f32,
    /// Whether the outline stays the same throughout, which leaves the camera unknown.
    is_round: bool,
}

fn fit<'a>(folder: &Path, shots: &'a [Shot], swept: &Silhouette, progress: &Progress) -> Result<Fit<'a>> {
    if let Some((shot, cause)) = shots.iter().find_map(|shot| Some((shot, shot.fault.as_ref()?))) {
        return Err(Error::file(&shot.photograph.path, cause));
    }
    let silhouettes: Vec<&Silhouette> = shots.iter().map(|shot| &shot.silhouette).collect();
    let first = &shots[0].photograph;
    let turntable = Turntable::fit(&silhouettes, swept, first.pixels.size(), first.lens, progress);
    let tolerance = swept.span() / 100.0;

    let all: Vec<usize> = (0..shots.len()).collect();
    let rejected = Outlines::new(&silhouettes, &all, swept, 6000).rejected(&turntable, tolerance);
    let trusted: Vec<usize> = all.into_iter().filter(|&index| rejected[index] < MOST_REJECTED).collect();
    let outlines = Outlines::new(&silhouettes, &trusted, swept, 6000);
    let hull = Hull::new(&silhouettes, &outlines, &turntable);
    let hull = hull.ok_or_else(|| Error::file(folder, "the silhouettes do not agree on any one object"))?;
    let ends = [hull.low.z, hull.high.z].map(|z| Vec2::new(hull.radius(), z));
    let frame = Frame { view: turntable.camera.view(0.0), ends };
    let points = swept.samples(400);
    let is_round = silhouettes.iter().filter(|one| points.iter().all(|&at| one.distance(at) < tolerance)).count()
        > shots.len() / 2;
    Ok(Fit { unexplained: outlines.unexplained(&turntable, tolerance), turntable, trusted, hull, frame, is_round })
}

impl Fit<'_> {
    /// Refuses a fit that cannot be trusted, and returns warnings for one that can.
    fn judge(&self, folder: &Path, shots: &[Shot]) -> Result<Vec<String>> {
        let name = |index: usize| shots[index].photograph.path.file_name().unwrap_or_default().display().to_string();
        if self.is_round {
            let cause =
                "the outline is the same in every picture: turn the object, or if it is round, lathe one picture";
            return Err(Error::file(folder, cause));
        }
        let doubted: Vec<String> = (0..shots.len()).filter(|index| !self.trusted.contains(index)).map(name).collect();
        if doubted.len() > shots.len() / 6 || self.unexplained > 0.05 {
            let worst = if doubted.is_empty() {
                String::new()
            } else {
                format!(", above all {}", doubted[..doubted.len().min(4)].join(", "))
            };
            let advice = "they must show one turn, in order, with the camera and the axis still and the masks right";
            return Err(Error::file(folder, format!("the silhouettes do not agree{worst}; {advice}")));
        }
        if let Some((before, degrees)) = self.turntable.widest_gap().filter(|&(_, degrees)| degrees > 75.0) {
            let cause = format!("{degrees:.0} degrees of the turn are missing after {}", name(before));
            return Err(Error::file(folder, cause));
        }
        Ok(doubted
            .iter()
            .map(|name| format!("{name} was left out: its silhouette disagrees with the others"))
            .collect())
    }
}
