//! What a run tells its observer.

use std::time::Duration;

use super::ledger::Settings;
use super::tally::Tally;
use crate::format::{InputError, Record};
use crate::search::Proof;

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
        /// How many of them an earlier run had found.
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
    OtherSettings(&'a Settings),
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

/// Counts what goes out, and tells the observer.
pub struct Reporter<'a> {
    pub observer: Box<dyn FnMut(Event) + 'a>,
    pub fail_fast: bool,
    pub tally: Tally,
    pub resumed: u64,
}

impl Reporter<'_> {
    /// Counts results, of which the last may be `invalid`. Returns whether the run goes on.
    pub fn count(&mut self, tally: &Tally, is_resumed: bool, invalid: Option<&Record>) -> bool {
        self.tally.add_all(tally);
        self.resumed += if is_resumed { tally.total() } else { 0 };
        let error = invalid.and_then(|record| record.board.as_ref().err());
        error.inspect(|error| (self.observer)(Event::Invalid(error)));
        !(self.fail_fast && error.is_some())
    }

    pub fn report(&mut self, awaited: Option<SlowBoard>, waiting: u64, hard: u64) {
        let (tally, resumed) = (&self.tally, self.resumed);
        (self.observer)(Event::Progress { tally, resumed, awaited, waiting, hard });
    }
}
