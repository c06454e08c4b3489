//! The exact search: depth first, split into lanes that threads advance a slice at a time.
//!
//! Lanes are split between rounds and each gets a fixed quota of nodes, so what a round finds does
//! not depend on which thread ran which lane, or when.

mod dive;
mod diver;
mod glance;
mod lane;
mod shoal;

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::solver::Task;
use super::{Limit, Verdict};
use crate::position::Word;
pub use dive::Dive;
use diver::Diver;
pub use glance::glance;
use lane::Lane;

/// Nodes between two looks at the clock and at the other lanes.
const POLL: u64 = 1 << 16;
/// The most nodes that a lane gets in a round.
const MAX_QUOTA: u64 = 1 << 17;
/// Lanes that keep 32 threads busy. Deterministic searches use this many on any machine.
const LANES: usize = 256;
/// One more lane is opened for each so many nodes already searched. Also the least quota.
const NODES_PER_LANE: u64 = 1 << 15;
/// Both a lane's quota and the nodes for each new lane, in a fine-grained search.
const FINE_GRAIN: u64 = 7;
/// The most that the paths of all lanes may take, at two bytes a move.
const PATH_BYTES: usize = 1 << 20;

/// A search that can be advanced a little at a time.
pub struct Dfs<'a, W: Word> {
    task: &'a Task<'a, W>,
    lanes: Vec<Lane>,
    divers: Vec<Box<Diver<W>>>,
    nodes: u64,
}

impl<'a, W: Word> Dfs<'a, W> {
    pub fn new(task: &'a Task<'a, W>) -> Self {
        Self { task, lanes: vec![Lane::new(0..task.openings.len())], divers: Vec::new(), nodes: 0 }
    }

    /// Searches until there is a verdict.
    pub fn finish(mut self) -> Verdict {
        loop {
            if let Break(verdict) = self.advance(u64::MAX) {
                return verdict;
            }
        }
    }

    /// Searches up to `nodes` more nodes.
    pub fn advance(&mut self, nodes: u64) -> ControlFlow<Verdict> {
        let goal = self.nodes.saturating_add(nodes);
        while self.nodes < goal {
            let allowed = self.task.budget.nodes_left().min(goal - self.nodes);
            self.round(allowed)?;
            self.split();
        }
        Continue(())
    }

    fn round(&mut self, allowed: u64) -> ControlFlow<Verdict> {
        let Self { task, lanes, divers, .. } = self;
        let active = lanes.len().min(allowed.try_into().unwrap_or(usize::MAX));
        let quota = (self.nodes / lanes.len() as u64).clamp(NODES_PER_LANE, MAX_QUOTA);
        let quota = if task.fine_grained { FINE_GRAIN } else { quota };
        let quota = quota.min(allowed / active.max(1) as u64);
        let before = task.budget.nodes();

        // The first lane with an answer. It cancels the others; if the search is deterministic,
        // only those after it, since an earlier lane's answer would take precedence.
        let winner = AtomicUsize::new(usize::MAX);
        let jobs = lanes[..active].iter_mut().enumerate();
        let new_diver = || Diver::new(&task.root);
        task.crew.share(divers, new_diver, jobs, |diver, (index, lane)| {
            let beaten_below = if task.deterministic { index } else { usize::MAX };
            let go_on = || winner.load(Relaxed) >= beaten_below && task.budget.check().is_ok();
            let nodes = diver.advance(lane, &task.openings, quota, go_on);
            task.budget.spend(nodes, diver.fewest_left());
            if lane.solution.is_some() {
                winner.fetch_min(index, Relaxed);
            }
        });
        self.nodes += task.budget.nodes() - before;

        if let Some(solution) = lanes.iter_mut().find_map(|lane| lane.solution.take()) {
            // A limit may have cut short an earlier lane, whose answer would have been the one.
            return Break(match task.budget.check() {
                Err(limit) if task.deterministic => limit.into(),
                _ => Verdict::Solved(solution),
            });
        }
        lanes.retain(|lane| !lane.is_exhausted());
        match task.budget.check() {
            _ if lanes.is_empty() => Break(Verdict::Unsolvable),
            Err(limit) => Break(limit.into()),
            Ok(()) if task.budget.nodes_left() == 0 => Break(Limit::Nodes.into()),
            Ok(()) => Continue(()),
        }
    }

    /// Opens lanes up to the number wanted, by giving away branches that are nearest to the root.
    fn split(&mut self) {
        let task = self.task;
        let most = if task.deterministic { LANES } else { LANES.max(8 * task.crew.threads()) };
        let most = most.min(PATH_BYTES / (2 * task.root.blocks()));
        let grain = if task.fine_grained { FINE_GRAIN } else { NODES_PER_LANE };
        let wanted = most.min((self.nodes / grain) as usize);
        while self.lanes.len() < wanted {
            let forks = self.lanes.iter().enumerate();
            let forks = forks.filter_map(|(index, lane)| Some((lane.fork_depth()?, index)));
            let Some((depth, index)) = forks.min() else { break };
            let fork = self.lanes[index].fork(depth);
            self.lanes.insert(index + 1, fork);
        }
    }
}
