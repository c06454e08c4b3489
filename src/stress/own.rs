//! The cross-checks of this library's own searches.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use ahash::AHashMap;

use super::cases::Case;
use super::plan::Stress;
use super::reference;
use crate::judge::Verdict;
use crate::puzzle::{Board, EdgeRule, verify};
use crate::search::{CountOptions, Options, Solver, Strategy, plain, wrongly_refuted};
use crate::threads::thread_count;

/// The most blocks on which the plain search is quick enough to find all answers.
const PLAIN_COUNT_BLOCKS: usize = 10;
/// A search hangs if it runs out of a time that is so many times that of the plain search, and at
/// least `LEAST_HANG`. Otherwise the board is merely hard.
const HANG_FACTOR: u32 = 1000;
const LEAST_HANG: Duration = Duration::from_secs(2);

/// One strategy under one rule, three ways.
pub struct Solvers {
    usual: Solver,
    /// Both deterministic, and splitting their work into tiny pieces, so that even a small board
    /// goes through all the machinery of a large one.
    one_thread: Solver,
    many_threads: Solver,
}

pub struct Own<'a> {
    stress: &'a Stress,
    pub solvers: AHashMap<(EdgeRule, Strategy), Solvers>,
}

impl<'a> Own<'a> {
    pub fn new(stress: &'a Stress) -> Self {
        let many = thread_count(stress.threads) + 2;
        let solvers = |edge, strategy| {
            let options = Options::new()
                .edge(edge)
                .strategy(strategy)
                .timeout(stress.timeout)
                .cancel(stress.cancel.clone());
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
        Self { stress, solvers: solvers.collect() }
    }

    /// The verdict on all searches together. It is unconfirmed if the board is too hard to check.
    pub fn check(&self, case: &Case, edge: EdgeRule) -> Verdict {
        let crash = || Verdict::Crash { status: "a search panicked".into(), stderr: String::new() };
        let checked = catch_unwind(AssertUnwindSafe(|| self.check_all(case, edge)));
        checked.unwrap_or_else(|_| Err(crash())).unwrap_or_else(|failing| failing)
    }

    fn check_all(
        &self,
        Case { board, planted }: &Case,
        edge: EdgeRule,
    ) -> Result<Verdict, Verdict> {
        let is_plain = reference::is_plain(board, edge);
        let started = Instant::now();
        let denied = match planted {
            _ if is_plain => Verdict::on_denying(plain::answers(board, edge).next()),
            Some(_) => Verdict::on_denying(planted.clone()),
            None => reference::on_denying(board, edge, self.stress),
        };
        let is_easy =
            is_plain && self.stress.timeout >= LEAST_HANG.max(started.elapsed() * HANG_FACTOR);
        let found = match &denied {
            Verdict::FalseUnsolvable { answer, .. } => answer.as_ref(),
            Verdict::Unsolvable => None,
            _ => return Ok(Verdict::Unconfirmed),
        };
        agree(planted.is_none() || found.is_some(), || "the plain search missed an answer".into())?;
        // The analysis must refute neither a solvable board nor a position along one of its answers.
        for answer in found.into_iter().chain(planted.as_ref().filter(|&it| Some(it) != found)) {
            if let Some(moves) = wrongly_refuted(board, edge, answer) {
                let cause =
                    format!("the analysis refutes the position after {moves} moves of {answer}");
                return Err(Verdict::Disagreement(cause));
            }
        }
        match self.check_searches(board, edge, &denied, is_plain) {
            Err(Verdict::Timeout) if !is_easy => Ok(Verdict::Unconfirmed),
            checked => checked.map(|()| {
                found.map_or(Verdict::Unsolvable, |it| Verdict::Solved { moves: it.moves().len() })
            }),
        }
    }

    /// Holds each search to the verdict on calling the board unsolvable.
    fn check_searches(
        &self,
        board: &Board,
        edge: EdgeRule,
        denied: &Verdict,
        is_plain: bool,
    ) -> Result<(), Verdict> {
        let judged = |solver: &Solver| {
            let outcome = solver.solve(board);
            match (outcome.solution(), *denied == Verdict::Unsolvable) {
                (Some(answer), is_unsolvable) => {
                    verify(board, answer, edge)
                        .map_err(|it| Verdict::WrongAnswer(answer.clone(), it))?;
                    agree(!is_unsolvable, || "the reference search missed an answer".into())?;
                }
                _ if outcome.limit().is_some() => return Err(Verdict::Timeout),
                (None, false) => return Err(denied.clone()),
                (None, true) => {}
            }
            Ok(outcome.solution().cloned())
        };
        // Waking threads costs more than solving a small board, so only some of those get them.
        let mix = |mix, &pile| (31 * mix + usize::from(pile)) % 1009;
        let threaded =
            board.blocks() > 64 || board.piles().iter().fold(board.width(), mix) % 16 == 0;
        for &strategy in Strategy::ALL {
            let solvers = &self.solvers[&(edge, strategy)];
            judged(&solvers.usual)?;
            if is_plain {
                let alone = judged(&solvers.one_thread)?;
                agree(!threaded || alone == judged(&solvers.many_threads)?, || {
                    format!("deterministic {strategy} differs between one thread and many")
                })?;
            }
        }
        if board.blocks() <= PLAIN_COUNT_BLOCKS {
            // A list is made by the exact search, and a plain count by the lanes.
            let solver = &self.solvers[&(edge, Strategy::Dfs)].usual;
            let [count, listed] =
                [false, true].map(|list| solver.count(board, &CountOptions::new().list(list)));
            agree(count.routes() == listed.list().len() as u128, || {
                "count lists other routes than it counts".into()
            })?;
            if count.limit().is_some() {
                return Err(Verdict::Timeout);
            }
            let fast = count.answers();
            let plain = plain::answers(board, edge).count() as u128;
            agree(fast == plain, || format!("count gives {fast} answers, but there are {plain}"))?;
        }
        Ok(())
    }
}

fn agree(agreed: bool, otherwise: impl FnOnce() -> String) -> Result<(), Verdict> {
    if agreed { Ok(()) } else { Err(Verdict::Disagreement(otherwise())) }
}
