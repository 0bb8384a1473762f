use std::path::Path;

use image::RgbaImage;
use tempfile::TempDir;
use torno::glam::Vec3;
use torno::math::Bounds;
use torno::mesh::Mesh;
use torno::photo::scan;
use torno::shapes::{cuboid, sphere};
use torno::{Color, Model, Progress};

use crate::studio::{Studio, drawable, printable_volume};

/// The centre and radius of each ball of a figure that is not its own mirror image.
const BALLS: [([f32; 3], f32); 5] = [
    ([0.0, 0.0, 0.33], 0.3),
    ([0.05, 0.0, 0.78], 0.22),
    ([0.38, 0.0, 0.3], 0.15),
    ([0.05, 0.28, 0.75], 0.12),
    ([-0.2, -0.25, 0.45], 0.13),
];
const PLINTH: Bounds = Bounds { min: Vec3::new(-0.25, -0.2, 0.0), max: Vec3::new(0.25, 0.2, 0.12) };
/// How far the figure stands from the axis of the turn.
const OFFSET: Vec3 = Vec3::new(-0.06, 0.04, 0.0);

fn moved(mut mesh: Mesh, by: Vec3) -> Mesh {
    mesh.positions.iter_mut().for_each(|position| *position += by);
    mesh
}

fn figure() -> Mesh {
    let mut mesh = moved(cuboid(PLINTH.size()), PLINTH.center());
    BALLS.iter().for_each(|&(centre, radius)| mesh.append(&moved(sphere(radius, 48), centre.into())));
    moved(mesh, OFFSET)
}

fn distance_to_figure(point: Vec3) -> f32 {
    let to_plinth = ((point - PLINTH.center()).abs() - PLINTH.size() / 2.0).max_element();
    BALLS.iter().map(|&(centre, radius)| point.distance(centre.into()) - radius).fold(to_plinth, f32::min)
}

fn even(count: usize, degrees: f32) -> Vec<f32> {
    (0..count).map(|i| degrees * i as f32 / count as f32).collect()
}

/// Photographs a turn, letting `spoil` change each picture by its number, from 1.
fn photograph(studio: &Studio, mesh: &Mesh, angles: &[f32], spoil: impl Fn(usize, &mut RgbaImage)) -> TempDir {
    let (folder, object) = (tempfile::tempdir().unwrap(), drawable(mesh));
    for (number, &degrees) in (1..).zip(angles) {
        let mut picture = studio.picture(&object, degrees);
        spoil(number, &mut picture);
        studio.save(picture, &folder.path().join(format!("IMG_{number}.JPG")));
    }
    folder
}

fn scanned(folder: &Path) -> Result<Model, String> {
    scan(folder, 50.0, None, &Progress::default()).map_err(|fault| fault.to_string())
}

/// Scans the figure, and checks the solid's surface against the figure's as it stood in the first picture.
#[track_caller]
fn assert_recovered(folder: &TempDir) -> Model {
    let model = scanned(folder.path()).unwrap();
    printable_volume(&model);
    let [low, high] = model.bounds();
    assert!(low.z == 0.0 && (high.z - 50.0).abs() < 1e-4);
    let middle = (figure().bounds().center() - OFFSET).with_z(0.0);
    let errors = model.mesh.positions.iter().map(|&at| distance_to_figure(at / 50.0 + middle).abs());
    let mean = errors.sum::<f32>() / model.mesh.positions.len() as f32;
    assert!(mean < 0.015, "the surface is out by {mean} of the height");
    model
}

#[test]
fn a_turn_either_way_gives_the_figure_and_not_its_mirror_image() {
    let model = assert_recovered(&photograph(&Studio::default(), &figure(), &even(20, 360.0), |_, _| {}));
    assert!(model.warnings.is_empty() && model.files.len() == 20);
    let clay = model.mesh.colors.iter().filter(|&&[r, g, b, a]| r > g && g > b && a == 255).count();
    assert!(clay > model.mesh.positions.len() * 99 / 100, "only {clay} vertices have the object's colour");
    let on_floor =
        model.mesh.triangles.iter().map(|&t| model.mesh.corners(t)).filter(|t| t.iter().all(|at| at.z == 0.0));
    let base: f32 = on_floor.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
    assert!((400.0..600.0).contains(&base), "the base has {base} of its 500 square millimetres");

    let other = Studio { lens: (60, false), elevation: 30.0, roll: -7.0, sideways: true, ..Studio::default() };
    assert_recovered(&photograph(&other, &figure(), &even(12, -360.0), |_, _| {}));
}

