//! What a run finds out about each board, and in what form it hands that on.

use crate::puzzle::{Board, Boards};
use crate::results::{ResultFormat, Row, Table};
use crate::search::{Count, CountOptions, Inspection, Limit, Limits, Outcome, Outcomes, Poll};
use crate::search::{Resumable, Solver, Status, Suspended, inspect};

/// What a [`Run`](super::Run) writes about each board.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Task {
    /// Its result.
    #[default]
    Solve,
    /// Its [`Count`]. The tally is by [`Count::status`].
    Count(CountOptions),
    /// Its [`Inspection`]. In the tally, it is unsolvable if the analysis refutes it, and else unknown.
    Inspect,
}

pub enum Form {
    Rows(Table),
    /// Each outcome as it is, perhaps with its record.
    Outcomes {
        has_records: bool,
    },
}

/// The result of a board that has been searched by itself.
pub enum Found {
    Outcome(Outcome),
    Count(Count),
    Inspection(Inspection),
}

impl Task {
    /// Only results can be in the judge format. All else is `jsonl` then.
    pub(super) fn table(&self, format: ResultFormat) -> Table {
        let detailed = if format == ResultFormat::Csv { format } else { ResultFormat::Jsonl };
        match self {
            Self::Solve => Table::of_results(format),
            Self::Count(wanted) => Table::of_counts(detailed, wanted.list),
            Self::Inspect => Table::of_inspections(detailed),
        }
    }

    /// Searches boards together. Those that it leaves open go on to [`Self::search`].
    pub(super) fn search_batch(
        &self,
        solver: &Solver,
        boards: &Boards,
        limits: Limits,
        into: &mut Outcomes,
    ) {
        match self {
            Self::Solve => solver.solve_batch(boards, limits, into),
            _ => into.reset(boards),
        }
    }

    pub(super) fn search(
        &self,
        solver: &Solver,
        board: &Board,
        limits: Limits,
        from: Option<Box<Suspended>>,
        poll: Poll,
    ) -> Resumable<Found> {
        Ok(match self {
            Self::Solve => Found::Outcome(solver.solve_resumable(board, limits, from, poll)?),
            Self::Count(wanted) => {
                Found::Count(solver.count_resumable(board, wanted, limits, from, poll)?)
            }
            Self::Inspect => Found::Inspection(inspect(board, solver.options().edge)),
        })
    }
}

impl Found {
    pub fn status(&self) -> Status {
        match self {
            Self::Outcome(outcome) => outcome.status(),
            Self::Count(count) => count.status(),
            Self::Inspection(facts) if facts.reason.is_some() => Status::Unsolvable,
            Self::Inspection(_) => Status::Unknown,
        }
    }

    pub fn limit(&self) -> Option<Limit> {
        match self {
            Self::Outcome(outcome) => outcome.limit(),
            Self::Count(count) => count.limit(),
            Self::Inspection(_) => None,
        }
    }

    pub fn set_in<'a>(&'a self, row: &mut Row<'a>, table: &Table) {
        match self {
            Self::Outcome(outcome) => row.set_outcome(outcome, table.has_details()),
            Self::Count(count) => row.set_count(count),
            Self::Inspection(facts) => row.set_inspection(facts),
        }
    }
}
