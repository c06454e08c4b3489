//! Keeps an estimate of the work that an exact search has left, and chooses its cuts by that.

use std::time::Duration;

use super::cuts::Cuts;
use super::estimate::estimate;
use super::frontier::Frontier;
use crate::position::Word;
use crate::search::monitor::Proof;
use crate::search::task::Task;

pub struct Forecast {
    /// The size of each layer of the plain tree.
    layers: Vec<f64>,
    /// The work of the root's analysis, unless that gave up.
    root_work: Option<u64>,
    /// The work that the search will have done at its end, unless that is out of reach.
    total: Option<u64>,
    /// The work at which to estimate again.
    due: u64,
}

impl Forecast {
    /// Estimates the plain tree. The root's analysis took `root_work`, unless it gave up.
    pub fn new<W: Word>(task: &Task<W>, frontier: &Frontier, root_work: Option<u64>) -> Self {
        let population = task.params.estimate_population(task.root.blocks(), 0);
        let plain = estimate(task, frontier, Cuts::default(), population, task.params.hopeless);
        Self { layers: plain.layers, root_work, total: None, due: 0 }
    }

    /// The cuts for the next round. Analyses differ a hundredfold in their cost and their odds, so
    /// they are priced by what a refutation has cost so far. The root's counts as one.
    pub fn cuts<W: Word>(&self, task: &Task<W>, frontier: &Frontier) -> Cuts {
        let price = |root| (root + frontier.analysis_work) / (1 + frontier.refutations);
        let mut cuts = Cuts::new(&self.layers, self.root_work.map(price), task.params);
        if task.deterministic {
            // Threads fill the table in any order, which would change the answer that comes first.
            cuts.table = 0;
        }
        cuts
    }

    /// Estimates again, at a small share of the work `spent` on the board. Gives the work left, if
    /// that is within `reach`.
    pub fn update<W: Word>(
        &mut self,
        task: &Task<W>,
        frontier: &Frontier,
        spent: u64,
        reach: u64,
    ) -> Option<u64> {
        let cuts = self.cuts(task, frontier);
        // An analysis costs as much as some thousand nodes, on each of a few layers.
        let cost = task.root.blocks() * if cuts.analysis > 0 { 64 } else { 1 };
        let population = task.params.estimate_population(cost, spent);
        let left = estimate(task, frontier, cuts, population, reach as f64).work();
        self.due = frontier.work + (left / 2).clamp(spent / 8, spent);
        self.total = (left <= reach).then(|| frontier.work + left);
        self.total.map(|_| left)
    }

    pub fn is_stale(&self, frontier: &Frontier) -> bool {
        frontier.work >= self.due
    }

    /// The progress of the search, if its end is in reach, at a `rate` of work a second.
    pub fn proof(&self, frontier: &Frontier, rate: f64) -> Option<Proof> {
        let left = self.total?.saturating_sub(frontier.work).max(frontier.work / 100) as f64;
        let time_left = Duration::try_from_secs_f64(left / rate).ok()?;
        Some(Proof {
            done: frontier.work as f64 / (frontier.work as f64 + left).max(1.0),
            time_left,
        })
    }
}
