//! The moves of a layer, in order. The move at each place of the list leads to that lane of the next
//! layer, so the lists alone lead back from any position to its root.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u16x8};

use super::layer::Track;
use crate::position::Moves;
use crate::puzzle::Direction;

/// Marks a lane whose last move is not over, so that it holds no position of the game: the rest of
/// a pile is still falling off the grid, a block for each layer, or it was forbidden to.
pub const UNFINISHED: u8 = 0x10;
const DIRECTIONS: u64 = 0x0F0F_0F0F_0F0F_0F0F;

/// The places of the set bits of each byte.
static SET_BITS: [[u16; 8]; 256] = {
    let (mut table, mut at) = ([[0; 8]; 256], 0);
    while at < 256 * 8 {
        let (byte, bit): (usize, usize) = (at / 8, at % 8);
        table[byte][(byte % (1 << bit)).count_ones() as usize] = bit as u16;
        at += 1;
    }
    table
};

pub struct MoveList<const W: usize> {
    /// For each lane of the layer, a bit for each direction to try, and [`UNFINISHED`].
    pub ways: Track<W>,
    /// Each move, as four times its lane plus its direction. Room for a vector follows the last.
    pub moves: Vec<u16>,
    /// The moves that come before every eighth lane.
    ranks: Vec<u16>,
}

impl<const W: usize> MoveList<W> {
    pub fn new() -> Self {
        Self { ways: [0; W], moves: Vec::new(), ranks: vec![0; W / 8] }
    }

    /// Lists the ways of so many lanes, and gives their number.
    pub fn list(&mut self, level: Level, lanes: usize) -> usize {
        self.ways[lanes..][..8].fill(0);
        // Room for every layer at its widest would take megabytes for each thread.
        let room = 4 * (lanes + 16);
        if self.moves.len() < room {
            self.moves.resize(room, 0);
        }
        let ways = &self.ways.as_chunks().0[..=lanes / 8];
        dispatch!(level, simd => list(simd, ways, &mut self.moves, &mut self.ranks))
    }

    /// For each of some `lanes`, the number of moves that were listed for the lanes before it.
    #[inline(always)]
    pub fn ranks(&self, lanes: &[u16]) -> impl Iterator<Item = u16> {
        let (ways, ranks) = (&self.ways.as_chunks().0[..W / 8], &self.ranks[..W / 8]);
        lanes.iter().map(move |&lane| {
            let group = usize::from(lane / 8);
            let before =
                u64::from_le_bytes(ways[group]) & DIRECTIONS & !(u64::MAX << (lane % 8 * 8));
            ranks[group] + before.count_ones() as u16
        })
    }

    /// Takes the moves at `places` out of the ways. The list is then out of date.
    pub fn remove(&mut self, places: Range<usize>) {
        for place in places {
            let (lane, direction) = self.get(place);
            self.ways[lane] &= !(1 << direction as u8);
        }
    }

    /// The lane and the direction of a move.
    #[inline(always)]
    pub fn get(&self, place: usize) -> (usize, Direction) {
        let packed = usize::from(self.moves[place]);
        (packed / 4, Direction::from_bits(packed))
    }

    #[inline(always)]
    pub fn directions(&self, lane: usize) -> Moves {
        self.ways[lane] & !UNFINISHED
    }

    #[inline(always)]
    pub fn is_finished(&self, lane: usize) -> bool {
        self.ways[lane] < UNFINISHED
    }

    /// How many of some `lanes` hold a position of the game.
    #[inline(always)]
    pub fn finished_among(&self, lanes: Range<usize>) -> usize {
        self.ways[lanes].iter().map(|&ways| u16::from(ways < UNFINISHED)).sum::<u16>().into()
    }

    /// How many of so many lanes, which have been listed, hold a position of the game.
    pub fn finished(&self, lanes: usize) -> usize {
        let unfinished = |&eight| {
            // The product sums the bytes in its highest.
            let flags = (u64::from_le_bytes(eight) & !DIRECTIONS) >> 4;
            (flags.wrapping_mul(0x0101_0101_0101_0101) >> 56) as usize
        };
        lanes - self.ways.as_chunks().0[..=lanes / 8].iter().map(unfinished).sum::<usize>()
    }
}

/// Takes two lanes at a time, with no branch on how many moves they have.
#[inline(always)]
fn list<S: Simd>(simd: S, ways: &[[u8; 8]], moves: &mut [u16], ranks: &mut [u16]) -> usize {
    let (mut count, mut first) = (0, u16x8::splat(simd, 0));
    for (&eight, rank) in ways.iter().zip(ranks) {
        let eight = u64::from_le_bytes(eight) & DIRECTIONS;
        let pairs = [0, 16, 32, 48].map(|shift| usize::from(((eight | eight >> 4) >> shift) as u8));
        let (room, mut listed) = (&mut moves[count..][..32], 0);
        for (number, pair) in (0..).zip(pairs) {
            let bits = u16x8::load_array_ref(simd, &SET_BITS[pair]);
            (first + 8 * number + bits).store_slice(&mut room[listed..][..8]);
            listed += pair.count_ones() as usize;
        }
        (*rank, count, first) = (count as u16, count + eight.count_ones() as usize, first + 32);
    }
    count
}
