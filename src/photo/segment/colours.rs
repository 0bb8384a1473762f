//! The colours of an object and of its background, learned from a mask that is roughly right.

use glam::Vec3A;

use super::Shade;
use super::border::novelty;
use super::mixture::Mixture;
use crate::photo::photograph::rgb;
use crate::photo::plane::Plane;

/// The most that one pixel's colour can count for.
pub const SUREST: f32 = 3.0;
/// The background is learned in this many level bands, so that a wooden table does not hide a wooden neck above it.
const BANDS: usize = 5;

pub struct Colours {
    object: Mixture,
    /// The background in each band: its main colours, and all of them.
    background: Vec<(Vec<Vec3A>, Mixture)>,
    /// The range of light that a shadow may have, and the most that a colour in it counts for the object.
    shadows: ([f32; 2], f32),
}

impl Colours {
    /// From the pixels that are clear of the mask's edge. `None` if either side has too few.
    pub fn learn(pixels: &Plane<[u8; 4]>, distances: &Plane<f32>, shade: Shade) -> Option<Self> {
        let mixture = |side: f32, shares: [f32; 2]| {
            let [first, last] = shares.map(|share| (share.min(1.0) * pixels.height as f32) as usize * pixels.width);
            let clear: Vec<usize> = (first..last).filter(|&i| distances.values[i] * side > 1.0).collect();
            let samples = clear.iter().step_by(clear.len() / 2000 + 1).map(|&i| rgb(&pixels.values[i]));
            (clear.len() > 20).then(|| Mixture::of(samples.collect()))
        };
        let object = mixture(-1.0, [0.0, 1.0])?;
        let band = |band: usize| {
            let mixture = mixture(1.0, [-0.25, 1.25].map(|side| (band as f32 + side) / BANDS as f32))?;
            Some((mixture.means(), mixture))
        };
        let shadows = if shade == Shade::ByEdges { ([0.0, 1.0], 0.3) } else { ([0.25, 1.0], -1.0) };
        Some(Self { object, background: (0..BANDS).map(band).collect::<Option<_>>()?, shadows })
    }

    /// How much likelier a pixel is to be the object than the background, as a logarithm.
    pub fn evidence(&self, pixels: &Plane<[u8; 4]>, x: usize, y: usize) -> f32 {
        let (colour, (main, background)) = (rgb(&pixels[(x, y)]), &self.background[y * BANDS / pixels.height]);
        let evidence = (background.cost(colour) - self.object.cost(colour)).clamp(-SUREST, SUREST);
        let (light, most) = self.shadows;
        if evidence <= most { evidence } else { evidence.min(most + SUREST * novelty(colour, main, light)) }
    }
}
