//! Times the canvas, the back ends and the fire at two sizes: `cargo bench --bench drawing`.

use std::hint::black_box;
use std::time::Instant;

use torno::fire::{Cells, Fire};
use torno::{Backend, Camera, Canvas, Color, Drawable, Frame, Mode, Model, Renderer, Samples, Style, shapes};

/// The median of five runs after one to warm up, in milliseconds.
fn time<T>(mut work: impl FnMut() -> T) -> f64 {
    let once = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed().as_secs_f64() * 1e3
    };
    let mut times: Vec<f64> = (0..6).map(once).skip(1).collect();
    times.sort_by(f64::total_cmp);
    times[2]
}

fn frame(draw: impl FnOnce(&mut Canvas) -> &mut Canvas) -> Frame {
    let mut canvas = Canvas::new(1920, 1080);
    draw(canvas.camera(&Camera::new(4.5)));
    canvas.finish().unwrap()
}

/// Draws `count` things in a cube, each under its own matrix and in its own colour.
fn many(count: u32, thing: impl Fn(&mut Canvas)) -> Frame {
    let side = f64::from(count).cbrt().ceil() as u32;
    frame(|canvas| {
        for i in 0..count {
            let [x, y, z] = [i % side, i / side % side, i / side / side].map(|cell| cell as f32 / side as f32);
            let size = 0.8 / side as f32;
            canvas
                .push()
                .translate(1.4 * x - 0.7, 1.4 * y - 0.7, 1.4 * z - 0.7)
                .rotate_y(i as f32)
                .scale(size, size, size);
            thing(canvas.color(Color::rgb(x, y, z)));
            canvas.pop();
        }
        canvas
    })
}

/// Prints how long a frame takes to make, and then to draw on each back end.
fn row(name: &str, making: f64, frame: &Frame, renderers: &mut [Renderer]) {
    let drawing: String =
        renderers.iter_mut().map(|renderer| format!("{:10.1}", time(|| renderer.draw(frame).unwrap()))).collect();
    println!("{name:<34}{:8}{making:10.1}{drawing}", frame.batches());
}

/// The fire's rule as anyone would first write it, on one thread.
fn plain_step(before: &[[u8; 3]], after: &mut [[u8; 3]], side: usize, state: &mut u32) {
    let mut random = || {
        *state = state.wrapping_mul(1664525).wrapping_add(1013904223);
        (*state >> 16) % 100
    };
    for y in 0..side {
        for x in 0..side {
            if y == side - 1 {
                after[y * side + x] = match random() {
                    0..40 => [255, 0, 0],
                    40..70 => [255, 255, 0],
                    70..85 => [255; 3],
                    _ => [0; 3],
                };
                continue;
            }
            let cooling = if random() < 20 { 0 } else { random() % 5 };
            for channel in 0..3 {
                let below = (x.saturating_sub(1)..=(x + 1).min(side - 1))
                    .map(|x| u32::from(before[(y + 1) * side + x][channel]));
                let sum = u32::from(before[y * side + x][channel]) + below.sum::<u32>();
                after[y * side + x][channel] = (sum / 4).saturating_sub(cooling) as u8;
            }
        }
    }
}

fn fire(side: u32, gpu: Option<&mut Renderer>) {
    const STEPS: u32 = 20;
    let mut fire = Fire::new(side, side, 1).unwrap();
    let mut next = || {
        fire.steps += STEPS;
        fire
    };
    let mut cells = Cells::of(next());
    let on_cpu = time(|| cells.go_to(next())) / f64::from(STEPS);
    let (mut grids, mut state) = ([(); 2].map(|()| vec![[0; 3]; (side * side) as usize]), 1);
    let plain = time(|| {
        grids.swap(0, 1);
        let [before, after] = &mut grids;
        plain_step(before, black_box(after), side as usize, &mut state);
    });
    print!("fire {side}x{side}, a step: plain loop {plain:.2} ms, CPU {on_cpu:.3} ms ({:.0}x)", plain / on_cpu);
    if let Some(gpu) = gpu {
        let on_gpu = time(|| {
            let mut canvas = Canvas::new(1, 1);
            canvas.background(next());
            gpu.draw(&canvas.finish().unwrap()).unwrap();
        }) / f64::from(STEPS);
        // Each cell is read once and written once, as four bytes.
        print!(", GPU {on_gpu:.3} ms ({:.1} GB/s)", 8.0 * f64::from(side * side) / on_gpu / 1e6);
    }
    println!();
}

fn main() {
    let mut renderers: Vec<Renderer> =
        [Backend::Cpu, Backend::Gpu].into_iter().flat_map(|backend| Renderer::new(backend, Samples::Four)).collect();
    renderers.iter().for_each(|renderer| println!("{}: {}", renderer.describe().0, renderer.describe().1));
    println!("{:<34}{:>8}{:>10}{:>10}{:>10}", "1080p, 4 samples, ms", "batches", "make", "cpu", "gpu");
    for count in [10_000, 100_000] {
        let boxes = || many(count, |canvas| _ = canvas.cuboid(1.0, 1.0, 1.0));
        row(&format!("{count} boxes"), time(boxes), &boxes(), &mut renderers);
        let triangles = || {
            many(count, |canvas| {
                _ = canvas.begin(Mode::Triangles).vertex(0.0, 0.0, 0.0).vertex(1.0, 0.0, 0.0).vertex(0.0, 1.0, 0.0)
            })
        };
        row(&format!("{count} triangles, one by one"), time(triangles), &triangles(), &mut renderers);
        // Every vertex is on a crease, which is the most work for the normals.
        let mut model = boxes().to_model();
        model.mesh.normals.clear();
        let (making, joined) = (time(|| Drawable::new(&model)), Drawable::new(&model).unwrap());
        row(&format!("{count} boxes as one mesh"), making, &frame(|canvas| canvas.draw(&joined)), &mut renderers);
    }
    for steps in [316, 1000] {
        let mut model = Model::new(shapes::sphere(1.0, steps), Default::default());
        model.mesh.normals.clear();
        let (making, ball) = (time(|| Drawable::new(&model)), Drawable::new(&model).unwrap());
        for style in [Style::Solid, Style::Edges] {
            row(
                &format!("ball of {} triangles, {style}", model.mesh.triangles.len()),
                making,
                &frame(|canvas| canvas.style(style).draw(&ball)),
                &mut renderers,
            );
        }
    }
    [640, 2048].into_iter().for_each(|side| fire(side, renderers.get_mut(1)));
}
