//! The canvas's calls, judged by what they record.

use torno::glam::{Vec2, Vec3, vec2};
use torno::image::{Image, Texture, Wrap};
use torno::model::report::Report;
use torno::{Canvas, Color, Input, Mode, Progress, Renderer, Sketch, Style, formats};

use crate::{assert_pixel, frame};

fn outline(mode: Mode, style: Style, corners: &[[f32; 2]]) -> Report {
    let frame = frame(9, 9, |canvas| {
        let mut shape = canvas.style(style).begin(mode);
        corners.iter().for_each(|&[x, y]| _ = shape.vertex(x, y, 0.0));
    });
    Report::of(&frame.to_model())
}

#[test]
fn each_mode_makes_the_shapes_that_opengl_does() {
    let ladder = [[0., 1.], [0., 0.], [1., 1.], [1., 0.], [2., 1.], [2., 0.]];
    let ring = [[0., 0.], [1., 0.], [2., 0.5], [2., 1.], [1., 1.], [0., 1.]];
    for (mode, corners, wanted) in [
        (Mode::Points, &ladder[..], (6, 0, 0, 0.0)),
        (Mode::Lines, &ladder, (0, 3, 0, 0.0)),
        (Mode::LineStrip, &ladder, (0, 5, 0, 0.0)),
        (Mode::LineLoop, &ladder, (0, 6, 0, 0.0)),
        (Mode::Triangles, &ladder, (0, 0, 2, 1.0)),
        (Mode::TriangleStrip, &ladder, (0, 0, 4, 2.0)),
        (Mode::QuadStrip, &ladder, (0, 0, 4, 2.0)),
        (Mode::TriangleFan, &ring, (0, 0, 4, 1.75)),
        (Mode::Quads, &ring[..4], (0, 0, 2, 0.75)),
        (Mode::Polygon, &ring, (0, 0, 4, 1.75)),
    ] {
        let report = outline(mode, Style::Solid, corners);
        assert_eq!(
            ((report.points, report.lines, report.triangles, report.area), report.flipped_faces),
            (wanted, 0),
            "{mode:?}"
        );
    }
    assert_eq!(outline(Mode::Polygon, Style::Wire, &ring).lines, 6);
}

#[test]
fn concave_and_crossing_polygons_fill_just_their_insides() {
    let notched = [[0., 0.], [3., 0.], [3., 2.], [2., 2.], [2., 1.], [1., 1.], [1., 2.], [0., 2.]];
    assert_eq!(outline(Mode::Polygon, Style::Solid, &notched).area, 5.0);
    assert_eq!(outline(Mode::Polygon, Style::Solid, &[[0., 0.], [2., 2.], [2., 0.], [0., 2.]]).area, 2.0);
    let pentagram = frame(100, 100, |canvas| {
        let mut star = canvas.lighting(false).color(Color::RED).begin(Mode::Polygon);
        (0..5).for_each(|i| _ = star.at((Vec2::from_angle((90.0 + 144.0 * i as f32).to_radians()) * 45.0).extend(0.0)));
    });
    assert_pixel(&pentagram, 50, 20, Color::RED);
    assert_pixel(&pentagram, 50, 50, Color::BLACK);
}

#[test]
fn misuse_is_an_error_that_names_it() {
    type Misuse = fn(&mut Canvas);
    let cases: [(Misuse, &str); 7] = [
        (|canvas| _ = canvas.push().pop().pop(), "popped"),
        (|canvas| _ = canvas.push().scoped(|canvas| _ = canvas.pop()), "popped"),
        (|canvas| _ = canvas.begin(Mode::Triangles).vertex(0.0, 0.0, 0.0), "Triangles"),
        (|canvas| _ = canvas.point([f32::NAN; 3]), "finite"),
        (|canvas| _ = canvas.perspective(90.0, 45.0), "half angles"),
        (|canvas| _ = canvas.ortho(0.0, 0.0, 0.0, 1.0), "no space"),
        (|canvas| _ = canvas.look_at(Vec3::Y, Vec3::ZERO, Vec3::Y), "`up`"),
    ];
    for (misuse, says) in cases {
        let mut canvas = Canvas::new(9, 9);
        misuse(&mut canvas);
        assert!(canvas.finish().unwrap_err().to_string().contains(says), "{says}");
    }
    assert!(Canvas::new(0, 9).finish().is_err() && Canvas::new(9, 16385).finish().is_err());
}

