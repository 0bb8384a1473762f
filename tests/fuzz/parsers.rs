//! Feeds libFuzzer's inputs to the parser that `PARSER` names. `docs/architecture.md` gives the command.

#![no_main]

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use torno::formats::{self, Format};
use torno::formula::Formula;
use torno::shapes::Profile;
use torno::{Color, Light, Material, Model, Result};

static PARSER: LazyLock<String> = LazyLock::new(|| std::env::var("PARSER").expect("PARSER names a parser"));
static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| match PARSER.as_str() {
    "mtl" => {
        let obj = b"mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n";
        judge(formats::read_bytes(obj, None, &saved("a.mtl", bytes).with_extension("obj")));
    }
    // A changed package fails its checksum, so the XML is changed before it is packed.
    "3mf-xml" => read_mesh(&packed(bytes), Format::ThreeMf),
    "profile" => _ = Profile::read(&saved("profile.csv", bytes)),
    "formula" => _ = Formula::parse(&String::from_utf8_lossy(bytes), &["x", "y"]).map(|f| f.at(&[0.5, -2.0])),
    "look" => {
        let text = String::from_utf8_lossy(bytes);
        reads_back::<Light>(&text);
        reads_back::<Material>(&text);
        reads_back::<Color>(&text);
    }
    format => read_mesh(bytes, format.parse().unwrap()),
});

fn read_mesh(bytes: &[u8], format: Format) {
    judge(formats::read_bytes(bytes, Some(format), &FOLDER.path().join("model")));
}

/// Any bytes give a sound model or an error, and no message can drive a terminal.
fn judge(read: Result<Model>) {
    let messages = match read {
        Ok(model) => model.check().map(|()| model.warnings).unwrap(),
        Err(error) => vec![error.to_string()],
    };
    assert!(!messages.concat().contains(char::is_control), "{messages:?}");
}

fn reads_back<T: std::str::FromStr + ToString>(text: &str) {
    if let Ok(printed) = text.parse::<T>().map(|value| value.to_string()) {
        assert!(printed.parse::<T>().is_ok(), "`{text}` prints as `{printed}`, which does not parse");
    }
}

fn saved(name: impl AsRef<Path>, bytes: &[u8]) -> PathBuf {
    let path = FOLDER.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    path
}

fn packed(xml: &[u8]) -> Vec<u8> {
    let mut package = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    package.start_file("3D/3dmodel.model", stored).unwrap();
    package.write_all(xml).unwrap();
    package.finish().unwrap().into_inner()
}
