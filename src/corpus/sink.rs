//! Where the results of a run go.

use std::io::{self, Write};

use super::run::Job;
use crate::format::{Record, ResultFormat, push_result};
use crate::puzzle::EdgeRule;
use crate::search::Outcome;

/// Results are held back until there are this many bytes, or the run has to wait.
pub const BUFFER: usize = 1 << 16;

pub trait Sink<R> {
    /// There is no `result` if the board is invalid, or has a stored one.
    fn put(&mut self, job: &Job, result: Option<&R>) -> io::Result<()>;
    fn flush(&mut self) -> io::Result<()>;
}

/// A caller's function.
pub struct Each<F>(pub F);

impl<R, F: FnMut(&Record, Option<&R>) -> io::Result<()>> Sink<R> for Each<F> {
    fn put(&mut self, job: &Job, result: Option<&R>) -> io::Result<()> {
        self.0(&job.record, result)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Formatted results, written only as whole records.
pub struct Stream<W> {
    pub out: W,
    format: ResultFormat,
    edge: EdgeRule,
    text: Vec<u8>,
}

impl<W: Write> Stream<W> {
    pub fn new(out: W, format: ResultFormat, edge: EdgeRule) -> Self {
        Self { out, format, edge, text: Vec::new() }
    }

    /// Buffers a result. Returns whether it is time to flush.
    pub fn hold(&mut self, job: &Job, outcome: Option<&Outcome>) -> io::Result<bool> {
        match &job.stored {
            Some(stored) => self.text.extend(stored.text.bytes()),
            None => push_result(&mut self.text, self.format, self.edge, &job.record, outcome)?,
        }
        Ok(self.text.len() >= BUFFER)
    }
}

impl<W: Write> Sink<Outcome> for Stream<W> {
    fn put(&mut self, job: &Job, outcome: Option<&Outcome>) -> io::Result<()> {
        if self.hold(job, outcome)? { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        if !self.text.is_empty() {
            self.out.write_all(&self.text)?;
            self.text.clear();
            self.out.flush()?;
        }
        Ok(())
    }
}
