//! What floats over the view: progress, notices, the help and questions.

use std::time::Duration;

use egui::{Align2, Context, Id, Rect, RichText, Ui};

use super::{ACCENT, ERROR, SURFACE, WARNING, tools};
use crate::viewer::actions::{Action, BINDINGS};
use crate::viewer::dialogs::{Dialog, Purpose};
use crate::viewer::state::{Tone, Viewer};

/// Work that is over sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(140);
const POINTER_HELP: [(&str, &str); 6] = [
    ("Drag", "Orbit"),
    ("Middle, right or Shift+drag", "Pan"),
    ("Wheel or pinch", "Zoom toward the pointer"),
    ("Double or middle click", "Centre on that point"),
    ("Arrows", "Move the model"),
    ("Click an axis", "Look along it"),
];

fn card() -> egui::Frame {
    egui::Frame::new().fill(SURFACE).corner_radius(8).inner_margin(12).stroke((1.0, egui::Color32::from_gray(64)))
}

fn float(context: &Context, name: &str, pivot: Align2, view: Rect, contents: impl FnOnce(&mut Ui)) {
    let area =
        egui::Area::new(Id::unique(name)).pivot(pivot).fixed_pos(pivot.pos_in_rect(&view.shrink(14.0))).fade_in(false);
    area.show(context, |ui| {
        ui.set_max_width((view.width() - 60.0).clamp(60.0, 640.0));
        contents(ui);
    });
}

pub fn show(context: &Context, viewer: &mut Viewer, view: Rect) {
    if let Some((stage, share, _)) = viewer.document.worker.progress().filter(|(.., time)| *time > PATIENCE) {
        let pivot = if viewer.document.stage.is_some() { Align2::CENTER_BOTTOM } else { Align2::CENTER_CENTER };
        float(context, "progress", pivot, view, |ui| {
            card().show(ui, |ui| {
                ui.label(format!("{stage}…"));
                ui.add(
                    egui::ProgressBar::new(share.unwrap_or(1.0))
                        .desired_width(260.0)
                        .desired_height(6.0)
                        .fill(if share.is_some() { ACCENT } else { ACCENT.gamma_multiply(0.5) }),
                );
            });
        });
    }
    if !viewer.notices.is_empty() {
        float(context, "notices", Align2::LEFT_TOP, view, |ui| {
            viewer.notices.retain(|notice| {
                let color = match notice.tone {
                    Tone::News => ui.visuals().text_color(),
                    Tone::Warning => WARNING,
                    Tone::Error => ERROR,
                };
                let shown = card()
                    .inner_margin(9)
                    .show(ui, |ui| ui.colored_label(color, notice.text.chars().take(600).collect::<String>()));
                !shown.response.interact(egui::Sense::click()).on_hover_text("Click to dismiss").clicked()
            });
        });
    }
    if viewer.measure.is_on && !viewer.shows_panel {
        float(context, "measure", Align2::RIGHT_TOP, view, |ui| {
            ui.set_width(280.0);
            card().show(ui, |ui| tools::measure(ui, viewer));
        });
    }
    if viewer.shows_help {
        float(context, "help", Align2::CENTER_CENTER, view, |ui| _ = card().inner_margin(18).show(ui, help));
    }
    if let Some(mut dialog) = viewer.dialog.take() {
        let shown = egui::Modal::new(Id::unique("question"))
            .frame(card().inner_margin(18))
            .show(context, |ui| question(ui, &mut dialog));
        let is_dismissed = shown.should_close();
        match shown.inner {
            Some(answer) => answer.into_iter().for_each(|action| viewer.act(action)),
            None => viewer.dialog = Some(dialog).filter(|_| !is_dismissed),
        }
        if viewer.dialog.is_none() {
            context.request_repaint();
        }
    }
}

fn help(ui: &mut Ui) {
    let pointer = POINTER_HELP.iter().map(|(how, about)| (how.to_string(), *about));
    let rows: Vec<(String, &str)> =
        pointer.chain(BINDINGS.iter().map(|binding| (binding.label(), binding.about))).collect();
    let (left, right) = rows.split_at(rows.len().div_ceil(2));
    egui::Grid::new("keys").spacing([14.0, 4.0]).show(ui, |ui| {
        for (index, first) in left.iter().enumerate() {
            for (keys, about) in [first].into_iter().chain(right.get(index)) {
                ui.label(RichText::new(keys).strong());
                ui.weak(*about);
            }
            ui.end_row();
        }
    });
}

/// Once it is answered, what to do, if anything.
fn question(ui: &mut Ui, dialog: &mut Dialog) -> Option<Option<Action>> {
    ui.set_width(380.0);
    let heading = |ui: &mut Ui, text: &str| ui.label(RichText::new(text).size(16.0).strong());
    let mut is_entered = false;
    let answers = match dialog {
        Dialog::Discard(action) => {
            heading(ui, "The edits have not been saved");
            vec![
                ("Export…", Some(Action::Choose(Purpose::Export))),
                ("Discard them", Some(Action::Confirmed(Box::new(action.clone())))),
            ]
        }
        Dialog::Replace(path) => {
            heading(ui, "That file is there already");
            ui.label(path.display().to_string());
            vec![("Replace it", Some(Action::Replace(path.clone())))]
        }
        Dialog::Path(purpose, path) => {
            let label = heading(ui, purpose.title());
            let field = ui.add(egui::TextEdit::singleline(path).desired_width(f32::INFINITY)).labelled_by(label.id);
            is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
            if ui.memory(|memory| memory.focused().is_none()) && !is_entered {
                field.request_focus();
            }
            ui.weak(purpose.extensions().join(", "));
            let in_home = path.trim().strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
            vec![("OK", purpose.action(in_home.unwrap_or_else(|| path.trim().into())))]
        }
    };
    ui.add_space(6.0);
    let buttons =
        |ui: &mut Ui| {
            let all = answers.into_iter().chain([("Cancel", None)]);
            all.fold(None, |chosen, (text, action)| {
                if ui.button(text).clicked() || std::mem::take(&mut is_entered) { Some(action) } else { chosen }
            })
        };
    ui.horizontal(buttons).inner
}
