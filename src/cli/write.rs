//! One job to one file.

use std::f32::consts::TAU;
use std::path::Path;

use glam::UVec2;

use super::Console;
use crate::job::Job;
use crate::math::Up;
use crate::save::{Destination, Kind};
use crate::scenes::Stage;
use crate::{Camera, Canvas, Progress, Renderer, Result, formats};

pub const PICTURE_SIZE: UVec2 = UVec2::new(1200, 900);
const GIF_SIZE: UVec2 = UVec2::new(640, 480);
const FRAMES_A_TURN: u32 = 100;

/// What stays the same from one job to the next.
pub struct Writer<'a> {
    pub console: &'a Console,
    pub progress: &'a Progress,
    /// For a GIF.
    pub frames: Option<u32>,
    pub renderer: Option<Renderer>,
}

impl Writer<'_> {
    /// Writes the file without replacing `protected`, and adds the files that the job read to that list.
    pub fn write(&mut self, job: &Job, path: &Path, protected: &mut Vec<std::path::PathBuf>) -> Result<()> {
        let (kind, progress) = (Kind::of(path)?, self.progress);
        let mut built = job.build(if let Kind::Mesh(format) = kind { format.up() } else { Up::Z }, 0.0, progress)?;
        self.console.tell(&job.source.title(), &built);
        protected.append(&mut built.model.files);
        if let Kind::Mesh(_) = kind {
            built.model.files.clone_from(protected);
            return formats::write(&built.model, path, progress);
        }

        progress.stage("Preparing", 0);
        let (stage, look) = (Stage::new(built.model)?, &job.look);
        let size = look.screen.size.map_or(if kind == Kind::Gif { GIF_SIZE } else { PICTURE_SIZE }, |size| size.0);
        let aspect = size.x as f32 / size.y as f32;
        let mut camera = stage.camera(look, aspect)?;
        let (count, is_animated) = (self.frames.unwrap_or(FRAMES_A_TURN), job.source.is_animated());
        let turned =
            |camera: Camera, number: u32| Camera { yaw: camera.yaw - TAU * number as f32 / count as f32, ..camera };
        if kind == Kind::Gif && !is_animated && look.eye.is_none() {
            // Far enough back for the widest side.
            let outline = stage.drawable.outline();
            for number in (0..count).step_by(count.div_ceil(36) as usize) {
                let mut other = turned(camera, number);
                other.fit(&outline, aspect);
                camera.distance = camera.distance.max(0.9 * other.distance);
            }
        }
        let frame = |number: u32| {
            let canvas = Canvas::new(size.x, size.y);
            if !is_animated || number == 0 {
                return stage.picture(canvas, look, &turned(camera, number));
            }
            // Over 2π, so that a formula with sin t or cos t in it loops.
            let later =
                job.build(Up::Z, std::f64::consts::TAU * f64::from(number) / f64::from(count), &Progress::default())?;
            Stage::new(later.model)?.on_ground_of(&stage).picture(canvas, look, &camera)
        };
        let renderer = match &mut self.renderer {
            Some(renderer) => renderer,
            empty => empty.insert(Renderer::new(look.screen.backend, look.screen.samples)?),
        };
        Destination { path, inputs: protected, progress }.save(renderer, count, frame)
    }
}
