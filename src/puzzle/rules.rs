//! The rules, written once and plainly. Everything faster is checked against this.

use super::board::{Board, Cell};
use super::direction::Direction;
use super::edge::EdgeRule;

/// Why a move cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The pusher would slide off the grid.
    #[error("there is no pile that way")]
    NoPile,
    /// The pile on this cell is directly next to the pusher.
    #[error("the pile at {0} is in the very next cell, so there is no run-up")]
    NoRunUp(Cell),
    /// Under [`EdgeRule::Forbid`], the rest of the pile on this cell would leave the grid.
    #[error("the rest of the pile at {0} would land outside the grid, which the edge rule forbids")]
    OverTheEdge(Cell),
}

/// Why an answer does not solve a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum VerifyError {
    /// The start cell is not on the grid.
    #[error("the start, {0}, is outside the grid")]
    StartOutside(Cell),
    /// The start cell holds a pile.
    #[error("the start, {0}, is on a pile")]
    StartOnPile(Cell),
    /// A move breaks the rules.
    #[error("move {number} ({direction} from {from}) is illegal: {cause}")]
    Move {
        /// Which move, counted from 1.
        number: usize,
        /// The move itself.
        direction: Direction,
        /// Where the pusher stood.
        from: Cell,
        /// The rule that it breaks.
        cause: IllegalMove,
    },
    /// Every move is legal, but this many blocks remain.
    #[error("after the last move, blocks are left: {0}")]
    BlocksLeft(usize),
}

/// What one move did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// Where the pusher stood.
    pub from: Cell,
    /// Where it stands now.
    pub to: Cell,
    /// The pile that it hit.
    pub hit: Cell,
    /// Where the rest of that pile is now, unless nothing is left of it.
    pub rest: Option<Cell>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Game {
    pub width: usize,
    pub height: usize,
    pub edge: EdgeRule,
    pub piles: Vec<u16>,
    pub pusher: Cell,
    pub blocks: usize,
    pub played: usize,
}

impl Game {
    pub fn new(board: &Board, start: Cell, edge: EdgeRule) -> Result<Self, VerifyError> {
        match board.pile(start) {
            None => Err(VerifyError::StartOutside(start)),
            Some(1..) => Err(VerifyError::StartOnPile(start)),
            Some(0) => Ok(Self {
                width: board.width(),
                height: board.height(),
                edge,
                piles: board.piles().iter().map(|&pile| pile.into()).collect(),
                pusher: start,
                blocks: board.blocks(),
                played: 0,
            }),
        }
    }

    /// Gives what the move did, and the height of the pile that it hit.
    pub fn play(&mut self, direction: Direction) -> Result<(Step, u16), VerifyError> {
        let (number, from) = (self.played + 1, self.pusher);
        let (hit, to, landing) = self.plan(direction).map_err(|cause| VerifyError::Move {
            number,
            direction,
            from,
            cause,
        })?;
        let [source, target] = [hit, landing.unwrap_or(hit)].map(|cell| self.index(cell));
        let pile = std::mem::take(&mut self.piles[source]);
        let rest = if landing.is_some() { pile - 1 } else { 0 };
        self.piles[target] += rest;
        self.blocks -= usize::from(pile - rest);
        (self.pusher, self.played) = (to, number);
        Ok((Step { from, to, hit, rest: landing.filter(|_| rest > 0) }, pile))
    }

    /// The pile that a move hits, where the pusher stops, and where a rest would land.
    pub fn plan(&self, direction: Direction) -> Result<(Cell, Cell, Option<Cell>), IllegalMove> {
        let next = |cell: Cell| cell.step(direction, self.width, self.height);
        let mut before = self.pusher;
        let mut hit = next(self.pusher).ok_or(IllegalMove::NoPile)?;
        while self.piles[self.index(hit)] == 0 {
            (before, hit) = (hit, next(hit).ok_or(IllegalMove::NoPile)?);
        }
        match (next(hit), self.edge) {
            _ if before == self.pusher => Err(IllegalMove::NoRunUp(hit)),
            (Some(beyond), _) => Ok((hit, hit, Some(beyond))),
            _ if self.piles[self.index(hit)] == 1 => Ok((hit, hit, None)),
            (None, EdgeRule::Clear) => Ok((hit, hit, None)),
            (None, EdgeRule::Stay) => Ok((hit, before, Some(hit))),
            (None, EdgeRule::Forbid) => Err(IllegalMove::OverTheEdge(hit)),
        }
    }

    pub fn index(&self, cell: Cell) -> usize {
        cell.row * self.width + cell.col
    }
}
