//! The shapes of the networks: what each can tell apart, and where its weights lie.
//!
//! Every line has an accumulator. A pile's feature along a line adds one vector to that line, and
//! one to each of the crossing lines that it stands in or could be pushed into. The score is a
//! weighted sum of the clipped accumulators, plus a weight for each pile's two features.

use std::ops::Range;

use super::features::{EMPTY, SIDES, SINGLE, TALL, kind_of};
use super::fixed_point::SCORE_ONE;
use super::moves::{MOVE_FEATURES, STYLES};
use crate::puzzle::EdgeRule;

/// The hidden units of an accumulator.
pub const UNITS: usize = 32;
/// How many crossing lines to each side a pile adds to.
pub const REACH: usize = 2;
/// The vectors of one feature: its own line first, then the crossing lines in order.
pub const KERNEL: usize = 2 * REACH + 2;
/// The output weights are interpolated between this many phases of the game.
pub const PHASES: usize = 8;
/// The way from one phase to the next has so many steps.
pub const PHASE_STEPS: i32 = 256;

/// A pile's *room* is the cells between it and an edge. Under `clear` that says when it falls off,
/// so many rooms are told apart. Under the other rules, only those near the border differ.
const CLEAR_ROOMS: usize = 16;
const OTHER_ROOMS: usize = 4;
pub const ROOMS: usize = CLEAR_ROOMS + 2 * OTHER_ROOMS;

/// A line starts from a bias. The lines near each edge have one each, and the others one by band.
const BANDS: usize = 8;

#[derive(Debug, PartialEq)]
pub struct Shape {
    /// The kind of a pile of each height. Taller piles have the last.
    kinds: &'static [u8],
    /// How many lines at each edge have a bias of their own.
    outer_lines: usize,
    /// The integer that stands for 1.0 in an output weight.
    pub output_one: i32,
    /// Whether it looks for a planted answer. Such a game clears a block with each move and keeps
    /// away from the edge. So the moves left give its phase, the [moves](super::moves) so far count
    /// towards its score, and neither rooms nor the edge rule have weights.
    pub is_planted: bool,
}

/// Where each table lies in the flat list of weights.
pub struct Tables {
    /// By feature, [`KERNEL`] vectors.
    pub kernels: Range<usize>,
    /// A vector for a pile's own line, by [`Shape::rooms_at`] and [`room_vectors`].
    pub rooms: Range<usize>,
    /// A vector by [`Shape::bias_of`].
    pub biases: Range<usize>,
    /// A vector by [`Shape::phase`].
    pub outputs: Range<usize>,
    /// A score by [`pair_of`].
    pub pairs: Range<usize>,
    /// The score of each block left. It matters only where one move can clear several.
    pub block: Range<usize>,
    /// A score for each style and feature of a move.
    pub moves: Range<usize>,
    /// By [`Shape::phase`], a score for the board and one for each of its lines.
    pub baselines: Range<usize>,
}

impl Shape {
    /// Piles above 7 are too rare in planted games to be learned apart.
    pub const PLANTED: Self = Self {
        kinds: &[EMPTY, SINGLE, TALL, 4, 5, 6, 7, 7, 8],
        outer_lines: 3,
        output_one: SCORE_ONE,
        is_planted: true,
    };

    /// Positions of one layer differ in their piles, and so in their phase. With output weights
    /// as coarse as a score, rounding would decide between them.
    pub const ANY: Self = Self {
        kinds: &[EMPTY, SINGLE, TALL, 4, 5, 6, 7, 8, 8, 9, 9, 9, 10, 10, 10, 10, 10, 11],
        outer_lines: 10,
        output_one: 8 * SCORE_ONE,
        is_planted: false,
    };

    #[inline(always)]
    pub fn kind(&self, height: u16) -> u8 {
        self.kinds[usize::from(height).min(self.kinds.len() - 1)]
    }

    /// How many kinds there are, with the empty cell and the pusher.
    pub fn kinds(&self) -> usize {
        usize::from(self.kind(u16::MAX)) + 1
    }

    pub fn features(&self) -> usize {
        self.kinds() * SIDES * SIDES
    }

    /// How many edge rules have biases and output weights of their own.
    pub fn rules(&self) -> usize {
        if self.is_planted { 1 } else { EdgeRule::ALL.len() }
    }

