//! What a run does with each board, on the thread that takes it up.

use super::piece::{Output, Text};
use crate::format::{
    Batch, Record, RecordRef, ResultFormat, push_decided, push_inspection, push_result,
};
use crate::puzzle::{Board, EdgeRule};
use crate::search::{Count, CountOptions, Inspection, Limit, Limits, Outcome, Poll, Resumable};
use crate::search::{Outcomes, Solver, Status, Suspended, inspect};

pub trait Work: Sync {
    type Result: Searched;
    type Output: Output;

    /// Searches all the boards of a batch together, if that is of use.
    fn search_batch(&self, _: &Solver, _: &Batch, _: Limits, _: &mut Outcomes) {}

    /// Adds the result of the board `at` some place of that batch, unless it is still open.
    fn add_decided(
        &self,
        _: &Solver,
        _: &mut Self::Output,
        _: RecordRef,
        _: &Outcomes,
        _at: usize,
    ) -> Resumable<Status> {
        Err(Box::default())
    }

    /// Searches an open board by itself.
    fn search(
        &self,
        solver: &Solver,
        board: &Board,
        limits: Limits,
        from: From,
        poll: Poll,
    ) -> Resumable<Self::Result>;

    /// There is no `result` if the board could not be read.
    fn add(&self, output: &mut Self::Output, record: Record, result: Option<Self::Result>);
}

type From = Box<Suspended>;

pub trait Searched {
    fn status(&self) -> Status;

    fn limit(&self) -> Option<Limit> {
        None
    }
}

impl Searched for Outcome {
    fn status(&self) -> Status {
        self.status()
    }

    fn limit(&self) -> Option<Limit> {
        self.limit()
    }
}

impl Searched for Count {
    fn status(&self) -> Status {
        self.status()
    }

    fn limit(&self) -> Option<Limit> {
        self.limit()
    }
}

impl Searched for Inspection {
    fn status(&self) -> Status {
        if self.reason.is_some() { Status::Unsolvable } else { Status::Unknown }
    }
}

/// Solves, and gives each outcome to a function that adds it to the output.
pub struct Solving<O> {
    add: Box<Add<O>>,
    /// Does the same from the batch's outcomes alone, if it can.
    add_quickly: Box<AddQuickly<O>>,
}

type Add<O> = dyn Fn(&mut O, Record, Option<Outcome>) + Sync;
type AddQuickly<O> = dyn Fn(&mut O, RecordRef, &Outcomes, usize) -> bool + Sync;

impl Solving<Vec<(Record, Option<Outcome>)>> {
    pub fn keeping() -> Self {
        let add = Box::new(|output: &mut Vec<_>, record, outcome| output.push((record, outcome)));
        Self { add, add_quickly: Box::new(|_, _, _, _| false) }
    }
}

impl Solving<Vec<Outcome>> {
    pub fn keeping_outcomes(edge: EdgeRule) -> Self {
        Self {
            add: Box::new(|output, _, outcome| output.extend(outcome)),
            add_quickly: Box::new(move |output, record, outcomes, at| {
                let outcome =
                    record.board.ok().and_then(|board| outcomes.get(at, board, edge).ok());
                outcome.map(|outcome| output.push(outcome)).is_some()
            }),
        }
    }
}

impl Solving<Text> {
    pub fn writing(format: ResultFormat, edge: EdgeRule) -> Self {
        Self {
            add: Box::new(move |text, record, outcome| {
                push_result(&mut text.0, format, edge, &record, outcome.as_ref())
            }),
            add_quickly: Box::new(move |text, _, outcomes, at| {
                push_decided(&mut text.0, format, outcomes, at)
            }),
        }
    }
}

impl<O: Output> Work for Solving<O> {
    type Result = Outcome;
    type Output = O;

    fn search_batch(
        &self,
        solver: &Solver,
        batch: &Batch,
        limits: Limits,
        outcomes: &mut Outcomes,
    ) {
        solver.solve_batch(&batch.boards, limits, outcomes);
    }

    fn add_decided(
        &self,
        solver: &Solver,
        output: &mut O,
        record: RecordRef,
        outcomes: &Outcomes,
        at: usize,
    ) -> Resumable<Status> {
        if !(self.add_quickly)(output, record, outcomes, at) {
            let board = record.board.expect("it has been searched");
            let outcome = outcomes.get(at, board, solver.options().edge)?;
            (self.add)(output, record.to_record(), Some(outcome));
        }
        Ok(outcomes[at].status)
    }

    fn search(
        &self,
        solver: &Solver,
        board: &Board,
        limits: Limits,
        from: From,
        poll: Poll,
    ) -> Resumable<Outcome> {
        solver.solve_resumable(board, limits, Some(from), poll)
    }

    fn add(&self, output: &mut O, record: Record, outcome: Option<Outcome>) {
        (self.add)(output, record, outcome);
    }
}

impl Work for CountOptions {
    type Result = Count;
    type Output = Vec<(Record, Option<Count>)>;

    fn search(
        &self,
        solver: &Solver,
        board: &Board,
        limits: Limits,
        from: From,
        poll: Poll,
    ) -> Resumable<Count> {
        solver.count_resumable(
            board,
            self,
            limits,
            Some(from).filter(|from| !from.elapsed().is_zero()),
            poll,
        )
    }

    fn add(&self, output: &mut Self::Output, record: Record, count: Option<Count>) {
        output.push((record, count));
    }
}

pub struct Inspecting {
    pub is_csv: bool,
}

impl Work for Inspecting {
    type Result = Inspection;
    type Output = Text;

    fn search(
        &self,
        solver: &Solver,
        board: &Board,
        _: Limits,
        _: From,
        _: Poll,
    ) -> Resumable<Inspection> {
        Ok(inspect(board, solver.options().edge))
    }

    fn add(&self, text: &mut Text, record: Record, facts: Option<Inspection>) {
        push_inspection(&mut text.0, self.is_csv, &record, facts.as_ref());
    }
}
