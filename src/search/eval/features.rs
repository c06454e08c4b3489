//! What the evaluation sees: each pile, and what lies on either side of it in each of its lines.

use crate::position::Word;
use crate::puzzle::EdgeRule;

// A *kind* says what stands on a cell: nothing, the pusher, or a pile in some class of height.
pub const EMPTY: u8 = 0;
pub const PUSHER: u8 = 1;
pub const SINGLE: u8 = 2;
/// The first kind that leaves a rest when it is hit.
pub const TALL: u8 = 3;

/// The states of one side of a pile; see [`Sides`].
pub const SIDES: usize = 8;

/// A *feature* is a kind with the states of its two sides in one line.
#[inline(always)]
pub fn kind_of(feature: usize) -> u8 {
    (feature / (SIDES * SIDES)) as u8
}

/// `feature` with another kind in the middle.
#[inline(always)]
pub fn with_kind(feature: usize, kind: u8) -> usize {
    usize::from(kind) * SIDES * SIDES + feature % (SIDES * SIDES)
}

/// A row or a column. The pusher counts as a single block, since it links its lines as one does.
#[derive(Clone, Copy)]
pub struct Line<W> {
    occupied: W,
    tall: W,
}

/// The ends of the lines along one axis.
#[derive(Clone, Copy)]
pub struct Walls<W> {
    last: W,
    /// All ones if a pile may be pushed against a wall.
    soft: W,
}

/// The side states of all the piles of a line, as three bit planes for each side.
///
/// | State | That way lies |
/// |---|---|
/// | 0 | more than one pile, at a distance |
/// | 1, 3 | one single block, or one tall pile, at a distance |
/// | 2 | nothing |
/// | 4, 5 | a neighbour, with more behind it or without |
/// | 6, 7 | the border, under `forbid` or under another rule |
#[derive(Clone, Copy)]
pub struct Sides<W>([W; 6]);

impl<W: Word> Walls<W> {
    pub fn new(length: usize, edge: EdgeRule) -> Self {
        Self {
            last: W::bit(length - 1),
            soft: if edge == EdgeRule::Forbid { W::ZERO } else { !W::ZERO },
        }
    }
}

impl<W: Word> Line<W> {
    pub const EMPTY: Self = Self { occupied: W::ZERO, tall: W::ZERO };

    /// Changes the kind on cell `at`.
    #[inline(always)]
    pub fn replace(&mut self, at: usize, old: u8, new: u8) {
        self.occupied ^= W::from((old == EMPTY) != (new == EMPTY)) << (at % W::BITS);
        self.tall ^= W::from((old >= TALL) != (new >= TALL)) << (at % W::BITS);
    }

    #[inline(always)]
    pub fn sides(self, walls: Walls<W>) -> Sides<W> {
        let piles = self.occupied;
        let (first, last) = (piles.lowest(), piles.highest());
        let [a, b, c] = self.side(first, (piles ^ first).lowest(), piles << 1, W::ONE, walls.soft);
        let [d, e, f] =
            self.side(last, (piles ^ last).highest(), piles >> 1, walls.last, walls.soft);
        Sides([d, e, f, a, b, c])
    }

    /// The planes of the side towards one end, from the two piles nearest to that end.
    #[inline(always)]
    fn side(self, first: W, second: W, shifted: W, wall: W, soft: W) -> [W; 3] {
        let (neighboured, at_wall) = (self.occupied & shifted, self.occupied & wall);
        let sees_tall = if (first & self.tall).any() { second & !neighboured } else { W::ZERO };
        [second | (at_wall & soft), first | sees_tall, neighboured | at_wall]
    }
}

impl<W: Word> Sides<W> {
    pub const EMPTY: Self = Self([W::ZERO; 6]);

    /// The feature of the `kind` on cell `at`. That of an empty cell is 0.
    #[inline(always)]
    pub fn feature(&self, at: usize, kind: u8) -> usize {
        let mut feature = usize::from(kind);
        for plane in (0..6).rev() {
            feature = 2 * feature + usize::from((self.0[plane] >> (at % W::BITS) & W::ONE).any());
        }
        feature
    }

    /// The cells whose sides are not the same in `other`.
    #[inline(always)]
    pub fn differences(&self, other: &Self) -> W {
        let mut cells = W::ZERO;
        for plane in 0..6 {
            cells |= self.0[plane] ^ other.0[plane];
        }
        cells
    }
}
