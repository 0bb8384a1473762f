//! A model made ready to show, with the camera, lights and extras that a look asks for.

use std::borrow::Cow;
use std::f64::consts::TAU;
use std::sync::{Arc, OnceLock};

use glam::{DVec3, Vec3};

use super::ground::Ground;
use super::section::Sections;
use super::{SKY, gizmo};
use crate::job::{Background, Extra, Job, Look};
use crate::math::{Axis, Bounds, HalfSpace, Up};
use crate::mesh::{Mesh, topology};
use crate::{Camera, Canvas, Color, Drawable, Error, Hit, Light, Material, Model, Place, Progress, Result, Style};

/// What each kind of flaw is called, and its colour.
pub const FLAWS: [(&str, Color); 3] = [
    ("open edges", Color::hex(0xff4d5e)),
    ("non-manifold edges", Color::hex(0xffd21f)),
    ("back faces", Color::hex(0xa974ff)),
];
/// OpenGL's own.
pub const DEFAULT_AMBIENT: Color = Color::gray(0.2);

/// A warm key from the upper left, a cool fill from the right and a rim from behind. They move with the eye.
pub fn default_lights() -> [Light; 3] {
    let matte = |from: [f32; 3], color| Light { specular: Color::BLACK, ..Light::directional(from).colored(color) };
    [
        Light {
            ambient: Color::rgb(0.07, 0.07, 0.09),
            diffuse: Color::rgb(0.8, 0.77, 0.72),
            ..Light::directional([-0.35, 0.6, 0.85])
        },
        matte([0.85, -0.15, 0.45], Color::rgb(0.2, 0.24, 0.31)),
        matte([0.55, 0.5, -0.7], Color::rgb(0.28, 0.3, 0.34)),
    ]
}

/// For a model that has none.
pub fn default_material() -> Material {
    Material::named("clay").unwrap_or_default()
}

pub struct Stage {
    /// A stage that is made for one look keeps only what that look needs of it.
    pub model: Arc<Model>,
    pub drawable: Drawable,
    /// Measured from the model's origin, as everything here is.
    pub bounds: Bounds,
    vertex_count: usize,
    point_count: usize,
    /// Round every moment of an animation.
    swept: Option<Bounds>,
    ground: Arc<Ground>,
    /// Open edges, and then those with more than two faces.
    flaws: OnceLock<[Drawable; 2]>,
    sections: Sections,
}

impl Stage {
    pub fn new(model: impl Into<Arc<Model>>) -> Result<Self> {
        let model = model.into();
        Self::of(Cow::Borrowed(&model), model.clone())
    }

    /// For drawing with this look and nothing else, which seldom needs the mesh to be kept.
    pub fn for_look(model: Model, look: &Look) -> Result<Self> {
        if look.shows(Extra::Flaws) {
            return Self::new(model);
        }
        let kept = Model { origin: model.origin, up: model.up, files: model.files.clone(), ..Model::default() };
        Self::of(Cow::Owned(model), kept.into())
    }

    fn of(drawn: Cow<Model>, model: Arc<Model>) -> Result<Self> {
        let (vertex_count, point_count) = (drawn.mesh.positions.len(), drawn.mesh.points.len());
        let drawable = Drawable::of(with_depth_cue(drawn))?;
        let bounds = drawable.bounds();
        let ground = Arc::new(Ground::under(bounds, &model));
        let (flaws, sections) = Default::default();
        Ok(Self { model, drawable, bounds, vertex_count, point_count, swept: None, ground, flaws, sections })
    }

    /// A later moment of an animation, which keeps the ground of an earlier one.
    pub fn on_ground_of(self, earlier: &Self) -> Self {
        Self { ground: earlier.ground.clone(), swept: earlier.swept, ..self }
    }

    /// Leaves room in the view, and above the ground, for what an animated job becomes.
    pub fn with_room_for(self, job: &Job) -> Self {
        const MOMENTS: u32 = 8;
        if !job.source.is_animated() {
            return self;
        }
        let at = |moment| job.build(Up::Z, TAU * f64::from(moment) / f64::from(MOMENTS), &Progress::default()).ok();
        let corners =
            (1..MOMENTS).filter_map(at).flat_map(|built| built.model.bounds()).map(|corner| self.local(corner));
        let swept = self.bounds.union(corners.collect());
        Self { swept: Some(swept), ground: Arc::new(Ground::under(swept, &self.model)), ..self }
    }

    /// The box that the camera looks at the middle of.
    pub fn framed(&self) -> Bounds {
        self.swept.unwrap_or(self.bounds)
    }

