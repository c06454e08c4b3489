//! The trainer of the evaluation's networks and calibration. `docs/search.md` describes the method.

mod dials;
mod lesson;
mod model;
mod optimiser;
mod pupil;
mod tuner;

use rayon::prelude::*;

pub use tuner::calibrate;

use super::eval::network::WEIGHTS;
use crate::generate::Rng;
use model::Aligned;
use optimiser::{Optimiser, add};
use pupil::Pupil;

/// Fixed, so that the weights do not depend on the number of threads.
const CLASSES: usize = 2;
const PUPILS_PER_CLASS: usize = 8;
const STEPS_PER_PUPIL: usize = 48;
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
    let mut streams = (1..).map(|stream| Pupil::new(Rng::new(seed, stream), density));
    let mut class = || {
        (streams.by_ref().take(PUPILS_PER_CLASS).collect::<Vec<_>>(), Aligned::zeros(WEIGHTS), 0.0)
    };
    let mut classes: [_; CLASSES] = std::array::from_fn(|_| class());
    let period = updates.div_ceil(5);

    for update in 1..=updates {
        let weights = &*optimiser.weights.floats();
        classes.par_iter_mut().for_each(|(pupils, gradient, falls)| {
            let gradient = gradient.floats();
            gradient.fill(0.0);
            for pupil in pupils {
                *falls += pupil.study(STEPS_PER_PUPIL, weights, gradient) as f32;
            }
        });
        let [(_, gradient, _), others @ ..] = &mut classes;
        let gradient = gradient.floats();
        others.iter_mut().for_each(|(_, other, _)| add(gradient, other.floats()));
        optimiser.step(gradient, LEARNING_RATE * (1.0 - (update - 1) as f32 / updates as f32));
        if update % period == 0 {
            let falls: f32 = classes.iter_mut().map(|(_, _, falls)| std::mem::take(falls)).sum();
            report(update, falls / (period * CLASSES * PUPILS_PER_CLASS * STEPS_PER_PUPIL) as f32);
        }
    }
    optimiser.quantised()
}
