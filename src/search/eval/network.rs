//! The shape of the evaluation's network, and its embedded weights.
//!
//! Every line has an accumulator of [`HIDDEN`] numbers. A pile's feature along a line adds one vector
//! to that line, and one to each of the crossing lines that it stands in or could be pushed into.
//! The score is a weighted sum of the clipped accumulators, plus a weight for each pile's two
//! features, plus the weights of the [moves](super::moves) that led to the position.

use std::array::from_fn;
use std::sync::LazyLock;

use fearless_simd::{i16x32, prelude::*};

use super::aim::Aim;
use super::features::{FEATURES, SIDES};
use super::moves::{Features, MOVE_FEATURES, STYLES};

pub const HIDDEN: usize = 32;
/// How many crossing lines to each side a pile adds to.
pub const REACH: usize = 2;
/// The vectors of one feature: its own line first, then the crossing lines in order.
pub const KERNEL: usize = 2 * REACH + 2;
/// Lines start from a bias by their place: one each beside the border, and bands in between.
const OUTER_LINES: usize = 3;
const BANDS: usize = 8;
pub const BIASES: usize = 2 * OUTER_LINES + BANDS;
/// The output weights are interpolated between this many phases of the game.
pub const PHASES: usize = 8;

/// The integers that stand for 1.0 in an accumulator, and in a score or an output weight.
pub const HIDDEN_ONE: i32 = 32;
pub const SCORE_ONE: i32 = 256;
/// Accumulators are clipped to `0..=CLIP`, so 256 lines sum within an `i16`.
pub const CLIP: i16 = 127;

/// Where each table starts in the flat list of weights.
pub const EMBEDDINGS_AT: usize = 0;
pub const BIASES_AT: usize = EMBEDDINGS_AT + FEATURES * KERNEL * HIDDEN;
pub const OUTPUTS_AT: usize = BIASES_AT + BIASES * HIDDEN;
pub const PAIRS_AT: usize = OUTPUTS_AT + PHASES * HIDDEN;
pub const BLOCK_AT: usize = PAIRS_AT + FEATURES * SIDES * SIDES;
pub const MOVES_AT: usize = BLOCK_AT + 1;
pub const WEIGHTS: usize = MOVES_AT + STYLES * MOVE_FEATURES;

/// One cache line, which the compiler treats as one or a few vector registers.
#[derive(Clone, Copy, PartialEq, Debug)]
#[repr(align(64))]
pub struct Vector(pub [i16; HIDDEN]);

impl Vector {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> i16x32<S> {
        self.0.simd_into(simd)
    }
}

pub struct Network {
    embeddings: Box<[[Vector; KERNEL]; FEATURES]>,
    pub biases: Box<[Vector]>,
    outputs: Box<[Vector]>,
    pairs: Box<[i16; FEATURES * SIDES * SIDES]>,
    /// The weight of each block left. It matters only where one move can clear several.
    pub block: i32,
    moves: [[i16; MOVE_FEATURES]; STYLES],
}

