//! The limits of one board's search, and what it has spent and found so far.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::options::Limits;
use super::status::Limit;
use crate::puzzle::Solution;

/// A search's account, as it is kept while the search is suspended and when it is over.
#[derive(Default)]
pub struct Spent {
    pub elapsed: Duration,
    pub nodes: u64,
    /// The part of those that a complete search has visited.
    pub exact_nodes: u64,
    /// The game that has left the fewest blocks, after the number of those.
    pub best: Option<(usize, Solution)>,
}

/// Searches consult this between slices of work, never at every node.
pub struct Budget<'a> {
    pub limits: Limits<'a>,
    blocks: usize,
    /// The time spent when the clock was last started, and when that was.
    clock: Mutex<(Duration, Instant)>,
    nodes: AtomicU64,
    exact_nodes: AtomicU64,
    best: Mutex<Option<(usize, Solution)>>,
}

impl<'a> Budget<'a> {
    /// Starts the clock for a board of so many blocks.
    pub fn start(limits: Limits<'a>, blocks: usize, spent: Spent) -> Self {
        let clock = Mutex::new((spent.elapsed, Instant::now()));
        let (nodes, exact_nodes) = (spent.nodes.into(), spent.exact_nodes.into());
        Self { limits, blocks, clock, nodes, exact_nodes, best: spent.best.into() }
    }

    pub fn finish(self) -> Spent {
        let (before, started) = self.clock.into_inner();
        let elapsed = before + started.elapsed();
        let (nodes, exact_nodes) = (self.nodes.into_inner(), self.exact_nodes.into_inner());
        Spent { elapsed, nodes, exact_nodes, best: self.best.into_inner() }
    }

    /// Fails once the time is up or the caller has cancelled.
    pub fn check(&self) -> Result<(), Limit> {
        if self.limits.cancel.is_cancelled() {
            Err(Limit::Cancelled)
        } else if self.time_left() == Some(Duration::ZERO) {
            Err(Limit::Timeout)
        } else {
            Ok(())
        }
    }

    pub fn spend(&self, nodes: u64) {
        self.nodes.fetch_add(nodes, Relaxed);
    }

    /// [`Self::spend`] for the exact search.
    pub fn spend_exactly(&self, nodes: u64) {
        self.spend(nodes);
        self.exact_nodes.fetch_add(nodes, Relaxed);
    }

    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub fn nodes_left(&self) -> u64 {
        self.limits.max_nodes.unwrap_or(u64::MAX).saturating_sub(self.nodes())
    }

    pub fn has_node_limit(&self) -> bool {
        self.limits.max_nodes.is_some()
    }

    /// Keeps a game that leaves `left` blocks, if no game so far has left as few.
    pub fn offer(&self, left: usize, game: impl FnOnce() -> Solution) {
        if left < self.left() {
            *self.best.lock() = Some((left, game()));
        }
    }

    /// The fewest blocks that a game has left.
    pub fn left(&self) -> usize {
        self.best.lock().as_ref().map_or(self.blocks, |(left, _)| *left)
    }

    pub fn elapsed(&self) -> Duration {
        let (before, started) = *self.clock.lock();
        before + started.elapsed()
    }

    fn time_left(&self) -> Option<Duration> {
        let own = self.limits.timeout.map(|timeout| timeout.saturating_sub(self.elapsed()));
        let of_run = self.limits.deadline.map(|end| end.saturating_duration_since(Instant::now()));
        own.into_iter().chain(of_run).min()
    }

    /// The time that the search should plan to use: what its limits leave, and its share of the run.
    pub fn time_to_use(&self) -> Option<Duration> {
        let of_share = self.limits.share.map(|share| share.saturating_sub(self.elapsed()));
        self.time_left().into_iter().chain(of_share).min()
    }

    /// Runs an `observer`, which gets the time spent, with the clock stopped.
    pub fn untimed<T>(&self, observer: impl FnOnce(Duration) -> T) -> T {
        let elapsed = self.elapsed();
        let result = observer(elapsed);
        *self.clock.lock() = (elapsed, Instant::now());
        result
    }
}
