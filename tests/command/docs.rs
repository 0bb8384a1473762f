//! Every command in the docs runs.
