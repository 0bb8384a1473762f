//! Timings of edits.

fn main() {}
