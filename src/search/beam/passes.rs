//! The passes over one board: ever wider ones, narrow *hedges* with other aims before each, and
//! *repairs* after it, which are narrow too and are guided by the best games so far.

use super::cost_model::CostModel;
use super::guidance::Guidance;
use super::leaves::Exhausted;
use super::pass::{Cursors, Pass, PassConfig, bytes_per_leaf};
use super::widths::{Pace, WidthSchedule};
use crate::position::Word;
use crate::puzzle::Solution;
use crate::search::eval::aim::Aim;
use crate::search::memory::Reservation;
use crate::search::step::{Step, Stop, Suspension};
use crate::search::task::Task;

/// All that one step hands on to the next.
#[derive(Default)]
pub struct BeamState {
    turn: Option<Turn>,
    /// The work of that turn so far, or of the last.
    work: u64,
    turns: u32,
    widest: usize,
    costs: CostModel,
    pace: Pace,
    /// The best games of the last wide pass and its repairs, oldest first, if it gets repairs.
    incumbents: Vec<Solution>,
    repair_width: usize,
    repairs_due: usize,
}

/// A wide pass with its hedges, or a repair.
struct Turn {
    pass: Box<Pass>,
    role: Role,
    /// The passes that follow, last first.
    later: Vec<(Role, PassConfig)>,
    _memory: Reservation,
}

#[derive(Clone, Copy)]
enum Role {
    Hedge,
    Wide(usize),
    Repair,
}

pub struct Beam<'a, W: Word> {
    task: &'a Task<'a, W>,
    state: &'a mut BeamState,
    cursors: Cursors<W>,
    /// The repairs of each wide pass.
    repairs: usize,
}

impl<'a, W: Word> Beam<'a, W> {
    pub fn new(task: &'a Task<'a, W>, state: &'a mut BeamState) -> Self {
        // Where answers are many, a wider pass wins more often than a guided one.
        let repairs = if task.aim == Aim::Any { 0 } else { task.params.repairs };
        Self { task, state, cursors: Vec::new(), repairs }
    }

    /// Whether no turn is under way, so that it holds no memory.
    pub fn is_between_turns(&self) -> bool {
        self.state.turn.is_none()
    }

    pub fn work_of_turn(&self) -> u64 {
        self.state.work
    }

    /// Whether the widest pass that memory allows has failed, and its repairs too.
    pub fn is_exhausted(&self) -> bool {
        let widest = width_within(self.task.memory.capacity(), &self.widths());
        self.state.repairs_due == 0 && self.state.widest >= widest
    }

    /// Does about so much `work` of a turn, which it begins if none is under way.
    pub fn advance(&mut self, work: u64) -> Result<Step<Exhausted>, Stop> {
        let mut turn = match self.state.turn.take() {
            Some(turn) => turn,
            None => self.begin_turn()?,
        };
        let step = turn.pass.advance(self.task, &mut self.cursors, work)?;
        if turn.pass.is_over() {
            self.learn_from(&turn.pass, turn.role);
            self.cursors.clear();
            let Some((role, config)) = turn.later.pop() else { return Ok(step) };
            *turn.pass = Pass::new(self.task, config, self.state.costs);
            turn.role = role;
        }
        self.state.turn = Some(turn);
        Ok(step)
    }

    fn begin_turn(&mut self) -> Result<Turn, Stop> {
        let (task, widths) = (self.task, self.widths());
        let wanted = self.next_width(&widths);
        // When the limits leave no room for a pass like the widest, that one's game is the best hope.
        let is_too_narrow = wanted < self.state.widest / task.params.growth;
        let is_repair =
            !self.state.incumbents.is_empty() && (self.state.repairs_due > 0 || is_too_narrow);
        let wanted = if is_repair { self.state.repair_width } else { wanted };
        let (width, _memory) = self.reserve(wanted, &widths)?;
        self.state.turns += 1;
        self.state.work = 0;
        let mut later = match is_repair {
            true => vec![self.plan_repair(width, widths)],
            false => self.plan_wide_pass(width, widths),
        };
        let (role, config) = later.pop().expect("a turn has a pass");
        Ok(Turn { pass: Pass::new(task, config, self.state.costs).into(), role, later, _memory })
    }

