//! Follows planted answers with a narrow beam, and learns to rank the planted position first.

use fearless_simd::Simd;

use super::model::{Gradient, Weights};
use super::samples;
use crate::generate::Rng;
use crate::position::{Position, Undo, directions};
use crate::puzzle::Direction;
use crate::search::eval::Evaluator;
use crate::search::eval::aim::Aim;
use crate::search::eval::fixed_point::SCORE_ONE;
use crate::search::eval::moves::{Features, MOVE_FEATURES, Trail};
use crate::search::eval::network::Network;

const WIDTH: usize = 12;
/// How often the beam starts again from the planted position although that is still in it.
const RESTART: f64 = 0.03;
/// Several games go on side by side, so that an update does not come from one board alone.
const GAMES: usize = 8;
const MOVES_PER_UPDATE: usize = 24;
const SMALL_SLOPE: f32 = 0.05;

#[derive(Default)]
pub struct Imitation([Game; GAMES]);

#[derive(Default)]
struct Game {
    /// The planted position comes first.
    beam: Vec<Node>,
    /// The planted moves still to play, last first.
    planted: Vec<Direction>,
}

/// A position of a beam.
struct Node {
    position: Box<Position<u64>>,
    trail: Box<Trail<u64>>,
    /// The features of its moves, summed. Those that all nodes of a layer share cancel out.
    moves: [f32; MOVE_FEATURES],
    move_score: i32,
    hash: u32,
    /// The blocks left if every move had cleared one, which is how the search picks the phase.
    moves_left: usize,
    /// Its parent's place in the layer before, and the move from there.
    origin: (usize, Direction),
    score: f32,
}

impl Imitation {
    /// Plays the moves of one update, and adds their gradient.
    #[inline(always)]
    pub fn play(
        &mut self,
        simd: impl Simd,
        aim: Aim,
        rng: &mut Rng,
        weights: &Weights,
        gradient: &mut Gradient,
    ) {
        for game in &mut self.0 {
            for _ in 0..MOVES_PER_UPDATE {
                // The last few moves need no guidance.
                while game.planted.len() < 5 {
                    *game = Game::new(rng, aim);
                }
                let planted = (0, game.planted.pop().expect("moves are left"));
                let mut layer = expand(simd, &game.beam, &weights.network);
                layer.sort_by(|a, b| b.score.total_cmp(&a.score));
                let rank = layer.iter().position(|node| node.origin == planted);
                let rank = rank.expect("the planted position can move on");
                layer[..=rank].rotate_right(1);
                favour_first(&layer, rng, weights, gradient);
                layer.truncate(if rank >= WIDTH || rng.chance(RESTART) { 1 } else { WIDTH });
                game.beam = layer;
            }
        }
    }
}

impl Game {
    fn new(rng: &mut Rng, aim: Aim) -> Self {
        let (board, answer, edge) = samples::planted(rng, aim);
        let mut position = Box::new(Position::new(&board, edge));
        position.place(answer.start());
        let start = Node {
            trail: Box::new(Trail::new(&position)),
            position,
            moves: [0.0; MOVE_FEATURES],
            move_score: 0,
            hash: 0,
            moves_left: board.blocks(),
            origin: (0, Direction::Up),
            score: 0.0,
        };
        Self { beam: vec![start], planted: answer.moves().iter().rev().copied().collect() }
    }
}

impl Node {
    fn child(&self, origin @ (_, direction): (usize, Direction)) -> Option<(Undo, Features, Self)> {
        let mut position = self.position.clone();
        let mut trail = self.trail.clone();
        let mut moves = self.moves;
        let (undo, _, features) = trail.apply(&mut position, direction)?;
        features.iter().for_each(|&(at, amount)| moves[at] += amount as f32 / SCORE_ONE as f32);
        let hash = self.hash.wrapping_add(undo.hash_change());
        let moves_left = self.moves_left - 1;
        Some((undo, features, Self { position, trail, moves, hash, moves_left, origin, ..*self }))
    }
}

/// The distinct children of a layer that can still move, in order, with their scores.
#[inline(always)]
fn expand(simd: impl Simd, layer: &[Node], network: &Network) -> Vec<Node> {
    let mut evaluator = Evaluator::new(network, &layer[0].position);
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
                let score = evaluator.score(simd, &child.position, child.moves_left);
                evaluator.touch_move(&undo);
                child.score = (score + child.move_score) as f32 / SCORE_ONE as f32;
                children.push(child);
            }
        }
        evaluator.touch_piles(&parent.position);
    }
    children
}

/// Adds the gradient that raises the first node's share of the layer, under a softmax.
#[inline(always)]
fn favour_first(layer: &[Node], rng: &mut Rng, weights: &Weights, gradient: &mut Gradient) {
    let best = layer.iter().fold(f32::MIN, |best, node| best.max(node.score));
    // The floor keeps clear of subnormal numbers, which are slow.
    let odds = |node: &Node| (node.score - best).max(-40.0).exp();
    let total: f32 = layer.iter().map(odds).sum();
    for (index, node) in layer.iter().enumerate() {
        let slope = odds(node) / total - f32::from(index == 0);
        gradient.add_moves(node.trail.style, &node.moves, slope);
        // Most slopes are tiny. Rounding them at random, to zero or a fair size, saves their
        // backward passes.
        if rng.chance((slope.abs() / SMALL_SLOPE).into()) {
            let slope = slope.abs().max(SMALL_SLOPE).copysign(slope);
            gradient.add_position(weights, &node.position, node.moves_left, slope);
        }
    }
}
