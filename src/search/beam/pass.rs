//! One pass of the beam, from the openings until it wins or dies.

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::Instant;

use super::Beam;
use super::hindsight::Hindsight;
use super::pace::Taper;
use super::scout::{Brood, Miss};
use super::select::Selector;
use super::tree::{Leaf, SEGMENT, Segment, Trunk};
use super::walker::{EVALUATION_COST, Layer, Walker};
use crate::position::Word;
use crate::puzzle::Solution;
use crate::search::{Limit, Verdict};

/// The children, and the nodes, that a stride may take for each parent. One move needs 4 and 5.
const MAX_CHILDREN: usize = 8;
const MAX_NODES: u64 = 256;

/// What is left of a pass that failed.
pub struct Failure {
    /// In nodes of the exact search.
    pub cost: u64,
    /// Its best game, if that came near.
    pub miss: Option<Solution>,
}

pub struct Pass<'a, 'b, W: Word> {
    beam: &'a mut Beam<'b, W>,
    hindsight: Option<&'a Hindsight>,
    width: usize,
    /// The leaves that a thread takes at once. The same on any number of threads.
    chunk: usize,
    trunk: Trunk,
    leaves: Vec<Leaf>,
    /// The moves of the leaves after their openings.
    depth: usize,
    broods: Vec<Brood>,
    selector: Selector,
    cost: u64,
    miss: Option<Miss>,
}

impl<'a, 'b, W: Word> Pass<'a, 'b, W> {
    /// The most memory that a pass takes for each unit of its width.
    pub fn bytes_per_leaf(taper: &Taper) -> usize {
        let child = size_of::<Leaf>() + Selector::BYTES_PER_CHILD;
        size_of::<Leaf>() + MAX_CHILDREN * child + Self::segments(taper) * size_of::<Segment>()
    }

    fn segments(taper: &Taper) -> usize {
        taper.total() as usize / SEGMENT + 2
    }

    pub fn new(
        beam: &'a mut Beam<'b, W>,
        width: usize,
        salt: u32,
        hindsight: Option<&'a Hindsight>,
    ) -> Self {
        beam.walkers.iter_mut().for_each(|walker| walker.reset(hindsight));
        Self {
            hindsight,
            width,
            chunk: if beam.task.fine_grained { 2 } else { (width / 128).clamp(64, 512) },
            trunk: Trunk(Vec::with_capacity(width * Self::segments(&beam.taper))),
            leaves: Leaf::openings(beam.task.openings.len()).collect(),
            depth: 0,
            broods: Vec::new(),
            selector: Selector::new(salt),
            cost: 0,
            miss: None,
            beam,
        }
    }

    pub fn run(mut self) -> ControlFlow<Verdict, Failure> {
        let task = self.beam.task;
        let (mut stride, mut dropped) = (0, false);
        while !self.leaves.is_empty() {
            let (started, nodes, parents) =
                (Instant::now(), task.budget.nodes(), self.leaves.len());
            let last = task.root.blocks() - 1;
            let goal =
                (self.depth + stride).min(last).min((self.depth + 1).next_multiple_of(SEGMENT));
            let Some(children) = self.expand(goal)? else {
                if goal - self.depth <= 1 {
                    return Break(Limit::Nodes.into());
                }
                stride = (goal - self.depth) / 2;
                continue;
            };
            let width = self.width_at(last - goal);
            dropped |= self.selector.select(&self.broods, width, &mut self.leaves);
            let moves = goal - std::mem::replace(&mut self.depth, goal);
            if moves > 0 && goal.is_multiple_of(SEGMENT) {
                self.trunk.absorb(&mut self.leaves);
            }
            self.beam.pace.record(
                parents * moves.max(1),
                started.elapsed(),
                task.budget.nodes() - nodes,
            );
            // Evaluating about three children for each parent costs the least for each move.
            if moves == stride && children < 2 * parents {
                stride += 1;
            } else if children > 4 * parents {
                stride = moves - 1;
            }
        }
        if !dropped {
            return Break(Verdict::Unsolvable);
        }
        let game =
            |miss: Miss| self.trunk.solution(miss.leaf.segment(), miss.depth, &task.openings);
        Continue(Failure { cost: self.cost, miss: self.miss.map(game) })
    }

    fn width_at(&self, left: usize) -> usize {
        let Beam { task, taper, pace, repairs, .. } = &*self.beam;
        // A fresh pass leaves enough for its repairs.
        let spared = if self.hindsight.is_none() { repairs.share() * taper.total() } else { 0.0 };
        let width = self.width.min(pace.affordable_width(task, taper.ahead(left) + spared));
        (width as f64 * taper.share(left)).ceil() as usize
    }

    /// Fills the broods with the children at depth `goal`. Gives their number, unless some are
    /// missing.
    fn expand(&mut self, goal: usize) -> ControlFlow<Verdict, Option<usize>> {
        let Self {
            beam: Beam { task, walkers, .. }, hindsight, chunk, trunk, leaves, broods, ..
        } = self;
        let layer = Layer::new(task, trunk, self.depth, goal);
        broods.resize_with(leaves.len().div_ceil(*chunk), Brood::default);
        let fuel = (task.budget.nodes_left() / broods.len() as u64).min(MAX_NODES * *chunk as u64);

        let jobs = leaves.chunks(*chunk).zip(broods.iter_mut());
        let new_walker = || Walker::new(&task.root, *hindsight);
        task.crew.share(walkers, new_walker, jobs, |walker, (parents, brood)| {
            brood.reset(MAX_CHILDREN * *chunk, fuel);
            if task.budget.check().is_ok() {
                walker.expand(parents, &layer, brood);
                task.budget.spend(brood.nodes(), brood.fewest_left);
            }
        });

        let winner = broods.iter().find_map(|brood| brood.winner);
        match (task.budget.check(), winner) {
            // A limit may have cut short an earlier brood, whose answer would have been the one.
            (Err(limit), _) if task.deterministic || winner.is_none() => {
                return Break(limit.into());
            }
            (_, Some((leaf, depth))) => {
                return Break(Verdict::Solved(trunk.solution(
                    leaf.segment(),
                    depth,
                    &task.openings,
                )));
            }
            _ => {}
        }
        let misses = self.miss.into_iter().chain(broods.iter().filter_map(|brood| brood.miss));
        self.miss = misses.min_by_key(|miss| miss.shortfall);
        let children: usize = broods.iter().map(|brood| brood.children.len()).sum();
        self.cost +=
            broods.iter().map(Brood::nodes).sum::<u64>() + children as u64 * EVALUATION_COST;
        Continue((!broods.iter().any(|brood| brood.cut_short)).then_some(children))
    }
}
