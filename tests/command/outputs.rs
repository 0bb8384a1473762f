//! Pictures and files, and what happens when they cannot be made.

use torno::image::{Difference, Image};

use crate::{Folder, NO_DRIVER, TRIANGLE, assert_refused, has_contrast};

#[test]
fn with_no_options_the_whole_model_fills_the_picture() {
    let folder = Folder::new();
    for source in
        ["", "plot plane", "lathe .1 --height 30", "--scale 1e-9", "--translate 4e8,0,0", "--ortho --view top"]
    {
        folder.run(&format!("{source} --bare --background none --size 300x200 -o a.png"));
        let picture = folder.picture("a.png");
        let columns: Vec<u32> = (0..300).filter(|&x| (0..200).any(|y| picture.pixel(x, y)[3] > 0)).collect();
        let rows: Vec<u32> = (0..200).filter(|&y| (0..300).any(|x| picture.pixel(x, y)[3] > 0)).collect();
        assert!(
            columns[0] > 0 && rows[0] > 0 && columns.last() < Some(&299) && rows.last() < Some(&199),
            "{source} is cut off"
        );
        assert!(columns.len() > 165 || rows.len() > 110, "{source} is small");
    }
}

#[test]
fn every_look_option_changes_the_picture() {
    let folder = Folder::new();
    Image::from_fn(4, 4, |x, _| [60 * x as u8, 0, 0, 255]).save(folder.path("wall.png")).unwrap();
    let mut seen: Vec<Image> = Vec::new();
    let looks = "|--samples 1|--view back|--up z|--eye 1,2,3|--target 1,0,0|--fov 70|--ortho|--style edges|--style wire|--style points|\
        --shading flat|--shading phong|--light at=0,3,3|--material gold|--ambient red|--background white|--background wall.png|\
        --bare|--show axes|--show grid|--show flaws|--section 'x>0'";
    for look in looks.split('|') {
        folder.run(&format!("{look} --size 360x320 -o a.png"));
        assert!(!seen.contains(&folder.picture("a.png")), "{look} shows nothing new");
        seen.push(folder.picture("a.png"));
    }
}

#[test]
fn every_demo_is_the_same_on_both_back_ends() {
    let folder = Folder::new();
    let listed = folder.run("demo");
    assert_eq!(listed.lines().count(), 6);
    for name in listed.lines().filter_map(|line| line.split(' ').next()) {
        ["cpu", "gpu"]
            .iter()
            .for_each(|backend| _ = folder.run(&format!("demo {name} --backend {backend} -o {backend}.png")));
        let (cpu, gpu) = (folder.picture("cpu.png"), folder.picture("gpu.png"));
        assert!(has_contrast(&cpu) && Difference::between(&cpu, &gpu).is_slight(), "{name}");
    }
}

#[test]
fn a_made_shape_stands_on_zero_along_its_format_s_up_axis() {
    let folder = Folder::new();
    for (extension, wanted) in
        [("stl", [[-1.0, -1.0, 0.0], [1.0, 1.0, 5.0]]), ("glb", [[-1.0, 0.0, -1.0], [1.0, 5.0, 1.0]])]
    {
        folder.run(&format!("lathe 1 --height 5 -o new/a.{extension}"));
        assert_eq!(folder.json(&format!("info new/a.{extension}"))["bounds"], serde_json::json!(wanted));
    }
}

#[test]
fn edits_apply_in_the_order_given() {
    let folder = Folder::new();
    folder.write("a.obj", TRIANGLE);
    assert_eq!(folder.json("info a.obj --scale -2 --translate 5,0,0 --scale 10")["bounds"][0][0], 30.0);
}

#[test]
fn a_loose_edge_is_left_out_of_an_stl_with_a_warning() {
    let folder = Folder::new();
    folder.write("a.obj", format!("{TRIANGLE}v 5 5 5\nl 1 4\n"));
    folder.refuse("a.obj -o a.stl", 0, "1 lines");
    assert_eq!(folder.json("info a.stl")["area"], 0.5);
}

