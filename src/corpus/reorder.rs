//! Puts results back in input order. Those that have to wait go to the log, so memory stays flat.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::log::Log;
use super::result_batch::ResultBatch;

/// Most result batches wait only for another thread's, so they stay in memory for this long.
const LONGEST_HOLD: Duration = Duration::from_millis(20);
/// About what some threads finish in that time.
const MOST_HELD_BOARDS: u64 = 1 << 16;

#[derive(Default)]
pub struct Reorder {
    /// The place of the next result to go out.
    next: u64,
    held: BTreeMap<u64, ResultBatch>,
    held_boards: u64,
    /// Since when some result batch has been held, and none has gone out.
    since: Option<Instant>,
    /// The offsets of the result batches in the log, by their places.
    logged: BTreeMap<u64, u64>,
    log: Option<Arc<Mutex<Log>>>,
    /// The results that wait.
    pub waiting: u64,
}

impl Reorder {
    /// Without a `log`, it makes a temporary one when it needs to.
    pub fn new(log: Option<Arc<Mutex<Log>>>) -> Self {
        Self { log, ..Self::default() }
    }

    pub fn put(&mut self, results: ResultBatch) {
        self.waiting += results.tally.total();
        self.held_boards += results.tally.total();
        self.held.insert(results.start, results);
    }

    /// The result batch whose turn it is, if that has come in.
    pub fn take(&mut self) -> io::Result<Option<ResultBatch>> {
        let results = match (
            self.held.remove(&self.next),
            self.logged.remove(&self.next).zip(self.log.as_ref()),
        ) {
            (Some(results), _) => {
                self.held_boards -= results.tally.total();
                results
            }
            (None, Some((offset, log))) => log.lock().get(offset)?,
            (None, None) => return Ok(None),
        };
        (self.next, self.since) = (results.places().end, None);
        self.waiting -= results.tally.total();
        Ok(Some(results))
    }

    /// Logs the result batches that are held, if they are many or have waited long.
    pub fn log_overdue(&mut self) -> io::Result<()> {
        let has_waited = !self.held.is_empty()
            && self.since.get_or_insert_with(Instant::now).elapsed() > LONGEST_HOLD;
        if has_waited || self.held_boards > MOST_HELD_BOARDS { self.log_all() } else { Ok(()) }
    }

    pub fn log_all(&mut self) -> io::Result<()> {
        while let Some((start, results)) = self.held.pop_first() {
            let log = match &self.log {
                Some(log) => log,
                None => self.log.insert(Arc::new(Mutex::new(Log::temporary()?))),
            };
            self.logged.insert(start, log.lock().append(&results)?);
        }
        self.held_boards = 0;
        Ok(())
    }
}
