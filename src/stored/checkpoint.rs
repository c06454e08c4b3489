//! Hashes of the boards that a run has read, by which a later run knows them, even from a pipe.

use std::io;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::log::SharedLog;
use crate::input::{Batch, RecordRef, Shard};
use crate::puzzle::{BoardRef, Pile};

/// The first `boards` of a shard have this hash. It is logged before any of their results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Checkpoint {
    pub boards: u64,
    pub hash: u64,
}

/// How boards are hashed. Their spelling never counts, so input that was packed since still matches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Hashing {
    /// Each board is hashed with the hash before it, as in a log of version 1.
    #[default]
    Serial,
    /// Any thread hashes each board by itself, and only the hashes are combined in order.
    Parallel,
}

/// Each board's hash; 0 if it is invalid.
pub fn hashes(batch: &Batch) -> Vec<u64> {
    // All are spelled first, since hashing bytes that have just been written one by one stalls.
    let spelled = spell(batch.boards.piles());
    let mut rest = &spelled[..];
    let mut hash_next = |board: BoardRef| {
        let own = rest.split_off(..board.piles.len()).expect("the piles are those of the boards");
        hash_spelled(board, own)
    };
    batch.iter().map(|record| record.board.map_or(0, &mut hash_next)).collect()
}

pub fn hash(board: BoardRef) -> u64 {
    hash_spelled(board, &spell(board.piles))
}

fn spell(piles: &[Pile]) -> Vec<[u8; 3]> {
    piles.iter().map(|pile| [pile.row, pile.col, pile.height]).collect()
}

fn hash_spelled(board: BoardRef, spelled: &[[u8; 3]]) -> u64 {
    xxh3_64_with_seed(spelled.as_flattened(), (board.width << 8 | board.height) as u64)
}

fn combine(so_far: u64, hash: u64) -> u64 {
    (so_far.rotate_left(23) ^ hash).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// The hashes of the input so far.
#[derive(Clone, Copy)]
pub struct Digest {
    hashing: Hashing,
    pub shard: Shard,
    /// Of the shard's boards.
    pub own: Checkpoint,
    /// Of the boards of all shards.
    pub all: Checkpoint,
}

impl Digest {
    pub fn new(hashing: Hashing, shard: Shard) -> Self {
        Self { hashing, shard, own: Checkpoint::default(), all: Checkpoint::default() }
    }

    /// Takes in the next board of any shard, and its [hash](hashes).
    #[inline]
    pub fn add(&mut self, record: RecordRef, hash: u64) {
        self.all = Checkpoint { boards: self.all.boards + 1, hash: combine(self.all.hash, hash) };
        if self.shard.contains(record.index) {
            self.own = self.own_after(record, hash);
        }
    }

    /// The shard's checkpoint if this were its next board.
    #[inline]
    pub fn own_after(&self, record: RecordRef, hash: u64) -> Checkpoint {
        let hash = match self.hashing {
            Hashing::Parallel => combine(self.own.hash, hash),
            Hashing::Serial => {
                let board = record.board.ok().map(BoardRef::to_board);
                let (width, piles) =
                    board.as_ref().map_or((0, &[][..]), |it| (it.width(), it.piles()));
                let hash = xxh3_64_with_seed(piles, self.own.hash ^ width as u64);
                record.id.map_or(hash, |id| xxh3_64_with_seed(id.as_bytes(), hash))
            }
        };
        Checkpoint { boards: self.own.boards + 1, hash }
    }
}

/// Logs a checkpoint for each batch of boards that a run reads.
pub struct Checkpointer {
    pub(super) digest: Digest,
    pub(super) log: SharedLog,
}

impl Checkpointer {
    /// Takes the next boards of all shards, with their [`hashes`].
    pub fn add(&mut self, batch: &Batch, hashes: &[u64]) -> io::Result<()> {
        let before = self.digest.own;
        batch.iter().zip(hashes).for_each(|(record, &hash)| self.digest.add(record, hash));
        if self.digest.own != before {
            self.log.lock().append(&self.digest.own)?;
        }
        Ok(())
    }
}
