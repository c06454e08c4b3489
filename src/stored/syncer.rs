//! Syncs files now and then, on a thread of its own, so that no worker waits for the disk.

use std::io;
use std::thread::{Builder, JoinHandle};
use std::time::{Duration, Instant};

use fs_err::File;

use crate::files::sync;

/// The most work that a power cut can cost.
const INTERVAL: Duration = Duration::from_secs(2);
/// So much is synced at once, which leaves little to wait for at the end.
const BYTES: usize = 1 << 21;

pub struct Syncer {
    /// When the last sync began, and the bytes written since.
    began: Instant,
    pub unsynced: usize,
    thread: Option<JoinHandle<io::Result<()>>>,
}

impl Syncer {
    pub fn new() -> Self {
        Self { began: Instant::now(), unsynced: 0, thread: None }
    }

    pub fn begin_if_due(
        &mut self,
        files: impl FnOnce() -> io::Result<[File; 2]>,
    ) -> io::Result<()> {
        let is_due = self.unsynced >= BYTES || self.began.elapsed() >= INTERVAL;
        if is_due && self.thread.as_ref().is_none_or(JoinHandle::is_finished) {
            let files = self.wait().and_then(|()| files())?;
            let thread = Builder::new().spawn(move || files.iter().try_for_each(sync))?;
            *self = Self { thread: Some(thread), ..Self::new() };
        }
        Ok(())
    }

    pub fn wait(&mut self) -> io::Result<()> {
        self.thread.take().map_or(Ok(()), |thread| thread.join().expect("syncing does not panic"))
    }
}
