//! What a stress test finds.

use std::fmt;
use std::mem::discriminant;
use std::time::Duration;

use crate::external::Fault;
use crate::puzzle::{Board, EdgeRule};

/// A fault, and a small input that shows it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure {
    /// The number, from 0, of the board that failed before it was shrunk; or of the first board of
    /// the group that one process was given.
    pub number: u64,
    /// The rule in force.
    pub edge: EdgeRule,
    /// One board, unless the solver fails only when it is given several in a row.
    pub boards: Vec<Board>,
    /// What goes wrong on `boards`.
    pub fault: Fault,
    /// How many boards, or groups of boards, failed in this way.
    pub count: u64,
    /// A timeout under which it repeats. A hang outlasts it twice over.
    pub timeout: Duration,
    /// Terms on which another solver does not fail like this.
    pub remedy: Option<Remedy>,
}

impl Failure {
    pub(super) fn is_like(&self, other: &Self) -> bool {
        discriminant(&self.fault) == discriminant(&other.fault)
            && (self.boards.len() > 1) == (other.boards.len() > 1)
    }
}

/// Terms on which a failing solver passes a sample of small boards. It displays as flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remedy {
    /// The rule.
    pub edge: EdgeRule,
    /// Whether piles may stand on the border.
    pub border: bool,
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--edge {}{}", self.edge, if self.border { "" } else { " --no-border" })
    }
}

/// The outcome of a stress test.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The boards that were tried.
    pub boards: u64,
    /// Those of them that could not be judged, since they are too hard for this library.
    pub skipped: u64,
    /// The first failure, or with [`keep_going`](super::Stress::keep_going) the first of each kind.
    pub failures: Vec<Failure>,
    /// Whether the solver answers only the first board of its input, so that it got one at a time.
    pub reads_one_board: bool,
}

impl Summary {
    /// Adds what was found on later boards.
    pub(super) fn absorb(&mut self, later: Self) {
        self.boards += later.boards;
        self.skipped += later.skipped;
        self.reads_one_board |= later.reads_one_board;
        for failure in later.failures {
            match self.failures.iter_mut().find(|earlier| earlier.is_like(&failure)) {
                Some(earlier) => earlier.count += failure.count,
                None => self.failures.push(failure),
            }
        }
    }
}
