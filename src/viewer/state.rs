//! Everything that the viewer knows, and how input changes it.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{Vec2, Vec3};

use super::actions;
use super::dialogs::Dialog;
use super::document::{Document, Message, Reason};
use super::handles::Handles;
use super::measure::Measure;
use super::worker::Worker;
use crate::edit::Outcome;
use crate::job::{Extra, Job, Look, Point, Size};
use crate::math::HalfSpace;
use crate::scenes::{Stage, default_lights, draw_background, gizmo};
use crate::{Button, Camera, Canvas, Color, Error, Input, Light, Result};

const RADIANS_A_SECOND: f32 = 0.6;
const NEWS_LASTS: Duration = Duration::from_secs(5);
const MOST_NOTICES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    /// It goes away by itself.
    News,
    Warning,
    Error,
}

pub struct Notice {
    pub tone: Tone,
    pub text: String,
    since: Instant,
}

pub struct Viewer {
    pub document: Document,
    pub camera: Camera,
    /// The camera as it was fitted. While that is where it still is, it is fitted again when the view changes shape.
    fitted: Option<Camera>,
    /// The part of the window that shows the model, and the screen's pixels to each of those.
    pub view: Vec2,
    pub density: f32,
    pub shows_panel: bool,
    pub shows_help: bool,
    pub is_spinning: bool,
    /// Whether time runs, for a formula with `t`.
    pub is_playing: bool,
    /// Whether the ambient, diffuse and specular terms are on.
    pub terms: [bool; 3],
    pub measure: Measure,
    pub handles: Handles,
    pub last_section: Option<HalfSpace>,
    pub notices: Vec<Notice>,
    /// What is wrong with the formula being typed.
    pub draft_error: Option<Error>,
    /// Why there has never been a model, for the terminal.
    pub first_error: Option<Error>,
    pub dialog: Option<Dialog>,
    pub is_closing: bool,
    /// What is under the pointer, if it is the end of an axis.
    hovered_axis: Option<(Vec3, Vec2)>,
    last_time: Option<f32>,
    /// The stage that the camera and the measured points belong to.
    seen: Option<Arc<Stage>>,
}

impl Viewer {
    /// Starts to load. `wake` is called from other threads when there is something new to show.
    pub fn new(job: Job, watch: bool, wake: impl Fn() + Send + Sync + 'static) -> Result<Self> {
        Ok(Self {
            camera: Camera::new(1.0),
            fitted: None,
            view: Vec2::new(800.0, 600.0),
            density: 1.0,
            shows_panel: !job.look.screen.bare && job.look.show.is_empty(),
            shows_help: false,
            is_spinning: false,
            is_playing: true,
            terms: [true; 3],
            measure: Measure::default(),
            handles: Handles::default(),
            last_section: None,
            notices: Vec::new(),
            draft_error: None,
            first_error: None,
            dialog: None,
            is_closing: false,
            hovered_axis: None,
            last_time: None,
            seen: None,
            document: Document::new(job, watch, Worker::new(wake)?),
        })
    }

    pub fn look(&mut self) -> &mut Look {
        &mut self.document.job.look
    }

    pub fn tell(&mut self, tone: Tone, text: impl ToString) {
        let text = text.to_string();
        self.notices.retain(|notice| notice.text != text && notice.tone != Tone::News);
        self.notices.push(Notice { tone, text, since: Instant::now() });
        self.notices.drain(..self.notices.len().saturating_sub(MOST_NOTICES));
    }

    /// One frame's worth of change.
    pub fn update(&mut self, input: &Input) {
        while let Some(message) = self.document.worker.receive() {
            self.receive(message);
        }
        self.notices.retain(|notice| notice.tone != Tone::News || notice.since.elapsed() < NEWS_LASTS);
        if let Some(stage) = self.seen.clone() {
            self.follow_pointer(&stage, input);
        }
        input.keys().iter().filter_map(|&(key, held)| actions::bound_to(key, held)).for_each(|action| self.act(action));

        let is_animating = self.is_playing && self.seen.is_some() && self.document.job.source.is_animated();
        let now = (self.is_spinning || is_animating).then(|| input.time());
        if let (Some(now), Some(before)) = (now, std::mem::replace(&mut self.last_time, now)) {
            if self.is_spinning && !input.is_held(Button::Left) {
                self.camera.yaw -= RADIANS_A_SECOND * (now - before);
            }
            if is_animating && now > before {
                self.document.seconds += f64::from(now - before);
                self.document.remake(Reason::Animate);
            }
        }
    }

