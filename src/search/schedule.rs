//! Which technique runs when. Each ends the search by breaking with a verdict, hence the `?`s.

use std::convert::Infallible;
use std::ops::ControlFlow::{self, Break};

use serde::{Deserialize, Serialize};

use super::beam::{Beam, BeamState, BestFirst};
use super::budget::Budget;
use super::exact::{Exact, Frontier, order_openings, probe};
use super::monitor::Monitor;
use super::options::Strategy;
use super::outcome::{Limit, Verdict};
use super::task::{Resources, Task};
use crate::position::{Opening, Word, with_word};
use crate::puzzle::Board;

/// A search can end only with a verdict.
pub type End = ControlFlow<Verdict, Infallible>;

/// All that a search needs to go on after it has been suspended.
#[derive(Serialize, Deserialize)]
pub struct State {
    openings: Vec<Opening>,
    beam: BeamState,
    frontier: Frontier,
    /// The work that is left of the exact search's turn.
    exact_turn: u64,
}

/// Searches a board that has blocks, from the start or from its `state`.
pub fn solve(
    board: &Board,
    resources: &Resources,
    budget: &Budget,
    state: &mut Option<State>,
    monitor: &mut Monitor,
) -> End {
    budget.check()?;
    let openings = match (&state, resources.options.strategy) {
        (Some(state), _) => Some(state.openings.clone()),
        (None, Strategy::Beam) => None,
        // Step 1. A short DFS settles most small boards before anything is set up.
        (None, _) => probe(board, &resources.options, budget)?,
    };
    with_word!(board, W => take_turns::<W>(board, openings, resources, budget, state, monitor))
}

// Not inlined, so that a small board does not pay for the stack frame of the largest.
#[inline(never)]
fn take_turns<W: Word>(
    board: &Board,
    openings: Option<Vec<Opening>>,
    resources: &Resources,
    budget: &Budget,
    state: &mut Option<State>,
    monitor: &mut Monitor,
) -> End {
    let task = &mut Task::<W>::new(board, openings, resources, budget);
    let strategy = resources.options.strategy;
    // Step 2. The evaluation guides a small board's search, or at least orders the openings.
    match strategy {
        _ if state.is_some() => monitor.report(task)?,
        Strategy::Auto => BestFirst::search(task)?,
        Strategy::Dfs => order_openings(task),
        Strategy::Beam => {}
    }
    let state = state.get_or_insert_with(|| State {
        openings: task.openings.clone(),
        beam: BeamState::default(),
        frontier: Frontier::new(task.openings.len()),
        exact_turn: if strategy == Strategy::Dfs { u64::MAX } else { 0 },
    });
    let mut beam = Beam::new(task, &mut state.beam);
    let mut exact = Exact::new(task, &mut state.frontier);
    let share = if strategy == Strategy::Auto { exact_share(task.root.blocks()) } else { 0.0 };
    loop {
        if state.exact_turn > 0 {
            // Step 3. A round of the exact search, while it has work owed to it.
            state.exact_turn = state.exact_turn.saturating_sub(exact.advance(state.exact_turn)?);
        } else if strategy == Strategy::Beam && beam.is_exhausted() {
            return Break(Limit::Memory.into());
        } else {
            // Step 4. A pass of the beam, which earns the exact search its next turn.
            let width = beam.next_width(1.0 / (1.0 + share));
            let work = match beam.should_repair(width) {
                true => beam.repair(monitor)?,
                false => beam.widen(width, monitor)?,
            };
            state.exact_turn = (work as f64 * share).ceil() as u64;
        }
        monitor.may_suspend(task)?;
    }
}

/// The work of the exact search for each unit of the beam's.
///
/// It has a fair chance to finish up to about 60 blocks, and next to none past 100. The share is
/// never zero, so every unsolvable board is proved in the end.
fn exact_share(blocks: usize) -> f64 {
    (70.0 / blocks as f64).powi(6).clamp(1.0 / 32.0, 8.0)
}
