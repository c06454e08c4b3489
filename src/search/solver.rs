//! The entry to the search: it runs the schedule on a board, and replays the answer.

use std::ops::ControlFlow::Break;
use std::time::Duration;

use fearless_simd::Level;

use super::analysis::refute;
use super::budget::{Budget, Spent};
use super::call::Call;
use super::conclusion::{Conclusion, Limit, Status};
use super::count::{Count, CountOptions, Counter};
use super::lanes;
use super::monitor::{Monitor, Poll, Request};
use super::options::{Limits, Options, Strategy};
use super::outcome::Outcome;
use super::outcomes::Outcomes;
use super::pool::Permits;
use super::schedule::{self, State};
use super::suspended::{Resumable, Suspended};
use super::task::{Resources, Task};
use crate::position::{Opening, Position, with_word};
use crate::puzzle::{Board, BoardRef, Boards, Replay, Solution, first_wrong, verify};

/// Solves one board. To solve many, keep a [`Solver`], or see [`corpus`](crate::corpus).
///
/// ```
/// use pusherboy::{Board, Options, solve};
/// let board: Board = "...,...,.b.,...,...,.a.,...".parse()?;
/// let outcome = solve(&board, &Options::new());
/// assert_eq!(outcome.solution().unwrap().to_string(), "4 1 UDU");
/// # Ok::<(), pusherboy::BoardError>(())
/// ```
pub fn solve(board: &Board, options: &Options) -> Outcome {
    Solver::new(options.clone()).solve(board)
}

/// Counts the answers and routes of one board.
///
/// ```
/// use pusherboy::{CountOptions, Options, count};
/// let count = count(&"....a".parse()?, &Options::new(), &CountOptions::new());
/// assert_eq!((count.answers(), count.routes(), count.is_complete()), (3, 1, true));
/// # Ok::<(), pusherboy::BoardError>(())
/// ```
pub fn count(board: &Board, options: &Options, wanted: &CountOptions) -> Count {
    Solver::new(options.clone()).count(board, wanted)
}

/// Options, with the threads and memory that they allow. Calls from several threads share both.
///
/// ```
/// use pusherboy::{Options, Solver, Status};
/// let solver = Solver::new(Options::new().threads(2));
/// assert_eq!(solver.solve(&"..a".parse()?).status(), Status::Solved);
/// assert_eq!(solver.solve(&".a.".parse()?).status(), Status::Unsolvable);
/// # Ok::<(), pusherboy::BoardError>(())
/// ```
#[derive(Debug)]
pub struct Solver {
    resources: Resources,
}

impl Solver {
    /// A solver. It starts threads only when a board is hard enough to need them.
    pub fn new(options: Options) -> Self {
        Self { resources: Resources::new(options) }
    }

    /// Searches until there is a verdict or a limit is reached.
    pub fn solve(&self, board: &Board) -> Outcome {
        let _permit = self.acquire();
        self.resume_to_end(|from| {
            self.solve_resumable(board, self.options().limits(), from, &mut |_| Request::Continue)
        })
    }

    /// [`Self::solve`] with limits, cancellation or progress of its own.
    pub fn solve_with(&self, board: &Board, call: Call) -> Outcome {
        self.call(call, |limits, from, poll| self.solve_resumable(board, limits, from, poll))
    }

