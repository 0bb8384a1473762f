//! Spanning a rim that is not flat, with no new vertex.
//!
//! The dynamic programme of Barequet and Sharir, "Filling gaps in the boundary of a polyhedron" (1995), with a price
//! on bends as well as on area.

use glam::DVec3;

use super::patch::Patch;
use crate::mesh::topology::area_normal;

/// The time is cubic, so a longer rim is spanned through this many of its corners, and then the bays between those.
pub(super) const MOST_CORNERS: usize = 80;

/// Triangles that fill an outline of the patch's points.
pub(super) fn span(patch: &Patch, outline: &[u32]) -> Vec<[u32; 3]> {
    if outline.len() <= MOST_CORNERS {
        return cheapest(patch, outline);
    }
    let stops: Vec<usize> = (0..MOST_CORNERS).map(|i| i * (outline.len() - 1) / (MOST_CORNERS - 1)).collect();
    let mut triangles = cheapest(patch, &stops.iter().map(|&stop| outline[stop]).collect::<Vec<_>>());
    triangles.extend(stops.windows(2).flat_map(|bay| span(patch, &outline[bay[0]..=bay[1]])));
    triangles
}

/// The best way to fill the part of an outline between two corners.
#[derive(Clone, Copy, Default)]
struct Best {
    price: f64,
    /// The third corner of the triangle on the chord between the two.
    apex: usize,
    /// That triangle's unit normal or, for neighbouring corners, that of the face outside the rim.
    normal: DVec3,
}

fn cheapest(patch: &Patch, outline: &[u32]) -> Vec<[u32; 3]> {
    let count = outline.len();
    let points: Vec<DVec3> = outline.iter().map(|&point| patch.points[point as usize]).collect();
    let outside = |from: usize| patch.normal_outside(outline[from], outline[(from + 1) % count]);
    let length: f64 = points.windows(2).map(|side| side[0].distance(side[1])).sum();
    let bend = |a: usize, b: usize, one: DVec3, other: DVec3| {
        (1.0 - one.dot(other)).powi(2) * points[a].distance(points[b]) * length / count as f64
    };

    let mut table = vec![Best::default(); count * count];
    (1..count).for_each(|i| table[(i - 1) * count + i].normal = outside(i - 1));
    for (first, last) in (2..count).flat_map(|reach| (reach..count).map(move |last| (last - reach, last))) {
        let closes = last - first == count - 1;
        let beyond = if closes { outside(last) } else { DVec3::ZERO };
        let with_apex = |apex: usize| {
            let (left, right) = (table[first * count + apex], table[apex * count + last]);
            let (normal, area) = area_normal([points[first], points[apex], points[last]]).normalize_and_length();
            let normal = if area > 0.0 { normal } else { DVec3::ZERO };
            let bends = bend(first, apex, normal, left.normal) + bend(apex, last, normal, right.normal);
            let last_bend = if closes { bend(first, last, normal, beyond) } else { 0.0 };
            Best { price: left.price + right.price + area / 2.0 + bends + last_bend, apex, normal }
        };
        let mut best = (first + 1..last).map(with_apex).min_by(|a, b| a.price.total_cmp(&b.price)).unwrap_or_default();
        // Short chords break ties; one that the mesh already has as an edge would give that edge four faces.
        best.price += 0.01 * points[first].distance_squared(points[last]);
        if patch.is_taken(outline[first], outline[last]) {
            best.price += 100.0 * length * length;
        }
        table[first * count + last] = best;
    }

    let (mut triangles, mut pending) = (Vec::new(), vec![(0, count - 1)]);
    while let Some((first, last)) = pending.pop() {
        if last - first >= 2 {
            let apex = table[first * count + last].apex;
            triangles.push([first, apex, last].map(|corner| outline[corner]));
            pending.extend([(first, apex), (apex, last)]);
        }
    }
    triangles
}