#[test]
fn extreme_numbers_draw_without_a_panic() {
    let values = [0.0, -1.0, 1e-30, 1e30, f32::MAX, f32::INFINITY, f32::NAN];
    let mut drawn = 0;
    for (a, b) in values.iter().flat_map(|&a| values.map(|b| (a, b))) {
        let mut canvas = Canvas::new(150, 70);
        canvas.font(a, Default::default()).text(b, 5.0, "text").line_width(a).point_size(b).lift(a).style(Style::Edges);
        canvas
            .field_of_view(60.0)
            .translate(0.0, 0.0, -3.0)
            .cuboid(a, b, 1.0)
            .scale(b, 1.0, a)
            .sphere(1.0)
            .point([0.0; 3]);
        canvas.viewport(a, b, b, a).background(Color::gray(a)).sphere(9.0);
        drawn += canvas.finish().map_or(0, |frame| Renderer::default().render(&frame).unwrap().width());
    }
    assert!(drawn > 0);
}

#[test]
fn projections_take_the_tutorial_s_arguments() {
    let mut canvas = Canvas::new(400, 300);
    canvas.viewport(100.0, 50.0, 200.0, 100.0).ortho(-1.0, 5.0, 4.0, 2.0);
    assert!(canvas.project([-1.0, 5.0, 0.0]).unwrap().abs_diff_eq(vec2(100.0, 50.0), 1e-3));
    assert!(canvas.project([3.0, 3.0, -7.0]).unwrap().abs_diff_eq(vec2(300.0, 150.0), 1e-3));
    canvas.perspective(45.0, 30.0);
    assert!(canvas.project([2.0, 2.0 * 30f32.to_radians().tan(), -2.0]).unwrap().abs_diff_eq(vec2(300.0, 50.0), 1e-3));
    assert_eq!(canvas.project([0.0, 0.0, 1.0]), None);
}

#[test]
fn a_viewport_clips_its_drawing_and_has_its_picture_at_its_top_left() {
    let picture = Texture::new(Image::from_fn(5, 50, |_, _| [0, 255, 0, 255]), [Wrap::Clamp; 2]);
    let frame = frame(40, 40, |canvas| {
        canvas.viewport(11.0, 9.0, 18.0, 20.0).background(Color::BLUE).background_picture(&picture);
        canvas.lighting(false).color(Color::RED).cuboid(99.0, 4.0, 4.0);
    });
    let wanted = [(10, 19, Color::BLACK), (11, 19, Color::RED), (28, 19, Color::RED), (29, 19, Color::BLACK)];
    let behind = [(11, 9, Color::GREEN), (16, 9, Color::BLUE), (11, 28, Color::GREEN), (11, 29, Color::BLACK)];
    wanted.into_iter().chain(behind).for_each(|(x, y, color)| assert_pixel(&frame, x, y, color));
}

#[test]
fn clearing_forgets_shapes_and_matrices_but_not_the_background() {
    let frame = frame(20, 20, |canvas| {
        canvas
            .background(Color::BLUE)
            .lighting(false)
            .cuboid(99.0, 99.0, 99.0)
            .translate(50.0, 0.0, 0.0)
            .text(0.0, 0.0, "gone");
        canvas.clear().color(Color::RED).cuboid(4.0, 4.0, 4.0);
    });
    assert_eq!(frame.batches(), 1);
    assert_pixel(&frame, 2, 2, Color::BLUE);
    assert_pixel(&frame, 10, 10, Color::RED);
}

#[test]
fn a_hundred_thousand_boxes_filled_and_framed_are_two_batches() {
    let frame = frame(9, 9, |canvas| {
        for i in 0..100_000 {
            canvas
                .color(Color::gray(i as f32 / 1e5))
                .style([Style::Solid, Style::Wire][i % 2])
                .rotate_y(0.1)
                .cuboid(1.0, 2.0, 3.0);
        }
    });
    assert_eq!(frame.batches(), 2);
}

