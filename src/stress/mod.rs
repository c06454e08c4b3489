//! Cross-checks a solver, this one or another, on generated boards.
//!
//! ```
//! use pusherboy::stress::Stress;
//! let failure = Stress::new().seed(1).run(200, |_| ())?;
//! assert!(failure.is_none());
//! # Ok::<(), std::io::Error>(())
//! ```

mod cases;
mod failure;
mod own;
mod reference;
mod remedy;
mod settings;
mod shrink;
mod smaller;
mod survey;
mod trial;

use std::io;
use std::ops::RangeInclusive;
use std::time::Duration;

pub use failure::{Failure, Remedy, Summary};

use crate::external::ExternalSolver;
pub use crate::external::Fault;
use crate::generate::Kind;
use crate::puzzle::{Board, EdgeRule};
use crate::search::Cancel;
use settings::Settings;
use survey::Source;

/// The settings of a stress test.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Stress(Settings);

impl Stress {
    /// A test of this library's own searches under every edge rule.
    ///
    /// It checks each strategy and the analysis against a plain search, one thread against many,
    /// counts against a plain count, and every answer by replay.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses the boards.
    pub fn seed(self, seed: u64) -> Self {
        Self(Settings { seed, ..self.0 })
    }

    /// Keeps to one rule. An external solver is otherwise held to the default rule.
    pub fn edge(self, edge: impl Into<Option<EdgeRule>>) -> Self {
        Self(Settings { edge: edge.into(), ..self.0 })
    }

    /// Keeps to boards of these sizes.
    pub fn size(self, width: RangeInclusive<usize>, height: RangeInclusive<usize>) -> Self {
        Self(Settings { size: Some((width, height)), ..self.0 })
    }

    /// Keeps to boards with so many blocks.
    pub fn blocks(self, blocks: impl Into<Option<RangeInclusive<usize>>>) -> Self {
        Self(Settings { blocks: blocks.into(), ..self.0 })
    }

    /// Keeps to one kind of board.
    pub fn kind(self, kind: impl Into<Option<Kind>>) -> Self {
        Self(Settings { kind: kind.into(), ..self.0 })
    }

    /// Whether piles may stand on the border, as they may by default.
    pub fn border(self, border: bool) -> Self {
        Self(Settings { border, ..self.0 })
    }

    /// Goes on after a failure, and counts failures by kind.
    pub fn keep_going(self, keep_going: bool) -> Self {
        Self(Settings { keep_going, ..self.0 })
    }

    /// How many boards are checked at once; 0 means one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self(Settings { threads, ..self.0 })
    }

    /// How long one search or process may take; 10 seconds by default.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self(Settings { timeout, ..self.0 })
    }

    /// Puts another solver under test, by default on boards within the contest's 25 x 25.
    pub fn solver(self, solver: impl Into<Option<ExternalSolver>>) -> Self {
        Self(Settings { solver: solver.into(), ..self.0 })
    }

    /// A handle that ends the test with an [`io::ErrorKind::Interrupted`] error.
    pub fn cancel(self, cancel: Cancel) -> Self {
        Self(Settings { cancel, ..self.0 })
    }

    /// Checks `count` generated boards, and gives the first failure, shrunk.
    ///
    /// `progress` gets the number of boards that have been checked.
    pub fn run(&self, count: u64, progress: impl FnMut(u64)) -> io::Result<Option<Failure>> {
        Ok(self.survey(count, progress)?.failures.into_iter().next())
    }

    /// Checks the given boards, such as those of an earlier failure, and gives the first failure.
    pub fn run_on(&self, boards: &[Board]) -> io::Result<Option<Failure>> {
        Ok(self.survey_on(boards, |_| ())?.failures.into_iter().next())
    }

    /// [`Self::run`], with all that it found.
    pub fn survey(&self, count: u64, progress: impl FnMut(u64)) -> io::Result<Summary> {
        self.examine(Source::Generated(count), progress)
    }

    /// [`Self::run_on`], with all that it found.
    pub fn survey_on(&self, boards: &[Board], progress: impl FnMut(u64)) -> io::Result<Summary> {
        self.examine(Source::Given(boards), progress)
    }

    fn examine(&self, source: Source, progress: impl FnMut(u64)) -> io::Result<Summary> {
        let trial = trial::Trial::new(&self.0);
        let mut summary = survey::survey(&trial, source, progress)?;
        for failure in &mut summary.failures {
            shrink::shrink(failure, &trial)?;
            failure.remedy = remedy::find(failure, &trial)?;
        }
        Ok(summary)
    }
}
