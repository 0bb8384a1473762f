//! How far long work has come.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Workers write to it and a progress bar on another thread reads it. Pass `&Progress::default()` to ignore it.
#[derive(Debug, Default)]
pub struct Progress {
    name: Mutex<&'static str>,
    done: AtomicU64,
    total: AtomicU64,
}

impl Progress {
    /// Starts a stage of `total` units of work; 0 if that is not known.
    pub fn stage(&self, name: &'static str, total: u64) {
        if let Ok(mut current) = self.name.lock() {
            *current = name;
        }
        self.done.store(0, Relaxed);
        self.total.store(total, Relaxed);
    }

    /// Counts `units` of the current stage as done.
    pub fn advance(&self, units: u64) {
        self.done.fetch_add(units, Relaxed);
    }

    /// The current stage, and the share of it that is done, if that is known.
    pub fn now(&self) -> (&'static str, Option<f32>) {
        let total = self.total.load(Relaxed);
        let share = (total > 0).then(|| (self.done.load(Relaxed) as f32 / total as f32).min(1.0));
        (self.name.lock().map_or("", |name| *name), share)
    }
}
