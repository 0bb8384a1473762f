//! What the tests share. Everything that they load goes through `Model::check`.

use std::path::{Path, PathBuf};

use proptest::test_runner::{Config, RngSeed};
use torno::glam::{DVec3, Vec2, Vec3};
use torno::image::{Image, Texture, Wrap};
use torno::math::{Color, Up};
use torno::mesh::Mesh;
use torno::model::{Material, Model};
use torno::{Progress, Result, formats};

pub const TRIANGLE_OBJ: &str = "v 0 0 0\nv 2 0 0\nv 0 3 0\nf 1 2 3\n";
pub const TRIANGLE: [[f64; 3]; 3] = [[0., 0., 0.], [2., 0., 0.], [0., 3., 0.]];

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

fn checked(read: Result<Model>) -> Result<Model> {
    read.inspect(|model| model.check().unwrap())
}

pub fn try_load(name: &str, bytes: impl AsRef<[u8]>) -> Result<Model> {
    checked(formats::read_bytes(bytes.as_ref(), None, Path::new(name)))
}

#[track_caller]
pub fn load(name: &str, bytes: impl AsRef<[u8]>) -> Model {
    try_load(name, bytes).unwrap()
}

/// Reading must fail, with a message that holds the file's name and `cause`.
#[track_caller]
pub fn refused(name: &str, bytes: impl AsRef<[u8]>, cause: &str) {
    let message = try_load(name, bytes).map(drop).expect_err(cause).to_string();
    assert!(message.starts_with(name) && message.contains(cause), "`{message}` should say `{cause}`");
}

#[track_caller]
pub fn warns(model: &Model, of: &str) {
    assert!(model.warnings.iter().any(|warning| warning.contains(of)), "{:?} should say `{of}`", model.warnings);
}

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(files: &[(&str, &[u8])]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, bytes) in files {
            std::fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
            std::fs::write(folder.path(name), bytes).unwrap();
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Result<Model> {
        checked(formats::read(&self.path(name), None, &Progress::default()))
    }

    pub fn write(&self, model: &Model, name: &str) -> Result<()> {
        formats::write(model, &self.path(name), &Progress::default())
    }

    pub fn names(&self) -> Vec<String> {
        let entries = self.0.path().read_dir().unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

pub fn written(model: &Model, extension: &str) -> Vec<u8> {
    let (folder, name) = (Folder::with(&[]), format!("model.{extension}"));
    folder.write(model, &name).unwrap();
    std::fs::read(folder.path(&name)).unwrap()
}

/// The true position of each corner of each triangle.
pub fn corners(model: &Model) -> Vec<[f64; 3]> {
    at_corners(model, &model.mesh.positions).into_iter().map(|at| (model.origin + at.as_dvec3()).to_array()).collect()
}

pub fn at_corners<T: Copy>(model: &Model, attribute: &[T]) -> Vec<T> {
    model.mesh.triangles.as_flattened().iter().map(|&vertex| attribute[vertex as usize]).collect()
}

/// Each triangle's area along its normal.
pub fn areas(model: &Model) -> Vec<DVec3> {
    let area = |corners: &[[f64; 3]; 3]| {
        let [a, b, c] = corners.map(DVec3::from);
        (b - a).cross(c - a) / 2.0
    };
    corners(model).as_chunks().0.iter().map(area).collect()
}

pub fn face_colors(model: &Model) -> Vec<[u8; 4]> {
    model.face_materials.iter().map(|&material| model.materials[material as usize].diffuse.to_bytes()).collect()
}

pub fn picture() -> Image {
    Image::from_fn(2, 2, |x, y| [200 * x as u8, 200 * y as u8, 9, 255])
}

pub fn png(image: &Image) -> Vec<u8> {
    let mut bytes = Vec::new();
    image.write_png(&mut bytes).unwrap();
    bytes
}

/// Two triangles with a vertex of each kind of attribute. The first is half clear and red; the second is textured.
pub fn decorated() -> Model {
    let mut mesh = Mesh::new(vec![Vec3::ZERO, Vec3::X, Vec3::ONE, Vec3::Y], vec![[0, 1, 2], [0, 2, 3]]);
    mesh.normals = vec![Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X];
    mesh.uvs = vec![Vec2::new(0.25, 0.25), Vec2::new(0.75, 0.25), Vec2::new(0.75, 0.75), Vec2::new(0.25, 0.75)];
    let materials = vec![
        Material { name: "glass".into(), ..Material::colored(Color::from_bytes([200, 10, 30, 128])) },
        Material { texture: Some(Texture::new(picture(), [Wrap::Clamp; 2])), ..Material::default() },
    ];
    Model { materials, face_materials: vec![0, 1], ..Model::new(mesh, Up::Y) }
}

/// A rough sheet of `side` by `side` vertices, large enough from about 100 on to fill several chunks of a file.
pub fn sheet(side: u32) -> Model {
    let vertex = |i: u32| Vec3::new((i % side) as f32 * 0.37, (i / side) as f32 * -1.3, (i * 7 % 11) as f32 / 64.0);
    let cells = (0..side * (side - 1)).filter(|i| i % side + 1 < side);
    let triangles = cells.flat_map(|i| [[i, i + 1, i + side + 1], [i, i + side + 1, i + side]]).collect();
    Model::new(Mesh::new((0..side * side).map(vertex).collect(), triangles), Up::Y)
}
