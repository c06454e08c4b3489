//! Whether a claim on a board is true.

use super::claims::Claim;
use crate::puzzle::{Board, EdgeRule, Solution, VerifyError, verify};
use crate::search::{Outcome, Status};

/// What a solver did wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The answer that it gave does not solve the board.
    #[error("wrong answer {0}: {1}")]
    WrongAnswer(Solution, VerifyError),
    /// It said that the board is unsolvable, or said nothing, but here is an answer.
    #[error("false unsolvable: {0} solves the board")]
    FalseUnsolvable(Solution),
    /// Its output is not a verdict on each board.
    #[error("bad output: {0}")]
    BadOutput(String),
    /// It ended with an error or a signal.
    #[error("crash: {0}")]
    Crash(String),
    /// It did not end in time.
    #[error("hang: no verdict within the timeout")]
    Hang,
    /// Two of this library's searches that must agree did not.
    #[error("disagreement: {0}")]
    Disagreement(String),
}

/// What a reference search found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Truth {
    Solvable(Solution),
    Unsolvable,
    Undecided,
}

impl From<Outcome> for Truth {
    fn from(outcome: Outcome) -> Self {
        match outcome.solution() {
            Some(answer) => Self::Solvable(answer.clone()),
            None if outcome.status() == Status::Unsolvable => Self::Unsolvable,
            None => Self::Undecided,
        }
    }
}

/// Replays an answer, or holds an `unsolvable` against the truth, which is asked for only then.
///
/// Gives the status that has been confirmed, or [`Status::Unknown`] if the truth is undecided.
pub fn judge(
    board: &Board,
    edge: EdgeRule,
    claim: Claim,
    truth: impl FnOnce() -> Truth,
) -> Result<Status, Fault> {
    match claim {
        Ok(answer) => match verify(board, &answer, edge) {
            Ok(()) => Ok(Status::Solved),
            Err(error) => Err(Fault::WrongAnswer(answer, error)),
        },
        Err(Status::Unsolvable) => match truth() {
            Truth::Solvable(answer) => Err(Fault::FalseUnsolvable(answer)),
            Truth::Unsolvable => Ok(Status::Unsolvable),
            Truth::Undecided => Ok(Status::Unknown),
        },
        Err(Status::Unknown) => Err(Fault::Hang),
        Err(status) => Err(Fault::BadOutput(format!("it calls a legal board {status}"))),
    }
}
