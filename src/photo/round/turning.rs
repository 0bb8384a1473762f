//! The largest solid of revolution that a silhouette allows between two ends.

use std::f32::consts::PI;

use glam::{DVec2, Vec2, Vec3A};

use super::tolerance;
use crate::photo::camera::Camera;
use crate::photo::crown::dome_rise;
use crate::photo::minimise::misfit;
use crate::photo::silhouette::Silhouette;

/// Heights at which the radius is measured.
const LEVELS: usize = 300;
/// Points round half of each circle that must all be inside the silhouette.
const SPOKES: usize = 48;

pub struct Turning {
    pub camera: Camera,
    /// The radius and height of the foot and the top.
    pub ends: [Vec2; 2],
    /// The same at each level, from the foot up.
    rings: Vec<Vec2>,
}

impl Turning {
    pub fn carve(silhouette: &Silhouette, camera: Camera, ends: [Vec2; 2]) -> Self {
        let view = camera.view(0.0);
        let spokes: Vec<Vec2> = (0..=SPOKES).map(|i| Vec2::from_angle(PI * (i as f32 / SPOKES as f32 - 0.5))).collect();
        let fits = |ring: Vec2| {
            spokes.iter().all(|spoke| {
                let distance = |side: f32| {
                    let point = Vec3A::new(side * spoke.x * ring.x, spoke.y * ring.x, ring.y);
                    silhouette.distance(view.project(point))
                };
                // The two sides' mean halves the noise, but what sticks out on one side alone is not the object.
                let (left, right) = (distance(-1.0), distance(1.0));
                left.midpoint(right).max(left.max(right) - 2.0 * tolerance(silhouette)) < 0.0
            })
        };
        // At the very ends, the least error in the outline would narrow the circle a great deal.
        let inset = (2.0 * tolerance(silhouette) / silhouette.span()).min(0.25);
        let ring = |level: usize| {
            let z = ends[0].lerp(ends[1], inset + (1.0 - 2.0 * inset) * level as f32 / (LEVELS - 1) as f32).y;
            let halves = (1..=15).map(|bit| 0.5_f32.powi(bit));
            let radius =
                halves.fold(0.0, |radius, step| if fits(Vec2::new(radius + step, z)) { radius + step } else { radius });
            Vec2::new(radius, z)
        };
        let mut rings: Vec<Vec2> = (0..LEVELS).map(ring).collect();
        rings.push(rings[LEVELS - 1].with_y(ends[1].y));
        rings.insert(0, rings[0].with_y(ends[0].y));
        Self { camera, ends, rings }
    }

    /// The share of the outline that the solid's own misses by more than so many tolerances.
    pub fn unexplained(&self, silhouette: &Silhouette, tolerances: f32) -> f32 {
        let (view, points) = (self.camera.view(0.0), silhouette.samples(400));
        let allowed = tolerances * tolerance(silhouette) / self.camera.focal();
        let spacing = (self.ends[1].y - self.ends[0].y) / LEVELS as f32;
        let missed = |&pixel: &Vec2| {
            let ray = view.ray(pixel);
            let ray = ray / ray.truncate().length();
            let nearest = view.eye + ray * ray.y;
            let gaps = self.rings.iter().map(|ring| {
                let half_chord = (ring.x * ring.x - ray.x * ray.x).max(0.0).sqrt();
                let vertical = (ring.y - nearest.z).abs() - ray.z.abs() * half_chord - spacing / 2.0;
                Vec2::new(ray.x.abs() - ring.x, vertical).max(Vec2::ZERO).length_squared()
            });
            misfit(gaps.fold(f32::MAX, f32::min).sqrt() / nearest.distance(view.eye) / allowed)
        };
        points.iter().map(missed).sum::<f32>() / points.len() as f32
    }

    /// The profile, scaled to a height and standing on zero.
    pub fn rows(&self, height: f64) -> Vec<DVec2> {
        let [foot, top] = self.ends;
        let mut rings = self.smoothed();
        let last = rings[LEVELS];
        let radius_below = |depth: f32| {
            let above = rings.partition_point(|ring| ring.y < last.y - depth).max(1);
            let [a, b] = [rings[above - 1], rings[above]];
            a.lerp(b, ((last.y - depth - a.y) / (b.y - a.y)).max(0.0)).x
        };
        let rise = dome_rise(last.x, last.x * top.y.abs() + top.y - last.y + 1.0 / self.camera.focal(), radius_below);
        if rise > 0.0 {
            rings.pop();
            let shares = (0..6).rev().map(|step| step as f32 / 6.0);
            rings.extend(shares.map(|share| Vec2::new(last.x * share, last.y + rise * (1.0 - share * share))));
        }
        let scale = height / f64::from(rings[rings.len() - 1].y - foot.y);
        // Five digits are plenty, and keep a saved profile readable.
        let digits = 10_f64.powf(4.0 - height.log10().floor());
        let scaled = |ring: &Vec2| ((*ring - Vec2::Y * foot.y).as_dvec2() * scale * digits).round() / digits;
        rings.iter().map(scaled).collect()
    }

    /// The rings, with the ripple of pixels evened out and corners kept.
    fn smoothed(&self) -> Vec<Vec2> {
        let ripple = 0.5 / self.camera.focal();
        let mut rings = self.rings.clone();
        for _ in 0..12 {
            let before = rings.clone();
            for (level, three) in (1..).zip(before.windows(3)) {
                let (mean, measured) = ((three[0].x + 2.0 * three[1].x + three[2].x) / 4.0, self.rings[level].x);
                rings[level].x = mean.clamp(measured - ripple, measured + ripple);
            }
        }
        rings
    }
}
