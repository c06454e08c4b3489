//! Which technique runs when. Each ends the search by breaking with a verdict, hence the `?`s.

use std::convert::Infallible;
use std::ops::ControlFlow::{self, Break};

use super::analysis::{Analysis, Finding};
use super::beam::{Beam, BeamState, BestFirst};
use super::budget::Budget;
use super::conclusion::{Conclusion, Limit};
use super::exact::{Exact, Forecast, Frontier};
use super::monitor::Monitor;
use super::options::Strategy;
use super::task::{Resources, Task};
use crate::position::{Opening, Position, Word, with_word};
use crate::puzzle::{Board, Replay};

/// A search can end only with a verdict.
pub type End = ControlFlow<Conclusion, Infallible>;

/// All that a search needs to go on after it has been suspended.
pub struct State {
    openings: Vec<Opening>,
    beam: BeamState,
    /// The work of all but the exact search.
    guided_work: u64,
    frontier: Frontier,
    /// Made once the board has proved hard.
    forecast: Option<Forecast>,
    /// The work of the exact search at which its turn ends.
    turn_end: u64,
}

/// Searches a board that the lanes have left open (step 1), from their `openings` or its `state`.
pub fn solve(
    board: &Board,
    openings: Option<Vec<Opening>>,
    resources: &Resources,
    budget: &Budget,
    state: &mut Option<State>,
    monitor: &mut Monitor,
) -> End {
    budget.check()?;
    let openings = state.as_ref().map(|state| state.openings.clone()).or(openings);
    with_word!(board, W => {
        let task = || Task::new(Position::<W>::new(board, resources.options.edge), openings, resources, budget);
        take_turns(task, resources.options.strategy, state, monitor)
    })
}

/// Searches on from a game that has blocks left. The pusher's moves take the place of the openings.
pub fn solve_from(
    game: &Replay,
    resources: &Resources,
    budget: &Budget,
    state: &mut Option<State>,
    monitor: &mut Monitor,
) -> End {
    budget.check()?;
    with_word!(side game.game.width.max(game.game.height), W => {
        let root = Position::<W>::of_game(game);
        let openings = state.as_ref().map_or(root.next_moves().collect(), |state| state.openings.clone());
        let task = || Task::new(root, Some(openings), resources, budget);
        take_turns(task, resources.options.strategy, state, monitor)
    })
}

// Not inlined, so that a small board does not pay for the stack frame of the largest task.
#[inline(never)]
fn take_turns<'a, W: Word>(
    task: impl FnOnce() -> Task<'a, W>,
    strategy: Strategy,
    state: &mut Option<State>,
    monitor: &mut Monitor,
) -> End {
    let task = &mut task();
    // Step 2. Best-first search guides a board's first moves. One that has only an ending left has
    // outlasted the lanes' bounds, so it probably needs a proof, which no order shortens.
    let is_ending = task.root.blocks() <= task.params.best_first_ending;
    match strategy {
        _ if state.is_some() => monitor.report(task),
        Strategy::Auto if !is_ending => BestFirst::search(task)?,
        _ => {}
    }
    let state = state.get_or_insert_with(|| State {
        openings: task.openings.clone(),
        beam: BeamState::default(),
        guided_work: task.budget.nodes(),
        frontier: Frontier::new(task.openings.len()),
        forecast: None,
        turn_end: match strategy {
            Strategy::Dfs => u64::MAX,
            Strategy::Auto if is_ending => task.params.first_turn,
            _ => 0,
        },
    });
    let mut beam = Beam::new(task, &mut state.beam);
    let mut exact = Exact::new(task, &mut state.frontier);
    let params = task.params;
    let mut last_pass = None;
    let mut has_advanced = false;
    loop {
        let done = exact.frontier.work;
        let spent = done + state.guided_work;
        // Step 3. Once the board has proved hard, the analysis may refute it.
        // A first turn that is likely to end the search is not interrupted for that.
        let is_first_turn = state.turn_end == params.first_turn && done < params.first_turn;
        if state.forecast.is_none() && spent >= params.hard_work && !is_first_turn {
            let mut analysis = Analysis::default();
            let cost = match analysis.run(&task.root, task.openings.iter().copied(), params) {
                Finding::Refuted(..) => return Break(Conclusion::Unsolvable),
                Finding::Nothing => Some(analysis.work),
                Finding::GaveUp => None,
            };
            state.forecast = Some(Forecast::new(task, exact.frontier, cost));
        }
        // Step 4. A pass of the beam earns the exact search a turn, which is long only if a proof
        // is within reach. It is never empty, so every unsolvable board is proved in the end.
        if let Some(pass) = last_pass.take().filter(|_| strategy == Strategy::Auto) {
            let most = state.guided_work.saturating_mul(params.exact_odds);
            let reach = most.min(task.work_left(spent).saturating_mul(params.estimate_slack));
            let forecast = state.forecast.as_mut();
            let left =
                forecast.and_then(|forecast| forecast.update(task, exact.frontier, spent, reach));
            let wanted = if left.is_some() { most } else { 0 };
            state.turn_end = done + wanted.max(u64::div_ceil(pass, params.exact_odds));
        }
        if std::mem::replace(&mut has_advanced, true) {
            monitor.may_suspend(task)?;
        }
        if done < state.turn_end {
            // Step 5. A round of the exact search, with the cuts that its estimate calls for.
            if let Some(forecast) = &mut state.forecast {
                if forecast.is_stale(exact.frontier) {
                    forecast.update(task, exact.frontier, spent, params.longest_proof);
                }
                exact.goal.cuts = forecast.cuts(task, exact.frontier);
                monitor.proof = forecast.proof(exact.frontier, task.rate(spent));
            }
            exact.advance(state.turn_end - done)?;
        } else if strategy == Strategy::Beam && beam.is_exhausted() {
            return Break(Limit::Memory.into());
        } else {
            // Step 6. A pass of the beam.
            monitor.proof = None;
            let width = beam.next_width();
            let work = match beam.should_repair(width) {
                true => beam.repair(monitor)?,
                false => beam.widen(width, monitor)?,
            };
            state.guided_work += work;
            last_pass = Some(work);
        }
    }
}
