//! The work of a run that no worker has: *new* work at each stage, and hard boards.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::hard_boards::{HardBoards, Open, TimeLeft};
use super::incoming::Incoming;
use crate::input::{Batch, Record};
use crate::search::{Options, Solver};

/// Records that arrive one by one are gathered into batches of up to this many bytes of boards.
const GATHERED: usize = 1 << 16;

/// A batch with the ticket of its first board.
pub struct Ticketed {
    pub ticket: u64,
    pub batch: Batch,
}

pub enum Job<'a> {
    /// The parts of the input are numbered in order.
    Parse {
        number: u64,
        incoming: Incoming<'a>,
    },
    Batch(Ticketed),
    FirstSlice(Open),
    Hard(Open),
}

#[derive(Default)]
struct State<'a> {
    incoming: VecDeque<Incoming<'a>>,
    /// The parts of the input that have been taken to be parsed, and those that are in order again.
    taken: u64,
    sequenced: u64,
    /// The bytes of the records in the last part.
    gathered: usize,
    batches: VecDeque<Ticketed>,
    open: VecDeque<Open>,
    hard: HardBoards,
    /// The workers that have a job, and may yet give some of it back.
    busy: usize,
    is_read: bool,
    is_late: bool,
    /// Whether the deadline has left a board without a result.
    has_dropped: bool,
    is_closed: bool,
}

#[derive(Default)]
pub struct Queue<'a> {
    state: Mutex<State<'a>>,
    deadline: Option<Instant>,
    threads: usize,
    /// How far the input is read ahead, and the memory for hard boards. Past that, new ones wait.
    most_incoming: usize,
    most_hard_bytes: usize,
    for_reader: Condvar,
    for_workers: Condvar,
    /// Mirrors of the state, which workers consult too often to take the lock.
    pub has_new: AtomicBool,
    pub has_set_aside: AtomicBool,
}

impl<'a> Queue<'a> {
    pub fn new(options: &Options, deadline: Option<Instant>) -> Self {
        let threads = options.thread_count();
        let most_incoming = threads + 2;
        let most_hard_bytes = options.memory / 16;
        Self { deadline, threads, most_incoming, most_hard_bytes, ..Self::default() }
    }

    /// Adds some input, and waits until there is room for more. `false` if none is wanted.
    pub fn push(&self, incoming: Incoming<'a>) -> bool {
        self.push_with(|state| state.incoming.push_back(incoming))
    }

    /// The same for a record. Workers get it at once, as the next may be long in coming.
    pub fn push_record(&self, record: &Record) -> bool {
        self.push_with(|state| {
            state.gathered += 128 + record.board.as_ref().map_or(0, |board| board.piles().len());
            match state.incoming.back_mut() {
                Some(Incoming::Records(batch))
                    if state.gathered < GATHERED && batch.file.as_deref() == record.file() =>
                {
                    batch.push_record(record);
                }
                _ => {
                    state.incoming.push_back(Incoming::Records(Batch::of_record(record)));
                    state.gathered = 0;
                }
            }
        })
    }

    fn push_with(&self, push: impl FnOnce(&mut State<'a>)) -> bool {
        let mut state = self.state.lock();
        if state.is_late || state.is_closed {
            state.has_dropped = true;
            return false;
        }
        push(&mut state);
        self.announce(&state);
        if state.incoming.len() > self.most_incoming {
            // Waking for each chunk would cost the workers a switch of threads for each.
            let is_full =
                |it: &mut State| it.incoming.len() > self.most_incoming / 2 && !it.is_closed;
            self.for_reader.wait_while(&mut state, is_full);
        }
        true
    }

    /// Ends the input, with some more of it.
    pub fn finish(&self, rest: impl IntoIterator<Item = Incoming<'a>>) {
        let mut state = self.state.lock();
        state.incoming.extend(rest);
        state.is_read = true;
        self.announce(&state);
        self.for_workers.notify_all();
    }

    /// Adds batches, which must come in order. With them, so many parts of the input are `sequenced`.
    pub fn add_batches(&self, batches: Vec<Ticketed>, sequenced: u64) {
        self.change(|state| {
            state.batches.extend(batches);
            state.sequenced = sequenced;
        });
    }

    pub fn add_open(&self, boards: Vec<Open>) {
        self.change(|state| state.open.extend(boards));
    }

    /// Takes a board that has no result after a slice.
    pub fn put_back(&self, board: Open) {
        self.change(|state| state.hard.put(board));
    }

    /// Notes that the board of this `ticket` has a result.
    pub fn end_slice(&self, ticket: u64) {
        self.change(|state| state.hard.end_slice(ticket));
    }

    /// Waits for a job. `None` once there will be no more.
    pub fn first_job(&self, solver: &Solver) -> Option<Job<'a>> {
        self.wait_for_job(self.state.lock(), solver, true)
    }

