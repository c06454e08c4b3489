//! Lets a narrow beam play freely, and learns by a soft Bellman backup: each position's share of
//! its layer moves towards the share that its descendants have some moves later.

use std::collections::VecDeque;

use fearless_simd::Simd;

use super::game::{Node, Player, Weights, shares};

const WIDTH: usize = 24;
/// The moves from a position to the descendants that it learns from. More add noise, fewer bias.
const HORIZON: usize = 5;
/// The noise in the scores by which survivors are chosen. With more, play is unlike a wide beam's.
const TEMPERATURE: f32 = 0.25;
/// The share of games that start part of the way along the answer, since free play seldom wins.
const LATE_START: f64 = 0.3;

#[derive(Default)]
pub struct Backup {
    /// The layers that have not been learned from, oldest first.
    layers: VecDeque<Vec<Node>>,
}

impl Backup {
    /// Plays a move, and adds the gradient of the layer that leaves the horizon.
    #[inline(always)]
    pub fn step(&mut self, simd: impl Simd, player: &mut Player, weights: &Weights) {
        let Some(newest) = self.layers.back() else {
            let (start, answer) = player.draw();
            let skipped =
                if player.rng.chance(LATE_START) { player.rng.below(answer.len()) } else { 0 };
            return self.layers.push_back(vec![start.after(&answer[..skipped])]);
        };
        let children = player.expand(simd, newest, &weights.network);
        let is_over = children.is_empty();
        self.layers.extend((!is_over).then_some(children));
        // When the game is over, all layers learn from its last.
        while self.layers.len() > if is_over { 1 } else { HORIZON } {
            let mut targets = shares(&self.layers[self.layers.len() - 1]);
            for depth in (1..self.layers.len()).rev() {
                let mut sums = vec![0.0; self.layers[depth - 1].len()];
                self.layers[depth]
                    .iter()
                    .zip(targets)
                    .for_each(|(node, share)| sums[node.origin.0] += share);
                targets = sums;
            }
            player.teach(&self.layers[0], &targets, weights);
            self.layers.pop_front();
        }
        if let Some(newest) = self.layers.pop_back().filter(|_| !is_over) {
            self.layers.push_back(survivors(newest, player));
        }
    }
}

/// Priority sampling. A survivor that was lucky stands for others like it, so its score is raised.
fn survivors(layer: Vec<Node>, player: &mut Player) -> Vec<Node> {
    let mut noise = || -TEMPERATURE * (player.rng.unit() as f32 + 1e-9).ln();
    let mut ranked: Vec<_> = layer.into_iter().map(|node| (node.score + noise(), node)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let threshold = ranked.get(WIDTH).map_or(f32::MIN, |first_dropped| first_dropped.0);
    let raise = |(_, mut node): (f32, Node)| {
        let luck = (threshold - node.score).max(0.0);
        (node.score, node.offset) = (node.score + luck, node.offset + luck);
        node
    };
    ranked.into_iter().take(WIDTH).map(raise).collect()
}
