//! The checks that a board goes through.

use std::io::{self, ErrorKind};
use std::panic::{AssertUnwindSafe, catch_unwind};

use ahash::AHashMap;

use super::{Fault, Stress};
use crate::external::{Claim, ExternalSolver, Reply};
use crate::puzzle::{Board, EdgeRule, Solution, verify};
use crate::search::{
    CountOptions, Options, Outcome, Solver, Status, Strategy, plain, thread_count,
};

/// The most blocks on which the plain search is quick enough, to find one answer or all of them.
const PLAIN_BLOCKS: usize = 24;
const PLAIN_COUNT_BLOCKS: usize = 10;

/// One strategy under one rule, three ways.
struct Solvers {
    usual: Solver,
    /// Both deterministic, and splitting their work into tiny pieces, so that even a small board
    /// goes through all the machinery of a large one.
    one_thread: Solver,
    many_threads: Solver,
}

pub struct Trial<'a> {
    stress: &'a Stress,
    solvers: AHashMap<(EdgeRule, Strategy), Solvers>,
}

impl<'a> Trial<'a> {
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
        Self {
            stress,
            solvers: pairs
                .map(|(edge, strategy)| ((edge, strategy), solvers(edge, strategy)))
                .collect(),
        }
    }

    /// The first fault on `boards`, if there is one.
    pub fn check(&self, boards: &[Board], edge: EdgeRule) -> io::Result<Option<Fault>> {
        let fault = match &self.stress.solver {
            Some(solver) => self.check_external(solver, boards, edge)?,
            None => boards.iter().find_map(|board| {
                let checked = catch_unwind(AssertUnwindSafe(|| self.check_own(board, edge).err()));
                checked.unwrap_or_else(|_| Some(Fault::Crash("a search panicked".into())))
            }),
        };
        if self.stress.cancel.is_cancelled() {
            Err(ErrorKind::Interrupted.into())
        } else {
            Ok(fault)
        }
    }

    /// An answer that has been replayed, if one is found in time.
    pub fn answer(&self, board: &Board, edge: EdgeRule) -> Option<Solution> {
        match board.blocks() {
            ..=PLAIN_BLOCKS => plain::answers(board, edge).next(),
            _ => self.solvers[&(edge, Strategy::Auto)].usual.solve(board).solution().cloned(),
        }
    }

    fn check_external(
        &self,
        solver: &ExternalSolver,
        boards: &[Board],
        edge: EdgeRule,
    ) -> io::Result<Option<Fault>> {
        Ok(match solver.ask(boards, Some(self.stress.timeout), &self.stress.cancel)?.0 {
            Reply::Claims(claims) => {
                let mut claims = boards.iter().zip(claims);
                claims.find_map(|(board, claim)| {
                    judge(board, edge, claim, || self.answer(board, edge)).err()
                })
            }
            Reply::Garbled(what) => Some(Fault::BadOutput(what)),
            Reply::Crashed(how) => Some(Fault::Crash(how)),
            Reply::Hung => Some(Fault::Hang),
        })
    }

    fn check_own(&self, board: &Board, edge: EdgeRule) -> Result<(), Fault> {
        let known = self.answer(board, edge);
        let judged = |outcome: Outcome| {
            let claim = outcome.solution().cloned().ok_or(outcome.status());
            judge(board, edge, claim.clone(), || known.clone())?;
            agree(claim.is_ok() == known.is_some(), || {
                "the reference search missed an answer".into()
            })?;
            Ok(claim)
        };
        // Waking threads costs more than solving a small board, so only some boards get them.
        let threaded = board
            .piles()
            .iter()
            .fold(board.width(), |mix, &pile| (31 * mix + usize::from(pile)) % 1009)
            % 16
            == 0;
        for &strategy in Strategy::ALL {
            let solvers = &self.solvers[&(edge, strategy)];
            let _ = judged(solvers.usual.solve(board))?;
            if board.blocks() <= PLAIN_BLOCKS {
                let alone = judged(solvers.one_thread.solve(board))?;
                let same = !threaded || alone == judged(solvers.many_threads.solve(board))?;
                agree(same, || {
                    format!("deterministic {strategy} differs between one thread and many")
                })?;
            }
        }
        if board.blocks() <= PLAIN_COUNT_BLOCKS {
            let fast = self.solvers[&(edge, Strategy::Dfs)]
                .usual
                .count(board, &CountOptions::new())
                .answers();
            let plain = plain::answers(board, edge).count() as u128;
            agree(fast == plain, || format!("count gives {fast} answers, but there are {plain}"))?;
        }
        Ok(())
    }
}

fn judge(
    board: &Board,
    edge: EdgeRule,
    claim: Claim,
    known: impl FnOnce() -> Option<Solution>,
) -> Result<(), Fault> {
    match claim {
        Ok(answer) => {
            verify(board, &answer, edge).map_err(|error| Fault::WrongAnswer(answer, error))
        }
        Err(Status::Unsolvable) => {
            known().map_or(Ok(()), |answer| Err(Fault::FalseUnsolvable(answer)))
        }
        Err(Status::Unknown) => Err(Fault::Hang),
        Err(status) => Err(Fault::BadOutput(format!("it calls a legal board {status}"))),
    }
}

fn agree(agreed: bool, otherwise: impl FnOnce() -> String) -> Result<(), Fault> {
    if agreed { Ok(()) } else { Err(Fault::Disagreement(otherwise())) }
}
