//! The outcomes of a batch of boards, in flat lists.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut, Range};
use std::time::Duration;

use crate::position::Opening;
use crate::puzzle::{BoardRef, Boards, Cell, Direction, EdgeRule, Solution};
use crate::search::analysis::{Reason, explain, lone_piles};
use crate::search::budget::Spent;
use crate::search::status::Status;

/// A search of so many nodes takes about ten times as long as the analysis.
const NODES_FOR_ANALYSIS: u64 = 1 << 18;

/// What is known of each board of a batch.
#[derive(Default)]
pub struct Outcomes {
    summaries: Vec<Summary>,
    /// Each board has room for as many moves as it has blocks. Its game stands at the end of that.
    pub(super) moves: Vec<Direction>,
    /// For an open board that has been searched: its openings that are not proved lost.
    openings: BTreeMap<usize, Vec<Opening>>,
}

/// Shows that the lanes have searched every opening of a board in full, without a win.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exhausted(pub(super) ());

/// How a board's sweeps have ended.
#[derive(Clone, Copy, PartialEq)]
pub enum Swept {
    /// Its search goes on with the other techniques.
    Open,
    Solved,
    Proved(Exhausted),
    OutOfNodes,
}

#[derive(Clone)]
pub struct Summary {
    pub(super) swept: Swept,
    pub nodes: u64,
    /// The part of those that attempts without a bound have visited.
    pub(super) exact_nodes: u64,
    pub nanos: u64,
    /// The fewest blocks that a game has left.
    pub left: usize,
    /// The best game that has been traced, as a start and places among the moves.
    pub(super) start: Cell,
    pub(super) moves: Range<usize>,
}

impl Summary {
    #[inline]
    pub fn swept(&self) -> Swept {
        self.swept
    }

    #[inline]
    pub fn status(&self) -> Status {
        match self.swept {
            Swept::Solved => Status::Solved,
            Swept::Proved(_) => Status::Unsolvable,
            Swept::Open | Swept::OutOfNodes => Status::Unknown,
        }
    }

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
            let swept = if board.blocks == 0 { Swept::Solved } else { Swept::Open };
            end += board.blocks;
            let (left, start) = (board.blocks, Cell::new(0, 0));
            Summary { swept, nodes: 0, exact_nodes: 0, nanos: 0, left, start, moves: end..end }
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
            NODES_FOR_ANALYSIS.. => explain(&board.to_board(), edge),
            _ => Some((Reason::Stranded, lone_piles(board))).filter(|(_, cells)| !cells.is_empty()),
        };
        refutation.unwrap_or((Reason::Search, Vec::new()))
    }

    /// A copy of a board's [`game`](Self::game).
    pub fn solution(&self, index: usize) -> Solution {
        let (start, moves) = self.game(index);
        Solution::new(start, moves.into())
    }

    /// What the sweeps have spent on a board, and their best game unless that is its answer.
    pub fn spent(&self, index: usize) -> Spent {
        let summary @ &Summary { nodes, exact_nodes, left, .. } = &self[index];
        let has_best = match summary.swept {
            Swept::Solved => false,
            Swept::Proved(_) => true,
            Swept::Open | Swept::OutOfNodes => !summary.moves.is_empty(),
        };
        let best = has_best.then(|| (left, self.solution(index)));
        Spent { elapsed: summary.elapsed(), nodes, exact_nodes, best }
    }

    /// The openings of an open board that are not proved lost, if the lanes have searched it.
    pub fn openings(&self, index: usize) -> Option<Vec<Opening>> {
        self.openings.get(&index).cloned()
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
