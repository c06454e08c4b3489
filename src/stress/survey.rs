//! All boards through the trial, in parallel. What is found does not depend on the threads.

use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::cases::{self, Case};
use super::failure::Summary;
use super::trial::Trial;
use crate::puzzle::Board;
use crate::threads::{cannot_start, thread_count};

#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// So many boards, each under one rule.
    Generated(u64),
    /// Each is tried under every rule.
    Given(&'a [Board]),
}

/// The failures are not yet shrunk.
pub fn survey(trial: &Trial, source: Source, mut progress: impl FnMut(u64)) -> io::Result<Summary> {
    let settings = trial.settings;
    let threads = thread_count(settings.threads);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(cannot_start)?;
    let count = match source {
        Source::Generated(count) => count,
        Source::Given(boards) => boards.len() as u64,
    };
    let group = trial.group_size();
    let round = threads as u64 * if settings.solver.is_some() { 8 * group } else { 2048 };

    let mut summary = Summary::default();
    for start in (0..count).step_by(round as usize) {
        let end = count.min(start.saturating_add(round));
        let firsts: Vec<u64> = (start..end).step_by(group as usize).collect();
        let stop = AtomicU64::new(u64::MAX);
        let check = |first: u64| {
            if first > stop.load(Relaxed) {
                return Ok(Summary::default());
            }
            let found = check_group(trial, source, first..end.min(first.saturating_add(group)));
            if !found.as_ref().is_ok_and(|found| settings.keep_going || found.failures.is_empty()) {
                stop.fetch_min(first, Relaxed);
            }
            found
        };
        let found: Vec<_> = pool.install(|| firsts.into_par_iter().map(check).collect());
        for found in found {
            summary.absorb(found?);
            if !settings.keep_going && !summary.failures.is_empty() {
                return Ok(summary);
            }
        }
        progress(end);
    }
    Ok(summary)
}

fn check_group(trial: &Trial, source: Source, numbers: Range<u64>) -> io::Result<Summary> {
    let (first, rules) = (numbers.start, trial.settings.rules());
    match source {
        Source::Generated(_) => {
            let edge = rules[(first % rules.len() as u64) as usize];
            let cases = numbers.map(|number| cases::draw(trial.settings, number, edge));
            trial.check_group(first, &cases.collect::<io::Result<Vec<_>>>()?, edge)
        }
        Source::Given(boards) => {
            let boards = &boards[first as usize..numbers.end as usize];
            let cases: Vec<_> = boards.iter().cloned().map(Case::from).collect();
            let mut summary = Summary::default();
            for edge in rules {
                let found = trial.check_group(first, &cases, edge)?;
                let skipped = summary.skipped.max(found.skipped);
                summary = Summary { skipped, ..found };
                if !summary.failures.is_empty() {
                    break;
                }
            }
            Ok(summary)
        }
    }
}
