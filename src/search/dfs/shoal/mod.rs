//! A depth-first walk of sixteen positions at a time, for boards with few blocks.
//!
//! `Position::walk` loses most of its time to branches that it cannot predict. Here a position is
//! just the cells of its blocks, one in each lane of a SIMD vector, and a move has no branch at all.
//! A *layer* holds positions of one depth in depth-first order. The walk plays some moves of the
//! deepest layer that has any into the next one, so it visits the same tree, and all that is left at
//! any time lies after one path.

mod layer;
mod openings;
mod play;
mod root;
mod sight;
mod spots;
#[cfg(test)]
mod tests;

use std::cell::RefCell;

use fearless_simd::{Level, Simd, dispatch};

use super::dive::Dive;
use super::lane::Waypoint;
use crate::position::Moves;
use crate::puzzle::Board;
use layer::{Layer, WIDTH};
use play::play;
pub use root::Root;
use spots::LANES;

/// A move costs time for each block, and the layers cost memory for each pair: 0.7 MiB at most.
const MOST_BLOCKS: usize = 64;
/// The layers get one position wider for each so many nodes that the walk has visited.
const NODES_PER_WIDENING: usize = 16;

thread_local! {
    /// By the number of blocks. Setting them up takes longer than searching a small board.
    static LAYERS: RefCell<Vec<Layer>> = const { RefCell::new(Vec::new()) };
}

/// Whether a [`Root`] can hold a position of this size.
pub fn suits(width: usize, height: usize, blocks: usize) -> bool {
    blocks <= MOST_BLOCKS && width.max(height) <= sight::RANGE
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
    ///
    /// If `dive` stops before the end, gives the index of the start that its trail leads from, and
    /// the moves that are untried there.
    pub fn walk(&self, level: Level, dive: &mut Dive) -> Option<(usize, Moves)> {
        let top = self.blocks().len();
        LAYERS.with_borrow_mut(|layers| {
            layers.extend((layers.len()..=top).map(Layer::new));
            dispatch!(level, simd => self.walk_with(simd, &mut layers[..=top], dive))
        })
    }

    // Only inlined code is compiled for each CPU, hence `inline(always)` on all that this calls.
    #[inline(always)]
    fn walk_with(
        &self,
        simd: impl Simd,
        layers: &mut [Layer],
        dive: &mut Dive,
    ) -> Option<(usize, Moves)> {
        let (mut blocks, mut visited) = (layers.len() - 1, 0);
        layers[blocks].start(simd, self);
        // Wide layers fill the vectors best, but on an easy board they visit nodes past the answer.
        let first_width = (4 * blocks.saturating_sub(16)).max(LANES);
        loop {
            let Some((lane, untried)) = layers.get(blocks)?.next_untried() else {
                blocks += 1;
                continue;
            };
            if dive.fuel == 0 {
                return Some(unwind(&layers[blocks..], lane, untried, &mut dive.trail));
            }
            let width = (first_width + visited / NODES_PER_WIDENING).min(WIDTH) / LANES * LANES;
            let [children, parents] = &mut layers[blocks - 1..=blocks] else { unreachable!() };
            let (nodes, fewest_left) =
                play(simd, self.grid, parents, children, dive.fuel.min(width as u64) as usize);
            (blocks, visited) = (blocks - 1, visited + nodes);
            dive.fuel -= nodes as u64;
            dive.fewest_left = dive.fewest_left.min(fewest_left);
            if fewest_left == 0 {
                let winner = children.winner();
                return Some(unwind(&layers[blocks..], winner, 0, &mut dive.trail));
            }
        }
    }
}

/// Adds the path to a position of the first layer to `trail`, deepest first. Gives the start that it
/// comes from, and the moves that are untried there.
fn unwind(
    layers: &[Layer],
    mut lane: usize,
    mut untried: Moves,
    trail: &mut Vec<Waypoint>,
) -> (usize, Moves) {
    for (children, parents) in layers.iter().zip(&layers[1..]) {
        let (parent, arrival) = parents.origin(children, lane);
        trail.push(Waypoint { arrival, untried });
        (lane, untried) = (parent, parents.moves(parent) & !1 << arrival as u8);
    }
    (lane, untried)
}
