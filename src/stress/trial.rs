//! What a group of boards goes through.

use std::io::{self, ErrorKind};
use std::time::Duration;

use parking_lot::Mutex;

use super::cases::Case;
use super::failure::{Failure, Summary};
use super::own::Own;
use super::reference;
use super::settings::Settings;
use crate::external::{ExternalSolver, Fault, Truth, judge};
use crate::puzzle::EdgeRule;
use crate::search::Status;

/// Boards for one process: after each has had its own, and for a solver that answers them all.
const GROUP: u64 = 16;
const ANSWERS_ALL_GROUP: u64 = 128;

pub struct Trial<'a> {
    pub settings: &'a Settings,
    own: Own<'a>,
    /// Whether the solver reads more than one board, once that is known.
    takes_several: Mutex<Option<bool>>,
}

/// What came of one process, or of our own searches.
#[derive(Default)]
pub struct Verdict {
    pub fault: Option<Fault>,
    skipped: u64,
    elapsed: Duration,
}

impl<'a> Trial<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Self { settings, own: Own::new(settings), takes_several: Mutex::new(None) }
    }

    pub fn group_size(&self) -> u64 {
        match &self.settings.solver {
            None => 1,
            Some(solver) if solver.answers_all => ANSWERS_ALL_GROUP,
            Some(_) => GROUP,
        }
    }

    /// Checks each board alone, and then those that pass in one process, as a judge gives them.
    pub fn check_group(&self, first: u64, cases: &[Case], edge: EdgeRule) -> io::Result<Summary> {
        let Settings { timeout, keep_going, .. } = *self.settings;
        let summary_of = |number, cases: &[Case], Verdict { fault, skipped, .. }| {
            let failure = |fault| {
                let boards = cases.iter().map(|case| case.board.clone()).collect();
                Failure { number, edge, boards, fault, count: 1, timeout, remedy: None }
            };
            let (boards, failures) = (cases.len() as u64, Vec::from_iter(fault.map(failure)));
            Summary { boards, skipped, failures, reads_one_board: false }
        };

        // A solver that answers all gets single boards only to show which of them is at fault.
        let mut unexplained = None;
        if cases.len() > 1 && self.settings.solver.as_ref().is_some_and(|it| it.answers_all) {
            match self.check(cases, edge, timeout)? {
                verdict @ Verdict { fault: None, .. } => {
                    return Ok(summary_of(first, cases, verdict));
                }
                Verdict { fault: Some(Fault::Hang), .. } => {}
                verdict => unexplained = Some(verdict),
            }
        }

        let (mut summary, mut passed, mut patience) = (Summary::default(), Vec::new(), timeout);
        for (number, case) in (first..).zip(cases.chunks(1)) {
            let verdict = self.check(case, edge, timeout)?;
            if cases.len() > 1 && verdict.fault.is_none() && verdict.skipped == 0 {
                passed.extend_from_slice(case);
                patience = patience.saturating_add(2 * verdict.elapsed);
            }
            summary.absorb(summary_of(number, case, verdict));
            if !keep_going && !summary.failures.is_empty() {
                return Ok(summary);
            }
        }

        let together = match unexplained {
            Some(verdict) if summary.failures.is_empty() => summary_of(first, cases, verdict),
            _ if passed.len() < 2 => return Ok(summary),
            _ if !self.takes_several()? => Summary { reads_one_board: true, ..Summary::default() },
            _ => summary_of(first, &passed, self.check(&passed, edge, patience)?),
        };
        summary.absorb(Summary { boards: 0, skipped: 0, ..together });
        Ok(summary)
    }

    /// Gives all of `cases` to one process. Our own searches take one board at a time.
    pub fn check(&self, cases: &[Case], edge: EdgeRule, timeout: Duration) -> io::Result<Verdict> {
        let verdict = match &self.settings.solver {
            Some(solver) => self.check_external(solver, cases, edge, timeout)?,
            None => tally(cases.iter().map(|case| self.own.check(case, edge))),
        };
        if self.settings.cancel.is_cancelled() {
            return Err(ErrorKind::Interrupted.into());
        }
        Ok(verdict)
    }

    fn check_external(
        &self,
        solver: &ExternalSolver,
        cases: &[Case],
        edge: EdgeRule,
        timeout: Duration,
    ) -> io::Result<Verdict> {
        let truth = |case: &Case| match &case.planted {
            Some(answer) => Truth::Solvable(answer.clone()),
            None => reference::truth(&case.board, edge, self.settings),
        };
        let boards = cases.iter().map(|case| Ok(&case.board));
        let reply = solver.ask(boards, Some(timeout), &self.settings.cancel)?;
        let mut verdict = match reply.claims {
            Ok(mut claims) => tally(cases.iter().map(|case| {
                let claim = claims.next_for(&case.board, edge);
                Ok(judge(&case.board, edge, claim, || truth(case))? != Status::Unknown)
            })),
            Err(fault) => tally([Err(fault)]),
        };
        if let (Some(Fault::Hang), [case]) = (&verdict.fault, cases)
            && reference::truth(&case.board, edge, self.settings) == Truth::Undecided
        {
            // No more is asked of it than we can do.
            verdict = tally([Ok(false)]);
        }
        Ok(Verdict { elapsed: reply.usage.elapsed, ..verdict })
    }

    fn takes_several(&self) -> io::Result<bool> {
        let Settings { solver: Some(solver), timeout, cancel, .. } = self.settings else {
            return Ok(false);
        };
        match &mut *self.takes_several.lock() {
            Some(known) => Ok(*known),
            unknown => Ok(*unknown.insert(solver.takes_several(*timeout, cancel)?)),
        }
    }
}

/// Sums up whether each board could be judged, as far as the first fault.
fn tally(boards: impl IntoIterator<Item = Result<bool, Fault>>) -> Verdict {
    let mut verdict = Verdict::default();
    verdict.fault = boards.into_iter().find_map(|judged| {
        verdict.skipped += u64::from(judged == Ok(false));
        judged.err()
    });
    verdict
}