#[test]
fn models_of_no_size_or_of_any_size_are_drawn() {
    let folder = Folder::new();
    for size in ["0", "1e-44", "1e-25", "1e25"] {
        folder.write("a.obj", format!("v 0 0 0\nv {size} 0 0\nv 0 {size} 0\nf 1 2 3\n"));
        folder.run("a.obj --style edges --size 64x64 -o a.png");
    }
    folder.write("a.obj", "v 1 2 3\nf 1 1 1\n");
    folder.run("a.obj --style wire --size 64x48 -o a.png");
    assert_eq!(folder.picture("a.png").height(), 48);
}

#[test]
fn a_stated_up_axis_holds_for_every_file_and_an_empty_folder_stops_none() {
    let folder = Folder::new();
    folder.run("lathe 1 --height 10 -o a.stl");
    folder.run("a.stl -o b.obj");
    folder.write("empty/notes.txt", "");
    folder.refuse("b.obj empty a.stl --up z -o both.stl", 1, "holds no model");
    assert_eq!(folder.json("info both.stl")["size"], serde_json::json!([2.0, 2.0, 10.0]));
}

#[test]
fn an_obj_replaces_its_own_materials_but_no_others() {
    let folder = Folder::new();
    folder.write("a.mtl", "mine");
    (0..2).for_each(|_| _ = folder.run("demo boxes -o a.obj"));
    assert_eq!(folder.names_in(""), ["a.2.mtl", "a.mtl", "a.obj"]);
    assert_eq!(std::fs::read(folder.path("a.mtl")).unwrap(), b"mine");
}

#[test]
fn a_cut_is_capped_across_cracks_in_the_last_bit() {
    let folder = Folder::new();
    folder.write("a.obj", "v 0 0 0\nv 4 0 0\nv 0 4 0\nv 0 0 4\nv 4.000001 0 0\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 5 3 4\n");
    let [below, above] =
        ["z>2", "z<2"].map(|side| folder.json(&format!("info a.obj --cut '{side}'"))["area"].as_f64().unwrap());
    assert!((below + above - folder.json("info a.obj")["area"].as_f64().unwrap() - 2.0 * 2.0).abs() < 1e-3);
}

#[test]
fn the_ground_is_behind_glass_that_stands_on_it() {
    let folder = Folder::new();
    let middles = ["--bare", "--show grid"].map(|extras| {
        folder.run(&format!(
            "lathe 1 --height 1 --view top --material 'white;opacity=.98' {extras} --size 99x99 -o a.png"
        ));
        folder.picture("a.png").pixel(45, 45)[0]
    });
    assert!(middles[0].abs_diff(middles[1]) <= 2, "{middles:?}");
}

#[test]
fn gifs_have_the_frames_asked_for() {
    let folder = Folder::new();
    for source in ["--size 60x40", "fire", "plot 'sin(x + t)' --steps 9 --size 60x40", "demo boxes --size 60x40"] {
        folder.run(&format!("{source} --frames 5 -o a.gif"));
        let decoder = gif::Decoder::new(std::fs::File::open(folder.path("a.gif")).unwrap()).unwrap();
        assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
        let changes = |frame: gif::Frame| frame.buffer.iter().any(|index| Some(*index) != frame.transparent);
        assert_eq!(decoder.into_iter().map(|frame| changes(frame.unwrap())).collect::<Vec<_>>(), [true; 5], "{source}");
    }
}

