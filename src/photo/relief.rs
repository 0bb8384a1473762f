//! Lithophanes: plates whose thickness shows a picture against the light.

use std::path::Path;

use glam::Vec3A;

use super::photograph::rgb;
use super::plane::{Plane, reduced};
use crate::image::Image;
use crate::math::Up;
use crate::model::Model;
use crate::shapes::{HeightField, check_length};
use crate::{Error, Progress, Result};

/// Points are averaged down to this spacing in millimetres, or twice it at most: finer than a nozzle can follow.
const PITCH: f64 = 0.125;
/// Bounds on the points along the longer side that this leads to.
const POINTS: [f64; 2] = [400.0, 1500.0];
/// The weights of red, green and blue in brightness, from ITU-R BT.709.
const LUMA: Vec3A = Vec3A::new(0.2126, 0.7152, 0.0722);

/// A plate that is thin where a picture is light, and thick where it is dark.
#[derive(Clone, Debug, PartialEq)]
pub struct Relief {
    /// Its width. Its length follows from the picture's shape.
    pub width: f64,
    /// Its thickness at white and at black.
    pub depth: [f64; 2],
    /// Makes white thick and black thin, as in a carved relief.
    pub invert: bool,
}

impl Default for Relief {
    fn default() -> Self {
        Self { width: 100.0, depth: [0.8, 3.0], invert: false }
    }
}

impl Relief {
    /// The plate, lying on z = 0 with the picture's top at +y. Where the picture is transparent it is thinnest.
    pub fn build(&self, picture: &Path, progress: &Progress) -> Result<Model> {
        let [thin, thick] = self.depth;
        check_length("width", self.width)?;
        check_length("least depth", thin)?;
        check_length("greatest depth", thick)?;
        if thin >= thick {
            return Err(Error::invalid(format!("give the lesser depth first, not {thin},{thick}; or invert it")));
        }
        progress.stage("Reading the picture", 0);
        let image = Image::open(picture)?;
        if image.pixels().is_empty() {
            return Err(Error::file(picture, "has no pixels"));
        }
        progress.stage("Shaping the plate", 0);
        let length = self.width * f64::from(image.height()) / f64::from(image.width());
        let points = (self.width.max(length) / PITCH).clamp(POINTS[0], POINTS[1]);
        let pixels = reduced(image.pixels(), image.width() as usize, points as usize);

        // Light falls off exponentially with thickness, and stored values are near its logarithm: so, a straight line.
        let thickness = Plane::from_fn(pixels.width.max(2), pixels.height.max(2), |x, y| {
            let pixel = &pixels[(x.min(pixels.width - 1), (pixels.height - 1).saturating_sub(y))];
            let brightness = f64::from(rgb(pixel).dot(LUMA) / 255.0);
            let share = if self.invert { brightness } else { 1.0 - brightness };
            (thin + (thick - thin) * share.clamp(0.0, 1.0) * f64::from(pixel[3]) / 255.0) as f32
        });
        let centred = |side: f64, count: usize| {
            (0..count).map(|i| (side * (i as f64 / (count - 1) as f64 - 0.5)) as f32).collect()
        };
        let (x, y) = (centred(self.width, thickness.width), centred(length, thickness.height));
        let mesh = HeightField { x, y, z: thickness.values }.block(0.0);
        Ok(Model { files: vec![picture.into()], ..Model::new(mesh, Up::Z) })
    }
}
