//! The rules of rasterising, on both back ends.

use torno::glam::{Vec2, Vec3, vec2};
use torno::image::{Image, Texture, Wrap};
use torno::{Canvas, Color, Mode, Samples};

use crate::{assert_pixel, frame, on_both, random};

/// Unlit, with a unit a pixel, y down and the origin at the top left.
fn flat(canvas: &mut Canvas) -> &mut Canvas {
    let size = canvas.size();
    canvas.lighting(false).color(Color::WHITE).ortho(0.0, 0.0, size.x, -size.y)
}

fn rectangle(canvas: &mut Canvas, min: Vec2, max: Vec2, z: f32) {
    canvas
        .begin(Mode::Quads)
        .uv(0.0, 0.0)
        .at(min.extend(z))
        .uv(1.0, 0.0)
        .vertex(max.x, min.y, z)
        .uv(1.0, 1.0)
        .at(max.extend(z))
        .uv(0.0, 1.0)
        .vertex(min.x, max.y, z);
}

#[test]
fn an_edge_through_pixel_centres_keeps_the_top_and_left_ones() {
    let frame = frame(8, 8, |canvas| rectangle(flat(canvas), vec2(1.5, 2.5), vec2(4.5, 6.5), 0.0));
    let wanted =
        Image::from_fn(8, 8, |x, y| if (1..4).contains(&x) && (2..6).contains(&y) { [255; 4] } else { [0, 0, 0, 255] });
    assert_eq!(on_both(&frame, Samples::One).map(|picture| picture == wanted), [true; 2]);
}

#[test]
fn four_samples_count_quarters_of_a_pixel() {
    for (right, level) in [(2.1, 0u8), (2.3, 64), (2.5, 128), (2.7, 191), (2.9, 255)] {
        let frame = frame(4, 4, |canvas| rectangle(flat(canvas), Vec2::ZERO, vec2(right, 4.0), 0.0));
        assert!(
            on_both(&frame, Samples::Four).iter().all(|picture| picture.pixel(2, 1)[0].abs_diff(level) <= 1),
            "{right}"
        );
    }
}

#[test]
fn triangles_that_share_edges_cover_every_sample_exactly_once() {
    let mut random = random(5);
    // Some reach far past the guard band, and all of them cross tiles.
    for reach in [400.0, 3000.0, 1e6] {
        let center = vec2(300.0 * random(), 150.0 * random());
        let rim: Vec<Vec2> = (0..61)
            .map(|i| center + Vec2::from_angle(0.103 * (i as f32 + 0.9 * random())) * reach * (1.0 + random()))
            .collect();
        let frame = frame(301, 151, |canvas| {
            let mut fan = flat(canvas).color(Color::WHITE.with_alpha(0.5)).begin(Mode::TriangleFan);
            [&[center], &rim[..], &rim[..1]].concat().into_iter().for_each(|corner| _ = fan.at(corner.extend(0.0)));
        });
        for picture in [Samples::One, Samples::Four].into_iter().flat_map(|samples| on_both(&frame, samples)) {
            assert!(picture.pixels().iter().all(|pixel| pixel[0].abs_diff(128) <= 1), "{reach}");
        }
    }
}

#[test]
fn the_nearest_wins_in_either_order_and_of_equals_the_last() {
    for (first, second, wanted) in [(1.0, 0.0, Color::RED), (0.0, 1.0, Color::BLUE), (0.0, 0.0, Color::BLUE)] {
        let frame = frame(8, 8, |canvas| {
            rectangle(flat(canvas).color(Color::RED), Vec2::ZERO, Vec2::splat(8.0), first);
            canvas.point([0.0, 0.0, 0.0]);
            rectangle(canvas.color(Color::BLUE), Vec2::ZERO, Vec2::splat(8.0), second);
        });
        assert_pixel(&frame, 5, 5, wanted);
    }
}

#[test]
fn a_floor_that_runs_behind_the_eye_is_clipped_and_shaded_in_perspective() {
    let frame = frame(100, 100, |canvas| {
        let mut floor = canvas.lighting(false).perspective(45.0, 45.0).begin(Mode::Quads);
        floor.color(Color::BLACK).vertex(-50.0, -1.0, 10.0).vertex(50.0, -1.0, 10.0);
        floor.color(Color::WHITE).vertex(50.0, -1.0, -10.0).vertex(-50.0, -1.0, -10.0);
    });
    for row in [56, 70, 99] {
        let distance = 50.0 / (row as f32 + 0.5 - 50.0);
        assert_pixel(&frame, 30, row, Color::gray((10.0 + distance) / 20.0));
    }
    assert_pixel(&frame, 30, 20, Color::BLACK);
}

#[test]
fn glass_blends_over_what_is_behind_it_whenever_it_was_drawn() {
    let frame = frame(8, 8, |canvas| {
        rectangle(flat(canvas).color(Color::RED.with_alpha(0.4)), Vec2::ZERO, Vec2::splat(8.0), 1.0);
        rectangle(canvas.color(Color::BLUE), Vec2::ZERO, vec2(4.0, 8.0), 0.0);
        rectangle(canvas.color(Color::GREEN), vec2(4.0, 0.0), Vec2::splat(8.0), 2.0);
    });
    assert_pixel(&frame, 1, 1, Vec3::new(0.4, 0.0, 0.6));
    assert_pixel(&frame, 6, 1, Color::GREEN);
}

#[test]
fn a_transparent_background_keeps_colours_whole() {
    let frame = frame(8, 8, |canvas| {
        canvas.background(Color::TRANSPARENT);
        rectangle(flat(canvas).color(Color::RED.with_alpha(0.6)), Vec2::ZERO, Vec2::splat(4.0), 0.0);
    });
    assert_pixel(&frame, 1, 1, Color::RED.with_alpha(0.6));
    assert_pixel(&frame, 6, 6, Color::TRANSPARENT);
}

#[test]
fn a_texture_is_upright_up_close_and_its_mean_from_far_away() {
    let chequer =
        Image::from_fn(64, 64, |x, y| if y < 32 { [255 * ((x + y) % 2) as u8, 0, 0, 255] } else { [0, 0, 255, 255] });
    let texture = Texture::new(chequer.clone(), [Wrap::Repeat; 2]);
    let shown = |side: u32| {
        frame(side, side, |canvas| {
            rectangle(flat(canvas).texture(Some(&texture)), Vec2::ZERO, Vec2::splat(side as f32), 0.0)
        })
    };
    assert_eq!(on_both(&shown(64), Samples::One).map(|picture| picture == chequer), [true; 2]);
    assert_pixel(&shown(11), 5, 2, Vec3::X / 2.0);
}

#[test]
fn lines_and_points_are_as_wide_as_asked() {
    let frame = frame(40, 40, |canvas| {
        flat(canvas).line_width(4.0).line([5.0, 10.0, 0.0], [25.0, 10.0, 0.0]).point_size(6.0).point([20.0, 30.0, 0.0]);
    });
    let lit =
        on_both(&frame, Samples::One).map(|picture| picture.pixels().iter().filter(|pixel| pixel[0] == 255).count());
    assert_eq!(lit, [4 * 20 + 6 * 6; 2]);
}
