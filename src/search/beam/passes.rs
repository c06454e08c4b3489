//! The passes over one board: ever wider ones, narrow *hedges* with other aims before each, and
//! *repairs* after it, which are narrow too and are guided by the best games so far.

use std::ops::ControlFlow::{self, Break, Continue};

use super::cost_model::CostModel;
use super::guidance::Guidance;
use super::pass::{Pass, PassConfig, bytes_per_leaf};
use super::widths::{Pace, WidthSchedule};
use crate::position::Word;
use crate::puzzle::Solution;
use crate::search::conclusion::Conclusion;
use crate::search::eval::aim::Aim;
use crate::search::memory::Reservation;
use crate::search::monitor::Monitor;
use crate::search::task::Task;

/// All that one pass hands on to the next.
#[derive(Default)]
pub struct BeamState {
    passes: u32,
    widest: usize,
    costs: CostModel,
    pace: Pace,
    /// The best games of the last wide pass and its repairs, oldest first, if it gets repairs.
    incumbents: Vec<Solution>,
    repair_width: usize,
    repairs_due: usize,
}

pub struct Beam<'a, W: Word> {
    task: &'a Task<'a, W>,
    state: &'a mut BeamState,
    widths: WidthSchedule,
    /// The repairs of each wide pass.
    repairs: usize,
}

impl<'a, W: Word> Beam<'a, W> {
    pub fn new(task: &'a Task<'a, W>, state: &'a mut BeamState) -> Self {
        let Task { root, params, .. } = task;
        let is_sparse = root.piles().count() <= params.repair_density * root.lines();
        let repairs = if is_sparse { params.repairs } else { 0 };
        let widths = WidthSchedule::new(task, task.aim, &state.pace);
        Self { task, state, widths, repairs }
    }

    /// Whether the widest pass that memory allows has failed, and its repairs too.
    pub fn is_exhausted(&self) -> bool {
        let widest = self.width_within(self.task.memory.capacity());
        self.state.repairs_due == 0 && self.state.widest >= widest
    }

    /// The width of the next wide pass.
    pub fn next_width(&self) -> usize {
        let params = self.task.params;
        let wanted = (self.state.widest * params.growth).max(params.first_width);
        let ahead = self.widths.total() + self.repair_moves();
        let affordable = self.state.costs.affordable_width(self.task, ahead);
        // The last pass that the limits allow takes all that they have left. It may turn out to be
        // faster than the passes before, so it gets room to grow.
        let is_last = affordable < params.last_growth * wanted;
        if is_last { affordable + affordable / 2 } else { wanted }
    }

    /// Whether to repair rather than make a pass of `width`. When the limits leave no room for a
    /// pass like the widest, that one's game is the best hope.
    pub fn should_repair(&self, width: usize) -> bool {
        let BeamState { incumbents, repairs_due, widest, .. } = &*self.state;
        !incumbents.is_empty() && (*repairs_due > 0 || width < widest / self.task.params.growth)
    }

    /// Makes a pass of about `width`, after its hedges. If all fail, gives their work.
    pub fn widen(&mut self, width: usize, monitor: &mut Monitor) -> ControlFlow<Conclusion, u64> {
        let (width, _memory) = self.reserve(width)?;
        let spared = self.repair_moves();
        let task = self.task;
        let params = task.params;
        let state = &mut *self.state;
        state.passes += 1;
        // A pass that is no wider than an earlier one needs luck, or it would fail the same way.
        let salt = if width > state.widest { 0 } else { state.passes };
        state.widest = state.widest.max(width);
        let config = |aim, width| PassConfig { aim, width, salt, spared, guidance: None };
        let mut work = 0;
        if let width @ 1.. = width / params.hedge_narrowing {
            for &other in task.hedges {
                let widths = WidthSchedule::new(task, other, &Pace::default());
                let hedge = Pass::new(task, &widths, config(other, width));
                work += hedge.run(&mut state.costs.clone(), monitor)?.work;
            }
        }
        let pass = Pass::new(task, &self.widths, config(task.aim, width));
        let failure = pass.run(&mut state.costs, monitor)?;
        if task.aim == Aim::Any {
            state.pace.learn(&failure.moves);
            self.widths = WidthSchedule::new(task, task.aim, &state.pace);
        }

        state.repair_width = width / params.repair_narrowing;
        let gets_repairs = self.repairs > 0 && state.repair_width >= params.least_repair_width;
        state.incumbents = failure.incumbent.filter(|_| gets_repairs).into_iter().collect();
        state.repairs_due = if state.incumbents.is_empty() { 0 } else { self.repairs };
        Continue(work + failure.work)
    }

    /// Makes a narrow pass that is guided by the incumbents. If that fails, gives its work.
    pub fn repair(&mut self, monitor: &mut Monitor) -> ControlFlow<Conclusion, u64> {
        let (width, _memory) = self.reserve(self.state.repair_width)?;
        let Self { task, state, widths, .. } = self;
        state.passes += 1;
        state.repairs_due = state.repairs_due.saturating_sub(1);
        let guidance = Guidance::new(&task.root, &state.incumbents, task.params);
        let config = PassConfig { aim: task.aim, width, salt: state.passes, spared: 0.0, guidance };
        // A narrow pass says little about the speed of the next wide one, so it gets a copy.
        let failure = Pass::new(task, widths, config).run(&mut state.costs.clone(), monitor)?;
        state.incumbents.extend(failure.incumbent);
        Continue(failure.work)
    }

    /// The moves that the repairs of a pass make, for each unit of its width.
    fn repair_moves(&self) -> f64 {
        self.widths.total() * self.repairs as f64 / self.task.params.repair_narrowing as f64
    }

    fn width_within(&self, bytes: usize) -> usize {
        (bytes / bytes_per_leaf(&self.widths)).max(1)
    }

    /// The width nearest to `wanted` that memory allows. Suspends while others hold too much.
    fn reserve(&self, wanted: usize) -> ControlFlow<Conclusion, (usize, Reservation<'a>)> {
        let Task { memory, pool, deterministic, .. } = *self.task;
        let share = memory.free().max(memory.capacity() / pool.threads());
        let share = if deterministic { memory.capacity() } else { share };
        let width = wanted.min(self.width_within(share));
        let mut reservation = memory.reservation();
        let bytes = (width * bytes_per_leaf(&self.widths)).min(memory.capacity());
        if reservation.grow(bytes) {
            Continue((width, reservation))
        } else {
            Break(Conclusion::Suspended)
        }
    }
}
