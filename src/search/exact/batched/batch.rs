//! Positions of one depth, and the list of their moves.

use fearless_simd::{prelude::*, u16x8};

use super::cells::{BYTES, Lane, Vector, first, load, ones, splat};
use super::ray_scan::RayScan;
use super::root::Root;
use crate::position::Moves;
use crate::puzzle::Direction;

pub struct Batch<L: Lane> {
    /// Where each block is. The blocks of a pile are on one cell, in any rows.
    pub blocks: Box<[L::Row]>,
    pub pusher: L::Row,
    /// See [`RayScan::offsets`].
    pub offsets: [L::Row; 2],
    /// The blocks on the grid: all of them, unless some have fallen off.
    pub left: L::Row,
    moves: L::Row,
    /// Every move, as four times its position's lane plus its direction, in ascending order.
    list: [u16; 4 * u8::WIDTH + BYTES],
    played: usize,
    listed: usize,
    /// Where the move to the first position is in the list of the batch above.
    origin: usize,
}

/// The indices of the set bits of each byte.
static BITS: [[u16; 8]; 256] = {
    let (mut table, mut byte) = ([[0; 8]; 256], 0);
    while byte < 256 {
        let (mut rest, mut found) = (byte as u8, 0);
        while rest != 0 {
            table[byte][found] = rest.trailing_zeros() as u16;
            (rest, found) = (rest & (rest - 1), found + 1);
        }
        byte += 1;
    }
    table
};

/// Writes a vector to `row`. The remainder changes no lane, and spares a bounds check.
#[inline(always)]
pub fn put<L: Lane, S: Simd>(row: &mut L::Row, lane: usize, values: Vector<L, S>) {
    values.store_slice(&mut row.as_mut()[lane % L::WIDTH..][..L::LANES]);
}

impl<L: Lane> Batch<L> {
    pub fn new(blocks: usize) -> Self {
        let row = L::EMPTY_ROW;
        Self {
            blocks: vec![row; blocks].into(),
            pusher: row,
            offsets: [row; 2],
            left: row,
            moves: row,
            list: [0; _],
            played: 0,
            listed: 0,
            origin: 0,
        }
    }

    /// Holds the root's position once for each start.
    #[inline(always)]
    pub fn start<S: Simd>(&mut self, simd: S, root: &Root) {
        let ([pushers, allowed], count) = (&root.starts, root.start_count);
        let left = splat::<L, S>(simd, self.blocks.len());
        for lane in (0..count).step_by(L::LANES) {
            let pusher = SimdBase::from_fn(simd, |at| L::of(pushers[lane + at]));
            let mut scan = L::Scan::new(pusher);
            for (row, &block) in self.blocks.iter_mut().zip(root.blocks()) {
                let block = SimdBase::splat(simd, L::of(block));
                put::<L, S>(row, lane, block);
                scan.add(block);
            }
            let allowed = L::narrow(load(simd, &allowed[lane..]));
            let is_start = ones::<L, S>(first::<L, S>(simd, count - lane));
            self.describe(lane, pusher, left, scan, allowed & is_start);
        }
        self.list(simd, count, 0);
    }

    /// Writes all but the blocks of the positions from `lane` on.
    #[inline(always)]
    pub fn describe<S: Simd>(
        &mut self,
        lane: usize,
        pusher: Vector<L, S>,
        left: Vector<L, S>,
        scan: L::Scan<S>,
        allowed: Vector<L, S>,
    ) {
        let [behind, ahead] = scan.offsets();
        put::<L, S>(&mut self.pusher, lane, pusher);
        put::<L, S>(&mut self.offsets[0], lane, behind);
        put::<L, S>(&mut self.offsets[1], lane, ahead);
        put::<L, S>(&mut self.left, lane, left);
        put::<L, S>(&mut self.moves, lane, scan.moves() & allowed);
    }

    /// Lists the moves of the first `count` positions, which come from the moves from `origin` on.
    #[inline(always)]
    pub fn list<S: Simd>(&mut self, simd: S, count: usize, origin: usize) {
        self.moves.as_mut()[count..][..16].fill(L::from(0));
        let (pairs, _) = self.moves.as_ref().as_chunks::<2>();
        let (mut listed, mut base) = (0, u16x8::splat(simd, 0));
        for pairs in &pairs.as_chunks::<8>().0[..count.div_ceil(16)] {
            for &[first, second] in pairs {
                let both = (first.into() | second.into() << 4) as u8;
                let moves = u16x8::from_slice(simd, &BITS[usize::from(both)]) + base;
                moves.store_slice(&mut self.list[listed % (4 * L::WIDTH)..][..8]);
                listed += both.count_ones() as usize;
                base += 8;
            }
        }
        (self.played, self.listed, self.origin) = (0, listed, origin);
    }

    /// Marks up to `most` moves as played, and gives their places in the list.
    #[inline(always)]
    pub fn take(&mut self, most: usize) -> std::ops::Range<usize> {
        let start = self.played;
        self.played = self.listed.min(start + most);
        start..self.played
    }

    /// The list from `place` on.
    #[inline(always)]
    pub fn listed_from(&self, place: usize) -> &[u16] {
        &self.list[place % (4 * L::WIDTH)..][..BYTES]
    }

    /// The first position with moves that have not been played, and those moves.
    #[inline(always)]
    pub fn next_untried(&self) -> Option<(usize, Moves)> {
        let (lane, direction) = (self.played < self.listed).then(|| self.entry(self.played))?;
        Some((lane, self.moves(lane) & !0 << direction as u8))
    }

    #[inline(always)]
    pub fn moves(&self, lane: usize) -> Moves {
        self.moves.as_ref()[lane % L::WIDTH].into() as Moves
    }

    /// The position here, and the move, that led to `lane` of `children`.
    #[inline(always)]
    pub fn origin(&self, children: &Self, lane: usize) -> (usize, Direction) {
        self.entry(children.origin + lane)
    }

    #[inline(always)]
    fn entry(&self, place: usize) -> (usize, Direction) {
        let entry = usize::from(self.listed_from(place)[0]);
        (entry / 4, Direction::from_bits(entry))
    }

    /// The first position with so many blocks left.
    pub fn lane_with(&self, blocks: usize) -> usize {
        self.left
            .as_ref()
            .iter()
            .position(|&left| left.into() == blocks)
            .expect("a move led to one")
    }
}
