//! Slow work, kept off the thread that draws.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use crate::{Error, Progress, Result};

/// Hands a message to the viewer from any thread, and wakes it.
pub struct Post<M> {
    sender: mpsc::Sender<M>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

impl<M> Clone for Post<M> {
    fn clone(&self) -> Self {
        Self { sender: self.sender.clone(), wake: self.wake.clone() }
    }
}

impl<M> Post<M> {
    pub fn send(&self, message: M) {
        self.sender.send(message).ok();
        (self.wake)();
    }
}

pub struct Worker<M> {
    /// Its own threads, so that the CPU back end's tiles do not queue behind a long edit.
    pool: Arc<rayon::ThreadPool>,
    pub post: Post<M>,
    inbox: mpsc::Receiver<M>,
    /// A task is running for as long as it holds the other end of its progress.
    tasks: Vec<(Arc<Progress>, Instant)>,
}

impl<M: Send + 'static> Worker<M> {
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Result<Self> {
        let pool = rayon::ThreadPoolBuilder::new()
            .build()
            .map_err(|cause| Error::Device(format!("cannot start threads: {cause}")))?;
        let (sender, inbox) = mpsc::channel();
        Ok(Self { pool: Arc::new(pool), post: Post { sender, wake: Arc::new(wake) }, inbox, tasks: Vec::new() })
    }

    /// Starts a task, whose message comes when it ends. One with no name shows no progress.
    pub fn start(&mut self, name: &'static str, task: impl FnOnce(&Progress) -> M + Send + 'static) {
        let (progress, pool, post) = (Arc::new(Progress::default()), self.pool.clone(), self.post.clone());
        progress.stage(name, 0);
        self.tasks.retain(|(progress, _)| Arc::strong_count(progress) > 1);
        self.tasks.push((progress.clone(), Instant::now()));
        std::thread::spawn(move || {
            post.sender.send(pool.install(|| task(&progress))).ok();
            drop(progress);
            (post.wake)();
        });
    }

    pub fn receive(&self) -> Option<M> {
        self.inbox.try_recv().ok()
    }

    fn running(&self) -> impl Iterator<Item = &(Arc<Progress>, Instant)> {
        self.tasks.iter().filter(|(progress, _)| Arc::strong_count(progress) > 1)
    }

    #[cfg(test)]
    pub fn is_idle(&self) -> bool {
        self.running().next().is_none()
    }

    /// The stage of the latest named task that is running, the share of that done, and how long it has run.
    pub fn progress(&self) -> Option<(&'static str, Option<f32>, Duration)> {
        let stages = self.running().map(|(progress, start)| (progress.now(), start.elapsed()));
        stages.filter(|((name, _), _)| !name.is_empty()).last().map(|((name, share), time)| (name, share, time))
    }
}
