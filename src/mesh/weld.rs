//! Joining vertices that are in the same place.
//!
//! Batches drop most of their own repeats in parallel, through a table that stays in cache. What is left goes, batch
//! after batch, through one table of the whole mesh, so the result does not depend on the threads.

use std::convert::Infallible;
use std::hint::{black_box, select_unpredictable};

use glam::Vec3;

use crate::pipeline::in_order;

/// Positions with the repeats taken out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Welded {
    /// The distinct positions, in order of first appearance.
    pub positions: Vec<Vec3>,
    /// For each input, its index in `positions`.
    pub index: Vec<u32>,
}

/// Joins positions that are exactly equal. Minus zero equals zero.
///
/// ```
/// use torno::glam::Vec3;
/// assert_eq!(torno::mesh::weld::weld(&[Vec3::X, Vec3::Y, Vec3::X]).index, [0, 1, 0]);
/// ```
pub fn weld(positions: &[Vec3]) -> Welded {
    number_keys(positions.len(), positions.len(), |i| key_of(positions[i])).into()
}

/// What is welded: the bits of a position, or any three numbers.
pub(crate) type Key = [u32; 3];

#[inline]
pub(crate) fn key_of(position: Vec3) -> Key {
    position.to_array().map(|coordinate| (coordinate + 0.0).to_bits())
}

/// Welds `count` keys, of which about `distinct` differ.
pub(crate) fn number_keys(count: usize, distinct: usize, key: impl Fn(usize) -> Key + Sync) -> Welder {
    let mut welder = Welder::new(count, distinct);
    let Ok(()) = in_order(
        count.div_ceil(Batch::CAPACITY),
        |job, batch: &mut Batch| {
            let start = job * Batch::CAPACITY;
            batch.fill((start..count.min(start + Batch::CAPACITY)).map(|i| [key(i)]));
        },
        |batch| {
            welder.add(batch);
            Ok::<_, Infallible>(())
        },
    );
    welder
}

