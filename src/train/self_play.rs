//! Learns from the network's own games, so it needs no planted answer.
//!
//! A position's *value* is the logarithm of a sum over all the games that follow from it. A won game
//! counts as 1, and a lost one for less with each pile that it leaves. A narrow beam plays a whole
//! game. Then values are backed up through the tree that it saw, and become the network's targets.

use std::ops::Range;

use fearless_simd::Simd;

use super::model::{Gradient, Weights};
use super::samples;
use crate::generate::Rng;
use crate::position::{Position, Undo, directions};
use crate::puzzle::{Cell, Direction, EdgeRule};
use crate::search::eval::Evaluator;
use crate::search::eval::fixed_point::SCORE_ONE;

/// A shard plays games until it has scored so many positions for an update.
const POSITIONS_PER_UPDATE: usize = 4000;
/// More games teach more than wider beams do.
const WIDTHS: (usize, usize) = (3, 6);
/// The scale of the noise in the scores by which a beam chooses, so that it tries other moves too.
const NOISE: f32 = 0.3;
/// How much of a position's value comes from its children. The rest is the network's own.
const LAMBDA: f32 = 0.8;
/// The share of the layers that are learned from. A layer is much like the next.
const TAUGHT: f64 = 0.2;

/// What losing costs, and each pile that is left. Without a cost for the hits that it still needs,
/// a tall one is abandoned in the middle.
const LOSS_COST: f32 = 6.0;
const PILE_COST: f32 = 3.5;
const HIT_COST: f32 = 1.5;
const MOST_HITS: usize = 5;

/// How much more a score that is too low counts than one that is too high, and how much the error
/// counts that a whole layer has in common. Together they keep the values from drifting: training
/// collapses with a skew of 0.1 or 0.7, or if the common error counts only 0.03.
const SKEW: f32 = 0.3;
const COMMON_WEIGHT: f32 = 0.11;

/// The value of a sum over no games.
const NOTHING: f32 = f32::NEG_INFINITY;

/// A position that the beam has scored. It has a move.
#[derive(Clone, Copy)]
struct Node {
    parent: usize,
    /// The move from there.
    direction: Direction,
    depth: usize,
    /// Of the piles, and with the pusher it tells duplicates.
    hash: u32,
    pusher: Cell,
    /// The network's value.
    score: f32,
    /// The value of its children that are won or can move, and that of those that are lost.
    alive: f32,
    lost: f32,
}

struct Game<'a> {
    position: Position<u64>,
    evaluator: Evaluator<'a, u64>,
    /// The start comes first, and parents before their children.
    nodes: Vec<Node>,
    /// The nodes after the start that lead to `position`.
    path: Vec<(usize, Undo)>,
    /// The nodes that the beam has kept, and which of those make each layer.
    kept: Vec<usize>,
    layers: Vec<Range<usize>>,
}

/// Plays the games of one update, and adds their gradient.
#[inline(always)]
pub fn play(simd: impl Simd, rng: &mut Rng, weights: &Weights, gradient: &mut Gradient) {
    let mut scored = 0;
    while scored < POSITIONS_PER_UPDATE {
        let mut game = Game::new(samples::any_start(rng), weights);
        let width = rng.between(WIDTHS.0, WIDTHS.1);
        game.play(simd, width, rng);
        game.back_up();
        game.teach(rng, weights, gradient);
        scored += game.nodes.len();
    }
}

impl<'a> Game<'a> {
    fn new(position: Position<u64>, weights: &'a Weights) -> Self {
        let start = Node {
            parent: 0,
            direction: Direction::Up,
            depth: 0,
            hash: 0,
            pusher: position.pusher(),
            score: 0.0,
            alive: NOTHING,
            lost: NOTHING,
        };
        Self {
            evaluator: Evaluator::new(&weights.network, &position),
            position,
            nodes: vec![start],
            path: Vec::new(),
            kept: vec![0],
            layers: Vec::new(),
        }
    }

    /// Plays layer after layer, until no position has a move.
    #[inline(always)]
    fn play(&mut self, simd: impl Simd, width: usize, rng: &mut Rng) {
        let mut layer = 0..1;
        while !layer.is_empty() {
            let first_child = self.nodes.len();
            for at in layer {
                self.expand(simd, self.kept[at]);
            }
            layer = self.keep_best(first_child, width, rng);
            self.layers.push(layer.clone());
        }
        self.layers.pop();
    }

    #[inline(always)]
    fn expand(&mut self, simd: impl Simd, parent: usize) {
        self.go_to(parent);
        for direction in directions(self.position.moves()) {
            let Some(undo) = self.position.apply(direction) else { continue };
            let node = &mut self.nodes[parent];
            if self.position.blocks() == 0 {
                node.alive = log_sum(node.alive, 0.0);
            } else if self.position.next_moves().next().is_none() {
                node.lost = log_sum(node.lost, value_of_loss(&self.position));
            } else {
                self.evaluator.touch_move(&undo);
                let score = self.evaluator.score(simd, &self.position, self.position.blocks());
                self.evaluator.touch_move(&undo);
                let child = Node {
                    parent,
                    direction,
                    depth: node.depth + 1,
                    hash: node.hash.wrapping_add(undo.hash_change()),
                    pusher: self.position.pusher(),
                    score: score as f32 / SCORE_ONE as f32,
                    alive: NOTHING,
                    lost: NOTHING,
                };
                self.nodes.push(child);
            }
            self.position.undo(&undo);
        }
    }

