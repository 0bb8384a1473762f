//! The material, the lights, and a switch for each term of the lighting equation.

use egui::Ui;
use glam::Vec3;

use super::widgets::{color, number, numbers, row, table};
use crate::scenes::{DEFAULT_AMBIENT, default_material};
use crate::viewer::state::Viewer;
use crate::{Color, Light, MAX_LIGHTS, Material, Place, Spot};

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    ui.horizontal(|ui| {
        for (is_on, name) in viewer.terms.iter_mut().zip(["ambient", "diffuse", "specular"]) {
            ui.checkbox(is_on, name);
        }
    });
    table(ui, "material", |ui| {
        material(ui, &mut viewer.look().material);
        let mut ambient = viewer.look().ambient.unwrap_or(DEFAULT_AMBIENT);
        row(ui, "Ambient", |ui| color(ui, &mut ambient, "The scene's ambient light"));
        viewer.look().ambient = Some(ambient).filter(|ambient| *ambient != DEFAULT_AMBIENT);
    });

    let before = viewer.lights();
    let mut lights = before.clone();
    let origin = viewer.document.stage.as_ref().map(|stage| stage.model.origin.as_vec3()).unwrap_or_default();
    let (target, reach) =
        (origin + viewer.camera.target, 0.4 * viewer.view.min_element() * viewer.camera.pixel_length(viewer.view));
    let mut number = 0;
    let may_remove = lights.len() > 1;
    lights.retain_mut(|one| {
        number += 1;
        ui.add_space(4.0);
        light(ui, one, number, (target, reach), may_remove)
    });
    ui.horizontal(|ui| {
        if ui.add_enabled(lights.len() < MAX_LIGHTS, egui::Button::new("Add a light")).clicked() {
            lights.push(Light::directional(viewer.camera.axes() * Vec3::new(0.5, -0.5, 0.7)).colored(Color::gray(0.4)));
        }
        if ui.add_enabled(!viewer.look().lights.is_empty(), egui::Button::new("Default lights")).clicked() {
            lights.clear();
        }
    });
    ui.weak("Colours are ambient, diffuse, specular and emission. Drag a light round the model by its ball.");
    if lights != before {
        viewer.look().lights = lights;
    }
}

fn material(ui: &mut Ui, chosen: &mut Option<Material>) {
    const OWN: &str = "the model's own";
    let is_named = |material: &&Material| Material::named(&material.name).as_ref() == Some(material);
    let name = chosen
        .as_ref()
        .map_or(OWN, |material| Some(material).filter(is_named).map_or("custom", |named| &named.name))
        .to_owned();
    row(ui, "Material", |ui| {
        egui::ComboBox::from_id_salt("material").selected_text(name).width(150.0).height(400.0).show_ui(ui, |ui| {
            ui.selectable_value(chosen, None, OWN);
            Material::names().for_each(|name| _ = ui.selectable_value(chosen, Material::named(name), name));
        })
    });
    let before = chosen.clone().unwrap_or_else(default_material);
    let mut material = before.clone();
    row(ui, "Colours", |ui| {
        let Material { ambient, diffuse, specular, emission, .. } = &mut material;
        [(ambient, "Ambient"), (diffuse, "Diffuse"), (specular, "Specular"), (emission, "Emission")]
            .into_iter()
            .for_each(|(value, name)| color(ui, value, name));
    });
    row(ui, "Shininess", |ui| ui.add(egui::Slider::new(&mut material.shininess, 0.0..=128.0).max_decimals(1)));
    row(ui, "Opacity", |ui| ui.add(egui::Slider::new(&mut material.diffuse.a, 0.0..=1.0).max_decimals(2)));
    if material != before {
        *chosen = Some(material);
    }
}

/// One light, which a change of kind puts `reach` away from `target`. Returns whether it is to stay.
fn light(ui: &mut Ui, light: &mut Light, index: usize, (target, reach): (Vec3, f32), may_remove: bool) -> bool {
    let mut stays = true;
    table(ui, &format!("light {index}"), |ui| {
        let (way, kind) = match light.place {
            Place::From(way) => (way.normalize_or(Vec3::Z), "sun"),
            Place::At(point) => {
                ((point - target).normalize_or(Vec3::Z), if light.spot.is_some() { "spot" } else { "lamp" })
            }
        };
        row(ui, &format!("Light {index}"), |ui| {
            let mut chosen = kind;
            if super::widgets::choice(ui, &mut chosen, &["sun", "lamp", "spot"]) {
                light.place = match (chosen, light.place) {
                    ("sun", _) => Place::From(way),
                    (_, Place::From(_)) => Place::At(target + way * reach),
                    (_, at) => at,
                };
                light.spot = (chosen == "spot").then_some(Spot { direction: -way, cutoff: 30.0, exponent: 4.0 });
            }
            stays = !(may_remove && ui.button("remove").clicked());
        });
        row(ui, "Colours", |ui| {
            let Light { ambient, diffuse, specular, .. } = light;
            [(ambient, "Ambient"), (diffuse, "Diffuse"), (specular, "Specular")]
                .into_iter()
                .for_each(|(value, name)| color(ui, value, name));
        });
        if let Place::At(point) = &mut light.place {
            row(ui, "At", |ui| numbers(ui, AsMut::<[f32; 3]>::as_mut(point)));
            row(ui, "Fading", |ui| {
                for (term, least) in light.attenuation.iter_mut().zip([1e-3, 0.0, 0.0]) {
                    number(ui, term, least..=1e6).on_hover_text("Constant, linear and quadratic attenuation");
                }
            });
        }
        if let Some(spot) = light.spot.as_mut().filter(|spot| spot.cutoff <= 90.0) {
            row(ui, "Cutoff", |ui| ui.add(egui::Slider::new(&mut spot.cutoff, 0.0..=90.0).suffix("°").max_decimals(1)));
            row(ui, "Exponent", |ui| ui.add(egui::Slider::new(&mut spot.exponent, 0.0..=128.0).max_decimals(1)));
        }
    });
    stays
}