    /// How many biases each of those has.
    pub fn biases(&self) -> usize {
        2 * self.outer_lines + BANDS
    }

    pub fn tables(&self) -> Tables {
        let (planted, any) = (usize::from(self.is_planted), usize::from(!self.is_planted));
        let mut end = 0;
        let mut next = |length: usize| {
            end += length;
            end - length..end
        };
        Tables {
            kernels: next(self.features() * KERNEL * UNITS),
            rooms: next(any * ROOMS * self.kinds() * SIDES * UNITS),
            biases: next(self.rules() * self.biases() * UNITS),
            outputs: next(self.rules() * PHASES * UNITS),
            pairs: next(self.features() * SIDES * SIDES),
            block: next(planted),
            moves: next(planted * STYLES * MOVE_FEATURES),
            baselines: next(any * self.rules() * PHASES * 2),
        }
    }

    pub fn weights(&self) -> usize {
        self.tables().baselines.end
    }

    /// The integer that stands for 1.0 in the weight `at` some place of its `tables`.
    #[cfg(any(feature = "train", test))]
    pub fn one(&self, tables: &Tables, at: usize) -> i32 {
        match at {
            _ if at < tables.outputs.start => super::fixed_point::HIDDEN_ONE,
            _ if at < tables.outputs.end => self.output_one,
            _ => SCORE_ONE,
        }
    }

    /// Which bias line number `line` of `count` starts from.
    #[inline(always)]
    pub fn bias_of(&self, edge: EdgeRule, line: usize, count: usize) -> usize {
        let (outer, after) = (self.outer_lines, count - 1 - line);
        let place = if line < outer && line <= after {
            line
        } else if after < outer {
            self.biases() - 1 - after
        } else {
            outer + (line - outer) * BANDS / (count - 2 * outer)
        };
        edge as usize % self.rules() * self.biases() + place
    }

    /// Where the vectors for the rooms before and after cell `at` of a line of `length` begin.
    #[inline(always)]
    pub fn rooms_at(&self, edge: EdgeRule, at: usize, length: usize) -> [u16; 2] {
        let class = |room: usize| match edge {
            EdgeRule::Clear => room.min(CLEAR_ROOMS - 1),
            EdgeRule::Stay => CLEAR_ROOMS + room.min(OTHER_ROOMS - 1),
            EdgeRule::Forbid => CLEAR_ROOMS + OTHER_ROOMS + room.min(OTHER_ROOMS - 1),
        };
        [at, length - 1 - at].map(|room| (class(room) * self.kinds() * SIDES) as u16)
    }

    /// The phase just below `left` moves or piles on a board of so many `lines`, and the steps from
    /// there towards the next.
    pub fn phase(&self, edge: EdgeRule, left: usize, lines: usize) -> (usize, i32) {
        const SIXTEENTHS: [usize; PHASES] = [0, 4, 8, 16, 28, 48, 88, 160];
        const STEPS: usize = PHASE_STEPS as usize;
        let density = (left * 16 * STEPS / lines).min(SIXTEENTHS[PHASES - 1] * STEPS - 1);
        let phase = SIXTEENTHS.partition_point(|&knot| knot * STEPS <= density) - 1;
        let (low, high) = (SIXTEENTHS[phase], SIXTEENTHS[phase + 1]);
        let steps = (density - low * STEPS) / (high - low);
        (edge as usize % self.rules() * PHASES + phase, steps as i32)
    }
}

/// The vectors that a feature adds for its two `rooms`: each by its kind, and by what lies that way.
#[inline(always)]
pub fn room_vectors(rooms: [u16; 2], feature: usize) -> [usize; 2] {
    let of_kind = usize::from(kind_of(feature)) * SIDES;
    let (before, after) = (feature / SIDES % SIDES, feature % SIDES);
    [usize::from(rooms[0]) + of_kind + before, usize::from(rooms[1]) + of_kind + after]
}

/// Where a pile's weight is in the table of pairs.
#[inline(always)]
pub fn pair_of(row_feature: usize, col_feature: usize) -> usize {
    row_feature * SIDES * SIDES + col_feature % (SIDES * SIDES)
}
