//! Silhouette coherence (Hernández, Schmitt and Cipolla, "Silhouette coherence for camera calibration under circular
//! motion", 2007): under the right cameras, the ray through each point of each outline has a point that is inside all
//! the other silhouettes.

use glam::{Vec2, Vec3A};
use rayon::prelude::*;

use super::turntable::Turntable;
use crate::photo::camera::{View, pixel};
use crate::photo::minimise::misfit;
use crate::photo::silhouette::Silhouette;

/// Depths tried along each ray before the best is refined.
const DEPTHS: usize = 40;

/// Points on the outlines of some of the pictures.
pub struct Outlines<'a> {
    pub silhouettes: &'a [Silhouette],
    /// The pictures that take part.
    pub chosen: Vec<usize>,
    /// A picture and a pixel of its outline.
    pub points: Vec<(usize, Vec2)>,
    /// Points round all that the object sweeps.
    swept: Vec<Vec2>,
}

/// The point of a ray that the other pictures object to least.
pub struct Touch {
    pub picture: usize,
    pub pixel: Vec2,
    pub depth: f32,
    pub cost: f32,
}

impl<'a> Outlines<'a> {
    /// With about `count` points in all.
    pub fn new(silhouettes: &'a [Silhouette], chosen: Vec<usize>, swept: &Silhouette, count: usize) -> Self {
        let of = |&picture: &usize| {
            silhouettes[picture].samples(count / chosen.len()).into_iter().map(move |at| (picture, at))
        };
        Self { silhouettes, points: chosen.iter().flat_map(of).collect(), chosen, swept: swept.samples(200) }
    }

    /// The radius of a cylinder that holds the object.
    pub fn radius(&self, turntable: &Turntable) -> f32 {
        let view = turntable.camera.view(0.0);
        let offsets = self.swept.iter().map(|&at| view.ray(at).truncate().normalize().x.abs());
        (1.15 * offsets.fold(0.0, f32::max)).min(0.9)
    }

    /// Each ray's best point. Errors beyond `tolerance` pixels count for little more than those at it.
    pub fn touches(&self, turntable: &Turntable, tolerance: f32) -> Vec<Touch> {
        let (views, radius) = (turntable.views(), self.radius(turntable));
        let touch_all = |points: &[(usize, Vec2)]| {
            let mut last = 1.0;
            let touch = |&(picture, pixel): &(usize, Vec2)| {
                let ray = Ray::new(self, &views, picture, pixel);
                let (depth, cost) = ray.best(depths(&views[picture], pixel, radius), last, tolerance);
                last = depth;
                Touch { picture, pixel, depth, cost }
            };
            points.iter().map(touch).collect::<Vec<_>>()
        };
        self.points.par_chunks(32).flat_map_iter(touch_all).collect()
    }

    /// How well they agree, to within `tolerance` pixels.
    pub fn agreement(&self, turntable: &Turntable, tolerance: f32) -> Agreement {
        let (views, each) = (turntable.views(), 1.0 / self.points.len() as f32);
        let (mut unexplained, mut blame) = (0.0, vec![0.0; views.len()]);
        for touch in self.touches(turntable, tolerance) {
            let point = touch.point(&views);
            let objects = |&&other: &&usize| self.silhouettes[other].distance(views[other].project(point)) > tolerance;
            let objectors: Vec<&usize> = self.chosen.iter().filter(objects).collect();
            unexplained += if objectors.is_empty() { 0.0 } else { each };
            // Where many object, it is the point that is wrong, and it takes nothing from the solid.
            objectors.iter().for_each(|&&other| blame[other] += each / objectors.len() as f32);
        }
        let worst = blame.into_iter().enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        Agreement { unexplained, worst }
    }
}

pub struct Agreement {
    /// The share of the outlines that some picture cuts off.
    pub unexplained: f32,
    /// The picture that cuts off most, and its share.
    pub worst: (usize, f32),
}

impl Touch {
    pub fn point(&self, views: &[View]) -> Vec3A {
        views[self.picture].eye + views[self.picture].ray(self.pixel) * self.depth
    }
}

/// The depths between which a pixel's ray is inside a cylinder about the axis.
pub fn depths(view: &View, pixel: Vec2, radius: f32) -> [f32; 2] {
    let (eye, ray) = (view.eye.truncate(), view.ray(pixel).truncate());
    let nearest = -eye.dot(ray) / ray.length_squared();
    let half = ((radius * radius - (eye + ray * nearest).length_squared()).max(0.0) / ray.length_squared()).sqrt();
    [nearest - half, nearest + half]
}

/// A pixel's ray as the other pictures see it: the silhouette, the ray's start, and its step for a unit of depth.
pub struct Ray<'a>(Vec<(&'a Silhouette, Vec3A, Vec3A)>);

impl<'a> Ray<'a> {
    pub fn new(outlines: &Outlines<'a>, views: &[View], picture: usize, pixel: Vec2) -> Self {
        let (eye, ray) = (views[picture].eye, views[picture].ray(pixel));
        let seen = |&other: &usize| {
            let projection = &views[other].picture_from_world;
            (&outlines.silhouettes[other], projection.transform_point3a(eye), projection.transform_vector3a(ray))
        };
        let mut others: Vec<_> = outlines.chosen.iter().filter(|&&other| other != picture).map(seen).collect();
        // Those that see it from the side rule out a depth soonest.
        let quarter = outlines.chosen.partition_point(|&other| other < picture) + others.len() / 5;
        let count = others.len().max(1);
        others.rotate_left(quarter % count);
        Self(others)
    }

    /// How many pixels outside each other silhouette the point at a depth is.
    pub fn distances(&self, depth: f32) -> impl Iterator<Item = f32> {
        self.0.iter().map(move |(silhouette, start, step)| silhouette.distance(pixel(*start + *step * depth)))
    }

    /// The cheapest depth and its cost. `hint` is a depth that may be near it.
    fn best(&self, [near, far]: [f32; 2], hint: f32, tolerance: f32) -> (f32, f32) {
        let mut best = (near, f32::MAX);
        let try_depth = |best: &mut (f32, f32), depth: f32| {
            let mut cost = 0.0;
            let is_better = self.distances(depth).all(|distance| {
                cost += penalty(distance / tolerance);
                cost < best.1
            });
            if is_better {
                *best = (depth, cost);
            }
        };
        let mut step = (far - near) / DEPTHS as f32;
        try_depth(&mut best, hint.max(near).min(far));
        (0..=DEPTHS).for_each(|i| try_depth(&mut best, near + step * i as f32));
        for _ in 0..7 {
            step /= 2.0;
            [best.0 - step, best.0 + step].into_iter().for_each(|depth| try_depth(&mut best, depth));
        }
        best
    }
}

/// The cost of being so many tolerances outside a silhouette. It keeps a slight slope, to lead the way from afar.
fn penalty(error: f32) -> f32 {
    let error = error.max(0.0);
    misfit(error) * (1.0 + 0.05 * error)
}

/// The penalty's slope over twice the error: the weight with which least squares has the same minimum.
pub fn weight(error: f32) -> f32 {
    let spread = 1.0 + error * error;
    (1.0 + 0.05 * error) / (spread * spread) + 0.025 * error / spread
}
