//! The two steps that every way of learning needs: scoring a layer, and learning from it.

use fearless_simd::Simd;

use super::model::{Activations, Aligned};
use super::samples;
use crate::generate::Rng;
use crate::position::{Position, Undo, directions};
use crate::puzzle::Direction;
use crate::search::eval::Evaluator;
use crate::search::eval::aim::Aim;
use crate::search::eval::moves::{Features, MOVE_FEATURES, Trail};
use crate::search::eval::network::{MOVES_AT, Network, SCORE_ONE, WEIGHTS};

const SMALL_SLOPE: f32 = 0.05;

/// The network as it is now: in integers to play with, and in floats to learn with.
pub struct Weights<'a> {
    pub network: Network,
    pub floats: &'a [f32],
}

/// A position of a beam.
pub struct Node {
    position: Box<Position<u64>>,
    trail: Box<Trail<u64>>,
    /// The features of its moves, summed. Those that all nodes of a layer share cancel out.
    moves: [f32; MOVE_FEATURES],
    move_score: i32,
    hash: u32,
    /// The blocks left if every move had cleared one, which is how the search picks the phase.
    phase_blocks: usize,
    /// Its parent's place in the layer before, and the move from there.
    pub origin: (usize, Direction),
    pub score: f32,
    /// A part of the score that its children inherit.
    pub offset: f32,
}

impl Node {
    fn child(&self, origin @ (_, direction): (usize, Direction)) -> Option<(Undo, Features, Self)> {
        let mut position = self.position.clone();
        let mut trail = self.trail.clone();
        let mut moves = self.moves;
        let (undo, _, features) = trail.apply(&mut position, direction)?;
        features.iter().for_each(|&(at, amount)| moves[at] += amount as f32 / SCORE_ONE as f32);
        let hash = self.hash.wrapping_add(undo.hash_change());
        let phase_blocks = self.phase_blocks - 1;
        Some((undo, features, Self { position, trail, moves, hash, phase_blocks, origin, ..*self }))
    }

    /// The node after some planted moves.
    pub fn after(self, moves: &[Direction]) -> Self {
        moves.iter().fold(self, |node, &way| node.child((0, way)).expect("the answer is legal").2)
    }
}

pub struct Player {
    pub rng: Rng,
    aim: Aim,
    activations: Activations,
    pub gradient: Aligned,
}

impl Player {
    pub fn new(rng: Rng, aim: Aim) -> Self {
        Self { rng, aim, activations: Activations::new(), gradient: Aligned::zeros(WEIGHTS) }
    }

    /// The start of a new board, and its planted answer.
    pub fn draw(&mut self) -> (Node, Vec<Direction>) {
        let (board, answer, edge) = samples::draw(&mut self.rng, self.aim);
        let mut position = Box::new(Position::new(&board, edge));
        position.place(answer.start());
        let start = Node {
            trail: Box::new(Trail::new(&position)),
            position,
            moves: [0.0; MOVE_FEATURES],
            move_score: 0,
            hash: 0,
            phase_blocks: board.blocks(),
            origin: (0, Direction::Up),
            score: 0.0,
            offset: 0.0,
        };
        (start, answer.moves().to_vec())
    }

    /// The distinct children of a layer that can still move, in order, with their scores.
    #[inline(always)]
    pub fn expand(&self, simd: impl Simd, layer: &[Node], network: &Network) -> Vec<Node> {
        let mut evaluator = Evaluator::new(network, &layer[0].position);
        let output = network.output(layer[0].phase_blocks - 1, layer[0].position.lines());
        let mut children: Vec<Node> = Vec::new();
        let key = |node: &Node| (node.hash, node.position.pusher());
        for (index, parent) in layer.iter().enumerate() {
            evaluator.touch_piles(&parent.position);
            for direction in directions(parent.position.moves()) {
                let Some((undo, features, mut child)) = parent.child((index, direction)) else {
                    continue;
                };
                if child.position.moves() != 0 && children.iter().all(|it| key(it) != key(&child)) {
                    evaluator.touch_move(&undo);
                    child.move_score += network.move_score(child.trail.style, &features);
                    let score = evaluator.score(simd, &child.position, &output) + child.move_score;
                    evaluator.touch_move(&undo);
                    child.score = score as f32 / SCORE_ONE as f32 + child.offset;
                    children.push(child);
                }
            }
            evaluator.touch_piles(&parent.position);
        }
        children
    }

    /// Adds the gradient that moves the [`shares`] of a layer towards the `targets`.
    #[inline(always)]
    pub fn teach(&mut self, layer: &[Node], targets: &[f32], weights: &Weights) {
        for ((node, share), target) in layer.iter().zip(shares(layer)).zip(targets) {
            let slope = share - target;
            if self.aim != Aim::Any {
                let sums =
                    &mut self.gradient.floats()[MOVES_AT + node.trail.style * MOVE_FEATURES..];
                sums.iter_mut().zip(node.moves).for_each(|(sum, amount)| *sum += slope * amount);
            }
            // Most slopes are tiny. Rounding them at random, to zero or a fair size, saves their
            // backward passes.
            if self.rng.chance((slope.abs() / SMALL_SLOPE).into()) {
                self.activations.load(&node.position, node.phase_blocks);
                self.activations.forward(weights.floats);
                self.activations
                    .backward(slope.abs().max(SMALL_SLOPE).copysign(slope), self.gradient.floats());
            }
        }
    }
}

/// The softmax of the scores.
pub fn shares(layer: &[Node]) -> Vec<f32> {
    let best = layer.iter().fold(f32::MIN, |best, node| best.max(node.score));
    // The floor keeps clear of subnormal numbers, which are slow.
    let odds = layer.iter().map(|node| (node.score - best).max(-40.0).exp());
    let total: f32 = odds.clone().sum();
    odds.map(|odds| odds / total).collect()
}
