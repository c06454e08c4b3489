//! How wide a beam is at each point of the game, and how wide it can afford to be.

use std::time::Duration;

use crate::position::{Position, Word};
use crate::search::solver::Task;

/// The piles for each line below which the game is nearly over.
const ENDING: f64 = 0.3;

/// The share of the full width that a layer gets, by the blocks that it has left.
///
/// A crowded board has many answers and forgives a narrow beam, and so do the last few moves.
/// Width pays in between, at up to one pile for each line.
pub struct Taper {
    /// The sum of the shares up to each number of blocks left.
    sums: Vec<f64>,
}

impl Taper {
    pub fn new<W: Word>(root: &Position<W>) -> Self {
        let blocks = root.blocks();
        let piles_per_block = root.piles().count() as f64 / blocks as f64;
        let share = |left: usize| {
            let piles_per_line = (left + 1) as f64 * piles_per_block / root.lines() as f64;
            let (rising, falling) = (piles_per_line / ENDING, 1.0 / piles_per_line);
            rising.min(falling * falling).min(1.0)
        };
        let add = |sum: &mut f64, left| {
            *sum += share(left);
            Some(*sum)
        };
        Self { sums: std::iter::once(0.0).chain((0..blocks).scan(0.0, add)).collect() }
    }

    pub fn share(&self, left: usize) -> f64 {
        self.sums[left + 1] - self.sums[left]
    }

    /// The moves, of one leaf each, that a beam of width 1 has ahead of it.
    pub fn ahead(&self, left: usize) -> f64 {
        self.sums[left + 1]
    }

    pub fn total(&self) -> f64 {
        self.sums[self.sums.len() - 1]
    }
}

/// What the latest layers have cost.
#[derive(Clone, Copy, Default)]
pub struct Pace {
    leaf_moves: f64,
    seconds: f64,
    nodes: f64,
}

impl Pace {
    pub fn record(&mut self, leaf_moves: usize, time: Duration, nodes: u64) {
        const MEMORY: f64 = 0.9;
        self.leaf_moves = self.leaf_moves * MEMORY + leaf_moves as f64;
        self.seconds = self.seconds * MEMORY + time.as_secs_f64();
        self.nodes = self.nodes * MEMORY + nodes as f64;
    }

    /// The widest beam that gets through `ahead` within the limits. The clock has no say in a
    /// deterministic search.
    pub fn affordable_width<W: Word>(&self, task: &Task<W>, ahead: f64) -> usize {
        const MARGIN: f64 = 0.95;
        if self.leaf_moves == 0.0 {
            return usize::MAX;
        }
        let time_left = task.budget.time_left().filter(|_| !task.deterministic);
        let by_time = time_left.map_or(f64::INFINITY, |left| left.as_secs_f64() / self.seconds);
        let by_nodes = task.budget.nodes_left() as f64 / self.nodes;
        ((by_time.min(by_nodes) * self.leaf_moves * MARGIN / ahead) as usize).max(1)
    }
}
