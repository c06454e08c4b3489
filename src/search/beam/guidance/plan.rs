//! A game that was nearly won, as stretches of moves that another game can use in any order.
//!
//! A *step* of the plan is open until it has been played, or its pile has been disturbed. A *link*
//! joins two open steps in a row: a pusher that plays the first can probably play the second. A move
//! along a stretch uses up one link, and a move into the middle of one costs two.

use crate::position::Undo;
use crate::puzzle::{Board, Cell, Direction};

/// Steps count from 1. This one, and the one after the last, are never open.
const NO_STEP: usize = 0;

#[derive(Clone, Copy)]
struct Step {
    pile: u16,
    direction: Direction,
    /// The step that hits what is left of the pile.
    rest_hit: u16,
    /// The next step that hits the same cell.
    next_here: u16,
}

#[derive(Clone)]
pub struct Plan {
    steps: Box<[Step]>,
    /// The first step that hits each cell.
    first_at: Box<[u16]>,
}

impl Plan {
    /// Only sparse boards get a plan, so its steps number far less than 2¹⁶.
    pub fn new(game: &[(Undo, Direction)]) -> Self {
        let none = NO_STEP as u16;
        let blank = Step { pile: 0, direction: Direction::Up, rest_hit: none, next_here: none };
        let mut steps = vec![blank; game.len() + 2];
        let mut first_at = vec![none; Board::MAX_SIDE * Board::MAX_SIDE];
        for (before, &(Undo { hit, landing, pile, rest, .. }, direction)) in
            game.iter().enumerate().rev()
        {
            let rest_hit = if rest > 0 { first_at[usize::from(landing.number())] } else { none };
            let first = &mut first_at[usize::from(hit.number())];
            let next_here = std::mem::replace(first, before as u16 + 1);
            steps[before + 1] = Step { pile, direction, rest_hit, next_here };
        }
        Self { steps: steps.into(), first_at: first_at.into() }
    }
}

/// How much of a plan is left after the moves of a game.
pub struct PlanState {
    plan: Plan,
    open: Box<[bool]>,
    /// The steps that were closed, in order.
    closed: Vec<u16>,
    now: Snapshot,
    earlier: Vec<Snapshot>,
}

#[derive(Clone, Copy, Default)]
struct Snapshot {
    closed: u16,
    links_lost: u16,
    /// The step whose cell the last move hit.
    step: u16,
}

impl PlanState {
    /// For a game of at most so many `moves`.
    pub fn new(plan: Plan, moves: usize) -> Self {
        Self {
            open: plan.steps.iter().map(|step| step.pile > 0).collect(),
            closed: Vec::with_capacity(plan.steps.len()),
            now: Snapshot::default(),
            earlier: Vec::with_capacity(moves),
            plan,
        }
    }

    /// The link from the pusher's own step to the next still counts as whole.
    #[inline(always)]
    pub fn links_lost(&self) -> i32 {
        let step = usize::from(self.now.step);
        i32::from(self.now.links_lost) - i32::from((step != NO_STEP) & self.open[step + 1])
    }

    #[inline(always)]
    pub fn play(&mut self, undo: &Undo, direction: Direction, merged: bool) {
        self.earlier.push(self.now);
        let step = self.open_step_at(undo.hit);
        let planned = self.plan.steps[step];
        // A single block goes the same from any side.
        if planned.pile == undo.pile && (undo.pile == 1 || planned.direction == direction) {
            self.close(step);
        } else {
            self.close_with_rests(step);
            if merged {
                self.close_with_rests(self.open_step_at(undo.landing));
            }
        }
        self.now.closed = self.closed.len() as u16;
        self.now.step = step as u16;
    }

    #[inline(always)]
    pub fn undo(&mut self) {
        self.now = self.earlier.pop().unwrap_or_default();
        for step in self.closed.drain(usize::from(self.now.closed)..) {
            self.open[usize::from(step)] = true;
        }
    }

    #[inline(always)]
    fn open_step_at(&self, cell: Cell) -> usize {
        let mut step = usize::from(self.plan.first_at[usize::from(cell.number())]);
        while step != NO_STEP && !self.open[step] {
            step = self.plan.steps[step].next_here.into();
        }
        step
    }

    #[inline(always)]
    fn close(&mut self, step: usize) {
        self.now.links_lost += u16::from(self.open[step - 1]) + u16::from(self.open[step + 1]);
        self.open[step] = false;
        self.closed.push(step as u16);
    }

    #[inline(always)]
    fn close_with_rests(&mut self, mut step: usize) {
        while self.open[step] {
            self.close(step);
            step = self.plan.steps[step].rest_hit.into();
        }
    }
}
