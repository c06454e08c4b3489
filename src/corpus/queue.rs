//! The work of a run that no worker has: *new* boards at each stage, and *hard* ones that are set aside.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use super::incoming::Incoming;
use crate::input::{Batch, Record};
use crate::search::{Options, Solver, Suspended};

/// Records that arrive one by one are gathered into batches of up to this many bytes of boards.
const GATHERED: usize = 1 << 16;

/// A batch with the ticket of its first board.
pub struct Ticketed {
    pub ticket: u64,
    pub batch: Batch,
}

/// A board that its batch has left open.
pub struct Open {
    pub ticket: u64,
    /// Of this board alone.
    pub batch: Batch,
    /// If the query asks for it.
    pub hardness: Option<f64>,
    pub search: Option<Box<Suspended>>,
}

pub enum Job<'a> {
    /// After its number among all that has come in.
    Parse(u64, Incoming<'a>),
    Batch(Ticketed),
    Open(Open),
}

#[derive(Default)]
struct State<'a> {
    incoming: VecDeque<Incoming<'a>>,
    /// How much of the input has been taken to be parsed, and how much of that is in order again.
    taken: u64,
    sequenced: u64,
    gathered: usize,
    batches: VecDeque<Ticketed>,
    open: VecDeque<Open>,
    /// By ticket, and by the time that they have had.
    hard: BTreeMap<u64, Open>,
    by_time: BTreeSet<(Duration, u64)>,
    hard_bytes: usize,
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
    /// How far the input is read ahead, and the memory for hard boards. Past that, new ones wait.
    most_incoming: usize,
    most_hard_bytes: usize,
    for_reader: Condvar,
    for_workers: Condvar,
    /// Mirrors of the state, which workers consult too often to take the lock.
    pub has_new: AtomicBool,
    pub has_hard: AtomicBool,
}

impl<'a> Queue<'a> {
    pub fn new(options: &Options, deadline: Option<Instant>) -> Self {
        let most_incoming = options.thread_count() + 2;
        let most_hard_bytes = options.memory / 16;
        Self { deadline, most_incoming, most_hard_bytes, ..Self::default() }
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

    pub fn set_aside(&self, board: Open) {
        self.change(|state| {
            state.by_time.insert((board.elapsed(), board.ticket));
            state.hard_bytes += board.bytes();
            state.hard.insert(board.ticket, board);
        });
    }

    pub fn take_new(&self) -> Option<Job<'a>> {
        self.change(|state| self.pop_new(state))
    }

    /// Waits for a job, after one that `has_finished`. `None` once there will be no more.
    ///
    /// It gives a new board if it `wants_new`. Among hard ones, it gives the first in input order if
    /// it `wants_first`, and else the one that has had the least time.
    pub fn next(
        &self,
        solver: &Solver,
        has_finished: bool,
        wants_new: bool,
        wants_first: bool,
    ) -> Option<Job<'a>> {
        let mut state = self.state.lock();
        state.busy -= usize::from(has_finished);
        while !state.is_closed {
            let new = (wants_new || state.hard.is_empty()).then(|| self.pop_new(&mut state));
            if let Some(job) = new.flatten().or_else(|| state.pop_hard(wants_first).map(Job::Open))
            {
                state.busy += 1;
                self.announce(&state);
                return Some(job);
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
        self.state.lock().hard.len()
    }

    /// Takes the most advanced work, so that batches are begun in order and few boards are in flight.
    fn pop_new(&self, state: &mut State<'a>) -> Option<Job<'a>> {
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            state.has_dropped |= !state.incoming.is_empty() || !state.batches.is_empty();
            state.is_late = true;
            state.incoming = VecDeque::new();
            state.batches = VecDeque::new();
        }
        let job = state.open.pop_front().map(Job::Open).or_else(|| {
            (state.hard_bytes <= self.most_hard_bytes).then_some(())?;
            state.batches.pop_front().map(Job::Batch).or_else(|| {
                // What is parsed waits in memory for any worker that stalls on an earlier part.
                (state.taken - state.sequenced < 2 * self.most_incoming as u64).then_some(())?;
                let incoming = state.incoming.pop_front()?;
                state.taken += 1;
                Some(Job::Parse(state.taken - 1, incoming))
            })
        });
        if state.incoming.len() <= self.most_incoming / 2 {
            self.for_reader.notify_one();
        }
        job
    }

    fn change<T>(&self, change: impl FnOnce(&mut State<'a>) -> T) -> T {
        let mut state = self.state.lock();
        let result = change(&mut state);
        self.announce(&state);
        result
    }

    fn announce(&self, state: &State) {
        let has_new = state.incoming.len() + state.batches.len() + state.open.len() > 0;
        self.has_new.store(has_new, Relaxed);
        self.has_hard.store(!state.hard.is_empty(), Relaxed);
        if has_new || !state.hard.is_empty() {
            self.for_workers.notify_one();
        }
    }
}

impl State<'_> {
    fn pop_hard(&mut self, wants_first: bool) -> Option<Open> {
        let first = self.hard.keys().next().filter(|_| wants_first);
        let ticket = *first.or(self.by_time.first().map(|(_, ticket)| ticket))?;
        let board = self.hard.remove(&ticket)?;
        self.by_time.remove(&(board.elapsed(), ticket));
        self.hard_bytes -= board.bytes();
        Some(board)
    }
}

impl Open {
    pub fn elapsed(&self) -> Duration {
        self.search.as_ref().map_or(Duration::ZERO, |search| search.elapsed())
    }

    /// Roughly its memory. A search holds some tens of paths and games, each with a move a block.
    fn bytes(&self) -> usize {
        let record = self.batch.get(0);
        let text = record.id.map_or(0, str::len) + record.json.map_or(0, str::len);
        2048 + text + record.board.map_or(0, |board| 32 * board.blocks)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parsing_waits_for_a_worker_that_stalls_on_an_earlier_part() {
        let queue = Queue::new(&Options::new().threads(2), None);
        queue.finish((0..100).map(|_| Incoming::Boards(&[])));
        let take_all = || std::iter::from_fn(|| queue.take_new()).count();
        assert_eq!(take_all(), 8);
        queue.add_batches(Vec::new(), 3);
        assert_eq!(take_all(), 3);
    }
}
