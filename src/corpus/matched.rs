//! The input of a run into a file: checked against the ledger as far as that goes, then added to it.

use std::collections::VecDeque;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::Weak;

use parking_lot::Mutex;

use super::ledger::{Checkpoint, Ledger};
use super::resume_error::Refusal;
use crate::format::{Chunks, Record};
use crate::search::Cancel;

pub struct Matched {
    pub chunks: Chunks,
    /// Those that earlier runs wrote.
    pub checkpoints: std::vec::IntoIter<Checkpoint>,
    /// Weak, since a thread that is stuck in a read must not keep the file locked.
    pub ledger: Weak<Mutex<Ledger>>,
    pub cancel: Cancel,
    pub path: PathBuf,
    /// Of the records that have been given out.
    pub read: Checkpoint,
    /// Records that have been read, and not given out.
    pub ahead: VecDeque<Record>,
}

impl Matched {
    /// Some records, all of which the ledger covers. None at the end of the input.
    pub fn next_batch(&mut self) -> io::Result<VecDeque<Record>> {
        while let Some(expected) = self.checkpoints.next() {
            let wanted = expected.boards.saturating_sub(self.read.boards) as usize;
            while self.ahead.len() < wanted && self.read_chunk() {}
            let batch = self.take(wanted.min(self.ahead.len()));
            if (self.read.boards, self.read.hash) != (expected.boards, expected.hash) {
                return Err(self.other_input());
            }
            self.read.total = expected.total;
            if !batch.is_empty() {
                return Ok(batch);
            }
        }
        if (!self.ahead.is_empty() || self.read_chunk()) && self.read.total.is_some() {
            return Err(self.other_input());
        }
        // Ctrl-C also stops the program that feeds a pipe, perhaps in the middle of a board.
        let ledger = self.ledger.upgrade().filter(|_| !self.cancel.is_cancelled());
        let (ledger, batch) = (ledger.ok_or(ErrorKind::Interrupted)?, self.take(self.ahead.len()));
        ledger.lock().record(self.read)?;
        Ok(batch)
    }

    fn read_chunk(&mut self) -> bool {
        self.chunks.next().map(|chunk| self.ahead.extend(chunk)).is_some()
    }

    fn take(&mut self, count: usize) -> VecDeque<Record> {
        self.ahead.drain(..count).inspect(|record| self.read.add(record)).collect()
    }

    fn other_input(&self) -> io::Error {
        if self.cancel.is_cancelled() {
            ErrorKind::Interrupted.into()
        } else {
            Refusal::OtherInput.of(&self.path)
        }
    }
}
