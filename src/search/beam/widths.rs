//! How wide a beam is at each stage of the game.

use crate::position::Word;
use crate::search::eval::aim::Aim;
use crate::search::task::Task;

/// The share of the full width that a layer gets, by its *stage*: the moves that a planted answer
/// has left, or else the piles. Blocks would be a poor clock, as one move can push dozens off the grid.
///
/// A crowded board has many answers and forgives a narrow beam, and so do the last few moves.
/// Width pays in between, at up to one pile for each line.
pub struct WidthSchedule {
    is_planted: bool,
    shares: Vec<f32>,
    /// For each stage, the moves that a beam of width 1 makes from there on, times their shares.
    ahead: Vec<f32>,
}

/// The moves that a game spends at each stage, as the passes so far have found.
#[derive(Clone, Default)]
pub struct Pace(Vec<f32>);

impl WidthSchedule {
    pub fn new<W: Word>(Task { root, params, .. }: &Task<W>, aim: Aim, pace: &Pace) -> Self {
        let (blocks, piles) = (root.blocks(), root.piles().count());
        let is_planted = aim != Aim::Any;
        let (stages, ending) = match is_planted {
            true => (blocks, params.planted_ending),
            false => (piles + 1, params.any_ending),
        };
        let share = |stage: usize| {
            let piles_per_line = ((stage + 1) * piles) as f32 / (stages * root.lines()) as f32;
            let rising = piles_per_line / ending;
            let falling = 1.0 / piles_per_line;
            rising.min(falling * falling).min(1.0)
        };
        let shares: Vec<f32> = (0..stages).map(share).collect();
        let mut sum = 0.0;
        let add = |(stage, share): (usize, &f32)| {
            sum += share * pace.0.get(stage).copied().unwrap_or(blocks as f32 / stages as f32);
            sum
        };
        Self { is_planted, ahead: shares.iter().enumerate().map(add).collect(), shares }
    }

    pub fn stage(&self, moves_left: usize, piles: usize) -> usize {
        if self.is_planted { moves_left } else { piles }
    }

    pub fn share(&self, stage: usize) -> f64 {
        self.shares[stage].into()
    }

    /// The moves, of one leaf each, that a beam of width 1 has ahead of it.
    pub fn ahead(&self, stage: usize) -> f64 {
        self.ahead[stage].into()
    }

    pub fn total(&self) -> f64 {
        self.ahead(self.ahead.len() - 1)
    }

    pub fn stages(&self) -> usize {
        self.shares.len()
    }
}

impl Pace {
    /// Takes in the `moves` that a pass has made at each stage. A wider pass may get further, so
    /// every stage is taken to last at least a move.
    pub fn learn(&mut self, moves: &[u32]) {
        let mean = |(stage, &moves): (usize, &u32)| {
            let moves = moves.max(1) as f32;
            self.0.get(stage).map_or(moves, |earlier| (earlier + moves) / 2.0)
        };
        self.0 = moves.iter().enumerate().map(mean).collect();
    }
}
