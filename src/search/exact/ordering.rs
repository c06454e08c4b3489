//! Move ordering for the exact search.

use std::cmp::Reverse;

use fearless_simd::{Level, dispatch};

use crate::position::Word;
use crate::search::eval::Evaluator;
use crate::search::eval::network::Network;
use crate::search::task::Task;

/// Sorts the openings by their evaluation, best first.
pub fn order_openings<W: Word>(task: &mut Task<W>) {
    if task.openings.len() > task.params.most_ordered_openings {
        return;
    }
    let (mut position, left) = (task.root.clone(), task.root.blocks() - 1);
    let network = Network::of(task.aim);
    let mut evaluator = Evaluator::new(network, &position);
    let output = network.output(left, position.lines());
    task.openings.sort_by_cached_key(|&opening| {
        let undo = position.open(opening);
        evaluator.touch_move(&undo);
        let score = dispatch!(Level::new(), simd => evaluator.score(simd, &position, &output));
        position.undo(&undo);
        evaluator.touch_move(&undo);
        Reverse(score)
    });
}
