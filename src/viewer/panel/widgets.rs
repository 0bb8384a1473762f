//! The few widgets that the panel is built from.

use std::fmt::Display;
use std::ops::RangeInclusive;

use egui::{DragValue, Response, Ui};

use crate::Color;
use crate::viewer::actions::Action;
use crate::viewer::state::Viewer;

pub fn table(ui: &mut Ui, name: &str, rows: impl FnOnce(&mut Ui)) {
    egui::Grid::new(name).num_columns(2).min_col_width(58.0).spacing([8.0, 5.0]).show(ui, rows);
}

/// A row of a table: its name, and then its widgets side by side.
pub fn row<R>(ui: &mut Ui, name: &str, widgets: impl FnOnce(&mut Ui) -> R) -> R {
    ui.weak(name);
    let shown = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 6.0;
        widgets(ui)
    });
    ui.end_row();
    shown.inner
}

/// A row that only tells.
pub fn fact(ui: &mut Ui, name: &str, value: impl Into<egui::WidgetText>) {
    ui.weak(name);
    ui.add(egui::Label::new(value).wrap().selectable(true));
    ui.end_row();
}

pub fn choice<T: Copy + PartialEq + Display>(ui: &mut Ui, chosen: &mut T, all: &[T]) -> bool {
    all.iter().fold(false, |changed, &value| changed | ui.selectable_value(chosen, value, value.to_string()).changed())
}

pub fn button(ui: &mut Ui, viewer: &mut Viewer, text: &str, action: Action) {
    if ui.button(text).clicked() {
        viewer.act(action);
    }
}

pub fn switch(ui: &mut Ui, viewer: &mut Viewer, text: &str, is_on: bool, action: Action) {
    if ui.add(egui::Button::new(text).selected(is_on)).clicked() {
        viewer.act(action);
    }
}

/// A number that is dragged in steps that suit its size, or typed.
pub fn number<T: egui::emath::Numeric>(ui: &mut Ui, value: &mut T, range: RangeInclusive<f64>) -> Response {
    let speed = (value.to_f64().abs() / 100.0).max(if T::INTEGRAL { 0.2 } else { 0.005 });
    ui.add(DragValue::new(value).speed(speed).range(range).clamp_existing_to_range(false).max_decimals(4))
}

pub fn numbers<T: egui::emath::Numeric>(ui: &mut Ui, values: &mut [T]) -> bool {
    values.iter_mut().fold(false, |changed, value| changed | number(ui, value, -1e30..=1e30).changed())
}

/// A number that can be left out. Switched on, it starts as `usual`.
pub fn optional(ui: &mut Ui, value: &mut Option<f64>, usual: f64) {
    let mut is_on = value.is_some();
    ui.add(egui::Checkbox::without_text(&mut is_on));
    *value = is_on.then(|| value.unwrap_or(usual));
    if let Some(value) = value {
        number(ui, value, 1e-6..=1e9);
    }
}

pub fn color(ui: &mut Ui, color: &mut Color, name: &str) {
    let [r, g, b, _] = color.to_bytes();
    let mut rgb = [r, g, b];
    if ui.color_edit_button_srgb(&mut rgb).on_hover_text(name).changed() {
        *color = Color::from_bytes([rgb[0], rgb[1], rgb[2], 255]).with_alpha(color.a);
    }
}

/// Three lengths with something between them, each with no more digits than matter at the model's size.
pub fn triple(viewer: &Viewer, values: [f64; 3], between: &str) -> String {
    let tidy = |value: f64| viewer.document.stage.as_ref().map_or(value, |stage| stage.tidy(value));
    values.map(|value| (tidy(value) + 0.0).to_string()).join(between)
}
