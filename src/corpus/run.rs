use std::io::{self, ErrorKind, Write};
use std::time::Duration;

use super::Tally;
use super::pipeline::{self, Consumer, Item};
use super::sink::{Each, Sink, Stream};
use super::stored::Stored;
use crate::format::{InputError, Record, ResultFormat};
use crate::puzzle::Board;
use crate::search::{Count, CountOptions, Limit, Options, Outcome, Solver, Status, Watch};

/// What a [`Run`] tells its observer.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A board could not be read. It has an `invalid` result in its place.
    Invalid(&'a InputError),
    /// Sent often while the run lasts, and once more as it ends, however it ends.
    #[non_exhaustive]
    Progress {
        /// The results so far.
        tally: &'a Tally,
        /// How many of them an earlier run had written.
        resumed: u64,
        /// The board whose result is next, if it is being searched.
        awaited: Option<SlowBoard>,
    },
}

/// A search in progress.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SlowBoard {
    /// The board's index.
    pub index: u64,
    /// The time spent on it.
    pub elapsed: Duration,
    /// The fewest blocks left so far.
    pub left: usize,
}

/// A run over many boards. Records are read ahead on another thread; results come in input order.
///
/// If the run is [cancelled](crate::Cancel), it ends with an [`ErrorKind::Interrupted`] error, and
/// boards that were cut short get no result.
#[must_use]
pub struct Run<'a> {
    pub(super) options: Options,
    fail_fast: bool,
    observer: Box<dyn FnMut(Event) + 'a>,
    pub(super) tally: Tally,
    pub(super) resumed: u64,
}

/// A record on its way through the pipeline.
pub(super) struct Job {
    pub record: Record,
    /// A result from an earlier run, which stands in for a search.
    pub stored: Option<Box<Stored>>,
    watch: Watch,
}

impl From<Record> for Job {
    fn from(record: Record) -> Self {
        Self { record, stored: None, watch: Watch::default() }
    }
}

impl Item for Job {
    fn weight(&self) -> usize {
        let board =
            self.record.board.as_ref().map_or(256, |board| board.piles().len() + board.blocks());
        let stored = self.stored.as_ref().map_or(0, |stored| stored.text.len());
        size_of::<(Self, Outcome)>()
            + board
            + stored
            + self.record.id.as_ref().map_or(0, String::len)
    }
}

/// What the search of a board gives.
pub(super) trait Searched: Send + Sync + 'static {
    fn status(&self) -> Status;
    fn limit(&self) -> Option<Limit>;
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

impl<'a> Run<'a> {
    /// A run that goes on past bad records and reports to nobody.
    pub fn new(options: Options) -> Self {
        Self {
            options,
            fail_fast: false,
            observer: Box::new(|_| ()),
            tally: Tally::default(),
            resumed: 0,
        }
    }

    /// Ends the run after the result of the first board that cannot be read.
    pub fn fail_fast(self, fail_fast: bool) -> Self {
        Self { fail_fast, ..self }
    }

    /// Sends events to `observer`, on the calling thread.
    pub fn observe(self, observer: impl FnMut(Event) + 'a) -> Self {
        Self { observer: Box::new(observer), ..self }
    }

    /// Solves each board and hands it to `each`, without an outcome if it could not be read.
    pub fn solve(
        mut self,
        records: impl IntoIterator<Item = Record, IntoIter: Send + 'static>,
        each: impl FnMut(&Record, Option<&Outcome>) -> io::Result<()>,
    ) -> io::Result<Tally> {
        self.drive(records.into_iter().map(Job::from), Solver::solve_seated, &mut Each(each))?;
        Ok(self.tally)
    }

    /// Solves each board and writes its result to `out`, which is flushed whenever the run waits.
    pub fn write(
        mut self,
        records: impl IntoIterator<Item = Record, IntoIter: Send + 'static>,
        format: ResultFormat,
        out: impl Write,
    ) -> io::Result<Tally> {
        let mut sink = Stream::new(out, format, self.options.edge);
        self.drive(records.into_iter().map(Job::from), Solver::solve_seated, &mut sink)?;
        Ok(self.tally)
    }

    /// Counts the answers of each board and hands the count to `each`, as [`Self::solve`] does.
    ///
    /// The tally is by [`Count::status`].
    pub fn count(
        mut self,
        records: impl IntoIterator<Item = Record, IntoIter: Send + 'static>,
        wanted: &CountOptions,
        each: impl FnMut(&Record, Option<&Count>) -> io::Result<()>,
    ) -> io::Result<Tally> {
        let count = |solver: &Solver, board: &Board, watch: &Watch| {
            solver.count_seated(board, wanted, watch)
        };
        self.drive(records.into_iter().map(Job::from), count, &mut Each(each))?;
        Ok(self.tally)
    }

    /// Returns whether every job was done; if not, `fail_fast` ended the run.
    pub(super) fn drive<R: Searched>(
        &mut self,
        jobs: impl Iterator<Item = Job> + Send + 'static,
        search: impl Fn(&Solver, &Board, &Watch) -> R + Sync,
        sink: &mut impl Sink<R>,
    ) -> io::Result<bool> {
        let solver = Solver::new(
            self.options.clone().cancel(crate::Cancel::new().under(&self.options.cancel)),
        );
        let work = |job: &Job| {
            let board = job.record.board.as_ref().ok().filter(|_| job.stored.is_none())?;
            Some(search(&solver, board, &job.watch))
        };
        let finished = pipeline::run(&solver, jobs, work, &mut Driver { run: self, sink });
        self.report(None);
        let finished = finished?;
        sink.flush()?;
        if !finished && self.options.cancel.is_cancelled() {
            return Err(ErrorKind::Interrupted.into());
        }
        Ok(finished)
    }

    pub(super) fn report(&mut self, awaited: Option<SlowBoard>) {
        (self.observer)(Event::Progress { tally: &self.tally, resumed: self.resumed, awaited });
    }

    /// Counts a result. Returns whether the run goes on.
    pub(super) fn note(&mut self, record: &Record, status: Status) -> bool {
        self.tally.add(status);
        if let Err(error) = &record.board {
            (self.observer)(Event::Invalid(error));
        }
        if self.tally.total().is_multiple_of(4096) {
            self.report(None);
        }
        !(self.fail_fast && status == Status::Invalid)
    }
}

struct Driver<'a, 'b, S> {
    run: &'a mut Run<'b>,
    sink: &'a mut S,
}

impl<R: Searched, S: Sink<R>> Consumer<Job, Option<R>> for Driver<'_, '_, S> {
    fn take(&mut self, job: &Job, result: &Option<R>) -> io::Result<bool> {
        if result.as_ref().and_then(R::limit) == Some(Limit::Cancelled) {
            return Ok(false);
        }
        self.sink.put(job, result.as_ref())?;
        let stored = job.stored.as_ref().map(|stored| stored.status);
        let status = result.as_ref().map(R::status).or(stored).unwrap_or(Status::Invalid);
        // Boards that need no search never look at the cancel handle themselves.
        let cancelled =
            self.run.tally.total() % 256 == 255 && self.run.options.cancel.is_cancelled();
        Ok(self.run.note(&job.record, status) && !cancelled)
    }

    fn pause(&mut self, awaited: Option<&Job>) -> io::Result<bool> {
        self.sink.flush()?;
        let slow = |job: &Job| {
            job.watch.progress().map(|(elapsed, left)| SlowBoard {
                index: job.record.index,
                elapsed,
                left,
            })
        };
        self.run.report(awaited.and_then(slow));
        Ok(!self.run.options.cancel.is_cancelled())
    }
}
