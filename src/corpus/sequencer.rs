//! The one step that needs batches in order. The worker that fills the gap does it for all that wait.

use std::collections::BTreeMap;
use std::io;

use super::incoming::Parsed;
use super::queue::{Queue, Ticketed};
use crate::input::{Batch, Numbering, Shard};
use crate::search::effort;
use crate::stored::Checkpointer;

/// The [`effort`] of a batch: a few milliseconds, which is long enough to fill the lanes.
const BATCH_EFFORT: usize = 1 << 16;
/// Even the smallest board has to be read and answered.
const LEAST_EFFORT: usize = 16;

pub struct Sequencer {
    waiting: BTreeMap<u64, Parsed>,
    next: u64,
    /// Of the next board.
    ticket: u64,
    numbering: Numbering,
    pub shard: Shard,
    pub checkpointer: Option<Checkpointer>,
}

impl Sequencer {
    pub fn new(numbering: Numbering, shard: Shard, checkpointer: Option<Checkpointer>) -> Self {
        Self { waiting: BTreeMap::new(), next: 0, ticket: 0, numbering, shard, checkpointer }
    }

    /// How many boards this shard will have, at a guess.
    pub fn estimate(&self) -> Option<u64> {
        self.numbering.estimate().map(|total| self.shard.share(total))
    }

    /// Takes the batch of this `number`, and queues all whose turn has come.
    pub fn push(&mut self, number: u64, parsed: Parsed, queue: &Queue) -> io::Result<()> {
        self.waiting.insert(number, parsed);
        let mut jobs = Vec::new();
        while let Some(Parsed { mut batch, notes, hashes }) = self.waiting.remove(&self.next) {
            self.next += 1;
            if let Some(notes) = notes {
                self.numbering.number(&mut batch, notes);
                if let Some(checkpointer) = &mut self.checkpointer {
                    checkpointer.add(&batch, &hashes)?;
                }
                batch = batch.of_shard(self.shard);
            }
            cut(&mut self.ticket, batch, &mut jobs);
        }
        queue.add_batches(jobs, self.next);
        Ok(())
    }
}

/// Cuts a batch, whose first board gets this `ticket`, into jobs of a good size.
fn cut(ticket: &mut u64, batch: Batch, jobs: &mut Vec<Ticketed>) {
    let (mut ends, mut sum) = (Vec::new(), 0);
    for (at, board) in batch.boards.iter().enumerate() {
        sum += effort(board.blocks).max(LEAST_EFFORT);
        if sum >= BATCH_EFFORT || at + 1 == batch.len() {
            ends.push(at + 1);
            sum = 0;
        }
    }
    let first = std::mem::replace(ticket, *ticket + batch.len() as u64);
    if ends.len() == 1 {
        return jobs.push(Ticketed { ticket: first, batch });
    }
    let mut start = 0;
    for end in ends {
        jobs.push(Ticketed { ticket: first + start as u64, batch: batch.select(start..end) });
        start = end;
    }
}
