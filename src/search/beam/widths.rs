//! How wide a beam is at each point of the game.

use crate::position::Word;
use crate::search::eval::aim::Aim;
use crate::search::task::Task;

/// The share of the full width that a layer gets, by the blocks that it has left.
///
/// A crowded board has many answers and forgives a narrow beam, and so do the last few moves.
/// Width pays in between, at up to one pile for each line.
pub struct WidthSchedule {
    /// The sum of the shares up to each number of blocks left.
    sums: Vec<f64>,
}

impl WidthSchedule {
    pub fn new<W: Word>(Task { root, params, .. }: &Task<W>, aim: Aim) -> Self {
        let ending = if aim == Aim::Any { params.any_ending } else { params.planted_ending };
        let blocks = root.blocks();
        let piles_per_block = root.piles().count() as f64 / blocks as f64;
        let share = |left: usize| {
            let piles_per_line = (left + 1) as f64 * piles_per_block / root.lines() as f64;
            let rising = piles_per_line / ending;
            let falling = 1.0 / piles_per_line;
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
