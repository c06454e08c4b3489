//! Makes a failing input smaller for as long as it fails in the same way.

use std::io;
use std::mem::discriminant;

use super::trial::Trial;
use super::{Failure, Fault};
use crate::puzzle::{Board, Cell, EdgeRule, Replay};

const MAX_TRIALS: usize = 4000;
/// A hang costs a whole timeout, so it counts as this many trials.
const HANG_COST: usize = MAX_TRIALS / 4;

pub fn shrink(mut failure: Failure, trial: &Trial) -> io::Result<Failure> {
    let mut spent = 0;
    'smaller: loop {
        for boards in smaller_inputs(&failure, trial) {
            if spent >= MAX_TRIALS {
                break;
            }
            let fault = trial.check(&boards, failure.edge)?;
            spent += if fault == Some(Fault::Hang) { HANG_COST } else { 1 };
            if let Some(fault) =
                fault.filter(|fault| discriminant(fault) == discriminant(&failure.fault))
            {
                (failure.boards, failure.fault) = (boards, fault);
                continue 'smaller;
            }
        }
        return Ok(failure);
    }
}

/// Inputs with fewer boards, cells or blocks, the boldest first.
fn smaller_inputs(failure: &Failure, trial: &Trial) -> Vec<Vec<Board>> {
    let boards = &failure.boards;
    let mut inputs = Vec::new();
    let mut span = boards.len() / 2;
    while span > 0 {
        let without =
            |start: usize| [&boards[..start], &boards[boards.len().min(start + span)..]].concat();
        inputs.extend((0..boards.len()).step_by(span).map(without));
        span /= 2;
    }
    for (at, board) in boards.iter().enumerate().take(4) {
        let smaller =
            after_moves(board, failure.edge, trial).into_iter().chain(smaller_boards(board));
        let smaller = smaller.filter(|smaller| smaller.blocks() > 0);
        inputs
            .extend(smaller.map(|smaller| [&boards[..at], &[smaller], &boards[at + 1..]].concat()));
    }
    inputs
}

/// The positions along an answer, latest first. Unlike most changes, these stay solvable.
fn after_moves(board: &Board, edge: EdgeRule, trial: &Trial) -> Vec<Board> {
    let positions = trial.answer(board, edge).and_then(|answer| {
        let mut game = Replay::new(board, answer.start(), edge).ok()?;
        let play = |&direction| {
            game.play(direction).ok()?;
            let piles = board
                .cells()
                .map(|cell| game.pile(cell)?.try_into().ok())
                .collect::<Option<_>>()?;
            Board::new(board.width(), board.height(), piles).ok()
        };
        Some(answer.moves().iter().take(64).filter_map(play).collect::<Vec<_>>())
    });
    positions.into_iter().flatten().rev().collect()
}

fn smaller_boards(board: &Board) -> Vec<Board> {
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
