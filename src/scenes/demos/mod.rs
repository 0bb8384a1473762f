//! The built-in scenes. Each uses nothing but the public canvas, so any of them can be copied into a program.

mod boxes;
mod circle;
mod lathe;
mod points;
mod surfaces;
mod viewports;

use crate::{Canvas, Input, Result};

/// Draws a frame, and returns its title.
type Scene = Box<dyn FnMut(&mut Canvas, &Input) -> String>;

pub struct Demo {
    pub name: &'static str,
    pub about: &'static str,
    controls: &'static str,
    start: fn() -> Result<Scene>,
}

pub static DEMOS: [Demo; 6] = [
    Demo {
        name: "boxes",
        about: "Nested transforms on the matrix stack, filled and framed",
        controls: "Drag turn  ·  Wheel zoom  ·  F filled or framed  ·  Space hold still",
        start: boxes::start,
    },
    Demo {
        name: "surfaces",
        about: "A plane, a saddle and a sombrero as spinning wireframes",
        controls: "Click next surface  ·  Drag turn  ·  Wheel zoom  ·  F fill",
        start: surfaces::start,
    },
    Demo {
        name: "points",
        about: "Suzanne's vertices, moved, turned and divided by depth",
        controls: "Arrows move  ·  X Y Z turn (Shift back)  ·  Drag turn  ·  W join the dots  ·  Enter reset",
        start: points::start,
    },
    Demo {
        name: "circle",
        about: "A point turned about another, a degree at a time",
        controls: "Click move the centre  ·  R reverse",
        start: circle::start,
    },
    Demo {
        name: "lathe",
        about: "Solids of revolution, with a key for each term of the lighting",
        controls: "A ambient  ·  D diffuse  ·  S specular  ·  P shading  ·  Drag turn  ·  Wheel zoom",
        start: lathe::start,
    },
    Demo {
        name: "viewports",
        about: "Several viewports on one target, in both projections",
        controls: "Drag turn",
        start: viewports::start,
    },
];

impl Demo {
    /// A function that draws its frames, with their title and controls unless it is `bare`.
    pub fn start(&'static self, bare: bool) -> Result<impl FnMut(&mut Canvas, &Input)> {
        let mut scene = (self.start)()?;
        Ok(move |canvas: &mut Canvas, input: &Input| {
            let title = scene(canvas.background(super::SKY), input);
            if !bare {
                super::caption(canvas, &title, self.controls);
            }
        })
    }
}
