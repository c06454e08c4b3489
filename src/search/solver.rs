use std::ops::ControlFlow::{Break, Continue};

use super::beam::{Beam, rank_openings};
use super::budget::{Budget, Watch};
use super::crew::{Crew, Seats};
use super::dfs::{Dfs, glance};
use super::eval::calibration::{Calibration, Scales};
use super::memory::Memory;
use super::{Options, Outcome, Strategy, Verdict, auto};
use crate::position::{Opening, Position, Word, with_word};
use crate::puzzle::{Board, Cell, Solution, verify};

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
    options: Options,
    crew: Crew,
    memory: Memory,
}

/// Everything that a search of one board reads.
pub(super) struct Task<'a, W: Word> {
    pub root: Position<W>,
    pub openings: Vec<Opening>,
    pub budget: &'a Budget<'a>,
    pub scales: Scales<'a>,
    pub crew: &'a Crew,
    pub memory: &'a Memory,
    pub deterministic: bool,
    pub fine_grained: bool,
}

impl Solver {
    /// A solver. It starts threads only when a board is hard enough to need them.
    pub fn new(options: Options) -> Self {
        Self { crew: Crew::new(options.thread_count()), memory: Memory::new(&options), options }
    }

    /// Searches until there is a verdict or a limit is reached.
    pub fn solve(&self, board: &Board) -> Outcome {
        let _seat = self.sit();
        self.solve_seated(board, &Watch::default())
    }

    pub(crate) fn options(&self) -> &Options {
        &self.options
    }

    /// Counts the calling thread as busy, so that no board borrows its core.
    pub(crate) fn sit(&self) -> Seats<'_> {
        self.crew.sit()
    }

    /// Lends the calling thread's seat to other boards while it waits.
    pub(crate) fn stand_while<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.crew.stand_while(wait)
    }

    /// [`Self::solve`] for a thread that holds a seat.
    pub(crate) fn solve_seated(&self, board: &Board, watch: &Watch) -> Outcome {
        let budget = Budget::start(&self.options, watch, board.blocks());
        let verdict = match board.blocks() {
            0 => Verdict::Solved(Solution::new(Cell::new(0, 0), Vec::new())),
            _ => self.search(board, &budget),
        };
        if let Verdict::Solved(solution) = &verdict {
            let replayed = verify(board, solution, self.options.edge);
            assert_eq!(replayed, Ok(()), "bug: the search gave {solution} for {board:?}");
        }
        Outcome { verdict, nodes: budget.nodes(), elapsed: budget.elapsed(), left: budget.left() }
    }

    fn search(&self, board: &Board, budget: &Budget) -> Verdict {
        let glanced = match self.options.strategy {
            Strategy::Beam => Continue(None),
            _ => glance(board, &self.options, budget),
        };
        match glanced {
            Break(verdict) => verdict,
            Continue(openings) => {
                with_word!(board, W => self.search_on::<W>(board, budget, openings))
            }
        }
    }

    /// Searches `openings`, or else all that the board has.
    // Not inlined, so that a small board does not pay for the stack frame of the largest.
    #[inline(never)]
    fn search_on<W: Word>(
        &self,
        board: &Board,
        budget: &Budget,
        openings: Option<Vec<Opening>>,
    ) -> Verdict {
        let mut task = self
            .task::<W>(board, budget, |root| openings.unwrap_or_else(|| root.distinct_openings()));
        match self.options.strategy {
            Strategy::Auto => auto::search(&task),
            Strategy::Dfs => {
                rank_openings(&mut task);
                Dfs::new(&task).finish()
            }
            Strategy::Beam => Beam::new(&task).finish(),
        }
    }

    pub(super) fn task<'a, W: Word>(
        &'a self,
        board: &Board,
        budget: &'a Budget,
        openings: impl FnOnce(&Position<W>) -> Vec<Opening>,
    ) -> Task<'a, W> {
        let root = Position::new(board, self.options.edge);
        Task {
            openings: openings(&root),
            scales: Calibration::embedded().for_board(&root),
            root,
            budget,
            crew: &self.crew,
            memory: &self.memory,
            deterministic: self.options.deterministic,
            fine_grained: self.options.fine_grained,
        }
    }
}
