//! Boards that are in memory already, through the same workers as a run.

use parking_lot::Mutex;

use super::incoming::Incoming;
use super::query::{Form, Query};
use super::queue::Queue;
use super::recorder::Recorder;
use super::sequencer::Sequencer;
use super::worker::{Message, Shared, Worker};
use crate::input::{Numbering, Shard};
use crate::puzzle::Board;
use crate::search::{Outcome, Solver};

/// The boards that a worker makes a batch of at once.
const TAKEN: usize = 1024;

impl Solver {
    /// Solves many boards in parallel. The threads that run out of them help with the last ones.
    ///
    /// ```
    /// use pusherboy::{Options, Solver, Status};
    /// let outcomes = Solver::new(Options::new()).solve_all(&pusherboy::parse("3 1 ..a  3 1 .a.")?);
    /// assert!(outcomes.iter().map(|it| it.status()).eq([Status::Solved, Status::Unsolvable]));
    /// # Ok::<(), pusherboy::format::InputError>(())
    /// ```
    pub fn solve_all(&self, boards: &[Board]) -> Vec<Outcome> {
        let queue = &Queue::new(self.options(), None);
        queue.finish(boards.chunks(TAKEN).map(Incoming::Boards));
        let form = Form::Outcomes { has_records: false };
        let shared = Shared {
            recorder: Recorder { query: &Query::SOLVE, form, solver: self, logged_shard: None },
            limits: self.options().limits(),
            queue,
            sequencer: Sequencer::new(Numbering::default(), Shard::WHOLE, None).into(),
        };
        let outcomes = Mutex::new(vec![None; boards.len()]);
        let keep = |message| {
            if let Message::Results(results) = message {
                let slots = &mut outcomes.lock()[results.ticket as usize..];
                for (slot, (_, outcome)) in slots.iter_mut().zip(results.outcomes) {
                    *slot = outcome;
                }
            }
            true
        };
        let work = || _ = Worker::new(&shared, &keep, &Mutex::new(None)).run();
        std::thread::scope(|scope| {
            // If a thread cannot be started, the others do its share.
            for _ in 1..self.options().thread_count().min(boards.len()) {
                let _ = std::thread::Builder::new().spawn_scoped(scope, work);
            }
            work();
        });
        // Workers give no outcome once they are cancelled, and then `solve` returns at once.
        let outcomes = outcomes.into_inner().into_iter().zip(boards);
        outcomes.map(|(outcome, board)| outcome.unwrap_or_else(|| self.solve(board))).collect()
    }
}
