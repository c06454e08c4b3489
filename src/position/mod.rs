//! The state that every search works on: a bit mask for each row and column, and the pile heights.

mod key;
mod opening;
#[cfg(test)]
mod tests;
mod walk;
mod word;

pub use opening::Opening;
pub use walk::{Arrival, Flow, Visitor};
pub(crate) use word::with_word;
pub use word::{PerCell, PerLine, Word};

use crate::puzzle::{Board, Cell, Direction, EdgeRule, Replay};

/// A set of directions: bit `d` stands for the [`Direction`] numbered `d`.
pub type Moves = u8;

#[inline(always)]
pub fn directions(moves: Moves) -> impl Iterator<Item = Direction> {
    u32::from(moves).ones().map(Direction::from_bits)
}

/// What [`Position::undo`] needs to take a move back.
#[derive(Clone, Copy, Debug)]
pub struct Undo {
    pub from: Cell,
    pub hit: Cell,
    /// Where the rest went, or would have; the same as `hit` at the edge.
    pub landing: Cell,
    /// The height of the pile that was hit.
    pub pile: u16,
    /// The blocks that `landing` received.
    pub rest: u16,
}

/// A board in play. Heights are `u16`, which holds every block of a [`Board`] on one cell.
#[derive(Clone, PartialEq)]
pub struct Position<W: Word> {
    rows: PerLine<W, W>,
    cols: PerLine<W, W>,
    heights: PerCell<W, u16>,
    pusher: Cell,
    blocks: usize,
    width: usize,
    height: usize,
    edge: EdgeRule,
}

impl<W: Word> Position<W> {
    /// The board's piles. The pusher is placed by [`Self::open`].
    #[inline(always)]
    pub fn new(board: &Board, edge: EdgeRule) -> Self {
        Self::of_piles(board.piles(), board.width(), board.blocks(), edge)
    }

    pub fn of_game(Replay { game, .. }: &Replay) -> Self {
        let piles = Self::of_piles(&game.piles, game.width, game.blocks, game.edge);
        Self { pusher: game.pusher, ..piles }
    }

    #[inline(always)]
    fn of_piles(
        piles: &[impl Copy + Into<u16>],
        width: usize,
        blocks: usize,
        edge: EdgeRule,
    ) -> Self {
        let height = piles.len() / width;
        assert!(width.max(height) <= W::BITS);
        let mut position = Self {
            rows: PerLine::filled(W::ZERO),
            cols: PerLine::filled(W::ZERO),
            heights: PerLine::filled(PerLine::filled(0)),
            pusher: Cell::new(0, 0),
            blocks,
            width,
            height,
            edge,
        };
        for (row, piles) in piles.chunks_exact(width).enumerate() {
            let mask =
                piles.iter().rfold(W::ZERO, |mask, &pile| mask << 1 | W::from(pile.into() != 0));
            position.rows[row] = mask;
            for col in mask.ones() {
                position.cols[col] |= W::bit(row);
                position.heights[row][col] = piles[col].into();
            }
        }
        position
    }

    #[inline(always)]
    pub fn pusher(&self) -> Cell {
        self.pusher
    }

    #[inline(always)]
    pub fn blocks(&self) -> usize {
        self.blocks
    }

    #[inline(always)]
    pub fn width(&self) -> usize {
        self.width
    }

    #[inline(always)]
    pub fn height(&self) -> usize {
        self.height
    }

    /// The rows and the columns together.
    pub fn lines(&self) -> usize {
        self.width + self.height
    }

    #[inline(always)]
    pub fn edge(&self) -> EdgeRule {
        self.edge
    }

    #[inline(always)]
    pub fn pile(&self, cell: Cell) -> u16 {
        self.heights[cell.row][cell.col]
    }

    /// The piles of a row, or of a column if `axis` is 1. `None` outside the grid.
    #[inline(always)]
    pub fn line(&self, axis: usize, index: usize) -> Option<W> {
        (index < [self.height, self.width][axis]).then_some([&self.rows, &self.cols][axis][index])
    }

    /// The cells that hold piles, row by row.
    pub fn piles(&self) -> impl Iterator<Item = Cell> {
        (0..self.height).flat_map(|row| self.rows[row].ones().map(move |col| Cell::new(row, col)))
    }

    /// The directions with a pile at the end of a run-up. The edge rule may still refuse one.
    #[inline(always)]
    pub fn moves(&self) -> Moves {
        self.moves_from(self.pusher)
    }

