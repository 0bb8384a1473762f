//! Measuring and sectioning.

use egui::Ui;

use super::widgets::{choice, fact, row, table, triple};
use crate::edit::Edit;
use crate::math::Axis;
use crate::viewer::actions::Action;
use crate::viewer::state::Viewer;
use crate::wording::rounded;

pub fn measure(ui: &mut Ui, viewer: &Viewer) {
    let (measure, origin) =
        (&viewer.measure, viewer.document.stage.as_ref().map(|stage| stage.model.origin).unwrap_or_default());
    table(ui, "measure", |ui| {
        ui.spacing_mut().interact_size.y = 12.0;
        if let Some(last) = measure.points.last() {
            fact(ui, "Point", triple(viewer, (origin + last.as_dvec3()).into(), ",  "));
        }
        for step in measure.steps() {
            fact(ui, "Distance", egui::RichText::new(rounded(step.length())).strong());
            fact(ui, "x, y, z", triple(viewer, step.into(), ",  "));
        }
        measure.angle().into_iter().for_each(|angle| fact(ui, "Angle", format!("{}°", rounded(angle))));
        if let Some(circle) = measure.circle() {
            fact(ui, "Circle", format!("radius {}, diameter {}", rounded(circle.radius), rounded(2.0 * circle.radius)));
            fact(ui, "Centre", triple(viewer, (origin + circle.center).into(), ",  "));
        }
    });
    ui.weak(match measure.points.len() {
        0 => "Click the model. Points snap to vertices.",
        1 => "Click again for a distance.",
        2 => "Click again for an angle and a circle.",
        _ => "Click to start again.",
    });
}

pub fn section(ui: &mut Ui, viewer: &mut Viewer) {
    let (Some(mut side), Some(stage)) = (viewer.look().section, viewer.document.stage.clone()) else { return };
    table(ui, "section", |ui| {
        row(ui, "Across", |ui| {
            if choice(ui, &mut side.axis, &Axis::ALL) {
                side = viewer.section_through_middle(side.axis).unwrap_or(side);
            }
            side.above ^= ui.button("flip").clicked();
        });
        let [least, most] = stage.span(side.axis);
        let slider = egui::Slider::new(&mut side.at, least..=most).clamping(egui::SliderClamping::Never);
        row(ui, "At", |ui| ui.add(slider.custom_formatter(|at, _| rounded(at))));
    });
    viewer.look().section = Some(side).filter(|side| side.at.is_finite());
    if ui
        .add_enabled(!viewer.document.is_busy(), egui::Button::new("Cut here"))
        .on_hover_text("Make this an edit")
        .clicked()
    {
        viewer.act(Action::Section);
        viewer.act(Action::Edit(Edit::Cut(side)));
    }
}
