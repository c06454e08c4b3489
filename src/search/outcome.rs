//! The result of searching one board.

use std::sync::OnceLock;
use std::time::Duration;

use super::analysis::{Reason, refute};
use super::budget::Spent;
use super::conclusion::{Conclusion, Limit, Status};
use super::inspection::log10_nodes;
use crate::puzzle::{Board, Cell, EdgeRule, Solution};

/// The result of searching one board. With serde, it has the fields of a `jsonl` result.
///
/// ```
/// use pusherboy::{Options, Outcome, Reason, solve};
/// let outcome = solve(&"a..a.,.....,....a".parse()?, &Options::new());
/// let copy: Outcome = serde_json::from_str(&serde_json::to_string(&outcome)?)?;
/// assert_eq!((copy.reason(), copy.cells().len()), (Some(Reason::Stranded), 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Outcome {
    pub(crate) verdict: Conclusion,
    pub(crate) nodes: u64,
    pub(crate) elapsed: Duration,
    pub(crate) left: usize,
    /// Present unless the board is solved.
    pub(crate) detail: Option<Box<Detail>>,
}

/// Why there is no answer. It can cost more than the search, so it is worked out only when asked.
#[derive(Clone, Debug)]
pub struct Detail {
    pub board: Option<(Board, EdgeRule)>,
    pub refutation: OnceLock<Option<(Reason, Vec<Cell>)>>,
    pub log10_nodes: OnceLock<Option<f64>>,
    pub best: Option<Solution>,
}

impl Outcome {
    /// The `verdict` on a `board`, or else on a game in play, which began with so many `blocks`.
    pub(super) fn new(
        verdict: Conclusion,
        spent: Spent,
        blocks: usize,
        board: Option<(&Board, EdgeRule)>,
    ) -> Self {
        let Spent { elapsed, nodes, best } = spent;
        if let Conclusion::Solved(_) = verdict {
            return Self { verdict, nodes, elapsed, left: 0, detail: None };
        }
        let no_moves = board.filter(|_| best.is_none()).and_then(|(board, _)| {
            let start = board.cells().find(|&cell| board.pile(cell) == Some(0))?;
            Some((blocks, Solution::new(start, Vec::new())))
        });
        let (left, best) = best.or(no_moves).unzip();
        let board = board.map(|(board, edge)| (board.clone(), edge));
        let detail =
            Detail { board, refutation: OnceLock::new(), log10_nodes: OnceLock::new(), best };
        Self { verdict, nodes, elapsed, left: left.unwrap_or(blocks), detail: Some(detail.into()) }
    }

    /// Solved, unsolvable or unknown.
    pub fn status(&self) -> Status {
        match self.verdict {
            Conclusion::Solved(_) => Status::Solved,
            Conclusion::Unsolvable => Status::Unsolvable,
            Conclusion::Stopped(_) | Conclusion::Suspended => Status::Unknown,
        }
    }

    /// The answer, if the board was solved. It has passed [`verify`](crate::verify).
    pub fn solution(&self) -> Option<&Solution> {
        match &self.verdict {
            Conclusion::Solved(solution) => Some(solution),
            _ => None,
        }
    }

    /// The limit that was reached, if the status is unknown.
    pub fn limit(&self) -> Option<Limit> {
        match self.verdict {
            Conclusion::Stopped(limit) => Some(limit),
            _ => None,
        }
    }

    /// The positions visited.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// How long the search took.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// The fewest blocks left in any position that the search reached.
    pub fn left(&self) -> usize {
        self.left
    }

    /// Why the board is unsolvable, if it is. The analysis has the say wherever it suffices.
    pub fn reason(&self) -> Option<Reason> {
        let reason = || self.refutation().map_or(Reason::Search, |(reason, _)| *reason);
        (self.verdict == Conclusion::Unsolvable).then(reason)
    }

    /// The piles at fault, if the [`reason`](Self::reason) is one of the analysis.
    pub fn cells(&self) -> &[Cell] {
        self.refutation().map_or(&[], |(_, cells)| cells)
    }

    /// If the status is unknown: [`Inspection::log10_nodes`](crate::Inspection::log10_nodes).
    pub fn log10_nodes(&self) -> Option<f64> {
        let detail = self.detail_if(Status::Unknown)?;
        let estimate = || detail.board.as_ref().map(|(board, edge)| log10_nodes(board, *edge));
        *detail.log10_nodes.get_or_init(estimate)
    }

    /// If the status is unknown: a legal game that leaves [`left`](Self::left) blocks.
    pub fn best(&self) -> Option<&Solution> {
        self.detail_if(Status::Unknown)?.best.as_ref()
    }

    fn refutation(&self) -> Option<&(Reason, Vec<Cell>)> {
        let detail = self.detail_if(Status::Unsolvable)?;
        let analyse = || detail.board.as_ref().and_then(|(board, edge)| refute(board, *edge));
        detail.refutation.get_or_init(analyse).as_ref()
    }

    fn detail_if(&self, status: Status) -> Option<&Detail> {
        self.detail.as_deref().filter(|_| self.status() == status)
    }
}
