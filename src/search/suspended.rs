//! A search that has no verdict yet, and is not running.

use std::time::Duration;

use super::budget::Spent;
use super::count::Counter;
use super::schedule::State;
use crate::position::Opening;

/// All that a search or a count needs to go on. It holds no thread and no reserved memory.
#[derive(Default)]
pub struct Suspended {
    pub(super) spent: Spent,
    /// The openings that the lanes have not proved lost, if they have searched the board.
    pub(super) openings: Option<Vec<Opening>>,
    pub(super) search: Option<State>,
    pub(super) counter: Option<Counter>,
}

impl Suspended {
    /// The time spent on the board so far.
    pub fn elapsed(&self) -> Duration {
        self.spent.elapsed
    }
}

/// A result, or the search that has yet to give it.
pub type Resumable<T> = Result<T, Box<Suspended>>;
