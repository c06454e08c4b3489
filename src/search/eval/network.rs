//! The weights of a network, in the form that the evaluator reads.

use std::array::from_fn;
use std::ops::Range;
use std::sync::LazyLock;

use fearless_simd::{i16x32, prelude::*};

use super::aim::Aim;
use super::fixed_point::SCORE_ONE;
use super::moves::{Features, MOVE_FEATURES};
use super::shape::{KERNEL, PHASE_STEPS, Shape, UNITS, pair_of, room_vectors};
use crate::puzzle::EdgeRule;

/// One cache line, which the compiler treats as one or a few vector registers.
#[derive(Clone, Copy, PartialEq, Debug, Default)]
#[repr(align(64))]
pub struct Vector(pub [i16; UNITS]);

impl Vector {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> i16x32<S> {
        self.0.simd_into(simd)
    }
}

/// The tables of [`Tables`](super::shape::Tables).
pub struct Network {
    pub shape: &'static Shape,
    pub kernels: Box<[[Vector; KERNEL]]>,
    pub rooms: Box<[Vector]>,
    pub biases: Box<[Vector]>,
    outputs: Box<[Vector]>,
    pairs: Box<[i16]>,
    pub block: i32,
    moves: Box<[[i16; MOVE_FEATURES]]>,
    baselines: Box<[[i16; 2]]>,
}

/// The output weights and the baseline of one moment of a game.
#[derive(Clone, Copy, Default)]
pub struct Output {
    pub weights: Vector,
    pub baseline: i32,
}

impl Network {
    /// Each is decoded on first use, so that runs with only easy boards never touch the weights.
    pub fn of(aim: Aim) -> &'static Self {
        static NETWORKS: [LazyLock<Network>; 3] = [
            LazyLock::new(|| Network::decode(Aim::Backward, include_bytes!("backward.bin"))),
            LazyLock::new(|| Network::decode(Aim::Forward, include_bytes!("forward.bin"))),
            LazyLock::new(|| Network::decode(Aim::Any, include_bytes!("any.bin"))),
        ];
        &NETWORKS[aim as usize]
    }

    /// Reads little-endian `i16`s.
    pub fn decode(aim: Aim, bytes: &[u8]) -> Self {
        let (shape, (weights, _)) = (aim.shape(), bytes.as_chunks::<2>());
        assert_eq!(weights.len(), shape.weights(), "the weights are for another shape");
        let tables = shape.tables();
        let vectors = |table| arrays(weights, table).map(Vector).collect::<Box<[_]>>();
        Self {
            shape,
            kernels: vectors(tables.kernels).as_chunks().0.into(),
            rooms: vectors(tables.rooms),
            biases: vectors(tables.biases),
            outputs: vectors(tables.outputs),
            pairs: arrays(weights, tables.pairs).map(|[weight]| weight).collect(),
            block: arrays(weights, tables.block).next().map_or(0, |[weight]| weight.into()),
            moves: arrays(weights, tables.moves).collect(),
            baselines: arrays(weights, tables.baselines).collect(),
        }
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

    /// The output for `left` moves or piles on a board of `lines` rows and columns.
    pub fn output(&self, edge: EdgeRule, left: usize, lines: usize) -> Output {
        let (phase, steps) = self.shape.phase(edge, left, lines);
        let between = |late: i32, early: i32| {
            (late * (PHASE_STEPS - steps) + early * steps) >> PHASE_STEPS.ilog2()
        };
        let (late, early) = (&self.outputs[phase].0, &self.outputs[phase + 1].0);
        let weights = Vector(from_fn(|unit| between(late[unit].into(), early[unit].into()) as i16));
        let mut output = Output { weights, baseline: 0 };
        if let Some(&[late, early]) = self.baselines.get(phase..phase + 2) {
            let of = |[board, line]: [i16; 2]| i32::from(board) + i32::from(line) * lines as i32;
            output.baseline = between(of(late), of(early));
        }
        output
    }

    /// What a feature adds to its own line, on a cell with these `rooms`.
    #[inline(always)]
    pub fn own_vector<S: Simd>(&self, simd: S, feature: u16, rooms: [u16; 2]) -> i16x32<S> {
        let vector = self.kernels[usize::from(feature)][0].load(simd);
        if self.rooms.is_empty() {
            return vector;
        }
        let [before, after] = room_vectors(rooms, feature.into());
        vector + self.rooms[before].load(simd) + self.rooms[after].load(simd)
    }
}

fn arrays<const N: usize>(
    weights: &[[u8; 2]],
    table: Range<usize>,
) -> impl Iterator<Item = [i16; N]> {
    let (arrays, _) = weights[table].as_chunks::<N>();
    arrays.iter().map(|array| from_fn(|at| i16::from_le_bytes(array[at])))
}
