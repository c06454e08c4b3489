//! Puts results back in input order. Those that have to wait go to the log, so memory stays flat.

use std::collections::BTreeMap;
use std::io;
use std::time::{Duration, Instant};

use super::result_batch::ResultBatch;
use crate::stored::{Log, SharedLog};

/// Most result batches wait only for another thread's, so they stay in memory for this long.
const LONGEST_HOLD: Duration = Duration::from_millis(20);
/// About what some threads finish in that time.
const MOST_HELD_BOARDS: u64 = 1 << 16;
/// Neighbours are logged as one line up to so many boards, since each line costs some memory.
const JOINED_BOARDS: u64 = 1 << 10;

#[derive(Default)]
pub struct Reorder {
    /// The ticket of the next result to go out.
    next: u64,
    held: BTreeMap<u64, ResultBatch>,
    held_boards: u64,
    /// Since when some result batch has been held, and none has gone out.
    since: Option<Instant>,
    /// The offsets of the result batches in the log, by their tickets.
    logged: BTreeMap<u64, u64>,
    log: Option<SharedLog>,
    /// The results that wait.
    pub waiting: u64,
}

impl Reorder {
    /// Without a `log`, it makes a temporary one when it needs to.
    pub fn new(log: Option<SharedLog>) -> Self {
        Self { log, ..Self::default() }
    }

    pub fn put(&mut self, results: ResultBatch) {
        self.waiting += results.boards();
        self.held_boards += results.boards();
        self.held.insert(results.ticket, results);
    }

    /// The result batch whose turn it is, if that has come in.
    pub fn take(&mut self) -> io::Result<Option<ResultBatch>> {
        let results = match (
            self.held.remove(&self.next),
            self.logged.remove(&self.next).zip(self.log.as_ref()),
        ) {
            (Some(results), _) => {
                self.held_boards -= results.boards();
                results
            }
            (None, Some((offset, log))) => {
                ResultBatch { ticket: self.next, ..log.lock().get(offset)? }
            }
            (None, None) => return Ok(None),
        };
        (self.next, self.since) = (self.next + results.boards(), None);
        self.waiting -= results.boards();
        Ok(Some(results))
    }

    /// Logs the result batches that are held, if they are many or have waited long.
    pub fn log_overdue(&mut self) -> io::Result<()> {
        let has_waited = !self.held.is_empty()
            && self.since.get_or_insert_with(Instant::now).elapsed() > LONGEST_HOLD;
        if has_waited || self.held_boards > MOST_HELD_BOARDS { self.log_all() } else { Ok(()) }
    }

    pub fn log_all(&mut self) -> io::Result<()> {
        while let Some((ticket, mut results)) = self.held.pop_first() {
            while results.boards() < JOINED_BOARDS
                && let Some(next) = self.held.first_entry().filter(|it| results.leads_to(it.get()))
            {
                results.append(next.remove());
            }
            let log = match &self.log {
                Some(log) => log,
                None => self.log.insert(Log::temporary()?),
            };
            self.logged.insert(ticket, log.lock().append(&results)?);
        }
        (self.held_boards, self.since) = (0, None);
        Ok(())
    }
}