    /// Makes a layer of the best distinct nodes from `first` on.
    fn keep_best(&mut self, first: usize, width: usize, rng: &mut Rng) -> Range<usize> {
        let mut noise = || -NOISE * (-(rng.unit() as f32).clamp(1e-9, 0.999_999).ln()).ln();
        let mut ranked: Vec<_> =
            (first..self.nodes.len()).map(|at| (self.nodes[at].score + noise(), at)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let start = self.kept.len();
        let key = |at: usize| (self.nodes[at].hash, self.nodes[at].pusher);
        for (_, at) in ranked {
            let layer = &self.kept[start..];
            if layer.len() < width && layer.iter().all(|&other| key(other) != key(at)) {
                self.kept.push(at);
            }
        }
        // In depth-first order, the way from each to the next is short.
        self.kept[start..].sort_unstable();
        start..self.kept.len()
    }

    /// Adds each node's value to its parent's, from the last layer up.
    fn back_up(&mut self) {
        for at in (1..self.nodes.len()).rev() {
            let node = self.nodes[at];
            let value = match node.target() {
                Some(target) => node.score + LAMBDA * (target - node.score),
                None => node.score,
            };
            let parent = &mut self.nodes[node.parent];
            parent.alive = log_sum(parent.alive, value);
        }
    }

    /// Adds the gradient that moves the scores of some layers towards their targets.
    #[inline(always)]
    fn teach(&mut self, rng: &mut Rng, weights: &Weights, gradient: &mut Gradient) {
        let mut piles = self.position.piles().count();
        for layer in std::mem::take(&mut self.layers).into_iter().rev() {
            // The cost of a layer grows with its piles.
            let chance = TAUGHT * (self.position.lines() as f64 / piles as f64).min(1.0);
            if !rng.chance(chance) {
                continue;
            }
            let error = |&at: &usize| {
                let node = &self.nodes[at];
                node.target().expect("a node has a move") - node.score
            };
            let errors: Vec<f32> = self.kept[layer.clone()].iter().map(error).collect();
            for (at, slope) in layer.zip(slopes(&errors)) {
                self.go_to(self.kept[at]);
                piles = self.position.piles().count();
                gradient.add_position(weights, &self.position, piles, slope);
            }
        }
    }

    /// Undoes moves back to where the node's path parts from the present one, and plays the rest.
    #[inline(always)]
    fn go_to(&mut self, node: usize) {
        let mut ahead = Vec::new();
        let mut shared = node;
        while let Node { depth: depth @ 1.., parent, .. } = self.nodes[shared]
            && self.path.get(depth - 1).is_none_or(|&(on_path, _)| on_path != shared)
        {
            ahead.push(shared);
            shared = parent;
        }
        for (_, undo) in self.path.drain(self.nodes[shared].depth..).rev() {
            self.position.undo(&undo);
            self.evaluator.touch_move(&undo);
        }
        for next in ahead.into_iter().rev() {
            let undo = self.position.apply(self.nodes[next].direction);
            let undo = undo.expect("the move was played before");
            self.evaluator.touch_move(&undo);
            self.path.push((next, undo));
        }
    }
}

impl Node {
    /// Its value by its children, if it has been expanded.
    ///
    /// A lost child counts only if all are lost. Otherwise losing would look good whenever the
    /// network's values drift too low, and training would collapse.
    fn target(&self) -> Option<f32> {
        [self.alive, self.lost].into_iter().find(|&value| value > NOTHING)
    }
}

/// The value of a game that has ended with blocks left.
fn value_of_loss(position: &Position<u64>) -> f32 {
    let further_hits = |pile @ Cell { row, col }: Cell| {
        let room = row.min(col).min(position.height() - 1 - row).min(position.width() - 1 - col);
        let rest = usize::from(position.pile(pile)) - 1;
        if position.edge() == EdgeRule::Clear { rest.min(room) } else { rest }
    };
    let cost = |pile| PILE_COST + HIT_COST * further_hits(pile).min(MOST_HITS) as f32;
    -LOSS_COST - position.piles().map(cost).sum::<f32>()
}

/// The slope of the loss at each score of a layer, from how far below its target that is.
///
/// A beam needs only their order, so the error that they have in common counts little. And a score
/// that is too low counts for more than one that is too high, since it makes the beam drop a position.
fn slopes(errors: &[f32]) -> impl Iterator<Item = f32> {
    let mut sorted = errors.to_vec();
    sorted.sort_by(f32::total_cmp);
    let median = sorted[sorted.len() / 2];
    let weight = |error: &f32| (SKEW * (error - median).clamp(-20.0, 6.0)).exp();
    let common =
        median + (errors.iter().map(weight).sum::<f32>() / errors.len() as f32).ln() / SKEW;
    errors.iter().map(move |error| {
        let own = ((SKEW * (error - common).min(4.0)).exp() - 1.0) / SKEW;
        -(own + COMMON_WEIGHT * common.clamp(-4.0, 4.0))
    })
}

/// The logarithm of the sum of two numbers, from theirs.
fn log_sum(a: f32, b: f32) -> f32 {
    let (low, high) = (a.min(b), a.max(b));
    if low == NOTHING { high } else { high + (low - high).exp().ln_1p() }
}
