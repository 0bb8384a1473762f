//! Telling an object from its background and its shadow, by cutting and relearning both sets of colours in turn
//! (Rother, Kolmogorov and Blake, "GrabCut", 2004). The cuts are made small, and only the last at full size.

mod border;
mod cut;
mod flow;
mod mixture;

use glam::{Vec2, Vec3A};

use self::cut::cut;
use self::mixture::Mixture;
use super::photograph::{Photograph, rgb};
use super::plane::{Plane, reduced};
use super::{distance, regions};

const SMALL_SIDE: usize = 300;
const ROUNDS: usize = 3;
/// The most that one pixel's colour can count for.
const SUREST: f32 = 3.0;
/// The same for a colour that a shadow could have. Edges then decide, for a shadow's are soft.
const SUREST_IN_SHADE: f32 = 0.3;
/// The least share of a picture that an object covers.
const SMALLEST: f32 = 0.002;

/// The object's pixels, in one piece: where the picture is opaque, if it has any transparency.
pub fn mask(photograph: &Photograph) -> Plane<bool> {
    let pixels = &photograph.pixels;
    let is_cut_out = pixels.values.iter().filter(|pixel| pixel[3] < 128).count() > pixels.values.len() / 100;
    let mut mask = if is_cut_out { pixels.map(|pixel| pixel[3] >= 128) } else { by_colour(pixels) };
    keep_largest(&mut mask);
    mask
}

/// Why a mask is not one whole object, if it is not.
pub fn fault(mask: &Plane<bool>) -> Option<&'static str> {
    if (mask.values.iter().filter(|&&set| set).count() as f32) < SMALLEST * mask.values.len() as f32 {
        return Some("no object found; let it fill much of the frame, against a plain background of another colour");
    }
    let touches = mask.places().any(|(x, y)| mask[(x, y)] && mask.inset(x, y) == 0);
    touches.then_some("the object leaves the frame; there must be background all round it")
}

fn keep_largest(mask: &mut Plane<bool>) {
    regions::keep_largest(&mut mask.values, [mask.width, mask.height, 1]);
}

fn by_colour(pixels: &Plane<[u8; 4]>) -> Plane<bool> {
    let small = reduced(&pixels.values, pixels.width, SMALL_SIDE);
    let (guess, mut mask) = (border::evidence(&small), small.map(|_| false));
    cut(&small, &mut mask, |x, y| Some(guess[(x, y)]));
    let mut round = 0;
    let (colours, distances) = loop {
        keep_largest(&mut mask);
        let distances = distance::signed(&mask);
        let Some(colours) = Colours::learn(&small, &distances) else { return pixels.map(|_| false) };
        if round == ROUNDS {
            break (colours, distances);
        }
        let evidence = Plane::from_fn(small.width, small.height, |x, y| colours.evidence(&small[(x, y)]));
        cut(&small, &mut mask, |x, y| Some(evidence[(x, y)]).filter(|&e| e > -SUREST || distances[(x, y)] < 12.0));
        round += 1;
    };

    // Thin parts and narrow gaps may have been lost, so pixels farther from the edge are in doubt if their colour is.
    let factor = (pixels.width / small.width) as f32;
    let distance = |x: usize, y: usize| distances.sample((Vec2::new(x as f32, y as f32) + 0.5) / factor - 0.5);
    let distances = Plane::from_fn(pixels.width, pixels.height, distance);
    let mut mask = distances.map(|&distance| distance < 0.0);
    cut(pixels, &mut mask, |x, y| {
        let distance = distances[(x, y)];
        let evidence = (distance.abs() < 6.0).then(|| colours.evidence(&pixels[(x, y)]))?;
        (distance.abs() < 2.0 || evidence * distance > 0.0).then_some(evidence)
    });
    mask
}

struct Colours {
    object: Mixture,
    background: Mixture,
    /// The background's main colours.
    backdrop: Vec<Vec3A>,
}

impl Colours {
    /// From the pixels that are clear of the edge. `None` if either side has too few.
    fn learn(pixels: &Plane<[u8; 4]>, distances: &Plane<f32>) -> Option<Self> {
        let mixture = |side: f32| {
            let clear = pixels.values.iter().zip(&distances.values).filter(|(_, distance)| *distance * side > 1.0);
            let count = clear.clone().count();
            (count > 20).then(|| Mixture::of(clear.step_by(count / 4000 + 1).map(|(pixel, _)| rgb(pixel)).collect()))
        };
        let background = mixture(1.0)?;
        Some(Self { object: mixture(-1.0)?, backdrop: background.means(), background })
    }

    fn evidence(&self, pixel: &[u8; 4]) -> f32 {
        let colour = rgb(pixel);
        let evidence = (self.background.cost(colour) - self.object.cost(colour)).clamp(-SUREST, SUREST);
        if evidence <= SUREST_IN_SHADE {
            return evidence;
        }
        evidence.min(SUREST_IN_SHADE + SUREST * border::novelty(colour, &self.backdrop, [0.0, 1.0]))
    }
}
