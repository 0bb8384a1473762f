//! Results on standard output; warnings, errors and progress on standard error; and the exit status.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::job::Built;
use crate::{Error, Progress, Result, printable};

/// Work that is over sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(400);
const TICK: Duration = Duration::from_millis(80);

pub struct Console {
    pub progress: Arc<Progress>,
    bar: ProgressBar,
    has_failed: AtomicBool,
    has_printed: AtomicBool,
}

impl Console {
    pub fn new() -> Self {
        // 130 is what a shell reports for a process that Ctrl+C ended.
        ctrlc::set_handler(|| crate::output::abandon(130)).ok();
        // Not SIGHUP, which `nohup` has asked to be ignored.
        #[cfg(unix)]
        if let Ok(mut signals) = signal_hook::iterator::Signals::new([signal_hook::consts::SIGTERM]) {
            std::thread::spawn(move || signals.forever().next().map(|signal| crate::output::abandon(128 + signal)));
        }
        let (has_failed, has_printed) = Default::default();
        let console = Self { progress: Arc::default(), bar: ProgressBar::hidden(), has_failed, has_printed };
        if console.is_watched() {
            let (progress, bar) = (console.progress.clone(), console.bar.clone());
            std::thread::spawn(move || follow(&progress, &bar));
        }
        console
    }

    /// Prints a result, which must already be safe for a terminal.
    pub fn print(&self, text: &str) -> Result<()> {
        match self.bar.suspend(|| writeln!(io::stdout(), "{}", text.trim_end())) {
            // The reader has all that it wants, as with `torno info * | head`.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                crate::output::abandon(self.has_failed.load(Relaxed).into())
            }
            written => written.map_err(Error::io("standard output".as_ref())),
        }
    }

    /// The same, with an empty line between it and the last.
    pub fn print_apart(&self, text: &str) -> Result<()> {
        self.print(&format!("{}{text}", if self.has_printed.swap(true, Relaxed) { "\n" } else { "" }))
    }

    /// Whether a person is there to read the notes as they come.
    pub fn is_watched(&self) -> bool {
        io::stderr().is_terminal()
    }

    pub fn note(&self, text: &str) {
        self.bar.suspend(|| writeln!(io::stderr(), "{}", printable(text))).ok();
    }

    /// Reports an error, and makes the exit status 1.
    pub fn fail(&self, error: &Error) {
        self.has_failed.store(true, Relaxed);
        self.note(&format!("error: {error}"));
    }

    /// The same, with the formula that an error points into.
    pub fn fail_in(&self, error: &Error, formula: &str) {
        self.fail(error);
        if let Error::Formula { column, .. } = error {
            let skipped = column.saturating_sub(60);
            let shown: String =
                formula.chars().skip(skipped).take(100).map(|c| if c.is_control() { ' ' } else { c }).collect();
            self.note(&format!("  {shown}"));
            self.note(&format!("  {:>1$}", '^', column - skipped));
        }
    }

    /// Passes on what building a model had to say. An edit that fell short is a failure, though there is a model.
    pub fn tell(&self, name: &str, built: &Built) {
        built.model.warnings.iter().for_each(|warning| self.note(&format!("warning: {name}: {warning}")));
        for outcome in &built.outcomes {
            let said = outcome.said.as_deref().map(|said| format!("{name}: {said}"));
            match (said, outcome.fell_short) {
                (said, true) => {
                    self.fail(&Error::invalid(said.unwrap_or_else(|| format!("{name} is still not a solid"))))
                }
                (Some(said), false) => self.note(&said),
                (None, false) => {}
            }
        }
    }

    /// Takes the bar away until more work starts.
    pub fn rest(&self) {
        self.progress.stage("", 0);
        hide(&self.bar);
    }

    pub fn finish(&self) -> ExitCode {
        self.bar.finish_and_clear();
        u8::from(self.has_failed.load(Relaxed)).into()
    }
}

fn hide(bar: &ProgressBar) {
    bar.set_style(style(""));
    bar.force_draw();
    bar.set_draw_target(ProgressDrawTarget::hidden());
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("━╸ ")
}

/// Keeps the bar in step with the work.
fn follow(progress: &Progress, bar: &ProgressBar) {
    let mut busy_since = Instant::now();
    bar.set_length(1000);
    loop {
        std::thread::sleep(TICK);
        match progress.now() {
            _ if bar.is_finished() => return,
            ("", _) => busy_since = Instant::now(),
            _ if busy_since.elapsed() < PATIENCE => {}
            (stage, share) => {
                if bar.is_hidden() {
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                }
                bar.set_style(style(if share.is_some() {
                    "{spinner} {msg} {bar:30} {percent}%"
                } else {
                    "{spinner} {msg}"
                }));
                bar.set_message(stage);
                bar.set_position((share.unwrap_or(0.0) * 1000.0) as u64);
                bar.tick();
            }
        }
    }
}
