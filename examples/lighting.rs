//! A lit solid of revolution, once for each term of the lighting equation and once with all three.

use torno::shapes::{Lathe, Profile};
use torno::{Align, Camera, Color, Drawable, Light, Material, Sketch};

fn main() -> torno::Result<()> {
    let profile = Profile::from_formula("0.6 - 0.25 sin(3y)", 2.4, 64, 0.0)?;
    let vase = Drawable::new(&Lathe::default().build(&profile)?)?;
    let (ambient, diffuse, specular) = ("ambient=.34,.67,.15", "diffuse=.3,.6,.2", "specular=white;shininess=40");
    let all = [ambient, diffuse, specular].join(";");
    let materials: Vec<Material> =
        [ambient, diffuse, specular, &all].into_iter().map(str::parse).collect::<Result<_, _>>()?;

    let mut camera = Camera { yaw: 0.0, ..Camera::new(9.0) };
    Sketch::new("Lighting").size(900, 450).run(|canvas, input| {
        camera.follow(input, canvas.size());
        canvas.camera(&camera).ambient(Color::gray(0.35)).font(18.0, Align::Center);
        canvas.lights(&[Light::point([-6.0 * input.time().cos(), 3.0, 6.0])]).translate(-3.3, 0.2, 0.0);
        for (material, name) in materials.iter().zip(["ambient", "diffuse", "specular", "their sum"]) {
            canvas.material(material).draw(&vase).color(Color::WHITE).label([0.0, -1.9, 0.0], name);
            canvas.translate(2.2, 0.0, 0.0);
        }
    })
}
