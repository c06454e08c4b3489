//! Reports a search's progress to its caller, who may suspend it.

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::Duration;

use super::conclusion::Conclusion;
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
    /// Honoured at the next [`Monitor::may_suspend`].
    Suspend,
}

/// Gets the progress, on the thread that owns the board and with the board's clock stopped.
pub type Poll<'a> = &'a mut dyn FnMut(Progress) -> Request;

pub struct Monitor<'a> {
    poll: Poll<'a>,
    /// The node count at which to poll again.
    due: u64,
    request: Request,
    pub proof: Option<Proof>,
}

impl<'a> Monitor<'a> {
    pub fn new(poll: Poll<'a>) -> Self {
        Self { poll, due: 0, request: Request::Continue, proof: None }
    }

    /// Reports, if it is time to.
    pub fn report<W: Word>(&mut self, task: &Task<W>) {
        let nodes = task.budget.nodes();
        if nodes >= self.due {
            let (left, proof) = (task.budget.left(), self.proof);
            let poll = |elapsed| (self.poll)(Progress { elapsed, nodes, left, proof });
            self.request = task.budget.pause(poll);
            self.due = nodes + task.params.poll_nodes;
        }
    }

    /// [`Self::report`] at a point from which the search can be resumed.
    pub fn may_suspend<W: Word>(&mut self, task: &Task<W>) -> ControlFlow<Conclusion> {
        self.report(task);
        if self.request == Request::Suspend { Break(Conclusion::Suspended) } else { Continue(()) }
    }
}
