//! The trainer of the evaluation's networks. `docs/search.md` describes the method.

mod backup;
mod game;
mod imitation;
mod model;
mod optimiser;
mod samples;
mod score;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use crate::generate::Rng;
pub use crate::search::eval::aim::Aim;
use crate::search::eval::network::Network;
use backup::Backup;
use game::{Player, Weights};
use imitation::Imitation;
use optimiser::{Optimiser, add};
pub use score::train_score;

/// Fixed, so that the weights do not depend on the number of threads.
const SHARDS: usize = 2;
const GAMES_PER_SHARD: usize = 8;
const MOVES_PER_UPDATE: usize = 24;
/// The updates of imitation alone, after which the network plays well enough to learn from itself.
const WARM_UP: usize = 300;
/// At the start. It falls evenly to zero.
const LEARNING_RATE: f32 = 0.005;

/// Trains the network of an `aim` from scratch, and returns its weights.
pub fn train(aim: Aim, seed: u64, updates: usize) -> Vec<u8> {
    let mut optimiser = Optimiser::new(&mut Rng::new(seed, 0));
    let mut shards: [_; SHARDS] = std::array::from_fn(|number| {
        let games: [(Imitation, Backup); GAMES_PER_SHARD] = Default::default();
        (Player::new(Rng::new(seed, 1 + number as u64), aim), games)
    });
    for update in 0..updates {
        // One game stays with imitation, which knows what a won ending looks like.
        let backups = if aim == Aim::Any && update >= WARM_UP { GAMES_PER_SHARD - 1 } else { 0 };
        let network = Network::decode(&optimiser.quantised());
        let weights = &Weights { network, floats: optimiser.weights.floats() };
        shards.par_iter_mut().for_each(|(player, games)| {
            player.gradient.floats().fill(0.0);
            for (index, (imitation, backup)) in games.iter_mut().enumerate() {
                for _ in 0..MOVES_PER_UPDATE {
                    dispatch!(Level::new(), simd => match index < backups {
                        true => backup.step(simd, player, weights),
                        false => imitation.step(simd, player, weights),
                    });
                }
            }
        });
        let [(first, _), others @ ..] = &mut shards;
        let gradient = first.gradient.floats();
        others.iter_mut().for_each(|(other, _)| add(gradient, other.gradient.floats()));
        optimiser.step(gradient, LEARNING_RATE * (1.0 - update as f32 / updates as f32));
    }
    optimiser.quantised()
}