    fn follow_pointer(&mut self, stage: &Stage, input: &Input) {
        if self.drag_handles(stage, input) {
            return;
        }
        self.camera.follow(input, self.view);
        let has_axes = self.look().shows(Extra::Axes);
        for click in input.clicks() {
            let section = self.look().section;
            match (click.button, gizmo::end_at(&self.camera, self.view, click.at).filter(|_| has_axes)) {
                (Button::Left, Some(way)) => self.look_along(way),
                (Button::Left, None) if self.measure.is_on => {
                    self.measure.pick(stage, &self.camera, self.view, click.at, section)
                }
                (button, _) if button == Button::Middle || (button == Button::Left && click.is_double) => {
                    if let Some(hit) = stage.pick(self.camera.ray(click.at, self.view), section) {
                        self.camera.center_on(hit.point);
                    }
                }
                _ => {}
            }
        }
    }

    /// Looks from that direction, or from the opposite one if it does so already.
    fn look_along(&mut self, way: Vec3) {
        let way = if self.camera.axes().z_axis.dot(way) > 0.9999 { -way } else { way };
        let mut turned = Camera { target: Vec3::ZERO, ..self.camera };
        turned.set_eye(way);
        (self.camera.yaw, self.camera.pitch) = (turned.yaw, turned.pitch);
    }

    /// Hears where the pointer is in the view, and says whether that changes the picture.
    pub fn hover(&mut self, pixel: Option<Vec2>) -> bool {
        let axis = pixel.and_then(|pixel| Some((gizmo::end_at(&self.camera, self.view, pixel)?, pixel)));
        let mut changed =
            std::mem::replace(&mut self.hovered_axis, axis).map(|(way, _)| way) != axis.map(|(way, _)| way);
        if let Some(stage) = &self.seen {
            changed |= self.measure.hover(stage, &self.camera, self.view, pixel, self.document.job.look.section);
        }
        changed
    }

    fn receive(&mut self, message: Message) {
        match message {
            Message::Made { ticket, reason, job, result } => match self.document.accept(ticket, reason, *job, result) {
                Some(Ok(outcomes)) => self.made(reason, &outcomes),
                Some(Err(error)) if matches!(reason, Reason::Reshape | Reason::Animate) => {
                    self.draft_error = Some(error)
                }
                Some(Err(error)) => {
                    self.notices.retain(|notice| notice.tone != Tone::Error);
                    self.tell(Tone::Error, &error);
                    self.first_error = Some(error).filter(|_| self.seen.is_none());
                }
                None => {}
            },
            Message::Measured(stage, report) => {
                if self.document.job.source.is_animated()
                    || self.seen.as_ref().is_some_and(|seen| Arc::ptr_eq(seen, &stage))
                {
                    self.document.report = Some(report);
                }
            }
            Message::Saved(result, edits) => {
                self.document.saved(&result, edits);
                match result {
                    Ok(news) => self.tell(Tone::News, news),
                    Err(error) => self.tell(Tone::Error, error),
                }
            }
            Message::FileChanged => self.document.remake(Reason::Reload),
            Message::Act(action) => self.act(action),
            Message::Nothing => {}
        }
    }

    /// Follows the document to its new stage.
    pub(super) fn made(&mut self, reason: Reason, outcomes: &[Outcome]) {
        let Some(stage) = self.document.stage.clone() else { return };
        let earlier = self.seen.replace(stage.clone());
        match earlier.filter(|_| reason != Reason::Open) {
            None => self.reset_camera(),
            Some(earlier) => {
                self.camera.target = stage.local(earlier.model.origin + self.camera.target.as_dvec3());
                let (size, old_size) = (stage.framed().diagonal(), earlier.framed().diagonal());
                let shift = stage
                    .local(earlier.model.origin + earlier.framed().center().as_dvec3())
                    .distance(stage.framed().center());
                let has_left_view = size > 1.2 * old_size || size < 0.6 * old_size || shift > 0.2 * size;
                if matches!(reason, Reason::Edit | Reason::Reshape)
                    && (has_left_view || stage.model.up != self.camera.up)
                {
                    (self.camera.up, self.camera.target) = (stage.model.up, stage.framed().center());
                    self.camera.fit(&stage.outline(), self.view.x / self.view.y);
                }
            }
        }
        if reason == Reason::Animate {
            self.draft_error.take_if(|_| self.document.draft == self.document.job.source);
            return;
        }
        if let Some(side) =
            self.look().section.filter(|side| !(stage.span(side.axis)[0]..=stage.span(side.axis)[1]).contains(&side.at))
        {
            self.look().section =
                self.section_through_middle(side.axis).map(|middle| HalfSpace { at: middle.at, ..side });
        }
        self.find_flaws();
        (self.draft_error, self.notices) = (None, Vec::new());
        self.measure.points.clear();
        stage.model.warnings.iter().for_each(|warning| self.tell(Tone::Warning, warning));
        for Outcome { said, fell_short } in outcomes {
            said.iter().for_each(|said| self.tell(if *fell_short { Tone::Error } else { Tone::News }, said));
        }
    }

