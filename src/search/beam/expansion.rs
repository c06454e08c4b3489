//! Finds the children of a leaf: the positions a few moves on that can still move.
//!
//! A move costs a small fraction of an evaluation, so the beam takes several in one stride.

use super::paths::{Leaf, SEGMENT, Segment};
use super::sorted::Sorted;
use crate::position::{Arrival, Flow, Position, Visitor, Word};
use crate::search::params::Params;

/// A path of the beam, and the blocks that it leaves.
#[derive(Clone, Copy)]
pub struct Game {
    pub last: Segment,
    /// The moves after the opening.
    pub depth: usize,
    pub left: usize,
    /// For the piles left, less the history bonuses earned.
    pub penalty: i32,
}

/// The children of a chunk of leaves.
#[derive(Default)]
pub struct Candidates {
    /// The leaves whose children are all here.
    pub parents: usize,
    pub children: Vec<Leaf>,
    /// Their indices, by the selector's shards.
    pub by_shard: Sorted<u16>,
    most_children: usize,
    pub nodes: u64,
    most_nodes: u64,
    /// Whether one of those limits was reached, so that children may be missing.
    pub cut_short: bool,
    pub best_score: i32,
    /// The first game with the fewest blocks left.
    pub best: Option<Game>,
    /// The lost game with the least penalty.
    pub incumbent: Option<Game>,
}

impl Candidates {
    pub fn reset(&mut self, most_children: usize, most_nodes: u64) {
        let Self { mut children, by_shard, .. } = std::mem::take(self);
        children.clear();
        children.reserve_exact(most_children);
        let best_score = i32::MIN;
        *self =
            Self { children, by_shard, most_children, most_nodes, best_score, ..Self::default() };
    }
}

/// The walk from one parent to its children.
pub struct Expansion<'a> {
    pub candidates: &'a mut Candidates,
    pub parent: &'a Leaf,
    /// The depth of the children.
    pub goal: usize,
    /// The parent's history bonuses.
    pub earned: i32,
    pub params: &'a Params,
}

/// The way to a position of the walk, and its piles.
#[derive(Clone, Copy)]
pub struct Path {
    /// Those of the last segment.
    moves: u64,
    depth: usize,
    piles: u16,
}

impl Expansion<'_> {
    /// Adds the children of the parent, which is `position` and at `depth`. Returns whether there
    /// is more to do. The parent counts as a node, since walking to it is work.
    pub fn run<W: Word>(mut self, position: &mut Position<W>, depth: usize) -> bool {
        let moves = position.moves();
        let path = Path { moves: self.parent.moves, depth, piles: self.parent.piles };
        match self.reach(path, position.blocks(), moves != 0) {
            Flow::Enter(path) => position.walk(moves, &mut self, path).is_none(),
            Flow::Skip => true,
            Flow::Stop => false,
        }
    }

    #[inline(always)]
    fn reach(&mut self, path: Path, blocks: usize, can_move: bool) -> Flow<Path> {
        if self.candidates.nodes == self.candidates.most_nodes {
            self.candidates.cut_short = true;
            return Flow::Stop;
        }
        self.candidates.nodes += 1;
        if self.candidates.best.is_none_or(|best| blocks < best.left) {
            self.candidates.best = Some(self.game(path, blocks));
            if blocks == 0 {
                return Flow::Stop;
            }
        }
        if path.piles <= self.params.incumbent_piles && !can_move {
            self.note_loss(path, blocks);
        }
        if path.depth < self.goal {
            Flow::Enter(path)
        } else if can_move {
            self.keep(path.moves)
        } else {
            // This drops nothing that a proof needs: with blocks left and no move, the game is lost.
            Flow::Skip
        }
    }

    fn game(&self, Path { moves, depth, piles }: Path, left: usize) -> Game {
        let penalty = i32::from(piles) * self.params.pile_penalty - self.earned;
        Game { last: Segment { moves, before: self.parent.before }, depth, left, penalty }
    }

    #[inline(never)]
    fn note_loss(&mut self, path: Path, blocks: usize) {
        let game = self.game(path, blocks);
        if self.candidates.incumbent.is_none_or(|best| game.penalty < best.penalty) {
            self.candidates.incumbent = Some(game);
        }
    }

    #[inline(never)]
    fn keep(&mut self, moves: u64) -> Flow<Path> {
        if self.candidates.children.len() == self.candidates.most_children {
            self.candidates.cut_short = true;
            return Flow::Stop;
        }
        self.candidates.children.push(Leaf { moves, ..*self.parent });
        Flow::Skip
    }
}

impl Visitor for Expansion<'_> {
    type ParentState = Path;

    #[inline(always)]
    fn visit(&mut self, parent: Path, arrival: Arrival) -> Flow<Path> {
        let path = Path {
            moves: parent.moves | (arrival.direction as u64) << (parent.depth % SEGMENT * 2),
            depth: parent.depth + 1,
            piles: parent.piles - u16::from(arrival.has_fewer_piles),
        };
        self.reach(path, arrival.blocks, arrival.moves != 0)
    }
}
