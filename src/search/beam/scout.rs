//! Finds the children of a leaf: the positions a few moves on that can still move.
//!
//! A move costs a small fraction of an evaluation, so the beam takes several in one stride.

use super::tree::{Leaf, SEGMENT};
use crate::position::{Arrival, Flow, Position, Visitor, Word};
use crate::search::eval::network::SCORE_ONE;

/// The most blocks that a game may leave and still be worth learning from.
const NEAR: usize = 40;
/// What a block that is left weighs against the bounties that a game has collected.
const PER_BLOCK_LEFT: i32 = 2 * SCORE_ONE;

/// A game that ends with blocks left.
#[derive(Clone, Copy)]
pub struct Miss {
    /// Lower is better.
    pub shortfall: i32,
    pub leaf: Leaf,
    pub depth: usize,
}

/// The children of a run of leaves.
#[derive(Default)]
pub struct Brood {
    pub children: Vec<Leaf>,
    /// The most children that it may hold.
    room: usize,
    /// The nodes that it may still visit, and how many it could at first.
    fuel: u64,
    allowance: u64,
    /// Whether room or fuel ran out, so that children may be missing.
    pub cut_short: bool,
    pub best_score: i32,
    pub fewest_left: usize,
    /// The first empty board, and its number of moves after the opening.
    pub winner: Option<(Leaf, usize)>,
    /// The best of the lost games.
    pub miss: Option<Miss>,
}

impl Brood {
    pub fn reset(&mut self, room: usize, fuel: u64) {
        let mut children = std::mem::take(&mut self.children);
        children.clear();
        children.reserve_exact(room);
        let (best_score, fewest_left) = (i32::MIN, usize::MAX);
        *self = Self {
            children,
            room,
            fuel,
            allowance: fuel,
            best_score,
            fewest_left,
            ..Self::default()
        };
    }

    pub fn nodes(&self) -> u64 {
        self.allowance - self.fuel
    }

    /// Adds the positions at depth `goal` below `parent`, which is `position` and at `depth`.
    ///
    /// The parent has `earned` so much in bounties. It counts as a node, since walking to it is
    /// work. Returns whether there is more to do.
    pub fn gather<W: Word>(
        &mut self,
        position: &mut Position<W>,
        parent: &Leaf,
        depth: usize,
        goal: usize,
        earned: i32,
    ) -> bool {
        let mut scout = Scout { brood: self, parent, goal, earned };
        let moves = position.moves();
        match scout.reach((parent.moves, depth), position.blocks(), moves != 0) {
            Flow::Enter(path) => position.walk(moves, &mut scout, path).is_none(),
            Flow::Skip => true,
            Flow::Stop => false,
        }
    }
}

struct Scout<'a> {
    brood: &'a mut Brood,
    parent: &'a Leaf,
    goal: usize,
    earned: i32,
}

/// The moves of the last segment, and the depth.
type Path = (u64, usize);

impl Scout<'_> {
    #[inline(always)]
    fn reach(&mut self, path @ (moves, depth): Path, blocks: usize, can_move: bool) -> Flow<Path> {
        let brood = &mut *self.brood;
        if brood.fuel == 0 {
            brood.cut_short = true;
            return Flow::Stop;
        }
        brood.fuel -= 1;
        if blocks < brood.fewest_left {
            brood.fewest_left = blocks;
            if blocks == 0 {
                brood.winner = Some((Leaf { moves, ..*self.parent }, depth));
                return Flow::Stop;
            }
        }
        if blocks <= NEAR && !can_move {
            self.note_miss(path, blocks);
        }
        if depth < self.goal {
            Flow::Enter(path)
        } else if can_move {
            self.keep(moves)
        } else {
            // This is no drop: with blocks left and no move, the game is lost.
            Flow::Skip
        }
    }

    #[inline(never)]
    fn note_miss(&mut self, (moves, depth): Path, blocks: usize) {
        let shortfall = blocks as i32 * PER_BLOCK_LEFT - self.earned;
        if self.brood.miss.is_none_or(|best| shortfall < best.shortfall) {
            self.brood.miss = Some(Miss { shortfall, leaf: Leaf { moves, ..*self.parent }, depth });
        }
    }

    #[inline(never)]
    fn keep(&mut self, moves: u64) -> Flow<Path> {
        if self.brood.children.len() == self.brood.room {
            self.brood.cut_short = true;
            return Flow::Stop;
        }
        self.brood.children.push(Leaf { moves, ..*self.parent });
        Flow::Skip
    }
}

impl Visitor for Scout<'_> {
    type Heirloom = Path;

    #[inline(always)]
    fn visit(&mut self, (moves, depth): Path, arrival: Arrival) -> Flow<Path> {
        let moves = moves | (arrival.direction as u64) << (depth % SEGMENT * 2);
        self.reach((moves, depth + 1), arrival.blocks, arrival.moves != 0)
    }
}
