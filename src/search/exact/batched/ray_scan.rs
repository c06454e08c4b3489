//! The nearest block in each direction, for the pusher of each lane.

use fearless_simd::{i8x32, prelude::*, u16x16};

use super::cells::{BOTH, Cells, ROW};

/// The longest side on which every distance differs from [`NOTHING`].
pub const RANGE: usize = 127;

/// A distance is stored with its top bit flipped. One signed minimum then finds the nearest block
/// ahead, and one maximum the nearest behind, and this value loses to both.
const NOTHING: i8 = -1;
const FLIP: u16 = 0x80 * BOTH;

/// Each field has a byte for each axis, as a packed cell does.
#[derive(Clone, Copy)]
pub struct RayScan<S: Simd> {
    origin: i8x32<S>,
    /// Down and right.
    ahead: i8x32<S>,
    /// Up and left.
    behind: i8x32<S>,
}

impl<S: Simd> RayScan<S> {
    #[inline(always)]
    pub fn new(pusher: Cells<S>) -> Self {
        let nothing = i8x32::splat(pusher.simd, NOTHING);
        Self { origin: (pusher ^ FLIP).bitcast(), ahead: nothing, behind: nothing }
    }

    /// Takes in a block, which must not be on the pusher's cell.
    #[inline(always)]
    pub fn add(&mut self, block: Cells<S>) {
        let distance = block.bitcast::<i8x32<S>>() - self.origin;
        let sideways: i8x32<S> = distance.bitcast::<Cells<S>>().swap_bytes().bitcast();
        let distance = distance | sideways.simd_gt(i8::MIN).to_vector();
        self.ahead = self.ahead.min(distance);
        self.behind = self.behind.max(distance);
    }

    /// The offsets to the nearest blocks behind and ahead. They mean nothing where there is none.
    #[inline(always)]
    pub fn offsets(self) -> [Cells<S>; 2] {
        [self.behind.bitcast::<Cells<S>>() ^ FLIP, self.ahead.bitcast::<Cells<S>>() ^ FLIP]
    }

    /// The [`Moves`](crate::position::Moves) of each lane: a block is there, but not next door.
    #[inline(always)]
    pub fn moves(self) -> u16x16<S> {
        let behind = self.behind.simd_gt(NOTHING) & self.behind.simd_lt(i8::MAX);
        let ahead = self.ahead.simd_lt(NOTHING) & self.ahead.simd_gt(i8::MIN + 1);
        let ways: u16x16<S> = ((behind.to_vector() & 1) | (ahead.to_vector() & 2)).bitcast();
        (ways & ROW) | ways >> 6
    }
}
