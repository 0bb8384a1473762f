//! `info`, `compare` and `bench`: each prints for people, or one JSON object a line.

use std::collections::HashSet;
use std::f32::consts::TAU;
use std::time::Instant;

use serde::Serialize;

use super::Console;
use super::args::{BenchArgs, CompareArgs, Files, InfoArgs, Subject};
use super::inputs::{self, Input};
use crate::edit::Edit;
use crate::image::{Difference, Encoding, Image};
use crate::job::{Built, Job, Look};
use crate::math::Up;
use crate::model::report::Report;
use crate::output::Staged;
use crate::scenes::{PICTURE_SIZE, Stage};
use crate::{Backend, Camera, Canvas, Error, Renderer, Result, printable};

/// A report with the name of what it is about.
#[derive(Serialize)]
struct About<T> {
    file: String,
    #[serde(flatten)]
    report: T,
}

/// Runs `report` on each input. One that fails is reported, and the rest are still done.
fn for_each(
    files: &Files,
    edits: &[Edit],
    look: &Look,
    console: &Console,
    mut report: impl FnMut(&Job, &Input) -> Result<()>,
) -> Result<()> {
    for input in inputs::find(files, |_, _| false, |error| console.fail(error))? {
        if let Err(error) =
            report(&Job { source: input.source.clone(), edits: edits.into(), look: look.clone() }, &input)
        {
            console.fail(&error);
        }
    }
    Ok(())
}

fn name(job: &Job) -> String {
    job.source.inputs().first().map_or_else(|| job.source.title(), |path| path.display().to_string())
}

fn build(job: &Job, console: &Console) -> Result<Built> {
    job.build(Up::Z, 0.0, &console.progress).inspect(|built| console.tell(&name(job), built))
}

fn print(job: &Job, report: impl Serialize, for_people: &str, json: bool, console: &Console) -> Result<()> {
    if !json {
        return console.print_apart(&format!("{}\n{for_people}", printable(&name(job))));
    }
    let line = serde_json::to_string(&About { file: name(job), report }).map_err(Error::invalid)?;
    // JSON lets some control characters through that a terminal would obey.
    let escaped = |c: char| {
        if printable(c.encode_utf8(&mut [0; 4])).starts_with(c) { c.into() } else { format!("\\u{:04x}", c as u32) }
    };
    console.print(&line.chars().map(escaped).collect::<String>())
}

pub fn info(args: InfoArgs, console: &Console) -> Result<()> {
    for_each(&args.files, &args.edits.0, &Look::default(), console, |job, _| {
        let model = build(job, console)?.model;
        console.progress.stage("Measuring", 0);
        let report = Report::of(&model);
        print(job, &report, &report.to_string(), args.json, console)?;
        if args.strict && !report.printable {
            return Err(Error::file(name(job).as_ref(), "is not printable"));
        }
        Ok(())
    })
}

/// The model on its stage, a blank canvas maker, and the first camera.
fn staged(built: Built, look: &Look) -> Result<(Stage, impl Fn() -> Canvas + use<>, Camera)> {
    let (stage, size) = (Stage::for_look(built.model, look)?, look.screen.size.map_or(PICTURE_SIZE, |size| size.0));
    let camera = stage.camera(look, size.x as f32 / size.y as f32)?;
    Ok((stage, move || Canvas::new(size.x, size.y), camera))
}

#[derive(Serialize)]
struct Comparison {
    adapter: String,
    max_difference: u8,
    differing_pixels: usize,
    agree: bool,
}

