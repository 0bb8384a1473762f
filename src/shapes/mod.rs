//! Shapes made from numbers: plotted surfaces, solids of revolution, and the plainest solids.

mod height_field;
mod lathe;
mod plot;
mod primitives;
mod profile;
mod profile_file;
mod sampling;
mod section;
mod wall;

pub(crate) use height_field::HeightField;
pub use lathe::Lathe;
pub use plot::Plot;
pub use primitives::{cone, cuboid, cylinder, sphere, torus};
pub use profile::Profile;

use crate::{Error, Result};

/// The most points along a side of a plot, or rings and segments of a lathe.
pub const MAX_STEPS: u32 = 4096;

fn check_steps(steps: u32, least: u32) -> Result<()> {
    if !(least..=MAX_STEPS).contains(&steps) {
        return Err(Error::invalid(format!("steps must be from {least} to {MAX_STEPS}, not {steps}")));
    }
    Ok(())
}

/// Refuses a length that is not positive, or whose square 32-bit numbers cannot hold.
pub(crate) fn check_length(name: &str, length: f64) -> Result<()> {
    if length <= 0.0 || length.is_nan() {
        return Err(Error::invalid(format!("the {name} must be more than 0, not {length}")));
    }
    if !(1.0 / sampling::LARGEST..=sampling::LARGEST).contains(&length) {
        return Err(Error::invalid(format!("the {name} must be from 1e-18 to 1e18, not {length:e}")));
    }
    Ok(())
}
