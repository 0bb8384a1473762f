//! Which triangles meet along each edge.
//!
//! A *side* is one triangle's view of an edge: side `3 * face + i` runs from the face's corner `i` to the next.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rayon::prelude::*;

/// The sides that lie on each edge. Collapsed triangles take no part.
pub(crate) struct Edges {
    /// For each side, the next on the same edge, in a ring.
    ring: Vec<u32>,
    /// The sides that are alone on their edge, in order.
    pub open: Vec<u32>,
    /// One side of each edge that has three or more, in order.
    pub nonmanifold: Vec<u32>,
    /// One side of each edge whose two triangles run along it the same way, in order.
    pub clashing: Vec<u32>,
}

impl Edges {
    pub fn of(triangles: &[[u32; 3]], vertices: usize) -> Self {
        let ring: Vec<AtomicU32> = (0..triangles.len() as u32 * 3).map(AtomicU32::new).collect();
        // Each thread reads every triangle but keeps only its own vertices' edges, so none waits for another.
        let threads = rayon::current_num_threads().min(8).min(1 + triangles.len() / 20_000);
        let share = |i: usize| (vertices * i / threads) as u32;
        let found: Vec<_> =
            (0..threads).into_par_iter().map(|i| link(triangles, share(i)..share(i + 1), &ring)).collect();
        let [open, nonmanifold, clashing] = [0, 1, 2].map(|kind| {
            let mut sides: Vec<u32> = found.iter().flat_map(|lists| &lists[kind]).copied().collect();
            sides.par_sort_unstable();
            sides
        });
        Self { ring: ring.into_iter().map(AtomicU32::into_inner).collect(), open, nonmanifold, clashing }
    }

    /// Whether every edge has exactly two triangles.
    pub fn is_watertight(&self) -> bool {
        self.open.is_empty() && self.nonmanifold.is_empty()
    }

    /// The other side on an edge that has exactly two.
    #[inline]
    pub fn twin(&self, side: u32) -> Option<u32> {
        let other = self.ring[side as usize];
        (other != side && self.ring[other as usize] == side).then_some(other)
    }

    /// The other side on an edge that has exactly two, if it comes earlier. Quicker than [`Self::twin`] in a scan.
    #[inline]
    pub fn earlier_twin(&self, side: u32) -> Option<u32> {
        // A ring runs upwards, so only the last side of an edge points back.
        let other = self.ring[side as usize];
        (other < side && (self.nonmanifold.is_empty() || self.ring[other as usize] == side)).then_some(other)
    }

    /// The sides that have no twin.
    pub fn flawed(&self) -> impl Iterator<Item = u32> + '_ {
        self.open.iter().copied().chain(self.nonmanifold.iter().flat_map(|&edge| self.around(edge)))
    }

    /// Every side on the same edge, this one first.
    pub fn around(&self, side: u32) -> impl Iterator<Item = u32> + '_ {
        std::iter::successors(Some(side), move |&at| Some(self.ring[at as usize]).filter(|&next| next != side))
    }

    /// The sides that leave the vertex that this one leaves, this one first, as far round as the winding agrees.
    pub fn fan<'a>(&'a self, triangles: &'a [[u32; 3]], side: u32) -> impl Iterator<Item = u32> + 'a {
        let follows = move |&next: &u32| next != side && ends(triangles, next)[0] == ends(triangles, side)[0];
        std::iter::successors(Some(side), move |&at| self.twin(previous(at)).filter(follows))
    }
}

/// Links the sides of the edges whose lesser vertex is in `owned`. Returns the open, non-manifold and clashing ones.
fn link(triangles: &[[u32; 3]], owned: Range<u32>, ring: &[AtomicU32]) -> [Vec<u32>; 3] {
    /// Visits each side's lesser vertex and a key: from the top, its greater vertex, its number, and its direction.
    #[inline]
    fn each_side(triangles: &[[u32; 3]], owned: &Range<u32>, mut visit: impl FnMut(usize, u64)) {
        for (face, &[a, b, c]) in (0u64..).zip(triangles).filter(|(_, triangle)| !is_collapsed(**triangle)) {
            let mut side = |i: u64, from: u32, to: u32| {
                if owned.contains(&from.min(to)) {
                    let key = u64::from(from.max(to)) << 33 | (3 * face + i) << 1 | u64::from(from < to);
                    visit((from.min(to) - owned.start) as usize, key);
                }
            };
            side(0, a, b);
            side(1, b, c);
            side(2, c, a);
        }
    }
    let side = |key: u64| (key >> 1) as u32;

    // A counting sort by the lesser vertex leaves a handful of sides to match at each.
    let mut next = vec![0u32; owned.len()];
    each_side(triangles, &owned, |lesser, _| next[lesser] += 1);
    let total = next.iter_mut().fold(0, |sum, count| sum + std::mem::replace(count, sum));
    let mut keys = vec![0u64; total as usize];
    each_side(triangles, &owned, |lesser, key| {
        keys[next[lesser] as usize] = key;
        next[lesser] += 1;
    });

    let ([mut open, mut nonmanifold, mut clashing], mut start) = ([const { Vec::new() }; 3], 0);
    for end in next {
        let at_vertex = &mut keys[std::mem::replace(&mut start, end as usize)..end as usize];
        at_vertex.sort_unstable();
        for edge in at_vertex.chunk_by(|a, b| a >> 33 == b >> 33) {
            match *edge {
                [key] => open.push(side(key)),
                [key, other] => clashing.extend((key & 1 == other & 1).then_some(side(key))),
                _ => nonmanifold.push(side(edge[0])),
            }
            let mut previous = side(edge[edge.len() - 1]);
            for &key in edge {
                ring[std::mem::replace(&mut previous, side(key)) as usize].store(side(key), Relaxed);
            }
        }
    }
    [open, nonmanifold, clashing]
}

/// The vertices that a side runs from and to.
#[inline]
pub(crate) fn ends(triangles: &[[u32; 3]], side: u32) -> [u32; 2] {
    let (triangle, i) = (triangles[side as usize / 3], side as usize % 3);
    [triangle[i], triangle[(i + 1) % 3]]
}

/// The side before this one in its triangle.
#[inline]
pub(crate) fn previous(side: u32) -> u32 {
    side - side % 3 + (side + 2) % 3
}

/// The corner that a side does not touch.
#[inline]
pub(crate) fn apex(triangles: &[[u32; 3]], side: u32) -> u32 {
    triangles.as_flattened()[previous(side) as usize]
}

/// Whether a triangle uses a vertex twice.
#[inline]
pub(crate) fn is_collapsed([a, b, c]: [u32; 3]) -> bool {
    a == b || b == c || c == a
}
