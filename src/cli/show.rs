//! Showing things: in a window, or where there is no display, in the terminal.

use glam::UVec2;

use super::Console;
use super::args::{DemoArgs, FireArgs, Output};
use super::pattern::Pattern;
use crate::fire::Fire;
use crate::image::{Image, MAX_SIDE};
use crate::job::{Job, Screen};
use crate::math::Up;
use crate::save::Destination;
use crate::scenes::demos::DEMOS;
use crate::scenes::{FireScene, Stage};
use crate::window::{Display, Options};
use crate::{Canvas, Error, Frame, Input, Renderer, Result, Sketch};

const DEMO_SIZE: UVec2 = UVec2::new(960, 640);

pub fn model(mut job: Job, watch: bool, console: &Console) -> Result<()> {
    // A name that is mistyped is better told here than in a window.
    for path in job.inputs().iter().filter(|path| path.as_os_str() != "-") {
        path.metadata().map_err(Error::io(path))?;
    }
    if let Ok(display) = Display::open() {
        return crate::viewer::run(display, job, watch, |error| console.fail(error));
    }
    let built = match job.build(Up::Z, 0.0, &console.progress) {
        Ok(built) => built,
        Err(error) => {
            console.fail_in(&error, &job.source.title());
            return Ok(());
        }
    };
    console.tell(&job.source.title(), &built);
    // Lines and letters are finer than a terminal can show.
    job.look.screen.bare = true;
    let size = job.look.screen.size.map_or(UVec2::new(800, 600), |size| size.0);
    let stage = Stage::for_look(built.model, &job.look)?;
    let camera = stage.camera(&job.look, size.x as f32 / size.y as f32)?;
    in_terminal(&stage.picture(Canvas::new(size.x, size.y), &job.look, &camera)?, &job.look.screen, console)
}

fn in_terminal(frame: &Frame, screen: &Screen, console: &Console) -> Result<()> {
    let picture: Image = Renderer::new(screen.backend, screen.samples)?.render(frame)?;
    let pixels =
        ::image::RgbaImage::from_raw(picture.width(), picture.height(), picture.pixels().as_flattened().into());
    console.rest();
    console.note("There is no display, so here it is in the terminal. -o picture.png writes it to a file.");
    let is_terminal = std::io::IsTerminal::is_terminal(&std::io::stdout());
    // viuer asks about kitty's pictures and waits for the answer, for ever if a script or a CI job holds the terminal.
    let is_kitty = matches!(std::env::var("TERM").as_deref(), Ok("xterm-kitty" | "xterm-ghostty"));
    let config = viuer::Config {
        // Such a terminal may have no size either.
        width: matches!(viuer::terminal_size(), (0, _) | (_, 0)).then_some(80),
        absolute_offset: false,
        transparent: true,
        use_kitty: is_terminal && is_kitty,
        use_iterm: is_terminal,
        ..Default::default()
    };
    match viuer::print(&pixels.unwrap_or_default().into(), &config) {
        Err(viuer::ViuError::Io(cause)) if cause.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        printed => printed.map(drop).map_err(|cause| Error::Device(format!("cannot draw in the terminal: {cause}"))),
    }
}

/// Sends drawing code to a file, a window or the terminal. `start` is told whether it is a window.
fn sketch<F: FnMut(&mut Canvas, &Input)>(
    title: &str,
    size: UVec2,
    (output, screen): (&Output, &Screen),
    console: &Console,
    start: impl FnOnce(bool) -> Result<F>,
) -> Result<()> {
    let pixels = screen.size.map_or(size, |size| size.0);
    if let Some(Pattern(path)) = &output.path {
        let sketch = Sketch::new(title).size(pixels.x, pixels.y).backend(screen.backend).samples(screen.samples);
        let sketch = output.frames.into_iter().fold(sketch, Sketch::frames);
        return sketch.save_to(Destination { path, inputs: &[], progress: &console.progress }, start(false)?);
    }
    let Ok(display) = Display::open() else {
        let mut canvas = Canvas::new(pixels.x, pixels.y);
        start(false)?(&mut canvas, &Input::default());
        return in_terminal(&canvas.finish()?, screen, console);
    };
    display.run(
        Options::new(&format!("{title} - torno"), screen.size.map(|size| size.0), size, screen.backend, screen.samples),
        &mut start(true)?,
    )
}

pub fn fire(args: FireArgs, console: &Console) -> Result<()> {
    let fire = Fire::new(args.grid.0.x, args.grid.0.y, args.seed)?;
    if let Some(Pattern(path)) = &args.output.path
        && crate::formats::Format::for_writing(path).is_some()
    {
        return Err(Error::file(path, "the fire is a picture, not a mesh; use png, jpg or gif"));
    }
    let size = fire.shown() * args.cell.unwrap_or((1500 / fire.grid().max_element()).clamp(1, 5));
    if args.screen.size.is_none() && size.max_element() > MAX_SIDE {
        return Err(Error::invalid(format!(
            "this grid and cell make {}x{} pixels, and the most is {MAX_SIDE} a side",
            size.x, size.y
        )));
    }
    sketch("Fire", size, (&args.output, &args.screen), console, |in_window| {
        let steps = args.steps.unwrap_or(if in_window { 0 } else { 300 });
        let mut scene = FireScene::new(fire.after(steps), in_window && !args.screen.bare);
        Ok(move |canvas: &mut Canvas, input: &Input| scene.draw(canvas, input))
    })
}

pub fn demo(args: DemoArgs, console: &Console) -> Result<()> {
    match DEMOS.iter().find(|demo| args.name.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(demo.name))) {
        Some(demo) => {
            sketch(demo.name, DEMO_SIZE, (&args.output, &args.screen), console, |_| demo.start(args.screen.bare))
        }
        None if args.output.path.is_some() => Err(Error::invalid("name the demo to write; `torno demo` lists them")),
        None => DEMOS.iter().try_for_each(|demo| console.print(&format!("{:<11}{}", demo.name, demo.about))),
    }
}
