//! Sorting primitives along a Z-order curve (Morton, 1966), so that neighbours in the list are neighbours in space;
//! and by depth, for blending.

use glam::Vec3;
use rayon::prelude::*;

use crate::math::Bounds;
use crate::mesh::Mesh;

/// A code's top bits pick its bucket. The rest are sorted later, a few buckets at a time, in cache.
const BUCKETS: usize = 1 << 12;
const FINE_BITS: u32 = 18;
/// So few that a primitive's place in its task fits in 32 bits beside the rest of its code.
const KEYS_A_TASK: usize = 1 << (32 - FINE_BITS);

/// A primitive's place along the curve, and its number.
#[derive(Clone, Copy, Default)]
pub struct Keyed {
    pub code: u32,
    pub index: u32,
}

/// Each position's place along the curve: 10 bits of each coordinate, interleaved.
pub fn codes(positions: &[Vec3]) -> Vec<u32> {
    let spread: [u32; 1024] =
        std::array::from_fn(|cell| (0..10).map(|bit| (cell as u32 >> bit & 1) << (3 * bit)).sum());
    let bounds = Bounds::of(positions);
    let scale = 1023.0 / bounds.size().max_element();
    let code = |position: &Vec3| {
        let [x, y, z] = ((*position - bounds.min) * scale).to_array().map(|cell| spread[cell as u32 as usize % 1024]);
        x | y << 1 | z << 2
    };
    positions.par_iter().with_min_len(1 << 14).map(code).collect()
}

/// Sorts `0..count` by `code`, and maps each stretch of the curve, about `stretch` long, through `each`.
pub fn by_stretches<T: Send>(
    count: usize,
    stretch: usize,
    code: impl Fn(u32) -> u32 + Sync,
    each: impl Fn(&[Keyed]) -> T + Sync,
) -> Vec<T> {
    let bucketed = |task: usize| {
        let indices = (task * KEYS_A_TASK) as u32..count.min((task + 1) * KEYS_A_TASK) as u32;
        let keys: Vec<Keyed> = indices.map(|index| Keyed { code: code(index), index }).collect();
        let mut sorted = vec![Keyed::default(); keys.len()];
        let starts = counting_sort::<BUCKETS>(&keys, &mut sorted, FINE_BITS);
        let packed = sorted.iter().map(|key| key.index << FINE_BITS | (key.code % (1 << FINE_BITS)));
        (packed.collect(), starts.into_iter().map(|start| start as u16).collect())
    };
    let tasks: Vec<(Vec<u32>, Vec<u16>)> = (0..count.div_ceil(KEYS_A_TASK)).into_par_iter().map(bucketed).collect();

    let mut before = vec![0; BUCKETS + 1];
    for (_, starts) in &tasks {
        before.iter_mut().zip(starts).for_each(|(total, &start)| *total += usize::from(start));
    }
    let mut ends = vec![0];
    for bucket in 1..=BUCKETS {
        if bucket == BUCKETS || before[bucket] - before[ends[ends.len() - 1]] >= stretch {
            ends.push(bucket);
        }
    }
    let finish = |ends: &[usize]| {
        let mut keys = Vec::with_capacity(before[ends[1]] - before[ends[0]]);
        for bucket in (ends[0]..ends[1]).filter(|&bucket| before[bucket + 1] > before[bucket]) {
            for (task, (packed, starts)) in tasks.iter().enumerate() {
                let (code, index) = ((bucket as u32) << FINE_BITS, (task * KEYS_A_TASK) as u32);
                let run = &packed[starts[bucket].into()..starts[bucket + 1].into()];
                keys.extend(
                    run.iter()
                        .map(|key| Keyed { code: code + key % (1 << FINE_BITS), index: index + (key >> FINE_BITS) }),
                );
            }
        }
        let mut spare = keys.clone();
        counting_sort::<1024>(&keys, &mut spare, 0);
        counting_sort::<1024>(&spare, &mut keys, 10);
        counting_sort::<1024>(&keys, &mut spare, 20);
        each(&spare)
    };
    ends.par_windows(2).with_max_len(1).map(finish).collect()
}

/// The triangles of a mesh that is in the curve's order, from the farthest to the nearest.
///
/// Strictly by depth, each would be far on the screen from the next, and a cluster would span the picture. So in a fine
/// mesh, those within a thin layer stay in their runs of neighbours, and only each run is sorted.
pub fn far_to_near(mesh: &Mesh, toward_eye: Vec3) -> Vec<[u32; 3]> {
    const FINE: usize = 20_000;
    const LAYERS: f32 = 256.0;
    const RUN: usize = 256;
    let bounds = mesh.bounds();
    let (middle, depth) = (bounds.center().dot(toward_eye), bounds.size().dot(toward_eye.abs()));
    let key = |(index, triangle): (usize, &[u32; 3])| {
        let nearness = mesh.corners(*triangle).iter().sum::<Vec3>().dot(toward_eye) / 3.0;
        let share = ((nearness - middle) / depth + 0.5).clamp(0.0, 1.0);
        let run = if mesh.triangles.len() < FINE { 0 } else { ((share * LAYERS) as u64) << 23 | (index / RUN) as u64 };
        // A float that is not negative sorts as its bits do.
        (run << 32 | u64::from(share.to_bits()), index as u32)
    };
    let mut keys: Vec<(u64, u32)> = mesh.triangles.par_iter().enumerate().with_min_len(1 << 12).map(key).collect();
    keys.par_sort_unstable();
    keys.into_iter().map(|(_, index)| mesh.triangles[index as usize]).collect()
}

/// A stable sort by one digit of the codes. Returns where each digit's run starts, and where the last ends.
fn counting_sort<const DIGITS: usize>(from: &[Keyed], to: &mut [Keyed], shift: u32) -> Vec<u32> {
    let digit = |key: &Keyed| (key.code >> shift) as usize % DIGITS;
    let mut next = [0u32; DIGITS];
    from.iter().for_each(|key| next[digit(key)] += 1);
    let mut total = 0;
    next.iter_mut().for_each(|count| total += std::mem::replace(count, total));
    let starts = [&next[..], &[total]].concat();
    for key in from {
        let place = &mut next[digit(key)];
        to[*place as usize] = *key;
        *place += 1;
    }
    starts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_triangle_of_a_fine_mesh_is_drawn_over_one_that_is_clearly_nearer() {
        let ball = crate::shapes::sphere(1.0, 160);
        let sorted = far_to_near(&ball, Vec3::Z);
        let depths = sorted.iter().map(|&triangle| ball.corners(triangle).iter().sum::<Vec3>().z / 3.0);
        let (_, worst) = depths.fold((-1.0, 0.0), |(most, worst): (f32, f32), z| (most.max(z), worst.max(most - z)));
        assert!(sorted.len() == ball.triangles.len() && worst <= 2.0 / 256.0, "{worst}");
    }

    #[test]
    fn every_index_comes_once_and_in_order_of_its_code() {
        let code = |index: u32| index.wrapping_mul(0x9e37_79b9) >> 2 & !0xf0;
        let count = 9 * KEYS_A_TASK + 77;
        let got = by_stretches(count, 5000, code, |keys| keys.iter().map(|key| key.index).collect::<Vec<_>>());
        let mut wanted: Vec<u32> = (0..count as u32).collect();
        wanted.sort_by_key(|&index| code(index));
        assert!(got.len() > 20 && got.concat() == wanted);
    }
}
