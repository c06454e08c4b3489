//! How one step of a technique ends.

use super::status::Limit;
use crate::puzzle::Solution;

/// What a step has found. Each technique has a type `P` for its proof, which only it can make.
#[derive(Debug, PartialEq)]
pub enum Step<P> {
    /// No verdict yet.
    Open,
    Solved(Solution),
    Proved(P),
}

/// Why a search stops without a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Limit(Limit),
    Suspended(Suspension),
}

/// Why a search will go on later.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Suspension {
    /// For a moment. It keeps its memory, and may be in the middle of a pass.
    Paused,
    /// For any length of time. It holds no memory of the solver's.
    #[default]
    SetAside,
    /// The same, until other searches have given some memory back.
    ShortOfMemory,
}

impl From<Limit> for Stop {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}
