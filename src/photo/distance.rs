//! Exact distances to a mask's edge in linear time (Felzenszwalb and Huttenlocher, "Distance transforms of sampled
//! functions", 2012).

use super::plane::Plane;

/// Farther than any picture is wide.
const FAR: f32 = 1e5;

/// Pixels to the mask's edge: negative inside it.
pub fn signed(mask: &Plane<bool>) -> Plane<f32> {
    let (mut outside, inside) = (squared(mask, true), squared(mask, false));
    for (to_set, &to_clear) in outside.values.iter_mut().zip(&inside.values) {
        *to_set = if to_clear > 0.0 { 0.5 - to_clear.sqrt() } else { to_set.sqrt() - 0.5 };
    }
    outside
}

/// Squared distances to the nearest pixel that is `target`.
fn squared(mask: &Plane<bool>, target: bool) -> Plane<f32> {
    let mut distances = mask.map(|&pixel| if pixel == target { 0.0 } else { FAR });
    let width = mask.width;
    let downward = (1..mask.height).map(|y| [y - 1, y]);
    for rows in downward.clone().chain(downward.rev().map(|[above, below]| [below, above])) {
        if let Ok([from, to]) = distances.values.get_disjoint_mut(rows.map(|y| y * width..(y + 1) * width)) {
            to.iter_mut().zip(from).for_each(|(to, from)| *to = to.min(*from + 1.0));
        }
    }
    // The parabolas of the lower envelope: each one's column, height, and the column where it takes over.
    let mut envelope: Vec<[f32; 3]> = Vec::new();
    for row in distances.values.chunks_mut(width) {
        envelope.clear();
        for (x, vertical) in row.iter().enumerate().filter(|(_, vertical)| **vertical < FAR) {
            let (x, height) = (x as f32, vertical * vertical);
            let crossing = |[other, its, _]: [f32; 3]| ((height - its) / (x - other) + x + other) / 2.0;
            while envelope.pop_if(|last| crossing(*last) <= last[2]).is_some() {}
            envelope.push([x, height, envelope.last().map_or(f32::NEG_INFINITY, |&last| crossing(last))]);
        }
        let mut rest = &envelope[..];
        for (x, distance) in row.iter_mut().enumerate() {
            while rest.len() > 1 && rest[1][2] < x as f32 {
                rest = &rest[1..];
            }
            *distance = rest.first().map_or(FAR * FAR, |[column, height, _]| (x as f32 - column).powi(2) + height);
        }
    }
    distances
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distances_are_those_of_a_search_of_every_pixel() {
        let mask = Plane::from_fn(23, 17, |x, y| (x * 7 + y * 13) % 61 == 0 || (x > 12 && y > 9));
        let distances = signed(&mask);
        for (x, y) in mask.places() {
            let others = mask.places().filter(|&other| mask[other] != mask[(x, y)]);
            let nearest = others.map(|(u, v)| (u as f32 - x as f32).hypot(v as f32 - y as f32)).fold(FAR, f32::min);
            let wanted = if mask[(x, y)] { 0.5 - nearest } else { nearest - 0.5 };
            assert!((distances[(x, y)] - wanted).abs() < 1e-4);
        }
    }
}
