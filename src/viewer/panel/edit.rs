//! Every edit of the command line, with undo and redo.

use egui::Ui;

use super::widgets::button;
use crate::job::Edits;
use crate::viewer::actions::Action;
use crate::viewer::dialogs::Purpose;
use crate::viewer::state::{Tone, Viewer};

/// The edits that take a value: each one's button, the value that it starts with, and what that means.
const WITH_VALUES: [(&str, &str, &str); 7] = [
    ("Scale", "2", "a factor, or x,y,z"),
    ("Fit", "80", "longest side"),
    ("Rotate", "90,0,0", "degrees about x,y,z"),
    ("Translate", "0,0,10", "x,y,z"),
    ("Cut", "z>0", "the side to remove"),
    ("Simplify", "0.5", "share of faces kept"),
    ("Smooth", "5", "rounds"),
];

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    ui.add_enabled_ui(viewer.document.stage.is_some() && !viewer.document.is_busy(), |ui| {
        let mut asked = None;
        ui.horizontal(|ui| {
            for name in ["Repair", "Drop specks", "Plate", "Lay flat"] {
                asked = asked.take().or(ui.button(name).clicked().then(|| (name, String::new())));
            }
        });
        ui.horizontal(|ui| {
            button(ui, viewer, "Add…", Action::Choose(Purpose::Add));
            button(ui, viewer, "Subtract…", Action::Choose(Purpose::Subtract));
        });
        for (name, first, meaning) in WITH_VALUES {
            let id = egui::Id::unique(name);
            let mut value: String = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| first.into());
            ui.horizontal(|ui| {
                let is_clicked = ui.add_sized([72.0, 20.0], egui::Button::new(name)).clicked();
                let field = ui.add(egui::TextEdit::singleline(&mut value).desired_width(70.0));
                ui.weak(meaning);
                if is_clicked || (field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter))) {
                    asked = Some((name, value.clone()));
                }
            });
            ui.data_mut(|data| data.insert_temp(id, value));
        }
        match asked.map(|(name, value)| Edits::parse(&name.to_lowercase().replace(' ', "-"), &value)) {
            Some(Ok(edit)) => viewer.act(Action::Edit(edit)),
            Some(Err(error)) => viewer.tell(Tone::Error, error),
            None => {}
        }
        ui.horizontal(|ui| {
            ui.add_enabled_ui(!viewer.document.job.edits.is_empty(), |ui| button(ui, viewer, "Undo", Action::Undo));
            ui.add_enabled_ui(viewer.document.can_redo(), |ui| button(ui, viewer, "Redo", Action::Redo));
        });
    });
    for (edit, number) in viewer.document.job.edits.iter().zip(1..) {
        ui.weak(format!("{number}.  {} {}", edit.name(), edit.value().unwrap_or_default()));
    }
}
