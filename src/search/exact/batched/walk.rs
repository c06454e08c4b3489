//! The order in which batches are played.
//!
//! A *batch* holds positions of one depth in depth-first order. The walk plays some moves of the
//! deepest batch that has any into the next one. So it visits the same tree as the scalar walk, and
//! all that is left at any time lies after one path.

use std::cell::RefCell;

use fearless_simd::{Level, Simd, SimdBase, dispatch};

use super::batch::Batch;
use super::cells::{Lane, unpack};
use super::play::play;
use super::root::{MOST_BLOCKS, Root};
use crate::position::Moves;
use crate::puzzle::{Board, Direction};
use crate::search::exact::trace::Trace;
use crate::search::params::Params;

thread_local! {
    /// By the number of blocks. Setting them up takes longer than searching a small board.
    static NARROW: RefCell<Vec<Batch<u8>>> = const { RefCell::new(Vec::new()) };
    static WIDE: RefCell<Vec<Batch<u16>>> = const { RefCell::new(Vec::new()) };
}

/// Whether a position of this size is for the batched walk.
pub fn suits(width: usize, height: usize, blocks: usize, params: &Params) -> bool {
    blocks <= params.batched_blocks.min(MOST_BLOCKS) && width.max(height) <= u16::LONGEST_SIDE
}

/// How a walk ended. Starts are given by their index.
#[derive(Default)]
pub struct End {
    /// Unless it searched everything: the untried moves of the `start` that its path leads from.
    pub untried: Option<Moves>,
    pub start: usize,
    /// The start of the trace's best moves, if this walk found them.
    pub best_start: usize,
}

impl Root {
    /// Fills an [empty](Self::empty) root with a board, whose openings become the starts.
    pub fn load(&mut self, level: Level, board: &Board) {
        dispatch!(level, simd => {
            self.add_board(simd, board);
            self.start_from_openings(simd);
        });
    }

    /// Searches all that follows from each start in turn.
    pub fn walk(&self, level: Level, trace: &mut Trace) -> End {
        let last = unpack(self.grid.last);
        if last.row.max(last.col) < u8::LONGEST_SIDE {
            NARROW.with_borrow_mut(|batches| self.walk_in(level, batches, trace))
        } else {
            WIDE.with_borrow_mut(|batches| self.walk_in(level, batches, trace))
        }
    }

    fn walk_in<L: Lane>(
        &self,
        level: Level,
        batches: &mut Vec<Batch<L>>,
        trace: &mut Trace,
    ) -> End {
        let top = self.blocks().len();
        batches.extend((batches.len()..=top).map(Batch::new));
        dispatch!(level, simd => self.walk_with(simd, &mut batches[..=top], trace))
    }

    // Only inlined code is compiled for each CPU, hence `inline(always)` on all that this calls.
    #[inline(always)]
    fn walk_with<L: Lane, S: Simd>(
        &self,
        simd: S,
        batches: &mut [Batch<L>],
        trace: &mut Trace,
    ) -> End {
        let (mut blocks, mut visited, mut end) = (batches.len() - 1, 0, End::default());
        batches[blocks].start(simd, self);
        let (last, edge) = (SimdBase::splat(simd, L::of(self.grid.last)), self.grid.edge);
        // Wide batches fill the vectors best, but on an easy board they visit nodes past the
        // answer. So they start as wide as the board is likely to need, and grow with the search.
        let first_width = (4 * blocks.saturating_sub(16)).max(L::LANES);
        // A batch with a new best position. Its path is read once, when the descent ends.
        let mut best = None;
        while let Some(batch) = batches.get(blocks) {
            let next = batch.next_untried();
            if (next.is_none() || trace.nodes_left == 0 || trace.is_won())
                && let Some(best) = best.take()
            {
                end.best_start = note_best(&batches[best..], trace);
            }
            if trace.is_won() {
                return End { untried: Some(0), ..end };
            }
            let Some((lane, untried)) = next else {
                blocks += 1;
                continue;
            };
            if trace.nodes_left == 0 {
                let (start, untried) = note_path(&batches[blocks..], lane, untried, trace);
                return End { untried: Some(untried), start, ..end };
            }
            let width = (first_width + visited / 16).min(L::WIDTH) / L::LANES * L::LANES;
            let most = trace.nodes_left.min(width as u64) as usize;
            let [children, parents] = &mut batches[blocks - 1..=blocks] else { unreachable!() };
            let (nodes, fewest_left) = play::<L, S>(last, edge, parents, children, most);
            (blocks, visited) = (blocks - 1, visited + nodes);
            trace.nodes_left -= nodes as u64;
            if fewest_left < trace.fewest_left {
                (trace.fewest_left, best) = (fewest_left, Some(blocks));
            }
        }
        end
    }
}

/// Notes the moves to the best position, which is in the first batch. Gives their start.
fn note_best<L: Lane>(batches: &[Batch<L>], trace: &mut Trace) -> usize {
    let mut lane = batches[0].lane_with(trace.fewest_left);
    trace.best.resize(batches.len() - 1, Direction::Up);
    for (pair, direction) in batches.windows(2).zip(trace.best.iter_mut().rev()) {
        (lane, *direction) = pair[1].origin(&pair[0], lane);
    }
    lane
}

/// Notes the path to a position of the first batch. Gives its start, and the moves untried there.
fn note_path<L: Lane>(
    batches: &[Batch<L>],
    mut lane: usize,
    mut untried: Moves,
    trace: &mut Trace,
) -> (usize, Moves) {
    for pair in batches.windows(2) {
        let (parent, arrival) = pair[1].origin(&pair[0], lane);
        trace.path.push((arrival, untried));
        (lane, untried) = (parent, pair[1].moves(parent) & !1 << arrival as u8);
    }
    (lane, untried)
}
