//! The camera and the angle of each picture, found by making the silhouettes coherent.
//!
//! A coarse search gives the direction of the turn and a rough pitch. Levenberg-Marquardt does the rest, as in bundle
//! adjustment: each ray's depth is an unknown of its own, which the Schur complement removes.

use std::f32::consts::TAU;

use glam::Vec2;
use rayon::prelude::*;

use super::coherence::{Outlines, Touch, weight};
use super::equations::Equations;
use crate::Progress;
use crate::photo::camera::{Camera, LENS_SPREAD, USUAL_LENS, View};
use crate::photo::minimise::cheapest;
use crate::photo::silhouette::Silhouette;
use crate::photo::symmetry::find_axis;

/// The camera's unknowns: pitch, roll, shift over the picture's diagonal, and the logarithm of the lens.
const CAMERA: usize = 4;
/// The step in any unknown that derivatives are taken over.
const NUDGE: f32 = 2e-3;
/// The spread of the logarithm of a recorded lens, which is rounded, and changes with focus.
const RECORDED_SPREAD: f32 = 0.05;

#[derive(Clone)]
pub struct Turntable {
    pub camera: Camera,
    /// Radians that the object has turned in each picture, anticlockwise from above.
    pub angles: Vec<f32>,
}

impl Turntable {
    pub fn fit(
        silhouettes: &[Silhouette],
        swept: &Silhouette,
        size: Vec2,
        lens: Option<f32>,
        progress: &Progress,
    ) -> Self {
        progress.stage("Fitting the camera", 8);
        let count = silhouettes.len();
        let all: Vec<usize> = (0..count).collect();
        let some: Vec<usize> = (0..count.min(16)).map(|i| i * count / count.min(16)).collect();
        let (rough, fine) =
            (Outlines::new(silhouettes, some, swept, 900), Outlines::new(silhouettes, all, swept, 4000));
        let prior = lens.map_or((USUAL_LENS, LENS_SPREAD), |lens| (lens, RECORDED_SPREAD));
        let level = find_axis(swept, size, prior.0);
        let stage = |outlines, share: f32, is_even| Stage {
            outlines,
            tolerance: (swept.span() * share).max(1.0),
            is_even,
            lens: prior,
        };

        let each_way = [1.0, -1.0].map(|direction| {
            let angles: Vec<f32> = (0..count).map(|i| direction * TAU * i as f32 / count as f32).collect();
            let at = |degrees: i32| Self {
                camera: Camera { pitch: (degrees as f32).to_radians(), ..level },
                angles: angles.clone(),
            };
            let first = stage(&rough, 0.03, true);
            let priced = |start: Self| (start.clone(), first.cost(&start).0);
            let starts = (4..=60).step_by(8).map(at).map(priced);
            let start = cheapest(starts).map_or(at(0), |(start, _)| start);
            let even = stage(&rough, 0.01, true).improve(first.improve(start).0).0;
            progress.advance(1);
            let (free, cost) = stage(&rough, 0.01, false).improve(even.clone());
            progress.advance(1);
            // A camera under the table, with the opposite turn, sees nearly the same outlines of a mirror image.
            let is_under_table = swept.outline.iter().all(|&at| free.camera.view(0.0).ray(at).z > -0.02);
            ([even, free], if is_under_table { f32::MAX } else { cost })
        });
        let [(anticlockwise, its_cost), (clockwise, cost)] = each_way;
        let [even, mut free] = if cost < its_cost { clockwise } else { anticlockwise };
        free.interpolate_between(&rough.chosen);

        let (even, even_cost) = stage(&fine, 0.003, true).improve(even);
        progress.advance(1);
        let free = stage(&fine, 0.01, false).improve(free).0;
        progress.advance(1);
        let (free, free_cost) = stage(&fine, 0.003, false).improve(free);
        progress.advance(2);
        // Free angles always fit a little better, if only by following the noise.
        if free_cost < 0.8 * even_cost { free } else { even }
    }

    pub fn views(&self) -> Vec<View> {
        self.angles.iter().map(|&angle| self.camera.view(angle)).collect()
    }

    /// The widest part of the turn that has no picture: the picture before it, and its degrees.
    pub fn widest_gap(&self) -> Option<(usize, f32)> {
        let direction = self.angles.last()?.signum();
        let gap = |from: f32| {
            let ahead = self.angles.iter().map(|to| ((to - from) * direction).rem_euclid(TAU));
            ahead.filter(|&gap| gap > 0.0).fold(TAU, f32::min).to_degrees()
        };
        self.angles.iter().map(|&angle| gap(angle)).enumerate().max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Spaces the other pictures evenly between those that are known, the first of which is picture 0.
    fn interpolate_between(&mut self, known: &[usize]) {
        let count = self.angles.len();
        let whole_turn = self.angles[0] + TAU * self.angles[count - 1].signum();
        for (&from, &to) in known.iter().zip(known[1..].iter().chain([&count])) {
            let step = (self.angles.get(to).unwrap_or(&whole_turn) - self.angles[from]) / (to - from) as f32;
            (from + 1..to).for_each(|picture| self.angles[picture] = self.angles[picture - 1] + step);
        }
    }

    /// With each unknown changed: the camera's, then as many angles as there are changes.
    fn moved(&self, changes: &[f32]) -> Self {
        let Self { mut camera, mut angles } = self.clone();
        camera.pitch += changes[0];
        camera.roll += changes[1];
        camera.shift += changes[2] * camera.size.length();
        camera.lens *= changes[3].exp();
        angles.iter_mut().zip(&changes[CAMERA..]).for_each(|(angle, change)| *angle += change);
        Self { camera, angles }
    }
}

/// One round of fitting.
struct Stage<'a> {
    outlines: &'a Outlines<'a>,
    tolerance: f32,
    /// Whether the angles stay as they are.
    is_even: bool,
    /// The lens expected, and the spread of its logarithm.
    lens: (f32, f32),
}

