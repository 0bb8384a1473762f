//! The panel at the side of the view, and what floats over it.

mod edit;
mod facts;
mod floating;
mod lighting;
mod shape;
mod tools;
mod widgets;

use egui::{Color32, RichText, Ui};
use glam::Vec2;

use super::actions::Action;
use super::dialogs::Purpose;
use super::state::{Tone, Viewer};
use crate::job::Extra;
use crate::{Shading, Style};

const WIDTH: f32 = 304.0;
const SURFACE: Color32 = Color32::from_rgb(0x20, 0x23, 0x2b);
const ACCENT: Color32 = Color32::from_rgb(0x3a, 0x6f, 0xb8);
const GOOD: Color32 = Color32::from_rgb(0x8f, 0xd6, 0x7a);
const WARNING: Color32 = Color32::from_rgb(0xf2, 0xc2, 0x5b);
const ERROR: Color32 = Color32::from_rgb(0xff, 0x80, 0x80);

pub fn set_style(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(|style| {
        style.spacing.item_spacing = egui::vec2(6.0, 6.0);
        style.spacing.button_padding = egui::vec2(8.0, 3.0);
        style.spacing.slider_width = 130.0;
        style.spacing.indent = 12.0;
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) =
            (SURFACE, SURFACE, Color32::from_rgb(0x14, 0x16, 0x1c));
        (visuals.selection.bg_fill, visuals.selection.stroke.color) = (ACCENT, Color32::WHITE);
        visuals.indent_has_left_vline = false;
        visuals.weak_text_color = Some(Color32::from_rgb(0x93, 0x9c, 0xad));
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = Color32::from_rgb(0x32, 0x37, 0x43);
        for (state, fill) in
            [(&mut widgets.inactive, 0x323845u32), (&mut widgets.hovered, 0x424a5b), (&mut widgets.active, 0x4d576b)]
        {
            let [_, r, g, b] = fill.to_be_bytes();
            (state.bg_fill, state.weak_bg_fill, state.corner_radius) =
                (Color32::from_rgb(r, g, b), Color32::from_rgb(r, g, b), 4.into());
        }
        for state in [&mut widgets.noninteractive, &mut widgets.inactive] {
            state.fg_stroke.color = Color32::from_rgb(0xdc, 0xe1, 0xea);
        }
    });
}

/// Lays out everything, and tells the viewer how much room is left for the model.
pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    let mut view = ui.max_rect();
    let has_room = view.width() >= 1.5 * WIDTH;
    viewer.handles.shows_lights &= viewer.shows_panel && has_room;
    if viewer.shows_panel && has_room {
        let frame = egui::Frame::new().fill(SURFACE).inner_margin(egui::Margin::symmetric(12, 10));
        egui::Panel::right("panel").exact_size(WIDTH).resizable(false).frame(frame).show(ui, |ui| contents(ui, viewer));
        view.max.x -= WIDTH;
    }
    viewer.set_view(Vec2::new(view.width(), view.height()));
    floating::show(ui.ctx(), viewer, view);
}

fn contents(ui: &mut Ui, viewer: &mut Viewer) {
    ui.add(egui::Label::new(RichText::new(viewer.document.job.source.title()).size(18.0).strong()).truncate());
    ui.horizontal(|ui| {
        widgets::button(ui, viewer, "Open", Action::Choose(Purpose::Open));
        widgets::button(ui, viewer, "Export", Action::Choose(Purpose::Export));
        if ui.button("Copy as command").on_hover_text("The command line that makes this very picture").clicked() {
            if viewer.is_playing && viewer.document.job.source.is_animated() {
                viewer.play_or_pause();
            }
            let command = format!("{} -o picture.png", viewer.as_job().command());
            viewer.tell(Tone::News, format!("Copied: {command}"));
            ui.ctx().copy_text(command);
        }
        widgets::button(ui, viewer, "?", Action::Help);
    });
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let has_shape = shape::is_editable(&viewer.document.draft);
        if has_shape {
            section(ui, "Shape", true, None, |ui| shape::show(ui, viewer));
        }
        section(ui, "Model", !has_shape, None, |ui| facts::show(ui, viewer));
        section(ui, "Look", true, None, |ui| look(ui, viewer));
        viewer.handles.shows_lights = section(ui, "Light", false, None, |ui| lighting::show(ui, viewer));
        // These two are open for just as long as their tool is in use.
        if section(ui, "Measure", false, Some(viewer.measure.is_on), |ui| tools::measure(ui, viewer))
            != viewer.measure.is_on
        {
            viewer.act(Action::Measure);
        }
        let has_section = viewer.look().section.is_some();
        if section(ui, "Section", false, Some(has_section), |ui| tools::section(ui, viewer)) != has_section {
            viewer.act(Action::Section);
        }
        section(ui, "Edit", false, None, |ui| edit::show(ui, viewer));
    });
}

/// A part of the panel under a heading that opens it. Returns whether it is open, or is asked to be.
fn section(ui: &mut Ui, title: &str, starts_open: bool, is_open: Option<bool>, contents: impl FnOnce(&mut Ui)) -> bool {
    ui.separator();
    let header =
        egui::CollapsingHeader::new(RichText::new(title).size(14.5).strong()).default_open(starts_open).open(is_open);
    let shown = header.show_unindented(ui, contents);
    // A tool that a key has started may be out of sight.
    if let Some(body) = shown.body_response.as_ref().filter(|_| is_open == Some(true) && shown.openness < 1.0) {
        body.scroll_to_me(None);
    }
    is_open.map_or(shown.openness > 0.0, |is_open| is_open ^ shown.header_response.clicked())
}

fn look(ui: &mut Ui, viewer: &mut Viewer) {
    widgets::table(ui, "look", |ui| {
        widgets::row(ui, "Style", |ui| widgets::choice(ui, &mut viewer.look().style, Style::ALL));
        widgets::row(ui, "Shading", |ui| widgets::choice(ui, &mut viewer.look().shading, Shading::ALL));
        widgets::row(ui, "Show", |ui| {
            for &extra in Extra::ALL {
                let is_on = viewer.look().shows(extra);
                widgets::switch(ui, viewer, extra.name(), is_on, Action::Show(extra));
            }
        });
        widgets::row(ui, "Camera", |ui| {
            widgets::switch(ui, viewer, "parallel", viewer.camera.ortho, Action::Ortho);
            widgets::switch(ui, viewer, "spin", viewer.is_spinning, Action::Spin);
            widgets::button(ui, viewer, "reset", Action::Reset);
        });
    });
    if viewer.look().shows(Extra::Flaws) {
        ui.horizontal_wrapped(|ui| {
            for (name, color) in crate::scenes::FLAWS {
                let [r, g, b, _] = color.to_bytes();
                ui.colored_label(Color32::from_rgb(r, g, b), name);
                ui.add_space(4.0);
            }
        });
    }
}
