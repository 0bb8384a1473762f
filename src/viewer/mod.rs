//! The model viewer. Input changes a plain [`Viewer`], which tests drive without a window; this file ties it to one.

mod actions;
mod dialogs;
mod document;
mod handles;
mod measure;
mod paint;
mod panel;
mod state;
#[cfg(test)]
mod tests;
mod worker;

use std::time::Duration;

use actions::Action;
use glam::{UVec2, Vec2};
use paint::Painter;
use state::Viewer;
use winit::event::WindowEvent;
use winit::keyboard::NamedKey;
use winit::window::Window;

use crate::job::Job;
use crate::window::{App, Display, Next, Options, Reaction};
use crate::{Canvas, Error, Input, Result, printable};

const WINDOW_SIZE: UVec2 = UVec2::new(1200, 780);

/// Shows a job until its window is closed. `report` hears if the first model cannot be made.
pub fn run(display: Display, job: Job, watch: bool, report: impl Fn(&Error)) -> Result<()> {
    let (waker, screen) = (display.waker(), job.look.screen.clone());
    // Loading starts now, while the window opens.
    let viewer = Viewer::new(job, watch, move || _ = waker.send_event(()))?;
    let title = title(&viewer);
    let options = Options::new(&title, screen.size.map(|size| size.0), WINDOW_SIZE, screen.backend, screen.samples);
    let context = egui::Context::default();
    panel::set_style(&context);
    let mut app = Windowed {
        viewer,
        context,
        link: None,
        painter: Painter::default(),
        title: title.clone(),
        is_over_ui: false,
        dropped: Vec::new(),
        report,
    };
    display.run(options, &mut app)
}

fn title(viewer: &Viewer) -> String {
    let mark = if viewer.document.has_unsaved_edits() { "* " } else { "" };
    printable(&format!("{mark}{} - torno", viewer.document.job.source.title().chars().take(200).collect::<String>()))
}

struct Windowed<R> {
    viewer: Viewer,
    context: egui::Context,
    link: Option<egui_winit::State>,
    painter: Painter,
    title: String,
    is_over_ui: bool,
    /// Files that are dropped together come one event each.
    dropped: Vec<std::path::PathBuf>,
    report: R,
}

fn link<'a>(
    link: &'a mut Option<egui_winit::State>,
    context: &egui::Context,
    window: &Window,
) -> &'a mut egui_winit::State {
    let density = Some(window.scale_factor() as f32);
    link.get_or_insert_with(|| {
        egui_winit::State::new(context.clone(), egui::ViewportId::ROOT, window, density, None, Some(2048))
    })
}

impl<R: Fn(&Error)> App for Windowed<R> {
    fn event(&mut self, window: &Window, event: &WindowEvent) -> Reaction {
        let reaction = match event {
            WindowEvent::KeyboardInput { event, .. } => {
                // Otherwise keys are the viewer's: egui would take Tab and the arrows to move its focus.
                if !self.context.text_edit_focused() && self.viewer.dialog.is_none() {
                    return Reaction::default();
                }
                Reaction { consumed: event.logical_key != NamedKey::F1, redraw: true }
            }
            WindowEvent::CursorMoved { position, .. } => {
                // Drawing a large model again for each move of the pointer would be a waste.
                let pixel = Vec2::new(position.x as f32, position.y as f32) / window.scale_factor() as f32;
                let is_on_top = self
                    .context
                    .layer_id_at(egui::pos2(pixel.x, pixel.y))
                    .is_some_and(|layer| layer.order != egui::Order::Background);
                let was_over_ui = std::mem::replace(&mut self.is_over_ui, is_on_top || pixel.x >= self.viewer.view.x);
                let hover_changed = self.viewer.hover((!self.is_over_ui).then_some(pixel));
                Reaction {
                    consumed: false,
                    redraw: hover_changed || was_over_ui || self.is_over_ui || self.context.egui_is_using_pointer(),
                }
            }
            WindowEvent::MouseInput { .. } | WindowEvent::MouseWheel { .. } | WindowEvent::PinchGesture { .. } => {
                Reaction { consumed: self.is_over_ui, redraw: true }
            }
            WindowEvent::DroppedFile(path) => {
                self.dropped.push(path.clone());
                Reaction { consumed: true, redraw: true }
            }
            WindowEvent::CursorLeft { .. } => {
                Reaction { consumed: false, redraw: self.viewer.hover(None) || self.is_over_ui }
            }
            _ => Reaction { consumed: false, redraw: matches!(event, WindowEvent::Ime(_)) },
        };
        _ = link(&mut self.link, &self.context, window).on_window_event(window, event);
        reaction
    }

    fn frame(&mut self, window: &Window, mut canvas: Canvas, input: &Input) -> Result<Next> {
        if !self.dropped.is_empty() {
            self.viewer.act(Action::Open(std::mem::take(&mut self.dropped)));
        }
        self.viewer.density = window.scale_factor() as f32;
        self.viewer.update(input);
        if let Some(error) = self.viewer.first_error.take() {
            (self.report)(&error);
        }
        let link = link(&mut self.link, &self.context, window);
        let mut output = self.context.run_ui(link.take_egui_input(window), |ui| panel::show(ui, &mut self.viewer));
        link.handle_platform_output(window, output.platform_output);

        self.viewer.draw(&mut canvas);
        let mut frame = canvas.finish()?;
        let shapes = self.context.tessellate(output.shapes, output.pixels_per_point);
        self.painter.paint(&mut frame, &shapes, &mut output.textures_delta, output.pixels_per_point);
        if self.title != title(&self.viewer) {
            self.title = title(&self.viewer);
            window.set_title(&self.title);
        }
        let for_ui =
            output.viewport_output.values().map(|viewport| viewport.repaint_delay).filter(|wait| *wait < Duration::MAX);
        Ok(Next { frame, again_in: for_ui.chain(self.viewer.again_in()).min(), close: self.viewer.is_closing })
    }

    fn may_close(&mut self) -> bool {
        self.viewer.act(Action::Quit);
        self.viewer.is_closing
    }
}
