//! The outcomes of a batch of boards, in flat lists.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut, Range};
use std::time::Duration;

use super::analysis::{Reason, lone_piles, refute};
use super::budget::Spent;
use super::conclusion::{Conclusion, Limit, Status};
use super::outcome::Outcome;
use super::suspended::{Resumable, Suspended};
use crate::position::Opening;
use crate::puzzle::{BoardRef, Boards, Cell, Direction, EdgeRule, Solution};

/// A search of so many nodes takes about ten times as long as the analysis.
const NODES_FOR_ANALYSIS: u64 = 1 << 18;

/// What is known of each board of a batch. One whose status is unknown is still *open*.
#[derive(Default)]
pub struct Outcomes {
    summaries: Vec<Summary>,
    /// Each board has room for as many moves as it has blocks. Its game stands at the end of that.
    pub(super) moves: Vec<Direction>,
    /// For an open board that has been searched: its openings that are not proved lost.
    openings: BTreeMap<usize, Vec<Opening>>,
}

#[derive(Clone)]
pub struct Summary {
    pub status: Status,
    pub nodes: u64,
    pub nanos: u64,
    pub is_out_of_nodes: bool,
    /// The fewest blocks that a game has left.
    pub left: usize,
    /// The best game that has been traced, as a start and places among the moves.
    pub(super) start: Cell,
    pub(super) moves: Range<usize>,
}

impl Summary {
    pub fn elapsed(&self) -> Duration {
        Duration::from_nanos(self.nanos)
    }
}

impl Outcomes {
    /// Forgets all, and makes room for `boards`. Those without blocks are solved, and all others open.
    pub fn reset(&mut self, boards: &Boards) {
        let mut end = 0;
        self.summaries.clear();
        self.summaries.extend(boards.iter().map(|board| {
            let status = if board.blocks == 0 { Status::Solved } else { Status::Unknown };
            end += board.blocks;
            let (left, start) = (board.blocks, Cell::new(0, 0));
            Summary {
                status,
                nodes: 0,
                nanos: 0,
                is_out_of_nodes: false,
                left,
                start,
                moves: end..end,
            }
        }));
        self.moves.resize(end, Direction::Up);
        self.openings.clear();
    }

    /// The start and the moves of a board's best game: its answer, if it is solved.
    #[inline]
    pub fn game(&self, index: usize) -> (Cell, &[Direction]) {
        let summary = &self[index];
        (summary.start, &self.moves[summary.moves.clone()])
    }

    pub(super) fn leave_openings(&mut self, index: usize, openings: Vec<Opening>) {
        self.openings.insert(index, openings);
    }

    /// Why the `board` at `index` is unsolvable, and the piles at fault. The analysis takes far longer
    /// than a small search, so after one of those, only lone piles are looked for.
    pub fn reason(&self, index: usize, board: BoardRef, edge: EdgeRule) -> (Reason, Vec<Cell>) {
        let refutation = match self[index].nodes {
            NODES_FOR_ANALYSIS.. => refute(&board.to_board(), edge),
            _ => Some((Reason::Stranded, lone_piles(board))).filter(|(_, cells)| !cells.is_empty()),
        };
        refutation.unwrap_or((Reason::Search, Vec::new()))
    }

    /// The outcome of the `board` at `index`, or what its search needs to go on.
    pub fn get(&self, index: usize, board: BoardRef, edge: EdgeRule) -> Resumable<Outcome> {
        let (summary, (start, moves)) = (&self[index], self.game(index));
        let game = Solution::new(start, moves.into());
        let mut spent = Spent { elapsed: summary.elapsed(), nodes: summary.nodes, best: None };
        if summary.status == Status::Solved {
            return Ok(Outcome::new(Conclusion::Solved(game), spent, board.blocks, None));
        }
        if summary.status == Status::Unsolvable {
            spent.best = Some((summary.left, game));
            let whole = Some((&board.to_board(), edge));
            return Ok(Outcome::new(Conclusion::Unsolvable, spent, board.blocks, whole));
        }
        spent.best = (!moves.is_empty()).then_some((summary.left, game));
        if summary.is_out_of_nodes {
            // The analysis would take far longer than a limit that the lanes can reach allows for.
            let is_lost = board.piles.len() > 1 && !lone_piles(board).is_empty();
            let conclusion = if is_lost { Conclusion::Unsolvable } else { Limit::Nodes.into() };
            return Ok(Outcome::new(
                conclusion,
                spent,
                board.blocks,
                Some((&board.to_board(), edge)),
            ));
        }
        let openings = self.openings.get(&index).cloned();
        Err(Box::new(Suspended { spent, openings, ..Suspended::default() }))
    }
}

impl Index<usize> for Outcomes {
    type Output = Summary;

    #[inline]
    fn index(&self, index: usize) -> &Summary {
        &self.summaries[index]
    }
}

impl IndexMut<usize> for Outcomes {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut Summary {
        &mut self.summaries[index]
    }
}
