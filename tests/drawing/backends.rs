//! Every kind of scene, drawn on both back ends and compared.

use torno::fire::Fire;
use torno::glam::{Vec2, Vec3};
use torno::image::{Difference, Image, Texture, Wrap};
use torno::{
    Backdrop, Camera, Canvas, Color, Drawable, Frame, Light, Material, Mode, Model, Samples, Shading, Style, shapes,
};

use crate::{frame, on_both, random};

#[track_caller]
fn assert_agree(name: &str, frame: &Frame) {
    for samples in [Samples::One, Samples::Four] {
        let [cpu, gpu] = on_both(frame, samples);
        let drawn = cpu.pixels().iter().filter(|pixel| **pixel != cpu.pixel(0, 0)).count();
        let difference = Difference::between(&cpu, &gpu);
        assert!(100 * drawn > cpu.pixels().len(), "{name} is next to blank");
        assert!(difference.is_slight(), "{name} with {samples} samples: {} pixels differ", difference.differing());
    }
}

fn suzanne() -> Drawable {
    Drawable::new(&Model::suzanne().unwrap()).unwrap()
}

#[test]
fn every_style_shading_and_projection() {
    let suzanne = suzanne();
    let lights = [
        Light::directional([-1.0, 1.0, 1.0]),
        Light::spot([2.0, 0.0, 3.0], [-2.0, 0.0, -3.0], 15.0).colored(Color::ORANGE),
    ];
    for (&style, &shading) in
        Style::ALL.iter().flat_map(|style| Shading::ALL.iter().map(move |shading| (style, shading)))
    {
        let camera = Camera { ortho: shading == Shading::Flat, ..Camera::new(5.0) };
        let frame = frame(401, 299, |canvas| {
            canvas
                .camera(&camera)
                .lights(&lights)
                .material(&"jade".parse().unwrap())
                .style(style)
                .shading(shading)
                .draw(&suzanne);
        });
        assert_agree(&format!("{style} {shading}"), &frame);
    }
}

#[test]
fn from_inside_a_model_and_through_glass() {
    let suzanne = suzanne();
    assert_agree(
        "inside",
        &frame(400, 300, |canvas| _ = canvas.camera(&Camera { fov: 110.0, ..Camera::new(0.5) }).draw(&suzanne)),
    );
    let through = frame(400, 300, |canvas| {
        canvas.background(Backdrop::Gradient(Color::BLUE, Color::TRANSPARENT)).camera(&Camera::new(5.0));
        canvas.material(&"glass".parse().unwrap()).draw(&suzanne).color(Color::RED).cuboid(0.3, 3.0, 0.3);
    });
    assert_agree("glass", &through);
}

#[test]
fn a_textured_floor_to_the_horizon_in_each_wrap() {
    let picture = Image::from_fn(50, 37, |x, y| [(5 * x) as u8, (6 * y) as u8, 200, 255 - (x + y) as u8]);
    for wrap in [Wrap::Repeat, Wrap::Mirror, Wrap::Clamp] {
        let frame = frame(400, 300, |canvas| {
            let mut floor = canvas
                .camera(&Camera::new(5.0))
                .texture(Some(&Texture::new(picture.clone(), [wrap; 2])))
                .begin(Mode::Quads);
            for corner in [[-9.0, 9.0], [9.0, 9.0], [9.0, -9.0], [-9.0, -9.0]].map(Vec2::from) {
                floor.uv(corner.x, corner.y).vertex(corner.x, -0.5, corner.y);
            }
        });
        assert_agree(&format!("{wrap:?}"), &frame);
    }
}

