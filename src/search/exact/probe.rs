//! The short search that a small board gets first. It sets up no position, and settles most.

use std::ops::ControlFlow::{self, Break, Continue};

use fearless_simd::Level;

use super::batched::{self, Root};
use super::trace::Trace;
use crate::position::Opening;
use crate::puzzle::{Board, Solution};
use crate::search::budget::Budget;
use crate::search::options::Options;
use crate::search::verdict::Verdict;

/// Searches the most promising openings. Gives those that it has not proved to be lost, or `None`
/// if the board is too large for a probe.
pub fn probe(
    board: &Board,
    options: &Options,
    budget: &Budget,
) -> ControlFlow<Verdict, Option<Vec<Opening>>> {
    let (blocks, params) = (board.blocks(), options.params);
    if !batched::suits(board.width(), board.height(), blocks, params) {
        return Continue(None);
    }
    let nodes = if blocks <= params.probe_blocks { params.long_probe } else { params.short_probe };
    let nodes = nodes.min(budget.nodes_left());
    let mut trace = Trace::new(nodes, blocks);
    let mut root = Root::empty(board.width(), board.height(), options.edge);
    root.load(Level::new(), board);
    let end = root.walk(Level::new(), &mut trace);
    budget.spend(nodes - trace.nodes_left);

    let (left, moves) = (trace.fewest_left, trace.best);
    let game = || Solution::new(root.opening(end.best_start).start(), moves);
    if left == 0 {
        return Break(Verdict::Solved(game()));
    }
    budget.offer(left, game);
    match end.untried {
        None => Break(Verdict::Unsolvable),
        Some(_) => {
            Continue(Some((end.start..root.start_count).map(|at| root.opening(at)).collect()))
        }
    }
}
