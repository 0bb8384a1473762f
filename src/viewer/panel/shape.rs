//! A plot's or a lathe's formula and options, changed live.

use egui::Ui;
use egui::text::{LayoutJob, TextFormat};

use super::ERROR;
use super::widgets::{number, numbers, optional, row, table};
use crate::Error;
use crate::job::{Outline, Source};
use crate::shapes::{MAX_STEPS, Plot};
use crate::viewer::actions::Action;
use crate::viewer::document::Reason;
use crate::viewer::state::Viewer;

pub fn is_editable(source: &Source) -> bool {
    matches!(source, Source::Plot { .. } | Source::Lathe { .. } | Source::Relief { .. })
}

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    let mut draft = viewer.document.draft.clone();
    match &mut draft {
        Source::Plot { plot, .. } => formula(ui, "z =", &mut plot.formula, viewer.draft_error.as_ref()),
        Source::Lathe { outline: Outline::Formula { formula: text, .. }, .. } => {
            formula(ui, "r =", text, viewer.draft_error.as_ref())
        }
        _ => {}
    }
    // A fortieth of its size is a fair first wall or base.
    let usual = viewer
        .document
        .stage
        .as_ref()
        .map_or(1.0, |stage| stage.tidy(f64::from(stage.bounds.size().max_element()) / 40.0));
    let mut is_toggled = false;
    table(ui, "shape", |ui| {
        match &mut draft {
            Source::Plot { plot, .. } => plot_options(ui, plot, usual),
            Source::Lathe { outline, lathe, .. } => {
                if let Outline::Formula { height, .. } | Outline::Photo { height, .. } = outline {
                    row(ui, "Height", |ui| number(ui, height, 1e-6..=1e9));
                }
                row(ui, "Steps", |ui| number(ui, &mut lathe.steps, 3.0..=MAX_STEPS.into()));
                row(ui, "Angle", |ui| {
                    ui.add(egui::Slider::new(&mut lathe.angle, 1.0..=360.0).suffix("°").max_decimals(1))
                });
                row(ui, "Wall", |ui| optional(ui, &mut lathe.wall, usual));
            }
            Source::Relief { relief, .. } => {
                row(ui, "Width", |ui| number(ui, &mut relief.width, 1e-3..=1e6));
                row(ui, "Depth", |ui| numbers(ui, &mut relief.depth));
                row(ui, "Invert", |ui| ui.add(egui::Checkbox::without_text(&mut relief.invert)));
            }
            _ => {}
        }
        if let Some(time) = draft.time_mut().filter(|_| viewer.document.job.source.is_animated()) {
            row(ui, "Time", |ui| {
                if viewer.is_playing {
                    ui.label(format!("{:.1}  ", *time + viewer.document.seconds));
                } else {
                    number(ui, time, -1e9..=1e9);
                }
                is_toggled = ui.add(egui::Button::new("play").selected(viewer.is_playing)).clicked();
            });
        }
    });
    if let Some(error) = &viewer.draft_error {
        ui.colored_label(ERROR, error.to_string());
    }
    if draft != viewer.document.draft {
        viewer.document.draft = draft;
        viewer.document.remake(Reason::Reshape);
    }
    if is_toggled {
        viewer.act(Action::Play);
    }
}

fn plot_options(ui: &mut Ui, plot: &mut Plot, usual_base: f64) {
    let (mut x, mut y, mut steps) = plot.ranges();
    if row(ui, "x", |ui| numbers(ui, &mut x)) {
        plot.x = Some(x);
    }
    if row(ui, "y", |ui| numbers(ui, &mut y)) {
        plot.y = Some(y);
    }
    if row(ui, "Steps", |ui| number(ui, &mut steps, 2.0..=MAX_STEPS.into()).changed()) {
        plot.steps = Some(steps);
    }
    row(ui, "Base", |ui| optional(ui, &mut plot.base, usual_base));
}

/// The formula's box, with the character at fault marked.
fn formula(ui: &mut Ui, name: &str, text: &mut String, error: Option<&Error>) {
    let column = if let Some(Error::Formula { column, .. }) = error { *column } else { 0 };
    let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, _: f32| {
        let mut job = LayoutJob::default();
        let plain = TextFormat::simple(egui::FontId::monospace(13.0), ui.visuals().text_color());
        let marked = TextFormat { color: ERROR, underline: egui::Stroke::new(2.0, ERROR), ..plain.clone() };
        let (text, last) = (text.as_str(), text.as_str().chars().count());
        let at = column.min(last).checked_sub(1).and_then(|index| text.char_indices().nth(index));
        let (start, end) = at.map_or((0, 0), |(start, letter)| (start, start + letter.len_utf8()));
        [(&text[..start], &plain), (&text[start..end], &marked), (&text[end..], &plain)]
            .into_iter()
            .for_each(|(part, format)| job.append(part, 0.0, format.clone()));
        ui.fonts_mut(|fonts| fonts.layout_job(job))
    };
    ui.horizontal(|ui| {
        let label = ui.label(name);
        ui.add(egui::TextEdit::singleline(text).desired_width(f32::INFINITY).layouter(&mut layouter))
            .labelled_by(label.id);
    });
}
