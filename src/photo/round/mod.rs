//! The profile of a round object from one photograph (Colombo, Del Bimbo and Pernici, "Metric 3D reconstruction and
//! texture acquisition of surfaces of revolution from a single uncalibrated view", 2005).

mod ends;
mod turning;

use std::path::Path;

use rayon::prelude::*;

use self::turning::Turning;
use super::camera::{Camera, LENS_SPREAD, USUAL_LENS};
use super::minimise::cheapest;
use super::overlay::{self, Frame};
use super::photograph::Photograph;
use super::regions;
use super::segment::{Mask, Shade};
use super::silhouette::Silhouette;
use super::symmetry::{find_axis, refine_axis};
use crate::shapes::{Profile, check_length};
use crate::{Error, Progress, Result};

/// The shares of the outline that the solid may fail to account for in a good fit, and in any that is used.
const GOOD: f32 = 0.06;
const USABLE: f32 = 0.15;
/// The greatest share of the outline that may be a guess.
const MOST_GUESSED: f32 = 0.05;
/// The least height, over the width of the wider end. A flatter fit has taken one circle for both ends.
const FLATTEST: f32 = 0.08;

/// The outside of the round object in a photograph, from y = 0 to `height`, with the perspective undone.
///
/// The object stands upright on a flat foot, with background all round it. If `overlays` names a folder, the
/// photograph is written there with the mask and the fit drawn on it, even when the fit is refused.
pub fn profile(picture: &Path, height: f64, overlays: Option<&Path>, progress: &Progress) -> Result<Profile> {
    check_length("height", height)?;
    progress.stage("Reading the picture", 0);
    let photograph = Photograph::open(picture)?;
    progress.stage("Finding the object", 0);
    let mut attempt = Attempt::new(&photograph, Shade::ByEdges);
    if attempt.doubt() > GOOD {
        // A sharp shadow may be to blame.
        let second = Attempt::new(&photograph, Shade::Shadow);
        if second.doubt() < attempt.doubt() / 2.0 {
            attempt = second;
        }
    }
    let Attempt { silhouette, turning, verdict } = attempt;
    if let Some(folder) = overlays {
        let frame = turning.as_ref().map(|turning| Frame { view: turning.camera.view(0.0), ends: turning.ends });
        overlay::write(folder, &[picture.into()], &photograph, &silhouette, frame.as_ref())?;
    }
    verdict.map_err(|cause| Error::file(picture, cause))?;
    Profile::new(turning.map(|turning| turning.rows(height)).unwrap_or_default())
}

struct Attempt {
    silhouette: Silhouette,
    turning: Option<Turning>,
    /// The share of the outline that is unexplained, or why nothing should be made.
    verdict: Result<f32, &'static str>,
}

impl Attempt {
    fn new(photograph: &Photograph, shade: Shade) -> Self {
        let mut mask = Mask::of(&photograph.pixels, shade);
        if let Some(fault) = mask.fault() {
            return Self { silhouette: Silhouette::new(&mask.pixels, None), turning: None, verdict: Err(fault) };
        }
        regions::fill_enclosed(&mut mask.pixels.values, [mask.pixels.width, mask.pixels.height, 1]);
        let silhouette = Silhouette::new(&mask.pixels, Some(&photograph.pixels));
        let turning = fit(photograph, &silhouette);
        let measures = turning.as_ref().map(|turning| (turning.ends, turning.unexplained(&silhouette, 4.0)));
        let verdict = match measures.filter(|&(_, unexplained)| unexplained < USABLE) {
            _ if mask.guessed > MOST_GUESSED => {
                Err("the object fades into the background; use a background of another colour, and softer light")
            }
            None => Err("the outline is not that of a round, upright object; is a handle or a shadow part of it?"),
            Some(([foot, top], _)) if top.y - foot.y < FLATTEST * 2.0 * foot.x.max(top.x) => {
                Err("the object's foot cannot be seen; take the picture from lower down")
            }
            Some((_, unexplained)) => Ok(unexplained),
        };
        Self { silhouette, turning, verdict }
    }

    fn doubt(&self) -> f32 {
        self.verdict.unwrap_or(f32::INFINITY)
    }
}

/// The camera and solid that best account for the outline, over every likely lens if the file names none.
fn fit(photograph: &Photograph, silhouette: &Silhouette) -> Option<Turning> {
    let lenses = match photograph.lens {
        Some(lens) => vec![(lens, 0.0)],
        None => {
            (-4..=8).map(|step| step as f32 * 0.15).map(|log| (USUAL_LENS * log.exp(), log / LENS_SPREAD)).collect()
        }
    };
    let size = photograph.pixels.size();
    let upright = find_axis(silhouette, size, photograph.lens.unwrap_or(USUAL_LENS));
    let candidates = lenses.par_iter().flat_map_iter(|&(lens, oddness)| {
        let (level, asymmetry) = refine_axis(silhouette, Camera { lens, ..upright }, tolerance(silhouette));
        ends::candidates(silhouette, level).into_iter().map(move |(camera, ends, on_circles)| {
            let turning = Turning::carve(silhouette, camera, ends);
            let cost = asymmetry + turning.unexplained(silhouette, 2.0) - on_circles + 0.004 * oddness * oddness;
            (turning, cost)
        })
    });
    cheapest(candidates.collect::<Vec<_>>()).map(|(turning, _)| turning)
}

/// How many pixels a good outline may be out by.
fn tolerance(silhouette: &Silhouette) -> f32 {
    (silhouette.span() / 700.0).max(0.7)
}
