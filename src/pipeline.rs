//! Work on every core whose results are taken in order, in a few buffers that are used again and again.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

struct Queue<T, E> {
    next_to_prepare: usize,
    next_to_take: usize,
    ready: BTreeMap<usize, T>,
    spare: Vec<T>,
    error: Option<E>,
    stopped: bool,
}

struct Shared<T, E> {
    queue: Mutex<Queue<T, E>>,
    room: Condvar,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// However a worker leaves, a panic included, none is left waiting for it.
struct Worker<'a, T, E>(&'a Shared<T, E>);

impl<T, E> Drop for Worker<'_, T, E> {
    fn drop(&mut self) {
        lock(&self.0.queue).stopped = true;
        self.0.room.notify_all();
    }
}

/// Calls `prepare` for each of `jobs` in parallel, and `take` on each one's buffer in order, until it fails.
///
/// A buffer still holds an earlier job when `prepare` gets it. Neither function may itself wait on rayon's threads.
pub(crate) fn in_order<T: Default + Send, E: Send>(
    jobs: usize,
    prepare: impl Fn(usize, &mut T) + Sync,
    take: impl FnMut(&mut T) -> Result<(), E> + Send,
) -> Result<(), E> {
    let workers = if jobs > 1 { rayon::current_num_threads().min(jobs) } else { 1 };
    let (ready, spare) = (BTreeMap::new(), Vec::new());
    let queue = Queue { next_to_prepare: 0, next_to_take: 0, ready, spare, error: None, stopped: false };
    let shared = Shared { queue: Mutex::new(queue), room: Condvar::new() };
    let take = Mutex::new(take);
    let work = || {
        let _worker = Worker(&shared);
        let mut queue = lock(&shared.queue);
        loop {
            let full = |queue: &mut Queue<T, E>| queue.next_to_prepare >= queue.next_to_take + 2 * workers;
            queue = (shared.room.wait_while(queue, |queue| !queue.stopped && full(queue)))
                .unwrap_or_else(PoisonError::into_inner);
            let job = queue.next_to_prepare;
            if queue.stopped || job == jobs {
                return;
            }
            queue.next_to_prepare += 1;
            let mut buffer = queue.spare.pop().unwrap_or_default();
            drop(queue);
            prepare(job, &mut buffer);
            queue = lock(&shared.queue);
            queue.ready.insert(job, buffer);

            // Whoever finds the next job ready takes it, and the count moves on only afterwards: one at a time.
            while let (next, None) = (queue.next_to_take, &queue.error)
                && let Some(mut buffer) = queue.ready.remove(&next)
            {
                drop(queue);
                let error = lock(&take)(&mut buffer).err();
                queue = lock(&shared.queue);
                queue.stopped |= error.is_some();
                queue.error = error;
                queue.next_to_take += 1;
                queue.spare.push(buffer);
                shared.room.notify_all();
            }
        }
    };
    if workers == 1 {
        work();
    } else {
        rayon::in_place_scope(|scope| {
            (1..workers).for_each(|_| scope.spawn(|_| work()));
            work();
        });
    }
    lock(&shared.queue).error.take().map_or(Ok(()), Err)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn jobs_are_taken_in_order_up_to_the_first_failure() {
        for threads in [1, 2, 7] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let mut taken = Vec::new();
            let take = |job: &mut usize| {
                taken.push(*job);
                if *job >= 900 { Err(*job) } else { Ok(()) }
            };
            assert_eq!(pool.install(|| in_order(1000, |job, buffer| *buffer = job, take)), Err(900));
            assert!(taken.into_iter().eq(0..=900));
        }
    }
}
