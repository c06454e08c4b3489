use std::fmt;

use crate::search::Status;

/// How many boards have each status.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally([u64; Status::ALL.len()]);

impl Tally {
    /// The boards with this status.
    pub fn of(&self, status: Status) -> u64 {
        self.0[status as usize]
    }

    /// All boards.
    pub fn total(&self) -> u64 {
        self.0.iter().sum()
    }

    /// Counts one more board.
    pub fn add(&mut self, status: Status) {
        self.0[status as usize] += 1;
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
