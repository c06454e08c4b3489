//! Tells whether boards are those that a log was written for.

use std::collections::VecDeque;
use std::sync::Arc;

use super::checkpoint::{Checkpoint, Digest, Hashing, hash};
use super::contents::Contents;
use crate::input::{Batch, InputError, RecordRef, Shard};
use crate::puzzle::{BoardRef, Pile};

/// Holds each batch back until a checkpoint has borne it out, or none is left.
pub struct Matcher {
    pub digest: Digest,
    log_name: Arc<str>,
    /// Each with its line in the log.
    expected: VecDeque<(Checkpoint, u64)>,
    /// Whether the last board of the log may be *partial*: the end of a pipe had cut it short.
    allows_partial: bool,
    /// If it is, the checkpoint before that board.
    pub before_partial: Option<Checkpoint>,
    /// The boards up to the last checkpoint that matched, and those that have been given out.
    matched: u64,
    released: u64,
    held: VecDeque<Batch>,
    /// Why the last board could not be read, if it could not.
    last_error: Option<InputError>,
}

impl Matcher {
    pub fn new(log: &Contents) -> Self {
        let (hashing, shard) = (log.header.as_ref())
            .map_or((Hashing::Parallel, Shard::WHOLE), |header| (header.hashing, header.shard));
        Self {
            digest: Digest::new(hashing, shard),
            log_name: Arc::clone(&log.name),
            expected: log.checkpoints.iter().copied().collect(),
            allows_partial: false,
            before_partial: None,
            matched: 0,
            released: 0,
            held: VecDeque::new(),
            last_error: None,
        }
    }

    /// Lets the last board of the log be only the start of that of the input.
    pub fn allowing_partial(self) -> Self {
        Self { allows_partial: true, ..self }
    }

    /// Whether every checkpoint has matched.
    pub fn is_done(&self) -> bool {
        self.expected.is_empty()
    }

    /// Takes the next boards of all shards, with their [hashes](super::hashes).
    pub fn push(&mut self, batch: Batch, hashes: &[u64]) -> Result<(), InputError> {
        if let Some(last) = batch.len().checked_sub(1) {
            self.last_error = batch.get(last).board.err().cloned();
        }
        for (record, &hash) in batch.iter().zip(hashes) {
            let before = self.digest;
            self.digest.add(record, hash);
            let own = self.digest.own;
            if let Some(&(expected, _)) =
                self.expected.front().filter(|it| it.0.boards == own.boards)
            {
                if expected != own {
                    self.accept_partial(before, Some(record))?;
                }
                self.expected.pop_front();
                self.matched = own.boards;
            }
        }
        self.held.push_back(batch.of_shard(self.digest.shard));
        Ok(())
    }

    /// Fails if the input, which has ended, is shorter than that of the log.
    pub fn finish(&mut self) -> Result<(), InputError> {
        if !self.is_done() {
            self.accept_partial(self.digest, None)?;
            self.expected.clear();
        }
        Ok(())
    }

    /// The next boards of this shard, once they are known to be the right ones.
    pub fn pop(&mut self) -> Option<Batch> {
        let end = self.released + self.held.front()?.len() as u64;
        if end > self.matched && !self.is_done() {
            return None;
        }
        self.released = end;
        self.held.pop_front()
    }

    /// Fails unless the next checkpoint is the last, and has a start of `record` after the boards `before`.
    ///
    /// A pipe that ends early leaves an invalid board, or some of the rows of one, or some of its first
    /// row. It leaves an invalid one even where no `record` follows, as in the trailer of gzip.
    fn accept_partial(
        &mut self,
        before: Digest,
        record: Option<RecordRef>,
    ) -> Result<(), InputError> {
        let (expected, line) = self.expected[0];
        let matches = |board: Result<BoardRef, &InputError>| {
            let start = RecordRef { index: 0, id: None, line: 0, board, file: None, json: None };
            before.own_after(start, board.map_or(0, hash)) == expected
        };
        let whole = record.and_then(|record| record.board.ok());
        let is_partial = matches(Err(&InputError::default()))
            || whole.into_iter().flat_map(starts).any(|start| matches(Ok(start)));
        if is_partial && self.allows_partial && self.expected.len() == 1 {
            self.before_partial = Some(before.own);
            return Ok(());
        }
        // An error in reading ends a file, and may be all that is wrong.
        let ending = self.last_error.as_ref().map(|error| format!(", and this ends with {error}"));
        let cause = format!("it was made from other input{}", ending.unwrap_or_default());
        Err(InputError::new(line, cause).in_file(&self.log_name))
    }
}

/// The boards that the first cells of a `whole` one can be read as.
fn starts(whole: BoardRef) -> impl Iterator<Item = BoardRef> {
    let in_first_row = (1..=whole.width).map(|width| (width, 1));
    let sizes = in_first_row.chain((2..whole.height).map(move |height| (whole.width, height)));
    sizes.map(move |(width, height)| {
        let is_inside = |pile: &Pile| (pile.row as usize, pile.col as usize) < (height - 1, width);
        let piles = &whole.piles[..whole.piles.partition_point(is_inside)];
        BoardRef { width, height, piles, ..whole }
    })
}
