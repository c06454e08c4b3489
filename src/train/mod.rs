//! The trainer of the evaluation's networks. `docs/training.md` describes the method.

mod imitation;
mod mirror;
mod model;
mod optimiser;
mod samples;
mod score;
mod self_play;
mod sharing;
#[cfg(test)]
mod tests;

use rayon::prelude::*;

use crate::generate::Rng;
pub use crate::search::eval::aim::Aim;
use crate::search::eval::network::Network;
use crate::simd::{Level, dispatch};
use imitation::Imitation;
use model::{Gradient, Weights};
use optimiser::{Optimiser, add};
pub use score::train_score;

/// Fixed, so that the weights do not depend on the number of threads.
const SHARDS: u64 = 2;
/// The learning rates at the start. They fall evenly to zero.
const IMITATION_RATE: f32 = 0.005;
const SELF_PLAY_RATE: f32 = 0.003;

/// One thread's part of every update.
struct Shard {
    rng: Rng,
    imitation: Imitation,
    gradient: Gradient,
}

/// Trains the network of an `aim` from scratch, and returns its weights.
pub fn train(aim: Aim, seed: u64, updates: usize) -> Vec<u8> {
    let mut optimiser = Optimiser::new(aim.shape(), &mut Rng::new(seed, 0));
    let shard = |number| Shard {
        rng: Rng::new(seed, number),
        imitation: Imitation::default(),
        gradient: Gradient::new(aim.shape()),
    };
    let mut shards: Vec<_> = (1..=SHARDS).map(shard).collect();
    let first_rate = if aim == Aim::Any { SELF_PLAY_RATE } else { IMITATION_RATE };
    for update in 0..updates {
        let network = Network::decode(aim, &dispatch!(Level::new(), _ => optimiser.quantised()));
        let weights = &Weights { network, floats: optimiser.weights.floats() };
        shards.par_iter_mut().for_each(|Shard { rng, imitation, gradient }| {
            gradient.sums.floats().fill(0.0);
            dispatch!(Level::new(), simd => match aim {
                Aim::Any => self_play::play(simd.0, rng, weights, gradient),
                _ => imitation.play(simd.0, aim, rng, weights, gradient),
            });
        });
        let (first, others) = shards.split_first_mut().expect("there are shards");
        let gradient = first.gradient.sums.floats();
        others.iter_mut().for_each(|other| add(gradient, other.gradient.sums.floats()));
        let rate = first_rate * (1.0 - update as f32 / updates as f32);
        dispatch!(Level::new(), _ => optimiser.step(gradient, rate));
    }
    optimiser.quantised()
}
