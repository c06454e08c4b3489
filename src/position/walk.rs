//! The inner loop of every search: a depth-first walk, compiled once for each direction.
//!
//! Its time goes to mispredicted branches. So it reads a position's moves before making the
//! position, never makes a dead end, and restores saved words rather than undoing moves.

use std::ops::ControlFlow::{self, Break, Continue};

use super::{Moves, Position, Word, advance};
use crate::puzzle::{Cell, Direction};

/// A position that a walk has reached.
#[derive(Clone, Copy)]
pub struct Arrival {
    pub direction: Direction,
    pub blocks: usize,
    pub moves: Moves,
}

/// What a walk does with a position.
pub enum Flow<T> {
    /// Visits its children, handing each this value.
    Enter(T),
    Skip,
    /// Ends the walk.
    Stop,
}

pub trait Visitor {
    /// What a position hands down to its children.
    type Heirloom: Copy;

    fn visit(&mut self, inherited: Self::Heirloom, arrival: Arrival) -> Flow<Self::Heirloom>;

    /// After a stop, gets each move of the path, deepest first, with the moves not tried after it.
    fn unwind(&mut self, _arrival: Direction, _untried: Moves) {}
}

impl<W: Word> Position<W> {
    /// Visits what follows from `moves`, some of this position's, and leaves the position as it was.
    ///
    /// If the visitor stops, gives the `moves` not tried. The visitor must also bound the depth,
    /// since each move takes a stack frame.
    #[inline(always)]
    pub fn walk<V: Visitor>(
        &mut self,
        moves: Moves,
        visitor: &mut V,
        heirloom: V::Heirloom,
    ) -> Option<Moves> {
        self.walk_from(self.pusher, self.blocks, moves, visitor, heirloom)
    }

    /// The pusher and the block count travel in registers; the fields stay those of the start.
    #[inline(always)]
    fn walk_from<V: Visitor>(
        &mut self,
        from: Cell,
        blocks: usize,
        moves: Moves,
        visitor: &mut V,
        heirloom: V::Heirloom,
    ) -> Option<Moves> {
        if moves & 1 != 0 && self.step::<0, V>(from, blocks, visitor, heirloom) {
            Some(moves & 0b1110)
        } else if moves & 2 != 0 && self.step::<1, V>(from, blocks, visitor, heirloom) {
            Some(moves & 0b1100)
        } else if moves & 4 != 0 && self.step::<2, V>(from, blocks, visitor, heirloom) {
            Some(moves & 0b1000)
        } else if moves & 8 != 0 && self.step::<3, V>(from, blocks, visitor, heirloom) {
            Some(0)
        } else {
            None
        }
    }

    /// Visits one move and all below it. Returns whether the visitor stopped.
    #[inline(never)]
    fn step<const DIRECTION: usize, V: Visitor>(
        &mut self,
        from: Cell,
        blocks: usize,
        visitor: &mut V,
        inherited: V::Heirloom,
    ) -> bool {
        let direction = Direction::from_bits(DIRECTION);
        let hit = advance(from, direction, self.distance(from, direction));
        let (landing, rest) = (advance(hit, direction, 1), self.pile(hit) - 1);
        if self.is_past_edge(landing, direction) {
            return self.step_to_edge(from, direction, blocks, visitor, inherited);
        }
        // A rest lands in the next cell, which leaves no run-up that way.
        let moves = self.moves_from(hit) & !(Moves::from(rest != 0) << DIRECTION);
        let arrival = Arrival { direction, blocks: blocks - 1, moves };
        let heirloom = match arrive(visitor, inherited, arrival) {
            Continue(heirloom) => heirloom,
            Break(stopped) => return stopped,
        };

        let (row, col) = (self.rows[hit.row], self.cols[hit.col]);
        self.heights[hit.row][hit.col] = 0;
        self.rows[hit.row] = row ^ W::bit(hit.col);
        self.cols[hit.col] = col ^ W::bit(hit.row);
        let untried = if rest == 0 {
            self.walk_from(hit, blocks - 1, moves, visitor, heirloom)
        } else {
            let under = self.pile(landing);
            let (row, col) = (self.rows[landing.row], self.cols[landing.col]);
            self.heights[landing.row][landing.col] = under + rest;
            self.rows[landing.row] = row | W::bit(landing.col);
            self.cols[landing.col] = col | W::bit(landing.row);
            let untried = self.walk_from(hit, blocks - 1, moves, visitor, heirloom);
            self.heights[landing.row][landing.col] = under;
            match direction {
                Direction::Up | Direction::Down => self.rows[landing.row] = row,
                Direction::Left | Direction::Right => self.cols[landing.col] = col,
            }
            untried
        };
        self.heights[hit.row][hit.col] = rest + 1;
        (self.rows[hit.row], self.cols[hit.col]) = (row, col);
        untried.inspect(|&untried| visitor.unwind(direction, untried)).is_some()
    }

    /// [`Self::step`] where the edge rule may have a say.
    #[inline(never)]
    fn step_to_edge<V: Visitor>(
        &mut self,
        from: Cell,
        direction: Direction,
        blocks: usize,
        visitor: &mut V,
        inherited: V::Heirloom,
    ) -> bool {
        let start = (self.pusher, self.blocks);
        (self.pusher, self.blocks) = (from, blocks);
        let stopped = self.apply(direction).is_some_and(|undo| {
            let arrival = Arrival { direction, blocks: self.blocks, moves: self.moves() };
            let stopped = match arrive(visitor, inherited, arrival) {
                Continue(heirloom) => {
                    let untried = self.walk(arrival.moves, visitor, heirloom);
                    untried.inspect(|&untried| visitor.unwind(direction, untried)).is_some()
                }
                Break(stopped) => stopped,
            };
            self.undo(&undo);
            stopped
        });
        (self.pusher, self.blocks) = start;
        stopped
    }
}

/// Goes on if there are children to visit. Otherwise says whether the visitor stopped.
#[inline(always)]
fn arrive<V: Visitor>(
    visitor: &mut V,
    inherited: V::Heirloom,
    arrival: Arrival,
) -> ControlFlow<bool, V::Heirloom> {
    match visitor.visit(inherited, arrival) {
        Flow::Enter(heirloom) if arrival.moves != 0 => Continue(heirloom),
        Flow::Enter(_) | Flow::Skip => Break(false),
        Flow::Stop => {
            visitor.unwind(arrival.direction, arrival.moves);
            Break(true)
        }
    }
}
