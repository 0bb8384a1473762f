//! The fire as a background, stepped by a compute shader where there is a GPU, with Suzanne in front of it.

use torno::fire::Fire;
use torno::{Camera, Color, Drawable, Light, Model, Sketch};

fn main() -> torno::Result<()> {
    let (fire, suzanne) = (Fire::new(160, 125, 1)?, Drawable::new(&Model::suzanne()?)?);
    Sketch::new("Fire").run(|canvas, input| {
        canvas.background(fire.after(200 + (50.0 * input.time()) as u32));
        canvas.lights(&[Light::directional([0.0, -1.0, 0.7]).colored(Color::ORANGE)]);
        canvas.camera(&Camera { yaw: 0.4 * input.time().sin(), pitch: 0.0, ..Camera::new(7.0) }).draw(&suzanne);
    })
}
