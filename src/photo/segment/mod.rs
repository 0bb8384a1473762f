//! Telling an object from its background and its shadow, by cutting and relearning both sets of colours in turn
//! (Rother, Kolmogorov and Blake, "GrabCut", 2004). The cuts are made small, and only the last at full size.

mod border;
mod colours;
mod cut;
mod flow;
mod mixture;

use glam::Vec2;

use self::colours::{Colours, SUREST};
use self::cut::cut;
use super::plane::{Plane, reduced};
use super::{distance, regions};

const SMALL_SIDE: usize = 300;
const ROUNDS: usize = 3;
/// The least share of a picture that an object covers.
const SMALLEST: f32 = 0.002;

/// What to make of a colour that is only a darker form of the background's.
#[derive(Clone, Copy, PartialEq)]
pub enum Shade {
    /// It is the object if edges enclose it, as they do a grey object and do not a soft shadow.
    ByEdges,
    /// It is a shadow, however sharp.
    Shadow,
}

pub struct Mask {
    /// The object, in one piece.
    pub pixels: Plane<bool>,
    /// The share of its outline where the picture has no edge, so that it is a guess.
    pub guessed: f32,
}

impl Mask {
    /// Where the picture is opaque, if it has been cut out, and otherwise what stands out from its border.
    pub fn of(pixels: &Plane<[u8; 4]>, shade: Shade) -> Self {
        let is_cut_out = pixels.values.iter().filter(|pixel| pixel[3] < 128).count() > pixels.values.len() / 100;
        let found = if is_cut_out { None } else { by_colour(pixels, shade) };
        let mut mask =
            found.unwrap_or_else(|| Self { pixels: pixels.map(|pixel| is_cut_out && pixel[3] >= 128), guessed: 0.0 });
        keep_largest(&mut mask.pixels);
        mask
    }

    /// Why it is not one whole object, if it is not.
    pub fn fault(&self) -> Option<&'static str> {
        let mask = &self.pixels;
        if (mask.values.iter().filter(|&&set| set).count() as f32) < SMALLEST * mask.values.len() as f32 {
            return Some("no object found; it must be large and whole in the frame, on a background of another colour");
        }
        let touches = mask.places().any(|(x, y)| mask[(x, y)] && mask.inset(x, y) == 0);
        touches.then_some("the object leaves the frame; there must be background all round it")
    }
}

fn keep_largest(mask: &mut Plane<bool>) {
    regions::keep_largest(&mut mask.values, [mask.width, mask.height, 1]);
}

fn by_colour(pixels: &Plane<[u8; 4]>, shade: Shade) -> Option<Mask> {
    let small = reduced(&pixels.values, pixels.width, SMALL_SIDE);
    let (guess, mut mask) = (border::evidence(&small, shade), small.map(|_| false));
    cut(&small, &mut mask, |x, y| Some(guess[(x, y)]));
    let mut round = 0;
    let (colours, distances) = loop {
        keep_largest(&mut mask);
        let distances = distance::signed(&mask);
        let colours = Colours::learn(&small, &distances, shade)?;
        if round == ROUNDS {
            break (colours, distances);
        }
        cut(&small, &mut mask, |x, y| {
            Some(colours.evidence(&small, x, y)).filter(|&evidence| evidence > -SUREST || distances[(x, y)] < 12.0)
        });
        round += 1;
    };
    let guessed = cut::share_off_edges(&small, &mask);

    // Thin parts and narrow gaps may have been lost, so pixels farther from the edge are in doubt if their colour is.
    let factor = (pixels.width / small.width) as f32;
    let distance = |x: usize, y: usize| distances.sample((Vec2::new(x as f32, y as f32) + 0.5) / factor - 0.5);
    let distances = Plane::from_fn(pixels.width, pixels.height, distance);
    let mut mask = distances.map(|&distance| distance < 0.0);
    cut(pixels, &mut mask, |x, y| {
        let distance = distances[(x, y)];
        let evidence = (distance.abs() < 6.0).then(|| colours.evidence(pixels, x, y))?;
        (distance.abs() < 2.0 || evidence * distance > 0.0).then_some(evidence)
    });
    Some(Mask { pixels: mask, guessed })
}
