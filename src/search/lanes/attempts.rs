//! Which attempts the boards of a batch get, and what follows from each.
//!
//! A board is first searched under bounds, each looser than the last. They find most answers soon,
//! but prove nothing if they drop a position. Once a full search would cost little more than they
//! have, its piles are searched in full, the cheapest first. A board that outlasts its share of
//! nodes stays open, with the openings that are not yet proved lost.

use std::ops::Range;
use std::time::Instant;

use super::bound::Bound;
use super::outcomes::{Exhausted, Outcomes, Swept};
use super::roots::{Piles, Roots};
use super::scratch::{Lists, SCRATCH};
use super::sweep::{Attempt, Coverage, Narrowing};
use crate::position::Opening;
use crate::puzzle::Boards;
use crate::search::options::{Limits, Options, Strategy};
use crate::simd::{Lanes, Vector, dispatch};

/// Searches the boards that suit the lanes, and notes in `outcomes` all that it finds.
pub fn search(boards: &Boards, options: &Options, limits: Limits, outcomes: &mut Outcomes) {
    SCRATCH.with_borrow_mut(|(narrow, wide, lists)| {
        // A panic may have left some behind.
        [&mut lists.current, &mut lists.bounded, &mut lists.full].into_iter().for_each(Vec::clear);
        lists.tracers.clear();
        let clock = Instant::now();
        let clock = Search { options, limits, roots: narrow, lists, outcomes, clock }.run(boards);
        Search { options, limits, roots: wide, lists, outcomes, clock }.run(boards);
    });
}

/// The search of the boards whose cells have `N` planes.
struct Search<'a, const N: usize> {
    options: &'a Options,
    limits: Limits<'a>,
    roots: &'a mut Roots<N>,
    lists: &'a mut Lists,
    outcomes: &'a mut Outcomes,
    /// Up to when the time has been shared out among the boards.
    clock: Instant,
}

