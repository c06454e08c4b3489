//! A thread's lists of attempts, and how they are cut into sweeps.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::ops::Range;

use super::cells::{NARROW, WIDE};
use super::roots::Roots;
use super::sweep::{Attempt, CAPACITY, Coverage, Narrowing, Sweep, Tracer};
use crate::puzzle::EdgeRule;
use crate::simd::Level;

/// The lanes that a sweep aims at in its widest layer. Fewer would leave vectors half empty in the
/// others, and more would lead to evictions.
const SWEEP_WIDTH: usize = CAPACITY * 3 / 8;

pub struct Lists {
    pub sweep: Sweep,
    pub tracers: Vec<Tracer>,
    /// The attempts that are being made. They are all narrowed in one way.
    pub current: Vec<Attempt>,
    /// Those that wait for the next bound, and those that will have none.
    pub bounded: Vec<Attempt>,
    pub full: Vec<Attempt>,
}

thread_local! {
    /// Setting these up takes longer than searching a small board.
    pub static SCRATCH: RefCell<(Roots<NARROW>, Roots<WIDE>, Lists)> = {
        let (tracers, current, bounded, full) = Default::default();
        let lists = Lists { sweep: Sweep::new(), tracers, current, bounded, full };
        RefCell::new((Roots::new(), Roots::new(), lists))
    };
}

/// The attempts of the last sweep, and the expected lanes that the next has room for.
pub struct Groups {
    last: Range<usize>,
    room: usize,
}

impl Lists {
    /// Makes the current attempts ready for [`Self::sweep_next`].
    pub fn groups(&mut self) -> Groups {
        self.current.sort_unstable_by_key(|attempt| Reverse(attempt.blocks));
        Groups { last: 0..0, room: SWEEP_WIDTH }
    }

    /// Makes some more of the current attempts, and gives their places. How many changes no result.
    pub fn sweep_next<const N: usize>(
        &mut self,
        Groups { last, room }: &mut Groups,
        rules: (Level, EdgeRule),
        roots: &Roots<N>,
        narrowing: Narrowing,
    ) -> Option<Range<usize>> {
        let expected = |attempt: &Attempt| match narrowing {
            Narrowing::None => effort(attempt.blocks),
            Narrowing::Bound(bound) => bound.width,
            Narrowing::Sample(width) => effort(attempt.blocks).min(width),
        };
        let (first, mut taken) = (self.requeue(last.clone()), 0);
        *last = first..first;
        while taken < *room && last.len() < SWEEP_WIDTH && last.end < self.current.len() {
            taken += expected(&self.current[last.end]);
            last.end += 1;
        }
        let attempts = Some(&mut self.current[last.clone()]).filter(|it| !it.is_empty())?;
        let widest = self.sweep.run(rules, roots, attempts, narrowing);
        // Widths vary a lot, so the room goes only part of the way to what would have fitted.
        let fitting = (taken * SWEEP_WIDTH / widest.max(1)).min(4 * *room);
        *room = (3 * *room + fitting).div_ceil(4).min(1 << 20);
        Some(last.clone())
    }

    /// Moves the evicted attempts of a `group` to its end, afresh. Gives the place of the first.
    fn requeue(&mut self, group: Range<usize>) -> usize {
        let mut first = group.end;
        for at in group.rev() {
            let Attempt { root, blocks, piles, nodes_left, coverage, .. } = self.current[at];
            if coverage == Coverage::Evicted {
                first -= 1;
                self.current[first] = Attempt::new(root, blocks, piles, nodes_left);
            }
        }
        first
    }
}

/// About the width of the tree of a board with so many blocks, and so the time that it takes.
pub fn effort(blocks: usize) -> usize {
    1 << (blocks / 4).min(16)
}
