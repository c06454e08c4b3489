//! The layer that a beam has reached, and whether it has dropped anything on the way there.

use super::expansion::Candidates;
use super::paths::Leaf;
use super::select::Selector;
use crate::position::Word;
use crate::search::pool::ThreadPool;
use crate::search::task::Task;

/// Shows that a pass has kept every position, and has run out of them without a win.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exhausted(());

pub struct Leaves {
    leaves: Vec<Leaf>,
    /// Whether they are all the positions of their depth that can move.
    are_all: bool,
}

impl Leaves {
    pub fn openings<W: Word>(task: &Task<W>) -> Self {
        Self { leaves: Leaf::openings(task).collect(), are_all: true }
    }

    pub fn as_slice(&self) -> &[Leaf] {
        &self.leaves
    }

    pub fn as_mut_slice(&mut self) -> &mut [Leaf] {
        &mut self.leaves
    }

    /// Goes on to the best `width` of their children. Whatever the selector leaves out, for its
    /// score or as a duplicate, shows in the count.
    pub fn descend(
        &mut self,
        pool: &ThreadPool,
        selector: &mut Selector,
        chunks: &[Candidates],
        width: usize,
    ) {
        let parents: usize = chunks.iter().map(|chunk| chunk.parents).sum();
        assert_eq!(parents, self.leaves.len(), "every leaf must have been expanded in full");
        selector.select(pool, chunks, width, &mut self.leaves);
        let children: usize = chunks.iter().map(|chunk| chunk.children.len()).sum();
        self.are_all &= self.leaves.len() == children;
    }

    pub fn proof(&self) -> Option<Exhausted> {
        (self.are_all && self.leaves.is_empty()).then_some(Exhausted(()))
    }

    /// The mean piles of a few leaves, which differ little.
    pub fn typical_piles(&self) -> usize {
        let sample = self.leaves.iter().step_by(self.leaves.len().div_ceil(16));
        let count = sample.len();
        sample.map(|leaf| usize::from(leaf.piles)).sum::<usize>() / count
    }
}
