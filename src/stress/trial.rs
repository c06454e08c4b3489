//! What a group of boards goes through.

use std::io::{self, ErrorKind};
use std::time::Duration;

use parking_lot::Mutex;

use super::cases::Case;
use super::own::Own;
use super::plan::Stress;
use super::reference::on_denying;
use super::summary::Failure;
use crate::input::Batch;
use crate::judge::{Bounds, ExternalSolver, Verdict, judge};
use crate::puzzle::{Board, EdgeRule};

/// Boards for one process: after each has had its own, and for a solver that answers them all.
const GROUP: u64 = 16;
const ANSWERS_ALL_GROUP: u64 = 128;

pub struct Trial<'a> {
    pub stress: &'a Stress,
    pub own: Own<'a>,
    /// Whether the solver reads more than one board, once that is known.
    pub takes_several: Mutex<Option<bool>>,
}

/// What came of some boards.
#[derive(Default)]
pub struct Group {
    pub verdicts: Vec<(Board, Verdict)>,
    pub failures: Vec<Failure>,
}

/// The first of some verdicts that fails a test. A board that we cannot decide does not.
pub fn first_failing(verdicts: &[Verdict]) -> Option<Verdict> {
    verdicts
        .iter()
        .find(|verdict| !verdict.is_right() && **verdict != Verdict::Unconfirmed)
        .cloned()
}

impl<'a> Trial<'a> {
    pub fn new(stress: &'a Stress) -> Self {
        Self { stress, own: Own::new(stress), takes_several: Mutex::new(None) }
    }

    pub fn group_size(&self) -> u64 {
        self.stress
            .solver
            .as_ref()
            .map_or(1, |it| if it.answers_all { ANSWERS_ALL_GROUP } else { GROUP })
    }

    /// Checks each board alone, and then those that pass in one process, as a judge gives them.
    pub fn check_group(&self, first: u64, cases: &[Case], edge: EdgeRule) -> io::Result<Group> {
        let Stress { timeout, keep_going, ref solver, .. } = *self.stress;
        let failure = |number, cases: &[Case], verdicts: &[Verdict]| {
            let boards = cases.iter().map(|case| case.board.clone()).collect();
            Some(Failure {
                number,
                edge,
                boards,
                verdict: first_failing(verdicts)?,
                count: 1,
                timeout,
                advice: None,
            })
        };
        let (mut group, mut together) = (Group::default(), None);
        // A solver that answers all gets single boards only to show which of them is at fault.
        if cases.len() > 1 && solver.as_ref().is_some_and(|solver| solver.answers_all) {
            let (verdicts, _) = self.check(cases, edge, timeout)?;
            together = failure(first, cases, &verdicts);
            if together.is_none() {
                group.verdicts.extend(cases.iter().map(|case| case.board.clone()).zip(verdicts));
                return Ok(group);
            }
        }
        // Together, those that pass get the timeout, and twice the time that they took alone.
        let (mut passed, mut allowed) = (Vec::new(), timeout);
        for (number, case) in (first..).zip(cases.chunks(1)) {
            let (mut verdicts, elapsed) = self.check(case, edge, timeout)?;
            group.failures.extend(failure(number, case, &verdicts));
            if verdicts[0].is_right() {
                passed.extend_from_slice(case);
                allowed = allowed.saturating_add(2 * elapsed);
            }
            group.verdicts.push((case[0].board.clone(), verdicts.remove(0)));
            if !keep_going && !group.failures.is_empty() {
                return Ok(group);
            }
        }
        let unexplained =
            together.filter(|it| it.verdict != Verdict::Timeout && group.failures.is_empty());
        if unexplained.is_some() {
            group.failures.extend(unexplained);
        } else if passed.len() > 1 && self.takes_several()? {
            group.failures.extend(failure(first, &passed, &self.check(&passed, edge, allowed)?.0));
        }
        Ok(group)
    }

    /// Gives all of `cases` to one process, and gives their verdicts and its time. A process that fails
    /// as a whole has one verdict. Our own searches take one board at a time.
    pub fn check(
        &self,
        cases: &[Case],
        edge: EdgeRule,
        timeout: Duration,
    ) -> io::Result<(Vec<Verdict>, Duration)> {
        let checked = match &self.stress.solver {
            Some(solver) => self.check_external(solver, cases, edge, timeout)?,
            None => (cases.iter().map(|case| self.own.check(case, edge)).collect(), Duration::ZERO),
        };
        if self.stress.cancel.is_cancelled() {
            Err(ErrorKind::Interrupted.into())
        } else {
            Ok(checked)
        }
    }

    fn check_external(
        &self,
        solver: &ExternalSolver,
        cases: &[Case],
        edge: EdgeRule,
        timeout: Duration,
    ) -> io::Result<(Vec<Verdict>, Duration)> {
        let boards = cases.iter().map(|case| &case.board);
        let cancel = &self.stress.cancel;
        let bounds = Bounds { timeout: Some(timeout), is_per_result: false, memory: None, cancel };
        let reply = solver.ask(boards.clone().cloned(), bounds)?;
        let deny = |&at: &usize| match &cases[at].planted {
            Some(answer) => Verdict::on_denying(Some(answer.clone())),
            None => on_denying(&cases[at].board, edge, self.stress),
        };
        let mut verdicts = Vec::from_iter(reply.failure.clone());
        for (batch, results) in reply
            .pairs(reply.failure.is_none().then(|| Batch::of_boards(boards)).into_iter(), edge)?
        {
            verdicts = judge(&batch, &results, edge, |denials| denials.iter().map(deny).collect());
        }
        if let ([Verdict::Timeout | Verdict::Unknown], [case]) = (&verdicts[..], cases)
            && on_denying(&case.board, edge, self.stress) == Verdict::Unconfirmed
        {
            // No more is asked of it than we can do.
            verdicts[0] = Verdict::Unconfirmed;
        }
        Ok((verdicts, reply.usage.elapsed))
    }

    fn takes_several(&self) -> io::Result<bool> {
        match (&self.stress.solver, &mut *self.takes_several.lock()) {
            (None, _) => Ok(false),
            (_, Some(known)) => Ok(*known),
            (Some(solver), unknown) => {
                Ok(*unknown.insert(solver.takes_several(&self.stress.cancel)?))
            }
        }
    }
}
