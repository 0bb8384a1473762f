//! From photographs to silhouettes and cameras, and whether those can be trusted.

use std::path::Path;

use rayon::prelude::*;

use super::coherence::Outlines;
use super::turntable::Turntable;
use crate::photo::photograph::Photograph;
use crate::photo::segment::{Mask, Shade};
use crate::photo::silhouette::Silhouette;
use crate::{Error, Progress, Result};

/// A picture is left out if it cuts off this share of the others' outlines. One picture in six may be.
const MOST_REJECTED: f32 = 0.03;
/// The shares of the outlines that may lie off the solid in a good fit, and in any that is used.
const GOOD: f32 = 0.02;
const USABLE: f32 = 0.06;
/// The most degrees between one picture and the next.
const WIDEST_GAP: f32 = 75.0;
/// Points of outline that a fit is judged on.
const POINTS: usize = 6000;

pub struct Survey {
    pub silhouettes: Vec<Silhouette>,
    /// `None` if some picture has no whole object.
    pub fit: Option<Fit>,
    /// Warnings, or why nothing should be made.
    pub verdict: Result<Vec<String>>,
}

impl Survey {
    /// Where the silhouettes agree poorly, looks for them again in case sharp shadows are to blame.
    pub fn best(folder: &Path, photographs: &[Photograph], progress: &Progress) -> Self {
        let first = Self::new(folder, photographs, Shade::ByEdges, progress);
        if first.doubt() < GOOD {
            return first;
        }
        let second = Self::new(folder, photographs, Shade::Shadow, progress);
        if second.doubt() < first.doubt() / 2.0 { second } else { first }
    }

    fn new(folder: &Path, photographs: &[Photograph], shade: Shade, progress: &Progress) -> Self {
        progress.stage("Finding the object", photographs.len() as u64);
        let found = photographs.par_iter().with_max_len(1).map(|photograph| {
            let mask = Mask::of(&photograph.pixels, shade);
            progress.advance(1);
            (
                Silhouette::new(&mask.pixels, Some(&photograph.pixels)),
                (mask.fault().map(|cause| Error::file(&photograph.path, cause)), mask),
            )
        });
        let (silhouettes, (faults, masks)): (Vec<_>, (Vec<_>, Vec<_>)) = found.unzip();
        if let Some(fault) = faults.into_iter().flatten().next() {
            return Self { silhouettes, fit: None, verdict: Err(fault) };
        }
        let mut swept = masks[0].pixels.clone();
        for mask in masks {
            swept.values.iter_mut().zip(mask.pixels.values).for_each(|(any, this)| *any |= this);
        }
        let fit = Fit::new(&photographs[0], &silhouettes, Silhouette::new(&swept, None), progress);
        let verdict = fit.judge(photographs, &silhouettes).map_err(|cause| Error::file(folder, cause));
        Self { silhouettes, fit: Some(fit), verdict }
    }

    /// How far it is from agreeing with every picture; infinite if it is refused.
    fn doubt(&self) -> f32 {
        let usable = self.fit.as_ref().filter(|_| self.verdict.is_ok());
        usable.map_or(f32::INFINITY, |fit| fit.unexplained + GOOD * (self.silhouettes.len() - fit.trusted.len()) as f32)
    }
}

pub struct Fit {
    pub turntable: Turntable,
    /// The silhouette of all that the object passes through.
    swept: Silhouette,
    /// The pictures that agree with the rest.
    trusted: Vec<usize>,
    /// The share of their outlines that the solid falls short of.
    unexplained: f32,
}

impl Fit {
    fn new(first: &Photograph, silhouettes: &[Silhouette], swept: Silhouette, progress: &Progress) -> Self {
        let turntable = Turntable::fit(silhouettes, &swept, first.pixels.size(), first.lens, progress);
        let mut fit = Self { turntable, swept, trusted: (0..silhouettes.len()).collect(), unexplained: 0.0 };
        // One at a time, since a bad picture also makes its neighbours look worse.
        for _ in 0..=silhouettes.len() / 6 {
            let agreement = fit.outlines(silhouettes).agreement(&fit.turntable, fit.tolerance());
            fit.unexplained = agreement.unexplained;
            match agreement.worst {
                (worst, share) if share > MOST_REJECTED => fit.trusted.retain(|&picture| picture != worst),
                _ => break,
            }
        }
        fit
    }

    /// Those of the trusted pictures.
    pub fn outlines<'a>(&self, silhouettes: &'a [Silhouette]) -> Outlines<'a> {
        Outlines::new(silhouettes, self.trusted.clone(), &self.swept, POINTS)
    }

    /// The pixels by which outlines may disagree.
    fn tolerance(&self) -> f32 {
        (self.swept.span() / 100.0).max(2.0)
    }

    /// Warnings for a fit that can be trusted, or the reason why it cannot.
    fn judge(&self, photographs: &[Photograph], silhouettes: &[Silhouette]) -> Result<Vec<String>, String> {
        let name = |picture: usize| photographs[picture].path.file_name().unwrap_or_default().display().to_string();
        let rim = self.swept.samples(400);
        let fills_sweep = |one: &&Silhouette| rim.iter().all(|&point| one.distance(point) < self.tolerance());
        if silhouettes.iter().filter(fills_sweep).count() > silhouettes.len() / 2 {
            return Err("the outline never changes: turn the object, or if it is round, lathe one picture".into());
        }
        let doubted: Vec<String> = (0..photographs.len()).filter(|i| !self.trusted.contains(i)).map(name).collect();
        if doubted.len() > photographs.len() / 6 || self.unexplained > USABLE {
            let worst = if doubted.is_empty() { String::new() } else { format!(", above all {}", doubted.join(", ")) };
            return Err(format!(
                "the silhouettes do not agree{worst}; the pictures must show one whole turn in order, with the camera \
                 and the axis still, against a plain background"
            ));
        }
        if let Some((before, degrees)) = self.turntable.widest_gap().filter(|&(_, degrees)| degrees > WIDEST_GAP) {
            return Err(format!("{degrees:.0} degrees of the turn are missing after {}", name(before)));
        }
        Ok(doubted.iter().map(|name| format!("{name} was left out: its silhouette disagrees with the rest")).collect())
    }
}
