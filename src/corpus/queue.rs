//! The work of a run that no worker has: chunks of *fresh* boards, and *hard* ones that are set aside.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::{Condvar, Mutex, MutexGuard};
use serde::{Deserialize, Serialize};

use super::spill::{Slot, Spill};
use crate::format::{Chunk, Record};
use crate::search::{Solver, Suspended};

/// Boards that arrive one by one are gathered into chunks of up to this many.
const GATHERED: usize = 128;

/// Boards that have not been begun, after the place of the first.
pub type Fresh = (u64, Chunk);

#[derive(Serialize, Deserialize)]
pub struct Hard {
    pub place: u64,
    pub record: Record,
    pub search: Box<Suspended>,
}

pub enum Job {
    Fresh(Fresh),
    Hard(Hard),
}

/// What a worker would rather do.
#[derive(Clone, Copy)]
pub struct Preference {
    pub fresh: bool,
    /// Among hard boards: the first in input order, or else the one that has had the least time.
    pub first: bool,
}

struct State {
    /// In input order.
    fresh: VecDeque<Fresh>,
    fresh_bytes: usize,
    /// By place, and by the time that they have had. The boards themselves are in the spill.
    hard: BTreeMap<u64, (Duration, Slot)>,
    by_time: BTreeSet<(Duration, u64)>,
    spill: Spill,
    /// The workers that have a job, and may yet give some of it back, and those that wait for one.
    busy: usize,
    idle: usize,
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

pub struct Queue {
    state: Mutex<State>,
    /// How far the input is read ahead, in bytes.
    window: usize,
    for_reader: Condvar,
    for_workers: Condvar,
    /// Mirrors of the state, which workers consult too often to take the lock.
    pub has_fresh: AtomicBool,
    pub has_hard: AtomicBool,
    pub is_starved: AtomicBool,
}

impl Queue {
    pub fn new(window: usize) -> Self {
        let (fresh, fresh_bytes, hard, by_time, busy, idle) = Default::default();
        let (spill, intake) = (Spill::new(), Intake::Open);
        let state =
            Mutex::new(State { fresh, fresh_bytes, hard, by_time, spill, busy, idle, intake });
        let (for_reader, for_workers, has_fresh, has_hard, is_starved) = Default::default();
        Self { state, window, for_reader, for_workers, has_fresh, has_hard, is_starved }
    }

    /// Adds boards from the input, and waits until there is room for more. `false` if none are wanted.
    pub fn push(&self, (start, mut chunk): Fresh) -> bool {
        let mut state = self.state.lock();
        if state.intake != Intake::Open {
            return false;
        }
        state.fresh_bytes += chunk.bytes;
        let is_next =
            |(at, last): &&mut Fresh| *at + last.len() as u64 == start && last.len() < GATHERED;
        if !state.fresh.back_mut().filter(is_next).is_some_and(|(_, last)| last.append(&mut chunk))
        {
            state.fresh.push_back((start, chunk));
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

    /// Returns boards that a worker has taken and not begun.
    pub fn give_back(&self, (start, mut chunk): Fresh) {
        let mut state = self.state.lock();
        let at = state.fresh.partition_point(|(other, _)| *other < start);
        chunk.bytes = 0;
        state.fresh.insert(at, (start, chunk));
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

    pub fn take_fresh(&self) -> Option<Fresh> {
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
    ) -> io::Result<Option<Job>> {
        let mut state = self.state.lock();
        state.busy -= usize::from(has_finished);
        while state.fresh.is_empty() && state.hard.is_empty() && state.intake != Intake::Closed {
            if state.busy == 0 && state.intake != Intake::Open {
                self.for_workers.notify_all();
                return Ok(None);
            }
            state.idle += 1;
            self.announce(&state);
            solver.release_while(|| self.for_workers.wait(&mut state));
            state.idle -= 1;
        }
        state.busy += 1;
        if state.intake == Intake::Closed {
            return Ok(None);
        } else if (wanted.fresh || state.hard.is_empty())
            && let Some(fresh) = self.pop_fresh(&mut state)
        {
            return Ok(Some(Job::Fresh(fresh)));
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

    fn pop_fresh(&self, state: &mut MutexGuard<State>) -> Option<Fresh> {
        let fresh = state.fresh.pop_front()?;
        state.fresh_bytes -= fresh.1.bytes;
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
        self.is_starved.store(state.idle > 0 && !has_fresh && !has_hard, Relaxed);
        if has_fresh || has_hard {
            self.for_workers.notify_one();
        }
    }
}
