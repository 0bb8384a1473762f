//! Telling formats apart, and from what is no model at all.

use std::path::Path;

use torno::formats::{self, Format, READ_EXTENSIONS, WRITE_EXTENSIONS};
use torno::math::Up;

use crate::support::*;

#[test]
fn extensions_name_formats_in_any_case() {
    for extension in READ_EXTENSIONS {
        let name = format!("a.b.{}", extension.to_uppercase());
        let format = Format::of(Path::new(&name)).unwrap();
        assert_eq!(format.to_string().parse::<Format>().unwrap(), format);
        assert_eq!(Format::for_writing(Path::new(&name)).is_some(), WRITE_EXTENSIONS.contains(extension));
    }
    assert_eq!(Format::of(Path::new("stl")), None);
}

#[test]
fn contents_tell_the_format_when_the_name_does_not() {
    let triangle = load("a.obj", TRIANGLE_OBJ);
    for (extension, up) in [("obj", Up::Y), ("stl", Up::Z), ("ply", Up::Y), ("glb", Up::Y), ("3mf", Up::Z)] {
        let bytes = written(&triangle, extension);
        for name in ["download", if extension == "obj" { "a.txt" } else { "misnamed.obj" }] {
            let model = load(name, &bytes);
            assert_eq!((corners(&model), model.up), (TRIANGLE.to_vec(), up), "{extension} as {name}");
        }
    }
}

#[test]
fn a_format_that_is_given_wins() {
    let model = formats::read_bytes(TRIANGLE_OBJ.as_bytes(), Some(Format::Obj), Path::new("a.stl")).unwrap();
    assert_eq!((corners(&model), model.files), (TRIANGLE.to_vec(), vec![]));
}

#[test]
fn what_is_not_a_model_is_called_by_its_name() {
    for name in ["a.stl", "a.obj", "a.glb"] {
        refused(name, "", "is empty");
        refused(name, "\n\n<!DOCTYPE html><html>", "web page");
        refused(name, "version https://git-lfs.github.com/spec/v1\n", "Git LFS");
        refused(name, b"\x1f\x8b\x08\0", "compressed");
        refused(name, b"\xff\xfev\0 \0", "UTF-16");
    }
    refused("notes.txt", "buy milk", "not in a format that torno reads");
    refused("a.obj", "# nothing\no empty\n", "no geometry");
}

#[test]
fn a_folder_is_not_read() {
    let folder = Folder::with(&[("a.obj/b", b"")]);
    assert!(folder.read("a.obj").unwrap_err().to_string().contains("not a plain file"));
}