    /// The pass, and then its hedges.
    fn plan_wide_pass(&mut self, width: usize, widths: WidthSchedule) -> Vec<(Role, PassConfig)> {
        let (task, spared) = (self.task, self.repair_moves(&widths));
        // A pass that is no wider than an earlier one needs luck, or it would fail the same way.
        let salt = if width > self.state.widest { 0 } else { self.state.turns };
        self.state.widest = self.state.widest.max(width);
        let config =
            |aim, width, widths| PassConfig { aim, width, widths, salt, spared, guidance: None };
        let mut passes = vec![(Role::Wide(width), config(task.aim, width, widths))];
        if let width @ 1.. = width / task.params.hedge_narrowing {
            for &aim in task.hedges.iter().rev() {
                let widths = WidthSchedule::new(task, aim, &Pace::default());
                passes.push((Role::Hedge, config(aim, width, widths)));
            }
        }
        passes
    }

    fn plan_repair(&mut self, width: usize, widths: WidthSchedule) -> (Role, PassConfig) {
        let Self { task, state, .. } = self;
        state.repairs_due = state.repairs_due.saturating_sub(1);
        let guidance = Guidance::new(&task.root, &state.incumbents, task.params);
        let (aim, salt) = (task.aim, state.turns);
        (Role::Repair, PassConfig { aim, width, widths, salt, spared: 0.0, guidance })
    }

    /// Takes in a pass that has failed. A narrow one says little about the speed of the next wide one.
    fn learn_from(&mut self, pass: &Pass, role: Role) {
        let Self { task, state, repairs, .. } = self;
        state.work += pass.work;
        match role {
            Role::Hedge => {}
            Role::Repair => state.incumbents.extend(pass.incumbent(task)),
            Role::Wide(width) => {
                state.costs = pass.costs;
                if task.aim == Aim::Any {
                    state.pace.learn(&pass.moves);
                }
                state.repair_width = width / task.params.repair_narrowing;
                state.incumbents.clear();
                if *repairs > 0 && state.repair_width >= task.params.least_repair_width {
                    state.incumbents.extend(pass.incumbent(task));
                }
                state.repairs_due = if state.incumbents.is_empty() { 0 } else { *repairs };
            }
        }
    }

    fn widths(&self) -> WidthSchedule {
        WidthSchedule::new(self.task, self.task.aim, &self.state.pace)
    }

    /// The width of the next wide pass.
    fn next_width(&self, widths: &WidthSchedule) -> usize {
        let params = self.task.params;
        let wanted = (self.state.widest * params.growth).max(params.first_width);
        let ahead = widths.total() + self.repair_moves(widths);
        let affordable = self.state.costs.affordable_width(self.task, ahead);
        // The last pass that the limits allow takes all that they have left. It may turn out to be
        // faster than the passes before, so it gets room to grow.
        let is_last = affordable < params.last_growth * wanted;
        if is_last { affordable + affordable / 2 } else { wanted }
    }

    /// The moves that the repairs of a pass make, for each unit of its width.
    fn repair_moves(&self, widths: &WidthSchedule) -> f64 {
        widths.total() * self.repairs as f64 / self.task.params.repair_narrowing as f64
    }

    /// The width nearest to `wanted` that memory allows. Suspends while others hold too much.
    fn reserve(&self, wanted: usize, widths: &WidthSchedule) -> Result<(usize, Reservation), Stop> {
        let Task { memory, pool, deterministic, .. } = *self.task;
        let share = memory.free().max(memory.capacity() / pool.threads());
        let share = if deterministic { memory.capacity() } else { share };
        let width = wanted.min(width_within(share, widths));
        let mut reservation = memory.reservation();
        match reservation.grow((width * bytes_per_leaf(widths)).min(memory.capacity())) {
            true => Ok((width, reservation)),
            false => Err(Stop::Suspended(Suspension::ShortOfMemory)),
        }
    }
}

fn width_within(bytes: usize, widths: &WidthSchedule) -> usize {
    (bytes / bytes_per_leaf(widths)).max(1)
}
