//! Reports a search's progress to its caller, who may suspend it.

use std::time::Duration;

use super::step::{Stop, Suspension};
use super::task::Task;
use crate::position::Word;

/// How far a search has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The time spent on the board.
    pub elapsed: Duration,
    /// The positions visited.
    pub nodes: u64,
    /// The fewest blocks that a game has left.
    pub left: usize,
    /// Present while a complete search is within reach, and is getting most of the time.
    pub proof: Option<Proof>,
}

/// The estimated progress of a complete search.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Proof {
    /// The share that is done, from 0 to 1.
    pub done: f64,
    /// The time that the rest will take, unless an answer ends it sooner.
    pub time_left: Duration,
}

/// What the caller wants of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    Continue,
    /// To stop at once, and keep its memory.
    Pause,
    /// To stop as soon as it can give its memory back without losing a pass.
    SetAside,
}

/// Gets the progress, on the thread that owns the board and with the board's clock stopped.
pub type Poll<'a> = &'a mut dyn FnMut(Progress) -> Request;

pub struct Monitor<'a> {
    poll: Poll<'a>,
    /// The node count at which to poll again.
    due: u64,
    request: Request,
}

impl<'a> Monitor<'a> {
    pub fn new(poll: Poll<'a>) -> Self {
        Self { poll, due: 0, request: Request::Continue }
    }

    /// Called between two steps. Reports if it is time to, and suspends the search if it should.
    pub fn poll<W: Word>(
        &mut self,
        task: &Task<W>,
        proof: impl FnOnce() -> Option<Proof>,
        can_be_set_aside: bool,
    ) -> Result<(), Stop> {
        let nodes = task.budget.nodes();
        if nodes >= self.due {
            let (left, proof) = (task.budget.left(), proof());
            let poll = |elapsed| (self.poll)(Progress { elapsed, nodes, left, proof });
            self.request = task.budget.untimed(poll);
            self.due = nodes + task.params.poll_nodes;
        }
        match self.request {
            Request::Pause => Err(Stop::Suspended(Suspension::Paused)),
            Request::SetAside if can_be_set_aside => Err(Stop::Suspended(Suspension::SetAside)),
            _ => Ok(()),
        }
    }
}
