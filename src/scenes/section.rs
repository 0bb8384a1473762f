//! A model with one side of a plane hidden and the cut face filled.
//!
//! Only the few clusters that the plane passes through are cut. The rest are drawn or left out whole, so the plane can
//! be dragged through a large model.

use std::sync::{Mutex, PoisonError};

use crate::math::HalfSpace;
use crate::mesh::Mesh;
use crate::{Canvas, Color, Drawable, Material, Style, edit};

pub const CUT_FACE: Color = Color::hex(0xe8743b);

/// The last section made: its plane, what is kept of the clusters that it cuts, and its face.
#[derive(Default)]
pub struct Sections(Mutex<Option<(HalfSpace, Drawable, Drawable)>>);

impl Sections {
    /// The cut face, if this is the section that was drawn last.
    pub fn face(&self, side: HalfSpace) -> Option<Drawable> {
        let last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        last.as_ref().filter(|(made_for, ..)| *made_for == side).map(|(.., face)| face.clone())
    }

    pub fn draw(&self, canvas: &mut Canvas, drawable: &Drawable, side: HalfSpace) {
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|(made_for, ..)| *made_for != side);
        let (_, rim, face) = last.get_or_insert_with(|| {
            // A loop may pass through several materials, so the face comes from all parts together.
            let (rim, band) = drawable.across(side, |band| edit::section(band, side).kept);
            let Mesh { positions, triangles, .. } = edit::section(&band, side).cap;
            (side, rim, Drawable::from_mesh(&Mesh::new(positions, triangles)).unwrap_or_default())
        });
        canvas.without(Some(side)).draw(drawable).without(None).draw(rim);
        let flat = Material {
            specular: Color::BLACK,
            emission: CUT_FACE.mix(Color::BLACK, 0.75),
            ..Material::colored(CUT_FACE.mix(Color::BLACK, 0.25))
        };
        canvas.material(&flat).style(Style::Solid).back_color(None).draw(face);
    }
}

/// Draws what is on the kept side, with no face.
pub fn draw_kept(canvas: &mut Canvas, drawable: &Drawable, side: HalfSpace) {
    let (rim, _) = drawable.across(side, |band| edit::section(band, side).kept);
    canvas.without(Some(side)).draw(drawable).without(None).draw(&rim);
}
