//! What `torno info` would say of the model.

use egui::Ui;

use super::widgets::{button, fact, switch, table, triple};
use super::{GOOD, WARNING};
use crate::edit::Edit;
use crate::job::Extra;
use crate::viewer::actions::Action;
use crate::viewer::state::Viewer;
use crate::wording::{grouped, rounded};

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    // An edit may take rows away. Until the pointer leaves the panel, that must not bring another button under it.
    let id = egui::Id::unique("height of the facts");
    let is_pointed_at = ui.input(|input| input.pointer.hover_pos().is_some_and(|at| at.x >= viewer.view.x));
    let least = ui.data(|data| data.get_temp(id)).filter(|_| is_pointed_at).unwrap_or(0.0);
    let shown = ui.vertical(|ui| {
        ui.set_min_height(least);
        facts(ui, viewer);
    });
    ui.data_mut(|data| data.insert_temp(id, shown.response.rect.height()));
}

fn facts(ui: &mut Ui, viewer: &mut Viewer) {
    let Some(report) = &viewer.document.report else {
        ui.weak(if viewer.document.stage.is_some() { "Measuring…" } else { "Press Ctrl+O to open a model." });
        return;
    };
    table(ui, "facts", |ui| {
        ui.spacing_mut().interact_size.y = 12.0;
        fact(ui, "Size", triple(viewer, report.size, " × "));
        fact(ui, "From", triple(viewer, report.bounds[0], ",  "));
        fact(ui, "To", triple(viewer, report.bounds[1], ",  "));
        if report.triangles > 0 {
            fact(ui, "Area", rounded(report.area));
            fact(ui, "Volume", report.volume.map_or("none: it is not closed".into(), rounded));
        }
        let counts = [
            ("Triangles", report.triangles),
            ("Vertices", report.vertices),
            ("Lines", report.lines),
            ("Points", report.points),
            ("Parts", report.parts),
            ("Specks", report.specks),
            ("Holes", report.holes),
            ("Non-manifold", report.nonmanifold_edges),
            ("Flipped", report.flipped_faces),
            ("Degenerate", report.degenerate_faces),
        ];
        counts.into_iter().filter(|(_, count)| *count > 0).for_each(|(name, count)| fact(ui, name, grouped(count)));
    });
    let verdict = report.verdict_naming(["Repair", "Fit", "Scale by 25.4", "Drop specks", "Plate"]);
    ui.colored_label(if report.printable { GOOD } else { WARNING }, verdict);
    if !report.printable && report.triangles > 0 {
        ui.horizontal(|ui| {
            button(ui, viewer, "Repair it", Action::Edit(Edit::Repair));
            let shows_flaws = viewer.look().shows(Extra::Flaws);
            switch(ui, viewer, "Show the flaws", shows_flaws, Action::Show(Extra::Flaws));
        });
    }
}
