//! Pictures that show what was found in a photograph.

use std::path::{Path, PathBuf};

use glam::{Vec2, Vec3A};

use super::camera::View;
use super::photograph::Photograph;
use super::silhouette::Silhouette;
use crate::Result;
use crate::image::Image;
use crate::output::Staged;

/// How their names end, so that they are never taken for photographs.
pub const SUFFIX: &str = ".mask.png";
const OUTLINE: [u8; 4] = [0, 255, 0, 255];
const FIT: [u8; 4] = [255, 0, 255, 255];

/// What a camera was fitted to: the axis from the bottom to the top, and a circle at each end.
pub struct Frame {
    pub view: View,
    /// The radius and height of each end.
    pub ends: [Vec2; 2],
}

/// Writes the photograph into `folder` with its background dimmed, and the outline and the fit drawn on it.
pub fn write(
    folder: &Path,
    inputs: &[PathBuf],
    photograph: &Photograph,
    silhouette: &Silhouette,
    frame: Option<&Frame>,
) -> Result<()> {
    let mut pixels = photograph.pixels.clone();
    for (x, y) in pixels.places() {
        let [r, g, b, _] = pixels[(x, y)];
        let distance = silhouette.distance(Vec2::new(x as f32, y as f32));
        pixels[(x, y)] = match distance {
            ..0.0 => [r, g, b, 255],
            ..1.2 => OUTLINE,
            _ => [r / 2, g / 2, b / 2, 255],
        };
    }
    if let Some(Frame { view, ends }) = frame {
        let count = 4 * pixels.width.max(pixels.height);
        for share in (0..count).map(|i| i as f32 / count as f32) {
            let round = ends.map(|end| (Vec2::from_angle(share * std::f32::consts::TAU) * end.x).extend(end.y).into());
            for point in round.into_iter().chain([Vec3A::Z * ends[0].lerp(ends[1], share * 1.2 - 0.1).y]) {
                let at = view.project(point) + 0.5;
                if at.cmpge(Vec2::ZERO).all() && at.cmplt(pixels.size()).all() {
                    pixels[(at.x as usize, at.y as usize)] = FIT;
                }
            }
        }
    }
    let image = Image::from_pixels(pixels.width as u32, pixels.height as u32, pixels.values)?;
    let mut name = photograph.path.file_stem().unwrap_or_default().to_owned();
    name.push(SUFFIX);
    Staged::new(&folder.join(name), inputs, |file| image.write_png(file))?.commit()
}
