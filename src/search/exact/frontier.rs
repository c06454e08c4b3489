//! The part of the tree that has not been searched, as subproblems that any thread can take up.

use std::ops::Range;

use crate::position::Moves;
use crate::puzzle::Direction;

/// A position on a subproblem's path.
#[derive(Clone, Copy)]
pub struct Frame {
    /// The move that led here.
    pub arrival: Direction,
    /// The moves from here that are still this subproblem's to search.
    pub untried: Moves,
    /// Whether this subproblem has all of the subtree, and has found no ending in it so far.
    pub lost_so_far: bool,
}

/// The untried moves along a path, and then some whole openings.
pub struct Subproblem {
    /// The index of the opening with which `path` begins.
    pub opening: usize,
    pub path: Vec<Frame>,
    pub waiting: Range<usize>,
}

impl Subproblem {
    fn new(waiting: Range<usize>) -> Self {
        Self { opening: 0, path: Vec::new(), waiting }
    }

    fn is_exhausted(&self) -> bool {
        self.waiting.is_empty() && !self.has_untried_moves()
    }

    fn has_untried_moves(&self) -> bool {
        self.path.iter().any(|frame| frame.untried != 0)
    }

    /// The depth of the shallowest branch that can be given away with work left over.
    fn split_depth(&self) -> Option<usize> {
        let mut open = self.path.iter().enumerate().filter(|(_, frame)| frame.untried != 0);
        match (self.waiting.len(), open.next()) {
            (2.., _) | (1, Some(_)) => Some(0),
            (0, Some((at, first))) if first.untried.count_ones() > 1 || open.next().is_some() => {
                Some(at + 1)
            }
            _ => None,
        }
    }

    /// Moves work at a [`split_depth`](Self::split_depth) to a new subproblem.
    fn split(&mut self, depth: usize) -> Self {
        if depth == 0 {
            // Only one opening stays, so that those searched at a time are the most promising.
            let kept = self.waiting.start + usize::from(!self.has_untried_moves());
            return Self::new(kept..std::mem::replace(&mut self.waiting.end, kept));
        }
        self.path[..depth].iter_mut().for_each(|frame| frame.lost_so_far = false);
        assert!(
            self.path[..depth - 1].iter().all(|frame| frame.untried == 0),
            "a copy of the frames above would search their moves twice"
        );
        let mut path = self.path[..depth].to_vec();
        let given = 1 << path[depth - 1].untried.ilog2();
        path[depth - 1].untried = given;
        self.path[depth - 1].untried ^= given;
        Self { opening: self.opening, path, waiting: 0..0 }
    }
}

/// Shows that no part of the tree is left to search.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exhausted(());

pub struct Frontier {
    /// In depth-first order. There are none once the search is complete.
    pub(super) subproblems: Vec<Subproblem>,
    /// The work done so far, the part of it that went to analyses, and the positions that they refuted.
    pub work: u64,
    pub analysis_work: u64,
    pub refutations: u64,
}

impl Frontier {
    /// The whole tree, below so many openings.
    pub fn new(openings: usize) -> Self {
        let subproblems = vec![Subproblem::new(0..openings)];
        Self { subproblems, work: 0, analysis_work: 0, refutations: 0 }
    }

    pub fn proof(&self) -> Option<Exhausted> {
        self.subproblems.is_empty().then_some(Exhausted(()))
    }

    /// Drops the subproblems that are done, and splits off the branches nearest to the root until
    /// there are as many as `wanted`.
    pub fn rebalance(&mut self, wanted: usize) {
        self.subproblems.retain(|subproblem| !subproblem.is_exhausted());
        while self.subproblems.len() < wanted {
            let depths = self.subproblems.iter().map(Subproblem::split_depth).enumerate();
            let splits = depths.filter_map(|(index, depth)| Some((depth?, index)));
            let Some((depth, index)) = splits.min() else { break };
            let given = self.subproblems[index].split(depth);
            self.subproblems.insert(index + 1, given);
        }
    }
}
