//! Move ordering for the exact search.

use super::scout::Brood;
use super::tree::{Leaf, Trunk};
use super::walker::{Layer, Walker};
use crate::position::Word;
use crate::search::solver::Task;

/// More would take long enough to miss a timeout, on a board that is out of reach anyway.
const MOST_EVALUATED: usize = 1000;

/// Sorts the openings by their evaluation, best first. Those without a next move come last.
pub fn rank_openings<W: Word>(task: &mut Task<W>) {
    if task.openings.len() > MOST_EVALUATED {
        return;
    }
    let (trunk, mut brood) = (Trunk::default(), Brood::default());
    let leaves: Vec<_> = Leaf::openings(task.openings.len()).collect();
    brood.reset(leaves.len(), u64::MAX);
    Walker::new(&task.root, None).expand(&leaves, &Layer::new(task, &trunk, 0, 0), &mut brood);

    let mut ranked: Vec<_> = task.openings.iter().map(|&opening| (i32::MIN, opening)).collect();
    brood.children.iter().for_each(|child| ranked[child.before as usize].0 = child.score);
    ranked.sort_by_key(|&(score, _)| std::cmp::Reverse(score));
    task.openings = ranked.into_iter().map(|(_, opening)| opening).collect();
}
