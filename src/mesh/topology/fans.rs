//! The triangles round each vertex.

/// For each vertex, the sides that leave it. Side `3 * face + i` leaves the face's corner `i`.
pub(crate) struct Fans {
    starts: Vec<u32>,
    sides: Vec<u32>,
}

impl Fans {
    pub fn of(triangles: &[[u32; 3]], vertices: usize) -> Self {
        let corners = triangles.as_flattened().iter().enumerate();
        Self::of_sides(corners.map(|(side, &vertex)| (side as u32, vertex as usize)), vertices)
    }

    /// Of just these sides, which come in order, each with a number below `vertices` for its vertex.
    pub fn of_sides(given: impl DoubleEndedIterator<Item = (u32, usize)> + Clone, vertices: usize) -> Self {
        let mut starts = vec![0u32; vertices + 1];
        given.clone().for_each(|(_, vertex)| starts[vertex] += 1);
        (1..=vertices).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
        let mut sides = vec![0; starts[vertices] as usize];
        given.rev().for_each(|(side, vertex)| {
            starts[vertex] -= 1;
            sides[starts[vertex] as usize] = side;
        });
        Self { starts, sides }
    }

    /// How many vertices there are.
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The sides that leave a vertex, in order of their numbers.
    #[inline]
    pub fn at(&self, vertex: u32) -> &[u32] {
        &self.sides[self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize]
    }
}
