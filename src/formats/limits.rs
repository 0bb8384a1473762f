//! How much a file may hold. `docs/formats.md` lists these.

/// Bytes in a file, or unpacked from a package.
pub const FILE_BYTES: u64 = 32 << 30;
/// Bytes in a file that is read whole: a glTF file or buffer, an MTL file or a picture.
pub const WHOLE_FILE_BYTES: u64 = 4 << 30;
/// Bytes in the header of a PLY file.
pub const HEADER_BYTES: u64 = 1 << 18;
/// Bytes in one line of text, or in one row of a binary PLY file.
pub const LINE_BYTES: u64 = 64 << 20;
/// Vertices in a model; likewise its triangles, its lines and its points.
pub const ELEMENTS: usize = 250_000_000;
/// Corners of one face.
pub const FACE_CORNERS: usize = 100_000;
/// Levels of nodes or components inside one another.
pub const SCENE_DEPTH: usize = 1000;
/// Nodes or components in a scene, each use counted.
pub const INSTANCES: usize = 2_000_000;
/// Pixels in all of a model's textures together.
pub const TEXTURE_PIXELS: u64 = 1 << 30;
/// How many times its own size a package may unpack to.
pub const PACKING_RATIO: u64 = 200;
/// Bytes that a package may unpack to whatever the ratio.
pub const SMALL_PACKAGE_BYTES: u64 = 64 << 20;

/// Fails if `count` of `what` is past `limit`.
pub fn within<T: PartialOrd + std::fmt::Display>(count: T, limit: T, what: &str) -> Result<(), String> {
    if count <= limit { Ok(()) } else { Err(format!("has {count} {what}, and the limit is {limit}")) }
}

/// Fails if these are too many vertices, triangles, lines or points.
pub fn elements(counts: [usize; 4]) -> Result<(), String> {
    let mut named = counts.into_iter().zip(["vertices", "triangles", "lines", "points"]);
    named.try_for_each(|(count, what)| within(count, ELEMENTS, what))
}