#[test]
fn a_level_camera_tells_the_direction_by_perspective() {
    let level = Studio { elevation: 0.0, lens: (30, true), ..Studio::default() };
    assert_recovered(&photograph(&level, &figure(), &even(14, -360.0), |_, _| {}));
}

#[test]
fn a_turn_by_hand_may_be_uneven_and_end_where_it_began() {
    let angles = [0., 14., 37., 52., 61., 90., 118., 131., 160., 171., 203., 236., 250., 262., 291., 324., 339., 360.];
    assert_recovered(&photograph(&Studio::default(), &figure(), &angles, |_, _| {}));
}

#[test]
fn sharp_shadows_are_not_taken_for_the_object() {
    let studio = Studio { shadow: true, span: 1.8, ..Studio::default() };
    assert_recovered(&photograph(&studio, &figure(), &even(16, 360.0), |_, _| {}));
}

#[test]
fn a_flat_top_gets_no_roof() {
    let size = Vec3::new(0.9, 0.6, 1.0);
    let studio = Studio { elevation: 28.0, span: 2.0, color: Color::hex(0x30a040), ..Studio::default() };
    let folder = photograph(&studio, &moved(cuboid(size), Vec3::Z / 2.0), &even(24, 360.0), |_, _| {});
    let share = printable_volume(&scanned(folder.path()).unwrap()) / f64::from((size * 50.0).element_product());
    assert!((0.95..1.12).contains(&share), "{share}");
}

#[test]
fn one_bad_silhouette_is_left_out_by_name() {
    let behead = |number: usize, picture: &mut RgbaImage| {
        for (x, y) in (0..130).flat_map(|y| (1..400).map(move |x| (x, y))).filter(|_| number == 7) {
            picture[(x, y)] = picture[(0, y)];
        }
    };
    let model = assert_recovered(&photograph(&Studio::default(), &figure(), &even(16, 360.0), behead));
    assert!(model.warnings.len() == 1 && model.warnings[0].contains("IMG_7.JPG"), "{:?}", model.warnings);
}

#[test]
fn pictures_that_are_not_one_turn_are_refused() {
    let shuffled: Vec<f32> = (0..12).map(|i| (i * i * i % 13 * 37 + i * 101) as f32).collect();
    let cases = [
        (even(12, 0.0), "never changes"),
        (even(12, 170.0), "turn"),
        (shuffled, "do not agree"),
        (even(11, 360.0), "11 pictures"),
    ];
    for (angles, words) in cases {
        let folder = photograph(&Studio::default(), &figure(), &angles, |_, _| {});
        let fault = scanned(folder.path()).map(drop).expect_err(words);
        assert!(fault.contains(words), "{words}: {fault}");
    }
}

#[test]
fn the_picture_at_fault_is_named_and_masks_beside_the_pictures_do_no_harm() {
    let (studio, object) = (Studio::default(), drawable(&figure()));
    let folder = photograph(&studio, &figure(), &even(12, 360.0), |_, _| {});
    let fifth = folder.path().join("IMG_5.JPG");
    std::fs::write(folder.path().join("._IMG_1.JPG"), "left by a file manager").unwrap();
    let cases = [
        (Studio { aim: Vec3::X * 9.0, ..studio.clone() }, "no object"),
        (Studio { aim: Vec3::Z * 0.6, ..studio.clone() }, "leaves the frame"),
        (Studio { size: [200, 150], ..studio.clone() }, "is 200x150"),
        (Studio { lens: (50, true), ..studio.clone() }, "50 mm"),
    ];
    for (odd, words) in cases {
        odd.save(odd.picture(&object, 120.0), &fifth);
        let fault = scan(folder.path(), 50.0, Some(folder.path()), &Progress::default()).map(drop).expect_err(words);
        assert!(fault.to_string().contains("IMG_5.JPG: ") && fault.to_string().contains(words), "{words}: {fault}");
    }
    assert!(folder.path().join("IMG_12.mask.png").exists());
    studio.save(studio.picture(&object, 120.0), &fifth);
    assert_eq!(assert_recovered(&folder).files.len(), 12);
}
