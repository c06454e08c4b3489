//! The limits of one board's search, and its progress so far.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::{Limit, Options};

/// How far one search has come. Other threads may read it while the search runs.
#[derive(Debug, Default)]
pub struct Watch {
    started: OnceLock<Instant>,
    nodes: AtomicU64,
    left: AtomicUsize,
}

impl Watch {
    /// The time spent and the fewest blocks left, once the search has begun.
    pub fn progress(&self) -> Option<(Duration, usize)> {
        self.started.get().map(|started| (started.elapsed(), self.left.load(Relaxed)))
    }
}

/// Searches consult this between slices of work, never at every node.
pub struct Budget<'a> {
    options: &'a Options,
    watch: &'a Watch,
    started: Instant,
}

impl<'a> Budget<'a> {
    pub fn start(options: &'a Options, watch: &'a Watch, blocks: usize) -> Self {
        watch.left.store(blocks, Relaxed);
        Self { options, watch, started: *watch.started.get_or_init(Instant::now) }
    }

    /// Fails once the time is up or the caller has cancelled.
    pub fn check(&self) -> Result<(), Limit> {
        if self.options.cancel.is_cancelled() {
            Err(Limit::Cancelled)
        } else if self.time_left() == Some(Duration::ZERO) {
            Err(Limit::Timeout)
        } else {
            Ok(())
        }
    }

    /// Records finished work, and the fewest blocks that it left.
    pub fn spend(&self, nodes: u64, left: usize) {
        self.watch.nodes.fetch_add(nodes, Relaxed);
        if left < self.left() {
            self.watch.left.fetch_min(left, Relaxed);
        }
    }

    pub fn nodes(&self) -> u64 {
        self.watch.nodes.load(Relaxed)
    }

    pub fn nodes_left(&self) -> u64 {
        self.options.max_nodes.unwrap_or(u64::MAX).saturating_sub(self.nodes())
    }

    pub fn has_node_limit(&self) -> bool {
        self.options.max_nodes.is_some()
    }

    pub fn left(&self) -> usize {
        self.watch.left.load(Relaxed)
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.options.timeout.map(|timeout| timeout.saturating_sub(self.elapsed()))
    }
}
