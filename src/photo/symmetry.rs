//! Finding the axis of a round outline. Under perspective it is symmetric about the plane through the axis and the
//! eye, not about a line in the picture (Wong, Mendonça and Cipolla, "Camera calibration from surfaces of
//! revolution", 2003).

use glam::{Vec2, Vec3A};

use super::camera::{Camera, View};
use super::minimise::{cheapest, minimise, misfit};
use super::silhouette::Silhouette;

/// The most that the axis is looked for off the upright, in degrees.
const MAX_ROLL: i32 = 24;

/// Where a pixel's mirror image is.
pub fn mirrored(view: &View, pixel: Vec2) -> Vec2 {
    view.project(view.eye + view.ray(pixel) * Vec3A::new(-1.0, 1.0, 1.0))
}

/// A level camera with the roll and shift that make the outline most nearly symmetric.
pub fn find_axis(silhouette: &Silhouette, size: Vec2, lens: f32) -> Camera {
    let middle = silhouette.outline.iter().sum::<Vec2>() / silhouette.outline.len() as f32 - size / 2.0;
    let starts = (-MAX_ROLL..=MAX_ROLL).step_by(8).map(|degrees| {
        let roll = (degrees as f32).to_radians();
        let camera = Camera { size, lens, pitch: 0.0, roll, shift: middle.dot(Vec2::from_angle(roll)) };
        let (camera, cost) = refine_axis(silhouette, camera, silhouette.span() / 50.0);
        // Where any lean would do, as for a ball, the least is likeliest.
        (camera, cost + 0.1 * camera.roll * camera.roll)
    });
    cheapest(starts).map_or(Camera { size, lens, pitch: 0.0, roll: 0.0, shift: 0.0 }, |(camera, _)| camera)
}

/// The nearby roll and shift that do best, and the share of the outline that is then over `tolerance` pixels out.
pub fn refine_axis(silhouette: &Silhouette, camera: Camera, tolerance: f32) -> (Camera, f32) {
    let points = silhouette.samples(400);
    let moved = |[roll, shift]: [f32; 2]| Camera { roll, shift, ..camera };
    let asymmetry = |axis: [f32; 2]| {
        let view = moved(axis).view(0.0);
        let misfits = points.iter().map(|&point| misfit(silhouette.distance(mirrored(&view, point)) / tolerance));
        misfits.sum::<f32>() / points.len() as f32
    };
    let (axis, cost) =
        minimise([camera.roll, camera.shift], [4.0 * tolerance / silhouette.span(), tolerance], asymmetry);
    (moved(axis), cost)
}