pub fn compare(args: CompareArgs, console: &Console) -> Result<()> {
    let Subject { files, json, edits, look } = args.subject;
    if let Some(pattern) = &args.path {
        if Encoding::of(&pattern.0) != Some(Encoding::Png) {
            return Err(Error::file(&pattern.0, "a comparison is written as a PNG"));
        }
        let found = inputs::find(&files, |_, _| false, |_| ())?;
        if found.iter().map(|input| pattern.path_for(input)).collect::<HashSet<_>>().len() < found.len() {
            return Err(Error::file(&pattern.0, "would be written for several inputs; put {name} and {ext} in it"));
        }
    }
    let (mut cpu, mut gpu) =
        (Renderer::new(Backend::Cpu, look.screen.samples)?, Renderer::new(Backend::Gpu, look.screen.samples)?);
    for_each(&files, &edits.0, &look, console, |job, input| {
        let (stage, canvas, camera) = staged(build(job, console)?, &look)?;
        let frame = stage.picture(canvas(), &look, &camera)?;
        let (ours, theirs) = (cpu.render(&frame)?, gpu.render(&frame)?);
        let difference = Difference::between(&ours, &theirs);
        if let Some(pattern) = &args.path {
            let (three, width) = ([&ours, &theirs, &difference.picture()], ours.width());
            let together =
                Image::from_fn(3 * width, ours.height(), |x, y| three[(x / width) as usize].pixel(x % width, y));
            let inputs = [job.inputs(), stage.model.files.clone()].concat();
            Staged::new(&pattern.path_for(input), &inputs, |file| together.write_png(file))?.commit()?;
        }
        let (max_difference, differing_pixels, agree) =
            (difference.largest(), difference.differing(), difference.is_slight());
        let adapter = gpu.describe().1;
        let text = format!(
            "  The CPU and {} {}: {differing_pixels} of {} pixels differ by more than 2, and the most is {max_difference} of 255.",
            printable(&adapter),
            if agree { "agree" } else { "disagree" },
            ours.pixels().len()
        );
        print(job, Comparison { adapter, max_difference, differing_pixels, agree }, &text, json, console)?;
        if agree { Ok(()) } else { Err(Error::file(name(job).as_ref(), "the back ends disagree")) }
    })
}

#[derive(Serialize)]
struct Timings {
    backend: &'static str,
    adapter: String,
    triangles: usize,
    read_ms: f64,
    prepare_ms: f64,
    frame_ms: f64,
}

fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, f64)> {
    let start = Instant::now();
    work().map(|result| (result, start.elapsed().as_micros() as f64 / 1e3))
}

pub fn bench(args: BenchArgs, console: &Console) -> Result<()> {
    let Subject { files, json, edits, look } = args.subject;
    for_each(&files, &edits.0, &look, console, |job, _| {
        let (built, read_ms) = timed(|| build(job, console))?;
        let triangles = built.model.mesh.triangles.len();
        // The first frame sends the mesh and compiles the shaders, so it is a part of getting ready.
        let ((stage, canvas, camera, mut renderer), prepare_ms) = timed(|| {
            let (stage, canvas, camera) = staged(built, &look)?;
            let mut renderer = Renderer::new(look.screen.backend, look.screen.samples)?;
            renderer.draw(&stage.picture(canvas(), &look, &camera)?)?;
            Ok((stage, canvas, camera, renderer))
        })?;
        console.progress.stage("Drawing frames", args.frames.into());
        let mut times = Vec::new();
        for number in 0..args.frames {
            let camera = Camera { yaw: camera.yaw + TAU * number as f32 / args.frames as f32, ..camera };
            times.push(timed(|| renderer.draw(&stage.picture(canvas(), &look, &camera)?))?.1);
            console.progress.advance(1);
        }
        times.sort_by(f64::total_cmp);
        let frame_ms = ((times[(times.len() - 1) / 2] + times[times.len() / 2]) * 500.0).round() / 1e3;
        let (backend, adapter) = renderer.describe();
        let text = format!(
            "  {triangles} triangles, drawn by {}\n  read    {read_ms:9.2} ms\n  prepare {prepare_ms:9.2} ms\n  a frame {frame_ms:9.2} ms",
            printable(&adapter)
        );
        print(
            job,
            Timings { backend: backend.name(), adapter, triangles, read_ms, prepare_ms, frame_ms },
            &text,
            json,
            console,
        )
    })
}
