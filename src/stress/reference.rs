//! The searches against which a claim that a board is unsolvable is held.

use super::plan::Stress;
use crate::judge::Verdict;
use crate::puzzle::{Board, EdgeRule};
use crate::search::{Options, log10_nodes, plain, solve};

/// The plain search is quick enough up to so many blocks, or else on so small a tree.
const PLAIN_BLOCKS: usize = 24;
const PLAIN_LOG10_NODES: f64 = 4.0;

/// Whether the plain search, which shares nothing with the others, can be afforded.
pub fn is_plain(board: &Board, edge: EdgeRule) -> bool {
    board.blocks() <= PLAIN_BLOCKS || log10_nodes(board, edge) <= PLAIN_LOG10_NODES
}

/// The verdict on calling a board unsolvable: by the plain search on a few blocks, and by the default
/// strategy on more.
pub fn on_denying(board: &Board, edge: EdgeRule, stress: &Stress) -> Verdict {
    if board.blocks() <= PLAIN_BLOCKS {
        return Verdict::on_denying(plain::answers(board, edge).next());
    }
    let options = Options::new().edge(edge).threads(1).deterministic(true);
    Verdict::by_search(&solve(
        board,
        &options.timeout(stress.timeout).cancel(stress.cancel.clone()),
    ))
}
