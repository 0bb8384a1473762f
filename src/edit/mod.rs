//! Changes to a model.
