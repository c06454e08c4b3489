//! Tunes the calibration by an evolution strategy: a narrow beam plays each board twice, with every
//! parameter nudged one way and then the other, and the parameters follow the better game.

use rayon::prelude::*;

use super::parameters::Parameters;
use super::samples::{self, Distribution};
use crate::generate::Rng;
use crate::position::Position;
use crate::puzzle::{Board, EdgeRule};
use crate::search::eval::calibration::Calibration;
use crate::search::trial::blocks_left;

/// Long games, since that is where a network drifts.
const DISTRIBUTION: Distribution =
    Distribution { sides: (20, 48), most_density: 12.0, most_blocks: 900.0 };
const WIDTH: usize = 64;
const BOARDS_PER_UPDATE: usize = 256;
/// At the start. It falls evenly to zero.
const LEARNING_RATE: f32 = 2.0;
/// Holds a parameter near zero unless the games clearly say otherwise.
const DECAY: f32 = 0.001;

/// Tunes a calibration for the embedded networks, from scratch, and returns its weights.
///
/// `report` gets the number of updates done and the mean [`loss`] of the last one.
pub fn calibrate(seed: u64, updates: usize, mut report: impl FnMut(usize, f32)) -> Vec<u8> {
    let parameters = Parameters::new();
    let mut steps = vec![0.0; parameters.count()];
    for update in 0..updates {
        let trial = |number| {
            let mut rng = Rng::new(seed, (update * BOARDS_PER_UPDATE + number) as u64);
            let (board, edge) = draw(&mut rng);
            let nudges: Vec<f32> = steps.iter().map(|_| rng.pick(&[-1.0, 1.0])).collect();
            let losses = [1.0, -1.0].map(|sign| {
                let nudged = steps.iter().zip(&nudges).map(|(at, nudge)| at + sign * nudge);
                loss(&board, edge, &parameters.calibration(nudged))
            });
            (nudges, losses)
        };
        let trials: Vec<_> = (0..BOARDS_PER_UPDATE).into_par_iter().map(trial).collect();

        let games = (2 * BOARDS_PER_UPDATE) as f32;
        let rate = LEARNING_RATE * (1.0 - update as f32 / updates as f32);
        steps.iter_mut().for_each(|at| *at -= rate * DECAY * *at);
        for (nudges, [with, against]) in &trials {
            let step = rate * (against - with) / games;
            steps.iter_mut().zip(nudges).for_each(|(at, nudge)| *at += step * nudge);
        }
        report(update + 1, trials.iter().flat_map(|(_, losses)| losses).sum::<f32>() / games);
    }
    parameters
        .calibration(steps.into_iter())
        .weights()
        .flat_map(|weight| weight.to_le_bytes())
        .collect()
}

/// A board on which the calibration matters.
fn draw(rng: &mut Rng) -> (Board, EdgeRule) {
    loop {
        let (board, _, edge) = samples::draw(rng, &DISTRIBUTION);
        if Calibration::NONE.for_board(&Position::<u64>::new(&board, edge)).strength > 128 {
            return (board, edge);
        }
    }
}

/// Grows with the blocks that one pass leaves. The last few count the most.
fn loss(board: &Board, edge: EdgeRule, calibration: &Calibration) -> f32 {
    (blocks_left(board, edge, calibration, WIDTH) as f32 + 0.5).ln()
}
