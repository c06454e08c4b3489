//! Adam over shared parameters. Each weight is a sum of parameters, some of them common to similar
//! features, so that rare features learn from frequent ones.

use std::collections::BTreeMap;

use super::model::Aligned;
use crate::generate::Rng;
use crate::search::eval::features::{FEATURES, PUSHER, SIDES, SINGLE, TALL, kind_of, with_kind};
use crate::search::eval::moves::{MOVE_FEATURES, STYLES};
use crate::search::eval::network::{
    BIASES_AT, BLOCK_AT, EMBEDDINGS_AT, HIDDEN, HIDDEN_ONE, KERNEL, MOVES_AT, OUTPUTS_AT, PAIRS_AT,
    PHASES, SCORE_ONE, WEIGHTS, pair_of,
};

const WEIGHT_DECAY: f32 = 0.01;

/// `length` weights from `weight` on include the parameters from `parameter` on.
struct Tie {
    weight: usize,
    parameter: usize,
    length: usize,
}

pub struct Optimiser {
    ties: Vec<Tie>,
    parameters: Vec<f32>,
    /// For each parameter: how fast it learns, relative to the others.
    rates: Vec<f32>,
    gradient: Vec<f32>,
    means: Vec<f32>,
    squares: Vec<f32>,
    steps: i32,
    pub weights: Aligned,
}

/// How a group of parameters starts and learns.
#[derive(Clone, Copy)]
struct Group {
    spread: f32,
    relative_rate: f32,
}

impl Optimiser {
    pub fn new(rng: &mut Rng) -> Self {
        let (mut ties, mut parameters, mut rates) = (Vec::new(), Vec::new(), Vec::new());
        let mut named = BTreeMap::new();
        let mut tie = |name: [usize; 4], weight, length, group: Group| {
            let parameter = *named.entry(name).or_insert_with(|| {
                parameters
                    .extend((0..length).map(|_| (rng.unit() as f32 - 0.5) * 2.0 * group.spread));
                rates.resize(parameters.len(), group.relative_rate);
                parameters.len() - length
            });
            ties.push(Tie { weight, parameter, length });
        };
        let common = Group { spread: 0.2, relative_rate: 1.0 };
        let specific = Group { spread: 0.0, relative_rate: 0.5 };
        let sides = SIDES * SIDES;
        let unordered = |both: usize| {
            (both / SIDES).min(both % SIDES) * SIDES + (both / SIDES).max(both % SIDES)
        };

        // The features of kind 0, an empty cell, stay zero.
        for feature in sides..FEATURES {
            let own = kind_of(feature);
            let before = feature / SIDES % SIDES;
            let after = feature % SIDES;
            let at = EMBEDDINGS_AT + feature * KERNEL * HIDDEN;
            let mut embed = |kind: u8, length| {
                let class = kind.min(TALL).into();
                tie([0, with_kind(feature, kind), 0, 0], at, length, specific);
                tie([1, kind.into(), 0, 0], at, length, common);
                tie([2, class, before, 0], at, length, common);
                tie([3, class, after, 0], at, length, common);
                tie([4, class, feature % sides, 0], at, length, specific);
            };
            // The evaluation relies on the pusher being a single block to all but its own lines.
            embed(own.max(SINGLE), KERNEL * HIDDEN);
            if own == PUSHER {
                embed(PUSHER, HIDDEN);
            }
            let (kind, class) = (own.into(), own.min(TALL).into());
            for crossing in 0..sides {
                let (a, b) = (unordered(feature % sides), unordered(crossing));
                let at = PAIRS_AT + pair_of(feature, crossing);
                tie(
                    [5, kind, a.min(b), a.max(b)],
                    at,
                    1,
                    Group { spread: 0.0, relative_rate: 1.0 },
                );
                tie(
                    [6, class, a.min(b), a.max(b)],
                    at,
                    1,
                    Group { spread: 0.0, relative_rate: 2.0 },
                );
            }
        }
        tie([7, 0, 0, 0], BIASES_AT, OUTPUTS_AT - BIASES_AT, specific);
        for at in (BIASES_AT..OUTPUTS_AT).step_by(HIDDEN) {
            tie([8, 0, 0, 0], at, HIDDEN, common);
        }
        tie([9, 0, 0, 0], OUTPUTS_AT, PHASES * HIDDEN, Group { spread: 0.0, relative_rate: 0.3 });
        for at in (OUTPUTS_AT..PAIRS_AT).step_by(HIDDEN) {
            tie([10, 0, 0, 0], at, HIDDEN, Group { spread: 0.3, relative_rate: 0.5 });
        }
        tie([11, 0, 0, 0], BLOCK_AT, 1, Group { spread: 0.0, relative_rate: 1.0 });
        for style in 0..STYLES {
            let at = MOVES_AT + style * MOVE_FEATURES;
            for (name, shared_by) in [(12, 1), (13, 2), (14, STYLES)] {
                let group = Group { spread: 0.0, relative_rate: 1.0 };
                tie([name, style / shared_by, 0, 0], at, MOVE_FEATURES, group);
            }
        }

        let zeros = vec![0.0; parameters.len()];
        let mut optimiser = Self {
            ties,
            parameters,
            rates,
            gradient: zeros.clone(),
            means: zeros.clone(),
            squares: zeros,
            steps: 0,
            weights: Aligned::zeros(WEIGHTS),
        };
        optimiser.sum_weights();
        optimiser
    }

    /// One step down the gradient of the weights.
    pub fn step(&mut self, gradient: &[f32], rate: f32) {
        self.gradient.fill(0.0);
        for &Tie { weight, parameter, length } in &self.ties {
            add(&mut self.gradient[parameter..][..length], &gradient[weight..][..length]);
        }
        self.steps += 1;
        let warm_up = (1.0 - 0.998f32.powi(self.steps)).sqrt();
        let moments = self.means.iter_mut().zip(&mut self.squares);
        let inputs = self.gradient.iter().zip(&self.rates);
        for ((parameter, (mean, square)), (slope, relative_rate)) in
            self.parameters.iter_mut().zip(moments).zip(inputs)
        {
            // The tiny terms keep idle moments clear of subnormal numbers, which are slow.
            *mean = 0.9 * *mean + 0.1 * slope + 1e-20;
            *square = 0.998 * *square + 0.002 * slope * slope + 1e-20;
            *parameter -= rate
                * relative_rate
                * (warm_up * *mean / (square.sqrt() + 0.01) + WEIGHT_DECAY * *parameter);
        }
        self.sum_weights();
    }

    fn sum_weights(&mut self) {
        let weights = self.weights.floats();
        weights.fill(0.0);
        for &Tie { weight, parameter, length } in &self.ties {
            add(&mut weights[weight..][..length], &self.parameters[parameter..][..length]);
        }
    }

    /// The weights as the evaluation reads them.
    pub fn quantised(&mut self) -> Vec<u8> {
        let one = |at| if at < OUTPUTS_AT { HIDDEN_ONE } else { SCORE_ONE } as f32;
        let integers = self
            .weights
            .floats()
            .iter()
            .enumerate()
            .map(|(at, weight)| (weight * one(at)).round() as i16);
        integers.flat_map(i16::to_le_bytes).collect()
    }
}

pub fn add(sums: &mut [f32], terms: &[f32]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
}
