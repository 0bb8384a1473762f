//! One job to one file.

use std::path::{Path, PathBuf};

use super::Console;
use crate::job::{Background, Job, Look};
use crate::math::Up;
use crate::output::Staged;
use crate::save::{Destination, Kind};
use crate::scenes::{Stage, save_pictures};
use crate::{Canvas, Color, Progress, Renderer, Result, formats};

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
    pub fn write(&mut self, job: &Job, path: &Path, protected: &mut Vec<PathBuf>) -> Result<()> {
        let (kind, progress) = (Kind::of(path)?, self.progress);
        let mut built = job.build(if let Kind::Mesh(format) = kind { format.up() } else { Up::Z }, 0.0, progress)?;
        self.console.tell(&job.source.title(), &built);
        protected.append(&mut built.model.files);
        if let Kind::Mesh(format) = kind {
            for warning in formats::fit_to(&mut built.model, format) {
                self.console.note(&format!("warning: {}: {warning}", path.display()));
            }
            built.model.files.clone_from(protected);
            return formats::write(&built.model, path, progress);
        }

        progress.stage("Preparing", 0);
        let (stage, look) = (Stage::for_look(built.model, &job.look)?, &job.look);
        let stage = if kind == Kind::Gif { stage.with_room_for(job) } else { stage };
        let renderer = match &mut self.renderer {
            Some(renderer) => renderer,
            empty => empty.insert(Renderer::new(look.screen.backend, look.screen.samples)?),
        };
        save_pictures(job, &stage, Destination { path, inputs: protected, progress }, self.frames, renderer)
    }
}

/// A file manager names the output as it likes, so this is a PNG whatever its extension.
pub fn thumbnail(input: PathBuf, output: &Path, side: u32) -> Result<()> {
    let mut look = Look { background: Some(Background::Color(Color::TRANSPARENT)), ..Look::default() };
    look.screen.bare = true;
    let stage = Stage::for_look(formats::read(&input, None, &Progress::default())?, &look)?;
    let frame = stage.picture(Canvas::new(side, side), &look, &stage.camera(&look, 1.0)?)?;
    let picture = Renderer::default().render(&frame)?;
    Staged::new(output, &stage.model.files, |file| picture.write_png(file))?.commit()
}
