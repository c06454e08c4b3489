//! The work of a run that no worker has: chunks of *fresh* boards, and *hard* ones that are set aside.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::{Condvar, Mutex, MutexGuard};
use serde::{Deserialize, Serialize};

use super::spill::{Slot, Spill};
use crate::format::{Batch, Chunk, Record};
use crate::puzzle::Board;
use crate::search::{Solver, Suspended};

/// Boards that arrive one by one are gathered into chunks of up to this many.
const GATHERED: usize = 1024;

/// Work that has not had a slice of time yet.
pub enum Fresh<'a> {
    /// Text or records, which have to be made a batch.
    Chunk(Chunk),
    Boards(&'a [Board]),
    Batch(Batch),
    /// A board that its batch has left open.
    Open(Record, Box<Suspended>),
}

#[derive(Serialize, Deserialize)]
pub struct Hard {
    pub place: u64,
    pub record: Record,
    pub search: Box<Suspended>,
}

pub enum Job<'a> {
    /// After the place of its first board.
    Fresh(u64, Fresh<'a>),
    Hard(Hard),
}

/// What a worker would rather do.
#[derive(Clone, Copy)]
pub struct Preference {
    pub fresh: bool,
    /// Among hard boards: the first in input order, or else the one that has had the least time.
    pub first: bool,
}

struct State<'a> {
    /// By the place of the first board.
    fresh: BTreeMap<u64, Fresh<'a>>,
    fresh_bytes: usize,
    /// By place, and by the time that they have had. The boards themselves are in the spill.
    hard: BTreeMap<u64, (Duration, Slot)>,
    by_time: BTreeSet<(Duration, u64)>,
    spill: Spill,
    /// The workers that have a job, and may yet give some of it back.
    busy: usize,
    intake: Intake,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Intake {
    Open,
    /// All of the input has been read.
    Complete,
    /// The time is up, so the rest of the input is left.
    Stopped,
    /// The run is over, and so is all work.
    Closed,
}

pub struct Queue<'a> {
    state: Mutex<State<'a>>,
    /// How far the input is read ahead, in bytes.
    window: usize,
    for_reader: Condvar,
    for_workers: Condvar,
    /// Mirrors of the state, which workers consult too often to take the lock.
    pub has_fresh: AtomicBool,
    pub has_hard: AtomicBool,
}

impl<'a> Queue<'a> {
    pub fn new(window: usize) -> Self {
        let (fresh, fresh_bytes, hard, by_time, busy) = Default::default();
        let (spill, intake) = (Spill::new(), Intake::Open);
        let state = Mutex::new(State { fresh, fresh_bytes, hard, by_time, spill, busy, intake });
        let (for_reader, for_workers, has_fresh, has_hard) = Default::default();
        Self { state, window, for_reader, for_workers, has_fresh, has_hard }
    }

    /// Adds boards from the input, and waits until there is room for more. `false` if none are wanted.
    pub fn push(&self, start: u64, mut chunk: Chunk) -> bool {
        let mut state = self.state.lock();
        if state.intake != Intake::Open {
            return false;
        }
        state.fresh_bytes += chunk.bytes;
        let is_gathered = match state.fresh.iter_mut().next_back() {
            Some((at, Fresh::Chunk(last))) if at + last.len() as u64 == start => {
                last.len() < GATHERED && last.append(&mut chunk)
            }
            _ => false,
        };
        if !is_gathered {
            state.fresh.insert(start, Fresh::Chunk(chunk));
        }
        self.announce(&state);
        if state.fresh_bytes > self.window {
            let is_full = |state: &mut State| {
                state.fresh_bytes > self.window / 2 && state.intake == Intake::Open
            };
            self.for_reader.wait_while(&mut state, is_full);
        }
        true
    }

    /// Adds work that is not from the reader, each after the place of its first board.
    pub fn add(&self, work: impl IntoIterator<Item = (u64, Fresh<'a>)>) {
        let mut state = self.state.lock();
        state.fresh.extend(work);
        self.announce(&state);
    }

    pub fn set_aside(&self, hard: &Hard) -> io::Result<()> {
        let (mut state, time) = (self.state.lock(), hard.search.elapsed());
        let slot = state.spill.put(hard)?;
        state.hard.insert(hard.place, (time, slot));
        state.by_time.insert((time, hard.place));
        self.announce(&state);
        Ok(())
    }

    pub fn take_fresh(&self) -> Option<(u64, Fresh<'a>)> {
        self.pop_fresh(&mut self.state.lock())
    }

    /// Waits for a job, after one that `has_finished`. `None` once there will be no more.
    ///
    /// While it waits, its permit of the `solver` is free for the search of another's board.
    pub fn next(
        &self,
        solver: &Solver,
        has_finished: bool,
        wanted: Preference,
    ) -> io::Result<Option<Job<'a>>> {
        let mut state = self.state.lock();
        state.busy -= usize::from(has_finished);
        while state.fresh.is_empty() && state.hard.is_empty() && state.intake != Intake::Closed {
            if state.busy == 0 && state.intake != Intake::Open {
                self.for_workers.notify_all();
                return Ok(None);
            }
            solver.release_while(|| self.for_workers.wait(&mut state));
        }
        state.busy += 1;
        if state.intake == Intake::Closed {
            return Ok(None);
        } else if (wanted.fresh || state.hard.is_empty())
            && let Some((start, fresh)) = self.pop_fresh(&mut state)
        {
            return Ok(Some(Job::Fresh(start, fresh)));
        }
        let least_served = state.by_time.first().map(|&(_, place)| place);
        let place = state.hard.keys().next().copied().filter(|_| wanted.first).or(least_served);
        let (place, (time, slot)) =
            place.and_then(|place| state.hard.remove_entry(&place)).expect("one waits");
        state.by_time.remove(&(time, place));
        self.announce(&state);
        state.spill.take(slot).map(|hard| Some(Job::Hard(hard)))
    }

    /// Ends the intake, unless it has ended already.
    pub fn end_intake(&self, how: Intake) {
        let mut state = self.state.lock();
        if state.intake == Intake::Open || how == Intake::Closed {
            state.intake = how;
        }
        self.for_reader.notify_all();
        self.for_workers.notify_all();
    }

    pub fn intake(&self) -> Intake {
        self.state.lock().intake
    }

    /// The boards that are set aside.
    pub fn hard_boards(&self) -> usize {
        self.state.lock().hard.len()
    }

    fn pop_fresh(&self, state: &mut MutexGuard<State<'a>>) -> Option<(u64, Fresh<'a>)> {
        let fresh = state.fresh.pop_first()?;
        if let (_, Fresh::Chunk(chunk)) = &fresh {
            state.fresh_bytes -= chunk.bytes;
        }
        if state.fresh_bytes <= self.window / 2 {
            self.for_reader.notify_one();
        }
        self.announce(state);
        Some(fresh)
    }

    fn announce(&self, state: &State) {
        let (has_fresh, has_hard) = (!state.fresh.is_empty(), !state.hard.is_empty());
        self.has_fresh.store(has_fresh, Relaxed);
        self.has_hard.store(has_hard, Relaxed);
        if has_fresh || has_hard {
            self.for_workers.notify_one();
        }
    }
}
