//! The puzzle's vocabulary, and the plain replay that defines its rules.

mod board;
mod direction;
mod edge;
mod replay;
mod rules;
mod solution;

pub use board::{Board, BoardError, Cell};
pub(crate) use board::{NOT_A_CELL, pile_letter, pile_of_letter};
pub use direction::Direction;
pub use edge::EdgeRule;
pub use replay::{Replay, verify};
pub use rules::{IllegalMove, Step, VerifyError};
pub use solution::{Solution, SolutionError};
