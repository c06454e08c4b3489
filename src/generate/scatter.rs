//! Boards without a planted answer: blocks or letters thrown at random, and small changes to a board.

use super::recipe::Recipe;
use super::rng::Rng;
use crate::puzzle::{Board, Cell, Direction};

/// Drops each block on an empty cell or, half as often as `tall` says, on a pile with room.
pub fn scatter(recipe: &Recipe, rng: &mut Rng) -> Option<Board> {
    let mut piles = vec![0; recipe.width * recipe.height];
    let usable =
        |&at: &usize| recipe.may_hold_pile(Cell::new(at / recipe.width, at % recipe.width));
    let mut empty: Vec<usize> = (0..piles.len()).filter(usable).collect();
    let mut growing = Vec::new();
    for _ in 0..recipe.blocks {
        let stacks = !growing.is_empty() && (empty.is_empty() || rng.chance(recipe.tall / 2.0));
        let from = if stacks { &mut growing } else { &mut empty };
        let at = from.swap_remove(rng.below(from.len()));
        piles[at] += 1;
        if piles[at] < recipe.max_pile {
            growing.push(at);
        }
    }
    Board::new(recipe.width, recipe.height, piles).ok()
}

/// Draws a share of filled cells, and then each cell by itself.
pub fn fill(recipe: &Recipe, (least, most): (f64, f64), rng: &mut Rng) -> Option<Board> {
    let share = least + (most - least) * rng.unit();
    let pile = |_| if rng.chance(share) { rng.between(1, recipe.max_pile.into()) as u8 } else { 0 };
    let piles: Vec<u8> = (0..recipe.width * recipe.height).map(pile).collect();
    Board::new(recipe.width, recipe.height, piles).ok()
}

/// Moves one pile, or one of its blocks, to the next cell. `None` if the draw does not fit.
pub fn nudge(board: &Board, recipe: &Recipe, rng: &mut Rng) -> Option<Board> {
    let occupied: Vec<Cell> = board.cells().filter(|&cell| board.pile(cell) != Some(0)).collect();
    let from = rng.pick(&occupied);
    let to = from.step(rng.pick(&Direction::ALL), board.width(), board.height())?;
    let moved = if rng.chance(0.5) { board.pile(from)? } else { 1 };
    if !recipe.may_hold_pile(to) || board.pile(to)? + moved > recipe.max_pile {
        return None;
    }
    let mut piles = board.piles().to_vec();
    piles[from.row * board.width() + from.col] -= moved;
    piles[to.row * board.width() + to.col] += moved;
    Board::new(board.width(), board.height(), piles).ok()
}
