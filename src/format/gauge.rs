use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::shard::Shard;

/// How far an [`Input`](super::Input) has been read.
#[derive(Debug, Default)]
pub struct Gauge {
    /// 0 if it is not known.
    size: AtomicU64,
    bytes: AtomicU64,
    boards: AtomicU64,
    finished: AtomicBool,
}

impl Gauge {
    pub(super) fn set_size(&self, bytes: Option<u64>) {
        self.size.store(bytes.unwrap_or(0), Relaxed);
    }

    pub(super) fn add_bytes(&self, bytes: usize) {
        self.bytes.fetch_add(bytes as u64, Relaxed);
    }

    pub(super) fn set_boards(&self, boards: u64) {
        self.boards.store(boards, Relaxed);
    }

    pub(super) fn finish(&self) {
        self.finished.store(true, Release);
    }

    /// The number of boards in all shards, once the input has been read to its end.
    pub(crate) fn total(&self) -> Option<u64> {
        self.finished.load(Acquire).then(|| self.boards.load(Relaxed))
    }

    /// How many boards `shard` will have: a guess from the size of the files, until they are read.
    pub fn estimate(&self, shard: Shard) -> Option<u64> {
        let [size, bytes, boards] =
            [&self.size, &self.bytes, &self.boards].map(|count| count.load(Relaxed));
        let guess =
            (size > 0 && bytes > 0).then(|| (boards as f64 * size as f64 / bytes as f64) as u64);
        self.total().or(guess).map(|total| shard.share(total))
    }
}
