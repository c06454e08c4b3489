//! What a run into a file has left to do: the boards for which no earlier run has left a result.

use std::collections::VecDeque;
use std::io::{self, ErrorKind};

use super::event::Reporter;
use super::journal::Index;
use super::matched::Matched;
use super::piece::{Piece, Text};
use super::pipeline::Feed;
use super::stored::StoredReader;
use super::tally::Tally;
use crate::format::Record;
use crate::search::Status;

pub struct Remaining {
    input: Matched,
    batch: VecDeque<Record>,
    /// The place of the next record.
    pub place: u64,
    /// The boards that earlier runs have noted in the ledger. A result past those cannot be matched
    /// with its board, so it is found again.
    covered: u64,
    /// The results that wait in the journal.
    pub pending: Index,
    /// In a retry, the results of the run before, of which the verdicts are kept.
    pub first_try: Option<StoredReader>,
    ready: VecDeque<Feed<Text>>,
}

impl Remaining {
    pub fn new(input: Matched, covered: u64) -> Self {
        let (batch, place, pending, first_try, ready) = Default::default();
        Self { input, batch, place, covered, pending, first_try, ready }
    }

    /// Passes over the boards whose results are `done`. Gives whether the run goes on.
    pub fn catch_up(
        &mut self,
        done: &mut StoredReader,
        reporter: &mut Reporter,
    ) -> io::Result<bool> {
        while self.place < self.covered && self.fill()? {
            let Some(stored) = done.next(&self.batch[0])? else { break };
            let mut tally = Tally::default();
            tally.add(stored.status);
            self.place += 1;
            if !reporter.count(&tally, true, self.batch.pop_front().as_ref()) {
                return Ok(false);
            } else if self.input.cancel.is_cancelled() {
                return Err(ErrorKind::Interrupted.into());
            } else if self.place.is_multiple_of(4096) {
                reporter.report(None, 0, 0);
            }
        }
        Ok(true)
    }

    fn fill(&mut self) -> io::Result<bool> {
        if self.batch.is_empty() {
            self.batch = self.input.next_batch()?;
        }
        Ok(!self.batch.is_empty())
    }

    /// Sorts the batch into runs of boards to search, and of results to keep.
    fn sort_batch(&mut self) -> io::Result<()> {
        for record in std::mem::take(&mut self.batch) {
            let place = self.place;
            self.place += 1;
            let first_try = self.first_try.as_mut().filter(|_| place < self.covered);
            let stored = first_try.map(|results| results.next(&record)).transpose()?.flatten();
            if self.pending.range(..=place).next_back().is_some_and(|(_, &(end, _))| place < end) {
                continue;
            }
            match (stored.filter(|stored| stored.status != Status::Unknown), self.ready.back_mut())
            {
                (None, Some(Feed::Boards((start, chunk))))
                    if *start + chunk.len() as u64 == place =>
                {
                    chunk.push(record)
                }
                (None, _) => {
                    self.ready.push_back(Feed::Boards((place, [record].into_iter().collect())))
                }
                (Some(stored), Some(Feed::Results(piece)))
                    if piece.end() == place && piece.invalid.is_none() =>
                {
                    stored.add_to(piece, &record);
                }
                (Some(stored), _) => {
                    let mut piece = Piece { is_resumed: true, ..Piece::at(place) };
                    stored.add_to(&mut piece, &record);
                    self.ready.push_back(Feed::Results(piece));
                }
            }
        }
        Ok(())
    }

    fn next_feed(&mut self) -> io::Result<Option<Feed<Text>>> {
        while self.ready.is_empty() && self.fill()? {
            self.sort_batch()?;
        }
        Ok(self.ready.pop_front())
    }
}

impl Iterator for Remaining {
    type Item = io::Result<Feed<Text>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_feed().transpose()
    }
}
