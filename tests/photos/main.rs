//! Solids from photographs of known shapes, taken with torno's own renderer.

mod lathe;
mod relief;
mod scan;
mod studio;
