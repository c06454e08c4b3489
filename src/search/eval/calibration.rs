//! Corrections to the networks, tuned on how well the beam really plays.
//!
//! A network learns to tell a planted answer from its near neighbours. Over a long game, a beam that
//! trusts it alone drifts: above all, it puts off the tall piles. The calibration shifts the
//! networks' output weights, and adds a weight for each of the pile counts.

use std::ops::Range;
use std::sync::LazyLock;

use super::network::{HIDDEN, Network, PHASES, Vector, blend, is_crowded};
use crate::position::{Position, Word};
use crate::puzzle::EdgeRule;

/// Where the calibration fades in. With less [`freedom`], the planted answer is about the only one,
/// and the networks know best what it looks like.
const FREEDOM: Range<f64> = 0.85..1.0;

/// Each network has a table for its lines, and each edge rule has one for the pile counts.
pub const SPARSE: usize = 0;
pub const CROWDED: usize = 1;
pub const TABLES: usize = 2 + EdgeRule::ALL.len();

pub fn counts_table(edge: EdgeRule) -> usize {
    2 + edge as usize
}

/// Tables of weights, with a vector for each phase of the game.
pub struct Calibration(pub [[Vector; PHASES]; TABLES]);

/// The weights that turn an evaluator's sums into a score, in one phase of the game.
pub struct Output {
    pub lines: Vector,
    pub counts: Vector,
}

impl Calibration {
    pub const NONE: Self = Self([[Vector([0; HIDDEN]); PHASES]; TABLES]);

    pub fn embedded() -> &'static Self {
        static EMBEDDED: LazyLock<Calibration> = LazyLock::new(|| {
            let bytes: &[u8; 2 * TABLES * PHASES * HIDDEN] = include_bytes!("calibration.bin");
            let mut calibration = Calibration::NONE;
            for (weight, &pair) in calibration.weights().zip(bytes.as_chunks().0) {
                *weight = i16::from_le_bytes(pair);
            }
            calibration
        });
        &EMBEDDED
    }

    /// In the order of the file.
    pub fn weights(&mut self) -> impl Iterator<Item = &mut i16> {
        self.0.iter_mut().flatten().flat_map(|vector| &mut vector.0)
    }

    pub fn for_board<W: Word>(&self, root: &Position<W>) -> OutputWeights<'_> {
        let share = (freedom(root) - FREEDOM.start) / (FREEDOM.end - FREEDOM.start);
        let strength = (share.clamp(0.0, 1.0) * 256.0) as i32;
        OutputWeights { calibration: self, strength, lines: root.lines(), edge: root.edge() }
    }
}

/// A rough guide to how many answers a board has: the piles for each line of a square board as
/// large, marked down for their height.
fn freedom<W: Word>(root: &Position<W>) -> f64 {
    let (piles, area) = (root.piles().count() as f64, (root.width() * root.height()) as f64);
    piles / (2.0 * (area * root.blocks() as f64 / piles).sqrt())
}

/// The output weights for one board.
pub struct OutputWeights<'a> {
    calibration: &'a Calibration,
    /// How much of the calibration applies, out of 256.
    pub strength: i32,
    lines: usize,
    edge: EdgeRule,
}

impl OutputWeights<'_> {
    /// For positions with `blocks` left.
    pub fn output(&self, blocks: usize) -> Output {
        let Self { calibration, strength, lines, edge } = *self;
        let table = |index: usize| {
            let weights = blend(&calibration.0[index], blocks, lines).0;
            weights.map(|weight| ((i32::from(weight) * strength + 128) >> 8) as i16)
        };
        let learned = Network::for_density(blocks, lines).output(blocks, lines);
        let shift = table(if is_crowded(blocks, lines) { CROWDED } else { SPARSE });
        Output {
            lines: Vector(std::array::from_fn(|unit| learned.0[unit] + shift[unit])),
            counts: Vector(table(counts_table(edge))),
        }
    }
}
