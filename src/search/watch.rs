//! A search's progress, for another thread to read.

use std::time::Duration;

use parking_lot::Mutex;

use super::{Count, CountOptions, Outcome, Progress, Request, Solver};
use crate::puzzle::Board;

#[derive(Debug, Default)]
pub struct Watch(Mutex<Option<Progress>>);

impl Watch {
    pub fn progress(&self) -> Option<(Duration, usize)> {
        self.0.lock().map(|progress| (progress.elapsed, progress.left))
    }

    fn note(&self, progress: Progress) -> Request {
        *self.0.lock() = Some(progress);
        Request::Continue
    }
}

impl Solver {
    pub(crate) fn solve_seated(&self, board: &Board, watch: &Watch) -> Outcome {
        self.resume_to_end(|from| self.solve_resumable(board, from, &mut |now| watch.note(now)))
    }

    pub(crate) fn count_seated(
        &self,
        board: &Board,
        wanted: &CountOptions,
        watch: &Watch,
    ) -> Count {
        let mut poll = |now| watch.note(now);
        self.resume_to_end(|from| self.count_resumable(board, wanted, from, &mut poll))
    }

    pub(crate) fn sit(&self) -> impl Sized {
        self.acquire()
    }

    pub(crate) fn stand_while<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.release_while(wait)
    }
}
