//! The network in floating point, with its gradient.

use crate::position::{PerLine, Position, Word};
use crate::puzzle::{Board, Cell};
use crate::search::eval::features::{EMPTY, Line, PUSHER, Sides, Walls, kind};
use crate::search::eval::network::{BIASES_AT, BLOCK_AT, EMBEDDINGS_AT, OUTPUTS_AT, PAIRS_AT};
use crate::search::eval::network::{
    CLIP, HIDDEN, HIDDEN_ONE, KERNEL, REACH, bias_of, pair_of, phase,
};

type Vector = [f32; HIDDEN];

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

const CEILING: f32 = CLIP as f32 / HIDDEN_ONE as f32;

/// A pile or the pusher. Each pair is for its row and its column.
#[derive(Clone, Copy)]
struct Occupant {
    lines: [usize; 2],
    features: [usize; 2],
}

/// One position on its way through the network.
pub struct Activations {
    occupants: Vec<Occupant>,
    /// The rows and then the columns, each padded with [`REACH`] lines at both ends.
    accumulators: Aligned,
    counts: [usize; 2],
    blocks: f32,
    phase: (usize, f32),
    output: Vector,
    pooled: Vector,
}

impl Activations {
    pub fn new() -> Self {
        Self {
            occupants: Vec::new(),
            accumulators: Aligned::zeros((2 * Board::MAX_SIDE + 4 * REACH) * HIDDEN),
            counts: [0; 2],
            blocks: 0.0,
            phase: (0, 0.0),
            output: [0.0; HIDDEN],
            pooled: [0.0; HIDDEN],
        }
    }

    /// Describes `position`, in the phase of a position with `phase_blocks` left.
    #[inline(always)]
    pub fn load<W: Word>(&mut self, position: &Position<W>, phase_blocks: usize) {
        self.counts = [position.height(), position.width()];
        self.blocks = position.blocks() as f32;
        let (knot, share) = phase(phase_blocks, position.lines());
        self.phase = (knot, share as f32 / 256.0);

        let mut lines = [PerLine::<W, _>::filled(Line::<W>::EMPTY); 2];
        self.occupants.clear();
        position.piles().for_each(|pile| {
            let kind = kind(position.pile(pile));
            self.occupants
                .push(Occupant { lines: [pile.row, pile.col], features: [kind.into(); 2] });
        });
        let Cell { row, col } = position.pusher();
        self.occupants.push(Occupant { lines: [row, col], features: [PUSHER.into(); 2] });
        for &Occupant { lines: [row, col], features: [kind, _] } in &self.occupants {
            lines[0][row].replace(col, EMPTY, kind as u8);
            lines[1][col].replace(row, EMPTY, kind as u8);
        }
        let mut sides = PerLine::<W, _>::filled(Sides::EMPTY);
        for axis in 0..2 {
            let walls = Walls::new(self.counts[1 - axis], position.edge());
            for line in 0..self.counts[axis] {
                sides[line] = lines[axis][line].sides(walls);
            }
            for Occupant { lines: at, features } in &mut self.occupants {
                features[axis] = sides[at[axis]].feature(at[1 - axis], features[axis] as u8);
            }
        }
    }

    #[inline(always)]
    pub fn forward(&mut self, weights: &[f32]) -> f32 {
        let (accumulators, _) = self.accumulators.floats().as_chunks_mut::<HIDDEN>();
        for (slot, bias) in scored_lines(self.counts) {
            accumulators[slot] = *vector(weights, bias);
        }
        let mut score = weights[BLOCK_AT] * self.blocks;
        for occupant in &self.occupants {
            score += weights[PAIRS_AT + pair_of(occupant.features[0], occupant.features[1])];
            for axis in 0..2 {
                for offset in 0..KERNEL {
                    let (slot, at) = occupant.offset(axis, offset, self.counts);
                    add(&mut accumulators[slot], vector(weights, at), 1.0);
                }
            }
        }
        let mut pooled = [0.0; HIDDEN];
        for (slot, _) in scored_lines(self.counts) {
            let line = accumulators[slot];
            for unit in 0..HIDDEN {
                pooled[unit] += line[unit].clamp(0.0, CEILING);
            }
        }
        self.pooled = pooled;
        self.output = [0.0; HIDDEN];
        for (at, share) in self.outputs() {
            add(&mut self.output, vector(weights, at), share);
        }
        score + self.pooled.iter().zip(self.output).map(|(sum, weight)| sum * weight).sum::<f32>()
    }

