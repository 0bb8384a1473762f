//! A model as a picture, a turntable or an animation.

use std::f32::consts::TAU;

use glam::UVec2;

use super::Stage;
use crate::job::Job;
use crate::math::Up;
use crate::save::{Destination, Kind};
use crate::{Camera, Canvas, Progress, Renderer, Result};

pub const PICTURE_SIZE: UVec2 = UVec2::new(1200, 900);
const GIF_SIZE: UVec2 = UVec2::new(640, 480);
const FRAMES_A_TURN: u32 = 100;

/// Writes a job's stage as its look says. A GIF is one turn of it, or if it changes with time, 2π of that.
pub fn save_pictures(
    job: &Job,
    stage: &Stage,
    to: Destination,
    frames: Option<u32>,
    renderer: &mut Renderer,
) -> Result<()> {
    let (look, is_gif) = (&job.look, Kind::of(to.path)? == Kind::Gif);
    let size = look.screen.size.map_or(if is_gif { GIF_SIZE } else { PICTURE_SIZE }, |size| size.0);
    let aspect = size.x as f32 / size.y as f32;
    let mut camera = stage.camera(look, aspect)?;
    let (count, is_animated) = (frames.unwrap_or(FRAMES_A_TURN), job.source.is_animated());
    let turned =
        |camera: Camera, number: u32| Camera { yaw: camera.yaw - TAU * number as f32 / count as f32, ..camera };
    if is_gif && !is_animated && look.eye.is_none() {
        // Far enough back for the widest side, which may use some of the margin.
        let outline = stage.outline();
        for number in (0..count).step_by(count.div_ceil(36) as usize) {
            let mut other = turned(camera, number);
            other.fit(&outline, aspect);
            camera.distance = camera.distance.max(0.9 * other.distance);
        }
    }
    to.save(renderer, count, |number| {
        let canvas = Canvas::new(size.x, size.y);
        if !is_animated || number == 0 {
            return stage.picture(canvas, look, &turned(camera, number));
        }
        let later = job.build(Up::Z, f64::from(TAU) * f64::from(number) / f64::from(count), &Progress::default())?;
        Stage::for_look(later.model, look)?.on_ground_of(stage).picture(canvas, look, &camera)
    })
}
