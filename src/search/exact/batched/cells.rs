//! Vectors of cells, each with its row in the low half of a lane and its column in the high half.

use fearless_simd::{SimdIntElement, prelude::*, u8x32, u16x16};

use super::ray_scan::{ByteScan, NibbleScan, RayScan};
use crate::puzzle::Cell;

/// The bytes of a vector. They are the same on every CPU, so that answers and node counts are too.
pub const BYTES: usize = 32;
/// The vectors of a full batch.
pub const VECTORS: usize = 8;

pub type Vector<L, S> = <L as Lane>::Vector<S>;
pub type Mask<L, S> = <Vector<L, S> as SimdBase<S>>::Mask;

/// A packed cell: `u8` on a grid small enough for it, and `u16` on any other.
pub trait Lane: SimdIntElement + From<u8> + Into<usize> {
    type Vector<S: Simd>: SimdInt<
            S,
            Element = Self,
            ByteVector = u8x32<S>,
            Mask: SimdMask<S, Ints: SimdBase<S, ByteVector = u8x32<S>>>,
        >;
    /// A value for each position of a batch, with room for a whole vector from any of them.
    type Row: AsRef<[Self]> + AsMut<[Self]> + Copy;
    type Scan<S: Simd>: RayScan<Self, S>;

    const LANES: usize = BYTES / size_of::<Self>();
    /// The most positions in a batch.
    const WIDTH: usize = VECTORS * Self::LANES;
    const LONGEST_SIDE: usize;
    const EMPTY_ROW: Self::Row;
    /// The half that a vertical move changes.
    const ROW: Self;
    /// Turns a number for one half into the same for both.
    const BOTH: Self;

    /// The same cell as a [packed](pack) one.
    fn of(packed: u16) -> Self;

    /// The first [`Self::LANES`] of the `values`, which must fit a lane.
    fn narrow<S: Simd>(values: [u16x16<S>; 2]) -> Self::Vector<S>;

    /// Where the blocks that have fallen off the grid are kept. No move can hit them there.
    fn fallen<S: Simd>(pusher: Self::Vector<S>) -> Self::Vector<S>;
}

impl Lane for u8 {
    type Vector<S: Simd> = u8x32<S>;
    type Row = [u8; Self::WIDTH + Self::LANES];
    type Scan<S: Simd> = NibbleScan<S>;

    const LONGEST_SIDE: usize = 16;
    const EMPTY_ROW: Self::Row = [0; _];
    const ROW: u8 = 0x0F;
    const BOTH: u8 = 0x11;

    #[inline(always)]
    fn of(packed: u16) -> u8 {
        (packed | packed >> 4) as u8
    }

    #[inline(always)]
    fn narrow<S: Simd>([low, high]: [u16x16<S>; 2]) -> u8x32<S> {
        low.narrow(high)
    }

    /// Every value may be a cell, so they follow the pusher.
    #[inline(always)]
    fn fallen<S: Simd>(pusher: u8x32<S>) -> u8x32<S> {
        pusher
    }
}

impl Lane for u16 {
    type Vector<S: Simd> = u16x16<S>;
    type Row = [u16; Self::WIDTH + Self::LANES];
    type Scan<S: Simd> = ByteScan<S>;

    /// With a longer one, a distance could be taken for no block at all.
    const LONGEST_SIDE: usize = 127;
    const EMPTY_ROW: Self::Row = [0; _];
    const ROW: u16 = 0x00FF;
    const BOTH: u16 = 0x0101;

    #[inline(always)]
    fn of(packed: u16) -> u16 {
        packed
    }

    #[inline(always)]
    fn narrow<S: Simd>([low, _]: [u16x16<S>; 2]) -> u16x16<S> {
        low
    }

    /// In no line of any grid.
    #[inline(always)]
    fn fallen<S: Simd>(pusher: u16x16<S>) -> u16x16<S> {
        pusher | u16::MAX
    }
}

#[inline(always)]
pub fn pack(cell: Cell) -> u16 {
    u16::from_le_bytes([cell.row as u8, cell.col as u8])
}

#[inline(always)]
pub fn unpack(packed: u16) -> Cell {
    let [row, col] = packed.to_le_bytes();
    Cell::new(row.into(), col.into())
}

/// A number below 256 in every lane.
#[inline(always)]
pub fn splat<L: Lane, S: Simd>(simd: S, number: usize) -> Vector<L, S> {
    SimdBase::splat(simd, L::from(number as u8))
}

/// The input of [`Lane::narrow`].
#[inline(always)]
pub fn load<S: Simd>(simd: S, values: &[u16]) -> [u16x16<S>; 2] {
    [u16x16::from_slice(simd, &values[..16]), u16x16::from_slice(simd, &values[16..32])]
}

/// All ones in the lanes of `mask`.
#[inline(always)]
pub fn ones<L: Lane, S: Simd>(mask: Mask<L, S>) -> Vector<L, S> {
    mask.to_vector().bitcast()
}

/// Adds cells and offsets byte by byte, with no carry between the bytes.
#[inline(always)]
pub fn offset<L: Lane, S: Simd>(cells: Vector<L, S>, by: Vector<L, S>) -> Vector<L, S> {
    (cells.to_bytes() + by.to_bytes()).bitcast()
}

/// The lanes that hold less than `limit`. All must be below 128.
#[inline(always)]
pub fn below<L: Lane, S: Simd>(values: Vector<L, S>, limit: usize) -> Mask<L, S> {
    values.cast_signed().simd_lt(splat::<L, S>(values.token(), limit).cast_signed())
}

/// The first `count` lanes.
#[inline(always)]
pub fn first<L: Lane, S: Simd>(simd: S, count: usize) -> Mask<L, S> {
    below::<L, S>(SimdBase::from_fn(simd, |lane| L::from(lane as u8)), count.min(L::LANES))
}

/// Picks a value for each lane from [`Lane::LANES`] neighbouring ones.
#[derive(Clone, Copy)]
pub struct Gather<L: Lane, S: Simd> {
    from: usize,
    bytes: u8x32<S>,
    in_lower_half: Mask<L, S>,
}

impl<L: Lane, S: Simd> Gather<L, S> {
    const HALF: usize = L::LANES / 2;

    /// `places` count from `from`. A lane whose place is too far gets any value.
    #[inline(always)]
    pub fn new(from: usize, places: Vector<L, S>) -> Self {
        let mut bytes = (places & L::from(Self::HALF as u8 - 1)).to_bytes();
        if size_of::<L>() == 2 {
            let places: u16x16<S> = bytes.bitcast();
            bytes = (places * (2 * u16::BOTH) + u16::from_ne_bytes([0, 1])).to_bytes();
        }
        Self { from, bytes, in_lower_half: below::<L, S>(places, Self::HALF) }
    }

    #[inline(always)]
    pub fn load(self, row: &L::Row) -> Vector<L, S> {
        self.in_lower_half.select(self.half(row, self.from), self.half(row, self.from + Self::HALF))
    }

    /// Shuffles within 128 bits are fast on every CPU.
    #[inline(always)]
    fn half(self, row: &L::Row, from: usize) -> Vector<L, S> {
        let half = SimdBase::from_slice(self.bytes.simd, &row.as_ref()[from..][..Self::HALF]);
        Vector::<L, S>::block_splat(half).swizzle_dyn_within_blocks(self.bytes)
    }
}
