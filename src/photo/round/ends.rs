//! The camera's pitch, from the circles at an object's foot and top.
//!
//! Each circle must pass through the point where the outline crosses the axis, so a pitch leaves only its radius
//! free. The right pitch is the one at which the circles follow the most outline.

use glam::{Vec2, Vec3A};

use super::tolerance;
use crate::photo::camera::{Camera, View};
use crate::photo::minimise::{cheapest, minimise};
use crate::photo::silhouette::Silhouette;

/// The pitches that are tried, in half degrees.
const PITCHES: std::ops::RangeInclusive<i32> = -30..=120;
const RADII: usize = 48;

/// The few likeliest cameras, each with the radius and height of both ends, and the share of the outline on them.
pub fn candidates(silhouette: &Silhouette, level: Camera) -> Vec<(Camera, [Vec2; 2], f32)> {
    let Some(tips) = tips(silhouette, &level.view(0.0)) else { return Vec::new() };
    let ends_at = |pitch: f32| Ends::new(silhouette, Camera { pitch, ..level }, tips);
    let rough = 3.0 * tolerance(silhouette);
    let tried: Vec<(f32, [f32; 2], f32)> = (PITCHES.map(|step| (step as f32 / 2.0).to_radians()))
        .filter_map(|pitch| {
            let ends = ends_at(pitch)?;
            let best = |end: usize| {
                let radii = (1..=RADII).map(|step| ends.widest * step as f32 / RADII as f32);
                cheapest(radii.map(|radius| (radius, -ends.followed(end, ends.circle(end, radius, 0.0), rough, 24))))
            };
            let (foot, top) = (best(0)?, best(1)?);
            Some((pitch, [foot.0, top.0], foot.1 + top.1))
        })
        .collect();
    let is_peak =
        |i: &usize| tried[i.saturating_sub(6)..tried.len().min(i + 7)].iter().all(|near| near.2 >= tried[*i].2);
    let mut peaks: Vec<_> = (0..tried.len()).filter(is_peak).map(|i| tried[i]).collect();
    peaks.sort_by(|a, b| a.2.total_cmp(&b.2));

    let refined = peaks.into_iter().take(3).filter_map(|(pitch, [foot, top], _)| {
        let circles = |[pitch, foot, top, foot_rise, top_rise]: [f32; 5]| {
            let ends = ends_at(pitch)?;
            let most = rough / 2.0 / level.focal();
            let circle = |end: usize, radius: f32, rise: f32| ends.circle(end, radius.abs(), rise.clamp(-most, most));
            Some(([circle(0, foot, foot_rise), circle(1, top, top_rise)], ends))
        };
        let (mut best, mut cost) = ([pitch, foot, top, 0.0, 0.0], 0.0);
        for tolerance in [rough, tolerance(silhouette)] {
            let step = tolerance / level.focal();
            (best, cost) = minimise(best, [0.01, 2.0 * step, 2.0 * step, step / 2.0, step / 2.0], |numbers| {
                circles(numbers).map_or(f32::MAX, |(circles, ends)| {
                    -(0..2).map(|end| ends.followed(end, circles[end], tolerance, 128)).sum::<f32>()
                })
            });
        }
        let circles = circles(best)?.0;
        Some((Camera { pitch: best[0], ..level }, circles, -cost / silhouette.outline.len() as f32))
    });
    refined.collect()
}

/// The pixels where the outline crosses the axis at the foot and at the top, and the one farthest from the axis.
fn tips(silhouette: &Silhouette, level: &View) -> Option<[Vec2; 3]> {
    let side = |pixel: Vec2| level.ray(pixel).normalize().x.abs();
    let farthest = cheapest(silhouette.outline.iter().map(|&pixel| (pixel, -side(pixel))))?.0;
    let [from, to] = [-1.0, 1.0].map(|z| level.project(Vec3A::Z * z));
    let along = (to - from).normalize();
    let middle = from + along * (farthest - from).dot(along);
    let reach = (silhouette.span() * 15.0) as i32;
    let axis = (-reach..=reach).map(|tenth| middle + along * (tenth as f32 / 10.0));
    let mut inside = axis.filter(|&pixel| silhouette.distance(pixel) < 0.0);
    Some([inside.next()?, inside.next_back()?, farthest])
}

/// The ends of an object as a camera of some pitch would have them. End 0 is the foot.
struct Ends<'a> {
    silhouette: &'a Silhouette,
    view: View,
    /// The rise of the ray that grazes each.
    slopes: [f32; 2],
    /// The greatest radius anywhere.
    widest: f32,
}

impl<'a> Ends<'a> {
    /// `None` if the camera would be under the table, or past the upright.
    fn new(silhouette: &'a Silhouette, camera: Camera, tips: [Vec2; 3]) -> Option<Self> {
        let view = camera.view(0.0);
        let [foot, top, side] = tips.map(|pixel| view.ray(pixel).normalize());
        let (slopes, widest) = ([foot.z / foot.y, top.z / top.y], side.x.abs() / side.truncate().length());
        (foot.y > 0.2 && slopes[0] <= 0.0).then_some(Self { silhouette, view, slopes, widest })
    }

    /// 1 if the outline follows an end's far side, as it does a top seen from above, and -1 for its near side.
    fn side(&self, end: usize) -> f32 {
        if end == 1 && self.slopes[1] < 0.0 { 1.0 } else { -1.0 }
    }

    /// The radius and height of the circle that is `rise` above the ray that grazes an end.
    fn circle(&self, end: usize, radius: f32, rise: f32) -> Vec2 {
        Vec2::new(radius, self.slopes[end] * (1.0 + self.side(end) * radius) + rise)
    }

    /// How many pixels of outline the outer arc of a circle follows, less those by which it leaves the object.
    fn followed(&self, end: usize, circle: Vec2, tolerance: f32, pieces: usize) -> f32 {
        let (side, radius) = (self.side(end), circle.x.min(0.99));
        let half_arc = (-side * radius).acos();
        let (mut direction, step) = (Vec2::from_angle(-half_arc), Vec2::from_angle(2.0 * half_arc / pieces as f32));
        let mut next = || {
            let point = Vec3A::new(direction.y * radius, side * direction.x * radius, circle.y);
            direction = step.rotate(direction);
            self.view.project(point)
        };
        let mut from = next();
        let piece = |_| {
            let to = next();
            let error = self.silhouette.distance(to) / tolerance;
            let near = 1.0 / (1.0 + error * error);
            std::mem::replace(&mut from, to).distance(to) * if error > 0.0 { 2.0 * near - 1.0 } else { near }
        };
        (0..pieces).map(piece).sum()
    }
}
