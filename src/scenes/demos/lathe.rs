//! Solids of revolution in several materials, with a key for each term of the lighting equation.

use super::Scene;
use crate::glam::Vec3;
use crate::shapes::{Lathe, Profile};
use crate::{Camera, Color, Drawable, Key, Light, Material, Result, Shading};

/// Each one's radius, height, wall and material.
const SOLIDS: [(&str, f64, Option<f64>, &str); 5] = [
    ("0.75 (0.5 - y/1.8)", 1.8, None, "ruby"),
    ("0.55 + 0.22 sin(3y + 3.4)", 2.4, Some(0.05), "gold"),
    ("sqrt(0.64 - y^2)", 1.6, None, "ambient=.34,.67,.15;diffuse=.34,.67,.15;specular=.7;shininess=50"),
    ("0.2 + 0.42 y^2", 2.1, Some(0.05), "plastic"),
    ("0.5 + 0.1 cos(12y) - 0.15y", 1.5, None, "copper"),
];

pub fn start() -> Result<Scene> {
    let make = |&(radius, height, wall, material): &(&str, f64, Option<f64>, &str)| {
        let lathe = Lathe { steps: 64, wall, ..Lathe::default() };
        let solid = lathe.build(&Profile::from_formula(radius, height, lathe.steps, 0.0)?)?;
        Ok((Drawable::new(&solid)?, height as f32, material.parse()?))
    };
    let solids: Vec<(Drawable, f32, Material)> = SOLIDS.iter().map(make).collect::<Result<_>>()?;
    let mut camera = Camera { target: Vec3::Y, yaw: 0.0, ..Camera::new(14.5) };
    let (mut terms, mut shading) = ([("ambient", true), ("diffuse", true), ("specular", true)], 1);

    Ok(Box::new(move |canvas, input| {
        for (name, is_on) in &mut terms {
            *is_on ^= name.chars().next().is_some_and(|letter| input.pressed(Key::Char(letter)));
        }
        shading = (shading + usize::from(input.pressed(Key::Char('p')))) % Shading::ALL.len();
        camera.follow(input, canvas.size());
        let [ambient, diffuse, specular] = terms.map(|(_, is_on)| f32::from(is_on));
        let swing = (input.time() * std::f32::consts::TAU / 8.0 - 0.7).sin();
        let lamp = Light {
            diffuse: Color::gray(0.85 * diffuse),
            specular: Color::gray(specular),
            ..Light::point([7.0 * swing, 5.0, 7.0])
        };
        canvas.camera(&camera).ambient(Color::gray(0.28 * ambient)).lights(&[lamp]).shading(Shading::ALL[shading]);
        for (place, (solid, height, material)) in solids.iter().enumerate() {
            canvas
                .push()
                .translate(1.85 * (place as f32 - 2.0), height / 2.0, 0.0)
                .material(material)
                .draw(solid)
                .pop();
        }
        let lit: Vec<&str> = terms.iter().filter(|(_, is_on)| *is_on).map(|(name, _)| *name).collect();
        format!(
            "Lathe:  {}, {}",
            if lit.is_empty() { "no light".into() } else { lit.join(" + ") },
            Shading::ALL[shading]
        )
    }))
}