impl Stage<'_> {
    fn improve(&self, mut best: Turntable) -> (Turntable, f32) {
        let ((mut cost, touches), mut damping) = (self.cost(&best), 1e-3);
        let mut equations = self.linearised(&best, &touches);
        for _ in 0..20 {
            // Only the pictures that object now pull, so the step falls short, and twice it is often better.
            let changes = equations.solve(damping);
            let attempt = |scale: f32| {
                let moved = best.moved(&changes.iter().map(|change| change * scale).collect::<Vec<_>>());
                let (cost, touches) = self.cost(&moved);
                ((moved, touches), cost)
            };
            let bold = attempt(2.0);
            let ((moved, touches), its_cost) = if bold.1 < cost { bold } else { attempt(1.0) };
            if its_cost < cost {
                let is_settled = its_cost > 0.99 * cost;
                (best, cost, damping) = (moved, its_cost, damping / 4.0);
                if is_settled {
                    break;
                }
                equations = self.linearised(&best, &touches);
            } else if damping > 0.1 {
                break;
            } else {
                damping = (damping * 30.0).max(0.03);
            }
        }
        (best, cost)
    }

    fn cost(&self, turntable: &Turntable) -> (f32, Vec<Touch>) {
        let touches = self.outlines.touches(turntable, self.tolerance);
        let expectations = self.expectations(turntable).into_iter().map(|(error, _)| error * error);
        (touches.iter().map(|touch| touch.cost).chain(expectations).sum(), touches)
    }

    /// What holds where the outlines say nothing: the lens is as expected, and steps are even.
    fn expectations(&self, turntable: &Turntable) -> Vec<(f32, Vec<(usize, f32)>)> {
        let (lens, spread) = self.lens;
        let mut all = vec![(0.3 * (turntable.camera.lens / lens).ln() / spread, vec![(3, 0.3 / spread)])];
        let (angles, chosen) = (&turntable.angles, &self.outlines.chosen);
        let step = TAU / angles.len() as f32 * angles[chosen[chosen.len() / 2]].signum();
        for pair in chosen.windows(2).filter(|_| !self.is_even) {
            let even = step * (pair[1] - pair[0]) as f32;
            let slope = 0.5 / even;
            let error = (angles[pair[1]] - angles[pair[0]] - even) * slope;
            all.push((error, vec![(CAMERA + pair[0], -slope), (CAMERA + pair[1], slope)]));
        }
        all
    }

    fn linearised(&self, turntable: &Turntable, touches: &[Touch]) -> Equations {
        let unknowns = CAMERA + if self.is_even { 0 } else { turntable.angles.len() };
        let views = turntable.views();
        // One set of views for each of the camera's unknowns, and one for all the angles.
        let nudged: [Vec<View>; CAMERA + 1] = std::array::from_fn(|which| {
            let changes =
                (0..CAMERA + views.len()).map(|unknown| if unknown.min(CAMERA) == which { NUDGE } else { 0.0 });
            turntable.moved(&changes.collect::<Vec<_>>()).views()
        });
        let add_ray = |mut equations: Equations, touch: &Touch| {
            let point = touch.point(&views);
            let deeper = point + views[touch.picture].ray(touch.pixel) * NUDGE;
            let moved: [_; CAMERA + 1] =
                std::array::from_fn(|which| if which < CAMERA { touch.point(&nudged[which]) } else { point });
            let (mut depth_squared, mut depth_error, mut coupling) = (1e-3, 0.0, vec![0.0; unknowns]);
            for &other in self.outlines.chosen.iter().filter(|&&other| other != touch.picture) {
                let error_at = |pixel: Vec2| self.outlines.silhouettes[other].distance(pixel) / self.tolerance;
                let at = views[other].project(point);
                let error = error_at(at);
                if error <= 0.0 {
                    continue;
                }
                let root = weight(error).sqrt();
                let gradient = Vec2::from(Vec2::AXES.map(|axis| error_at(at + axis) - error_at(at - axis))) / 2.0;
                let slope = |pixel: Vec2| root * gradient.dot(pixel - at) / NUDGE;
                let mut slopes: Vec<_> =
                    (0..=CAMERA).map(|which| (which, slope(nudged[which][other].project(moved[which])))).collect();
                let turn = slopes.pop().filter(|_| !self.is_even);
                slopes
                    .extend(turn.into_iter().flat_map(|(_, by)| [(CAMERA + other, by), (CAMERA + touch.picture, -by)]));
                equations.add(root * error, &slopes, 1.0);
                let by_depth = slope(views[other].project(deeper));
                depth_squared += by_depth * by_depth;
                depth_error += by_depth * root * error;
                slopes.iter().for_each(|&(unknown, slope)| coupling[unknown] += by_depth * slope);
            }
            let coupling: Vec<_> = coupling.into_iter().enumerate().filter(|&(_, slope)| slope != 0.0).collect();
            equations.add(depth_error, &coupling, -1.0 / f64::from(depth_squared));
            equations
        };
        // Summed in a fixed order, so that the result does not depend on the threads.
        let parts: Vec<_> =
            touches.par_chunks(256).map(|part| part.iter().fold(Equations::new(unknowns), add_ray)).collect();
        let mut equations = parts.into_iter().fold(Equations::new(unknowns), Equations::merged);
        self.expectations(turntable).iter().for_each(|(error, slopes)| equations.add(*error, slopes, 1.0));
        equations
    }
}
