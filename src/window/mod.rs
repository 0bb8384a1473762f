//! A window that draws frames when something changes, and otherwise rests.

mod events;
mod presenter;

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::UVec2;
use presenter::Presenter;
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::{Window, WindowId};

use crate::image::MAX_SIDE;
use crate::input::{Event, Input, Key};
use crate::{Backend, Canvas, Error, Frame, Result, Samples};

/// An animation draws no more often than this, even where nothing waits for the screen.
const SHORTEST_FRAME: Duration = Duration::from_micros(1_000_000 / 61);

pub struct Options<'a> {
    title: &'a str,
    size: winit::dpi::Size,
    backend: Backend,
    samples: Samples,
}

impl<'a> Options<'a> {
    /// The window has exactly `pixels` if those are given, and otherwise the `usual` size, scaled for the screen.
    pub fn new(title: &'a str, pixels: Option<UVec2>, usual: UVec2, backend: Backend, samples: Samples) -> Self {
        let size =
            pixels.map_or(LogicalSize::new(usual.x, usual.y).into(), |size| PhysicalSize::new(size.x, size.y).into());
        Self { title, size, backend, samples }
    }
}

/// What lives in a window.
pub trait App {
    /// Sees each event first.
    fn event(&mut self, _window: &Window, _event: &WindowEvent) -> Reaction {
        Reaction::default()
    }

    fn frame(&mut self, window: &Window, canvas: Canvas, input: &Input) -> Result<Next>;

    /// Asked when the user wants to leave.
    fn may_close(&mut self) -> bool {
        true
    }
}

#[derive(Default)]
pub struct Reaction {
    /// Keeps the event from the [`Input`].
    pub consumed: bool,
    pub redraw: bool,
}

pub struct Next {
    pub frame: Frame,
    /// When to draw again even if nothing happens.
    pub again_in: Option<Duration>,
    pub close: bool,
}

impl<F: FnMut(&mut Canvas, &Input)> App for F {
    fn frame(&mut self, _: &Window, mut canvas: Canvas, input: &Input) -> Result<Next> {
        self(&mut canvas, input);
        Ok(Next { frame: canvas.finish()?, again_in: None, close: false })
    }
}

/// A connection to the window system.
pub struct Display(EventLoop<()>);

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::Device(format!("cannot show a window: {cause}"))
}

impl Display {
    pub fn open() -> Result<Self> {
        let builder = &mut EventLoop::builder();
        // Its Quit would end the process without asking about unsaved work.
        #[cfg(target_os = "macos")]
        winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(builder, false);
        builder.build().map(Self).map_err(failed)
    }

    /// Lets another thread ask for a frame.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn waker(&self) -> EventLoopProxy<()> {
        self.0.create_proxy()
    }

    pub fn run(self, options: Options, app: &mut dyn App) -> Result<()> {
        let mut host = Host {
            options,
            app,
            open: None,
            input: Input::default(),
            start: Instant::now(),
            follows_pointer: false,
            outcome: Ok(()),
        };
        self.0.run_app(&mut host).map_err(failed)?;
        host.outcome
    }
}

struct Host<'a> {
    options: Options<'a>,
    app: &'a mut dyn App,
    open: Option<(Arc<Window>, Presenter)>,
    input: Input,
    start: Instant,
    follows_pointer: bool,
    outcome: Result<()>,
}

impl Host<'_> {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let attributes = Window::default_attributes()
            .with_title(crate::printable(self.options.title))
            .with_inner_size(self.options.size);
        #[cfg(all(unix, not(target_vendor = "apple"), not(target_os = "android")))]
        let attributes = winit::platform::wayland::WindowAttributesExtWayland::with_name(attributes, "torno", "torno");
        let window = Arc::new(event_loop.create_window(attributes).map_err(failed)?);
        let presenter = Presenter::new(event_loop, &window, self.options.backend)?;
        window.request_redraw();
        self.open = Some((window, presenter));
        Ok(())
    }

    fn redraw(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let Some((window, presenter)) = &mut self.open else { return Ok(()) };
        let (size, started) = (window.inner_size(), Instant::now());
        event_loop.set_control_flow(ControlFlow::Wait);
        if size.width == 0 || size.height == 0 {
            return Ok(());
        }
        let canvas =
            Canvas::with_density(size.width.min(MAX_SIDE), size.height.min(MAX_SIDE), window.scale_factor() as f32);
        let next = self.app.frame(window, canvas, &self.input)?;
        let is_animated;
        (is_animated, self.follows_pointer) = self.input.was_read();
        self.input.end_frame();

        let was_shown = presenter.present(window, &next.frame, self.options.samples == Samples::Four)?;
        let retry = (!was_shown).then_some(Duration::from_millis(100));
        if let Some(wait) = retry.or(is_animated.then_some(Duration::ZERO)).or(next.again_in) {
            event_loop.set_control_flow(
                started.checked_add(wait.max(SHORTEST_FRAME)).map_or(ControlFlow::Wait, ControlFlow::WaitUntil),
            );
        }
        if next.close {
            event_loop.exit();
        }
        Ok(())
    }

    fn react(&mut self, event_loop: &ActiveEventLoop, event: &WindowEvent) {
        let Some((window, _)) = &self.open else { return };
        let Reaction { consumed, mut redraw } = self.app.event(window, event);
        let plain = events::translate(event, window.scale_factor(), self.input.modifiers());
        if *event == WindowEvent::CloseRequested
            || (plain == Some(Event::Key(Key::Char('q'))) && self.input.modifiers().ctrl)
        {
            redraw = true;
            if self.app.may_close() {
                event_loop.exit();
            }
        }
        // A drag that began outside a panel still has to end when it ends over one.
        if let Some(plain) = plain
            .filter(|plain| !consumed || matches!(plain, Event::Moved(_) | Event::Released(_) | Event::Modifiers(_)))
        {
            redraw |= self.input.handle(plain) || (self.follows_pointer && matches!(plain, Event::Moved(_)));
        }
        if redraw
            || matches!(
                event,
                WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } | WindowEvent::Occluded(false)
            )
        {
            window.request_redraw();
        }
    }

    fn end_if_failed(&mut self, event_loop: &ActiveEventLoop, result: Result<()>) {
        if result.is_err() {
            self.outcome = result;
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for Host<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.open.is_none() {
            let opened = self.open(event_loop);
            self.end_if_failed(event_loop, opened);
        }
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        if matches!(cause, StartCause::ResumeTimeReached { .. }) {
            event_loop.set_control_flow(ControlFlow::Wait);
            self.user_event(event_loop, ());
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, (): ()) {
        // An animation that is made on another thread must not set a faster pace.
        let is_due =
            matches!(event_loop.control_flow(), ControlFlow::WaitUntil(next) if next < Instant::now() + SHORTEST_FRAME);
        if let Some((window, _)) = self.open.as_ref().filter(|_| !is_due) {
            window.request_redraw();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.input.set_time(self.start.elapsed().as_secs_f64());
        if event == WindowEvent::RedrawRequested {
            let drawn = self.redraw(event_loop);
            self.end_if_failed(event_loop, drawn);
        } else {
            self.react(event_loop, &event);
        }
    }

    /// A surface has to go while the connection to the window system is still open.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.open = None;
    }
}
