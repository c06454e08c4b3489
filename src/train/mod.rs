//! The trainer of the evaluation's networks and calibration. `docs/search.md` describes the method.

mod model;
mod optimiser;
mod parameters;
mod samples;
mod tuner;
mod worker;

use rayon::prelude::*;

pub use tuner::calibrate;

use crate::generate::Rng;
use crate::search::eval::network::WEIGHTS;
use model::Aligned;
use optimiser::{Optimiser, add};
use worker::Worker;

/// Fixed, so that the weights do not depend on the number of threads.
const SHARDS: usize = 2;
const WORKERS_PER_SHARD: usize = 8;
const STEPS_PER_WORKER: usize = 48;
/// At the start. It falls evenly to zero.
const LEARNING_RATE: f32 = 0.008;

/// Trains a network from scratch, on boards of up to `density` blocks a line, and returns its
/// weights.
///
/// `report` gets the number of updates done and the share of recent moves at which the planted
/// position fell out of the beam, five times in all.
pub fn train(
    seed: u64,
    density: f64,
    updates: usize,
    mut report: impl FnMut(usize, f32),
) -> Vec<u8> {
    let mut optimiser = Optimiser::new(&mut Rng::new(seed, 0));
    let mut streams = (1..).map(|stream| Worker::new(Rng::new(seed, stream), density));
    let mut shard = || {
        (streams.by_ref().take(WORKERS_PER_SHARD).collect::<Vec<_>>(), Aligned::zeros(WEIGHTS), 0.0)
    };
    let mut shards: [_; SHARDS] = std::array::from_fn(|_| shard());
    let period = updates.div_ceil(5);

    for update in 1..=updates {
        let weights = &*optimiser.weights.floats();
        shards.par_iter_mut().for_each(|(workers, gradient, falls)| {
            let gradient = gradient.floats();
            gradient.fill(0.0);
            for worker in workers {
                *falls += worker.learn(STEPS_PER_WORKER, weights, gradient) as f32;
            }
        });
        let [(_, gradient, _), others @ ..] = &mut shards;
        let gradient = gradient.floats();
        others.iter_mut().for_each(|(_, other, _)| add(gradient, other.floats()));
        optimiser.step(gradient, LEARNING_RATE * (1.0 - (update - 1) as f32 / updates as f32));
        if update % period == 0 {
            let falls: f32 = shards.iter_mut().map(|(_, _, falls)| std::mem::take(falls)).sum();
            report(update, falls / (period * SHARDS * WORKERS_PER_SHARD * STEPS_PER_WORKER) as f32);
        }
    }
    optimiser.quantised()
}
