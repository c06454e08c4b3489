//! The moves of a layer, in order. The move at each place of the list leads to that lane of the next
//! layer, so the lists alone lead back from any position to its root.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u8x16, u16x16, u16x32};

use super::cells::{HALF, LANES, Vector, look_up};
use super::layer::Track;
use crate::position::Moves;
use crate::puzzle::Direction;

/// Marks a lane whose last move is not over, so that it holds no position of the game: the rest of
/// a pile is still falling off the grid, a block for each layer, or it was forbidden to.
pub const UNFINISHED: u8 = 0x10;

/// Every set of directions stands somewhere in this list, in order and without a gap.
const RUNS: [u8; HALF] = [0, 1, 2, 3, 0, 1, 3, 0, 2, 3, 0, 3, 0, 0, 0, 0];
/// Where each set begins there, by its bits.
const RUN_STARTS: [u8; HALF] = [0, 0, 1, 0, 2, 7, 1, 0, 3, 10, 5, 4, 2, 7, 1, 0];

pub struct MoveList<const W: usize> {
    /// For each lane of the layer, a bit for each direction to try, and [`UNFINISHED`].
    pub ways: Track<W>,
    /// Each move, as four times its lane plus its direction. Room for two vectors follows the last.
    pub moves: Vec<u16>,
    /// For each lane, and for the one after the last: the moves that come before its own.
    ranks: Vec<[u16; HALF]>,
}

impl<const W: usize> MoveList<W> {
    pub fn new() -> Self {
        Self { ways: [0; W], moves: Vec::new(), ranks: Vec::new() }
    }

    /// Lists the ways of so many lanes, and gives their number.
    pub fn list(&mut self, level: Level, lanes: usize) -> usize {
        self.ways[lanes..][..HALF].fill(0);
        let ways = &self.ways.as_chunks().0[..=lanes / HALF];
        // Room for every layer at its widest would take megabytes for each thread.
        if self.ranks.len() < ways.len() {
            self.ranks.resize(ways.len(), [0; HALF]);
            self.moves.resize(4 * HALF * ways.len() + 2 * LANES, 0);
        }
        dispatch!(level, simd => list(simd, ways, &mut self.moves, &mut self.ranks))
    }

    /// For each of some `lanes`, the number of moves that were listed for the lanes before it.
    #[inline(always)]
    pub fn ranks(&self, lanes: &[u16]) -> impl Iterator<Item = u16> {
        let ranks = self.ranks.as_flattened();
        lanes.iter().map(move |&lane| ranks[usize::from(lane)])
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
}

/// Takes half a vector of lanes at a time, which one shuffle reaches. Each place of the list looks
/// for its lane among them, so nothing branches on how many moves a lane has.
#[inline(always)]
fn list<S: Simd>(
    simd: S,
    ways: &[[u8; HALF]],
    moves: &mut [u16],
    ranks: &mut [[u16; HALF]],
) -> usize {
    let (mut listed, mut first) = (0, u16x32::splat(simd, 0));
    for (ways, ranks) in ways.iter().zip(ranks) {
        let ways = Vector::block_splat(u8x16::load_array_ref(simd, ways)) & (UNFINISHED - 1);
        let sums = running_sums(ways.count_ones());
        let before = sums - ways.count_ones();
        let count = usize::from(sums[HALF - 1]);
        (before.widen().0 + listed as u16).store_array(ranks);
        let runs = look_up(&RUN_STARTS, ways) - before;
        for skipped in [0, LANES] {
            // The low bytes take the first 16 places and the high bytes the next, to widen cheaply.
            let low = u16x16::from_fn(simd, |place| (skipped + place) as u16);
            let places: Vector<S> = (low | (low + HALF as u16) << 8).bitcast();
            let lane = last_up_to(before, places);
            let direction = look_up(&RUNS, runs.swizzle_dyn_within_blocks(lane) + places);
            let [lane, direction]: [u16x16<S>; 2] = [lane.bitcast(), direction.bitcast()];
            let both = lane << 2 | direction;
            let these = first + (both & 0xFF).combine(both >> 8);
            these.store_slice(&mut moves[listed + skipped..][..LANES]);
            if count <= LANES {
                break;
            }
        }
        (listed, first) = (listed + count, first + 4 * HALF as u16);
    }
    listed
}

/// For each lane, the sum of the `counts` of its half, up to its own.
#[inline(always)]
fn running_sums<S: Simd>(mut counts: Vector<S>) -> Vector<S> {
    let zero = Vector::splat(counts.simd, 0);
    counts += zero.slide_within_blocks::<{ HALF - 1 }>(counts);
    counts += zero.slide_within_blocks::<{ HALF - 2 }>(counts);
    counts += zero.slide_within_blocks::<{ HALF - 4 }>(counts);
    counts + zero.slide_within_blocks::<{ HALF - 8 }>(counts)
}

/// A binary search in each lane, for the last of 16 `sorted` numbers that is at most its `limit`.
#[inline(always)]
fn last_up_to<S: Simd>(sorted: Vector<S>, limit: Vector<S>) -> Vector<S> {
    let mut found = Vector::splat(sorted.simd, 0);
    for step in [8, 4, 2, 1] {
        let number = sorted.swizzle_dyn_within_blocks(found | step);
        found = number.cast_signed().simd_gt(limit.cast_signed()).select(found, found | step);
    }
    found
}