    /// [`Self::moves`] for a pusher on `cell`, whatever stands there now.
    #[inline(always)]
    fn moves_from(&self, cell: Cell) -> Moves {
        let (row, col) = (self.rows[cell.row], self.cols[cell.col]);
        let open = |direction| Moves::from(is_open(row, col, cell, direction)) << direction as u8;
        open(Direction::Up) | open(Direction::Down) | open(Direction::Left) | open(Direction::Right)
    }

    /// Steps from an empty cell to the first pile, or `W::BITS` if there is none.
    #[inline(always)]
    fn distance(&self, from: Cell, direction: Direction) -> usize {
        let vertical = direction.is_vertical();
        let (row, col) = (self.rows[from.row], self.cols[from.col]);
        let (line, at) = if vertical { (col, from.row) } else { (row, from.col) };
        let forwards = (line >> (at % W::BITS)).trailing_zeros();
        let backwards = (line << (!at % W::BITS)).leading_zeros();
        if matches!(direction, Direction::Down | Direction::Right) { forwards } else { backwards }
    }

    /// Whether a step in `direction` from the grid to `cell` has left the grid.
    #[inline(always)]
    fn is_past_edge(&self, cell: Cell, direction: Direction) -> bool {
        let vertical = direction.is_vertical();
        let (at, length) = if vertical { (cell.row, self.height) } else { (cell.col, self.width) };
        at >= length
    }

    /// Plays one of [`Self::moves`], unless the edge rule forbids it.
    #[inline(always)]
    pub fn apply(&mut self, direction: Direction) -> Option<Undo> {
        let from = self.pusher;
        let hit = advance(from, direction, self.distance(from, direction));
        let pile = self.pile(hit);
        let mut pusher = hit;
        let mut landing = advance(hit, direction, 1);
        let mut rest = pile - 1;
        if self.is_past_edge(landing, direction) {
            landing = hit;
            match self.edge {
                _ if rest == 0 => {}
                EdgeRule::Clear => rest = 0,
                EdgeRule::Stay => pusher = advance(hit, direction.opposite(), 1),
                EdgeRule::Forbid => return None,
            }
        }
        self.heights[hit.row][hit.col] = 0;
        self.toggle(hit, true);
        let under = self.pile(landing);
        self.heights[landing.row][landing.col] = under + rest;
        self.toggle(landing, (under == 0) & (rest != 0));
        self.pusher = pusher;
        self.blocks -= usize::from(pile - rest);
        Some(Undo { from, hit, landing, pile, rest })
    }

    /// Takes back the last move.
    #[inline(always)]
    pub fn undo(&mut self, undo: &Undo) {
        let &Undo { from, hit, landing, pile, rest } = undo;
        let under = self.pile(landing) - rest;
        self.heights[landing.row][landing.col] = under;
        self.toggle(landing, (under == 0) & (rest != 0));
        self.heights[hit.row][hit.col] = pile;
        self.toggle(hit, true);
        self.pusher = from;
        self.blocks += usize::from(pile - rest);
    }

    #[inline(always)]
    fn toggle(&mut self, cell: Cell, really: bool) {
        self.rows[cell.row] ^= W::from(really) << (cell.col % W::BITS);
        self.cols[cell.col] ^= W::from(really) << (cell.row % W::BITS);
    }
}

/// Whether, from `cell` in this `row` and `col`, there is a pile at the end of a run-up.
#[inline(always)]
fn is_open<W: Word>(row: W, col: W, cell: Cell, direction: Direction) -> bool {
    // Each of these puts the next cell in the sign bit, and the cells beyond it in the others.
    let ahead = match direction {
        Direction::Up => col << (!cell.row % W::BITS) << 1,
        Direction::Down => (col >> (cell.row % W::BITS) >> 1).rotate_right(),
        Direction::Left => row << (!cell.col % W::BITS) << 1,
        Direction::Right => (row >> (cell.col % W::BITS) >> 1).rotate_right(),
    };
    ahead.is_positive()
}

/// The cell `steps` further on. Past the top or left border, the coordinate wraps to a huge one.
#[inline(always)]
fn advance(cell: Cell, direction: Direction, steps: usize) -> Cell {
    let (down, right) = direction.offset();
    let steps = steps as isize;
    Cell::new(
        cell.row.wrapping_add_signed(down * steps),
        cell.col.wrapping_add_signed(right * steps),
    )
}
