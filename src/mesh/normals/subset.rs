//! Some of a mesh's vertices or triangles, numbered among themselves.

/// A bit for each number, so it is small whether the members are few or many.
#[derive(Default)]
pub struct Subset {
    bits: Vec<u64>,
    /// How many members come before each word of bits.
    before: Vec<u32>,
    pub count: usize,
}

/// The word that holds a number's bit, and that bit.
#[inline(always)]
pub fn bit_of(number: u32) -> (usize, u64) {
    (number as usize / 64, 1 << (number % 64))
}

impl Subset {
    pub fn new(bits: Vec<u64>) -> Self {
        let (mut before, mut count) = (Vec::with_capacity(bits.len()), 0);
        for word in &bits {
            before.push(count);
            count += word.count_ones();
        }
        Self { bits, before, count: count as usize }
    }

    #[inline(always)]
    pub fn contains(&self, number: u32) -> bool {
        let (word, bit) = bit_of(number);
        self.bits.get(word).is_some_and(|bits| bits & bit != 0)
    }

    /// From the least up.
    pub fn members(&self) -> impl Iterator<Item = usize> {
        let words = self.bits.iter().enumerate().filter(|(_, bits)| **bits != 0);
        words.flat_map(|(word, bits)| (0..64).filter(move |bit| bits >> bit & 1 == 1).map(move |bit| 64 * word + bit))
    }

    /// How many members are less than this one.
    #[inline]
    pub fn rank(&self, member: u32) -> usize {
        let (word, bit) = bit_of(member);
        (self.before[word] + (self.bits[word] & (bit - 1)).count_ones()) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_are_numbered_in_order_across_words() {
        let subset = Subset::new(vec![1 << 63 | 1, 0, 0b110]);
        let members: Vec<u32> = (0..300).filter(|&number| subset.contains(number)).collect();
        assert_eq!((members.as_slice(), subset.count), ([0, 63, 129, 130].as_slice(), 4));
        assert!(subset.members().eq([0, 63, 129, 130]));
        assert!(members.into_iter().map(|member| subset.rank(member)).eq(0..4));
    }
}
