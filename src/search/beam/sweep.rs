//! A beam for small boards, which drops nothing and never starts again.
//!
//! Each layer queues all its positions by score. A round takes the best one from each layer in
//! turn and queues its children in the next, so the beam is one wider after each round and no work
//! is repeated. From the last layer, the rest of the game is searched in full.

use std::collections::BinaryHeap;
use std::convert::Infallible;
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use ahash::{AHashMap, RandomState};

use super::scout::Brood;
use super::tree::{Leaf, SEGMENT, Trunk};
use super::walker::{EVALUATION_COST, Layer, Walker};
use crate::position::{Position, Word};
use crate::puzzle::Direction;
use crate::search::Verdict;
use crate::search::dfs::Dive;
use crate::search::solver::Task;

/// The moves from one layer to the next.
const STRIDE: usize = 3;
/// With this many blocks left, a full search costs about as much as evaluating another layer.
const ENDING: usize = 33;
/// The work after which the sweep gives way to searches that use every thread.
const PATIENCE: u64 = 1 << 21;
const FINE_PATIENCE: u64 = 1 << 11;
/// More than the openings of any board that is swept, or the children of one stride.
const ROOM: usize = 256;

/// Gives no verdict if the board is too large, or too hard for one thread in a moment.
pub fn sweep<W: Word>(task: &Task<W>) -> ControlFlow<Verdict> {
    let (stride, ending) = if task.fine_grained { (2, 3) } else { (STRIDE, ENDING) };
    let last = (task.root.blocks() - 1).saturating_sub(ending).next_multiple_of(stride);
    if last >= SEGMENT {
        return Continue(());
    }
    let trunk = Trunk::default();
    let layer = |depth: usize| Layer::new(task, &trunk, depth, last.min(depth + stride));
    let layers: Vec<_> = (0..=last).step_by(stride).map(layer).collect();
    let mut sweep = Sweep {
        task,
        walker: Walker::new(&task.root, None),
        queues: vec![BinaryHeap::new(); layers.len()],
        brood: Brood::default(),
        dive: Dive::new(task.root.width(), task.root.height(), task.root.blocks()),
        seen: Seen::default(),
        work: 0,
    };
    let Break(verdict) = sweep.run(&Layer::new(task, &trunk, 0, 0), &layers);
    verdict.map_or(Continue(()), Break)
}

/// Breaks with no verdict when the fuel has run out.
type Progress<T = ()> = ControlFlow<Option<Verdict>, T>;

struct Sweep<'a, W: Word> {
    task: &'a Task<'a, W>,
    walker: Box<Walker<W>>,
    /// Scores, with the moves and the opening that they belong to.
    queues: Vec<BinaryHeap<(i32, u64, u32)>>,
    brood: Brood,
    dive: Dive,
    seen: Seen,
    work: u64,
}

impl<W: Word> Sweep<'_, W> {
    fn run(&mut self, start: &Layer, layers: &[Layer]) -> Progress<Infallible> {
        let openings: Vec<_> = Leaf::openings(self.task.openings.len()).collect();
        self.expand(&openings, start, 0)?;
        while let Some(top) = self.queues.iter().position(|queue| !queue.is_empty()) {
            if let Err(limit) = self.task.budget.check() {
                return Break(Some(limit.into()));
            }
            for (index, layer) in layers.iter().enumerate() {
                let Some((_, moves, before)) = self.queues[index].pop() else { continue };
                let leaf = Leaf { moves, before, ..Leaf::default() };
                if !self.seen.insert(self.walker.visit(&leaf, layer)) {
                    continue;
                }
                // Once the layers above are used up, there is probably no answer to be guided to.
                let hopeless = index == top && top > 0 && index + 2 == layers.len();
                if hopeless || index + 1 == layers.len() {
                    self.finish(&leaf, layer)?;
                } else {
                    self.expand(&[leaf], layer, index + 1)?;
                }
            }
        }
        Break(Some(Verdict::Unsolvable))
    }

    /// Queues the children of `parents`.
    fn expand(&mut self, parents: &[Leaf], layer: &Layer, queue: usize) -> Progress {
        self.brood.reset(ROOM, self.fuel()?);
        self.walker.expand(parents, layer, &mut self.brood);
        let Brood { children, fewest_left, .. } = &self.brood;
        self.task.budget.spend(self.brood.nodes(), *fewest_left);
        self.work += self.brood.nodes() + EVALUATION_COST * children.len() as u64;
        self.queues[queue]
            .extend(children.iter().map(|child| (child.score, child.moves, child.before)));
        match self.brood.winner {
            Some((winner, depth)) => self.solved(&winner, depth, []),
            None if self.brood.cut_short => Break(None),
            None => Continue(()),
        }
    }

    /// Searches all that follows from `leaf`.
    fn finish(&mut self, leaf: &Leaf, layer: &Layer) -> Progress {
        let fuel = self.fuel()?;
        self.dive.fuel = fuel;
        let position = self.walker.visit(leaf, layer);
        let stopped = self.dive.walk(position, position.moves()).is_some();
        self.task.budget.spend(fuel - self.dive.fuel, self.dive.fewest_left);
        self.work += fuel - self.dive.fuel;
        if self.dive.fewest_left == 0 {
            return self.solved(leaf, layer.depth, self.dive.moves());
        }
        if stopped { Break(None) } else { Continue(()) }
    }

    fn fuel(&self) -> Progress<u64> {
        let patience = if self.task.fine_grained { FINE_PATIENCE } else { PATIENCE };
        match self.task.budget.nodes_left().min(patience.saturating_sub(self.work)) {
            0 => Break(None),
            fuel => Continue(fuel),
        }
    }

    fn solved(
        &self,
        leaf: &Leaf,
        depth: usize,
        ending: impl IntoIterator<Item = Direction>,
    ) -> Progress {
        let moves = leaf.segment().directions(depth).chain(ending);
        Break(Some(Verdict::Solved(self.task.openings[leaf.before as usize].solution(moves))))
    }
}

/// The positions already taken from a queue.
///
/// Skipping one of them is sound: whole keys are compared, so it is the very same position, and all
/// that follows from it has been searched or is queued.
#[derive(Default)]
struct Seen {
    hasher: RandomState,
    places: AHashMap<u64, Range<usize>>,
    keys: Vec<u16>,
}

impl Seen {
    /// `false` only if the position was inserted before.
    fn insert<W: Word>(&mut self, position: &Position<W>) -> bool {
        let start = self.keys.len();
        position.push_key(&mut self.keys);
        let (old, key) = self.keys.split_at(start);
        let first = self.places.entry(self.hasher.hash_one(key)).or_insert(start..self.keys.len());
        let is_new = old.get(first.clone()) != Some(key);
        if !is_new {
            self.keys.truncate(start);
        }
        is_new
    }
}
