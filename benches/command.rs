//! Times whole runs of the command, on inputs about ten times apart: `cargo bench --bench command`.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

/// `N` stands for the number of steps along a side, and `in.*` for a vessel made with that many.
const RUNS: [&str; 25] = [
    "plot sombrero --steps N -o out.stl",
    "lathe '20 + 6 sin(y/9)' --height 80 --steps N -o out.stl",
    "relief in.png -o out.stl",
    "info in.stl",
    "in.stl -o out.png",
    "in.obj -o out.png",
    "in.ply -o out.png",
    "in.glb -o out.png",
    "in.3mf -o out.png",
    "in.stl -o out.jpg",
    "in.stl --frames 25 -o out.gif",
    "in.stl --style edges -o out.png",
    "in.stl --shading flat -o out.png",
    "in.stl --material glass -o out.png",
    "in.stl --section 'y<0' --show flaws -o out.png",
    "in.stl -o out.obj",
    "in.stl -o out.ply",
    "in.stl -o out.glb",
    "in.stl -o out.3mf",
    "in.stl --repair --fit 50 --plate -o out.stl",
    "in.stl --rotate 30,20,0 --lay-flat -o out.stl",
    "in.stl --cut 'z>33' -o out.stl",
    "in.stl --simplify 0.2 -o out.stl",
    "in.stl --smooth 10 -o out.stl",
    "in.stl --subtract rod.stl -o out.stl",
];

/// The least of three runs, in milliseconds.
fn run(folder: &Path, arguments: &str, steps: u32) -> f64 {
    let words = shlex::split(&arguments.replace(" N ", &format!(" {steps} "))).unwrap();
    let once = |_| {
        let start = Instant::now();
        let status = Command::new(env!("CARGO_BIN_EXE_torno"))
            .args(&words)
            .current_dir(folder)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status();
        assert!(status.unwrap().success(), "torno {arguments}");
        start.elapsed().as_secs_f64() * 1e3
    };
    (0..3).map(once).fold(f64::MAX, f64::min)
}

fn main() {
    let sizes = [224, 708].map(|steps| {
        let folder = tempfile::tempdir().unwrap();
        for extension in ["stl", "obj", "ply", "glb", "3mf"] {
            run(folder.path(), &format!("lathe '20 + 6 sin(y/9)' --height 80 --steps N -o in.{extension}"), steps);
        }
        run(folder.path(), "lathe 5 --height 90 --rotate 0,90,0 --translate -45,0,40 -o rod.stl", steps);
        run(folder.path(), &format!("--size {0}x{0} -o in.png", 4 * steps), steps);
        (folder, steps)
    });
    println!("{:<62}{:>12}{:>12}", "ms, for this many triangles", "100,000", "1,000,000");
    for arguments in RUNS {
        let [small, large] = sizes.each_ref().map(|(folder, steps)| run(folder.path(), arguments, *steps));
        println!("{arguments:<62}{small:12.0}{large:12.0}");
    }
}
