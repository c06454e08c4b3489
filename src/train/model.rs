//! The gradient of the evaluation, in floating point.

use crate::position::{PerLine, Position, Word};
use crate::puzzle::{Board, Cell};
use crate::search::eval::features::{EMPTY, Line, PUSHER, Sides, Walls};
use crate::search::eval::fixed_point::{CLIP, HIDDEN_ONE};
use crate::search::eval::moves::MOVE_FEATURES;
use crate::search::eval::network::Network;
use crate::search::eval::shape::{KERNEL, PHASE_STEPS, REACH, Shape, Tables, UNITS};
use crate::search::eval::shape::{pair_of, room_vectors};

type Vector = [f32; UNITS];

const CEILING: f32 = CLIP as f32 / HIDDEN_ONE as f32;

/// Floats that start on a cache line. Vectors that straddle two take nearly twice as long.
pub struct Aligned(Vec<f32>, usize);

impl Aligned {
    pub fn zeros(length: usize) -> Self {
        let mut floats = vec![0.0; length + 16];
        let start = floats.as_ptr().align_offset(64).min(16);
        floats.truncate(start + length);
        Self(floats, start)
    }

    #[inline(always)]
    pub fn floats(&mut self) -> &mut [f32] {
        &mut self.0[self.1..]
    }
}

/// The network as it is now: in integers to play with, and in floats to learn with.
pub struct Weights<'a> {
    pub network: Network,
    pub floats: &'a [f32],
}

/// A sum of the gradients of scores, each times its slope.
pub struct Gradient {
    shape: &'static Shape,
    tables: Tables,
    pub sums: Aligned,
    /// Of the position at hand.
    occupants: Vec<Occupant>,
    /// Each line's accumulator, and its bias.
    lines: Vec<(usize, usize)>,
    /// The rows and then the columns, each padded with [`REACH`] lines at both ends.
    accumulators: Aligned,
}

/// A pile or the pusher, as one of its two lines sees it.
#[derive(Clone, Copy)]
struct Occupant {
    /// The accumulators of that line, and of the first crossing line that it adds to.
    own: usize,
    crossing: usize,
    feature: usize,
    rooms: [usize; 2],
}

impl Gradient {
    pub fn new(shape: &'static Shape) -> Self {
        Self {
            shape,
            tables: shape.tables(),
            sums: Aligned::zeros(shape.weights()),
            occupants: Vec::new(),
            lines: Vec::new(),
            accumulators: Aligned::zeros((2 * Board::MAX_SIDE + 4 * REACH) * UNITS),
        }
    }

    /// For the score of a game's moves, whose features add up to `amounts`.
    #[inline(always)]
    pub fn add_moves(&mut self, style: usize, amounts: &[f32; MOVE_FEATURES], slope: f32) {
        let sums = &mut self.sums.floats()[self.tables.moves.start + style * MOVE_FEATURES..];
        sums.iter_mut().zip(amounts).for_each(|(sum, amount)| *sum += slope * amount);
    }

    /// For the score of `position`, with `left` moves or piles.
    #[inline(always)]
    pub fn add_position<W: Word>(
        &mut self,
        weights: &Weights,
        position: &Position<W>,
        left: usize,
        slope: f32,
    ) {
        self.describe(position);
        let (phase, steps) = self.shape.phase(position.edge(), left, position.lines());
        let early = steps as f32 / PHASE_STEPS as f32;
        let phases = [(phase, 1.0 - early), (phase + 1, early)];
        self.add_hidden(weights.floats, phases, slope);

        let (sums, tables) = (self.sums.floats(), &self.tables);
        for [in_row, in_col] in self.occupants.as_chunks().0 {
            sums[tables.pairs.start + pair_of(in_row.feature, in_col.feature)] += slope;
        }
        if self.shape.is_planted {
            sums[tables.block.start] += slope * position.blocks() as f32;
        } else {
            for (phase, share) in phases {
                let baseline = &mut sums[tables.baselines.start + 2 * phase..];
                baseline[0] += slope * share;
                baseline[1] += slope * share * position.lines() as f32;
            }
        }
    }

