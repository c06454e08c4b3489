//! Vectors with a cell in each lane, and the look along a pusher's lines.

use std::ops::{Add, BitAnd, BitOr, Not, Sub};

use fearless_simd::{mask8x32, prelude::*, u8x16, u8x32};

use crate::puzzle::Cell;

/// The lanes of a vector. They are the same on every CPU, so that answers and node counts are too.
pub const LANES: usize = 32;
/// Shuffles are fast on every CPU only within each half of a vector.
pub const HALF: usize = LANES / 2;

pub type Vector<S> = u8x32<S>;
pub type Mask<S> = mask8x32<S>;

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

/// So many lanes from the first, or all.
#[inline(always)]
pub fn first_lanes<S: Simd>(simd: S, count: usize) -> Mask<S> {
    Vector::from_fn(simd, |lane| lane as u8).simd_lt(count.min(LANES) as u8)
}

/// All ones in the lanes of `mask`. Subtracting that counts them.
#[inline(always)]
pub fn ones<S: Simd>(mask: Mask<S>) -> Vector<S> {
    mask.to_vector().cast_unsigned()
}

/// Each lane's entry of a table of 16.
#[inline(always)]
pub fn look_up<S: Simd>(table: &[u8; HALF], index: Vector<S>) -> Vector<S> {
    Vector::block_splat(u8x16::load_array_ref(index.simd, table)).swizzle_dyn_within_blocks(index)
}

/// Cells, or the offsets between them. Arithmetic wraps within each plane.
#[derive(Clone, Copy)]
pub struct Cells<S: Simd, const N: usize>(pub [Vector<S>; N]);

/// Makes [`Cells`] from an expression for each plane. Only inlined code is compiled for each CPU,
/// and a closure might not be.
macro_rules! by_plane {
    ($simd:expr, $plane:ident => $value:expr) => {{
        let mut planes = [Vector::splat($simd, 0); N];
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
        impl<S: Simd, const N: usize> $name for Cells<S, N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                by_plane!(self.simd(), plane => self.0[plane].$method(other.0[plane]))
            }
        }
    )+};
}

operators!(Add add Sub sub BitAnd bitand BitOr bitor);

impl<S: Simd, const N: usize> Not for Cells<S, N> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        by_plane!(self.simd(), plane => !self.0[plane])
    }
}

impl<S: Simd, const N: usize> Cells<S, N> {
    #[inline(always)]
    pub fn splat(simd: S, cell: [u8; N]) -> Self {
        by_plane!(simd, plane => Vector::splat(simd, cell[plane]))
    }

    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self::splat(simd, [0; N])
    }

    /// The bits that a move changes: those of the row if it is `vertical`, or else of the column.
    #[inline(always)]
    pub fn axis(vertical: Mask<S>) -> Self {
        by_plane!(vertical.token(), plane => ones(vertical) ^ [0xF0, 0, 0xFF][N - 1 + plane])
    }

    #[inline(always)]
    pub fn simd(self) -> S {
        self.0[0].simd
    }

    #[inline(always)]
    pub fn is_zero(self) -> Mask<S> {
        (self.0[0] | self.0[N - 1]).simd_eq(0)
    }

    /// Zero outside the lanes of `mask`.
    #[inline(always)]
    pub fn only(self, mask: Mask<S>) -> Self {
        by_plane!(self.simd(), plane => self.0[plane] & ones(mask))
    }

    #[inline(always)]
    pub fn select(mask: Mask<S>, yes: Self, no: Self) -> Self {
        by_plane!(mask.token(), plane => mask.select(yes.0[plane], no.0[plane]))
    }

    /// The row, and the column in its place in the plane. Each compares only with its like.
    #[inline(always)]
    pub fn parts(self) -> [Vector<S>; 2] {
        if N == NARROW { [self.0[0] & 0x0F, self.0[0] & 0xF0] } else { [self.0[0], self.0[N - 1]] }
    }

    #[inline(always)]
    pub fn of_parts([row, col]: [Vector<S>; 2]) -> Self {
        by_plane!(row.simd, plane => if N == NARROW { row | col } else { [row, col][plane] })
    }

    /// The row and the column, as plain numbers.
    #[inline(always)]
    pub fn numbers(self) -> [Vector<S>; 2] {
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
pub struct RayScan<S: Simd, const N: usize> {
    /// For the column and the row: the greatest offset.
    behind: [Vector<S>; 2],
    /// The least offset in the column, and the greatest complement of one in the row.
    below: Vector<S>,
    not_right: Vector<S>,
}

impl<S: Simd, const N: usize> RayScan<S, N> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let zero = Vector::splat(simd, 0);
        Self { behind: [zero; 2], below: !zero, not_right: zero }
    }

    #[inline(always)]
    pub fn add(&mut self, offset: Cells<S, N>) {
        let ([row, col], [down, right]) = (offset.parts(), [offset.0[0], offset.0[N - 1]]);
        let in_column =
            ones(if N == NARROW { Mask::splat(row.simd, true) } else { col.simd_eq(0) });
        let in_row = ones(row.simd_eq(0));
        self.behind = [self.behind[0].max(down & in_column), self.behind[1].max(right & in_row)];
        self.below = self.below.min(down | !in_column);
        self.not_right = self.not_right.max(!right & in_row);
    }

    /// The lanes with a block on the pusher's own cell.
    #[inline(always)]
    pub fn is_under_pusher(self) -> Mask<S> {
        self.below.simd_eq(0)
    }

    /// The free cells behind and ahead, of the `room` that there is up to the border.
    #[inline(always)]
    pub fn free(self, room: [Cells<S, N>; 2]) -> [Cells<S, N>; 2] {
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
