//! Which technique runs when, and every way to a verdict.
//!
//! 1. [`sweep`] takes a batch of boards through the lanes, which decide most small ones.
//! 2. [`search`] takes a board that is still open through its [`Phase`]s, a step at a time.
//! 3. If a limit ends either, the analysis has the last word.

use super::analysis::{Analysis, Finding, refute_lone_piles};
use super::beam::{Beam, BeamState, BestFirst};
use super::budget::Budget;
use super::exact::{Exact, ExactState, Forecast};
use super::lanes::{self, Outcomes, Swept};
use super::monitor::Monitor;
use super::options::{Limits, Options, Strategy};
use super::outcome::{Evidence, Verdict};
use super::start::Start;
use super::status::Limit;
use super::step::{Step, Stop, Suspension};
use super::task::{Resources, Task};
use crate::position::{Opening, Word, with_word};
use crate::puzzle::{BoardRef, Boards};

#[derive(Clone, Copy)]
enum Phase {
    /// A moment of best-first search, which wins most boards of up to about 65 blocks.
    BestFirst,
    /// Between two turns. The beam's turn, if that is the one just over, took so much work.
    Review { beam_work: Option<u64> },
    /// One pass with its hedges, or one repair.
    Beam,
    /// The exact search, until its work comes to so much.
    Exact { until: u64 },
    /// The same, while the forecast says that it can finish by then.
    Proof { until: u64 },
}

/// All that a search needs to go on after it has been suspended.
pub struct State {
    phase: Phase,
    /// The distinct openings that the lanes have not proved lost.
    openings: Vec<Opening>,
    beam: BeamState,
    exact: ExactState,
    /// The work of all but the exact search.
    guided_work: u64,
    /// Made once the board has proved hard.
    forecast: Option<Forecast>,
}

/// Searches the boards of a batch together, as far as the lanes can.
pub fn sweep(boards: &Boards, options: &Options, limits: Limits, outcomes: &mut Outcomes) {
    outcomes.reset(boards);
    if options.strategy != Strategy::Beam {
        lanes::search(boards, options, limits, outcomes);
    }
}

/// The verdict on the `board` at `index` after its sweeps, unless its search goes on.
pub fn verdict_of_sweeps(outcomes: &Outcomes, index: usize, board: BoardRef) -> Option<Verdict> {
    Some(match outcomes[index].swept() {
        Swept::Open => return None,
        Swept::Solved => Verdict::Solved(outcomes.solution(index)),
        Swept::Proved(proof) => Verdict::Unsolvable(Evidence::Sweeps(proof)),
        // The whole analysis would take far longer than a limit that the lanes can reach allows for.
        Swept::OutOfNodes => match refute_lone_piles(board) {
            Some(refutation) => Verdict::Unsolvable(Evidence::Analysis(refutation)),
            None => Verdict::Unknown(Limit::Nodes),
        },
    })
}

/// Searches on from `state`, until there is a verdict or the search is suspended.
pub fn search(
    start: &Start,
    state: &mut State,
    resources: &Resources,
    budget: &Budget,
    monitor: &mut Monitor,
) -> Result<Verdict, Suspension> {
    let ended = budget.check().map_err(Stop::Limit).and_then(|()| {
        with_word!(side start.longer_side(), W => {
            take_turns::<W>(start, state, resources, budget, monitor)
        })
    });
    match ended {
        Ok(verdict) => Ok(verdict),
        Err(Stop::Limit(limit)) if limit == Limit::Cancelled || budget.limits.is_late() => {
            Ok(Verdict::Unknown(limit))
        }
        // A small limit can come before the board has had its analysis.
        Err(Stop::Limit(limit)) => Ok(match start.refute() {
            Some((refutation, _)) => Verdict::Unsolvable(Evidence::Analysis(refutation)),
            None => Verdict::Unknown(limit),
        }),
        Err(Stop::Suspended(suspension)) => {
            if suspension != Suspension::Paused {
                state.exact.forget_table();
            }
            Err(suspension)
        }
    }
}

