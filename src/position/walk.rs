//! The inner loop of every search: a depth-first walk, compiled once for each direction.
//!
//! It restores saved words rather than undoing moves, and leaves the edge to a slower path.

use super::{Moves, Position, Word, advance, is_open};
use crate::puzzle::{Cell, Direction};

/// A position that a walk has reached.
#[derive(Clone, Copy)]
pub struct Arrival {
    pub direction: Direction,
    pub blocks: usize,
    pub moves: Moves,
    /// Whether there is one pile less, since the one that was hit has gone or merged.
    pub has_fewer_piles: bool,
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
    type ParentState: Copy;

    fn visit(&mut self, parent: Self::ParentState, arrival: Arrival) -> Flow<Self::ParentState>;

    /// After a stop, gets each move of the path, deepest first, with the moves not tried after it.
    fn unwind(&mut self, _arrival: Direction, _untried: Moves) {}
}

/// Evaluates `$stops` with `$way` as each direction's constant number, until it is `true`. Then
/// gives the directions that it did not reach.
macro_rules! each_way {
    ($way:ident => $stops:expr) => {
        each_way!($way => $stops, 0 1 2 3)
    };
    ($way:ident => $stops:expr, $($number:literal)+) => {
        $(if { const $way: usize = $number; $stops } {
            Some(!1 << $number)
        } else)+ {
            None::<Moves>
        }
    };
}

impl<W: Word> Position<W> {
    /// Visits what follows from `moves`, some of this position's, and leaves the position as it
    /// was.
    ///
    /// If the visitor stops, gives the `moves` not tried. The visitor must also bound the depth,
    /// since each move takes a stack frame.
    #[inline(always)]
    pub fn walk<V: Visitor>(
        &mut self,
        moves: Moves,
        visitor: &mut V,
        state: V::ParentState,
    ) -> Option<Moves> {
        let (from, blocks) = (self.pusher, self.blocks);
        let untried = each_way!(WAY => {
            moves & 1 << WAY != 0 && self.step::<WAY, V>(from, blocks, visitor, state)
        });
        untried.map(|untried| moves & untried)
    }

    /// Visits one move and all below it. Returns whether the visitor stopped.
    ///
    /// The pusher and the block count travel in registers; the fields stay those of the start.
    #[inline(never)]
    fn step<const DIRECTION: usize, V: Visitor>(
        &mut self,
        from: Cell,
        blocks: usize,
        visitor: &mut V,
        parent: V::ParentState,
    ) -> bool {
        let direction = Direction::from_bits(DIRECTION);
        // Wrapping changes no cell on the grid, and once here spares every index its own.
        let wrap = |cell: Cell| Cell::new(cell.row % W::BITS, cell.col % W::BITS);
        let hit = advance(wrap(from), direction, self.distance(from, direction));
        if self.is_past_edge(advance(hit, direction, 1), direction) {
            return self.step_to_edge(from, direction, blocks, visitor, parent);
        }
        let (hit, blocks) = (wrap(hit), blocks - 1);
        let moves = self.moves_after(hit, direction);
        let has_fewer_piles = (self.pile(hit) == 1) | (self.pile(advance(hit, direction, 1)) > 0);
        let arrival = Arrival { direction, blocks, moves, has_fewer_piles };
        let state = match visitor.visit(parent, arrival) {
            Flow::Enter(state) => state,
            Flow::Skip => return false,
            Flow::Stop => return self.unwind(visitor, hit, direction, Moves::MAX),
        };

        let pile = self.pile(hit);
        let row = self.rows[hit.row];
        let col = self.cols[hit.col];
        self.heights[hit.row][hit.col] = 0;
        self.rows[hit.row] = row ^ W::bit(hit.col);
        self.cols[hit.col] = col ^ W::bit(hit.row);
        let open = |way| is_open(row, col, hit, Direction::from_bits(way));
        let untried = if pile == 1 {
            each_way!(WAY => open(WAY) && self.step::<WAY, V>(hit, blocks, visitor, state))
        } else {
            let landing = advance(hit, direction, 1);
            let under = self.pile(landing);
            let row = self.rows[landing.row];
            let col = self.cols[landing.col];
            self.heights[landing.row][landing.col] = under + pile - 1;
            self.rows[landing.row] = row | W::bit(landing.col);
            self.cols[landing.col] = col | W::bit(landing.row);
            let untried = each_way!(WAY => {
                WAY != DIRECTION && open(WAY) && self.step::<WAY, V>(hit, blocks, visitor, state)
            });
            self.heights[landing.row][landing.col] = under;
            match direction {
                Direction::Up | Direction::Down => self.rows[landing.row] = row,
                Direction::Left | Direction::Right => self.cols[landing.col] = col,
            }
            untried
        };
        self.heights[hit.row][hit.col] = pile;
        (self.rows[hit.row], self.cols[hit.col]) = (row, col);
        untried.is_some_and(|untried| self.unwind(visitor, hit, direction, untried))
    }

    /// The moves once `hit` is hit. A rest lands in the next cell, which leaves no run-up that way.
    #[inline(always)]
    fn moves_after(&self, hit: Cell, direction: Direction) -> Moves {
        self.moves_from(hit) & !(Moves::from(self.pile(hit) > 1) << direction as u8)
    }

    #[cold]
    #[inline(never)]
    fn unwind(
        &self,
        visitor: &mut impl Visitor,
        hit: Cell,
        direction: Direction,
        untried: Moves,
    ) -> bool {
        visitor.unwind(direction, self.moves_after(hit, direction) & untried);
        true
    }

    /// [`Self::step`] where the edge rule may have a say.
    #[inline(never)]
    fn step_to_edge<V: Visitor>(
        &mut self,
        from: Cell,
        direction: Direction,
        blocks: usize,
        visitor: &mut V,
        parent: V::ParentState,
    ) -> bool {
        let start = (self.pusher, self.blocks);
        (self.pusher, self.blocks) = (from, blocks);
        let untried = self.apply(direction).and_then(|undo| {
            let (blocks, moves) = (self.blocks, self.moves());
            let arrival = Arrival { direction, blocks, moves, has_fewer_piles: undo.rest == 0 };
            let untried = match visitor.visit(parent, arrival) {
                Flow::Enter(state) => self.walk(moves, visitor, state),
                Flow::Skip => None,
                Flow::Stop => Some(moves),
            };
            self.undo(&undo);
            untried
        });
        (self.pusher, self.blocks) = start;
        untried.inspect(|&untried| visitor.unwind(direction, untried)).is_some()
    }
}
