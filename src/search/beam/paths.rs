//! The paths of a beam, stored without positions.

use crate::position::{Opening, Word};
use crate::puzzle::{Direction, Solution};
use crate::search::task::Task;

/// The moves that one `u64` holds, at two bits each, first move lowest.
pub const SEGMENT: usize = 32;

/// Up to [`SEGMENT`] moves, and what came before them.
#[derive(Clone, Copy, PartialEq)]
pub struct Segment {
    pub moves: u64,
    /// An index into [`PathArena`]; in a path's first segment, the index of its opening.
    pub before: u32,
}

impl Segment {
    #[inline(always)]
    pub fn direction(self, depth: usize) -> Direction {
        Direction::from_bits((self.moves >> (depth % SEGMENT * 2)) as usize)
    }

    pub fn directions(self, count: usize) -> impl Iterator<Item = Direction> {
        (0..count).map(move |depth| self.direction(depth))
    }
}

/// A position in the beam. A layer keeps its leaves in depth-first order, so neighbours share
/// most of their path.
#[derive(Clone, Copy, Default)]
pub struct Leaf {
    pub moves: u64,
    pub before: u32,
    pub score: i32,
    /// A hash of the position.
    pub identity: u32,
    /// A hash of the pusher's cell and the last two moves.
    pub group: u16,
    pub piles: u16,
}

impl Leaf {
    /// The positions after each opening. Until they are scored, they have the root's piles.
    pub fn openings<W: Word>(task: &Task<W>) -> impl Iterator<Item = Self> {
        let piles = task.root.piles().count() as u16;
        (0..task.openings.len() as u32).map(move |before| Self { before, piles, ..Self::default() })
    }

    #[inline(always)]
    pub fn segment(&self) -> Segment {
        Segment { moves: self.moves, before: self.before }
    }
}

/// The full segments of all paths.
#[derive(Default)]
pub struct PathArena(pub Vec<Segment>);

impl PathArena {
    /// How many more segments fit the memory that it was given.
    pub fn room(&self) -> usize {
        self.0.capacity() - self.0.len()
    }

    /// Moves each leaf's full segment here, to make room for more moves.
    pub fn absorb(&mut self, leaves: &mut [Leaf]) {
        for leaf in leaves {
            let index = self.0.len() as u32;
            self.0.push(leaf.segment());
            (leaf.moves, leaf.before) = (0, index);
        }
    }

    /// The answer that ends with `last`, `depth` moves after its opening.
    pub fn solution(&self, last: Segment, depth: usize, openings: &[Opening]) -> Solution {
        let mut segments = vec![last];
        for _ in 1..depth.div_ceil(SEGMENT) {
            segments.push(self.0[segments[segments.len() - 1].before as usize]);
        }
        segments.reverse();
        let moves = (0..depth).map(|at| segments[at / SEGMENT].direction(at));
        openings[segments[0].before as usize].solution(moves)
    }
}
