use crate::puzzle::{Board, EdgeRule, Solution, VerifyError};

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
}
