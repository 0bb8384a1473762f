//! The real window under Xvfb, driven by xdotool.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use torno::image::{Difference, Image};

use crate::{Folder, NO_DRIVER, has_contrast};

/// A process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

/// torno on an X server of its own, whose screen is a file.
struct Desktop {
    torno: Running,
    _server: Running,
    display: String,
    window: String,
    folder: Folder,
}

#[track_caller]
fn until(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

impl Desktop {
    fn open(arguments: &str, has_driver: bool) -> Self {
        let folder = Folder::new();
        let mut server = folder.program("Xvfb");
        server.args(["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "800x600x24", "-fbdir", "."]);
        let mut server = Running(
            server
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .expect("Xvfb is missing; tests/run installs it"),
        );
        let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        let mut torno = folder.torno(&format!("{arguments} --size 800x600"));
        torno
            .env("DISPLAY", &display)
            .env("WINIT_X11_SCALE_FACTOR", "1")
            .envs(NO_DRIVER.into_iter().filter(|_| !has_driver));
        let mut desktop =
            Self { torno: Running(torno.spawn().unwrap()), _server: server, display, window: String::new(), folder };
        until("there is a window", || {
            desktop.window = desktop.send("search --onlyvisible --name torno");
            !desktop.window.is_empty()
        });
        desktop.send(&format!("windowfocus --sync {} mousemove 300 300", desktop.window));
        until("something is drawn", || has_contrast(&desktop.screen()));
        desktop
    }

    fn send(&self, words: &str) -> String {
        let output = self.folder.program("xdotool").env("DISPLAY", &self.display).args(words.split(' ')).output();
        String::from_utf8(output.expect("xdotool is missing; tests/run installs it").stdout).unwrap().trim().into()
    }

    /// The file ends with the screen's rows, in blue, green, red and a spare byte.
    fn screen(&self) -> Image {
        let file = std::fs::read(self.folder.path("Xvfb_screen0")).unwrap();
        let pixels = file[file.len() - 800 * 600 * 4..].as_chunks().0.iter().map(|&[b, g, r, _]| [r, g, b, 255]);
        Image::from_pixels(800, 600, pixels.collect()).unwrap()
    }

    /// Waits until the window shows what `-o` writes for these arguments.
    #[track_caller]
    fn comes_to(&self, arguments: &str) {
        self.folder.run(&format!("{arguments} -o wanted.png"));
        let wanted = self.folder.picture("wanted.png");
        // The pointer is on the screen too.
        until(&format!("it shows {arguments}"), || Difference::between(&wanted, &self.screen()).differing() < 600);
    }

    #[track_caller]
    fn changes_on(&self, words: &str) {
        let before = self.screen();
        self.send(words);
        until(&format!("`{words}` changes the picture"), || {
            Difference::between(&before, &self.screen()).differing() > 2000
        });
    }

    /// How many times its main thread has gone to sleep.
    fn wakings(&self) -> String {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.torno.0.id())).unwrap();
        status.lines().find(|line| line.starts_with("voluntary_ctxt")).unwrap().into()
    }

    fn comes_to_rest(&self) {
        until("it rests", || {
            let before = self.wakings();
            std::thread::sleep(Duration::from_millis(700));
            before == self.wakings()
        });
    }
}

fn is_handled_as_documented(backend: &str, has_driver: bool) {
    let mut desktop = Desktop::open(&format!("--bare --backend {backend}"), has_driver);
    desktop.comes_to("--bare --size 800x600");
    for gesture in [
        "mousedown 1 mousemove 380 330 mouseup 1",
        "mousedown 2 mousemove 300 300 mouseup 2",
        "click --repeat 3 4",
        "key Right Right",
    ] {
        desktop.changes_on(gesture);
        desktop.send("key Return");
        desktop.comes_to("--bare --size 800x600");
    }
    desktop.send("key g e");
    desktop.comes_to("--show grid --style edges --size 800x600");
    desktop.send(&format!("windowsize {0} 1 1 sleep 0.2 windowsize {0} 500 400", desktop.window));
    desktop.comes_to("--show grid --style edges --size 500x400");
    desktop.changes_on("key Tab");
    desktop.comes_to_rest();
    desktop.send("key F12");
    until("there is a screenshot", || desktop.folder.path("suzanne-1.png").exists());
    until("it quits", || {
        desktop.send("key ctrl+q");
        desktop.torno.0.try_wait().unwrap().inspect(|status| assert!(status.success())).is_some()
    });
}

#[test]
fn on_wgpu() {
    is_handled_as_documented("gpu", true);
}

#[test]
fn with_no_driver() {
    is_handled_as_documented("auto", false);
}

#[test]
fn the_fire_burns_and_rests_when_paused() {
    let desktop = Desktop::open("fire --backend gpu", true);
    desktop.changes_on("sleep 0");
    desktop.send("key space");
    desktop.comes_to_rest();
    desktop.changes_on("key s");
}
