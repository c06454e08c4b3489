//! The truth about a board, against which claims are held.

use crate::external::Truth;
use crate::puzzle::{Board, EdgeRule};
use crate::search::{Options, log10_nodes, plain, solve};

use super::settings::Settings;

/// The plain search is quick enough up to so many blocks, or else on so small a tree.
const PLAIN_BLOCKS: usize = 24;
const PLAIN_LOG10_NODES: f64 = 4.0;

/// Whether the plain search, which shares nothing with the others, can be afforded.
pub fn is_plain(board: &Board, edge: EdgeRule) -> bool {
    board.blocks() <= PLAIN_BLOCKS || log10_nodes(board, edge) <= PLAIN_LOG10_NODES
}

pub fn plain_truth(board: &Board, edge: EdgeRule) -> Truth {
    plain::answers(board, edge).next().map_or(Truth::Unsolvable, Truth::Solvable)
}

/// By the plain search on a few blocks, and by the default strategy on more.
pub fn truth(board: &Board, edge: EdgeRule, settings: &Settings) -> Truth {
    if board.blocks() <= PLAIN_BLOCKS {
        return plain_truth(board, edge);
    }
    let options = Options::new().edge(edge).threads(1).deterministic(true);
    solve(board, &options.timeout(settings.timeout).cancel(settings.cancel.clone())).into()
}
