//! Solids from photographs: a lithophane, the profile of a round object, and a scan of one turn.
//!
//! Lengths are in millimetres. The last two work from silhouettes alone, and need no markers or calibration.

mod camera;
mod crown;
mod distance;
mod matting;
mod minimise;
mod overlay;
mod photograph;
mod plane;
mod regions;
mod relief;
mod round;
mod scan;
mod segment;
mod silhouette;
mod symmetry;

pub use relief::Relief;
pub use round::profile;
pub use scan::scan;
