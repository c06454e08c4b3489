use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::shard::Shard;

/// How far an [`Input`](crate::format::Input) has been read.
#[derive(Debug, Default)]
pub struct Gauge {
    /// 0 if it is not known.
    size: AtomicU64,
    bytes: AtomicU64,
    boards: AtomicU64,
    /// A hash of all the text, once it has been read.
    digest: OnceLock<u64>,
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

    pub(super) fn finish(&self, digest: u64) {
        self.digest.get_or_init(|| digest);
    }

    pub(crate) fn digest(&self) -> Option<u64> {
        self.digest.get().copied()
    }

    /// The number of boards in all shards, once the input has been read to its end.
    pub(crate) fn total(&self) -> Option<u64> {
        self.digest().map(|_| self.boards.load(Relaxed))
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
