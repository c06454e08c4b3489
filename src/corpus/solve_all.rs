//! Boards that are in memory already, through the same workers as a run.

use parking_lot::Mutex;

use super::pipeline::OnExit;
use super::queue::{Fresh, Intake, Queue};
use super::work::Solving;
use super::worker::{Message, Shared, Worker};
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
        let (queue, work) = (Queue::new(0), Solving::keeping_outcomes(self.options().edge));
        queue.add((0..).step_by(TAKEN).zip(boards.chunks(TAKEN).map(Fresh::Boards)));
        queue.end_intake(Intake::Complete);
        let shared = Shared::new(&work, self, self.options().limits(), &queue);
        let outcomes = Mutex::new(vec![None; boards.len()]);
        let keep = |message: Message<Vec<Outcome>>| {
            if let Message::Piece(piece) = message {
                let places = &mut outcomes.lock()[piece.start as usize..];
                places.iter_mut().zip(piece.output).for_each(|(place, it)| *place = Some(it));
            }
            true
        };
        let work = || {
            // The others would wait for ever for the job of a worker that has stopped early.
            let stop = OnExit(|| queue.end_intake(Intake::Closed));
            if Worker::new(&shared, &keep, &Mutex::new(None)).run() {
                std::mem::forget(stop);
            }
        };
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

#[cfg(test)]
mod tests {
    use crate::{Cancel, Limit, Options, Solver, Status};

    #[test]
    fn a_cancelled_call_returns_though_one_worker_has_no_job() {
        let cancel = Cancel::new();
        cancel.cancel();
        let solver = Solver::new(Options::new().threads(2).cancel(cancel));
        let outcomes = solver.solve_all(&crate::parse("3 1 ...  3 1 ..a").unwrap());
        assert_eq!(outcomes[0].status(), Status::Solved);
        assert_eq!(outcomes[1].limit(), Some(Limit::Cancelled));
    }
}
