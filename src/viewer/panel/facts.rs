//! What `torno info` would say of the model.

use egui::Ui;

use super::widgets::{fact, table, triple};
use super::{GOOD, WARNING};
use crate::scenes::rounded;
use crate::viewer::state::Viewer;

pub fn show(ui: &mut Ui, viewer: &Viewer) {
    let Some(report) = &viewer.document.report else {
        ui.weak(if viewer.document.stage.is_some() { "Measuring…" } else { "Drop a model here, or press Ctrl+O." });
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
            ("Holes", report.holes),
            ("Non-manifold", report.nonmanifold_edges),
            ("Flipped", report.flipped_faces),
            ("Degenerate", report.degenerate_faces),
        ];
        counts.into_iter().filter(|(_, count)| *count > 0).for_each(|(name, count)| fact(ui, name, grouped(count)));
    });
    ui.colored_label(if report.printable { GOOD } else { WARNING }, report.verdict());
}

/// With its digits in threes.
fn grouped(count: usize) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}
