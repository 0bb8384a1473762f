//! Labelling pixels by their evidence, with a boundary that is short and follows edges (Boykov and Jolly,
//! "Interactive graph cuts", 2001).

use super::flow::{NO_NODE, Node, STEPS, least_cut};
use crate::photo::photograph::rgb;
use crate::photo::plane::Plane;

/// What it costs to part two neighbours of one colour, in units of evidence.
const SMOOTHNESS: f32 = 12.0;
/// Costs are whole numbers, this many to a unit of evidence.
const UNIT: f32 = 64.0;

/// Labels anew each pixel of `mask` for which `evidence` has a value: positive for the object.
pub fn cut(pixels: &Plane<[u8; 4]>, mask: &mut Plane<bool>, evidence: impl Fn(usize, usize) -> Option<f32>) {
    let (mut nodes, mut places) = (Vec::new(), Vec::new());
    let numbers = Plane::from_fn(pixels.width, pixels.height, |x, y| {
        let Some(evidence) = evidence(x, y) else { return NO_NODE };
        nodes.push(Node::new((evidence * UNIT) as i32));
        places.push((x, y));
        nodes.len() as u32 - 1
    });
    let edge = edge_contrast(pixels);
    for (node, &(x, y)) in nodes.iter_mut().zip(&places) {
        for (way, (dx, dy)) in STEPS.into_iter().enumerate() {
            let length = ((dx * dx + dy * dy) as f32).sqrt();
            let most = SMOOTHNESS * UNIT / length;
            let Some(other) = pixels.neighbour(x, y, (dx, dy)) else {
                node.excess -= (most / 4.0) as i32;
                continue;
            };
            let contrast = contrast(&pixels[(x, y)], &pixels[other]) / (edge * length);
            let cost = (most / (1.0 + contrast * contrast)) as i32;
            match numbers[other] {
                NO_NODE => node.excess += if mask[other] { cost } else { -cost },
                number => (node.neighbours[way], node.capacities[way]) = (number, cost),
            }
        }
    }
    places.into_iter().zip(least_cut(nodes)).for_each(|(place, is_object)| mask[place] = is_object);
}

/// The share of a mask's boundary that follows no edge.
pub fn share_off_edges(pixels: &Plane<[u8; 4]>, mask: &Plane<bool>) -> f32 {
    let (edge, mut off, mut all) = (edge_contrast(pixels), 0.0, 0.0);
    for (x, y) in mask.places().filter(|&place| mask[place]) {
        for outside in STEPS[..4].iter().filter_map(|&step| mask.neighbour(x, y, step)).filter(|&other| !mask[other]) {
            off += f32::from(contrast(&pixels[(x, y)], &pixels[outside]) < edge);
            all += 1.0;
        }
    }
    off / f32::max(all, 1.0)
}

/// How much two colours differ. Brightness alone counts for less, since shadows change it too.
fn contrast(a: &[u8; 4], b: &[u8; 4]) -> f32 {
    let (difference, grey) = (rgb(a) - rgb(b), (rgb(a) + rgb(b) + 1.0).normalize());
    (difference.length_squared() - 0.75 * difference.dot(grey).powi(2)).sqrt()
}

/// The contrast that begins to look like an edge: well above the picture's noise.
fn edge_contrast(pixels: &Plane<[u8; 4]>) -> f32 {
    let pairs = pixels.values.iter().zip(&pixels.values[pixels.width + 1..]).step_by(pixels.values.len() / 4096 + 1);
    let mut contrasts: Vec<f32> = pairs.map(|(a, b)| contrast(a, b)).collect();
    let middle = contrasts.len() / 2;
    2.0 + 2.0 * *contrasts.select_nth_unstable_by(middle, f32::total_cmp).1
}
