//! [`Position::distinct_openings`](crate::position::Position::distinct_openings) for a vector of
//! piles at a time, in the order in which to try them.
//!
//! A pile with few others in its lines is hard to reach later, so it is a promising start,
//! unless its rest would land in an empty line.

use fearless_simd::{i8x32, i16x16, prelude::*, u8x32, u16x16};

use super::cells::{Lane, ones};
use super::root::{MOST_BLOCKS, MOST_STARTS, Root};
use crate::puzzle::{Direction, EdgeRule};

type Cells<S> = u16x16<S>;
const LANES: usize = u16::LANES;
const ROW: u16 = u16::ROW;

/// A rest that would land in an empty line costs as much as this many piles in the lines.
const EMPTY_LINE: u16 = 4;

/// What is around each lane's pile. Each field has a byte for each axis, as a packed cell does, and the
/// pairs are for the side behind (up and left) and the side ahead.
struct Surroundings<S: Simd> {
    /// The piles in its row and in its column, with itself.
    in_lines: i8x32<S>,
    /// All ones if a pile is in one of the next two cells.
    blocked: [i8x32<S>; 2],
    /// All ones if a pile is anywhere in the next line.
    next_line: [i8x32<S>; 2],
}

impl<S: Simd> Surroundings<S> {
    #[inline(always)]
    fn new(pile: Cells<S>, others: &[u16]) -> Self {
        let none = i8x32::splat(pile.simd, 0);
        let mut found = Self { in_lines: none, blocked: [none; 2], next_line: [none; 2] };
        for &other in others {
            let distance =
                u16x16::splat(pile.simd, other).bitcast::<i8x32<S>>() - pile.bitcast::<i8x32<S>>();
            let level = distance.simd_eq(0).to_vector();
            let in_line: i8x32<S> = level.bitcast::<Cells<S>>().swap_bytes().bitcast();
            found.in_lines -= level;
            for (side, sign) in [(0, -1), (1, 1)] {
                let next = distance.simd_eq(sign).to_vector();
                found.next_line[side] |= next;
                found.blocked[side] |= in_line & (next | distance.simd_eq(2 * sign).to_vector());
            }
        }
        found
    }
}

impl Root {
    /// Makes the distinct openings the starts, the most promising first.
    #[inline(always)]
    pub fn start_from_openings<S: Simd>(&mut self, simd: S) {
        // A key is a cost, and then a pile's index and a direction. It is kept if that is a way in.
        let (mut keys, mut count) = ([0; MOST_STARTS + LANES], 0);
        let mut pushers = [[0; MOST_BLOCKS]; 4];
        for first in (0..self.pile_count).step_by(LANES) {
            let (ways, costs) = self.grade(simd, first, &mut pushers);
            for lane in 0..LANES.min(self.pile_count - first) {
                for (way, costs) in costs.iter().enumerate() {
                    keys[count] = (costs[lane] << 8 | (4 * (first + lane) + way) as u16) as i16;
                    count += usize::from(ways[lane] >> way & 1);
                }
            }
        }

        // Counting the lesser keys sorts without a branch.
        for first in (0..count).step_by(LANES) {
            let some = i16x16::from_slice(simd, &keys[first..][..LANES]);
            let mut ranks = u16x16::splat(simd, 0);
            for &other in &keys[..count] {
                ranks -= ones::<u16, S>(some.simd_gt(other));
            }
            for (&key, &rank) in keys[first..count].iter().zip(ranks.as_array()) {
                let (pile, way) = (key as usize / 4 % MOST_BLOCKS, key as usize % 4);
                self.set_start(rank.into(), pushers[way][pile], 1 << way);
            }
        }
        self.start_count = count;
    }

    /// For the piles from `first` on, the ways to open with each, and the cost of each way.
    #[inline(always)]
    fn grade<S: Simd>(
        &self,
        simd: S,
        first: usize,
        pushers: &mut [[u16; MOST_BLOCKS]; 4],
    ) -> ([u16; LANES], [[u16; LANES]; 4]) {
        let [cells, heights] = &self.piles;
        let pile = u16x16::from_slice(simd, &cells[first..][..LANES]);
        let tall = ones::<u16, S>(u16x16::from_slice(simd, &heights[first..][..LANES]).simd_gt(1));
        let around = Surroundings::new(pile, &cells[..self.pile_count]);
        let in_lines: u16x16<S> = around.in_lines.bitcast();
        let in_lines = (in_lines & ROW) + (in_lines >> 8);

        // The cells between the pile and the border, behind it and ahead.
        let room: [u8x32<S>; 2] =
            [pile.to_bytes(), u16x16::splat(simd, self.grid.last).to_bytes() - pile.to_bytes()];
        let must_land = tall & if self.grid.edge == EdgeRule::Forbid { u16::MAX } else { 0 };
        let (mut ways, mut costs) = (u16x16::splat(simd, 0), [[0; LANES]; 4]);
        for direction in Direction::ALL {
            let (way, towards) = (direction as usize, direction as usize % 2);
            let axis = if way < 2 { ROW } else { !ROW };
            let holds = |bytes: i8x32<S>| {
                ones::<u16, S>((bytes.bitcast::<Cells<S>>() & axis).simd_eq(axis))
            };
            let has_run_up =
                room[1 - towards].simd_gt(1).to_vector() & !around.blocked[1 - towards];
            let spills = must_land & holds(room[towards].simd_eq(0).to_vector());
            ways |= holds(has_run_up) & !spills & 1 << way;
            let cost = in_lines + (tall & !holds(around.next_line[towards]) & EMPTY_LINE);
            costs[way] = cost.min(i8::MAX as u16).to_array();
            let run_up = 2 * (u16::BOTH & axis);
            let pusher = if towards == 0 { pile + run_up } else { pile - run_up };
            pusher.store_slice(&mut pushers[way][first..][..LANES]);
        }
        // All ways to hit a single block are alike, so it keeps its lowest.
        ((ways & (tall | (!ways + 1))).to_array(), costs)
    }
}
