//! Things in the view that can be dragged: the lights, and the plane of a section.

use glam::{Vec2, Vec3};

use super::state::Viewer;
use crate::math::HalfSpace;
use crate::scenes::{CUT_FACE, Stage};
use crate::{Align, Button, Canvas, Color, Input, Light, Mode, Place};

/// How many pixels from a handle's middle take hold of it.
const GRIP: f32 = 16.0;
/// How far from the target a directional light's handle is, in the view's shorter side.
const ORBIT: f32 = 0.44;

#[derive(Default)]
pub struct Handles {
    pub shows_lights: bool,
    held: Option<Held>,
}

#[derive(Clone, Copy)]
enum Held {
    /// A light goes round to the back of its sphere when it is dragged off the rim and in again.
    Light {
        index: usize,
        is_behind: bool,
        is_off_rim: bool,
    },
    Section,
}

impl Viewer {
    /// From the camera's target to a light's handle.
    fn light_offset(&self, stage: &Stage, light: &Light) -> Vec3 {
        match light.place {
            Place::From(way) => {
                way.normalize_or_zero() * ORBIT * self.view.min_element() * self.camera.pixel_length(self.view)
            }
            Place::At(point) => stage.local(point.as_dvec3()) - self.camera.target,
        }
    }

    /// The corners of a section's plane, a little wider than the model. Its handle is on the one nearest the eye.
    fn plane_corners(&self, stage: &Stage, side: HalfSpace) -> ([Vec3; 4], Vec3) {
        let (axis, reach) = (side.axis as usize, stage.bounds.size() / 2.0 + 0.04 * stage.bounds.diagonal());
        let mut middle = stage.bounds.center();
        middle[axis] = stage.local_side(side).at as f32;
        let [u, v] = [1, 2].map(|step| Vec3::AXES[(axis + step) % 3] * reach);
        let back = self.camera.axes().z_axis;
        let edge = [u, -u, v, -v]
            .into_iter()
            .max_by(|a, b| a.normalize_or_zero().dot(back).total_cmp(&b.normalize_or_zero().dot(back)));
        ([middle - u - v, middle + u - v, middle + u + v, middle - u + v], middle + edge.unwrap_or(u))
    }

    /// Says whether a handle has the pointer, so that the camera should not.
    pub(super) fn drag_handles(&mut self, stage: &Stage, input: &Input) -> bool {
        if let Some(pixel) = input.press(Button::Left) {
            self.handles.held = self.handle_at(stage, pixel);
        }
        let Some(held) = self.handles.held else { return false };
        let moved = input.drag(Button::Left);
        match (held, self.look().section) {
            _ if moved == Vec2::ZERO => {}
            (Held::Light { index, is_behind, is_off_rim }, _) => {
                self.drag_light(stage, index, is_behind, is_off_rim, input.pointer())
            }
            (Held::Section, Some(side)) => self.drag_section(stage, side, moved),
            (Held::Section, None) => {}
        }
        self.handles.held.take_if(|_| !input.is_held(Button::Left));
        true
    }

    fn handle_at(&self, stage: &Stage, pixel: Vec2) -> Option<Held> {
        let project = self.camera.projector(self.view);
        let is_under = |point: Vec3| project(point).is_some_and(|at| at.distance(pixel) <= GRIP);
        let lights = if self.handles.shows_lights { self.lights() } else { Vec::new() };
        let offsets = lights.iter().map(|light| self.light_offset(stage, light)).enumerate();
        let light = offsets.into_iter().find(|(_, offset)| is_under(self.camera.target + *offset));
        let light = light.map(|(index, offset)| Held::Light {
            index,
            is_behind: offset.dot(self.camera.axes().z_axis) < 0.0,
            is_off_rim: false,
        });
        let section = self
            .document
            .job
            .look
            .section
            .filter(|side| self.shows_plane() && is_under(self.plane_corners(stage, *side).1));
        light.or(section.map(|_| Held::Section))
    }

    fn shows_plane(&self) -> bool {
        self.shows_panel || !self.document.job.look.screen.bare
    }

