//! How wide a beam can afford to be.

use std::time::Duration;

use crate::position::Word;
use crate::search::task::Task;

/// What the latest layers have cost, as sums in which each layer counts a tenth less than the next.
#[derive(Clone, Copy, Default)]
pub struct CostModel {
    /// The moves of each leaf, times the leaves.
    leaf_moves: u64,
    nanoseconds: u64,
    nodes: u64,
}

impl CostModel {
    pub fn record(&mut self, leaf_moves: usize, time: Duration, nodes: u64) {
        self.leaf_moves = self.leaf_moves * 9 / 10 + leaf_moves as u64;
        self.nanoseconds = self.nanoseconds * 9 / 10 + time.as_nanos() as u64;
        self.nodes = self.nodes * 9 / 10 + nodes;
    }

    /// The widest beam that makes the moves `ahead` within the limits. The clock has no say in a
    /// deterministic search.
    pub fn affordable_width<W: Word>(&self, task: &Task<W>, ahead: f64) -> usize {
        if self.leaf_moves == 0 {
            return usize::MAX;
        }
        let time_left = task.budget.time_to_use().filter(|_| !task.deterministic);
        let time_left = time_left.map_or(f64::INFINITY, |left| left.as_nanos() as f64);
        let by_time = time_left / self.nanoseconds as f64;
        let by_nodes = task.budget.nodes_left() as f64 / self.nodes as f64;
        let leaf_moves = by_time.min(by_nodes) * self.leaf_moves as f64 * task.params.time_margin;
        ((leaf_moves / ahead) as usize).max(1)
    }
}
