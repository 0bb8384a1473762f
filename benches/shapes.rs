//! Times plots and solids of revolution at two sizes: `cargo bench --bench shapes`.

use std::hint::black_box;
use std::time::Instant;

use torno::Result;
use torno::model::Model;
use torno::shapes::{Lathe, Plot, Profile};

/// Prints the median of several builds.
fn time(name: &str, steps: u32, build: impl Fn() -> Result<Model>) -> Result<()> {
    let (mut seconds, mut triangles) = ([0.0; 9], 0);
    for run in &mut seconds {
        let start = Instant::now();
        let model = black_box(build()?);
        (*run, triangles) = (start.elapsed().as_secs_f64(), model.mesh.triangles.len());
    }
    seconds.sort_by(f64::total_cmp);
    let median = seconds[seconds.len() / 2];
    println!("{name:<28}{steps:>6}{triangles:>11}{:>9.1}{:>14.1}", median * 1e3, median * 1e9 / triangles as f64);
    Ok(())
}

fn main() -> Result<()> {
    println!("{:<28}{:>6}{:>11}{:>9}{:>14}", "shape, with normals", "steps", "triangles", "ms", "ns a triangle");
    for steps in [250, 1000] {
        let plot = |formula, base| Plot { steps: Some(steps), base, ..Plot::new(formula) }.build(0.0);
        let vase = |lathe: Lathe| lathe.build(&Profile::from_formula("30 + 10 sin(y / 8)", 100.0, steps, 0.0)?);
        time("sombrero", steps, || plot("sombrero", None))?;
        time("ripples as a block", steps, || plot("sin(3x) cos(2y) exp(-r/2)", Some(1.0)))?;
        time("dome, mostly undefined", steps, || plot("sqrt(4 - r^2)", None))?;
        time("vase", steps, || vase(Lathe { steps, ..Lathe::default() }))?;
        time("vase with a wall, cut open", steps, || vase(Lathe { steps, angle: 270.0, wall: Some(2.0) }))?;
    }
    Ok(())
}
