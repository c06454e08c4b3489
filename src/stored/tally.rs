use std::fmt;

use serde::{Deserialize, Serialize};

use crate::search::Status;

/// How many boards have each status.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    counts: [u64; Status::ALL.len()],
    is_cut_short: bool,
}

impl Tally {
    /// The boards with this status.
    pub fn of(&self, status: Status) -> u64 {
        self.counts[status as usize]
    }

    /// All boards.
    pub fn total(&self) -> u64 {
        self.counts.into_iter().fold(0, u64::saturating_add)
    }

    /// Counts one more board.
    pub fn add(&mut self, status: Status) {
        self.counts[status as usize] += 1;
    }

    /// Whether the [total timeout](crate::corpus::Run::total_timeout) ended the run before its
    /// input did.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    pub(crate) fn cut_short(&mut self) {
        self.is_cut_short = true;
    }

    pub(crate) fn add_all(&mut self, other: &Self) {
        self.counts.iter_mut().zip(other.counts).for_each(|(own, more)| *own += more);
    }
}

/// `3 solved, 1 unsolvable`. Apart from `solved`, a status that no board has is left out.
impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} solved", self.of(Status::Solved))?;
        let others =
            Status::ALL.iter().filter(|&&status| status != Status::Solved && self.of(status) > 0);
        others.into_iter().try_for_each(|&status| write!(f, ", {} {status}", self.of(status)))
    }
}