#[inline]
fn hash([x, y, z]: Key) -> u64 {
    let low = (u64::from(x) | u64::from(y) << 32) ^ 0x243f_6a88_85a3_08d3;
    let product = u128::from(low) * u128::from(u64::from(z) ^ 0x9e37_79b9_7f4a_7c15);
    ((product >> 64) as u64 ^ product as u64).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

const RECENT_BITS: u32 = 13;

/// A run of keys, less the repeats that lie near each other.
#[derive(Default)]
pub(crate) struct Batch {
    /// The latest place in `kept` for each hash. An entry may be stale, which at worst keeps a repeat.
    recent: Vec<u16>,
    kept: Vec<Key>,
    kept_count: usize,
    index: Vec<u16>,
}

impl Batch {
    /// The most keys that one batch takes.
    const CAPACITY: usize = 1 << 15;

    /// Replaces what it holds with keys that come `N` at a time.
    #[inline]
    pub(crate) fn fill<const N: usize>(&mut self, keys: impl ExactSizeIterator<Item = [Key; N]>) {
        let length = N * keys.len();
        assert!(length <= Self::CAPACITY);
        self.recent.resize(1 << RECENT_BITS, 0);
        self.kept.resize(length, [0; 3]);
        self.index.resize(length, 0);
        let (recent, kept) = (&mut self.recent[..1 << RECENT_BITS], &mut self.kept[..length]);
        let mut count = 0;
        // No branch: whether a key is new cannot be predicted.
        for (keys, indices) in keys.zip(self.index.as_chunks_mut::<N>().0) {
            for (bits, index) in keys.into_iter().zip(indices) {
                let slot = &mut recent[(hash(bits) >> (64 - RECENT_BITS)) as usize];
                let earlier = usize::from(*slot);
                let [x, y, z] = kept[earlier.min(length - 1)];
                let repeat = ((x ^ bits[0]) | (y ^ bits[1]) | (z ^ bits[2]) == 0) & (earlier < count);
                kept[count] = bits;
                *slot = select_unpredictable(repeat, earlier, count) as u16;
                *index = *slot;
                count += usize::from(!repeat);
            }
        }
        self.kept_count = count;
    }
}

/// Welds batches as they come.
pub(crate) struct Welder {
    /// The distinct keys, in order of first appearance.
    pub(crate) keys: Vec<Key>,
    /// For each input, its index in `keys`.
    pub(crate) index: Vec<u32>,
    /// Open addressing. A slot is zero, or an index plus one under `index_mask` with bits of the hash above it.
    slots: Vec<u32>,
    index_mask: u32,
    /// The index of each key that the current batch kept.
    found: Vec<u32>,
}

impl Welder {
    /// With room for `inputs` keys, of which about `distinct` differ. It grows if there are more.
    pub(crate) fn new(inputs: usize, distinct: usize) -> Self {
        let (keys, index) = (Vec::with_capacity(distinct), Vec::with_capacity(inputs));
        let mut welder = Self { keys, index, slots: Vec::new(), index_mask: 0, found: Vec::new() };
        welder.resize(2 * distinct + 1);
        welder
    }

    pub(crate) fn add(&mut self, batch: &Batch) {
        self.found.clear();
        self.insert(&batch.kept[..batch.kept_count]);
        self.index.extend(batch.index.iter().map(|&kept| self.found[usize::from(kept)]));
    }

    fn resize(&mut self, slots: usize) {
        self.slots = vec![0; slots];
        self.index_mask = u32::try_from(slots.next_power_of_two() - 1).unwrap_or(u32::MAX);
        for (index, &key) in self.keys.iter().enumerate() {
            let (mut at, tag) = self.home(key);
            while self.slots[at] != 0 {
                at = self.after(at);
            }
            self.slots[at] = tag | (index as u32 + 1);
        }
    }

    /// Where the search for a key starts, and the bits that mark its slot.
    #[inline]
    fn home(&self, bits: Key) -> (usize, u32) {
        let hash = hash(bits);
        (((u128::from(hash) * self.slots.len() as u128) >> 64) as usize, hash as u32 & !self.index_mask)
    }

    #[inline]
    fn after(&self, at: usize) -> usize {
        if at + 1 == self.slots.len() { 0 } else { at + 1 }
    }

    fn insert(&mut self, keys: &[Key]) {
        const GROUP: usize = 128;
        for group in keys.chunks(GROUP) {
            let needed = self.keys.len() + group.len();
            if needed * 4 > self.slots.len() * 3 {
                self.resize(needed * 3);
            }
            let mut homes = [(0, 0); GROUP];
            homes.iter_mut().zip(group).for_each(|(home, &bits)| *home = self.home(bits));
            self.warm(&homes[..group.len()]);
            for (&bits, (at, tag)) in group.iter().zip(homes) {
                let index = self.find_or_add(bits, at, tag);
                self.found.push(index);
            }
        }
    }

    /// Loads what the searches will look at, in loops with no branch, so that the cache misses overlap.
    fn warm(&self, homes: &[(usize, u32)]) {
        black_box(homes.iter().fold(0, |sum, &(at, _)| sum ^ self.slots[at]));
        let Some(last) = self.keys.len().checked_sub(1) else { return };
        black_box(homes.iter().fold(0, |sum, &(at, tag)| {
            let index = (self.slots[at] ^ tag).wrapping_sub(1) as usize;
            sum ^ self.keys[index.min(last)][1]
        }));
    }

    #[inline]
    fn find_or_add(&mut self, bits: Key, mut at: usize, tag: u32) -> u32 {
        while self.slots[at] != 0 {
            let number = self.slots[at] ^ tag;
            if number <= self.index_mask && self.keys[number as usize - 1] == bits {
                return number - 1;
            }
            at = self.after(at);
        }
        let index = self.keys.len() as u32;
        self.keys.push(bits);
        self.slots[at] = tag | (index + 1);
        index
    }
}

impl From<Welder> for Welded {
    fn from(welder: Welder) -> Self {
        Self { positions: bytemuck::cast_vec(welder.keys), index: welder.index }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn minus_zero_is_zero() {
        let welded = weld(&[Vec3::new(-0.0, 1.0, 0.0), Vec3::ZERO, Vec3::Y, -Vec3::ZERO]);
        assert_eq!(welded, Welded { positions: vec![Vec3::Y, Vec3::ZERO], index: vec![0, 1, 0, 1] });
        assert_eq!(weld(&[]), Welded::default());
    }

    #[test]
    fn indices_follow_first_appearance_whatever_the_threads_and_the_estimate() {
        let cells: Vec<u64> = (0..200_000u64).map(|i| i * i % 70_001).collect();
        let positions: Vec<Vec3> = cells.iter().map(|&i| Vec3::new((i % 41) as f32, 0.0, (i / 41) as f32)).collect();
        let mut seen = HashMap::new();
        let first_appearance = |&cell| {
            let next = seen.len() as u32;
            *seen.entry(cell).or_insert(next)
        };
        let index: Vec<u32> = cells.iter().map(first_appearance).collect();
        for threads in [1, 5] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let welded = pool.install(|| weld(&positions));
            assert_eq!(welded.index, index);
            assert!(index.iter().map(|&i| &welded.positions[i as usize]).eq(&positions));
        }
        assert_eq!(number_keys(positions.len(), 0, |i| key_of(positions[i])).index, index);
    }
}
