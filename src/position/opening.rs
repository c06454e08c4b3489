//! First moves. All starts along one run-up lead to the same position, so they are one opening.

use super::{Position, Undo, Word, advance};
use crate::puzzle::{Cell, Direction, EdgeRule, Solution};

/// A pile and the direction in which it is hit first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Opening {
    row: u8,
    col: u8,
    pub direction: Direction,
    /// How many start cells lie along the run-up.
    pub starts: u8,
}

impl Opening {
    pub fn pile(self) -> Cell {
        Cell::new(self.row.into(), self.col.into())
    }

    /// The start cell nearest to the pile.
    pub fn start(self) -> Cell {
        advance(self.pile(), self.direction.opposite(), 2)
    }

    /// The answer that plays this opening and then `rest`.
    pub fn solution(self, rest: impl IntoIterator<Item = Direction>) -> Solution {
        Solution::new(self.start(), std::iter::once(self.direction).chain(rest).collect())
    }
}

impl<W: Word> Position<W> {
    /// Every legal first move.
    pub fn openings(&self) -> impl Iterator<Item = Opening> {
        self.piles().flat_map(|pile| self.openings_of(pile))
    }

    /// The first moves that lead to different positions.
    ///
    /// Sound because a single block leaves no rest: from whichever side it is hit, and under every
    /// edge rule, it is gone and the pusher stands on its cell.
    pub fn distinct_openings(&self) -> impl Iterator<Item = Opening> {
        let wanted = |pile| if self.pile(pile) == 1 { 1 } else { 4 };
        self.piles().flat_map(move |pile| self.openings_of(pile).take(wanted(pile)))
    }

    fn openings_of(&self, pile: Cell) -> impl Iterator<Item = Opening> {
        Direction::ALL.into_iter().filter_map(move |direction| {
            let back = direction.opposite();
            let behind = pile.step(back, self.width, self.height)?;
            let to_border = match back {
                Direction::Up => pile.row,
                Direction::Down => self.height - 1 - pile.row,
                Direction::Left => pile.col,
                Direction::Right => self.width - 1 - pile.col,
            };
            let run_up = self.distance(behind, back).min(to_border);
            let forbidden = self.edge == EdgeRule::Forbid
                && self.pile(pile) > 1
                && pile.step(direction, self.width, self.height).is_none();
            let (row, col) = (pile.row as u8, pile.col as u8);
            (run_up >= 2 && !forbidden).then(|| Opening {
                row,
                col,
                direction,
                starts: run_up as u8 - 1,
            })
        })
    }

    /// Puts the pusher on an empty cell.
    #[inline(always)]
    pub fn place(&mut self, start: Cell) {
        self.pusher = start;
    }

    /// Places the pusher and plays one of this position's openings.
    #[inline(always)]
    pub fn open(&mut self, opening: Opening) -> Undo {
        self.place(opening.start());
        self.apply(opening.direction).expect("an opening is a legal move")
    }
}