    /// Adds the score's gradient, times `slope`, to `gradient`. Uses up the last forward pass.
    #[inline(always)]
    pub fn backward(&mut self, slope: f32, gradient: &mut [f32]) {
        gradient[BLOCK_AT] += slope * self.blocks;
        for (at, share) in self.outputs() {
            add(vector_mut(gradient, at), &self.pooled, slope * share);
        }
        let (output, mut next) = (self.output, 0);
        let (accumulators, _) = self.accumulators.floats().as_chunks_mut::<HIDDEN>();
        for (slot, bias) in scored_lines(self.counts) {
            accumulators[next..slot].fill([0.0; HIDDEN]);
            next = slot + 1;
            let line = &mut accumulators[slot];
            for unit in 0..HIDDEN {
                let open = (line[unit] > 0.0) & (line[unit] < CEILING);
                line[unit] = if open { output[unit] * slope } else { 0.0 };
            }
            add(vector_mut(gradient, bias), line, 1.0);
        }
        accumulators[next..next + REACH].fill([0.0; HIDDEN]);
        for occupant in &self.occupants {
            gradient[PAIRS_AT + pair_of(occupant.features[0], occupant.features[1])] += slope;
            for axis in 0..2 {
                for offset in 0..KERNEL {
                    let (slot, at) = occupant.offset(axis, offset, self.counts);
                    add(vector_mut(gradient, at), &accumulators[slot], 1.0);
                }
            }
        }
    }

    #[inline(always)]
    fn outputs(&self) -> [(usize, f32); 2] {
        let (knot, share) = self.phase;
        [(OUTPUTS_AT + knot * HIDDEN, 1.0 - share), (OUTPUTS_AT + (knot + 1) * HIDDEN, share)]
    }
}

impl Occupant {
    /// The accumulator that one of this occupant's vectors goes to, and where that vector starts.
    #[inline(always)]
    fn offset(&self, axis: usize, offset: usize, counts: [usize; 2]) -> (usize, usize) {
        let slot = match offset {
            0 => slot(axis, self.lines[axis], counts),
            _ => slot(1 - axis, self.lines[1 - axis], counts) + offset - 1 - REACH,
        };
        (slot, EMBEDDINGS_AT + (self.features[axis] * KERNEL + offset) * HIDDEN)
    }
}

#[inline(always)]
fn slot(axis: usize, line: usize, counts: [usize; 2]) -> usize {
    axis * (counts[0] + 2 * REACH) + REACH + line
}

/// The accumulator of each real line, and where its bias starts.
#[inline(always)]
fn scored_lines(counts: [usize; 2]) -> impl Iterator<Item = (usize, usize)> {
    (0..counts[0] + counts[1]).map(move |index| {
        let axis = usize::from(index >= counts[0]);
        let line = index - axis * counts[0];
        (slot(axis, line, counts), BIASES_AT + bias_of(line, counts[axis]) * HIDDEN)
    })
}

#[inline(always)]
fn vector(weights: &[f32], at: usize) -> &Vector {
    weights[at..].first_chunk().expect("a whole vector")
}

#[inline(always)]
fn vector_mut(weights: &mut [f32], at: usize) -> &mut Vector {
    weights[at..].first_chunk_mut().expect("a whole vector")
}

#[inline(always)]
fn add(sum: &mut Vector, term: &Vector, factor: f32) {
    let (mut result, term) = (*sum, *term);
    for unit in 0..HIDDEN {
        result[unit] += term[unit] * factor;
    }
    *sum = result;
}