    fn drag_light(&mut self, stage: &Stage, index: usize, mut is_behind: bool, was_off_rim: bool, pixel: Vec2) {
        let mut lights = self.lights();
        let Some(light) = lights.get_mut(index) else { return };
        let (before, (from, way)) = (self.light_offset(stage, light), self.camera.ray(pixel, self.view));
        // Where the line of sight meets the sphere that the light goes round on, or else comes closest to it.
        let closest = from + way * (self.camera.target - from).dot(way) - self.camera.target;
        let within = before.length_squared() - closest.length_squared();
        is_behind ^= within < 0.0 && !was_off_rim;
        let Some(after) = (closest + way * within.max(0.0).sqrt() * if is_behind { 1.0 } else { -1.0 }).try_normalize()
        else {
            return;
        };
        light.place = match light.place {
            Place::From(_) => Place::From((after * 1e3).round() / 1e3),
            Place::At(point) => Place::At(point - before + after * before.length()),
        };
        if let (Some(spot), Some(before)) = (&mut light.spot, before.try_normalize()) {
            spot.direction = glam::Quat::from_rotation_arc(before, after) * spot.direction;
        }
        self.look().lights = lights;
        self.handles.held = Some(Held::Light { index, is_behind, is_off_rim: within < 0.0 });
    }

    fn drag_section(&mut self, stage: &Stage, side: HalfSpace, moved: Vec2) {
        let (project, pixel) = (self.camera.projector(self.view), self.camera.pixel_length(self.view));
        let handle = self.plane_corners(stage, side).1;
        let along =
            project(handle + side.axis.unit() * 10.0 * pixel).zip(project(handle)).map(|(to, from)| (to - from) / 10.0);
        // An axis that points at the eye has no direction on the screen, so up stands for it.
        let along = along.filter(|along| along.length() > 0.15).unwrap_or(Vec2::NEG_Y);
        let [least, most] = stage.span(side.axis);
        let at = side.at + f64::from(moved.dot(along) / along.length_squared() * pixel);
        self.look().section = Some(HalfSpace { at: stage.tidy(at).clamp(least, most), ..side });
    }

    pub(super) fn draw_handles(&self, canvas: &mut Canvas, stage: &Stage) {
        let (pixel, plane) =
            (self.camera.pixel_length(self.view), self.document.job.look.section.filter(|_| self.shows_plane()));
        let plane = plane.map(|side| (side.axis.unit(), self.plane_corners(stage, side)));
        canvas.scoped(|canvas| {
            canvas.lighting(false).line_width(1.5);
            if let Some((_, (corners, _))) = plane {
                let mut frame = canvas.color(CUT_FACE.with_alpha(0.8)).begin(Mode::LineLoop);
                corners.into_iter().for_each(|corner| _ = frame.at(corner));
            }
            // The handles themselves are never hidden.
            canvas.camera(&self.camera);
            let knob = |canvas: &mut Canvas, at: Vec3, radius: f32| {
                _ = canvas.push().translate(at.x, at.y, at.z).sphere(radius * pixel).pop()
            };
            if let Some((axis, (_, handle))) = plane {
                canvas.color(CUT_FACE).line_width(3.0).line(handle - axis * 24.0 * pixel, handle + axis * 24.0 * pixel);
                knob(canvas.color(CUT_FACE.mix(Color::WHITE, 0.35)), handle, 8.0);
            }
            for (light, number) in self.lights().iter().zip(1..).filter(|_| self.handles.shows_lights) {
                let offset = self.light_offset(stage, light);
                let (at, rgb) = (self.camera.target + offset, light.diffuse.to_vec3() + 1e-3);
                let is_behind = offset.dot(self.camera.axes().z_axis) < 0.0;
                let color =
                    Color::from(rgb / rgb.max_element()).mix(Color::gray(0.25), if is_behind { 0.45 } else { 0.0 });
                canvas
                    .color(color.with_alpha(0.6))
                    .line_width(1.5)
                    .line(at, at - offset.normalize_or_zero() * 60.0 * pixel);
                knob(canvas.color(color), at, 10.0);
                canvas.color(Color::BLACK).font(14.0, Align::Center).label(at, &number.to_string());
            }
        });
    }
}
