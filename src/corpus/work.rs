//! What a run does with each board, on the thread that takes it up.

use super::piece::{Output, Text};
use crate::format::{Record, ResultFormat, push_inspection, push_result};
use crate::puzzle::{Board, EdgeRule};
use crate::search::{Count, CountOptions, Inspection, Limit, Limits, Outcome, Poll, Resumable};
use crate::search::{Solver, Status, Suspended, inspect};

pub trait Work: Sync {
    type Result: Searched;
    type Output: Output;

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

type From = Option<Box<Suspended>>;

pub trait Searched {
    fn status(&self) -> Status;

    fn limit(&self) -> Option<Limit> {
        None
    }

    /// Whether it is sure to have taken little time, with its formatting.
    fn was_quick(&self) -> bool {
        false
    }
}

impl Searched for Outcome {
    fn status(&self) -> Status {
        self.status()
    }

    fn limit(&self) -> Option<Limit> {
        self.limit()
    }

    fn was_quick(&self) -> bool {
        self.limit().is_none() && self.elapsed().as_micros() < 100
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
pub struct Solving<O>(Box<Add<O>>);

type Add<O> = dyn Fn(&mut O, Record, Option<Outcome>) + Sync;

impl Solving<Vec<(Record, Option<Outcome>)>> {
    pub fn keeping() -> Self {
        Self(Box::new(|output, record, outcome| output.push((record, outcome))))
    }
}

impl Solving<Text> {
    pub fn writing(format: ResultFormat, edge: EdgeRule) -> Self {
        Self(Box::new(move |text, record, outcome| {
            push_result(&mut text.0, format, edge, &record, outcome.as_ref())
        }))
    }
}

impl<O: Output> Work for Solving<O> {
    type Result = Outcome;
    type Output = O;

    fn search(
        &self,
        solver: &Solver,
        board: &Board,
        limits: Limits,
        from: From,
        poll: Poll,
    ) -> Resumable<Outcome> {
        solver.solve_resumable(board, limits, from, poll)
    }

    fn add(&self, output: &mut O, record: Record, outcome: Option<Outcome>) {
        self.0(output, record, outcome);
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
        solver.count_resumable(board, self, limits, from, poll)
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
