//! A first guess at the object: what the colours round the picture's border do not explain, even in shadow
//! (Horprasert, Harwood and Davis, "A statistical approach for real-time robust background subtraction and shadow
//! detection", 1999).

use glam::Vec3A;

use super::Shade;
use crate::photo::photograph::rgb;
use crate::photo::plane::Plane;

/// The border is sampled in squares of this side.
const PATCH: usize = 4;
/// A sample speaks for the rows this share of the height either side of it, since walls meet tables along rows.
const REACH: f32 = 0.15;
/// How much dimmer and brighter a background may be than its sample, in the same light and in any.
const SAME_LIGHT: [f32; 2] = [0.92, 1.12];
const ANY_LIGHT: [f32; 2] = [0.15, 1.5];

/// For each pixel: strongly positive for a colour that is new, and faintly for one that is only dimmer or brighter.
pub fn evidence(pixels: &Plane<[u8; 4]>, shade: Shade) -> Plane<f32> {
    let mut samples = samples(pixels);
    let first = against(&samples, pixels, shade);

    // A colour that is rare at the border and common in what stands out is the object's, where it leaves the frame.
    let standing_out = pixels.values.iter().zip(&first.values).filter(|(_, evidence)| **evidence > 2.0);
    let stride = standing_out.clone().count() / 200 + 1;
    let object: Vec<Vec3A> = standing_out.step_by(stride).map(|(pixel, _)| rgb(pixel)).collect();
    let border: Vec<Vec3A> = samples.iter().map(|&(_, colour)| colour).collect();
    let share = |colours: &[Vec3A], like: Vec3A| {
        colours.iter().map(|&colour| 1.0 - novelty(colour, &[like], [0.5, 2.0])).sum::<f32>() / colours.len() as f32
    };
    samples.retain(|&(_, colour)| !(share(&object, colour) > 0.2 && share(&border, colour) < 0.2));
    if samples.len() == border.len() { first } else { against(&samples, pixels, shade) }
}

fn against(samples: &[(usize, Vec3A)], pixels: &Plane<[u8; 4]>, shade: Shade) -> Plane<f32> {
    let same_light = if shade == Shade::ByEdges { SAME_LIGHT } else { [ANY_LIGHT[0], SAME_LIGHT[1]] };
    let mut values = Vec::with_capacity(pixels.values.len());
    for (row, y) in pixels.values.chunks(pixels.width).zip(0..) {
        let mut near: Vec<Vec3A> = Vec::new();
        for &(_, colour) in samples.iter().filter(|(at, _)| at.abs_diff(y) as f32 <= REACH * pixels.height as f32) {
            if near.iter().all(|other| other.distance(colour) > 3.0) {
                near.push(colour);
            }
        }
        values.extend(row.iter().map(|pixel| {
            let [dimmed, new] = [same_light, ANY_LIGHT].map(|light| novelty(rgb(pixel), &near, light));
            -0.3 + 0.8 * dimmed + 2.5 * new
        }));
    }
    Plane { values, width: pixels.width, height: pixels.height }
}

/// From 0 for a colour that one of `known` could be in that range of light, to 1 for a colour well clear of them all.
pub fn novelty(colour: Vec3A, known: &[Vec3A], [least, most]: [f32; 2]) -> f32 {
    let gap = |&known: &Vec3A| {
        colour.distance_squared(known * (colour.dot(known) / (known.length_squared() + 1.0)).clamp(least, most))
    };
    let noise = 6.0 + 0.03 * colour.length();
    (known.iter().map(gap).fold(f32::MAX, f32::min).sqrt() / noise - 1.0).clamp(0.0, 1.0)
}

/// The row and mean colour of patches all round the border.
fn samples(pixels: &Plane<[u8; 4]>) -> Vec<(usize, Vec3A)> {
    let (right, bottom) = (pixels.width - PATCH, pixels.height - PATCH);
    let along = (0..=right).step_by(PATCH).flat_map(|x| [(x, 0), (x, bottom)]);
    let down = (0..=bottom).step_by(PATCH).flat_map(|y| [(0, y), (right, y)]);
    let mean = |(left, top): (usize, usize)| {
        let colours = (0..PATCH * PATCH).map(|i| rgb(&pixels[(left + i % PATCH, top + i / PATCH)]));
        (top + PATCH / 2, colours.sum::<Vec3A>() / (PATCH * PATCH) as f32)
    };
    along.chain(down).map(mean).collect()
}
