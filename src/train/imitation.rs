//! Follows planted answers with a narrow beam, and learns to rank the planted position first.

use fearless_simd::Simd;

use super::game::{Node, Player, Weights};
use crate::puzzle::Direction;

const WIDTH: usize = 12;
/// How often the beam starts again from the planted position although that is still in it.
const RESTART: f64 = 0.03;

#[derive(Default)]
pub struct Imitation {
    /// The planted position comes first.
    beam: Vec<Node>,
    /// The planted moves still to play, last first.
    planted: Vec<Direction>,
}

impl Imitation {
    /// Plays a move, and adds its gradient.
    #[inline(always)]
    pub fn step(&mut self, simd: impl Simd, player: &mut Player, weights: &Weights) {
        // The last few moves need no guidance.
        while self.planted.len() < 5 {
            let (start, answer) = player.draw();
            self.beam = vec![start];
            self.planted = answer.into_iter().rev().collect();
        }
        let planted = (0, self.planted.pop().expect("moves are left"));
        let mut layer = player.expand(simd, &self.beam, &weights.network);
        layer.sort_by(|a, b| b.score.total_cmp(&a.score));
        let rank = layer.iter().position(|node| node.origin == planted).expect("it can move on");
        layer[..=rank].rotate_right(1);

        let targets: Vec<f32> = (0..layer.len()).map(|index| f32::from(index == 0)).collect();
        player.teach(&layer, &targets, weights);
        layer.truncate(if rank >= WIDTH || player.rng.chance(RESTART) { 1 } else { WIDTH });
        self.beam = layer;
    }
}
