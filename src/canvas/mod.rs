//! An immediate-mode canvas in the manner of OpenGL, which records a [`Frame`].

mod batch;
mod crossing;
mod draw;
mod pen;
mod shape;
mod text;
mod view;

use batch::Batches;
use glam::{Affine3A, UVec2, Vec2, Vec3};
use pen::Pen;
pub use pen::{Shading, Style};
pub use shape::{Mode, Shape};
pub use text::Align;
pub(crate) use view::pixel_projection;

use crate::frame::{Frame, View};
use crate::image::MAX_SIDE;
use crate::math::{Color, MatrixStack, Projection, Rect};
use crate::{Error, Result};

/// Records what to draw, call by call. Most calls return the canvas, so that they chain.
///
/// It starts with a dark background, a light grey colour, a white headlight, and a parallel projection in which a unit
/// is a pixel and the origin is in the middle. A call that is misused does nothing, and [`finish`](Self::finish)
/// returns the first such error.
///
/// ```
/// use torno::{Canvas, Color, Renderer};
///
/// let mut canvas = Canvas::new(320, 240);
/// canvas.perspective(26.0, 20.0).translate(0.0, 0.0, -5.0).rotate_x(0.5).rotate_y(0.7);
/// canvas.color(Color::ORANGE).cuboid(2.0, 1.0, 1.0);
/// let picture = Renderer::default().render(&canvas.finish()?)?;
/// assert_ne!(picture.pixel(160, 120), picture.pixel(0, 0));
/// # Ok::<(), torno::Error>(())
/// ```
pub struct Canvas {
    size: UVec2,
    /// The screen's pixels to each of the canvas's.
    density: f32,
    finished: Vec<View>,
    /// In the screen's pixels. It may reach outside the frame.
    viewport: Rect,
    projection: Option<Projection>,
    batches: Batches,
    captions: Batches,
    eye_from_world: Affine3A,
    world_from_eye: Affine3A,
    stack: MatrixStack,
    pen: Pen,
    scratch: shape::Scratch,
    misuse: Option<Error>,
}

impl Canvas {
    /// The background that a canvas starts with.
    pub const BACKGROUND: Color = Color::hex(0x1d2027);

    /// A canvas this many pixels across and down.
    pub fn new(width: u32, height: u32) -> Self {
        Self::with_density(width, height, 1.0)
    }

    /// A canvas on a dense screen, where each pixel that its calls name is `density` real ones across.
    pub fn with_density(width: u32, height: u32, density: f32) -> Self {
        let size = UVec2::new(width, height);
        let mut canvas = Self {
            size,
            density,
            finished: Vec::new(),
            viewport: Rect::of_size(size),
            projection: None,
            batches: Batches::default(),
            captions: Batches::default(),
            eye_from_world: Affine3A::IDENTITY,
            world_from_eye: Affine3A::IDENTITY,
            stack: MatrixStack::default(),
            pen: Pen::default(),
            scratch: Default::default(),
            misuse: None,
        };
        if size.min_element() == 0 || size.max_element() > MAX_SIDE {
            canvas.misused(format!("the size must be from 1x1 to {MAX_SIDE}x{MAX_SIDE}, not {width}x{height}"));
        }
        canvas.background(Self::BACKGROUND);
        canvas
    }

    /// Its width and height.
    pub fn size(&self) -> Vec2 {
        self.size.as_vec2() / self.density
    }

    /// Forgets everything drawn, backgrounds apart, and resets the matrix stack.
    pub fn clear(&mut self) -> &mut Self {
        self.finished.retain(View::is_background);
        (self.batches, self.captions, self.stack) = Default::default();
        self
    }

    /// Ends the recording.
    pub fn finish(mut self) -> Result<Frame> {
        self.end_view();
        let captions = std::mem::take(&mut self.captions);
        self.add_view(Rect::of_size(self.size), pixel_projection(Rect::of_size(self.size)), captions);
        self.misuse.map_or(Ok(Frame { size: self.size, views: self.finished }), Err)
    }

    fn misused(&mut self, cause: impl ToString) -> &mut Self {
        self.misuse.get_or_insert_with(|| Error::invalid(cause));
        self
    }

    fn eye_from_model(&self) -> Affine3A {
        self.eye_from_world * self.stack.top()
    }
}

/// The matrix stack. Angles are in radians, turns are right-handed, and the transform named last acts first.
impl Canvas {
    /// Saves the current matrix.
    pub fn push(&mut self) -> &mut Self {
        self.stack.push();
        self
    }

    /// Brings back the matrix saved last.
    pub fn pop(&mut self) -> &mut Self {
        match self.stack.pop() {
            Ok(()) => self,
            Err(error) => self.misused(error),
        }
    }

    /// Runs `draw`, and then puts back the matrix, colour, material, style and lights as they were.
    ///
    /// ```
    /// # let mut canvas = torno::Canvas::new(99, 99);
    /// canvas.scoped(|canvas| {
    ///     canvas.translate(20.0, 0.0, 0.0).sphere(10.0);
    /// });
    /// assert_eq!(canvas.matrix(), torno::glam::Affine3A::IDENTITY);
    /// ```
    pub fn scoped(&mut self, draw: impl FnOnce(&mut Self)) -> &mut Self {
        // A stack of its own, so that no pop inside can reach what was saved outside.
        let mut inner = MatrixStack::default();
        inner.load(self.stack.top());
        let (outer, pen) = (std::mem::replace(&mut self.stack, inner), self.pen.clone());
        draw(self);
        (self.stack, self.pen) = (outer, pen);
        self
    }

    /// The current matrix, from the model to the world.
    pub fn matrix(&self) -> Affine3A {
        self.stack.top()
    }

    /// Replaces the current matrix.
    pub fn load(&mut self, matrix: Affine3A) -> &mut Self {
        self.stack.load(matrix);
        self
    }

    /// Undoes every transform. The camera stays.
    pub fn identity(&mut self) -> &mut Self {
        self.load(Affine3A::IDENTITY)
    }

    /// Multiplies the current matrix by another.
    pub fn multiply(&mut self, matrix: Affine3A) -> &mut Self {
        self.stack.multiply(matrix);
        self
    }

    /// Moves what follows.
    pub fn translate(&mut self, x: f32, y: f32, z: f32) -> &mut Self {
        self.stack.translate(Vec3::new(x, y, z));
        self
    }

    /// Stretches what follows. A mirrored solid is still lit on its outside.
    pub fn scale(&mut self, x: f32, y: f32, z: f32) -> &mut Self {
        self.stack.scale(Vec3::new(x, y, z));
        self
    }

    /// Turns what follows about the x axis.
    pub fn rotate_x(&mut self, radians: f32) -> &mut Self {
        self.rotate(radians, Vec3::X)
    }

    /// Turns what follows about the y axis.
    pub fn rotate_y(&mut self, radians: f32) -> &mut Self {
        self.rotate(radians, Vec3::Y)
    }

    /// Turns what follows about the z axis.
    pub fn rotate_z(&mut self, radians: f32) -> &mut Self {
        self.rotate(radians, Vec3::Z)
    }

    /// Turns what follows about any axis through the origin.
    pub fn rotate(&mut self, radians: f32, axis: impl Into<Vec3>) -> &mut Self {
        self.rotate_about(radians, axis, Vec3::ZERO)
    }

    /// Turns what follows about any axis through any point.
    pub fn rotate_about(&mut self, radians: f32, axis: impl Into<Vec3>, center: impl Into<Vec3>) -> &mut Self {
        self.stack.rotate(radians, axis.into(), center.into());
        self
    }
}
