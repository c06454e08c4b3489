//! Follows planted answers with a narrow beam, and learns to rank the planted position first.

use fearless_simd::{Level, dispatch};

use super::model::Activations;
use super::samples::{self, Distribution};
use crate::generate::Rng;
use crate::position::{Position, Word};
use crate::puzzle::{Cell, Direction};

const WIDTH: usize = 8;
/// How often the beam starts again from the planted position although that is still in it.
const RESTART: f64 = 0.05;
const SMALL_SLOPE: f32 = 0.1;

struct State {
    position: Box<Position<u64>>,
    hash: u32,
}

struct Candidate {
    parent: usize,
    direction: Direction,
    hash: u32,
    pusher: Cell,
    score: f32,
}

pub struct Worker {
    rng: Rng,
    distribution: Distribution,
    /// The planted position comes first.
    beam: Vec<State>,
    /// The planted moves still to play, last first.
    planted: Vec<Direction>,
    /// The blocks left if every move had cleared one, which is how the search picks the phase.
    phase_blocks: usize,
    activations: Vec<Activations>,
}

impl Worker {
    pub fn new(rng: Rng, density: f64) -> Self {
        Self {
            rng,
            // A step takes time in proportion to the piles, so the boards are not very large.
            distribution: Distribution {
                sides: (12, 48),
                most_density: density,
                most_blocks: 600.0,
            },
            beam: Vec::new(),
            planted: Vec::new(),
            phase_blocks: 0,
            activations: Vec::new(),
        }
    }

    /// Plays `steps` layers and adds their gradients. Returns how often the planted position fell
    /// out.
    pub fn learn(&mut self, steps: usize, weights: &[f32], gradient: &mut [f32]) -> usize {
        let mut falls = 0;
        for _ in 0..steps {
            falls += usize::from(dispatch!(Level::new(), _ => self.step(weights, gradient)));
        }
        falls
    }

    fn next_sample(&mut self) {
        let (board, answer, edge) = samples::draw(&mut self.rng, &self.distribution);
        let mut position = Box::new(Position::new(&board, edge));
        position.place(answer.start());
        self.beam = vec![State { position, hash: 0 }];
        self.planted = answer.moves().iter().rev().copied().collect();
        self.phase_blocks = board.blocks();
    }

    #[inline(always)]
    fn step(&mut self, weights: &[f32], gradient: &mut [f32]) -> bool {
        // The last few moves need no guidance.
        while self.planted.len() < 5 {
            self.next_sample();
        }
        let planted = self.planted.pop().expect("moves are left");
        self.phase_blocks -= 1;
        let mut candidates = self.expand(planted, weights);

        let best = candidates.iter().fold(f32::MIN, |best, candidate| best.max(candidate.score));
        let total: f32 = candidates.iter().map(|candidate| (candidate.score - best).exp()).sum();
        for (index, (candidate, activations)) in
            candidates.iter().zip(&mut self.activations).enumerate()
        {
            let slope = (candidate.score - best).exp() / total - f32::from(index == 0);
            // Most slopes are tiny. Rounding them at random, to zero or a fair size, saves their
            // backward passes.
            if slope.abs() >= SMALL_SLOPE {
                activations.backward(slope, gradient);
            } else if self.rng.chance((slope.abs() / SMALL_SLOPE).into()) {
                activations.backward(SMALL_SLOPE.copysign(slope), gradient);
            }
        }

        let ahead = candidates.iter().filter(|other| other.score > candidates[0].score).count();
        let lost = ahead >= WIDTH;
        let restart = lost || self.rng.chance(RESTART);
        candidates[1..].sort_by(|a, b| b.score.total_cmp(&a.score));
        candidates.truncate(if restart { 1 } else { WIDTH });
        let play = |candidate: &Candidate| {
            let mut position = self.beam[candidate.parent].position.clone();
            position.apply(candidate.direction);
            State { position, hash: candidate.hash }
        };
        self.beam = candidates.iter().map(play).collect();
        lost
    }

    /// The distinct children that can still move, the planted one first, each with its activations.
    #[inline(always)]
    fn expand(&mut self, planted: Direction, weights: &[f32]) -> Vec<Candidate> {
        let mut candidates: Vec<Candidate> = Vec::new();
        for (parent, State { position, hash }) in self.beam.iter_mut().enumerate() {
            let moves = u32::from(position.moves()).ones().map(Direction::from_bits);
            for direction in (parent == 0).then_some(planted).into_iter().chain(moves) {
                let Some(undo) = position.apply(direction) else { continue };
                let (hash, pusher) = (hash.wrapping_add(undo.hash_change()), position.pusher());
                let known =
                    candidates.iter().any(|other| (other.hash, other.pusher) == (hash, pusher));
                if !known && position.moves() != 0 {
                    self.activations.resize_with(
                        self.activations.len().max(candidates.len() + 1),
                        Activations::new,
                    );
                    let activations = &mut self.activations[candidates.len()];
                    activations.load(position, self.phase_blocks);
                    candidates.push(Candidate {
                        parent,
                        direction,
                        hash,
                        pusher,
                        score: activations.forward(weights),
                    });
                }
                position.undo(&undo);
            }
        }
        candidates
    }
}