    /// The same, for a worker that has finished one. New work comes before hard boards if it `is_due`.
    pub fn next_job(&self, solver: &Solver, is_due: bool) -> Option<Job<'a>> {
        let mut state = self.state.lock();
        state.busy -= 1;
        self.wait_for_job(state, solver, is_due)
    }

    fn wait_for_job(
        &self,
        mut state: MutexGuard<State<'a>>,
        solver: &Solver,
        is_new_due: bool,
    ) -> Option<Job<'a>> {
        while !state.is_closed {
            let job = match is_new_due {
                true => self.pop_new(&mut state).or_else(|| self.pop_hard(&mut state)),
                false => self.pop_hard(&mut state).or_else(|| self.pop_new(&mut state)),
            };
            if job.is_some() {
                state.busy += 1;
                self.announce(&state);
                return job;
            } else if state.busy == 0 && (state.is_read || state.is_late) {
                break;
            }
            // While it waits, its permit is free for the search of another's board.
            solver.release_while(|| match self.deadline.filter(|_| !state.is_late) {
                Some(deadline) => _ = self.for_workers.wait_until(&mut state, deadline),
                None => self.for_workers.wait(&mut state),
            });
        }
        self.for_workers.notify_all();
        None
    }

    /// Ends all work.
    pub fn close(&self) {
        self.state.lock().is_closed = true;
        self.for_reader.notify_all();
        self.for_workers.notify_all();
    }

    pub fn is_closed(&self) -> bool {
        self.state.lock().is_closed
    }

    /// Whether all of the input has been read, and every board has been begun.
    pub fn has_begun_all(&self) -> bool {
        let state = self.state.lock();
        state.is_read && !state.has_dropped
    }

    pub fn hard_boards(&self) -> usize {
        self.state.lock().hard.waiting()
    }

    /// Takes the most advanced work, so that batches are begun in order and few boards are in flight.
    fn pop_new(&self, state: &mut State<'a>) -> Option<Job<'a>> {
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            state.has_dropped |= !state.incoming.is_empty() || !state.batches.is_empty();
            state.is_late = true;
            state.incoming = VecDeque::new();
            state.batches = VecDeque::new();
        }
        let job = if let Some(board) = state.open.pop_front() {
            Some(Job::FirstSlice(board))
        } else if !self.has_new(state) {
            None
        } else if let Some(batch) = state.batches.pop_front() {
            Some(Job::Batch(batch))
        } else {
            let number = state.taken;
            state.taken += 1;
            state.incoming.pop_front().map(|incoming| Job::Parse { number, incoming })
        };
        if state.incoming.len() <= self.most_incoming / 2 {
            self.for_reader.notify_one();
        }
        job
    }

    fn pop_hard(&self, state: &mut State<'a>) -> Option<Job<'a>> {
        let left = self.deadline.map(|deadline| {
            let left = deadline.saturating_duration_since(Instant::now());
            let has_more = !state.batches.is_empty() || !state.incoming.is_empty();
            TimeLeft {
                of_threads: left.saturating_mul(self.threads as u32),
                is_crowded: has_more && self.is_full(state),
            }
        });
        state.hard.take(left).map(Job::Hard)
    }

    /// Whether there is new work that may be begun.
    fn has_new(&self, state: &State) -> bool {
        // What is parsed waits in memory for any worker that stalls on an earlier part.
        let may_parse = state.taken - state.sequenced < 2 * self.most_incoming as u64;
        let has_input = !state.batches.is_empty() || (may_parse && !state.incoming.is_empty());
        !state.open.is_empty() || (has_input && !self.is_full(state))
    }

    /// Whether the hard boards leave no room for more. Those that workers have do not count.
    fn is_full(&self, state: &State) -> bool {
        state.hard.bytes() > self.most_hard_bytes
    }

    fn change(&self, change: impl FnOnce(&mut State<'a>)) {
        let mut state = self.state.lock();
        change(&mut state);
        self.announce(&state);
    }

    fn announce(&self, state: &State) {
        let has_new = self.has_new(state);
        self.has_new.store(has_new, Relaxed);
        self.has_set_aside.store(state.hard.has_set_aside(), Relaxed);
        if has_new || state.hard.waiting() > 0 {
            self.for_workers.notify_one();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parsing_waits_for_a_worker_that_stalls_on_an_earlier_part() {
        let queue = Queue::new(&Options::new().threads(2), None);
        queue.finish((0..100).map(|_| Incoming::Boards(&[])));
        let take_all = || std::iter::from_fn(|| queue.pop_new(&mut queue.state.lock())).count();
        assert_eq!(take_all(), 8);
        queue.add_batches(Vec::new(), 3);
        assert_eq!(take_all(), 3);
    }
}
