//! Solids from photographs.
