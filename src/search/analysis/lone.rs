//! The one refutation that costs less than the search of a small board.

use super::refutations::{Reason, Refutation};
use crate::puzzle::{BoardRef, Cell, Pile};

/// With two piles or more, the pusher has to get to a lone one or away from it, and cannot.
pub fn refute_lone_piles(board: BoardRef) -> Option<Refutation> {
    (board.piles.len() > 1 && !lone_piles(board).is_empty()).then_some(Refutation(Reason::Stranded))
}

/// Of an unsolvable board, some stranded piles: those that never share a line with another.
///
/// Each hit takes a block and moves the rest one cell, so unless piles merge, a pile stays within its
/// height less one of its cell. So does the pusher after a hit on it. The pusher gets from one pile to
/// another only along a line.
pub fn lone_piles(board: BoardRef) -> Vec<Cell> {
    let gaps = |a: &Pile, b: &Pile| {
        (a.row.abs_diff(b.row), a.col.abs_diff(b.col), a.height + b.height - 2)
    };
    let others = |at: usize| board.piles.iter().enumerate().filter(move |&(other, _)| other != at);
    let gaps_from = |at: usize| others(at).map(move |(_, other)| gaps(&board.piles[at], other));
    let may_merge = |at| gaps_from(at).any(|(rows, cols, reach)| rows + cols <= reach);
    let is_lone = |&at: &usize| gaps_from(at).all(|(rows, cols, reach)| rows.min(cols) > reach);
    let piles = 0..board.piles.len();
    if piles.clone().any(may_merge) {
        return Vec::new();
    }
    let cell = |at: usize| Cell::new(board.piles[at].row.into(), board.piles[at].col.into());
    piles.filter(is_lone).map(cell).collect()
}
