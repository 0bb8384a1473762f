use torno::glam::{DVec3, Vec2};
use torno::image::Image;
use torno::photo::Relief;
use torno::{Model, Progress, Result};

use crate::studio::printable_volume;

const PLATE: Relief = Relief { width: 60.0, depth: [1.0, 3.0], invert: false };

fn build(relief: &Relief, picture: &Image) -> Result<Model> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("picture.png");
    picture.save(&path).unwrap();
    relief.build(&path, &Progress::default())
}

#[test]
fn white_is_thin_and_black_thick_with_the_top_at_plus_y() {
    let quarters = [[255; 4], [0, 0, 0, 255], [51, 51, 51, 255], [0; 4]];
    let picture = Image::from_fn(90, 60, |x, y| quarters[(x / 45 + y / 30 * 2) as usize]);
    for (invert, wanted) in [(false, [1.0, 3.0, 2.6, 1.0]), (true, [3.0, 1.0, 1.4, 1.0])] {
        let model = build(&Relief { invert, ..PLATE }, &picture).unwrap();
        assert_eq!(model.bounds(), [DVec3::new(-30.0, -20.0, 0.0), DVec3::new(30.0, 20.0, 3.0)]);
        for (place, wanted) in [[-15.0, 10.0], [15.0, 10.0], [-15.0, -10.0], [15.0, -10.0]].into_iter().zip(wanted) {
            let above = model.mesh.positions.iter().find(|at| at.truncate().distance(Vec2::from(place)) < 1.0);
            assert!((above.unwrap().z - wanted).abs() < 1e-4, "{place:?}");
        }
        assert!((printable_volume(&model) / 600.0 - f64::from(wanted.iter().sum::<f32>())).abs() < 1e-2);
    }
}

#[test]
fn fine_detail_is_averaged_and_the_smallest_picture_works() {
    let stripes = Image::from_fn(1920, 8, |x, _| if x % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] });
    let model = build(&PLATE, &stripes).unwrap();
    assert!(model.mesh.positions.iter().all(|at| at.z == 0.0 || (at.z - 2.0).abs() < 0.01));
    let dot = build(&PLATE, &Image::from_fn(1, 1, |_, _| [255; 4])).unwrap();
    assert!((printable_volume(&dot) - 3600.0).abs() < 1e-6);
}

#[test]
fn sizes_that_make_no_plate_are_refused() {
    let picture = Image::from_fn(4, 4, |_, _| [255; 4]);
    let cases =
        [([0.0, 2.0], 60.0, "least depth"), ([3.0, 1.0], 60.0, "lesser depth first"), ([1.0, 2.0], -5.0, "width")];
    for (depth, width, words) in cases {
        assert!(build(&Relief { depth, width, ..PLATE }, &picture).unwrap_err().to_string().contains(words));
    }
}
