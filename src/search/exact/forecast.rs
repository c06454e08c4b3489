//! Keeps an estimate of the work that an exact search has left, and places its analyses by that.

use std::time::Duration;

use super::cuts::AnalysisCuts;
use super::estimate::estimate;
use super::rounds::Exact;
use crate::position::Word;
use crate::search::monitor::Proof;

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
    pub fn new<W: Word>(exact: &Exact<W>, root_work: Option<u64>) -> Self {
        let (task, frontier) = (exact.task, exact.frontier());
        // Only the analyses need it.
        let layers = root_work.map_or(Vec::new(), |_| {
            let (cuts, samples) = (AnalysisCuts::default(), task.params.least_samples);
            estimate(task, frontier, cuts, samples, task.params.hopeless).layers
        });
        Self { layers, root_work, total: None, due: 0 }
    }

    /// The analyses of the next round. They differ a hundredfold in their cost and their odds, so
    /// they are priced by what a refutation has cost so far. The root's counts as one.
    pub fn analysis_cuts<W: Word>(&self, exact: &Exact<W>) -> AnalysisCuts {
        let Some(root_work) = self.root_work else { return AnalysisCuts::default() };
        let frontier = exact.frontier();
        let price = (root_work + frontier.analysis_work) / (1 + frontier.refutations);
        AnalysisCuts::new(&self.layers, price, exact.task.params)
    }

    /// Estimates again, at a small share of the work `spent` on the board. Gives the work that is left,
    /// or just some number above `ceiling` if that is more.
    pub fn update<W: Word>(&mut self, exact: &Exact<W>, spent: u64, ceiling: u64) -> u64 {
        self.update_by(exact, spent, spent, ceiling)
    }

    /// Estimates again, and gives whether the work that is left is within `reach`.
    pub fn is_within<W: Word>(&mut self, exact: &Exact<W>, spent: u64, reach: u64) -> bool {
        let mut left = self.update(exact, spent, reach);
        // A small sample is mostly too low. Before much work is staked on it, a larger one is taken.
        if (2 * spent..=reach).contains(&left) {
            left = self.update_by(exact, left.min(8 * spent), spent, reach);
        }
        left <= reach
    }

    /// [`Self::update`] with a sample that is in proportion to some other `work`.
    fn update_by<W: Word>(&mut self, exact: &Exact<W>, work: u64, spent: u64, ceiling: u64) -> u64 {
        let (task, cuts) = (exact.task, self.analysis_cuts(exact));
        let samples =
            ((work / task.params.work_per_sample) as usize).max(task.params.least_samples);
        // An analysis costs as much as some thousand nodes, on each of a few layers.
        let samples = if cuts.layers > 0 { samples / 64 } else { samples };
        let left = estimate(task, exact.frontier(), cuts, samples, ceiling as f64).work();
        self.due = exact.work() + (left / 2).clamp(spent / 8, spent);
        self.total = (left <= ceiling).then(|| exact.work() + left);
        left
    }

    /// Whether the analysis may cut the tree. What it leaves is hard to estimate.
    pub fn has_analyses(&self) -> bool {
        self.root_work.is_some()
    }

    pub fn is_stale<W: Word>(&self, exact: &Exact<W>) -> bool {
        exact.work() >= self.due
    }

    /// The progress of the search, if its end is in reach, at a `rate` of work a second.
    pub fn proof<W: Word>(&self, exact: &Exact<W>, rate: f64) -> Option<Proof> {
        let done = exact.work();
        let left = self.total?.saturating_sub(done).max(done / 100) as f64;
        let time_left = Duration::try_from_secs_f64(left / rate).ok()?;
        Some(Proof { done: done as f64 / (done as f64 + left).max(1.0), time_left })
    }
}