impl<const N: usize> Search<'_, N> {
    fn run(mut self, boards: &Boards) -> Instant {
        let &Options { edge, params, strategy, .. } = self.options;
        self.roots.load(self.options.level, edge, boards, params.lane_blocks);
        dispatch!(self.options.level, simd => {
            for root in 0..self.roots.boards.len() {
                let is_large = self.roots.boards[root].blocks.len() >= params.scored_blocks;
                self.plan(simd, root, is_large && strategy == Strategy::Auto);
            }
        });
        for (number, &bound) in params.bounds.iter().enumerate() {
            std::mem::swap(&mut self.lists.current, &mut self.lists.bounded);
            self.make_attempts(Some(bound), number + 1 < params.bounds.len());
        }
        while !self.lists.full.is_empty() {
            std::mem::swap(&mut self.lists.current, &mut self.lists.full);
            self.make_attempts(None, false);
        }
        for root in &self.roots.boards {
            let outcome = &mut self.outcomes[root.index];
            if outcome.swept != Swept::Open {
                continue;
            } else if self.limits.max_nodes.is_some_and(|most| outcome.nodes >= most) {
                outcome.swept = Swept::OutOfNodes;
            } else {
                self.outcomes.leave_openings(root.index, self.roots.openings(root));
            }
        }
        self.clock
    }

    /// Lists the next attempt of a root that has no answer yet, if its limits allow one.
    #[inline(always)]
    fn plan<V: Vector>(&mut self, simd: Lanes<V>, root: usize, is_bounded: bool) {
        let (board, Limits { timeout, max_nodes, .. }) = (&self.roots.boards[root], self.limits);
        let outcome = &mut self.outcomes[board.index];
        let max_nodes = max_nodes.unwrap_or(u64::MAX);
        if board.open == 0 {
            // Every opening has been searched in full, and none has led to an answer.
            outcome.swept = Swept::Proved(Exhausted(()));
            return;
        } else if outcome.nodes >= max_nodes.min(self.options.params.lane_share)
            || timeout.is_some_and(|timeout| outcome.elapsed() >= timeout)
        {
            return;
        }
        let (list, piles) = if is_bounded {
            (&mut self.lists.bounded, Piles::MAX >> (Piles::BITS as usize - board.piles.len()))
        } else {
            (&mut self.lists.full, self.roots.cheapest_pile(simd, board))
        };
        list.push(Attempt::new(root, board.blocks.len(), piles, max_nodes - outcome.nodes));
    }

    /// Makes the current attempts, in as many sweeps as it takes.
    fn make_attempts(&mut self, bound: Option<Bound>, has_looser_bound: bool) {
        let (mut groups, Limits { cancel, deadline, .. }) = (self.lists.groups(), self.limits);
        let rules = (self.options.level, self.options.edge);
        let narrowing = bound.map_or(Narrowing::None, Narrowing::Bound);
        while !cancel.is_cancelled()
            && deadline.is_none_or(|deadline| self.clock < deadline)
            && let Some(group) = self.lists.sweep_next(&mut groups, rules, self.roots, narrowing)
        {
            dispatch!(self.options.level, simd => self.conclude(simd, group.clone(), bound.is_some(), has_looser_bound));
            self.trace(group.start);
        }
        self.lists.current.clear();
    }

    /// Notes what the attempts of a sweep have found, and plans the next.
    #[inline(always)]
    fn conclude<V: Vector>(
        &mut self,
        simd: Lanes<V>,
        group: Range<usize>,
        was_bounded: bool,
        has_looser_bound: bool,
    ) {
        let began = std::mem::replace(&mut self.clock, Instant::now());
        let nodes: u32 = self.lists.sweep.nodes.iter().map(|nodes| nodes + 1).sum();
        let nanos_per_1024 = 1024 * (self.clock - began).as_nanos() as u64 / u64::from(nodes);
        let (params, has_limit) = (self.options.params, self.limits.has_any());
        for (number, at) in group.enumerate() {
            let Lists { sweep, tracers, current, .. } = self.lists;
            let (attempt, nodes) = (&current[at], u64::from(sweep.nodes[number]));
            let outcome = &mut self.outcomes[self.roots.boards[attempt.root].index];
            outcome.nanos += nanos_per_1024 * (nodes + 1) / 1024;
            if attempt.coverage == Coverage::Evicted {
                continue;
            }
            outcome.nodes += nodes;
            outcome.exact_nodes += if was_bounded { 0 } else { nodes };
            let best = sweep.best(number, attempt, outcome.moves.end);
            let (left, is_better) = (best.left, best.left < outcome.left);
            outcome.left = outcome.left.min(left);
            // A game that does not win is of use only as the best of a board that reaches a limit.
            if left == 0 || (has_limit && is_better) {
                tracers.push(best);
            }
            let (root, tree) = (attempt.root, attempt.tree);
            if left == 0 {
                outcome.swept = Swept::Solved;
            } else if attempt.coverage == Coverage::Complete {
                self.roots.boards[root].open &= !attempt.piles;
                self.plan(simd, root, false);
            } else if has_looser_bound && tree > params.tree_ratio * outcome.nodes as f32 {
                self.plan(simd, root, true);
            } else if was_bounded && tree <= params.lane_share as f32 {
                self.plan(simd, root, false);
            }
        }
    }

    /// Writes down the games of the tracers. The attempts of their sweep begin at `first`.
    fn trace(&mut self, first: usize) {
        let Lists { sweep, tracers, current, .. } = self.lists;
        sweep.trace(tracers, &mut self.outcomes.moves);
        for tracer in tracers.drain(..) {
            let attempt = &current[first + tracer.attempt];
            let direction = self.outcomes.moves[tracer.place];
            let root = &self.roots.boards[attempt.root];
            let pile = root.places(attempt.piles).nth(sweep.pile(&tracer)).expect("it began there");
            let pile = self.roots.cell(pile);
            let outcome = &mut self.outcomes[root.index];
            outcome.start = Opening::new(pile, direction).start();
            outcome.moves.start = tracer.place;
        }
    }
}