// Not inlined, so that a small board does not pay for the stack frame of the largest task.
#[inline(never)]
fn take_turns<W: Word>(
    start: &Start,
    state: &mut State,
    resources: &Resources,
    budget: &Budget,
    monitor: &mut Monitor,
) -> Result<Verdict, Stop> {
    let task = &Task::new(start.position::<W>(), state.openings.clone(), resources, budget);
    let State { phase, beam, exact, guided_work, forecast, .. } = state;
    let (mut beam, mut exact) = (Beam::new(task, beam), Exact::new(task, exact));
    let (params, strategy) = (task.params, resources.options.strategy);
    loop {
        let spent = exact.work() + *guided_work;
        match *phase {
            Phase::BestFirst => {
                if let Some(answer) = BestFirst::search(task)? {
                    return Ok(Verdict::Solved(answer));
                }
                *guided_work = budget.nodes();
                *phase = Phase::Review { beam_work: None };
            }
            Phase::Review { beam_work } => {
                if forecast.is_none() && spent >= params.hard_work {
                    let mut analysis = Analysis::default();
                    let cost = match analysis.run(&task.root, task.openings.iter().copied(), params)
                    {
                        Finding::Refuted(refutation) => {
                            return Ok(Verdict::Unsolvable(Evidence::Analysis(refutation)));
                        }
                        Finding::Nothing => Some(analysis.work),
                        Finding::GaveUp => None,
                    };
                    *forecast = Some(Forecast::new(&exact, cost));
                }
                *phase = match (strategy, beam_work) {
                    (Strategy::Dfs, _) if forecast.is_some() => Phase::Proof { until: u64::MAX },
                    (Strategy::Dfs, _) => Phase::Exact { until: params.hard_work - *guided_work },
                    (Strategy::Beam, _) if beam.is_exhausted() => Err(Limit::Memory)?,
                    (Strategy::Auto, Some(beam_work)) => {
                        exact_turn(task, &exact, forecast.as_mut(), *guided_work, beam_work)
                    }
                    _ => Phase::Beam,
                };
            }
            Phase::Beam => match beam.advance(params.beam_step)? {
                Step::Solved(answer) => return Ok(Verdict::Solved(answer)),
                Step::Proved(proof) => return Ok(Verdict::Unsolvable(Evidence::Beam(proof))),
                Step::Open if beam.is_between_turns() => {
                    *guided_work += beam.work_of_turn();
                    *phase = Phase::Review { beam_work: Some(beam.work_of_turn()) };
                }
                Step::Open => {}
            },
            Phase::Exact { until } | Phase::Proof { until } => {
                if let Some(forecast) = forecast {
                    exact.goal.cuts.analysis = forecast.analysis_cuts(&exact);
                }
                match exact.advance(until - exact.work())? {
                    Step::Solved(answer) => return Ok(Verdict::Solved(answer)),
                    Step::Proved(proof) => return Ok(Verdict::Unsolvable(Evidence::Exact(proof))),
                    Step::Open => {}
                }
                let mut is_over = exact.work() >= until;
                if let (Phase::Proof { .. }, Some(forecast)) = (*phase, forecast.as_mut())
                    && forecast.is_stale(&exact)
                {
                    let left = forecast.update(&exact, spent, params.longest_proof);
                    is_over |= strategy == Strategy::Auto
                        && left > reach(task, forecast, *guided_work, spent);
                }
                if is_over {
                    *phase = Phase::Review { beam_work: None };
                }
            }
        }
        let progress_of_proof = || match (*phase, &*forecast) {
            (Phase::Proof { .. }, Some(forecast)) => forecast.proof(&exact, task.rate(spent)),
            _ => None,
        };
        monitor.poll(task, progress_of_proof, beam.is_between_turns())?;
    }
}

/// The turn that the exact search gets after one of the beam, which took `beam_work`.
///
/// It is long only if a proof is within reach. But it is never empty, so every unsolvable board is
/// proved in the end.
fn exact_turn<W: Word>(
    task: &Task<W>,
    exact: &Exact<W>,
    forecast: Option<&mut Forecast>,
    guided_work: u64,
    beam_work: u64,
) -> Phase {
    let (done, odds) = (exact.work(), task.params.exact_odds);
    let spent = done + guided_work;
    if let Some(forecast) = forecast
        && forecast.is_within(exact, spent, reach(task, forecast, guided_work, spent))
    {
        Phase::Proof { until: done.saturating_add(guided_work.saturating_mul(odds)) }
    } else if exact.has_many_transpositions() {
        // The forecast knows nothing of the table, and so may be many times too high.
        Phase::Exact { until: done + beam_work.max(1) }
    } else {
        Phase::Exact { until: done + beam_work.div_ceil(odds).max(1) }
    }
}

/// The most work that a proof may have left, by its forecast, to be worth trying now.
fn reach<W: Word>(task: &Task<W>, forecast: &Forecast, guided_work: u64, spent: u64) -> u64 {
    let Task { root, budget, params, .. } = task;
    let within_limits = task.work_left(spent).saturating_mul(params.estimate_slack);
    let reach = guided_work.saturating_mul(params.exact_odds).min(within_limits);
    let is_far_from_win = budget.left() * params.far_from_win > root.blocks();
    if is_far_from_win && forecast.has_analyses() {
        reach.saturating_mul(params.long_shot)
    } else {
        reach
    }
}

impl State {
    /// The state after the lanes, which have visited so many `nodes` and left some `openings`, or
    /// all if they have not searched.
    pub fn new(
        start: &Start,
        openings: Option<Vec<Opening>>,
        nodes: u64,
        resources: &Resources,
    ) -> Self {
        let Options { strategy, params, .. } = resources.options;
        let openings = openings.unwrap_or_else(
            || with_word!(side start.longer_side(), W => start.openings(&start.position::<W>())),
        );
        let phase = match strategy {
            Strategy::Auto if start.blocks() > params.best_first_ending => Phase::BestFirst,
            // So small a board has outlasted the lanes' bounds. It probably needs a proof, which no
            // order of moves shortens.
            Strategy::Auto => Phase::Exact { until: params.first_turn },
            Strategy::Dfs | Strategy::Beam => Phase::Review { beam_work: None },
        };
        let exact = ExactState::new(openings.len(), &resources.memory);
        Self {
            phase,
            openings,
            beam: BeamState::default(),
            exact,
            guided_work: nodes,
            forecast: None,
        }
    }
}
