//! Timings of formats.

fn main() {}
