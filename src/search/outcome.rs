use std::time::Duration;

use crate::named::named;
use crate::puzzle::Solution;

/// The verdict on one board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// An answer was found and replayed.
    Solved,
    /// A complete search found no answer.
    Unsolvable,
    /// A limit was reached first.
    Unknown,
    /// The board could not be read. A search never says this.
    Invalid,
}

named!(Status {
    Solved => "solved",
    Unsolvable => "unsolvable",
    Unknown => "unknown",
    Invalid => "invalid",
});

/// What stopped a search before it had a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Limit {
    /// [`Options::timeout`](crate::Options::timeout).
    Timeout,
    /// [`Options::max_nodes`](crate::Options::max_nodes).
    Nodes,
    /// [`Options::memory_mib`](crate::Options::memory_mib).
    Memory,
    /// [`Cancel::cancel`](crate::Cancel::cancel).
    Cancelled,
}

named!(Limit { Timeout => "timeout", Nodes => "nodes", Memory => "memory", Cancelled => "cancelled" });

/// How a search ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Solved(Solution),
    Unsolvable,
    Stopped(Limit),
    /// It will go on later. No [`Outcome`] has this.
    Suspended,
}

impl From<Limit> for Verdict {
    fn from(limit: Limit) -> Self {
        Self::Stopped(limit)
    }
}

/// The result of searching one board.
#[derive(Clone, Debug)]
#[must_use]
pub struct Outcome {
    pub(crate) verdict: Verdict,
    pub(crate) nodes: u64,
    pub(crate) elapsed: Duration,
    pub(crate) left: usize,
}

impl Outcome {
    /// Solved, unsolvable or unknown.
    pub fn status(&self) -> Status {
        match self.verdict {
            Verdict::Solved(_) => Status::Solved,
            Verdict::Unsolvable => Status::Unsolvable,
            Verdict::Stopped(_) | Verdict::Suspended => Status::Unknown,
        }
    }

    /// The answer, if the board was solved. It has passed [`verify`](crate::verify).
    pub fn solution(&self) -> Option<&Solution> {
        match &self.verdict {
            Verdict::Solved(solution) => Some(solution),
            _ => None,
        }
    }

    /// The limit that was reached, if the status is unknown.
    pub fn limit(&self) -> Option<Limit> {
        match self.verdict {
            Verdict::Stopped(limit) => Some(limit),
            _ => None,
        }
    }

    /// The positions visited.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// How long the search took.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// The fewest blocks left in any position that the search reached.
    pub fn left(&self) -> usize {
        self.left
    }
}
