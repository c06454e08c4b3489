use super::lane::Waypoint;
use crate::position::{Arrival, Flow, Moves, Visitor};
use crate::puzzle::Direction;

/// Walks until the board is empty or the fuel, which must not start at zero, is used up.
pub struct Dive {
    pub fuel: u64,
    pub fewest_left: usize,
    /// The path on which it stopped, deepest first.
    pub trail: Vec<Waypoint>,
}

impl Dive {
    /// Has no fuel yet.
    pub fn new(blocks: usize) -> Self {
        Self { fuel: 0, fewest_left: blocks, trail: Vec::with_capacity(blocks) }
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
