//! What a caller can choose about a search.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::params::Params;
use crate::named::named;
use crate::puzzle::EdgeRule;
use crate::simd::Level;
use crate::threads::thread_count;

/// Each thread keeps tables outside the memory that searches reserve, so the limit caps the threads.
const MEMORY_PER_THREAD: usize = 16 << 20;
pub const DEFAULT_MEMORY: usize = 1 << 30;

/// Which search answers a board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Strategy {
    /// Guided and exact search in turns, after a quick search that decides most small boards.
    #[default]
    Auto,
    /// Exhaustive depth-first search.
    Dfs,
    /// Guided beam search, widening until it succeeds.
    Beam,
}

named!(Strategy { Auto => "auto", Dfs => "dfs", Beam => "beam" });

/// Stops searches from another thread. Clones share one flag.
///
/// ```
/// use pusherboy::{Cancel, Limit, Options, solve};
/// let cancel = Cancel::new();
/// let options = Options::new().cancel(cancel.clone());
/// cancel.cancel();
/// assert_eq!(solve(&"..a".parse()?, &options).limit(), Some(Limit::Cancelled));
/// # Ok::<(), pusherboy::BoardError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancel {
    flag: Arc<AtomicBool>,
    parent: Option<Arc<Cancel>>,
}

impl Cancel {
    /// A handle that has not been cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends every search that holds this handle, now and from now on.
    pub fn cancel(&self) {
        self.flag.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.flag.load(Ordering::Relaxed) || self.parent.as_deref().is_some_and(Self::is_cancelled)
    }

    /// This handle, made to follow `parent` too.
    pub(crate) fn under(self, parent: &Self) -> Self {
        Self { parent: Some(Arc::new(parent.clone())), ..self }
    }
}

/// What ends the search of one board.
#[derive(Clone, Copy)]
pub struct Limits<'a> {
    /// Counts only the board's own search.
    pub timeout: Option<Duration>,
    /// The end of the whole run.
    pub deadline: Option<Instant>,
    /// The time that the board can expect to have had by then. It sizes beams, but stops nothing.
    pub share: Option<Duration>,
    pub max_nodes: Option<u64>,
    pub cancel: &'a Cancel,
}

impl Limits<'_> {
    /// Whether the time of the whole run is up.
    pub fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Whether anything but a cancellation can stop the search.
    pub fn has_any(&self) -> bool {
        self.timeout.is_some() || self.deadline.is_some() || self.max_nodes.is_some()
    }
}

/// The rules and limits of a search.
///
/// ```
/// use std::time::Duration;
/// use pusherboy::{EdgeRule, Options};
/// let options = Options::new().edge(EdgeRule::Forbid).threads(4).timeout(Duration::from_secs(10));
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(crate) edge: EdgeRule,
    pub(crate) strategy: Strategy,
    pub(crate) threads: usize,
    pub(crate) timeout: Option<Duration>,
    pub(crate) max_nodes: Option<u64>,
    pub(crate) memory: usize,
    pub(crate) deterministic: bool,
    pub(crate) cancel: Cancel,
    pub(crate) params: &'static Params,
    pub(crate) level: Level,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            edge: EdgeRule::default(),
            strategy: Strategy::default(),
            threads: 0,
            timeout: None,
            max_nodes: None,
            memory: DEFAULT_MEMORY,
            deterministic: false,
            cancel: Cancel::new(),
            params: &Params::DEFAULT,
            level: Level::new(),
        }
    }
}

impl Options {
    /// The `clear` rule, the `auto` strategy, every core, 1 GiB, and no limit on time or nodes.
    pub fn new() -> Self {
        Self::default()
    }

    /// The edge rule.
    pub fn edge(self, edge: EdgeRule) -> Self {
        Self { edge, ..self }
    }

    /// The search to use.
    pub fn strategy(self, strategy: Strategy) -> Self {
        Self { strategy, ..self }
    }

    /// How many threads search at once; 0 means one for each core.
    ///
    /// Past two, there is at most one for each 16 MiB of [memory](Self::memory_mib).
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// The time allowed for each board's own search, not counting any time that it is set aside.
    pub fn timeout(self, timeout: impl Into<Option<Duration>>) -> Self {
        Self { timeout: timeout.into(), ..self }
    }

    /// The positions that the search of each board may visit.
    pub fn max_nodes(self, max_nodes: impl Into<Option<u64>>) -> Self {
        Self { max_nodes: max_nodes.into(), ..self }
    }

    /// The memory, in MiB, for all the searches of one [`Solver`](crate::Solver) together.
    pub fn memory_mib(self, mib: usize) -> Self {
        Self { memory: mib.saturating_mul(1 << 20), ..self }
    }

    /// Makes statuses and answers the same on every run and any number of threads.
    ///
    /// Node counts, times and where a timeout falls still vary.
    pub fn deterministic(self, deterministic: bool) -> Self {
        Self { deterministic, ..self }
    }

    /// A handle with which another thread can stop the search.
    pub fn cancel(self, cancel: Cancel) -> Self {
        Self { cancel, ..self }
    }

    /// Cuts work into tiny pieces, so that a small board tests how large ones are split and shared.
    pub(crate) fn fine_grained(self) -> Self {
        Self { params: &Params::FINE, ..self }
    }

    pub(crate) fn limits(&self) -> Limits<'_> {
        Limits {
            timeout: self.timeout,
            deadline: None,
            share: None,
            max_nodes: self.max_nodes,
            cancel: &self.cancel,
        }
    }

    pub(crate) fn thread_count(&self) -> usize {
        thread_count(self.threads).min((self.memory / MEMORY_PER_THREAD).max(2))
    }
}
