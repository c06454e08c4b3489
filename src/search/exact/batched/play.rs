//! The rules, for a vector of moves.

use fearless_simd::prelude::*;

use super::batch::{Batch, put};
use super::cells::{Gather, Lane, Mask, Vector, below, first, load, offset, ones, splat};
use super::ray_scan::RayScan;
use crate::puzzle::EdgeRule;

/// What a vector of moves does.
#[derive(Clone, Copy)]
struct Push<L: Lane, S: Simd> {
    gather: Gather<L, S>,
    /// The lanes that hold a legal move, and those in which a rest would land outside the grid.
    legal: Mask<L, S>,
    outside: Mask<L, S>,
    step: Vector<L, S>,
    origin: Vector<L, S>,
    hit: Vector<L, S>,
    landing: Vector<L, S>,
    pusher: Vector<L, S>,
    left: Vector<L, S>,
}

/// Fills `children` by playing up to `most` moves of `parents`. Gives the number of legal ones, and
/// the fewest blocks that one of them leaves. `last` is the cell at the bottom right.
#[inline(always)]
pub fn play<L: Lane, S: Simd>(
    last: Vector<L, S>,
    edge: EdgeRule,
    parents: &mut Batch<L>,
    children: &mut Batch<L>,
    most: usize,
) -> (usize, usize) {
    let (simd, places) = (last.token(), parents.take(most));
    let (mut lane, mut nodes, mut fewest_left) = (0, 0, !splat::<L, S>(simd, 0));
    while lane < places.len() {
        let mut push = Push::new(last, parents, places.start + lane, places.len() - lane);
        let count = push.count();
        let (mut scan, rest) = push.move_blocks(&parents.blocks, &mut children.blocks, lane);
        let spills = push.outside & !below::<L, S>(rest, 1);
        match edge {
            EdgeRule::Clear => push.left -= ones::<L, S>(spills) & rest,
            EdgeRule::Forbid => push.legal &= !spills,
            EdgeRule::Stay if (spills & push.legal).any_true() => {
                let before = (push.hit.to_bytes() - push.step.to_bytes()).bitcast();
                push.landing = spills.select(push.hit, push.landing);
                push.pusher = spills.select(before, push.hit);
                (scan, _) = push.move_blocks(&parents.blocks, &mut children.blocks, lane);
            }
            EdgeRule::Stay => {}
        }
        let legal = ones::<L, S>(push.legal);
        children.describe(lane, push.pusher, push.left | !legal, scan, legal);
        fewest_left = fewest_left.min(push.left | !legal);
        (lane, nodes) = (lane + count, nodes + push.count());
    }
    children.list(simd, places.len(), places.start);
    (nodes, fewest_left.reduce_min().into())
}

impl<L: Lane, S: Simd> Push<L, S> {
    /// Up to `most` moves from `place` on: those whose positions one [`Gather`] can reach.
    #[inline(always)]
    fn new(last: Vector<L, S>, parents: &Batch<L>, place: usize, most: usize) -> Self {
        let (simd, listed) = (last.token(), parents.listed_from(place));
        let from = usize::from(listed[0]) / 4 % L::WIDTH;
        let ([low, high], base, too_far) = (load(simd, listed), 4 * from as u16, 4 * L::LANES - 1);
        let moves =
            L::narrow([(low - base).min(too_far as u16), (high - base).min(too_far as u16)]);
        let gather = Gather::new(from, moves >> 2);

        let [zero, one, two] = [L::from(0), L::from(1), L::from(2)];
        let backwards = (moves & one).simd_eq(zero);
        let axis = ones::<L, S>((moves & two).simd_eq(zero)) ^ !L::ROW;
        // Where both halves share a byte, an offset upwards needs its sign in the high one.
        let sign = ones::<L, S>(backwards) & !axis & !L::ROW & L::from(u8::MAX);
        let [behind, ahead] = &parents.offsets;
        let slide = backwards.select(gather.load(behind), gather.load(ahead)) & axis | sign;
        let step = (ones::<L, S>(backwards) | L::BOTH) & axis | sign;
        let origin = gather.load(&parents.pusher);
        let hit = offset::<L, S>(origin, slide);
        let outside = (hit & axis).simd_eq(last & axis & !ones::<L, S>(backwards));
        Self {
            gather,
            legal: below::<L, S>(moves, too_far) & first::<L, S>(simd, most),
            outside,
            step,
            origin,
            hit,
            landing: outside.select(L::fallen(hit), offset::<L, S>(hit, step)),
            pusher: hit,
            left: gather.load(&parents.left) - one,
        }
    }

    #[inline(always)]
    fn count(&self) -> usize {
        self.legal.to_bitmask().count_ones() as usize
    }

    /// Copies all blocks but one to `lane` of `after`. Gives what the pusher then sees, and the rest
    /// of the pile that it hit.
    ///
    /// The first block of that pile vanishes, and the last block of all takes its row.
    #[inline(always)]
    fn move_blocks(
        &self,
        before: &[L::Row],
        after: &mut [L::Row],
        lane: usize,
    ) -> (L::Scan<S>, Vector<L, S>) {
        let (last, others) = before.split_last().expect("a position with a move has a block");
        let (last, is_hit) = self.load(last);
        let (mut scan, mut rest) = (L::Scan::new(self.pusher), !ones::<L, S>(is_hit));
        let mut replacement = is_hit.select(self.landing, last);
        for (before, after) in others.iter().zip(after) {
            let (block, is_hit) = self.load(before);
            let block = is_hit.select(replacement, block);
            replacement = is_hit.select(self.landing, replacement);
            rest -= ones::<L, S>(is_hit);
            put::<L, S>(after, lane, block);
            scan.add(block);
        }
        (scan, rest)
    }

    /// A block of each lane, and whether it is in the pile that is hit.
    #[inline(always)]
    fn load(&self, row: &L::Row) -> (Vector<L, S>, Mask<L, S>) {
        let block = self.gather.load(row);
        let has_fallen = block.simd_eq(L::fallen(self.origin));
        let kept = if size_of::<L>() == 1 { has_fallen.select(self.pusher, block) } else { block };
        (kept, block.simd_eq(self.hit))
    }
}
