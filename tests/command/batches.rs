//! Folders of models, and doing them again.

use std::process::{Child, Stdio};
use std::time::{Duration, SystemTime};

use torno::image::Image;

use crate::{Folder, TRIANGLE};

const TWO_TRIANGLES: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 2 4\n";

fn with_triangles(names: &[&str]) -> Folder {
    let folder = Folder::new();
    names.iter().for_each(|name| folder.write(name, TRIANGLE));
    folder
}

#[test]
fn a_folder_is_converted_but_for_its_broken_file() {
    let folder = with_triangles(&["in/a.obj", "in/b c.OBJ", "in/模型.obj", "in/notes.txt"]);
    folder.write("in/bad.obj", "v 0 0 0\nf 1 2 3\n");
    assert!(folder.refuse("in --size 32 -o 'out/{name}.jpg'", 1, "bad.obj:2").ends_with("3 written, 1 failed\n"));
    assert_eq!(folder.names_in("out"), ["a.jpg", "b c.jpg", "模型.jpg"]);
}

#[test]
fn folders_within_are_mirrored_but_not_the_output_s_own() {
    let folder = with_triangles(&["in/a.obj", "in/deep/er/a.v2.obj", "in/.hidden/a.obj"]);
    (0..2).for_each(|_| _ = folder.run("in -o 'in/out/{name}.stl'"));
    assert_eq!([folder.names_in("in/out"), folder.names_in("in/out/deep/er")].concat(), ["a.stl", "deep", "a.v2.stl"]);
    assert_eq!(folder.run("info in --json").lines().count(), 4);
}

#[test]
fn inputs_that_share_a_name_stop_no_others_and_can_be_told_apart() {
    let folder = with_triangles(&["a.obj", "b.obj", "other/b.obj"]);
    folder.refuse("a.obj b.obj other -o 'out/{name}.stl'", 1, "both b.obj and other");
    assert_eq!(folder.names_in("out"), ["a.stl"]);
    folder.run("b.obj other/../other/b.obj other -o 'new/{dir}/{name}.{ext}.stl'");
    assert_eq!(["new", "new/other"].map(|name| folder.names_in(name)), [["b.obj.stl", "other"]; 2]);
    assert_eq!(folder.refuse(". -o 'a.obj/{name}.png'", 1, "is not a folder").lines().count(), 1);
}

#[test]
fn no_output_replaces_another_model_s_texture() {
    let folder = with_triangles(&["b.obj"]);
    folder.write("c.obj", "mtllib c.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    folder.write("c.mtl", "newmtl m\nmap_Kd b.png\n");
    Image::from_fn(1, 1, |_, _| [9; 4]).save(folder.path("b.png")).unwrap();
    folder.refuse(". --size 8 -o '{name}.png'", 1, "is an input");
    assert_eq!(["b.png", "c.png"].map(|name| folder.picture(name).width()), [1, 8]);
}

#[test]
fn updating_writes_only_what_is_missing_or_older_than_its_input() {
    let folder = with_triangles(&["in/fresh.obj", "in/new.obj", "in/stale.obj"]);
    for (name, time) in
        [("fresh.stl", SystemTime::now() + Duration::from_secs(9)), ("stale.stl", SystemTime::UNIX_EPOCH)]
    {
        std::fs::File::create(folder.path(name)).unwrap().set_modified(time).unwrap();
    }
    folder.run("in --update -o '{name}.stl'");
    assert_eq!(
        ["fresh.stl", "new.stl", "stale.stl"].map(|name| folder.path(name).metadata().unwrap().len()),
        [0, 134, 134]
    );
}

struct Watching<'a>(&'a Folder, Child);

impl<'a> Watching<'a> {
    fn start(folder: &'a Folder, arguments: &str) -> Self {
        Self(folder, folder.torno(arguments).arg("--watch").stderr(Stdio::null()).spawn().unwrap())
    }

    #[track_caller]
    fn wait_for(&self, name: &str, triangles: u64) {
        self.wait_until(name, |length| length == 84 + 50 * triangles);
    }

    #[track_caller]
    fn wait_until(&self, name: &str, is_right_length: impl Fn(u64) -> bool) {
        let is_there = |_| {
            std::thread::sleep(Duration::from_millis(10));
            self.0.path(name).metadata().is_ok_and(|file| is_right_length(file.len()))
        };
        assert!((0..3000).any(is_there), "{name} never came");
    }
}

impl Drop for Watching<'_> {
    fn drop(&mut self) {
        self.1.kill().and_then(|()| self.1.wait()).ok();
    }
}

#[test]
fn watching_writes_the_output_again_even_after_the_folder_is_made_anew() {
    let folder = with_triangles(&["in/a.obj"]);
    let watching = Watching::start(&folder, "in/a.obj -o b.stl");
    watching.wait_for("b.stl", 1);
    // As a build script does.
    std::fs::remove_file(folder.path("in/a.obj")).unwrap();
    std::thread::sleep(Duration::from_millis(300));
    std::fs::remove_dir(folder.path("in")).unwrap();
    std::thread::sleep(Duration::from_millis(300));
    folder.write("in/a.obj", TWO_TRIANGLES);
    watching.wait_for("b.stl", 2);
}

#[test]
fn watching_a_folder_takes_new_and_changed_models_and_leaves_the_rest() {
    let folder = with_triangles(&["a.obj", "b.obj"]);
    let watching = Watching::start(&folder, ". -o '{name}.stl'");
    ["a.stl", "b.stl"].iter().for_each(|name| watching.wait_for(name, 1));
    folder.write("a.stl", "left alone");
    folder.write("new/c.obj", TRIANGLE);
    watching.wait_for("new/c.stl", 1);
    folder.write("b.obj", TWO_TRIANGLES);
    watching.wait_for("b.stl", 2);
    assert_eq!(std::fs::read(folder.path("a.stl")).unwrap(), b"left alone");
}

#[test]
fn an_input_is_never_replaced_after_a_clash_or_while_watching() {
    let folder = with_triangles(&["a.obj", "a-new.obj", "a-new.off"]);
    folder.refuse(". --scale 2 -o '{name}-new.obj'", 1, "is an input");
    std::fs::remove_file(folder.path("a-new.off")).unwrap();

    let watching = Watching::start(&folder, ". --scale 2 -o '{name}-new.obj'");
    for (input, output) in [("a.obj", "a-new-new.obj"), ("b.obj", "b-new.obj"), ("c.obj", "c-new.obj")] {
        folder.write(input, TWO_TRIANGLES);
        watching.wait_until(output, |_| true);
    }
    assert_eq!(std::fs::read(folder.path("a-new.obj")).unwrap(), TRIANGLE.as_bytes());
}

#[test]
fn outputs_can_go_beside_their_inputs_and_a_join_leaves_nothing_out() {
    let folder = with_triangles(&["in/a.obj"]);
    (0..2).for_each(|_| _ = folder.run(&format!("'{}' -o '{{dir}}/out/{{name}}.stl'", folder.path("in").display())));
    assert_eq!([folder.names_in(""), folder.names_in("in/out")].concat(), ["in", "a.stl"]);
    folder.run("in -o in/out/all.stl");
    assert_eq!(folder.json("info in/out/all.stl")["triangles"], 2);
}
