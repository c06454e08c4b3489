//! The learned evaluation: how likely a position is to be solvable, as a log-odds score.
//!
//! An [`Evaluator`] mirrors a position lazily. The search tells it which cells it has touched, and
//! only the features that really differ by the next call of [`Evaluator::score`] cost anything.

pub mod aim;
pub mod features;
pub mod fixed_point;
pub mod moves;
pub mod network;
pub mod shape;
#[cfg(test)]
mod tests;

use fearless_simd::{i16x32, prelude::*};

use crate::position::{PerCell, PerLine, Position, Undo, Word};
use crate::puzzle::{Board, Cell};
use features::{EMPTY, Line, PUSHER, Sides, Walls, kind_of, with_kind};
use fixed_point::{CLIP, HIDDEN_ONE, SCORE_ONE};
use network::{Network, Output, Vector};
use shape::{KERNEL, REACH};

const ROWS: usize = 0;
const COLS: usize = 1;
/// The positions of a layer are in fewer phases than this, so their outputs are worked out once.
const KEPT_OUTPUTS: usize = 16;

/// The lines that run one way.
struct Axis<W: Word> {
    /// Padded with [`REACH`] unscored lines at each end.
    accumulators: [Vector; Board::MAX_SIDE + 2 * REACH],
    count: usize,
    walls: Walls<W>,
    /// The rooms of each cell of a line.
    rooms: PerLine<W, [u16; 2]>,
    lines: PerLine<W, Line<W>>,
    /// The sides as the accumulators know them.
    sides: PerLine<W, Sides<W>>,
    /// In each line, the cells that have changed kind since then.
    changed: PerLine<W, W>,
}

pub struct Evaluator<'a, W: Word> {
    pub network: &'a Network,
    /// The pusher is mirrored as a single block, so that taking one changes a single cell.
    kinds: PerCell<W, u8>,
    /// Along the row, and along the column.
    features: PerCell<W, [u16; 2]>,
    axes: [Axis<W>; 2],
    pusher: Cell,
    /// The piles, and the pusher.
    occupants: usize,
    /// The sum of the clipped accumulators, and that of the occupants' own weights.
    pooled: Vector,
    pairs: i32,
    /// The latest outputs, each after the moves or piles left that it is for.
    outputs: [(usize, Output); KEPT_OUTPUTS],
    /// Cells as row and column; the first `touches` are in use.
    touched: Box<[[u8; 2]]>,
    touches: usize,
    /// Scratch for the features to update, as line and place in it.
    stale: Box<[[u8; 2]]>,
}

impl<'a, W: Word> Evaluator<'a, W> {
    /// An evaluator that starts from `root`.
    pub fn new(network: &'a Network, root: &Position<W>) -> Self {
        let (shape, edge) = (network.shape, root.edge());
        let axis = |count: usize, length: usize| {
            let mut accumulators = [Vector::default(); Board::MAX_SIDE + 2 * REACH];
            for line in 0..count {
                accumulators[REACH + line] = network.biases[shape.bias_of(edge, line, count)];
            }
            let mut rooms = PerLine::filled([0; 2]);
            (0..length).for_each(|at| rooms[at] = shape.rooms_at(edge, at, length));
            Axis {
                accumulators,
                count,
                walls: Walls::new(length, edge),
                rooms,
                lines: PerLine::filled(Line::EMPTY),
                sides: PerLine::filled(Sides::EMPTY),
                changed: PerLine::filled(W::ZERO),
            }
        };
        let mut evaluator = Self {
            network,
            kinds: PerLine::filled(PerLine::filled(EMPTY)),
            features: PerLine::filled(PerLine::filled([0; 2])),
            axes: [axis(root.height(), root.width()), axis(root.width(), root.height())],
            pusher: root.pusher(),
            occupants: 0,
            pooled: Vector::default(),
            pairs: 0,
            outputs: [(usize::MAX, Output::default()); KEPT_OUTPUTS],
            touched: vec![[0; 2]; 2 * root.width() * root.height() + 64].into(),
            touches: 0,
            stale: vec![[0; 2]; root.width() * root.height() + 4].into(),
        };
        evaluator.touch_piles(root);
        evaluator
    }

