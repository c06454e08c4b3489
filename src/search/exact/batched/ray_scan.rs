//! The nearest block in each direction, for the pusher of each lane.

use fearless_simd::{i8x32, prelude::*, u8x32, u16x16};

use super::cells::{Lane, Vector};

pub trait RayScan<L: Lane, S: Simd>: Copy {
    fn new(pusher: Vector<L, S>) -> Self;

    fn add(&mut self, block: Vector<L, S>);

    /// The signed offsets to the nearest blocks behind (up and left) and ahead, packed as cells are.
    /// They mean nothing where there is no move.
    fn offsets(self) -> [Vector<L, S>; 2];

    /// The [`Moves`](crate::position::Moves) of each lane: a block is there, but not next door.
    fn moves(self) -> Vector<L, S>;
}

/// A distance is stored with its top bit flipped. One signed minimum then finds the nearest block
/// ahead, and one maximum the nearest behind, and this value loses to both.
const NOTHING: i8 = -1;
const FLIP: u16 = 0x80 * u16::BOTH;

/// Each field has a byte for each axis, as a packed cell does. No block may be on the pusher's cell.
#[derive(Clone, Copy)]
pub struct ByteScan<S: Simd> {
    origin: i8x32<S>,
    ahead: i8x32<S>,
    behind: i8x32<S>,
}

impl<S: Simd> RayScan<u16, S> for ByteScan<S> {
    #[inline(always)]
    fn new(pusher: u16x16<S>) -> Self {
        let nothing = i8x32::splat(pusher.simd, NOTHING);
        Self { origin: (pusher ^ FLIP).bitcast(), ahead: nothing, behind: nothing }
    }

    #[inline(always)]
    fn add(&mut self, block: u16x16<S>) {
        let distance = block.bitcast::<i8x32<S>>() - self.origin;
        let sideways: i8x32<S> = distance.bitcast::<u16x16<S>>().swap_bytes().bitcast();
        let distance = distance | sideways.simd_gt(i8::MIN).to_vector();
        self.ahead = self.ahead.min(distance);
        self.behind = self.behind.max(distance);
    }

    #[inline(always)]
    fn offsets(self) -> [u16x16<S>; 2] {
        [self.behind.bitcast::<u16x16<S>>() ^ FLIP, self.ahead.bitcast::<u16x16<S>>() ^ FLIP]
    }

    #[inline(always)]
    fn moves(self) -> u16x16<S> {
        let behind = self.behind.simd_gt(NOTHING) & self.behind.simd_lt(i8::MAX);
        let ahead = self.ahead.simd_lt(NOTHING) & self.ahead.simd_gt(i8::MIN + 1);
        let ways: u16x16<S> = ((behind.to_vector() & 1) | (ahead.to_vector() & 2)).bitcast();
        (ways & u16::ROW) | ways >> 6
    }
}

/// Takes the 256 cells as one ring, column after column. The nearest block in the ring is the
/// nearest in the column, if it is in the column at all. Along a row, only every 16th cell counts.
#[derive(Clone, Copy)]
pub struct NibbleScan<S: Simd> {
    pusher: u8x32<S>,
    /// The greatest offsets in the ring, and the least less one. A block on the pusher's cell
    /// changes none of them.
    up: u8x32<S>,
    left: u8x32<S>,
    down: u8x32<S>,
    right: u8x32<S>,
}

impl<S: Simd> RayScan<u8, S> for NibbleScan<S> {
    #[inline(always)]
    fn new(pusher: u8x32<S>) -> Self {
        let zero = u8x32::splat(pusher.simd, 0);
        Self { pusher, up: zero, left: zero, down: !zero, right: !zero }
    }

    #[inline(always)]
    fn add(&mut self, block: u8x32<S>) {
        let offset = block - self.pusher;
        let in_row = offset & (offset & u8::ROW).simd_eq(0).to_vector().cast_unsigned();
        (self.up, self.down) = (self.up.max(offset), self.down.min(offset - 1));
        (self.left, self.right) = (self.left.max(in_row), self.right.min(in_row - 1));
    }

    #[inline(always)]
    fn offsets(self) -> [u8x32<S>; 2] {
        [self.up & u8::ROW | self.left, (self.down + 1) & u8::ROW | (self.right + 1)]
    }

    #[inline(always)]
    fn moves(self) -> u8x32<S> {
        // For each direction: the cells of the ring before the block, and those before the border.
        let ways = [
            (!self.up, self.pusher, u8::ROW),
            (self.down, !self.pusher, u8::ROW),
            (!self.left, self.pusher, !u8::ROW),
            (self.right, !self.pusher, !u8::ROW),
        ];
        let mut moves = u8x32::splat(self.pusher.simd, 0);
        for (way, (gap, room, axis)) in ways.into_iter().enumerate() {
            let is_barred = (gap & axis).simd_eq(0) | gap.simd_ge(room & axis);
            moves |= !is_barred.to_vector().cast_unsigned() & 1 << way;
        }
        moves
    }
}
