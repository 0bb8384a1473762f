//! Cutting flat polygons into triangles.

use glam::{DVec3, Vec3};

/// Twice a polygon's area, along its normal (Newell's method).
pub fn area_vector(corners: &[Vec3]) -> DVec3 {
    let Some(first) = corners.first() else { return DVec3::ZERO };
    let from_first = |corner: Vec3| corner.as_dvec3() - first.as_dvec3();
    corners.windows(2).map(|side| from_first(side[0]).cross(from_first(side[1]))).sum()
}

/// Whether it bends the same way at every corner, as a convex polygon does, and of five corners or more, a star.
pub fn turns_one_way(corners: &[Vec3]) -> bool {
    let (normal, count) = (area_vector(corners), corners.len());
    (0..count).all(|i| turn([i, (i + 1) % count, (i + 2) % count].map(|corner| corners[corner]), normal) > 0.0)
}

fn turn(corners: [Vec3; 3], normal: DVec3) -> f64 {
    area_vector(&corners).dot(normal)
}

/// Calls `triangle` with the indices into `corners` of each triangle of a polygon, convex or not.
///
/// The triangles wind as the polygon does. Corners that lie along a side are kept, so that neighbours still meet.
pub fn triangulate(corners: &[Vec3], mut triangle: impl FnMut([usize; 3])) {
    let count = corners.len();
    if count < 3 {
        return;
    }
    let normal = area_vector(corners);
    if count == 3 || normal == DVec3::ZERO || turns_one_way(corners) {
        return (2..count).for_each(|i| triangle([0, i - 1, i]));
    }
    let turn = |triangle: [usize; 3]| turn(triangle.map(|corner| corners[corner]), normal);
    if count == 4 {
        let split = if turn([0, 1, 2]) > 0.0 && turn([0, 2, 3]) > 0.0 {
            [[0, 1, 2], [0, 2, 3]]
        } else {
            [[0, 1, 3], [1, 2, 3]]
        };
        return split.into_iter().for_each(triangle);
    }

    // Dropping the normal's longest axis keeps the coordinates exact.
    let dropped = normal.abs().max_position();
    let flat = corners.iter().map(|corner| [1, 2].map(|step| f64::from(corner[(dropped + step) % 3])));
    let mut indices = Vec::<usize>::new();
    earcut::Earcut::new().earcut(flat, &[], &mut indices);
    let mut pending: Vec<[usize; 3]> = indices.as_chunks().0.to_vec();
    if pending.iter().map(|&corners| turn(corners)).sum::<f64>() < 0.0 {
        pending.iter_mut().for_each(|corners| corners.swap(1, 2));
    }
    // Earcut skips corners in line with their neighbours: split the side that passes them.
    indices.sort_unstable();
    indices.dedup();
    let mut next: Vec<usize> = (1..=count).map(|corner| corner % count).collect();
    indices.iter().zip(indices.iter().cycle().skip(1)).for_each(|(&used, &next_used)| next[used] = next_used);
    while let Some([a, b, c]) = pending.pop() {
        let skips = |&[from, to, _]: &[usize; 3]| next[from] == to && to != (from + 1) % count;
        match [[a, b, c], [b, c, a], [c, a, b]].into_iter().find(skips) {
            Some([from, to, apex]) => {
                let skipped = (from + 1) % count;
                (next[from], next[skipped]) = (skipped, to);
                pending.extend([[from, skipped, apex], [skipped, to, apex]]);
            }
            None => triangle([a, b, c]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn areas(outline: &[[f32; 2]]) -> Vec<f32> {
        let corners: Vec<Vec3> = outline.iter().map(|&[x, z]| Vec3::new(x, 7.0, z)).collect();
        let normal = area_vector(&corners).normalize();
        let mut areas = Vec::new();
        triangulate(&corners, |triangle| {
            areas.push(area_vector(&triangle.map(|i| corners[i])).dot(normal) as f32 / 2.0)
        });
        areas
    }

    #[test]
    fn a_concave_polygon_keeps_its_area_corners_and_winding_from_any_start() {
        let mut notched =
            vec![[0., 0.], [1., 0.], [2., 0.], [3., 0.], [3., 2.], [2., 2.], [2., 1.], [1., 1.], [1., 2.], [0., 2.]];
        for turn in 0..20 {
            notched.rotate_left(1);
            if turn == 10 {
                notched.reverse();
            }
            let areas = areas(&notched);
            assert_eq!((areas.len(), areas.iter().sum::<f32>()), (8, 5.0));
            assert!(areas.iter().all(|&area| area >= 0.0));
        }
    }

    #[test]
    fn a_dart_is_split_through_its_notch() {
        let mut dart = [[0., 0.], [2., 1.], [4., 0.], [2., 3.]];
        for _ in 0..4 {
            dart.rotate_left(1);
            assert_eq!(areas(&dart), [2.0, 2.0]);
        }
    }
}