#[test]
fn thousands_of_instances_and_text_in_overlapping_viewports() {
    let mut random = random(1);
    let mut boxes = |canvas: &mut Canvas| {
        for _ in 0..1500 {
            let place = Vec3::new(random(), random(), random());
            canvas
                .push()
                .translate(4.0 * place.x - 2.0, 4.0 * place.y - 2.0, 4.0 * place.z - 2.0)
                .rotate(6.0 * random(), place);
            canvas.color(place.into()).cuboid(0.2, -0.1, 0.3).pop();
        }
    };
    let frame = frame(500, 400, |canvas| {
        boxes(canvas.viewport(-40.0, 10.0, 333.0, 300.0).camera(&Camera::new(9.0)));
        boxes(canvas.viewport(201.0, 151.0, 350.0, 280.0).camera(&Camera { ortho: true, ..Camera::new(12.0) }));
        canvas.color(Color::WHITE).text(10.0, 350.0, "Two views\nof 1500 boxes");
    });
    assert_agree("viewports", &frame);
}

/// Enough clusters for the GPU back end to look for hidden ones, with holes through which far ones show.
#[test]
fn a_large_model_with_holes_in_it() {
    let mut shells = shapes::sphere(1.0, 440);
    let is_kept = |position: Vec3| (position * 9.0).map(f32::sin).element_sum() < 1.0;
    shells.triangles.retain(|triangle| is_kept(shells.positions[triangle[0] as usize]));
    shells.append(&shapes::sphere(0.6, 240));
    let drawable = Drawable::from_mesh(&shells).unwrap();
    assert_agree("shells", &frame(700, 500, |canvas| _ = canvas.camera(&Camera::new(4.0)).draw(&drawable)));
}

#[test]
fn a_material_for_every_face_makes_one_batch_in_the_right_colours() {
    let mut model = Model::new(shapes::sphere(90.0, 24), Default::default());
    let color = |triangle: &[u32; 3]| {
        Color::rgb(f32::from(model.mesh.corners(*triangle).iter().sum::<Vec3>().x > 0.0), 0.5, 0.0)
    };
    model.materials = model.mesh.triangles.iter().map(color).map(Material::colored).collect();
    model.face_materials = (0..model.materials.len() as u32).collect();
    let frame = frame(200, 200, |canvas| _ = canvas.lighting(false).draw(&Drawable::new(&model).unwrap()));
    assert_eq!(frame.batches(), 1);
    crate::assert_pixel(&frame, 50, 100, Color::rgb(0.0, 0.5, 0.0));
    crate::assert_pixel(&frame, 150, 100, Color::rgb(1.0, 0.5, 0.0));
}

#[test]
fn the_fire_agrees_to_the_bit_going_on_and_starting_again() {
    for (width, height, steps) in [(100, 100, 90), (100, 100, 201), (100, 100, 7), (1, 6, 30), (333, 77, 64)] {
        let fire = Fire::new(width, height, 9).unwrap().after(steps);
        let [cpu, gpu] =
            on_both(&frame(3 * width, 3 * (height - 5), |canvas| _ = canvas.background(fire)), Samples::Four);
        let cells = torno::fire::Cells::of(fire);
        assert!(cpu == gpu, "{width}x{height} after {steps}");
        assert_eq!(cpu.pixel(2, cpu.height() - 1)[..3], cells.color(0, height - 6));
    }
}

#[test]
fn layers_of_long_thin_triangles_that_pass_through_each_other() {
    let mut next = random(5);
    let rod = shapes::Profile::new(vec![[1.0, -3.0].into(), [1.0, 3.0].into()]).unwrap();
    let rod = Drawable::new(&shapes::Lathe { steps: 400, ..Default::default() }.build(&rod).unwrap()).unwrap();
    let frame = frame(420, 330, |canvas| {
        canvas.camera(&Camera::new(11.0)).viewport(7.0, 3.0, 400.0, 320.0);
        for _ in 0..6 {
            canvas.rotate(0.5, [next(), next(), next()]).translate(0.3 * next(), 0.0, 0.0);
            canvas.color(Color::rgb(next(), next(), 1.0)).draw(&rod);
        }
    });
    assert_agree("rods", &frame);
}
