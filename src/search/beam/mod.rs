//! The guided search: layer after layer of positions, of which only the best are kept.

mod hindsight;
mod pace;
mod pass;
mod ranking;
mod repairs;
mod scout;
mod select;
mod sweep;
#[cfg(test)]
mod tests;
mod tree;
#[cfg(any(test, feature = "train"))]
pub mod trial;
mod walker;

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::Duration;

pub use ranking::rank_openings;
pub use sweep::sweep;

use super::memory::Reservation;
use super::solver::Task;
use super::{Limit, Verdict};
use crate::position::Word;
use hindsight::Hindsight;
use pace::{Pace, Taper};
use pass::{Failure, Pass};
use repairs::Repairs;
use walker::Walker;

/// How much wider each pass is than the one before.
const GROWTH: usize = 4;

/// A series of ever wider passes over one board.
pub struct Beam<'a, W: Word> {
    task: &'a Task<'a, W>,
    walkers: Vec<Box<Walker<W>>>,
    taper: Taper,
    pace: Pace,
    repairs: Repairs,
    widest: usize,
    passes: u32,
}

impl<'a, W: Word> Beam<'a, W> {
    pub fn new(task: &'a Task<'a, W>) -> Self {
        let (taper, repairs) = (Taper::new(&task.root), Repairs::new(task));
        Self {
            task,
            walkers: Vec::new(),
            taper,
            pace: Pace::default(),
            repairs,
            widest: 0,
            passes: 0,
        }
    }

    /// Widens until there is a verdict, or until the widest pass that memory allows has failed.
    pub fn finish(mut self) -> Verdict {
        while self.repairs.are_due() || self.widest < self.width_within(self.task.memory.capacity())
        {
            if let Break(verdict) = self.advance(1.0) {
                return verdict;
            }
        }
        Limit::Memory.into()
    }

    /// Makes the next pass. If that fails, gives its cost in nodes of the exact search.
    ///
    /// `portion` is how much of the time and nodes that are left is the beam's to plan with.
    pub fn advance(&mut self, portion: f64) -> ControlFlow<Verdict, u64> {
        self.passes += 1;
        let wanted = self.next_width(portion);
        // When the limits leave no room for a pass like the widest, its game is the best hope.
        match self.repairs.take(wanted < self.widest / GROWTH) {
            Some(hindsight) => self.repair(hindsight),
            None => self.start_afresh(wanted),
        }
    }

    /// Makes a pass without hindsight.
    fn start_afresh(&mut self, wanted: usize) -> ControlFlow<Verdict, u64> {
        let (width, _memory) = self.reserve(wanted)?;
        // A pass that is no wider than an earlier one needs luck, or it would fail the same way.
        let salt = if width > self.widest { 0 } else { self.passes };
        self.widest = self.widest.max(width);
        let Failure { cost, miss } = Pass::new(self, width, salt, None).run()?;
        self.repairs.begin(width, || miss.map(|miss| Hindsight::new(&self.task.root, &miss)));
        Continue(cost)
    }

    fn repair(&mut self, mut hindsight: Hindsight) -> ControlFlow<Verdict, u64> {
        let (width, _memory) = self.reserve(self.repairs.width())?;
        // A narrow pass says little about the speed of the next wide one.
        let pace = self.pace;
        let Failure { cost, miss } = Pass::new(self, width, self.passes, Some(&hindsight)).run()?;
        self.pace = pace;
        if let Some(miss) = miss {
            hindsight.learn(&self.task.root, &miss);
        }
        self.repairs.resume(hindsight);
        Continue(cost)
    }

    fn next_width(&self, portion: f64) -> usize {
        let first = if self.task.fine_grained { 1 } else { GROWTH };
        let wanted = (self.widest * GROWTH).max(first);
        let ahead = self.taper.total() * (1.0 + self.repairs.share());
        let affordable = self.pace.affordable_width(self.task, ahead / portion);
        // The last pass that the limits allow takes all that they have left. It may turn out to be
        // faster than the passes before, so it gets room to grow.
        if affordable < 3 * wanted { affordable + affordable / 2 } else { wanted }
    }

    fn width_within(&self, bytes: usize) -> usize {
        (bytes / Pass::<W>::bytes_per_leaf(&self.taper)).max(1)
    }

    /// The width nearest to `wanted` that memory allows. Waits while other boards hold too much.
    fn reserve(&self, wanted: usize) -> ControlFlow<Verdict, (usize, Reservation<'a>)> {
        let Task { memory, crew, budget, deterministic, .. } = *self.task;
        loop {
            if let Err(limit) = budget.check() {
                return Break(limit.into());
            }
            let share = memory.free().max(memory.capacity() / crew.threads());
            let share = if deterministic { memory.capacity() } else { share };
            let width = wanted.min(self.width_within(share));
            let bytes = width * Pass::<W>::bytes_per_leaf(&self.taper);
            if let Some(reservation) = memory.reserve(bytes.min(memory.capacity())) {
                return Continue((width, reservation));
            }
            crew.stand_while(|| std::thread::sleep(Duration::from_millis(2)));
        }
    }
}
