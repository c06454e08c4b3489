//! Positions of one depth, and the list of their moves.

use fearless_simd::{prelude::*, u16x8, u16x16};

use super::cells::{Cells, LANES, first, ones};
use super::ray_scan::RayScan;
use super::root::{MOST_STARTS, Root};
use crate::position::Moves;
use crate::puzzle::Direction;

/// The most positions in a batch.
pub const WIDTH: usize = MOST_STARTS;

/// A value for each position, with room for a whole vector from any of them.
pub type Row = [u16; WIDTH + LANES];

pub struct Batch {
    /// Where each block is. The blocks of a pile are on one cell, in any rows.
    pub blocks: Box<[Row]>,
    pub pusher: Row,
    /// See [`RayScan::offsets`].
    pub offsets: [Row; 2],
    /// The blocks on the grid: all of them, unless some have fallen off.
    pub left: Row,
    moves: Row,
    /// Every move, as four times its position's lane plus its direction, in ascending order.
    list: [u16; 4 * WIDTH + LANES],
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
pub fn put<S: Simd>(row: &mut Row, lane: usize, values: u16x16<S>) {
    values.store_slice(&mut row[lane % WIDTH..][..LANES]);
}

impl Batch {
    pub fn new(blocks: usize) -> Self {
        let row = [0; _];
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
        let left = u16x16::splat(simd, self.blocks.len() as u16);
        for lane in (0..count).step_by(LANES) {
            let pusher = u16x16::from_slice(simd, &pushers[lane..][..LANES]);
            let allowed = u16x16::from_slice(simd, &allowed[lane..][..LANES]);
            let mut scan = RayScan::new(pusher);
            for (row, &block) in self.blocks.iter_mut().zip(root.blocks()) {
                put(row, lane, u16x16::splat(simd, block));
                scan.add(u16x16::splat(simd, block));
            }
            self.describe(lane, pusher, left, scan, allowed & ones(first(simd, count - lane)));
        }
        self.list(simd, count, 0);
    }

    /// Writes all but the blocks of the positions from `lane` on.
    #[inline(always)]
    pub fn describe<S: Simd>(
        &mut self,
        lane: usize,
        pusher: Cells<S>,
        left: u16x16<S>,
        scan: RayScan<S>,
        allowed: u16x16<S>,
    ) {
        let [behind, ahead] = scan.offsets();
        put(&mut self.pusher, lane, pusher);
        put(&mut self.offsets[0], lane, behind);
        put(&mut self.offsets[1], lane, ahead);
        put(&mut self.left, lane, left);
        put(&mut self.moves, lane, scan.moves() & allowed);
    }

    /// Lists the moves of the first `count` positions, which come from the moves from `origin` on.
    #[inline(always)]
    pub fn list<S: Simd>(&mut self, simd: S, count: usize, origin: usize) {
        self.moves[count..][..LANES].fill(0);
        let (pairs, _) = self.moves.as_chunks::<2>();
        let (mut listed, mut base) = (0, u16x8::splat(simd, 0));
        for pairs in &pairs.as_chunks::<{ LANES / 2 }>().0[..count.div_ceil(LANES)] {
            for &[first, second] in pairs {
                let both = (first | second << 4) as u8;
                let moves = u16x8::from_slice(simd, &BITS[usize::from(both)]) + base;
                moves.store_slice(&mut self.list[listed % (4 * WIDTH)..][..8]);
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
        &self.list[place % (4 * WIDTH)..][..LANES]
    }

    /// The first position with moves that have not been played, and those moves.
    #[inline(always)]
    pub fn next_untried(&self) -> Option<(usize, Moves)> {
        let (lane, direction) = (self.played < self.listed).then(|| self.entry(self.played))?;
        Some((lane, self.moves(lane) & !0 << direction as u8))
    }

    #[inline(always)]
    pub fn moves(&self, lane: usize) -> Moves {
        self.moves[lane % WIDTH] as Moves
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
        self.left.iter().position(|&left| usize::from(left) == blocks).expect("a move led to one")
    }
}
