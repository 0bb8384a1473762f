//! Files that are cut short, or have had bytes changed.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::Index;

use crate::support::*;
use crate::{gltf, ply, stl, three_mf};

const OBJ: &str = "v 0 0 0 1 0 0\nv 3 0 0\nv 1 1 0\nv 0 3 0\nvt 0 1\nvn 0 0 1\nf 2/1/1 3//1 -1/-1 1\nl 1 2\np 4\n";

/// A sound file for each parser, by its name. The `.model` is the XML that goes inside a 3MF package.
static SAMPLES: LazyLock<Vec<(&str, Vec<u8>)>> = LazyLock::new(|| {
    vec![
        ("a.obj", OBJ.into()),
        ("a.off", "COFF\n3 1 0\n0 0 0 1 0 0\n2 0 0 0 1 0\n0 3 0 0 0 1\n3 0 1 2\n".into()),
        ("text.stl", stl::text().replace(" part", "").into()),
        ("text.ply", ply::triangle("ascii")),
        ("big.ply", ply::triangle("binary_big_endian")),
        ("a.gltf", gltf::File::new().text().into()),
        ("a.model", three_mf::colored().into()),
        ("a.stl", written(&decorated(), "stl")),
        ("a.ply", written(&decorated(), "ply")),
        ("a.glb", written(&decorated(), "glb")),
        ("a.3mf", written(&decorated(), "3mf")),
    ]
});

fn try_sample(name: &str, bytes: &[u8]) -> torno::Result<torno::model::Model> {
    if name.ends_with(".model") { try_load(name, three_mf::of_one_part(bytes)) } else { try_load(name, bytes) }
}

#[test]
fn a_file_cut_short_is_never_taken_for_whole() {
    // OBJ alone has no way to tell.
    for (name, bytes) in SAMPLES.iter().filter(|(name, _)| *name != "a.obj") {
        assert!(try_sample(name, bytes).unwrap().warnings.is_empty(), "{name}");
        for length in 0..bytes.len() - 1 {
            let noticed = try_sample(name, &bytes[..length]).map_or(true, |model| !model.warnings.is_empty());
            assert!(noticed, "{length} of the {} bytes of {name}", bytes.len());
        }
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn changed_bytes_give_a_sound_model_or_a_plain_message(
        changes in prop::collection::vec((any::<Index>(), prop_oneof![any::<u8>(), b' '..=b'9'], 0..3u8), 1..4),
    ) {
        for (name, bytes) in SAMPLES.iter() {
            let mut bytes = bytes.clone();
            for (place, byte, how) in &changes {
                let at = place.index(bytes.len());
                match how {
                    0 => bytes[at] = *byte,
                    1 => bytes.insert(at, *byte),
                    _ => _ = bytes.remove(at),
                }
            }
            let messages = try_sample(name, &bytes).map_or_else(|error| vec![error.to_string()], |model| model.warnings);
            prop_assert!(!messages.concat().contains(char::is_control), "{name}: {messages:?}");
        }
    }
}
