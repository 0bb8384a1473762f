//! How long each format takes to write and to read: `cargo bench --bench formats`.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Instant;

use torno::glam::Vec3;
use torno::math::Up;
use torno::mesh::Mesh;
use torno::model::Model;
use torno::{Progress, formats};

// The allocator of the `torno` command, whose huge pages matter here.
#[cfg(feature = "cli")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type TextWriter = fn(&Mesh, &mut dyn Write) -> io::Result<()>;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (folder, progress) = (tempfile::tempdir()?, Progress::default());
    println!("{:<18}{:>10}{:>8}{:>10}{:>9}{:>11}", "file", "triangles", "MB", "write ms", "read ms", "read MB/s");
    for side in [250, 1000] {
        let ordered = hills(side);
        let mut shuffled = ordered.clone();
        shuffled.mesh.triangles.sort_by_key(|&[a, b, c]| (a ^ b.rotate_left(9) ^ c).wrapping_mul(0x9e37_79b9));
        for (order, model) in [("ordered", &ordered), ("shuffled", &shuffled)] {
            for extension in formats::WRITE_EXTENSIONS {
                let path = folder.path().join(format!("{order}.{extension}"));
                let (milliseconds, ()) = best_of_three(|| formats::write(model, &path, &progress))?;
                report(&path, &format!("{milliseconds:.0}"))?;
            }
        }
        let texts: [(_, TextWriter); 3] =
            [("quads-vt-vn.obj", quads_obj), ("text.stl", text_stl), ("text.ply", text_ply)];
        for (name, write) in texts {
            let path = folder.path().join(name);
            let mut file = BufWriter::new(File::create(&path)?);
            write(&ordered.mesh, &mut file)?;
            file.flush()?;
            report(&path, "")?;
        }
    }
    Ok(())
}

fn best_of_three<T>(work: impl Fn() -> torno::Result<T>) -> torno::Result<(f64, T)> {
    let timed = || {
        let start = Instant::now();
        work().map(|made| (1e3 * start.elapsed().as_secs_f64(), made))
    };
    let best = timed()?.0.min(timed()?.0);
    timed().map(|(milliseconds, made)| (milliseconds.min(best), made))
}

/// Times reading a file, prints its row, and removes it.
fn report(path: &Path, writing: &str) -> Result<(), Box<dyn std::error::Error>> {
    let (reading, model) = best_of_three(|| formats::read(path, None, &Progress::default()))?;
    let (name, megabytes) =
        (path.file_name().unwrap_or_default().to_string_lossy(), path.metadata()?.len() as f64 / 1e6);
    let (triangles, rate) = (model.mesh.triangles.len(), 1e3 * megabytes / reading);
    println!("{name:<18}{triangles:>10}{megabytes:>8.1}{writing:>10}{reading:>9.1}{rate:>11.0}");
    Ok(fs::remove_file(path)?)
}

fn hills(side: u32) -> Model {
    let (mut positions, mut triangles) = (Vec::new(), Vec::new());
    for (row, column) in (0..=side).flat_map(|row| (0..=side).map(move |column| (row, column))) {
        let [x, z] = [column, row].map(|step| step as f32 * 7.3 / side as f32 - 3.1);
        let here = positions.len() as u32;
        positions.push(Vec3::new(x, x.sin() * z.cos(), z));
        if row < side && column < side {
            triangles.extend([[here, here + side + 1, here + side + 2], [here, here + side + 2, here + 1]]);
        }
    }
    Model::new(Mesh::new(positions, triangles), Up::Y)
}

/// As modelling programs write: each of the three lists in an order of its own.
fn quads_obj(mesh: &Mesh, to: &mut dyn Write) -> io::Result<()> {
    for Vec3 { x, y, z } in &mesh.positions {
        writeln!(to, "v {x:.6} {y:.6} {z:.6}\nvt {x:.6} {z:.6}\nvn {y:.4} 1.0000 {x:.4}")?;
    }
    let count = mesh.positions.len() as u32;
    mesh.triangles.as_chunks().0.iter().try_for_each(|&[[a, b, c], [_, _, d]]| {
        let corners = [a, b, c, d].map(|v| format!("{}/{}/{}", v + 1, count - v, (v + 7) % count + 1));
        writeln!(to, "f {}", corners.join(" "))
    })
}

fn text_stl(mesh: &Mesh, to: &mut dyn Write) -> io::Result<()> {
    writeln!(to, "solid hills")?;
    for &triangle in &mesh.triangles {
        let corners = mesh.corners(triangle).map(|Vec3 { x, y, z }| format!("    vertex {x:e} {y:e} {z:e}\n"));
        writeln!(to, "facet normal 0 1 0\n  outer loop\n{}  endloop\nendfacet", corners.concat())?;
    }
    writeln!(to, "endsolid hills")
}

fn text_ply(mesh: &Mesh, to: &mut dyn Write) -> io::Result<()> {
    writeln!(to, "ply\nformat ascii 1.0\nelement vertex {}", mesh.positions.len())?;
    writeln!(to, "property float x\nproperty float y\nproperty float z\nelement face {}", mesh.triangles.len())?;
    writeln!(to, "property list uchar int vertex_indices\nend_header")?;
    mesh.positions.iter().try_for_each(|Vec3 { x, y, z }| writeln!(to, "{x} {y} {z}"))?;
    mesh.triangles.iter().try_for_each(|[a, b, c]| writeln!(to, "3 {a} {b} {c}"))
}