#[test]
fn one_piece_of_drawing_code_gives_a_picture_a_gif_and_a_solid() {
    let folder = tempfile::tempdir().unwrap();
    let draw = |canvas: &mut Canvas, input: &Input| {
        canvas.field_of_view(40.0).look_at([0.0, 2.0, 9.0], Vec3::ZERO, Vec3::Y).text(0.0, 0.0, "a box");
        canvas.color(Color::RED).rotate_y(5.0 * input.time()).scale(-1.0, 1.0, 1.0).cuboid(1.0, 2.0, 3.0);
    };
    let [png, gif, stl] = ["a.png", "a.gif", "a.stl"].map(|name| folder.path().join(name));
    [&png, &gif, &stl].iter().for_each(|path| Sketch::new("").size(80, 60).frames(7).save(path, draw).unwrap());

    let picture = Image::open(png).unwrap();
    let mut decoder = gif::DecodeOptions::new();
    decoder.set_color_output(gif::ColorOutput::RGBA);
    let frames: Vec<_> =
        decoder.read_info(std::fs::File::open(gif).unwrap()).unwrap().into_iter().map(Result::unwrap).collect();
    let first = frames[0].buffer.iter().zip(picture.pixels().as_flattened());
    assert!(
        frames.len() == 7
            && frames[0].buffer != frames[3].buffer
            && first.map(|(a, b)| a.abs_diff(*b)).max() < Some(24)
    );

    let solid = Report::of(&formats::read(&stl, None, &Progress::default()).unwrap());
    assert!(
        solid.printable && Vec3::from(solid.size.map(|side| side as f32)).abs_diff_eq(Vec3::new(1.0, 3.0, 2.0), 1e-5)
    );
}

#[test]
fn a_camera_set_in_a_scope_does_not_move_what_is_saved_after_it() {
    let mut canvas = torno::Canvas::new(9, 9);
    canvas.scoped(|canvas| _ = canvas.camera(&torno::Camera::new(5.0))).cuboid(2.0, 4.0, 6.0);
    assert!(canvas.finish().unwrap().to_model().bounds()[1].abs_diff_eq([1.0, 2.0, 3.0].into(), 1e-5));
}

#[test]
fn the_plain_solids_have_their_volumes_and_an_arrow_reaches_its_point() {
    use torno::shapes::{cone, cylinder, torus};
    let pi = std::f64::consts::PI;
    for (mesh, volume) in
        [(cylinder(2.0, 3.0, 200), 12.0 * pi), (cone(2.0, 3.0, 200), 4.0 * pi), (torus(3.0, 1.0, 200), 6.0 * pi * pi)]
    {
        let report = torno::model::report::Report::of(&torno::Model::new(mesh, Default::default()));
        assert!(report.printable && (report.volume.unwrap() / volume - 1.0).abs() < 2e-3, "{report}");
    }
    for size in [0.0, -1.0, f32::NAN, 5.0] {
        [cylinder(size, 1.0, 0), cone(1.0, size, 9), torus(1.0, size, 9)].iter().for_each(|mesh| mesh.check().unwrap());
    }
    let arrow = frame(9, 9, |canvas| _ = canvas.arrow([1.0, 0.0, 0.0], [-4.0, 0.0, 0.0], 0.1)).to_model();
    assert!(
        arrow.bounds()[0].abs_diff_eq([-4.0, -0.28, -0.28].into(), 1e-4) && (arrow.bounds()[1].x - 1.0).abs() < 1e-5
    );
}

#[test]
fn text_has_signs_of_mathematics_and_keeps_its_colour_under_a_dark_material() {
    let written = |text: &str| {
        let frame = frame(30, 30, |canvas| {
            _ = canvas.color(Color::WHITE).material(&torno::Material::BLACK).text(4.0, 4.0, text)
        });
        torno::Renderer::default().render(&frame).unwrap()
    };
    assert!(written("→").pixels().iter().any(|pixel| pixel[0] > 150));
    assert!(["→", "∠", "⋅"].iter().all(|sign| written(sign) != written("\u{10ffff}")));
}

#[test]
fn a_light_that_opengl_would_refuse_is_an_error() {
    let spot = |cutoff| torno::Light::spot([0.0; 3], [1.0; 3], cutoff).focused(2.0);
    let is_taken = |light| {
        let mut canvas = torno::Canvas::new(9, 9);
        canvas.add_light(light);
        canvas.finish().is_ok()
    };
    let lights = [spot(90.0), spot(180.0), spot(120.0), spot(9.0).attenuated(0.0, 0.0, 0.0)];
    assert_eq!(lights.map(is_taken), [true, true, false, false]);
    let exponents = [0.0, 128.0, 128.5, -1.0, f32::NAN];
    assert_eq!(exponents.map(|exponent| is_taken(spot(9.0).focused(exponent))), [true, true, false, false, false]);
}
