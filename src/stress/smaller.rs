//! The ways in which an input can be made smaller.

use super::plan::Stress;
use super::reference::on_denying;
use crate::judge::Verdict;
use crate::puzzle::{Board, Cell, EdgeRule, Replay};

/// Inputs with fewer boards, the boldest first.
pub fn fewer_boards(boards: &[Board]) -> Vec<Vec<Board>> {
    let mut inputs = Vec::new();
    let mut span = boards.len() / 2;
    while span > 0 {
        let without =
            |start: usize| [&boards[..start], &boards[boards.len().min(start + span)..]].concat();
        inputs.extend((0..boards.len()).step_by(span).map(without));
        span /= 2;
    }
    inputs
}

/// The positions along an answer, latest first. Unlike most changes, these stay solvable.
pub fn after_moves(board: &Board, edge: EdgeRule, stress: &Stress) -> Vec<Board> {
    let Verdict::FalseUnsolvable { answer: Some(answer), .. } = on_denying(board, edge, stress)
    else {
        return Vec::new();
    };
    let mut game = Replay::new(board, answer.start(), edge).expect("the answer has been replayed");
    let play = |&direction| {
        game.play(direction).ok()?;
        let piles = board.cells().map(|cell| game.pile(cell)?.try_into().ok());
        Board::new(board.width(), board.height(), piles.collect::<Option<_>>()?).ok()
    };
    let mut positions: Vec<_> = answer.moves().iter().take(128).filter_map(play).collect();
    positions.reverse();
    positions
}

/// The board without one row, column, pile or block.
pub fn smaller_boards(board: &Board) -> Vec<Board> {
    let (width, height) = (board.width(), board.height());
    let remake = |width, height, pile: &dyn Fn(Cell, u8) -> Option<u8>| {
        let piles =
            board.cells().zip(board.piles()).filter_map(|(cell, &blocks)| pile(cell, blocks));
        Board::new(width, height, piles.collect()).ok()
    };
    let rows = (0..height)
        .map(|row| remake(width, height - 1, &|cell, pile| (cell.row != row).then_some(pile)));
    let cols = (0..width)
        .map(|col| remake(width - 1, height, &|cell, pile| (cell.col != col).then_some(pile)));
    let piles: Vec<Cell> =
        board.cells().filter(|&cell| board.pile(cell) != Some(0)).take(64).collect();
    let lower = |at: Cell, by: u8| {
        remake(width, height, &|cell, pile| {
            Some(if cell == at { pile.saturating_sub(by) } else { pile })
        })
    };
    let removed = piles.iter().map(|&at| lower(at, u8::MAX));
    let lowered = piles.iter().filter(|&&at| board.pile(at) > Some(1)).map(|&at| lower(at, 1));
    rows.chain(cols).chain(removed).chain(lowered).flatten().collect()
}
