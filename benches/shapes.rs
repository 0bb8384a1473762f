//! Timings of shapes.

fn main() {}