    /// Notes that the search has jumped to `position`, or from it.
    pub fn touch_piles(&mut self, position: &Position<W>) {
        position.piles().for_each(|pile| self.touch(pile));
    }

    /// Notes that a move has been played or taken back.
    #[inline(always)]
    pub fn touch_move(&mut self, undo: &Undo) {
        self.touch(undo.hit);
        self.touch(undo.landing);
    }

    /// Notes that the pile on `cell` may have changed.
    #[inline(always)]
    fn touch(&mut self, cell: Cell) {
        if self.touches >= self.touched.len() {
            self.forget_repeats();
        }
        self.touched[self.touches] = [cell.row as u8, cell.col as u8];
        self.touches += 1;
    }

    #[cold]
    fn forget_repeats(&mut self) {
        let (mut seen, mut kept) = (PerLine::<W, W>::filled(W::ZERO), 0);
        for index in 0..self.touches {
            let [row, col] = self.touched[index].map(usize::from);
            self.touched[kept] = self.touched[index];
            kept += usize::from(!(seen[row] & W::bit(col)).any());
            seen[row] |= W::bit(col);
        }
        self.touches = kept;
    }

    /// The piles of the position that was scored last.
    #[inline(always)]
    pub fn piles(&self) -> usize {
        self.occupants - 1
    }

    /// The score of `position`. Higher is better. A planted game would have `moves_left` there.
    #[inline(always)]
    pub fn score<S: Simd>(&mut self, simd: S, position: &Position<W>, moves_left: usize) -> i32 {
        let [rows, cols] = self.mirror(position);
        if rows.any() {
            self.refresh::<ROWS>(simd, rows);
            self.refresh::<COLS>(simd, cols);
            self.pool(simd);
        }

        let Self { network, pusher, .. } = *self;
        let left = if network.shape.is_planted { moves_left } else { self.piles() };
        let (kept_for, output) = &mut self.outputs[left % KEPT_OUTPUTS];
        if *kept_for != left {
            *kept_for = left;
            *output = network.output(position.edge(), left, position.lines());
        }

        // The pusher differs from the single block in its place only in its own two lines.
        let features = self.features[pusher.row][pusher.col];
        let as_pusher = features.map(|feature| with_kind(feature.into(), PUSHER) as u16);
        let mut pooled = self.pooled.load(simd);
        for (axis, line, at) in [(ROWS, pusher.row, pusher.col), (COLS, pusher.col, pusher.row)] {
            let Axis { accumulators, rooms, .. } = &self.axes[axis];
            let before = accumulators[line % W::BITS + REACH].load(simd);
            let old = network.own_vector(simd, features[axis], rooms[at]);
            let new = network.own_vector(simd, as_pusher[axis], rooms[at]);
            pooled += clip(before - old + new) - clip(before);
        }
        let products = pooled.pairwise_dot_product(output.weights.load(simd));
        let scale = HIDDEN_ONE * network.shape.output_one / SCORE_ONE;
        let lines = products.reduce_sum() >> scale.trailing_zeros();
        let piles = self.pairs - network.pair(features) + network.pair(as_pusher);
        output.baseline + lines + piles + network.block * position.blocks() as i32
    }

