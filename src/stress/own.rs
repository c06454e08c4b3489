//! The cross-checks of this library's own searches.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use ahash::AHashMap;

use super::cases::Case;
use super::reference;
use super::settings::Settings;
use crate::external::{Fault, Truth, judge};
use crate::puzzle::{Board, EdgeRule, Solution};
use crate::search::{CountOptions, Options, Solver, Status, Strategy, plain, wrongly_refuted};
use crate::threads::thread_count;

/// The most blocks on which the plain search is quick enough to find all answers.
const PLAIN_COUNT_BLOCKS: usize = 10;
/// A search hangs if it runs out of a time that is so many times that of the plain search, and at
/// least `LEAST_HANG`. Otherwise the board is merely hard.
const HANG_FACTOR: u32 = 1000;
const LEAST_HANG: Duration = Duration::from_secs(2);

/// One strategy under one rule, three ways.
struct Solvers {
    usual: Solver,
    /// Both deterministic, and splitting their work into tiny pieces, so that even a small board
    /// goes through all the machinery of a large one.
    one_thread: Solver,
    many_threads: Solver,
}

pub struct Own<'a> {
    settings: &'a Settings,
    solvers: AHashMap<(EdgeRule, Strategy), Solvers>,
}

impl<'a> Own<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        let many = thread_count(settings.threads) + 2;
        let solvers = |edge, strategy| {
            let options = Options::new()
                .edge(edge)
                .strategy(strategy)
                .timeout(settings.timeout)
                .cancel(settings.cancel.clone());
            let split = options.clone().deterministic(true).fine_grained();
            Solvers {
                usual: Solver::new(options.threads(many)),
                one_thread: Solver::new(split.clone().threads(1)),
                many_threads: Solver::new(split.threads(many)),
            }
        };
        let pairs = EdgeRule::ALL
            .iter()
            .flat_map(|&edge| Strategy::ALL.iter().map(move |&strategy| (edge, strategy)));
        let solvers = pairs.map(|(edge, strategy)| ((edge, strategy), solvers(edge, strategy)));
        Self { settings, solvers: solvers.collect() }
    }

    /// Whether every check could be made, or the first fault.
    pub fn check(&self, case: &Case, edge: EdgeRule) -> Result<bool, Fault> {
        catch_unwind(AssertUnwindSafe(|| self.check_all(case, edge)))
            .unwrap_or_else(|_| Err(Fault::Crash("a search panicked".into())))
    }

    fn check_all(&self, Case { board, planted }: &Case, edge: EdgeRule) -> Result<bool, Fault> {
        let (is_plain, started) = (reference::is_plain(board, edge), Instant::now());
        let truth = match planted {
            _ if is_plain => reference::plain_truth(board, edge),
            Some(answer) => Truth::Solvable(answer.clone()),
            None => reference::truth(board, edge, self.settings),
        };
        let is_easy =
            is_plain && self.settings.timeout >= LEAST_HANG.max(started.elapsed() * HANG_FACTOR);

        let found = if let Truth::Solvable(answer) = &truth { Some(answer) } else { None };
        agree(planted.is_none() || found.is_some(), || "the plain search missed an answer".into())?;
        if let Some(found) = found {
            let other = planted.as_ref().filter(|&planted| planted != found);
            check_soundness(board, edge, [found].into_iter().chain(other))?;
        }
        if truth == Truth::Undecided {
            return Ok(false);
        }
        match self.check_searches(board, edge, &truth, is_plain) {
            Err(Fault::Hang) if !is_easy => Ok(false),
            checked => checked.map(|()| true),
        }
    }

    fn check_searches(
        &self,
        board: &Board,
        edge: EdgeRule,
        truth: &Truth,
        is_plain: bool,
    ) -> Result<(), Fault> {
        let judged = |solver: &Solver| {
            let outcome = solver.solve(board);
            let claim = outcome.solution().cloned().ok_or(outcome.status());
            let status = judge(board, edge, claim.clone(), || truth.clone())?;
            let missed = status == Status::Solved && *truth == Truth::Unsolvable;
            agree(!missed, || "the reference search missed an answer".into())?;
            Ok(claim)
        };
        // Waking threads costs more than solving a small board, so only some of those get them.
        let mix = |mix, &pile| (31 * mix + usize::from(pile)) % 1009;
        let threaded =
            board.blocks() > 64 || board.piles().iter().fold(board.width(), mix) % 16 == 0;
        for &strategy in Strategy::ALL {
            let solvers = &self.solvers[&(edge, strategy)];
            let _ = judged(&solvers.usual)?;
            if is_plain {
                let alone = judged(&solvers.one_thread)?;
                agree(!threaded || alone == judged(&solvers.many_threads)?, || {
                    format!("deterministic {strategy} differs between one thread and many")
                })?;
            }
        }
        if board.blocks() <= PLAIN_COUNT_BLOCKS {
            let solver = &self.solvers[&(edge, Strategy::Dfs)].usual;
            let count = solver.count(board, &CountOptions::new());
            if count.limit().is_some() {
                return Err(Fault::Hang);
            }
            let (fast, plain) = (count.answers(), plain::answers(board, edge).count() as u128);
            agree(fast == plain, || format!("count gives {fast} answers, but there are {plain}"))?;
        }
        Ok(())
    }
}

/// The analysis must refute neither a solvable board nor a position along one of its answers.
fn check_soundness<'a>(
    board: &Board,
    edge: EdgeRule,
    mut answers: impl Iterator<Item = &'a Solution>,
) -> Result<(), Fault> {
    let fault = answers.find_map(|answer| {
        let moves = wrongly_refuted(board, edge, answer)?;
        Some(format!("the analysis refutes the position after {moves} moves of {answer}"))
    });
    fault.map_or(Ok(()), |fault| Err(Fault::Disagreement(fault)))
}

fn agree(agreed: bool, otherwise: impl FnOnce() -> String) -> Result<(), Fault> {
    if agreed { Ok(()) } else { Err(Fault::Disagreement(otherwise())) }
}
