//! How many threads to use.

use std::num::NonZeroUsize;
use std::sync::LazyLock;

/// The threads to use when the user asks for `threads`, where 0 means one for each core.
pub fn thread_count(threads: usize) -> usize {
    // Asking reads several files, which costs more than solving a small board.
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get));
    if threads == 0 { *CORES } else { threads.min(1024) }
}

pub fn cannot_start(error: impl std::fmt::Display) -> std::io::Error {
    std::io::Error::other(format!("cannot start threads: {error}; ask for fewer with --threads"))
}