    /// Searches on from a game in play, under its edge rule. An answer starts where the pusher is.
    ///
    /// ```
    /// use pusherboy::{Call, Cell, Direction, EdgeRule, Options, Replay, Solver};
    /// let mut game = Replay::new(&"a..b.".parse()?, Cell::new(0, 1), EdgeRule::Clear)?;
    /// game.play(Direction::Right)?;
    /// let outcome = Solver::new(Options::new()).solve_from(&game, Call::new());
    /// assert_eq!(outcome.solution().unwrap().to_string(), "0 3 LR");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solve_from(&self, game: &Replay, call: Call) -> Outcome {
        self.call(call, |limits, from, poll| {
            let (spent, mut search) =
                from.map(|from| (from.spent, from.search)).unwrap_or_default();
            let budget = Budget::start(limits, game.blocks(), spent);
            let Break(mut verdict) = match game.blocks() {
                0 => Break(Conclusion::Solved(Solution::new(game.pusher(), Vec::new()))),
                _ => schedule::solve_from(
                    game,
                    &self.resources,
                    &budget,
                    &mut search,
                    &mut Monitor::new(poll),
                ),
            };
            let mut spent = budget.finish();
            // An opening starts next to its pile, which may be further along the run-up.
            let from_pusher = |found: &Solution| Solution::new(game.pusher(), found.moves().into());
            let (left, best) = spent.best.take().unzip();
            let best = best.as_ref().map_or(Solution::new(game.pusher(), Vec::new()), from_pusher);
            spent.best = Some((left.unwrap_or(game.blocks()), best));
            if let Conclusion::Solved(answer) = &mut verdict {
                let mut end = game.clone();
                let is_legal = answer.moves().iter().all(|&way| end.play(way).is_ok());
                assert!(
                    is_legal && end.blocks() == 0,
                    "bug: the search gave {answer} for {game:?}"
                );
                *answer = from_pusher(answer);
            }
            match verdict {
                Conclusion::Suspended => {
                    Err(Box::new(Suspended { spent, search, ..Suspended::default() }))
                }
                _ => Ok(Outcome::new(verdict, spent, game.blocks(), None)),
            }
        })
    }

    /// Counts the answers and routes of a board. The strategy finds only the first.
    pub fn count(&self, board: &Board, wanted: &CountOptions) -> Count {
        let (_permit, mut poll) = (self.acquire(), |_| Request::Continue);
        if let Some(count) = self.count_batch(&Boards::from_iter([board]), wanted).remove(0) {
            return count;
        }
        self.resume_to_end(|from| {
            self.count_resumable(board, wanted, self.options().limits(), from, &mut poll)
        })
    }

    pub(crate) fn options(&self) -> &Options {
        &self.resources.options
    }

    /// Counts the calling thread as busy, so that no board borrows its core.
    pub(crate) fn acquire(&self) -> Permits<'_> {
        self.resources.pool.acquire()
    }

    /// Lends the calling thread's permit to other boards while it waits.
    pub(crate) fn release_while<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.resources.pool.release_while(wait)
    }

    fn call(
        &self,
        mut call: Call,
        search: impl Fn(Limits, Option<Box<Suspended>>, Poll) -> Resumable<Outcome>,
    ) -> Outcome {
        let _permit = self.acquire();
        let options = call.options(self.options());
        let mut poll = |progress| {
            call.progress.iter_mut().for_each(|observer| observer(progress));
            Request::Continue
        };
        self.resume_to_end(|from| search(options.limits(), from, &mut poll))
    }

    /// A search that nobody asks to suspend does so only to wait for memory.
    pub(super) fn resume_to_end<T>(
        &self,
        mut search: impl FnMut(Option<Box<Suspended>>) -> Resumable<T>,
    ) -> T {
        let mut from = None;
        loop {
            match search(from) {
                Ok(result) => return result,
                Err(suspended) => from = Some(suspended),
            }
            self.release_while(|| std::thread::sleep(Duration::from_millis(2)));
        }
    }

    /// The way into the search: decides the boards that lanes can, and leaves the others open.
    pub(crate) fn solve_batch(&self, boards: &Boards, limits: Limits, outcomes: &mut Outcomes) {
        let (options @ &Options { edge, strategy, .. }, level) = (self.options(), Level::new());
        outcomes.reset(boards);
        if strategy != Strategy::Beam {
            lanes::search(level, boards, options, limits, outcomes);
        }
        let mut answers = boards.iter().enumerate().filter_map(|(index, board)| {
            let (start, moves) = outcomes.game(index);
            (outcomes[index].status == Status::Solved && board.blocks > 0)
                .then_some((board, start, moves))
        });
        let wrong = first_wrong(level, edge, answers.clone());
        if let Some((board, start, moves)) = wrong.and_then(|at| answers.nth(at)) {
            let answer = Solution::new(start, moves.into());
            panic!("bug: the search gave {answer} for {:?} under {edge}", board.to_board());
        }
    }

    /// Counts the boards whose trees are small. The lanes keep no moves, so they make no lists.
    pub(crate) fn count_batch(&self, boards: &Boards, wanted: &CountOptions) -> Vec<Option<Count>> {
        let options = self.options();
        if wanted.list || options.cancel.is_cancelled() || options.timeout == Some(Duration::ZERO) {
            return vec![None; boards.len()];
        }
        let count = |(wins, board): (Option<_>, BoardRef)| {
            Some(Count::of_wins(wins?, &board.to_board(), options.edge, wanted))
        };
        lanes::wins(boards, options).into_iter().zip(boards.iter()).map(count).collect()
    }

    /// Searches a board as a batch of one.
    fn begin(&self, board: &Board, limits: Limits) -> Resumable<Outcome> {
        let batch = Boards::from_iter([board]);
        let mut outcomes = Outcomes::default();
        self.solve_batch(&batch, limits, &mut outcomes);
        outcomes.get(0, batch.get(0), self.options().edge)
    }

    /// [`Self::solve`] for a thread that holds a permit, from the start or `from` a suspension.
    pub(crate) fn solve_resumable(
        &self,
        board: &Board,
        limits: Limits,
        from: Option<Box<Suspended>>,
        poll: Poll,
    ) -> Resumable<Outcome> {
        let Suspended { spent, openings, mut search, .. } =
            match from.map_or_else(|| self.begin(board, limits), Err) {
                Ok(outcome) => return Ok(outcome),
                Err(open) => *open,
            };
        let budget = Budget::start(limits, board.blocks(), spent);
        let verdict = self.search(board, openings, &budget, &mut search, &mut Monitor::new(poll));
        let spent = budget.finish();
        if verdict == Conclusion::Suspended {
            return Err(Box::new(Suspended { spent, search, ..Suspended::default() }));
        }
        // Once the run's time is up, there is none for an estimate.
        let outcome =
            Outcome::new(verdict, spent, board.blocks(), Some((board, self.options().edge)));
        outcome
            .detail
            .iter()
            .filter(|_| limits.is_late())
            .for_each(|it| _ = it.log10_nodes.set(None));
        Ok(outcome)
    }

    /// [`Self::count`] in the same way. It solves the board first: that is the faster way to a
    /// count of 0, and it gives a count that is cut short at least one route.
    pub(crate) fn count_resumable(
        &self,
        board: &Board,
        wanted: &CountOptions,
        limits: Limits,
        from: Option<Box<Suspended>>,
        poll: Poll,
    ) -> Resumable<Count> {
        if board.blocks() == 0 {
            return Ok(Count::of_empty(board, wanted));
        }
        let (spent, mut counter, known) = match from {
            Some(from) if from.counter.is_some() => (from.spent, from.counter, None),
            from => {
                let outcome = self.solve_resumable(board, limits, from, poll)?;
                let Some(answer) = outcome.solution() else {
                    return Ok(Count::none(outcome.limit()));
                };
                let spent =
                    Spent { elapsed: outcome.elapsed(), nodes: outcome.nodes(), best: None };
                (spent, None, Some(answer.clone()))
            }
        };
        let budget = Budget::start(limits, board.blocks(), spent);
        let count = with_word!(board, W => {
            let task = Task::new(Position::<W>::new(board, self.options().edge), None, &self.resources, &budget);
            counter = counter.or(known.map(|known| Counter::new(&task, known)));
            counter.as_mut().and_then(|counter| counter.run(&task, wanted, &mut Monitor::new(poll)))
        });
        count.ok_or_else(|| {
            Box::new(Suspended { spent: budget.finish(), counter, ..Suspended::default() })
        })
    }

    fn search(
        &self,
        board: &Board,
        openings: Option<Vec<Opening>>,
        budget: &Budget,
        state: &mut Option<State>,
        monitor: &mut Monitor,
    ) -> Conclusion {
        let Break(verdict) =
            schedule::solve(board, openings, &self.resources, budget, state, monitor);
        let edge = self.options().edge;
        match &verdict {
            Conclusion::Solved(solution) => {
                let replayed = verify(board, solution, edge);
                assert_eq!(replayed, Ok(()), "bug: the search gave {solution} for {board:?}");
            }
            // A small limit can come before the schedule has got to the analysis.
            Conclusion::Stopped(limit)
                if *limit != Limit::Cancelled
                    && !budget.limits.is_late()
                    && refute(board, edge).is_some() =>
            {
                return Conclusion::Unsolvable;
            }
            _ => {}
        }
        verdict
    }
}
