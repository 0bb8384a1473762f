//! Times the report and each edit at two sizes ten times apart: `cargo bench --bench edits`.

#[allow(dead_code)]
#[path = "../tests/edits/solids.rs"]
mod solids;

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use solids::{Random, ball, damaged, lump, mapped, turned, without};
use torno::Progress;
use torno::edit::{Edit, Operand, section};
use torno::model::Model;
use torno::model::report::Report;

/// The least of three runs, in milliseconds, each on its own copy.
fn time(model: &Model, work: impl Fn(&mut Model)) -> f64 {
    let once = |_| {
        let mut model = model.clone();
        let start = Instant::now();
        work(black_box(&mut model));
        start.elapsed().as_secs_f64() * 1e3
    };
    (0..3).map(once).fold(f64::MAX, f64::min)
}

fn timings(steps: usize) -> Vec<(&'static str, f64)> {
    let random = &mut Random(1);
    let solid = lump(random, steps);
    let edit = |model: &Model, edit: Edit| time(model, |model| _ = edit.apply(model, &Progress::default()).unwrap());
    let can = turned(&[(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)], solid.mesh.triangles.len() / 40);
    let side = "z>0.1".parse().unwrap();
    let band = without(&solid, |middle| (middle.z - 0.1).abs() > 4.0 / steps as f32);
    let tool = Operand { path: "ball".into(), model: Arc::new(mapped(&ball(30), |point| point * 0.5 + 0.5)) };
    vec![
        ("info", time(&solid, |model| _ = black_box(Report::of(model)))),
        ("repair, sound", edit(&solid, Edit::Repair)),
        ("repair, holes and fins", edit(&damaged(&solid, 0b11110, random), Edit::Repair)),
        ("repair, every edge cracked", edit(&damaged(&solid, 1, random), Edit::Repair)),
        ("cut", edit(&solid, Edit::Cut(side))),
        ("cut a can, a tenth the size", edit(&can, Edit::Cut(side))),
        ("section of a band", time(&band, |model| _ = black_box(section(&model.mesh, side)))),
        ("simplify 0.2", edit(&solid, Edit::Simplify(0.2))),
        ("smooth 10", edit(&solid, Edit::Smooth(10))),
        ("subtract", edit(&solid, Edit::Subtract(tool))),
    ]
}

fn main() {
    let steps = [91, 289];
    let [small, large] = steps.map(|steps| 12 * steps * steps);
    println!("{:28}{small:>12}{large:>12}{:>8}", "triangles", "ratio");
    let [small, large] = steps.map(timings);
    for ((name, small), (_, large)) in small.into_iter().zip(large) {
        println!("{name:28}{small:>9.1} ms{large:>9.1} ms{:>8.1}", large / small);
    }
}
