//! A table, a wall, a lamp and a camera.

use std::fs::File;
use std::path::Path;

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageEncoder, RgbaImage};
use torno::glam::{Affine3A, Vec2, Vec3};
use torno::mesh::Mesh;
use torno::model::report::Report;
use torno::{Backend, Canvas, Color, Drawable, Mode, Model, Renderer, Samples};

const CLAY: Color = Color::rgb(0.85, 0.4, 0.2);

/// The object is z-up, one unit tall, and stands on the origin.
#[derive(Clone)]
pub struct Studio {
    pub size: [u32; 2],
    /// The focal length for 35 mm film, and whether the file records it.
    pub lens: (u16, bool),
    /// Degrees that the camera is above the object's middle, and that it leans.
    pub elevation: f32,
    pub roll: f32,
    /// How many units fit across the picture's shorter side.
    pub span: f32,
    /// How far from the object's middle the camera is aimed.
    pub aim: Vec3,
    pub color: Color,
    pub wall: Color,
    pub table: Color,
    /// Whether the object throws a sharp shadow.
    pub shadow: bool,
    /// Whether the file is stored on its side, with a tag that says so.
    pub sideways: bool,
}

impl Default for Studio {
    fn default() -> Self {
        Self {
            size: [400, 300],
            lens: (40, true),
            elevation: 18.0,
            roll: 3.0,
            span: 1.6,
            aim: Vec3::new(0.1, 0.0, -0.03),
            color: CLAY,
            wall: Color::rgb(0.55, 0.65, 0.75),
            table: Color::gray(0.7),
            shadow: false,
            sideways: false,
        }
    }
}

impl Studio {
    /// The object turned anticlockwise by `degrees`, with darker corners and some noise.
    pub fn picture(&self, object: &Drawable, degrees: f32) -> RgbaImage {
        let size = Vec2::from(self.size.map(|side| side as f32));
        let focal = f32::from(self.lens.0) / 43.267 * size.length();
        let (middle, away) = (Vec3::Z / 2.0, Vec2::from_angle(self.elevation.to_radians()));
        let eye = middle + Vec3::new(0.0, -away.x, away.y) * self.span * focal / size.min_element();
        let mut canvas = Canvas::new(self.size[0], self.size[1]);
        canvas.background(self.wall).field_of_view(2.0 * (size.y / 2.0 / focal).atan().to_degrees());
        canvas.look_at(eye, middle + self.aim, Vec3::new(self.roll.to_radians().tan(), 0.0, 1.0));
        canvas.lighting(false).color(self.table);
        let mut table = canvas.begin(Mode::Polygon);
        table.vertex(-9.0, -9.0, -0.002).vertex(9.0, -9.0, -0.002).vertex(9.0, 1.5, -0.002).vertex(-9.0, 1.5, -0.002);
        drop(table);
        if self.shadow {
            let flattened =
                Affine3A::from_cols_array_2d(&[[1., 0., 0.], [0., 1., 0.], [0.4, 0.3, 1e-3], [0., 0., -1e-3]]);
            canvas.push().multiply(flattened).rotate_z(degrees.to_radians());
            canvas.color((self.table.to_vec3() * 0.55).into()).draw(object).pop();
        }
        canvas.lighting(true).color(self.color).rotate_z(degrees.to_radians()).draw(object);
        let clean = Renderer::new(Backend::Cpu, Samples::default()).unwrap().render(&canvas.finish().unwrap()).unwrap();
        RgbaImage::from_fn(self.size[0], self.size[1], |x, y| {
            let light = 1.0 - (Vec2::new(x as f32, y as f32) - size / 2.0).length_squared() / size.length_squared();
            let noise = ((x * 7919 + y * 104_729 + degrees.abs() as u32).wrapping_pow(3) >> 13) % 5;
            let [r, g, b, a] = clean.pixel(x, y);
            let [r, g, b] = [r, g, b].map(|channel| (f32::from(channel) * light + noise as f32) as u8);
            [r, g, b, a].into()
        })
    }

    /// Saves a picture as a camera would.
    pub fn save(&self, picture: RgbaImage, path: &Path) {
        let entry = |tag: u16, kind: u16, value: u32| {
            [&tag.to_le_bytes()[..], &kind.to_le_bytes(), &1_u32.to_le_bytes(), &value.to_le_bytes()].concat()
        };
        let (orientation, lens) = (if self.sideways { 6 } else { 1 }, if self.lens.1 { self.lens.0 } else { 0 });
        let (first, pointer, second) =
            (entry(0x112, 3, orientation), entry(0x8769, 4, 38), entry(0xa405, 3, lens.into()));
        let exif = [&b"II*\0\x08\0\0\0\x02\0"[..], &first, &pointer, b"\0\0\0\0\x01\0", &second, &[0; 4]].concat();
        let mut file = std::io::BufWriter::new(File::create(path).unwrap());
        let mut encoder = JpegEncoder::new_with_quality(&mut file, 90);
        encoder.set_exif_metadata(exif).unwrap();
        let picture = DynamicImage::from(picture);
        let stored = if self.sideways { picture.rotate270() } else { picture };
        stored.into_rgb8().write_with_encoder(encoder).unwrap();
    }
}

pub fn drawable(mesh: &Mesh) -> Drawable {
    Drawable::from_mesh(mesh).unwrap()
}

/// The volume of a model, which must be one printable piece.
#[track_caller]
pub fn printable_volume(model: &Model) -> f64 {
    model.check().unwrap();
    let report = Report::of(model);
    assert!(report.printable && report.parts == 1, "{report:?}");
    report.volume.unwrap()
}
