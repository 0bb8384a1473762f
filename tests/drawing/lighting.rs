//! Lighting against the equation in section 2.14.1 of the OpenGL 2.1 specification, worked by hand.

use torno::glam::{Vec3, vec3};
use torno::{Canvas, Color, Frame, Light, Material, Mode, Shading, Spot};

use crate::{assert_pixel, frame};

const AMBIENT: Vec3 = vec3(0.34, 0.67, 0.15);
const DIFFUSE: Vec3 = vec3(0.6, 0.3, 0.5);
const SPECULAR: Vec3 = vec3(0.2, 0.3, 0.4);

fn material() -> Material {
    Material {
        ambient: AMBIENT.into(),
        specular: SPECULAR.into(),
        shininess: 10.0,
        ..Material::colored(DIFFUSE.into())
    }
}

/// A square with one normal that fills 101 x 101 pixels, whose middle pixel is at the origin.
fn lit(normal: Vec3, prepare: impl FnOnce(&mut Canvas) -> &mut Canvas) -> Frame {
    frame(101, 101, |canvas| {
        let mut square = prepare(canvas.material(&material()).ambient(Color::BLACK)).begin(Mode::Quads);
        square
            .normal(normal)
            .vertex(-60.0, -60.0, 0.0)
            .vertex(60.0, -60.0, 0.0)
            .vertex(60.0, 60.0, 0.0)
            .vertex(-60.0, 60.0, 0.0);
    })
}

/// The diffuse and specular terms of a white light.
fn direct(normal: Vec3, toward: Vec3) -> Vec3 {
    let (normal, toward) = (normal.normalize(), toward.normalize());
    DIFFUSE * normal.dot(toward) + SPECULAR * normal.dot((toward + Vec3::Z).normalize()).powi(10)
}

#[test]
fn ambient_light_and_emission_ignore_the_normal() {
    let light = Light { ambient: Color::gray(0.5), ..Light::directional(Vec3::NEG_Z) };
    let glowing = Material { emission: Color::rgb(0.1, 0.0, 0.2), ..material() };
    let frame = lit(Vec3::Z, |canvas| canvas.material(&glowing).ambient(Color::gray(0.25)).lights(&[light]));
    assert_pixel(&frame, 50, 50, AMBIENT * 0.75 + vec3(0.1, 0.0, 0.2));
}

#[test]
fn a_directional_light_gives_diffuse_and_specular_terms_in_each_shading() {
    let (normal, toward) = (vec3(0.3, 0.2, 1.0), vec3(1.0, 0.5, 1.5));
    for (shading, normal_in_use) in [(Shading::Gouraud, normal), (Shading::Phong, normal), (Shading::Flat, Vec3::Z)] {
        let frame = lit(normal, |canvas| canvas.lights(&[Light::directional(toward)]).shading(shading));
        assert_pixel(&frame, 50, 50, direct(normal_in_use, toward));
    }
}

#[test]
fn a_light_behind_a_surface_gives_it_no_highlight() {
    let frame = lit(vec3(1.0, 0.0, 1.0), |canvas| {
        canvas.lights(&[Light::directional([-1.0, 0.0, 0.9])]).material(&Material { shininess: 0.0, ..material() })
    });
    assert_pixel(&frame, 50, 50, Color::BLACK);
}

#[test]
fn a_point_light_fades_with_distance() {
    let light =
        Light { attenuation: [0.5, 0.01, 0.0002], ambient: Color::gray(0.3), ..Light::point([30.0, 0.0, 40.0]) };
    let frame = lit(Vec3::Z, |canvas| canvas.shading(Shading::Phong).lights(&[light]));
    assert_pixel(&frame, 50, 50, (direct(Vec3::Z, vec3(3.0, 0.0, 4.0)) + AMBIENT * 0.3) / (0.5 + 0.5 + 0.5));
}

#[test]
fn a_spot_fades_from_its_middle_and_stops_at_its_cutoff() {
    let spot = Spot { direction: Vec3::NEG_Z, cutoff: 40.0, exponent: 3.0 };
    let frame = lit(Vec3::Z, |canvas| {
        canvas.shading(Shading::Phong).lights(&[Light { spot: Some(spot), ..Light::point([0.0, 0.0, 40.0]) }])
    });
    assert_pixel(&frame, 80, 50, direct(Vec3::Z, vec3(-3.0, 0.0, 4.0)) * 0.8f32.powi(3));
    assert_pixel(&frame, 85, 50, Color::BLACK);
}

#[test]
fn eight_lights_add_up_and_a_ninth_is_an_error() {
    let lights = [Light::directional([0.2, 0.0, 1.0]).colored(Color::gray(0.1)); 9];
    assert_pixel(
        &lit(Vec3::Z, |canvas| canvas.lights(&lights[..8])),
        50,
        50,
        direct(Vec3::Z, vec3(0.2, 0.0, 1.0)) * 0.8,
    );
    let mut canvas = Canvas::new(9, 9);
    canvas.lights(&lights);
    assert!(canvas.finish().unwrap_err().to_string().contains("8 lights"));
}

#[test]
fn the_back_is_lit_by_the_reversed_normal_or_in_its_own_colour() {
    let turned = |back| lit(Vec3::Z, move |canvas| canvas.back_color(back).rotate_y(std::f32::consts::PI - 0.5));
    let normal = vec3(-0.5f32.sin(), 0.0, 0.5f32.cos());
    assert_pixel(&turned(None), 50, 50, direct(normal, Vec3::Z));
    assert_pixel(&turned(Some(Color::RED)), 50, 50, direct(normal, Vec3::Z) + (Vec3::X - DIFFUSE) * normal.z);
}

#[test]
fn normals_go_by_the_inverse_transpose_and_a_mirror_keeps_the_lit_side() {
    let toward = vec3(0.4, 0.0, 1.0);
    for stretch in [2.0, -2.0] {
        let lights = [Light::directional(toward)];
        let loose = lit(vec3(1.0, 0.0, 1.0), |canvas| canvas.lights(&lights).scale(stretch, 1.0, 1.0));
        assert_pixel(&loose, 50, 50, direct(vec3(1.0 / stretch, 0.0, 1.0), toward));
        // A box turned by 45 degrees shows the same normal just to one side of its nearest edge.
        let retained = frame(101, 101, |canvas| {
            canvas.material(&material()).ambient(Color::BLACK).lights(&lights).scale(stretch, 1.0, 1.0);
            canvas.rotate_y(std::f32::consts::FRAC_PI_4).cuboid(30.0, 30.0, 30.0);
        });
        assert_pixel(&retained, (50.0 + 5.0 * stretch) as u32, 50, direct(vec3(1.0 / stretch, 0.0, 1.0), toward));
    }
}

#[test]
fn colours_are_clamped_at_each_vertex_before_they_are_blended() {
    let frame = frame(101, 101, |canvas| {
        canvas
            .color(Color::WHITE)
            .ambient(Color::BLACK)
            .lights(&[Light::directional(Vec3::Z).colored(Color::gray(4.0))]);
        let mut strip = canvas.begin(Mode::Quads);
        strip.normal(Vec3::Z).vertex(-60.0, 60.0, 0.0).vertex(-60.0, -60.0, 0.0);
        strip.normal(Vec3::X).vertex(60.0, -60.0, 0.0).vertex(60.0, 60.0, 0.0);
    });
    assert_pixel(&frame, 50, 50, Color::gray(0.5));
}
