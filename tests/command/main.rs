//! The `torno` command, from outside.

mod batches;
mod docs;
mod outputs;
mod reports;
#[cfg(target_os = "linux")]
mod window;

use std::path::PathBuf;
use std::process::{Command, Output};

use torno::image::Image;

/// Hides every driver from wgpu.
const NO_DRIVER: [(&str, &str); 3] = [
    ("VK_DRIVER_FILES", "/nonexistent"),
    ("VK_ICD_FILENAMES", "/nonexistent"),
    ("__EGL_VENDOR_LIBRARY_FILENAMES", "/nonexistent"),
];

/// An empty folder to run torno in, with no display.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    fn names_in(&self, folder: &str) -> Vec<String> {
        let mut names: Vec<String> = self
            .path(folder)
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    fn picture(&self, name: &str) -> Image {
        Image::open(self.path(name)).unwrap()
    }

    fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .env("XDG_RUNTIME_DIR", self.0.path());
        command
    }

    fn torno(&self, arguments: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_torno"));
        command.args(shlex::split(arguments).unwrap());
        command
    }

    /// Runs torno, which must succeed, and returns what it printed.
    #[track_caller]
    fn run(&self, arguments: &str) -> String {
        let output = self.torno(arguments).output().unwrap();
        assert!(output.status.success(), "torno {arguments}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"))).unwrap()
    }

    /// Runs torno, which must end with this status and a message that holds `says`.
    #[track_caller]
    fn refuse(&self, arguments: &str, status: i32, says: &str) -> String {
        assert_refused(self.torno(arguments).output().unwrap(), status, says)
    }
}

#[track_caller]
fn assert_refused(output: Output, status: i32, says: &str) -> String {
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(status) && message.contains(says), "{}: {message}", output.status);
    message
}

fn has_contrast(picture: &Image) -> bool {
    let levels = || picture.pixels().iter().map(|pixel| pixel[0]);
    levels().max().unwrap() - levels().min().unwrap() > 100
}

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