    /// Back to the first view.
    pub(super) fn reset_camera(&mut self) {
        let Some(stage) = &self.seen else { return };
        match stage.camera(&self.document.job.look, self.view.x / self.view.y) {
            Ok(camera) => (self.camera, self.fitted) = (camera, Some(camera)),
            Err(error) => self.tell(Tone::Error, error),
        }
    }

    pub fn set_view(&mut self, view: Vec2) {
        let view = view.max(Vec2::ONE);
        if std::mem::replace(&mut self.view, view) != view && self.fitted == Some(self.camera) {
            self.reset_camera();
        }
    }

    /// The lights in the model's coordinates. The default ones are there for this moment only: they move with the eye.
    pub fn lights(&self) -> Vec<Light> {
        match self.document.job.look.lights.as_slice() {
            [] => default_lights().map(|light| light.transformed(self.camera.eye_from_world().inverse())).into(),
            lights => lights.into(),
        }
    }

    /// The look with the terms that are switched off taken out of its lights.
    fn lit_look(&self) -> Look {
        let mut look = self.document.job.look.clone();
        if self.terms != [true; 3] {
            look.lights = self.lights();
            for light in &mut look.lights {
                let colors = [&mut light.ambient, &mut light.diffuse, &mut light.specular].into_iter();
                colors.zip(self.terms).filter(|(_, is_on)| !is_on).for_each(|(color, _)| *color = Color::BLACK);
            }
            look.ambient = if self.terms[0] { look.ambient } else { Some(Color::BLACK) };
        }
        look
    }

    /// The job that makes this very picture.
    pub fn as_job(&self) -> Job {
        let mut job = Job { look: self.lit_look(), ..self.document.job.clone() };
        job.source.time_mut().into_iter().for_each(|time| *time += self.document.seconds);
        let origin = self.seen.as_ref().map(|stage| stage.model.origin).unwrap_or_default();
        // An eye that is straight above its target would not tell which way round the picture is.
        let camera = Camera { pitch: self.camera.pitch.clamp(1e-3 - FRAC_PI_2, FRAC_PI_2 - 1e-3), ..self.camera };
        [job.look.eye, job.look.target] =
            [camera.eye(), camera.target].map(|point| Some(Point(origin + point.as_dvec3())));
        (job.look.view, job.look.screen.size) = (None, Some(Size((self.view * self.density).round().as_uvec2())));
        job
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let look = self.lit_look();
        canvas.viewport(0.0, 0.0, self.view.x, self.view.y);
        let Some(stage) = &self.seen else {
            draw_background(canvas, &look);
            return;
        };
        stage.draw(canvas, &look, &self.camera);
        self.draw_handles(canvas, stage);
        self.measure.draw(canvas, &self.camera);
        if look.shows(Extra::Axes) {
            gizmo::draw(canvas, &self.camera, self.hovered_axis.map(|(_, pixel)| pixel));
        }
    }

    /// How soon the picture changes by itself.
    pub fn again_in(&self) -> Option<Duration> {
        let news = self.notices.iter().filter(|notice| notice.tone == Tone::News);
        let bar = self.document.worker.progress().map(|_| Duration::from_millis(150));
        // Something was switched on after this frame's update.
        let starts = (self.is_spinning
            || (self.is_playing && self.seen.is_some() && self.document.job.source.is_animated()))
        .then_some(Duration::ZERO);
        news.map(|notice| NEWS_LASTS.saturating_sub(notice.since.elapsed())).chain(bar).chain(starts).min()
    }
}