impl Network {
    /// Each is decoded on first use, so that runs with only easy boards never touch the weights.
    pub fn of(aim: Aim) -> &'static Self {
        static NETWORKS: [LazyLock<Network>; 3] = [
            LazyLock::new(|| Network::decode(include_bytes!("backward.bin"))),
            LazyLock::new(|| Network::decode(include_bytes!("forward.bin"))),
            LazyLock::new(|| Network::decode(include_bytes!("any.bin"))),
        ];
        &NETWORKS[aim as usize]
    }

    /// Reads [`WEIGHTS`] little-endian `i16`s.
    pub fn decode(bytes: &[u8]) -> Self {
        let (pairs, _) = bytes.as_chunks::<2>();
        assert_eq!(pairs.len(), WEIGHTS, "the weights are for a network of another shape");
        let weight = |at: usize| i16::from_le_bytes(pairs[at]);
        let vector = |at: usize| {
            let pairs = &pairs[at..at + HIDDEN];
            Vector(from_fn(|unit| i16::from_le_bytes(pairs[unit])))
        };
        let kernel = |at: usize| from_fn(|offset| vector(at + offset * HIDDEN));
        Self {
            embeddings: table((EMBEDDINGS_AT..BIASES_AT).step_by(KERNEL * HIDDEN).map(kernel)),
            biases: (BIASES_AT..OUTPUTS_AT).step_by(HIDDEN).map(vector).collect(),
            outputs: (OUTPUTS_AT..PAIRS_AT).step_by(HIDDEN).map(vector).collect(),
            pairs: table(pairs[PAIRS_AT..BLOCK_AT].iter().map(|&pair| i16::from_le_bytes(pair))),
            block: weight(BLOCK_AT).into(),
            moves: from_fn(|style| from_fn(|at| weight(MOVES_AT + style * MOVE_FEATURES + at))),
        }
    }

    #[inline(always)]
    pub fn kernel(&self, feature: u16) -> &[Vector; KERNEL] {
        &self.embeddings[usize::from(feature)]
    }

    /// The weight of a pile with these features along its row and its column.
    #[inline(always)]
    pub fn pair(&self, features: [u16; 2]) -> i32 {
        self.pairs[pair_of(features[0].into(), features[1].into())].into()
    }

    /// The score of a move on a board of some `style`.
    #[inline(always)]
    pub fn move_score(&self, style: usize, features: &Features) -> i32 {
        let weights = &self.moves[style];
        features.iter().map(|&(at, amount)| i32::from(weights[at]) * amount).sum::<i32>()
            / SCORE_ONE
    }

    /// The output weights for positions with `blocks` left on a board of `lines` rows and columns.
    pub fn output(&self, blocks: usize, lines: usize) -> Vector {
        let (phase, share) = phase(blocks, lines);
        let early = &self.outputs[phase + 1].0;
        let late = &self.outputs[phase].0;
        let sum =
            |unit: usize| i32::from(late[unit]) * (256 - share) + i32::from(early[unit]) * share;
        Vector(from_fn(|unit| (sum(unit) >> 8) as i16))
    }
}

/// About [`SCORE_ONE`] times the logarithm to base 2, read off the bits of the float so that it is
/// the same on every platform.
#[inline(always)]
pub fn log2_scaled(value: f32) -> i32 {
    (value.to_bits() as i32 - 1f32.to_bits() as i32) >> 15
}

fn table<T, const N: usize>(entries: impl Iterator<Item = T>) -> Box<[T; N]> {
    entries.collect::<Box<[T]>>().try_into().ok().expect("the layout gives each table its size")
}

/// The phase just below this many blocks a line, and how far towards the next it is, out of 256.
pub fn phase(blocks: usize, lines: usize) -> (usize, i32) {
    const SIXTEENTHS: [usize; PHASES] = [0, 4, 8, 16, 28, 48, 88, 160];
    let density = (blocks * 16 * 256 / lines).min(SIXTEENTHS[PHASES - 1] * 256 - 1);
    let phase = SIXTEENTHS.partition_point(|&knot| knot * 256 <= density) - 1;
    let (low, high) = (SIXTEENTHS[phase], SIXTEENTHS[phase + 1]);
    (phase, ((density - low * 256) / (high - low)) as i32)
}

/// Which bias line number `line` of `count` starts from.
#[inline(always)]
pub fn bias_of(line: usize, count: usize) -> usize {
    match count - 1 - line {
        _ if line < OUTER_LINES => line,
        after @ ..OUTER_LINES => BIASES - 1 - after,
        _ => OUTER_LINES + (line - OUTER_LINES) * BANDS / (count - 2 * OUTER_LINES),
    }
}

/// Where a pile's weight is in the table of pairs.
#[inline(always)]
pub fn pair_of(row_feature: usize, col_feature: usize) -> usize {
    row_feature * SIDES * SIDES + col_feature % (SIDES * SIDES)
}
