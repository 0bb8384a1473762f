//! Solids and surfaces made from numbers.
