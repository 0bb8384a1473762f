//! The triangles round each vertex.

/// For each vertex, the sides that leave it. Side `3 * face + i` leaves the face's corner `i`.
pub(crate) struct Fans {
    starts: Vec<u32>,
    sides: Vec<u32>,
}

impl Fans {
    pub fn of(triangles: &[[u32; 3]], vertices: usize) -> Self {
        let corners = triangles.as_flattened();
        let mut starts = vec![0u32; vertices + 1];
        corners.iter().for_each(|&vertex| starts[vertex as usize] += 1);
        (1..=vertices).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
        let mut sides = vec![0; corners.len()];
        for (side, &vertex) in corners.iter().enumerate().rev() {
            starts[vertex as usize] -= 1;
            sides[starts[vertex as usize] as usize] = side as u32;
        }
        Self { starts, sides }
    }

    /// The sides that leave a vertex, in order of their numbers.
    #[inline]
    pub fn at(&self, vertex: u32) -> &[u32] {
        &self.sides[self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize]
    }
}
