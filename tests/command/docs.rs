//! Every command in the docs runs, and every link in them leads somewhere.

use std::path::{Path, PathBuf};

use crate::Folder;

/// These build or install, and are not torno's to run.
const OTHER_PROGRAMS: [&str; 6] = ["cargo ", "PARSER=", "tests/run", "docs/gallery.sh", "pip ", "python "];

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let paths =
        root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path()).chain([root.join("README.md")]);
    let pages = paths.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

/// The files that the docs speak of as the reader's own.
fn reader_s_folder() -> Folder {
    let folder = Folder::new();
    folder.write("assets/suzanne.obj", include_bytes!("../../assets/suzanne.obj"));
    let photograph = "--bare --background '#3060a0' --material '#d08040' --size 400x400 --target 0,0,40";
    for command in [
        "-o broken.stl",
        "-o models/a.obj",
        "lathe 20 --height 30 --wall 3 -o part.stl",
        "--size 60x60 -o portrait.jpg",
    ] {
        folder.run(command);
    }
    folder.run(&format!("lathe '22 + 6 cos(y/9)' --height 80 {photograph} --eye 0,-240,110 -o goblet.jpg"));
    folder.run("--repair --fit 90 --plate --cut 'z<12' --plate -o figure.stl");
    for step in 0..16 {
        folder.run(&format!(
            "figure.stl --rotate 0,0,{} {photograph} --eye 0,-270,110 -o mug/{step}.png",
            22.5 * f64::from(step)
        ));
    }
    folder
}

#[cfg(unix)]
#[test]
fn every_command_runs() {
    let folder = reader_s_folder();
    let binaries = Path::new(env!("CARGO_BIN_EXE_torno")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let mut count = 0;
    for (page, text) in pages() {
        let lines = text.split("```sh\n").skip(1).flat_map(|block| block.split("```").next().unwrap().lines());
        for line in lines.filter(|line| !OTHER_PROGRAMS.iter().any(|program| line.starts_with(program))) {
            let output = folder.program("sh").args(["-c", line]).env("PATH", &path).output().unwrap();
            assert!(output.status.success(), "{}: {line}\n{}", page.display(), String::from_utf8_lossy(&output.stderr));
            count += 1;
        }
    }
    assert!(count > 30);
}

#[test]
fn every_link_leads_to_a_file() {
    for (page, text) in pages() {
        for link in text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next())
            .filter(|link| !link.contains("://"))
        {
            assert!(page.with_file_name(link).exists(), "{}: {link}", page.display());
        }
    }
}

#[test]
fn the_thumbnailer_s_command_writes_a_png_under_any_name() {
    let folder = Folder::new();
    folder.write("a.obj", crate::TRIANGLE);
    let entry =
        include_str!("../../assets/torno.thumbnailer").lines().find_map(|line| line.strip_prefix("Exec=torno "));
    folder.run(&entry.unwrap().replace("%i", "a.obj").replace("%o", "thumb.tmp").replace("%s", "48"));
    assert_eq!(folder.picture("thumb.tmp").height(), 48);
}
