//! Smoothing without shrinking.
//!
//! Taubin, "A signal processing approach to fair surface design" (1995). That alone shrinks a coarse mesh, so each
//! closed shell is also moved along its normals until it has its volume back.

use glam::DVec3;
use rayon::prelude::*;

use super::surface::Surface;
use super::{Outcome, repair};
use crate::mesh::topology::{Edges, Fans, Shell, Shells, apex, area_normal, ends};
use crate::model::Model;
use crate::{Error, Progress, Result};

/// A step towards the neighbours' mean, then a slightly longer one back.
const STEPS: [f64; 2] = [0.5, -0.53];

pub(super) fn smooth(model: &mut Model, rounds: u32, progress: &Progress) -> Result<Outcome> {
    if model.mesh.triangles.is_empty() {
        return Err(Error::invalid("the model has no faces to smooth"));
    }
    if rounds == 0 {
        return Ok(Outcome::default());
    }
    progress.stage("Smoothing", rounds.into());
    let mut surface = Surface::of(model);
    let edges = surface.edges();
    let smoother = Smoother::new(&surface, &edges);
    let mut points: Vec<DVec3> = surface.positions.iter().map(|position| position.as_dvec3()).collect();
    let mut spare = points.clone();
    for _ in 0..rounds {
        for step in STEPS {
            smoother.step(&points, &mut spare, step);
            std::mem::swap(&mut points, &mut spare);
        }
        smoother.restore_volumes(&mut points);
        progress.advance(1);
    }
    surface.positions = points.iter().map(|point| point.as_vec3()).collect();
    if !surface.positions.iter().all(|position| position.is_finite()) {
        return Err(Error::invalid("the model is too large to smooth"));
    }
    surface.clear_normals();
    if edges.is_watertight() && surface.weld() {
        repair::settle(&mut surface);
    }
    surface.store(model);
    Ok(Outcome::default())
}

struct Smoother {
    shells: Shells,
    /// For each vertex that may move, the far edge of each triangle round it, wound as its shell is.
    rings: Vec<[u32; 2]>,
    /// Where each vertex's part of `rings` starts, and one more for the end.
    starts: Vec<usize>,
    /// The closed shell that each vertex is in, if any.
    closed_shells: Vec<Option<u32>>,
}

impl Smoother {
    /// The ends of flawed edges stay put, so that rims do not draw back; so does a vertex that two shells share.
    fn new(surface: &Surface, edges: &Edges) -> Self {
        let shells = surface.shells(edges);
        let (triangles, count) = (&surface.triangles, surface.positions.len());
        let mut pinned = vec![false; count];
        edges.flawed().flat_map(|side| ends(triangles, side)).for_each(|vertex| pinned[vertex as usize] = true);
        let fans = Fans::of(triangles, count);
        let (mut rings, mut starts, mut closed_shells) = (Vec::with_capacity(3 * triangles.len()), vec![0], Vec::new());
        for (vertex, pinned) in (0..).zip(pinned) {
            let sides = fans.at(vertex).iter().filter(|&&side| shells.of_side(side) < shells.list.len());
            let shell = sides.clone().next().map(|&side| shells.of_side(side));
            let moves = !pinned && sides.clone().all(|&side| Some(shells.of_side(side)) == shell);
            rings.extend(sides.filter(|_| moves).map(|&side| {
                let (next, last) = (ends(triangles, side)[1], apex(triangles, side));
                if shells.contrary[side as usize / 3] { [last, next] } else { [next, last] }
            }));
            starts.push(rings.len());
            closed_shells.push(shell.filter(|&shell| !shells.list[shell].is_open).map(|shell| shell as u32));
        }
        let mut smoother = Self { shells, rings, starts, closed_shells };
        let points: Vec<DVec3> = surface.positions.iter().map(|position| position.as_dvec3()).collect();
        // Measured again as each round will: by vertex, which leaves out the share of those that cannot move.
        let measures = smoother.measure(&points, &smoother.normals(&points));
        smoother.shells.list.iter_mut().zip(measures).for_each(|(shell, (volume, _))| shell.volume = volume);
        smoother
    }

    fn ring(&self, vertex: usize) -> &[[u32; 2]] {
        &self.rings[self.starts[vertex]..self.starts[vertex + 1]]
    }

    fn step(&self, from: &[DVec3], to: &mut [DVec3], step: f64) {
        to.par_iter_mut().with_min_len(1 << 12).enumerate().for_each(|(vertex, to)| {
            let ring = self.ring(vertex);
            let pull: DVec3 = ring.iter().map(|&[next, _]| from[next as usize] - from[vertex]).sum();
            *to = from[vertex] + pull * (step / ring.len().max(1) as f64);
        });
    }

    /// How fast the volume grows as each vertex moves.
    fn normals(&self, points: &[DVec3]) -> Vec<DVec3> {
        let normal = |vertex: usize| {
            let face = |&[next, last]: &[u32; 2]| [points[vertex], points[next as usize], points[last as usize]];
            self.ring(vertex).iter().map(face).map(area_normal).sum::<DVec3>() / 6.0
        };
        (0..points.len()).into_par_iter().with_min_len(1 << 12).map(normal).collect()
    }

    /// Each closed shell's volume, and how fast that grows as it is pushed along its normals.
    fn measure(&self, points: &[DVec3], normals: &[DVec3]) -> Vec<(f64, f64)> {
        let mut measures = vec![(0.0, 0.0); self.shells.list.len()];
        for ((point, normal), shell) in points.iter().zip(normals).zip(&self.closed_shells) {
            if let Some(shell) = shell.map(|shell| shell as usize) {
                measures[shell].0 += (point - self.shells.list[shell].apex).dot(*normal) / 3.0;
                measures[shell].1 += normal.length();
            }
        }
        measures
    }

    /// Newton's method, which on a fine mesh needs one step.
    fn restore_volumes(&self, points: &mut [DVec3]) {
        for _ in 0..8 {
            let normals = self.normals(points);
            let mut is_near = true;
            let offset = |(shell, (volume, rate)): (&Shell, (f64, f64))| {
                if shell.is_twisted || rate == 0.0 {
                    return 0.0;
                }
                is_near &= (shell.volume - volume).abs() <= 0.002 * shell.volume.abs();
                let limit = 0.1 * shell.area.sqrt();
                ((shell.volume - volume) / rate).max(-limit).min(limit)
            };
            let offsets: Vec<f64> = self.shells.list.iter().zip(self.measure(points, &normals)).map(offset).collect();
            points.par_iter_mut().zip(normals).zip(&self.closed_shells).for_each(|((point, normal), shell)| {
                *point += normal.normalize_or_zero() * shell.map_or(0.0, |shell| offsets[shell as usize]);
            });
            if is_near {
                return;
            }
        }
    }
}
