//! `info`, `compare`, `bench`, the completions and the man page.

use std::process::Stdio;

use crate::{Folder, TRIANGLE};

#[test]
fn info_reads_standard_input_and_is_strict_when_asked() {
    let folder = Folder::new();
    folder.write("a.obj", TRIANGLE);
    let piped = folder
        .torno("info - --format obj --json")
        .stdin(std::fs::File::open(folder.path("a.obj")).unwrap())
        .output()
        .unwrap();
    let report: serde_json::Value = serde_json::from_slice(&piped.stdout).unwrap();
    assert!(report["file"] == "-" && report["area"] == 0.5 && report["volume"].is_null() && report["holes"] == 1);
    folder.refuse("info a.obj --strict", 1, "not printable");
    folder.run("lathe 1 -o b.stl");
    assert!(folder.run("info b.stl --strict").starts_with("b.stl\n"));
}

#[cfg(unix)]
#[test]
fn a_name_stays_text_in_json_and_for_people() {
    let (folder, name) = (Folder::new(), "a\u{1b}]0;\"\u{9b}\u{202e}\\.obj");
    folder.write(name, TRIANGLE);
    assert_eq!(folder.json("info .")["file"], format!("./{name}"));
    assert!(!(folder.run("info . --json") + &folder.run("info .")).contains(['\u{1b}', '\u{9b}', '\u{202e}']));
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let folder = Folder::new();
    folder.write("a.obj", TRIANGLE);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = folder.torno("info a.obj a.obj").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn compare_agrees_on_a_section_with_flaws_and_writes_three_pictures() {
    let folder = Folder::new();
    let report = folder.json("compare --size 400x300 --section 'x>0.2' --show flaws,grid,axes -o both.png");
    assert!(
        report["agree"] == true && report["differing_pixels"].as_u64() <= Some(120) && report["adapter"].is_string()
    );
    assert_eq!(folder.picture("both.png").width(), 1200);
}

#[test]
fn bench_reports_each_stage_on_each_back_end() {
    for backend in ["cpu", "gpu"] {
        let report = Folder::new().json(&format!("bench --frames 2 --size 64x64 --backend {backend}"));
        assert!(report["backend"] == backend && report["triangles"] == 968);
        assert!(["read_ms", "prepare_ms", "frame_ms"].iter().all(|field| report[field].is_f64()));
    }
}

#[test]
fn the_help_the_completions_and_the_man_page_know_the_options() {
    let folder = Folder::new();
    assert!(folder.run("--help").lines().take(4).any(|line| line == "Examples:"));
    assert!(
        ["bash", "zsh", "fish"].iter().all(|shell| folder.run(&format!("completions {shell}")).contains("simplify"))
    );
    let page = folder.run("man");
    assert!(["simplify", "wall", "strict"].iter().all(|option| page.contains(&format!("\\-\\-{option}"))));
}
