//! Cross-checks a solver, this one or another, on generated boards.
//!
//! ```
//! use pusherboy::stress::Stress;
//! let failure = Stress::new().seed(1).run(200, |_| ())?;
//! assert!(failure.is_none());
//! # Ok::<(), std::io::Error>(())
//! ```

mod cases;
mod fault;
mod shrink;
mod trial;

use std::io;
use std::time::Duration;

use rayon::prelude::*;

pub use fault::{Failure, Fault};

use crate::external::ExternalSolver;
use crate::puzzle::{Board, EdgeRule};
use crate::search::{Cancel, thread_count};
use trial::Trial;

/// Boards for one process of a solver that answers them all.
const GROUP: u64 = 128;

/// The settings of a stress test.
#[derive(Clone, Debug)]
#[must_use]
pub struct Stress {
    seed: u64,
    edge: Option<EdgeRule>,
    threads: usize,
    timeout: Duration,
    solver: Option<ExternalSolver>,
    cancel: Cancel,
}

impl Default for Stress {
    fn default() -> Self {
        Self {
            seed: 0,
            edge: None,
            threads: 0,
            timeout: Duration::from_secs(10),
            solver: None,
            cancel: Cancel::new(),
        }
    }
}

impl Stress {
    /// A test of this library's own searches under every edge rule.
    ///
    /// It checks each strategy against a plain search, one thread against many, counts against a
    /// plain count, and every answer by replay.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses the boards.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Keeps to one rule. An external solver is otherwise held to the default rule.
    pub fn edge(self, edge: impl Into<Option<EdgeRule>>) -> Self {
        Self { edge: edge.into(), ..self }
    }

    /// How many boards are checked at once; 0 means one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// How long one search or process may take before it counts as hung; 10 seconds by default.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Puts another solver under test, on boards within the contest's 25 x 25.
    pub fn solver(self, solver: impl Into<Option<ExternalSolver>>) -> Self {
        Self { solver: solver.into(), ..self }
    }

    /// A handle that ends the test with an [`io::ErrorKind::Interrupted`] error.
    pub fn cancel(self, cancel: Cancel) -> Self {
        Self { cancel, ..self }
    }

    /// Checks `count` generated boards, and gives the first failure, shrunk.
    ///
    /// `progress` gets the number of boards that have passed.
    pub fn run(&self, count: u64, mut progress: impl FnMut(u64)) -> io::Result<Option<Failure>> {
        let (trial, rules) = (Trial::new(self), self.rules());
        let threads = thread_count(self.threads);
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .map_err(io::Error::other)?;
        let group =
            if self.solver.as_ref().is_some_and(|solver| solver.answers_all) { GROUP } else { 1 };
        let round = threads as u64 * if self.solver.is_some() { 16 * group } else { 2048 };

        let check = |first: u64| {
            let edge = rules[(first % rules.len() as u64) as usize];
            let numbers = first..count.min(first.saturating_add(group));
            let boards: Vec<_> = numbers
                .map(|number| cases::draw(self.seed, number, edge, self.solver.is_some()))
                .collect();
            let fault = trial.check(&boards, edge).transpose()?;
            Some(fault.map(|fault| Failure { number: first, edge, boards, fault }))
        };
        for start in (0..count).step_by(round as usize) {
            let end = count.min(start.saturating_add(round));
            let firsts: Vec<u64> = (start..end).step_by(group as usize).collect();
            if let Some(failure) = pool.install(|| firsts.into_par_iter().find_map_first(check)) {
                return shrink::shrink(failure?, &trial).map(Some);
            }
            progress(end);
        }
        Ok(None)
    }

    /// Checks the given boards, such as those of an earlier failure, and gives the first failure.
    pub fn run_on(&self, boards: &[Board]) -> io::Result<Option<Failure>> {
        let trial = Trial::new(self);
        let together = self.solver.as_ref().is_some_and(|solver| solver.answers_all);
        let group = if together { GROUP as usize } else { 1 };
        for (first, boards) in (0..).step_by(group).zip(boards.chunks(group)) {
            for edge in self.rules() {
                if let Some(fault) = trial.check(boards, edge)? {
                    return shrink::shrink(
                        Failure { number: first, edge, boards: boards.into(), fault },
                        &trial,
                    )
                    .map(Some);
                }
            }
        }
        Ok(None)
    }

    fn rules(&self) -> Vec<EdgeRule> {
        match self.edge.or(self.solver.as_ref().map(|_| EdgeRule::default())) {
            Some(edge) => vec![edge],
            None => EdgeRule::ALL.into(),
        }
    }
}
