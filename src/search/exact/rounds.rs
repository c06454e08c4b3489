//! Shares the frontier between threads, a round at a time.
//!
//! Subproblems are split between rounds, and each gets a fixed quota of work in one. So, without
//! the table, what a round finds does not depend on which thread ran which subproblem, or when.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::cuts::Cuts;
use super::frontier::Frontier;
use super::table::Table;
use super::worker::{Endings, Goal, Report, Round, Worker};
use crate::position::Word;
use crate::search::conclusion::{Conclusion, Limit};
use crate::search::task::Task;

pub struct Exact<'a, W: Word> {
    task: &'a Task<'a, W>,
    pub frontier: &'a mut Frontier,
    pub goal: Goal,
    pub most_subproblems: usize,
    table: Table<'a>,
    workers: Vec<Box<Worker<W>>>,
    reports: Vec<Report>,
}

impl<'a, W: Word> Exact<'a, W> {
    /// A search for one answer, with no cuts.
    pub fn new(task: &'a Task<'a, W>, frontier: &'a mut Frontier) -> Self {
        let most = match task.deterministic {
            true => task.params.deterministic_subproblems,
            false => task.params.subproblems_per_thread * task.pool.threads(),
        };
        Self {
            task,
            frontier,
            goal: Goal { enough: 1, list: false, cuts: Cuts::default() },
            most_subproblems: most.min(task.params.most_frames / task.root.blocks()),
            table: Table::new(task.memory),
            workers: Vec::new(),
            reports: Vec::new(),
        }
    }

    /// Looks for an answer for one round, of at most `allowed` work. Gives the work done.
    pub fn advance(&mut self, allowed: u64) -> ControlFlow<Conclusion, u64> {
        let (work, budget) = (self.round(allowed), self.task.budget);
        for (left, game) in self.reports.iter_mut().filter_map(|report| report.best.take()) {
            if left > 0 {
                budget.offer(left, || game);
                continue;
            }
            if self.task.deterministic {
                // A limit may have skipped an earlier subproblem, whose answer would be the one.
                budget.check()?;
            }
            return Break(Conclusion::Solved(game));
        }
        self.check_end()?;
        Continue(work)
    }

    /// Gives each subproblem its quota, of `allowed` work in all. Gives the work done.
    pub fn round(&mut self, allowed: u64) -> u64 {
        let (task, table, goal) = (self.task, &self.table, self.goal);
        let (subproblems, params) = (&self.frontier.subproblems, task.params);
        let allowed = allowed.min(task.budget.nodes_left());
        let active = subproblems.len().min(allowed.try_into().unwrap_or(usize::MAX));
        let each = |work: u64| work / active.max(1) as u64;
        let quota = each(self.frontier.work).clamp(*params.quota.start(), *params.quota.end());
        let quota = quota.min(each(allowed));
        let round = Round { task, table, goal, quota, fewest_left: task.budget.left() };
        self.reports.clear();
        self.reports.resize_with(active, Report::default);

        // The first subproblem to have found enough. It cancels the others; if the search is
        // deterministic, only those after it, since an earlier one's answer would take precedence.
        let winner = AtomicUsize::new(usize::MAX);
        let jobs = self.frontier.subproblems.iter_mut().zip(&mut self.reports).enumerate();
        let new_worker = || Worker::new(&task.root);
        task.pool.share(&mut self.workers, new_worker, jobs, |worker, (index, (part, report))| {
            let beaten_below = if task.deterministic { index } else { usize::MAX };
            if winner.load(Relaxed) >= beaten_below && task.budget.check().is_continue() {
                *report = worker.advance(part, &round);
            }
            if report.total >= round.goal.enough {
                winner.fetch_min(index, Relaxed);
            }
        });

        task.budget.spend(self.reports.iter().map(|report| report.nodes).sum());
        let work = self.reports.iter().map(|report| report.work).sum();
        self.frontier.work += work;
        for report in &self.reports {
            self.frontier.analysis_work += report.analysis_work;
            self.frontier.refutations += report.refutations;
        }
        let wanted = (self.frontier.work / params.work_per_subproblem) as usize;
        self.frontier.rebalance(wanted.min(self.most_subproblems));
        work
    }

    /// The endings that the last round found.
    pub fn endings(&mut self) -> impl Iterator<Item = Endings> {
        self.reports.iter_mut().flat_map(|report| report.endings.drain(..))
    }

    /// Breaks at a limit, or with [`Conclusion::Unsolvable`] once no unsearched position is left.
    pub fn check_end(&self) -> ControlFlow<Conclusion> {
        if self.frontier.subproblems.is_empty() {
            return Break(Conclusion::Unsolvable);
        }
        self.task.budget.check()?;
        if self.task.budget.nodes_left() == 0 { Break(Limit::Nodes.into()) } else { Continue(()) }
    }
}
