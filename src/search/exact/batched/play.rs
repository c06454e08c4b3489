//! The rules, for a vector of moves.

use fearless_simd::{prelude::*, u16x16};

use super::batch::{Batch, Row, WIDTH, put};
use super::cells::{BOTH, Cells, Gather, LANES, Mask, NOWHERE, ROW, first, offset, ones};
use super::ray_scan::RayScan;
use super::root::Grid;
use crate::puzzle::EdgeRule;

/// What a vector of moves does.
#[derive(Clone, Copy)]
struct Push<S: Simd> {
    gather: Gather<S>,
    /// The lanes that hold a legal move.
    legal: Mask<S>,
    step: Cells<S>,
    hit: Cells<S>,
    landing: Cells<S>,
    pusher: Cells<S>,
    left: u16x16<S>,
}

/// Fills `children` by playing up to `most` moves of `parents`. Gives the number of legal ones, and
/// the fewest blocks that one of them leaves.
#[inline(always)]
pub fn play<S: Simd>(
    simd: S,
    grid: Grid,
    parents: &mut Batch,
    children: &mut Batch,
    most: usize,
) -> (usize, usize) {
    let places = parents.take(most);
    let (mut lane, mut illegal, mut fewest_left) = (0, 0, u16x16::splat(simd, u16::MAX));
    while lane < places.len() {
        let mut push = Push::new(simd, parents, places.start + lane, places.len() - lane);
        let count = push.count();
        let last = u16x16::splat(simd, grid.last);
        let lands =
            push.landing.to_bytes().max(last.to_bytes()).bitcast::<Cells<S>>().simd_eq(last);
        if (push.legal & !lands).any_true() {
            push.meet_edge(grid.edge, !lands, &parents.blocks);
            illegal += count - push.count();
        }
        let scan = push.move_blocks(&parents.blocks, &mut children.blocks, lane);
        let left = push.left | !ones(push.legal);
        children.describe(lane, push.pusher, left, scan, ones(push.legal));
        fewest_left = fewest_left.min(left);
        lane += count;
    }
    children.list(simd, places.len(), places.start);
    (places.len() - illegal, fewest_left.reduce_min().into())
}

impl<S: Simd> Push<S> {
    /// Up to `most` moves from `place` on: those whose positions one [`Gather`] can reach.
    #[inline(always)]
    fn new(simd: S, parents: &Batch, place: usize, most: usize) -> Self {
        let listed = parents.listed_from(place);
        let (moves, from) = (u16x16::from_slice(simd, listed), usize::from(listed[0]) / 4 % WIDTH);
        let places = (moves >> 2) - from as u16;
        let gather = Gather::new(from, places);

        let forwards = (moves & 1).simd_eq(1);
        let axis = ones((moves & 2).simd_eq(2)) ^ ROW;
        let [behind, ahead] = &parents.offsets;
        let slide = forwards.select(gather.load(ahead), gather.load(behind)) & axis;
        let hit = offset(gather.load(&parents.pusher), slide);
        let step = (!ones(forwards) | BOTH) & axis;
        Self {
            gather,
            legal: places.cast_signed().simd_lt(LANES as i16) & first(simd, most),
            step,
            hit,
            landing: offset(hit, step),
            pusher: hit,
            left: gather.load(&parents.left) - 1,
        }
    }

    #[inline(always)]
    fn count(&self) -> usize {
        self.legal.to_bitmask().count_ones() as usize
    }

    /// Applies the edge rule to the lanes whose rest would land `outside`.
    #[inline(always)]
    fn meet_edge(&mut self, edge: EdgeRule, outside: Mask<S>, blocks: &[Row]) {
        let mut rest = u16x16::splat(self.hit.simd, u16::MAX);
        for row in blocks {
            rest -= ones(self.gather.load(row).simd_eq(self.hit));
        }
        let spills = outside & !rest.simd_eq(0);
        match edge {
            EdgeRule::Clear => {
                self.landing |= ones(spills) & NOWHERE;
                self.left -= ones(spills) & rest;
            }
            EdgeRule::Stay => {
                let before = (self.hit.to_bytes() - self.step.to_bytes()).bitcast();
                self.landing = spills.select(self.hit, self.landing);
                self.pusher = spills.select(before, self.hit);
            }
            EdgeRule::Forbid => self.legal &= !spills,
        }
    }

    /// Copies all blocks but one to `lane` of `after`, and gives what the pusher then sees.
    ///
    /// The first block of the pile that is hit vanishes, and the last block of all takes its row.
    #[inline(always)]
    fn move_blocks(&self, before: &[Row], after: &mut [Row], lane: usize) -> RayScan<S> {
        let mut scan = RayScan::new(self.pusher);
        let Some((last, others)) = before.split_last() else { return scan };
        let last = self.gather.load(last);
        let mut replacement = last.simd_eq(self.hit).select(self.landing, last);
        for (before, after) in others.iter().zip(after) {
            let block = self.gather.load(before);
            let is_hit = block.simd_eq(self.hit);
            let block = is_hit.select(replacement, block);
            replacement = is_hit.select(self.landing, replacement);
            put(after, lane, block);
            scan.add(block);
        }
        scan
    }
}
