//! Vectors of cells, each with its row in the low byte and its column in the high one.

use fearless_simd::{i16x16, mask16x16, prelude::*, u8x32, u16x8, u16x16};

use crate::puzzle::Cell;

/// The same on every CPU, so that answers and node counts are too.
pub const LANES: usize = 16;

/// The byte of a packed cell that a vertical move changes.
pub const ROW: u16 = 0x00FF;
/// Turns a number for one byte into the same for both.
pub const BOTH: u16 = 0x0101;
/// In no line of any grid.
pub const NOWHERE: u16 = u16::MAX;

pub type Cells<S> = u16x16<S>;
pub type Mask<S> = mask16x16<S>;

#[inline(always)]
pub fn pack(cell: Cell) -> u16 {
    u16::from_le_bytes([cell.row as u8, cell.col as u8])
}

#[inline(always)]
pub fn unpack(packed: u16) -> Cell {
    let [row, col] = packed.to_le_bytes();
    Cell::new(row.into(), col.into())
}

/// Adds rows to rows and columns to columns, with no carry between them.
#[inline(always)]
pub fn offset<S: Simd>(cells: Cells<S>, by: Cells<S>) -> Cells<S> {
    (cells.to_bytes() + by.to_bytes()).bitcast()
}

/// All ones in the lanes of `mask`.
#[inline(always)]
pub fn ones<S: Simd>(mask: Mask<S>) -> u16x16<S> {
    mask.to_vector().bitcast()
}

/// The first `count` lanes.
#[inline(always)]
pub fn first<S: Simd>(simd: S, count: usize) -> Mask<S> {
    i16x16::from_fn(simd, |lane| lane as i16).simd_lt(count as i16)
}

/// Picks a value for each lane from [`LANES`] neighbouring ones.
#[derive(Clone, Copy)]
pub struct Gather<S: Simd> {
    from: usize,
    bytes: u8x32<S>,
    in_upper_half: Mask<S>,
}

impl<S: Simd> Gather<S> {
    /// `places` count from `from`. A lane whose place is too far gets any value.
    #[inline(always)]
    pub fn new(from: usize, places: u16x16<S>) -> Self {
        let bytes = (places & 7) * (2 * BOTH) + u16::from_ne_bytes([0, 1]);
        Self { from, bytes: bytes.to_bytes(), in_upper_half: places.cast_signed().simd_gt(7) }
    }

    #[inline(always)]
    pub fn load(self, values: &[u16]) -> u16x16<S> {
        self.in_upper_half.select(self.half(values, self.from + 8), self.half(values, self.from))
    }

    /// Shuffles within 128 bits are fast on every CPU.
    #[inline(always)]
    fn half(self, values: &[u16], from: usize) -> u16x16<S> {
        let half = u16x8::from_slice(self.bytes.simd, &values[from..from + 8]);
        u16x16::block_splat(half).swizzle_dyn_within_blocks(self.bytes)
    }
}