    /// The points that the camera has to show.
    pub fn outline(&self) -> Vec<Vec3> {
        self.swept.map_or_else(|| self.drawable.outline(), |swept| swept.corners().into())
    }

    /// A point in the model's true coordinates, measured from its origin.
    pub fn local(&self, point: DVec3) -> Vec3 {
        (point - self.model.origin).as_vec3()
    }

    pub fn local_side(&self, side: HalfSpace) -> HalfSpace {
        HalfSpace { at: side.at - self.model.origin[side.axis as usize], ..side }
    }

    /// The least and the greatest of its true coordinates along an axis.
    pub fn span(&self, axis: Axis) -> [f64; 2] {
        [self.bounds.min, self.bounds.max].map(|corner| (self.model.origin + corner.as_dvec3())[axis as usize])
    }

    /// A length with no more digits than matter at the model's size.
    pub fn tidy(&self, length: f64) -> f64 {
        let decimals = 5 - f64::from(self.bounds.diagonal().max(1e-30)).log10().floor() as i32;
        let steps = 10f64.powi(decimals.max(0));
        (length * steps).round() / steps
    }

    /// The first surface that shows along a ray: the model's, or a section's cut face.
    pub fn pick(&self, (from, way): (Vec3, Vec3), section: Option<HalfSpace>) -> Option<Hit> {
        let side = section.map(|side| self.local_side(side));
        let on_face = side.and_then(|side| self.sections.face(side)?.pick(from, way, None));
        self.drawable.pick(from, way, side).into_iter().chain(on_face).min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// The camera that a look asks for. What it leaves open is chosen to show the whole model.
    pub fn camera(&self, look: &Look, aspect: f32) -> Result<Camera> {
        let mut camera = Camera { up: self.model.up, ortho: look.ortho, ..Camera::new(1.0) };
        camera.fov = look.fov.unwrap_or(camera.fov);
        camera.target = look.target.map_or(self.framed().center(), |target| self.local(target.0));
        let (size, height) = (self.framed().size(), self.framed().size()[camera.up.axis() as usize]);
        match look.view {
            Some(side) => camera.look_from(side),
            // A plate or a landscape shows little of itself from low down.
            None if height < 0.1 * size.max_element() => camera.pitch = 0.75,
            None if height < 0.45 * size.max_element() => camera.pitch = 0.5,
            None => {}
        }
        camera.fit(&self.outline(), aspect);
        if let Some(eye) = look.eye {
            camera.set_eye(self.local(eye.0));
            if camera.distance == 0.0 {
                return Err(Error::invalid("the eye is at its target; give another --eye or --target"));
            }
        }
        Ok(camera)
    }

    /// Draws the background, the model and the extras in the canvas's viewport, and leaves its camera set.
    pub fn draw(&self, canvas: &mut Canvas, look: &Look, camera: &Camera) {
        let ink = draw_background(canvas, look);
        // The ground blends, so it goes before glass that is in front of it.
        let ground = |canvas: &mut Canvas, is_first: bool| {
            if look.shows(Extra::Grid) && self.ground.is_under(camera) == is_first {
                self.ground.draw(canvas, camera, ink);
            }
        };
        canvas.scoped(|canvas| {
            ground(canvas.lights(&default_lights()).camera(camera), true);
            if !look.lights.is_empty() {
                canvas.lights(&look.lights.iter().map(|light| self.local_light(*light)).collect::<Vec<_>>());
            }
            canvas.ambient(look.ambient.unwrap_or(DEFAULT_AMBIENT)).style(look.style).shading(look.shading);
            canvas
                .material(&look.material.clone().unwrap_or_else(default_material))
                .override_materials(look.material.is_some());
            let point_size = self.point_size(canvas.size().y, look.style);
            canvas.back_color(look.shows(Extra::Flaws).then_some(FLAWS[2].1)).point_size(point_size);
            match look.section {
                Some(side) => self.sections.draw(canvas, &self.drawable, self.local_side(side)),
                None => _ = canvas.draw(&self.drawable),
            }
        });
        if look.shows(Extra::Flaws) {
            self.draw_flaws(canvas, look.section);
        }
        ground(canvas, false);
    }

    /// The same, with the axes in the corner: a whole picture.
    pub fn picture(&self, mut canvas: Canvas, look: &Look, camera: &Camera) -> Result<crate::Frame> {
        if look.shows(Extra::Flaws) {
            self.flaws();
        }
        self.draw(&mut canvas, look, camera);
        if look.shows(Extra::Axes) {
            gizmo::draw(&mut canvas, camera, None);
        }
        canvas.finish()
    }

    fn local_light(&self, light: Light) -> Light {
        match light.place {
            Place::At(point) => Light { place: Place::At(self.local(point.as_dvec3())), ..light },
            Place::From(_) => light,
        }
    }

    /// The fewer the points, the larger.
    fn point_size(&self, height: f32, style: Style) -> f32 {
        let count = if style == Style::Points { self.vertex_count } else { self.point_count };
        (0.25 * height / (count.max(1) as f32).sqrt()).round().clamp(2.0, 4.0)
    }

    /// Finds the flawed edges, which takes a while on a large model. They are drawn only after this.
    pub fn flaws(&self) -> &[Drawable; 2] {
        self.flaws.get_or_init(|| {
            let found = topology::flaws(&self.model.mesh);
            [found.open_edges, found.nonmanifold_edges].map(|edges| {
                let positions =
                    edges.as_flattened().iter().map(|&end| self.model.mesh.positions[end as usize]).collect();
                let lines = (0..edges.len() as u32).map(|edge| [2 * edge, 2 * edge + 1]).collect();
                Drawable::from_mesh(&Mesh { positions, lines, ..Mesh::default() }).unwrap_or_default()
            })
        })
    }

    fn draw_flaws(&self, canvas: &mut Canvas, section: Option<HalfSpace>) {
        canvas.scoped(|canvas| {
            for (edges, (_, color)) in self.flaws.get().into_iter().flatten().zip(FLAWS) {
                canvas.color(color).line_width(2.5).lift(8.0);
                match section {
                    Some(side) => super::section::draw_kept(canvas, edges, self.local_side(side)),
                    None => _ = canvas.draw(edges),
                }
            }
        });
    }
}

/// Points with no normals cannot be lit, so a plain cloud is made darker toward the back and the bottom.
fn with_depth_cue(mut model: Cow<Model>) -> Cow<Model> {
    let mesh = &model.mesh;
    if !(mesh.triangles.is_empty() && mesh.lines.is_empty() && mesh.colors.is_empty() && mesh.normals.is_empty()) {
        return model;
    }
    let toward_eye = Camera { up: model.up, pitch: 0.6, ..Camera::new(1.0) }.axes().z_axis;
    let nearness = || mesh.positions.iter().map(|position| position.dot(toward_eye));
    let (far, near) = (nearness().fold(f32::MAX, f32::min), nearness().fold(f32::MIN, f32::max));
    let (back, front) = (Color::hex(0x4a4f66), default_material().diffuse.mix(Color::WHITE, 0.3));
    let color = |nearness: f32| front.mix(back, ((near - nearness) / (near - far)).max(0.0)).to_bytes();
    model.to_mut().mesh.colors = nearness().map(color).collect();
    model
}

/// Draws a look's background, and returns a colour that shows on it.
pub fn draw_background(canvas: &mut Canvas, look: &Look) -> Color {
    let brightness = match &look.background {
        Some(Background::Color(color)) => {
            canvas.background(*color);
            if color.a == 0.0 { 0.5 } else { color.to_vec3().dot(Vec3::new(0.3, 0.6, 0.1)) }
        }
        Some(Background::Picture(_, picture)) => {
            canvas.background_cover(picture);
            0.0
        }
        None => {
            canvas.background(SKY);
            0.0
        }
    };
    match brightness {
        ..0.5 => Color::hex(0xc4ccdb),
        0.5 => Color::hex(0x808794),
        _ => Color::hex(0x2b3140),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Renderer;

    #[test]
    fn a_stage_for_one_look_draws_as_one_that_keeps_its_mesh() {
        let suzanne = Model { origin: DVec3::splat(4096.5), up: Up::Z, ..Model::suzanne().unwrap() };
        let positions = suzanne.mesh.positions.clone();
        let cloud = Mesh { points: (0..positions.len() as u32).collect(), positions, ..Mesh::default() };
        for model in [suzanne, Model::new(cloud, Up::Y)] {
            for options in ["", "--style points", "--show flaws,grid", "--section x>0"] {
                let look = crate::cli::parse_job(&format!("torno {options}")).look;
                let [lean, whole] = [Stage::for_look(model.clone(), &look), Stage::new(model.clone())].map(|stage| {
                    let stage = stage.unwrap();
                    let frame = stage.picture(Canvas::new(320, 320), &look, &stage.camera(&look, 1.0).unwrap());
                    Renderer::default().render(&frame.unwrap()).unwrap()
                });
                assert!(lean.pixels() == whole.pixels(), "{options}");
            }
        }
    }
}
