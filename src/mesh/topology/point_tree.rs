//! A k-d tree (Bentley, "Multidimensional binary search trees used for associative searching", 1975).

use glam::Vec3;

use crate::math::Bounds;

const LEAF: usize = 12;

/// Numbered points, arranged so that those in a box are quick to find.
pub(crate) struct PointTree {
    points: Vec<(Vec3, u32)>,
    /// The axis that divides the range whose middle is at each index.
    axes: Vec<u8>,
}

impl PointTree {
    pub fn new(mut points: Vec<(Vec3, u32)>) -> Self {
        fn arrange(points: &mut [(Vec3, u32)], axes: &mut [u8]) {
            if points.len() <= LEAF {
                return;
            }
            let sample = points.iter().step_by(1 + points.len() / 64);
            let axis = sample.map(|point| point.0).collect::<Bounds>().size().max_position();
            let middle = points.len() / 2;
            let (low, _, high) = points.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
            axes[middle] = axis as u8;
            let (low_axes, high_axes) = axes.split_at_mut(middle);
            if middle > 4096 {
                rayon::join(|| arrange(low, low_axes), || arrange(high, &mut high_axes[1..]));
            } else {
                arrange(low, low_axes);
                arrange(high, &mut high_axes[1..]);
            }
        }
        let mut axes = vec![0; points.len()];
        arrange(&mut points, &mut axes);
        Self { points, axes }
    }

    /// Calls `visit` with each point in a box, its faces included.
    pub fn within(&self, bounds: Bounds, mut visit: impl FnMut(Vec3, u32)) {
        self.search(0, self.points.len(), &bounds, &mut visit);
    }

    fn search(&self, start: usize, end: usize, bounds: &Bounds, visit: &mut impl FnMut(Vec3, u32)) {
        let middle = start + (end - start) / 2;
        let is_leaf = end - start <= LEAF;
        for &(point, number) in &self.points[if is_leaf { start..end } else { middle..middle + 1 }] {
            if point.cmpge(bounds.min).all() && point.cmple(bounds.max).all() {
                visit(point, number);
            }
        }
        if !is_leaf {
            let axis = self.axes[middle] as usize;
            let divide = self.points[middle].0[axis];
            if bounds.min[axis] <= divide {
                self.search(start, middle, bounds, visit);
            }
            if bounds.max[axis] >= divide {
                self.search(middle + 1, end, bounds, visit);
            }
        }
    }
}
