//! What a bounded DFS may spend, and what it leaves behind.

use crate::position::Moves;
use crate::puzzle::Direction;

pub struct Trace {
    /// The nodes that it may still visit.
    pub nodes_left: u64,
    pub fewest_left: usize,
    /// The moves to the position with the fewest blocks, from where the walk that found it began.
    pub best: Vec<Direction>,
    /// The path on which its nodes ran out, deepest first: each move, and those untried after it.
    pub path: Vec<(Direction, Moves)>,
}

impl Trace {
    /// It will note only positions with fewer than `fewest_left` blocks.
    pub fn new(nodes_left: u64, fewest_left: usize) -> Self {
        Self { nodes_left, fewest_left, best: Vec::with_capacity(fewest_left), path: Vec::new() }
    }

    pub fn is_won(&self) -> bool {
        self.fewest_left == 0
    }
}
