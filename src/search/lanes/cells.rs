//! Vectors with a cell in each lane, and the look along a pusher's lines.

use std::ops::{Add, BitAnd, BitOr, Not, Sub};

use fearless_simd::prelude::*;

use crate::puzzle::Cell;
use crate::simd::{Lanes, Vector};

/// The *planes* of a cell. On sides of up to 16 there is one: the row, plus 16 times the column.
pub const NARROW: usize = 1;
/// On longer sides, the row and the column have a plane each.
pub const WIDE: usize = 2;

pub fn planes_for(width: usize, height: usize) -> usize {
    if width.max(height) <= 16 { NARROW } else { WIDE }
}

#[inline(always)]
pub fn pack<const N: usize>(row: u8, col: u8) -> [u8; N] {
    std::array::from_fn(|plane| if N == NARROW { row | col << 4 } else { [row, col][plane] })
}

#[inline(always)]
pub fn unpack<const N: usize>(cell: [u8; N]) -> Cell {
    let (row, col) =
        if N == NARROW { (cell[0] & 0x0F, cell[0] >> 4) } else { (cell[0], cell[N - 1]) };
    Cell::new(row.into(), col.into())
}

/// Cells, or the offsets between them. Arithmetic wraps within each plane.
#[derive(Clone, Copy)]
pub struct Cells<V: Vector, const N: usize>(pub [V; N]);

/// Makes [`Cells`] from an expression for each plane. Only inlined code is compiled for each CPU,
/// and a closure might not be.
macro_rules! by_plane {
    ($simd:expr, $plane:ident => $value:expr) => {{
        let mut planes = [$simd.splat(0); N];
        #[allow(clippy::needless_range_loop, reason = "the expression uses the index")]
        for $plane in 0..N {
            planes[$plane] = $value;
        }
        Cells(planes)
    }};
}

pub(super) use by_plane;

macro_rules! operators {
    ($($name:ident $method:ident)+) => {$(
        impl<V: Vector, const N: usize> $name for Cells<V, N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                by_plane!(self.lanes(), plane => self.0[plane].$method(other.0[plane]))
            }
        }
    )+};
}

operators!(Add add Sub sub BitAnd bitand BitOr bitor);

impl<V: Vector, const N: usize> Not for Cells<V, N> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        by_plane!(self.lanes(), plane => !self.0[plane])
    }
}

impl<V: Vector, const N: usize> Cells<V, N> {
    #[inline(always)]
    pub fn splat(simd: Lanes<V>, cell: [u8; N]) -> Self {
        by_plane!(simd, plane => simd.splat(cell[plane]))
    }

    #[inline(always)]
    pub fn zero(simd: Lanes<V>) -> Self {
        Self::splat(simd, [0; N])
    }

    /// The bits that a move changes: those of the row if it is `vertical`, or else of the column.
    #[inline(always)]
    pub fn axis(vertical: V::Mask) -> Self {
        by_plane!(Lanes::<V>(vertical.token()), plane => V::ones(vertical) ^ [0xF0, 0, 0xFF][N - 1 + plane])
    }

    #[inline(always)]
    pub fn lanes(self) -> Lanes<V> {
        self.0[0].lanes()
    }

    #[inline(always)]
    pub fn is_zero(self) -> V::Mask {
        (self.0[0] | self.0[N - 1]).simd_eq(0)
    }

    /// Zero outside the lanes of `mask`.
    #[inline(always)]
    pub fn only(self, mask: V::Mask) -> Self {
        by_plane!(self.lanes(), plane => self.0[plane] & V::ones(mask))
    }

    #[inline(always)]
    pub fn select(mask: V::Mask, yes: Self, no: Self) -> Self {
        by_plane!(yes.lanes(), plane => mask.select(yes.0[plane], no.0[plane]))
    }

    /// The row, and the column in its place in the plane. Each compares only with its like.
    #[inline(always)]
    pub fn parts(self) -> [V; 2] {
        if N == NARROW { [self.0[0] & 0x0F, self.0[0] & 0xF0] } else { [self.0[0], self.0[N - 1]] }
    }

    #[inline(always)]
    pub fn of_parts([row, col]: [V; 2]) -> Self {
        by_plane!(row.lanes(), plane => if N == NARROW { row | col } else { [row, col][plane] })
    }

    /// The row and the column, as plain numbers.
    #[inline(always)]
    pub fn numbers(self) -> [V; 2] {
        let [row, col] = self.parts();
        [row, if N == NARROW { col >> 4 } else { col }]
    }
}

/// Finds the nearest block in each direction, from the blocks' offsets from the pusher.
///
/// A line is taken as a ring, so the block behind is the greatest offset, and the block ahead the
/// least. One that is found by going round the ring lies beyond the border. Narrow cells are one
/// ring of all columns, end to end, which spares the test for the pusher's column.
#[derive(Clone, Copy)]
pub struct RayScan<V: Vector, const N: usize> {
    /// For the column and the row: the greatest offset.
    behind: [V; 2],
    /// The least offset in the column, and the greatest complement of one in the row.
    below: V,
    not_right: V,
}

impl<V: Vector, const N: usize> RayScan<V, N> {
    #[inline(always)]
    pub fn new(simd: Lanes<V>) -> Self {
        let zero = simd.splat(0);
        Self { behind: [zero; 2], below: !zero, not_right: zero }
    }

    #[inline(always)]
    pub fn add(&mut self, offset: Cells<V, N>) {
        let ([row, col], [down, right]) = (offset.parts(), [offset.0[0], offset.0[N - 1]]);
        let in_column =
            V::ones(if N == NARROW { V::Mask::splat(row.token(), true) } else { col.simd_eq(0) });
        let in_row = V::ones(row.simd_eq(0));
        self.behind = [self.behind[0].max(down & in_column), self.behind[1].max(right & in_row)];
        self.below = self.below.min(down | !in_column);
        self.not_right = self.not_right.max(!right & in_row);
    }

    /// The lanes with a block on the pusher's own cell.
    #[inline(always)]
    pub fn is_under_pusher(self) -> V::Mask {
        self.below.simd_eq(0)
    }

    /// The free cells behind and ahead, of the `room` that there is up to the border.
    #[inline(always)]
    pub fn free(self, room: [Cells<V, N>; 2]) -> [Cells<V, N>; 2] {
        let gaps = [[!self.behind[0], !self.behind[1]], [self.below - 1, !self.not_right - 1]];
        let mut free = room;
        for (free, [vertical, horizontal]) in free.iter_mut().zip(gaps) {
            let horizontal = if N == NARROW { horizontal & 0xF0 } else { horizontal };
            let [rows, cols] = free.parts();
            *free = Cells::of_parts([rows.min(vertical), cols.min(horizontal)]);
        }
        free
    }
}