    /// Copies the kinds of the touched cells, and returns the rows and columns that changed.
    #[inline(always)]
    fn mirror(&mut self, position: &Position<W>) -> [W; 2] {
        let pusher = position.pusher();
        self.touch(self.pusher);
        self.touch(pusher);
        self.pusher = pusher;
        let shape = self.network.shape;
        let kind_on = |[row, col]: [u8; 2]| {
            let is_pusher = [row, col] == [pusher.row as u8, pusher.col as u8];
            shape.kind(position.pile(Cell::new(row.into(), col.into())) | u16::from(is_pusher))
        };

        // Most touches cancel out. Sifting them first, without a branch, keeps the next loop short.
        let touched = &mut self.touched[..std::mem::take(&mut self.touches)];
        let mut count = 0;
        for index in 0..touched.len() {
            let cell @ [row, col] = touched[index];
            let new = kind_on(cell);
            touched[count] = cell;
            count +=
                usize::from(std::mem::replace(&mut self.kinds[row.into()][col.into()], new) != new);
        }

        let mut dirty = [W::ZERO; 2];
        for &[row, col] in &touched[..count] {
            let (row, col) = (usize::from(row), usize::from(col));
            let old = kind_of(self.features[row][col][ROWS].into());
            let new = self.kinds[row][col];
            self.occupants = self.occupants + usize::from(new != EMPTY) - usize::from(old != EMPTY);
            for (index, line, at) in [(ROWS, row, col), (COLS, col, row)] {
                let axis = &mut self.axes[index];
                axis.lines[line].replace(at, old, new);
                axis.changed[line] |= W::bit(at);
                dirty[index] |= W::bit(line);
            }
        }
        dirty
    }

    /// Brings the features along the `dirty` lines of one axis up to date.
    #[inline(always)]
    fn refresh<const AXIS: usize>(&mut self, simd: impl Simd, dirty: W) {
        let [rows, cols] = &mut self.axes;
        let (along, across) = if AXIS == ROWS { (rows, cols) } else { (cols, rows) };

        // Listing the work first makes one long loop of many short ones, whose ends mispredict.
        let (stale, mut count) = (&mut *self.stale, 0);
        for line in dirty.ones() {
            let sides = along.lines[line].sides(along.walls);
            let mut cells = sides.differences(&std::mem::replace(&mut along.sides[line], sides));
            cells |= std::mem::replace(&mut along.changed[line], W::ZERO);
            while cells.any() {
                let slots = &mut stale[count..count + 4];
                let found = cells.count_ones().min(4);
                for slot in slots {
                    *slot = [line as u8, cells.trailing_zeros() as u8];
                    cells = cells.without_lowest();
                }
                count += found;
            }
        }

        let (network, mut pairs) = (self.network, self.pairs);
        for &[line, at] in &stale[..count] {
            let (line, at) = (usize::from(line) % W::BITS, usize::from(at) % W::BITS);
            let (row, col) = if AXIS == ROWS { (line, at) } else { (at, line) };
            let old = self.features[row][col];
            let mut new = old;
            new[AXIS] = along.sides[line].feature(at, self.kinds[row][col]) as u16;
            self.features[row][col] = new;
            pairs += network.pair(new) - network.pair(old);

            // Wrapping arithmetic keeps this exact even where a crowded line overflows.
            let (old, new, rooms) = (old[AXIS], new[AXIS], along.rooms[at]);
            let own = network.own_vector(simd, new, rooms) - network.own_vector(simd, old, rooms);
            let (old, new) =
                (&network.kernels[usize::from(old)], &network.kernels[usize::from(new)]);
            add(&mut along.accumulators[line + REACH], own);
            for offset in 1..KERNEL {
                let change = new[offset].load(simd) - old[offset].load(simd);
                add(&mut across.accumulators[at + offset - 1], change);
            }
        }
        self.pairs = pairs;
    }

    #[inline(always)]
    fn pool(&mut self, simd: impl Simd) {
        let mut pooled = i16x32::splat(simd, 0);
        for axis in &self.axes {
            for line in &axis.accumulators[REACH..REACH + axis.count] {
                pooled += clip(line.load(simd));
            }
        }
        self.pooled = Vector(pooled.into());
    }
}

#[inline(always)]
fn clip<S: Simd>(accumulator: i16x32<S>) -> i16x32<S> {
    accumulator.max(0).min(CLIP)
}

#[inline(always)]
fn add<S: Simd>(accumulator: &mut Vector, change: i16x32<S>) {
    accumulator.0 = (accumulator.load(change.simd) + change).into();
}
