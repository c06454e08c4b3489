//! Lends idle threads to whichever board can use them.
//!
//! The thread that owns a board is never a worker of the helper pool. If it were, it could steal
//! another board's work while it waited for its helpers, and miss its own timeout.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::sync::lock;

/// A fixed number of seats, each taken by a board's owner or by a helper.
#[derive(Debug)]
pub struct Crew {
    threads: usize,
    busy: AtomicUsize,
    helpers: OnceLock<Option<ThreadPool>>,
}

/// Seats that are given back on drop.
pub struct Seats<'a> {
    crew: &'a Crew,
    count: usize,
}

impl Drop for Seats<'_> {
    fn drop(&mut self) {
        self.crew.busy.fetch_sub(self.count, Relaxed);
    }
}

impl Crew {
    pub fn new(threads: usize) -> Self {
        Self { threads, busy: AtomicUsize::new(0), helpers: OnceLock::new() }
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Marks the calling thread as busy. It never waits: helpers give way after their round.
    pub fn sit(&self) -> Seats<'_> {
        self.busy.fetch_add(1, Relaxed);
        Seats { crew: self, count: 1 }
    }

    /// Frees the caller's seat while it waits.
    pub fn stand_while<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.busy.fetch_sub(1, Relaxed);
        let result = wait();
        self.busy.fetch_add(1, Relaxed);
        result
    }

    fn take_idle(&self, wanted: usize) -> Seats<'_> {
        let mut count = 0;
        let _ = self.busy.fetch_update(Relaxed, Relaxed, |busy| {
            count = self.threads.saturating_sub(busy).min(wanted);
            (count > 0).then_some(busy + count)
        });
        Seats { crew: self, count }
    }

    /// Runs `work` on every job, in order of starting, on this thread and on any that are idle.
    ///
    /// Each thread gets one of `states` to itself; `states` grows to fit with `new_state`.
    pub fn share<S: Send, J: Send>(
        &self,
        states: &mut Vec<S>,
        new_state: impl FnMut() -> S,
        jobs: impl ExactSizeIterator<Item = J> + Send,
        work: impl Fn(&mut S, J) + Sync,
    ) {
        let seats = self.take_idle(jobs.len().saturating_sub(1));
        states.resize_with(states.len().max(1 + seats.count), new_state);
        let (own, others) = states.split_at_mut(1);
        let Some(pool) = (seats.count > 0).then(|| self.pool()).flatten() else {
            return jobs.for_each(|job| work(&mut own[0], job));
        };
        let jobs = Mutex::new(jobs);
        let next = || lock(&jobs).next();
        let drain = |state: &mut S| std::iter::from_fn(next).for_each(|job| work(state, job));
        pool.in_place_scope(|scope| {
            for state in &mut others[..seats.count] {
                scope.spawn(|_| drain(state));
            }
            drain(&mut own[0]);
        });
    }

    /// Started on first use, as easy boards never need it. Without it, the owner works alone.
    fn pool(&self) -> Option<&ThreadPool> {
        let builder = || ThreadPoolBuilder::new().num_threads(self.threads - 1);
        self.helpers.get_or_init(|| builder().build().ok()).as_ref()
    }
}
