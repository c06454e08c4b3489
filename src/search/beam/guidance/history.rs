//! History bonuses: rewards for hitting the piles that earlier games left over.

use crate::position::{Position, Undo, Word};
use crate::puzzle::{Board, Cell, Direction};
use crate::search::eval::fixed_point::SCORE_ONE;

/// A higher bonus would outweigh all else, and many of them might overflow.
const MOST: i32 = 32 * SCORE_ONE;

/// What a pile is worth, by the number of its cell. Each of its blocks carries an equal part.
#[derive(Clone)]
pub struct History(Box<[i32]>);

impl History {
    pub fn new() -> Self {
        Self(vec![0; Board::MAX_SIDE * Board::MAX_SIDE].into())
    }

    /// Puts `bonus` on each pile of `end`, and traces it back to the start of the `game`.
    pub fn of_leftovers<W: Word>(
        mut end: Position<W>,
        game: &[(Undo, Direction)],
        bonus: i32,
    ) -> Self {
        let mut history = Self::new();
        end.piles().for_each(|pile| history.raise(pile, bonus));
        for (undo, _) in game.iter().rev() {
            if undo.rest > 0 {
                let merged = end.pile(undo.landing) > undo.rest;
                let share = history.on(undo.landing) >> u32::from(merged);
                *history.at(undo.landing) -= share;
                *history.at(undo.hit) = share;
            }
            end.undo(undo);
        }
        history
    }

    pub fn raise(&mut self, cell: Cell, amount: i32) {
        *self.at(cell) = MOST.min(self.on(cell) + amount);
    }

    #[inline(always)]
    pub fn on(&self, cell: Cell) -> i32 {
        self.0[usize::from(cell.number())]
    }

    #[inline(always)]
    fn at(&mut self, cell: Cell) -> &mut i32 {
        &mut self.0[usize::from(cell.number())]
    }

    /// Follows a move that hit a pile with `bonus` on it. Gives the part that it earned.
    #[inline]
    pub fn collect(&mut self, undo: &Undo, bonus: i32) -> i32 {
        let moved = moved_part(undo, bonus);
        *self.at(undo.hit) = 0;
        *self.at(undo.landing) += moved;
        bonus - moved
    }

    /// Takes [`Self::collect`] back, and gives the same.
    #[inline]
    pub fn restore(&mut self, undo: &Undo, bonus: i32) -> i32 {
        let moved = moved_part(undo, bonus);
        *self.at(undo.landing) -= moved;
        *self.at(undo.hit) = bonus;
        bonus - moved
    }
}

fn moved_part(undo: &Undo, bonus: i32) -> i32 {
    (i64::from(bonus) * i64::from(undo.rest) / i64::from(undo.pile)) as i32
}
