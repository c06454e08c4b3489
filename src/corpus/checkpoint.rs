//! Tells whether boards are those that a log was written for, even if they come from a pipe.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::input::{Batch, InputError, RecordRef, Shard};
use crate::puzzle::{BoardRef, Pile};

/// The first `boards` of a shard have this hash. It is logged before any of their results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Checkpoint {
    pub boards: u64,
    pub hash: u64,
}

/// How boards are hashed. Their spelling never counts, so a recompressed input still matches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Hashing {
    /// Each board is hashed with the hash before it, as in a log of version 1.
    #[default]
    Serial,
    /// Any thread hashes each board by itself, and only the hashes are combined in order.
    Parallel,
}

/// Of each board, or 0 for one that could not be read.
pub fn hashes(batch: &Batch) -> Vec<u64> {
    // All are spelled first, since hashing bytes that have just been written one by one stalls.
    let spelled = spell(batch.boards.piles());
    let mut rest = &spelled[..];
    let mut hash_next = |board: BoardRef| {
        let own = rest.split_off(..board.piles.len()).expect("the piles are those of the boards");
        hash(board, own)
    };
    batch.iter().map(|record| record.board.map_or(0, &mut hash_next)).collect()
}

fn spell(piles: &[Pile]) -> Vec<[u8; 3]> {
    piles.iter().map(|pile| [pile.row, pile.col, pile.height]).collect()
}

fn hash(board: BoardRef, spelled: &[[u8; 3]]) -> u64 {
    xxh3_64_with_seed(spelled.as_flattened(), (board.width << 8 | board.height) as u64)
}

fn combine(so_far: u64, hash: u64) -> u64 {
    (so_far.rotate_left(23) ^ hash).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

pub const OTHER_INPUT: &str = "it was made from other input";

/// Holds each batch back until a checkpoint has borne it out, or none is left.
pub struct Matcher {
    hashing: Hashing,
    shard: Shard,
    expected: VecDeque<Checkpoint>,
    /// Of this shard's boards so far, and the hash of those of all shards.
    pub read: Checkpoint,
    pub text: u64,
    /// The boards up to the last checkpoint that matched, and those that have been given out.
    matched: u64,
    released: u64,
    held: VecDeque<Batch>,
    /// The checkpoint of the last board of the log, if the log has only the start of that board.
    pub corrected: Option<Checkpoint>,
}

impl Matcher {
    pub fn new(hashing: Hashing, shard: Shard, expected: Vec<Checkpoint>) -> Self {
        let (read, text, matched, released, held, corrected) = Default::default();
        let expected = expected.into();
        Self { hashing, shard, expected, read, text, matched, released, held, corrected }
    }

    /// Takes the next boards of all shards, with their [`hashes`].
    pub fn push(&mut self, batch: Batch, hashes: &[u64]) -> Result<(), &'static str> {
        for (record, &hash) in batch.iter().zip(hashes) {
            self.text = combine(self.text, hash);
            if !self.shard.contains(record.index) {
                continue;
            }
            let before = self.read;
            self.read = Checkpoint {
                boards: before.boards + 1,
                hash: self.next_hash(before.hash, record, hash),
            };
            if let Some(&expected) =
                self.expected.front().filter(|it| it.boards == self.read.boards)
            {
                self.expected.pop_front();
                if expected != self.read {
                    let is_last = self.expected.is_empty();
                    let was_cut_short =
                        is_last && self.was_cut_short(before.hash, record, expected.hash);
                    self.corrected = Some(was_cut_short.then_some(self.read).ok_or(OTHER_INPUT)?);
                }
                self.matched = self.read.boards;
            }
        }
        self.held.push_back(batch.of_shard(self.shard));
        Ok(())
    }

    /// The next boards of this shard, once they are known to be the right ones.
    pub fn pop(&mut self) -> Option<Batch> {
        let end = self.released + self.held.front()?.len() as u64;
        if end > self.matched && !self.expected.is_empty() {
            return None;
        }
        self.released = end;
        self.held.pop_front()
    }

    /// Fails if the input, which has ended, is shorter than that of the log.
    pub fn finish(&self) -> Result<(), &'static str> {
        self.expected.is_empty().then_some(()).ok_or(OTHER_INPUT)
    }

    #[inline]
    fn next_hash(&self, so_far: u64, record: RecordRef, hash: u64) -> u64 {
        if self.hashing == Hashing::Parallel {
            return combine(so_far, hash);
        }
        let board = record.board.ok().map(BoardRef::to_board);
        let (width, piles) = board.as_ref().map_or((0, &[][..]), |it| (it.width(), it.piles()));
        let hash = xxh3_64_with_seed(piles, so_far ^ width as u64);
        record.id.map_or(hash, |id| xxh3_64_with_seed(id.as_bytes(), hash))
    }

    /// Whether a start of this `record` has the `logged` hash. A producer that dies in the middle of a
    /// board leaves an invalid one, or some of its rows, or some of its first row.
    fn was_cut_short(&self, so_far: u64, record: RecordRef, logged: u64) -> bool {
        let Ok(whole) = record.board else { return false };
        let invalid = InputError::default();
        let matches = |board: Result<BoardRef, &InputError>| {
            let record = RecordRef { board, id: None, ..record };
            let hash = board.map_or(0, |board| hash(board, &spell(board.piles)));
            self.next_hash(so_far, record, hash) == logged
        };
        let sizes = (1..=whole.width).map(|width| (width, 1));
        let mut sizes = sizes.chain((2..whole.height).map(|height| (whole.width, height)));
        matches(Err(&invalid))
            || sizes.any(|(width, height)| {
                let is_inside =
                    |pile: &Pile| (pile.row as usize, pile.col as usize) < (height - 1, width);
                let piles = &whole.piles[..whole.piles.partition_point(is_inside)];
                matches(Ok(BoardRef { width, height, piles, ..whole }))
            })
    }
}
