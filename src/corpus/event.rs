//! What a run tells its observer.

use std::time::Duration;

use crate::input::{InputError, Record};
use crate::search::Proof;
use crate::stored::{RunSettings, Tally};

/// What a [`Run`](crate::corpus::Run) tells its observer.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A board could not be read. It has an `invalid` result in its place.
    Invalid(&'a InputError),
    /// Sent often while the run lasts, and once more as it ends, however it ends.
    #[non_exhaustive]
    Progress {
        /// The results that have gone out.
        tally: &'a Tally,
        /// How many there will be, at a guess from the size of the files.
        total: Option<u64>,
        /// How many of those that have gone out an earlier run had found.
        resumed: u64,
        /// The first of the hard boards that are being searched.
        awaited: Option<SlowBoard>,
        /// The results that wait for an earlier board's.
        waiting: u64,
        /// The hard boards, searched or set aside.
        hard: u64,
    },
    /// The search of this board has lasted five seconds. It is sent once for the board.
    LongSearch(&'a Record),
    /// The file that is resumed was last written under these settings, which are not this run's.
    OtherSettings(&'a RunSettings),
}

/// A search in progress.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SlowBoard {
    /// The board's index.
    pub index: u64,
    /// The time spent on it.
    pub elapsed: Duration,
    /// The fewest blocks left so far.
    pub left: usize,
    /// How far its proof has come, if one is within reach.
    pub proof: Option<Proof>,
}
