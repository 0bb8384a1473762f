//! The model viewer.

use glam::UVec2;

use crate::job::Job;
use crate::math::Up;
use crate::scenes::Stage;
use crate::window::{Display, Options};
use crate::{Canvas, Error, Input, Key, Progress, Result};

pub fn run(display: Display, job: Job, _watch: bool, _report: impl Fn(&Error)) -> Result<()> {
    let stage = Stage::new(job.build(Up::Z, 0.0, &Progress::default())?.model)?;
    let home = stage.camera(&job.look, 4.0 / 3.0)?;
    let (mut camera, screen) = (home, &job.look.screen);
    let options =
        Options::new("torno", screen.size.map(|size| size.0), UVec2::new(1200, 800), screen.backend, screen.samples);
    display.run(options, &mut |canvas: &mut Canvas, input: &Input| {
        camera.follow(input, canvas.size());
        if input.pressed(Key::Enter) {
            camera = home;
        }
        stage.draw(canvas, &job.look, &camera);
    })
}
