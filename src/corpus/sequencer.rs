//! The one step that needs batches in order. The worker that fills the gap does it for all that wait.

use std::collections::BTreeMap;
use std::io;

use super::queue::{Placed, Queue};
use super::stored::{Store, Stored};
use crate::input::{Batch, Notes, Numbering, Shard};
use crate::search::effort;

/// The [`effort`] of a batch: a few milliseconds, which is long enough to fill the lanes.
const BATCH_EFFORT: usize = 1 << 16;
/// Even the smallest board has to be read and answered.
const LEAST_EFFORT: usize = 16;

pub struct Parsed {
    pub batch: Batch,
    /// If it came from text, and so has no indices yet.
    pub notes: Option<Notes>,
    /// If the run has a result file.
    pub hashes: Vec<u64>,
}

pub struct Sequencer {
    waiting: BTreeMap<u64, Parsed>,
    next: u64,
    /// The place of the next board.
    place: u64,
    numbering: Numbering,
    shard: Shard,
    pub store: Option<Store>,
}

impl Sequencer {
    pub fn new(numbering: Numbering, shard: Shard, store: Option<Store>) -> Self {
        Self { waiting: BTreeMap::new(), next: 0, place: 0, numbering, shard, store }
    }

    /// How many boards this shard will have, at a guess.
    pub fn estimate(&self) -> Option<u64> {
        self.numbering.estimate().map(|total| self.shard.share(total))
    }

    /// Takes the batch of this `number`, and queues all whose turn has come.
    pub fn push(&mut self, number: u64, parsed: Parsed, queue: &Queue) -> io::Result<()> {
        self.waiting.insert(number, parsed);
        let mut placed = Vec::new();
        while let Some(Parsed { mut batch, notes, hashes }) = self.waiting.remove(&self.next) {
            self.next += 1;
            if let Some(notes) = notes {
                self.numbering.number(&mut batch, notes);
            }
            let Some(store) = &mut self.store else {
                cut(&mut self.place, batch.of_shard(self.shard), Vec::new(), &mut placed);
                continue;
            };
            store.push(batch, &hashes)?;
            while let Some((batch, stored)) = store.pop(self.place)? {
                cut(&mut self.place, batch, stored, &mut placed);
            }
        }
        queue.add_batches(placed, self.next);
        Ok(())
    }

    /// At the end of the input of a result file: the boards in all shards, and their hash.
    pub fn finish(self) -> Result<(u64, u64), &'static str> {
        let matcher = self.store.expect("it has a result file").matcher;
        matcher.finish().map(|()| (self.numbering.boards, matcher.text))
    }
}

/// Cuts a batch at `place` into jobs of a good size, none of which spans the end of the result file.
fn cut(place: &mut u64, batch: Batch, stored: Vec<Option<Stored>>, jobs: &mut Vec<Placed>) {
    let stored_at = |at: usize| stored.get(at).and_then(Option::as_ref);
    let is_in_file = |at| stored_at(at).is_some_and(|stored| stored.in_file.is_some());
    let (mut ends, mut sum) = (Vec::new(), 0);
    for (at, board) in batch.boards.iter().enumerate() {
        let is_done = stored_at(at).is_some_and(|stored| stored.is_final);
        sum += if is_done { 0 } else { effort(board.blocks).max(LEAST_EFFORT) };
        if sum >= BATCH_EFFORT || at + 1 == batch.len() || is_in_file(at) != is_in_file(at + 1) {
            ends.push(at + 1);
            sum = 0;
        }
    }
    let first = std::mem::replace(place, *place + batch.len() as u64);
    if ends.len() == 1 {
        return jobs.push(Placed { start: first, batch, stored });
    }
    let (mut stored, mut start) = (stored.into_iter(), 0);
    for end in ends {
        let batch = batch.select(start..end);
        let stored = stored.by_ref().take(end - start).collect();
        jobs.push(Placed { start: first + start as u64, batch, stored });
        start = end;
    }
}
