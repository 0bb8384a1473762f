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
use super::silhouette::Silhouette;
use super::symmetry::{find_axis, refine_axis};
use super::{regions, segment};
use crate::shapes::{Profile, check_length};
use crate::{Error, Progress, Result};

/// The greatest share of the outline that the solid may fail to account for.
const MOST_UNEXPLAINED: f32 = 0.15;

/// The outside of the round object in a photograph, from y = 0 to `height`, with the perspective undone.
///
/// The object stands upright on a flat foot, with background all round it. If `overlays` names a folder, the
/// photograph is written there with the mask and the fit drawn on it, even when the fit is refused.
pub fn profile(picture: &Path, height: f64, overlays: Option<&Path>, progress: &Progress) -> Result<Profile> {
    check_length("height", height)?;
    progress.stage("Finding the object", 0);
    let photograph = Photograph::open(picture)?;
    let mut mask = segment::mask(&photograph);
    let fault = segment::fault(&mask);
    if fault.is_none() {
        regions::fill_enclosed(&mut mask.values, [mask.width, mask.height, 1]);
    }
    let silhouette = Silhouette::new(&mask);
    progress.stage("Fitting the camera", 0);
    let turning = fault.is_none().then(|| fit(&photograph, &silhouette)).flatten();
    if let Some(folder) = overlays {
        let frame = turning.as_ref().map(|turning| Frame { view: turning.camera.view(0.0), ends: turning.ends });
        overlay::write(folder, &[picture.into()], &photograph, Some(&silhouette), frame.as_ref())?;
    }
    let cause = "the outline is not that of a round, upright object; a handle, a shadow or the background may be in it";
    let turning = turning.filter(|turning| turning.unexplained(&silhouette, 4.0) < MOST_UNEXPLAINED);
    Profile::new(turning.ok_or_else(|| Error::file(picture, fault.unwrap_or(cause)))?.rows(height))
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
