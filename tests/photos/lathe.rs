use std::path::Path;

use image::RgbaImage;
use torno::glam::{DVec2, Vec3};
use torno::image::Image;
use torno::math::Up;
use torno::mesh::Mesh;
use torno::photo::profile;
use torno::shapes::{Lathe, Profile, cuboid};
use torno::{Color, Progress};

use crate::studio::{Studio, drawable, printable_volume};

const VASE: &str = "0.2 - 0.08 sin(7y) + 0.05y";
const BOWL: &str = "0.45 + 0.5 sqrt(max(y + 0.35, 0))";
const SKITTLE: &str = "max(0.25 - 0.35 (y + 0.5), sqrt(0.17^2 - (y - 0.33)^2))";

fn studio() -> Studio {
    Studio { size: [480, 640], span: 1.2, ..Studio::default() }
}

fn turned(formula: &str) -> (Profile, Mesh) {
    let rows = Profile::from_formula(formula, 1.0, 200, 0.0).unwrap().rows().to_vec();
    let profile = Profile::new(rows.iter().map(|&row| row + DVec2::Y / 2.0).collect()).unwrap();
    let mut model = Lathe::default().build(&profile).unwrap();
    model.stand_on(Up::Z);
    (profile, model.mesh)
}

fn read(studio: &Studio, picture: RgbaImage, masks: Option<&Path>) -> Result<Profile, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("pot.jpg");
    studio.save(picture, &path);
    profile(&path, 100.0, masks, &Progress::default()).map_err(|fault| fault.to_string())
}

/// The mean error in the radius of a profile 100 tall.
fn error(found: &Profile, truth: &Profile) -> f64 {
    let radius = |profile: &Profile, y: f64| {
        let above = profile.rows().partition_point(|row| row.y < y);
        let [a, b] = [profile.rows()[above - 1], profile.rows()[above]];
        a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y)
    };
    (0..100).map(|y| f64::from(y) + 0.5).map(|y| (radius(found, y) / 100.0 - radius(truth, y / 100.0)).abs()).sum()
}

#[track_caller]
fn assert_recovered(formula: &str, studio: Studio) {
    let (truth, mesh) = turned(formula);
    let found = read(&studio, studio.picture(&drawable(&mesh), 0.0), None).unwrap();
    assert!(error(&found, &truth) < 1.0, "{formula} is out by {}", error(&found, &truth));
    assert_eq!([found.rows()[0].y, found.rows().last().unwrap().y], [0.0, 100.0]);
    assert!(printable_volume(&Lathe::default().build(&found).unwrap()) > 0.0);
}

#[test]
fn perspective_roll_and_an_aim_off_centre_are_undone() {
    assert_recovered(VASE, studio());
    assert_recovered(VASE, Studio { elevation: 32.0, roll: -12.0, lens: (26, true), ..studio() });
    assert_recovered("0.35 (0.5 - y)", Studio { elevation: 10.0, lens: (70, true), ..studio() });
    assert_recovered("0.3", Studio { elevation: 0.0, ..studio() });
    assert_recovered(BOWL, Studio { size: [640, 480], span: 2.0, elevation: 12.0, ..studio() });
}

#[test]
fn a_lens_that_is_not_recorded_is_worked_out() {
    assert_recovered(VASE, Studio { lens: (28, false), ..studio() });
    assert_recovered("0.3", Studio { lens: (80, false), ..studio() });
}

#[test]
fn a_domed_top_closes_on_the_axis() {
    let studio = Studio { elevation: 25.0, ..studio() };
    assert_recovered(SKITTLE, studio.clone());
    let top = |formula| {
        let found = read(&studio, studio.picture(&drawable(&turned(formula).1), 0.0), None).unwrap();
        found.rows().last().unwrap().x
    };
    assert_eq!(top(SKITTLE), 0.0);
    assert!((top("0.3") - 30.0).abs() < 1.0, "a flat top has a radius of {}", top("0.3"));
}

