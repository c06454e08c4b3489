//! A stretch of the exact search, which ends at an answer or when its fuel is used up.

use fearless_simd::Level;

use super::lane::Waypoint;
use super::shoal::{self, Root};
use crate::position::{Arrival, Flow, Moves, Position, Visitor, Word};
use crate::puzzle::Direction;

/// The deepest that one walk recurses. The path above it lives on the heap.
const MAX_RECURSION: u64 = 256;

pub struct Dive {
    /// The nodes that it may still visit.
    pub fuel: u64,
    pub fewest_left: usize,
    /// The path on which it stopped, deepest first.
    pub trail: Vec<Waypoint>,
    /// Decided once for a board: on a large one, the endings are too short to repay a shoal.
    in_shoals: bool,
}

impl Dive {
    /// For a board of this size. Has no fuel yet.
    pub fn new(width: usize, height: usize, blocks: usize) -> Self {
        let in_shoals = shoal::suits(width, height, blocks);
        Self { fuel: 0, fewest_left: blocks, trail: Vec::with_capacity(blocks), in_shoals }
    }

    /// Gives it up to `nodes` of fuel for a walk from `position`, and returns how many.
    pub fn refuel<W: Word>(&mut self, position: &Position<W>, nodes: u64) -> u64 {
        // Every move takes a block and a node, so either bounds the recursion.
        let deep = position.blocks() as u64 > MAX_RECURSION;
        self.fuel = if deep { nodes.min(MAX_RECURSION) } else { nodes };
        self.fuel
    }

    /// Searches all that follows from `moves`, as [`Position::walk`] does. It needs some fuel.
    pub fn walk<W: Word>(&mut self, position: &mut Position<W>, moves: Moves) -> Option<Moves> {
        if self.in_shoals {
            Root::new(position, moves).walk(Level::new(), self).map(|(_, untried)| untried)
        } else {
            position.walk(moves, self, ())
        }
    }

    /// The moves to where it stopped.
    pub fn moves(&self) -> impl Iterator<Item = Direction> {
        self.trail.iter().rev().map(|waypoint| waypoint.arrival)
    }
}

impl Visitor for Dive {
    type Heirloom = ();

    #[inline(always)]
    fn visit(&mut self, (): (), arrival: Arrival) -> Flow<()> {
        self.fuel -= 1;
        if arrival.blocks < self.fewest_left {
            self.fewest_left = arrival.blocks;
            if arrival.blocks == 0 {
                return Flow::Stop;
            }
        }
        if self.fuel == 0 { Flow::Stop } else { Flow::Enter(()) }
    }

    #[cold]
    fn unwind(&mut self, arrival: Direction, untried: Moves) {
        self.trail.push(Waypoint { arrival, untried });
    }
}
