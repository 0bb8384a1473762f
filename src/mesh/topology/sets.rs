//! Disjoint sets with path halving (Tarjan and van Leeuwen, "Worst-case analysis of set union algorithms", 1984).

/// The numbers below some count, in groups. Each group goes by its least member.
pub(crate) struct Sets(Vec<u32>);

impl Sets {
    /// Each number alone.
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    /// The least member of a number's group.
    pub fn find(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            let grandparent = self.0[self.0[member as usize] as usize];
            self.0[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    /// Each number's group, with the groups numbered from zero in order, and the least member of each.
    pub fn into_labels(mut self) -> (Vec<u32>, Vec<u32>) {
        let mut firsts = Vec::new();
        // A parent is never greater than its child, so it already has its label.
        for member in 0..self.0.len() {
            let parent = self.0[member] as usize;
            firsts.extend((parent == member).then_some(member as u32));
            self.0[member] = if parent == member { firsts.len() as u32 - 1 } else { self.0[parent] };
        }
        (self.0, firsts)
    }

    /// Makes one group of two. False if they were one already.
    pub fn join(&mut self, a: u32, b: u32) -> bool {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b) as usize] = a.min(b);
        a != b
    }
}