#[test]
fn failures_are_one_clear_line() {
    let folder = Folder::new();
    folder.write("\u{1b}[2J.obj", "f 1 2 3");
    for (arguments, says) in [
        ("gone.obj", "gone.obj"),
        ("gone.obj -o a.png", "gone.obj"),
        ("-o a.xyz", "xyz"),
        ("\u{1b}[2J.obj", "\\u{1b}"),
        ("--eye 0,0,0 --target 0,0,0 -o a.png", "target"),
    ] {
        assert_eq!(folder.refuse(arguments, 1, says).lines().count(), 1);
    }
    folder.write("\u{1b}[2J.obj", "v 0 0 0\nf 1 2");
    folder.refuse("info .", 1, "ends in the middle of a face");
    assert!(folder.refuse("plot 'x + foo' -o a.png", 1, "foo").ends_with("  x + foo\n      ^\n"));
    for arguments in [
        "--size 0x9",
        "--size 16385x9",
        "--samples 2",
        "--light diffuse=1",
        "--cut z",
        "lathe",
        "repair a.stl",
        "-o {path}.png",
        &"--light from=0,0,1 ".repeat(9),
    ] {
        folder.refuse(arguments, 2, "error");
    }
    assert_eq!(folder.names_in("").len(), 1);
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_driver_and_no_display_it_still_draws() {
    let folder = Folder::new();
    assert!(
        folder.torno("-o a.png").envs(NO_DRIVER).status().unwrap().success() && has_contrast(&folder.picture("a.png"))
    );
    assert_refused(folder.torno("--backend gpu -o b.png").envs(NO_DRIVER).output().unwrap(), 1, "adapter");
    assert!(folder.run("").matches('▄').count() > 500);
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_that_never_answers_still_gets_the_picture() {
    let folder = Folder::new();
    let in_terminal = ["60", "script", "-qec", &format!("'{}'", env!("CARGO_BIN_EXE_torno")), "/dev/null"];
    let output = folder.program("timeout").args(in_terminal).env_clear().env("TERM", "xterm").output().unwrap();
    assert!(output.status.success() && String::from_utf8_lossy(&output.stdout).matches('▄').count() > 100);
}

#[cfg(unix)]
#[test]
fn a_full_disk_or_an_interrupt_leaves_the_old_file_and_nothing_else() {
    let folder = Folder::new();
    folder.write("a.stl", "old");
    let limited = format!("trap '' XFSZ; ulimit -f 8; exec '{}' -o a.stl", env!("CARGO_BIN_EXE_torno"));
    assert_refused(folder.program("sh").args(["-c", &limited]).output().unwrap(), 1, "a.stl");

    for (signal, status) in [("INT", 130), ("TERM", 143)] {
        let mut slow = folder.torno("fire --frames 10000 -o a.gif").spawn().unwrap();
        while folder.names_in("").len() == 1 && slow.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        folder.program("sh").args(["-c", &format!("kill -{signal} {}", slow.id())]).status().unwrap();
        assert_eq!(slow.wait().unwrap().code(), Some(status));
    }
    assert_eq!(
        (folder.names_in(""), std::fs::read(folder.path("a.stl")).unwrap()),
        (vec!["a.stl".into()], b"old".into())
    );
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let folder = Folder::new();
    folder.write("a.stl", "old");
    let mut permissions = folder.path("a.stl").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.path("a.stl"), permissions).unwrap();
    folder.refuse("-o a.stl", 1, "read-only");
    assert_eq!(std::fs::read(folder.path("a.stl")).unwrap(), b"old");
}

#[test]
fn a_model_looks_the_same_at_any_scale_on_both_back_ends() {
    let folder = Folder::new();
    let picture = |scale: &str, backend: &str| {
        folder.run(&format!("--scale {scale} --backend {backend} --style edges --bare --size 160 -o a.webp"));
        folder.picture("a.webp")
    };
    let usual = picture("1", "cpu");
    // Powers of two, which round nothing.
    for (scale, backend) in [-70, 80].into_iter().flat_map(|power| ["cpu", "gpu"].map(|name| (2f64.powi(power), name)))
    {
        assert!(
            Difference::between(&usual, &picture(&format!("{scale:e}"), backend)).differing() < 60,
            "{scale} {backend}"
        );
    }
}

#[test]
fn a_plain_cloud_is_shaded_by_depth() {
    let folder = Folder::new();
    folder.write(
        "a.obj",
        "v 0 0 1
v 0 0 -1
",
    );
    folder.run("a.obj --bare --background none --samples 1 --size 64 -o a.png");
    let reds: std::collections::BTreeSet<u8> = folder.picture("a.png").pixels().iter().map(|pixel| pixel[0]).collect();
    assert!(reds.len() == 3 && reds.last() > Some(&200), "{reds:?}");
}

#[test]
fn one_number_is_a_square_picture_but_no_grid_for_the_fire() {
    let folder = Folder::new();
    folder.run("fire --size 30 -o a.png");
    assert_eq!((folder.picture("a.png").width(), folder.picture("a.png").height()), (30, 30));
    folder.refuse("fire --grid 100 -o b.png", 2, "a width and a height");
}
