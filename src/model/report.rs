//! What a model measures, and whether it will print.
