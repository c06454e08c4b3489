//! What a stress test finds.

use std::mem::discriminant;
use std::time::Duration;

use crate::judge::Verdict;
use crate::puzzle::{Board, EdgeRule};

/// A verdict that is not right, and a small input that shows it.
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
    pub verdict: Verdict,
    /// How many boards, or groups of boards, failed in this way.
    pub count: u64,
    /// A timeout under which it repeats. A hang outlasts it twice over.
    pub timeout: Duration,
    /// What may explain it, for another solver.
    pub advice: Option<Advice>,
}

/// What a sample of small boards shows of a failing solver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Advice {
    /// It prints nothing even for a board of one block.
    Silent,
    /// It passes them under this rule and no other, perhaps only off the border, or only those that have
    /// an answer.
    #[allow(missing_docs, reason = "they are the flags of the same names")]
    Passes { edge: EdgeRule, no_border: bool, only_solvable: bool },
}

/// The outcome of a stress test.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The boards that were tried.
    pub boards: u64,
    /// Those of them that were rightly solved.
    pub solvable: u64,
    /// Those that were rightly called unsolvable.
    pub unsolvable: u64,
    /// Those that could not be judged, since they are too hard for this library.
    pub skipped: u64,
    /// The width and the height of the largest board that passed.
    pub largest: (usize, usize),
    /// The moves of the longest right answer.
    pub longest_answer: usize,
    /// The first failure, or with [`keep_going`](super::Stress::keep_going) the first of each kind.
    pub failures: Vec<Failure>,
    /// Whether the solver answers only the first board of its input, so that it got one at a time.
    pub reads_one_board: bool,
}

impl Summary {
    pub(super) fn count(&mut self, board: &Board, verdict: &Verdict) {
        self.boards += 1;
        self.skipped += u64::from(*verdict == Verdict::Unconfirmed);
        self.unsolvable += u64::from(*verdict == Verdict::Unsolvable);
        if let Verdict::Solved { moves } = *verdict {
            self.solvable += 1;
            self.longest_answer = self.longest_answer.max(moves);
        }
        if verdict.is_right() && board.piles().len() > self.largest.0 * self.largest.1 {
            self.largest = (board.width(), board.height());
        }
    }

    pub(super) fn add(&mut self, failure: Failure) {
        let kind = |it: &Failure| (discriminant(&it.verdict), it.boards.len() > 1);
        match self.failures.iter_mut().find(|earlier| kind(earlier) == kind(&failure)) {
            Some(earlier) => earlier.count += 1,
            None => self.failures.push(failure),
        }
    }
}