    /// Lists the lines and the occupants of `position`.
    #[inline(always)]
    fn describe<W: Word>(&mut self, position: &Position<W>) {
        let (shape, edge) = (self.shape, position.edge());
        let counts = [position.height(), position.width()];
        let first = [REACH, counts[0] + 3 * REACH];
        self.lines.clear();
        for (first, count) in first.into_iter().zip(counts) {
            let lines = (0..count).map(|line| (first + line, shape.bias_of(edge, line, count)));
            self.lines.extend(lines);
        }

        let cells = || {
            let piles = position.piles().map(|pile| (pile, shape.kind(position.pile(pile))));
            piles.chain([(position.pusher(), PUSHER)])
        };
        let mut lines = [PerLine::<W, _>::filled(Line::<W>::EMPTY); 2];
        cells().for_each(|(Cell { row, col }, kind)| {
            lines[0][row].replace(col, EMPTY, kind);
            lines[1][col].replace(row, EMPTY, kind);
        });
        let mut sides = [PerLine::<W, _>::filled(Sides::EMPTY); 2];
        for axis in 0..2 {
            let walls = Walls::new(counts[1 - axis], edge);
            for line in 0..counts[axis] {
                sides[axis][line] = lines[axis][line].sides(walls);
            }
        }
        self.occupants.clear();
        cells().for_each(|(Cell { row, col }, kind)| {
            for (axis, line, at) in [(0, row, col), (1, col, row)] {
                let feature = sides[axis][line].feature(at, kind);
                self.occupants.push(Occupant {
                    own: first[axis] + line,
                    crossing: first[1 - axis] + at - REACH,
                    feature,
                    rooms: room_vectors(shape.rooms_at(edge, at, counts[1 - axis]), feature),
                });
            }
        });
    }

    /// The forward and the backward pass through the accumulators.
    #[inline(always)]
    fn add_hidden(&mut self, weights: &[f32], phases: [(usize, f32); 2], slope: f32) {
        let Tables { kernels, rooms, biases, outputs, .. } = &self.tables;
        let [kernels, rooms, biases, outputs] =
            [kernels, rooms, biases, outputs].map(|table| table.start / UNITS);
        let room_count = if self.shape.is_planted { 0 } else { 2 };
        let (weights, _) = weights.as_chunks::<UNITS>();
        let (sums, _) = self.sums.floats().as_chunks_mut::<UNITS>();
        let (accumulators, _) = self.accumulators.floats().as_chunks_mut::<UNITS>();

        for &(line, bias) in &self.lines {
            accumulators[line] = weights[biases + bias];
        }
        for occupant in &self.occupants {
            let kernel = &weights[kernels + occupant.feature * KERNEL..][..KERNEL];
            let mut own = kernel[0];
            for room in &occupant.rooms[..room_count] {
                add(&mut own, &weights[rooms + room], 1.0);
            }
            add(&mut accumulators[occupant.own], &own, 1.0);
            for (line, vector) in accumulators[occupant.crossing..].iter_mut().zip(&kernel[1..]) {
                add(line, vector, 1.0);
            }
        }

        let mut output = [0.0; UNITS];
        for (phase, share) in phases {
            add(&mut output, &weights[outputs + phase], share);
        }
        // From here on, an accumulator holds its gradient. That of the padding is zero.
        let (mut pooled, mut next) = ([0.0; UNITS], 0);
        for &(at, bias) in &self.lines {
            accumulators[next..at].fill([0.0; UNITS]);
            next = at + 1;
            let mut line = accumulators[at];
            for unit in 0..UNITS {
                pooled[unit] += line[unit].clamp(0.0, CEILING);
                let is_open = (line[unit] > 0.0) & (line[unit] < CEILING);
                line[unit] = if is_open { output[unit] * slope } else { 0.0 };
            }
            accumulators[at] = line;
            add(&mut sums[biases + bias], &line, 1.0);
        }
        accumulators[next..next + REACH].fill([0.0; UNITS]);
        for (phase, share) in phases {
            add(&mut sums[outputs + phase], &pooled, slope * share);
        }
        for occupant in &self.occupants {
            let own = accumulators[occupant.own];
            for room in &occupant.rooms[..room_count] {
                add(&mut sums[rooms + room], &own, 1.0);
            }
            let kernel = &mut sums[kernels + occupant.feature * KERNEL..][..KERNEL];
            add(&mut kernel[0], &own, 1.0);
            for (sum, line) in kernel[1..].iter_mut().zip(&accumulators[occupant.crossing..]) {
                add(sum, line, 1.0);
            }
        }
    }
}

#[inline(always)]
fn add(sum: &mut Vector, term: &Vector, factor: f32) {
    let (mut result, term) = (*sum, *term);
    for unit in 0..UNITS {
        result[unit] += term[unit] * factor;
    }
    *sum = result;
}