#[test]
fn a_large_picture_stored_on_its_side_is_read_upright() {
    assert_recovered(VASE, Studio { size: [1500, 2000], sideways: true, ..studio() });
}

#[test]
fn black_on_white_white_on_dark_and_sharp_shadows_are_told_apart() {
    let [black, white] = [0.15, 0.9].map(Color::gray);
    assert_recovered(VASE, Studio { color: black, wall: white, table: white, ..studio() });
    assert_recovered(VASE, Studio { color: white, wall: Color::gray(0.05), table: Color::hex(0x301808), ..studio() });
    assert_recovered(VASE, Studio { shadow: true, ..studio() });
}

#[test]
fn transparency_is_the_mask_whatever_the_colours() {
    let (truth, mesh) = turned(VASE);
    let keyed = Studio { color: Color::RED, wall: Color::BLUE, table: Color::BLUE, ..studio() };
    let picture = keyed.picture(&drawable(&mesh), 0.0);
    let cut_out = Image::from_fn(480, 640, |x, y| [90, 90, 90, if picture[(x, y)][2] < 110 { 255 } else { 0 }]);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cut-out.png");
    cut_out.save(&path).unwrap();
    assert!(error(&profile(&path, 100.0, None, &Progress::default()).unwrap(), &truth) < 0.7);
}

#[test]
fn a_picture_that_will_not_do_is_named_with_the_reason_and_still_gets_its_mask() {
    let vase = turned(VASE).1;
    let mut jug = vase.clone();
    let mut handle = cuboid(Vec3::new(0.35, 0.05, 0.5));
    handle.positions.iter_mut().for_each(|corner| *corner += Vec3::new(0.3, 0.0, 0.5));
    jug.append(&handle);
    let cases = [
        (Studio { aim: Vec3::X * 3.0, ..studio() }, &vase, "no object"),
        (Studio { aim: Vec3::Z * 0.45, ..studio() }, &vase, "leaves the frame"),
        (Studio { aim: Vec3::X * 0.45, ..studio() }, &vase, "the frame"),
        (studio(), &jug, "not that of a round"),
        (
            Studio { elevation: 45.0, span: 9.0, table: Color::BLUE, wall: Color::BLUE, ..studio() },
            &turned("2.5 + 2y").1,
            "foot",
        ),
    ];
    for (studio, mesh, words) in cases {
        let masks = tempfile::tempdir().unwrap();
        let fault = read(&studio, studio.picture(&drawable(mesh), 0.0), Some(masks.path())).map(drop).expect_err(words);
        assert!(fault.contains("pot.jpg") && fault.contains(words), "{words}: {fault}");
        assert_eq!(Image::open(masks.path().join("pot.mask.png")).unwrap().height(), 640);
    }
    assert!(read(&studio(), RgbaImage::new(500, 3), None).unwrap_err().contains("too small"));
}

#[test]
fn blots_of_any_shape_give_a_profile_or_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("blot.png");
    for seed in 1..=24_u32 {
        let (width, height) = (64 + seed * 37 % 90, 64 + seed * 53 % 110);
        let is_inside = |x: u32, y: u32| {
            let from_middle = DVec2::new(f64::from(x) / f64::from(width), f64::from(y) / f64::from(height)) - 0.5;
            let stretched = from_middle * DVec2::new(f64::from(1 + seed % 4 * 5), f64::from(1 + seed % 3 * 8));
            stretched.length() < 0.3 + 0.19 * (stretched.to_angle() * f64::from(seed % 7)).sin()
        };
        Image::from_fn(width, height, |x, y| if is_inside(x, y) { [200, 0, 0, 255] } else { [255; 4] })
            .save(&path)
            .unwrap();
        match profile(&path, 10.0, None, &Progress::default()) {
            Ok(found) => assert!(found.rows().is_sorted_by_key(|row| row.y), "{seed}"),
            Err(fault) => assert!(fault.to_string().contains("blot.png"), "{seed}: {fault}"),
        }
    }
}
