//! The entry to a run over many boards.

use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use super::event::{Event, Reporter};
use super::journal::Journal;
use super::piece::Text;
use super::pipeline::{Feed, Pipeline, Sink};
use super::reorder::Reorder;
use super::result_file::{ResultFile, WriteMode};
use super::tally::Tally;
use super::work::{Inspecting, Solving, Work};
use crate::format::{Chunk, INSPECTION_HEADER, Input, Record, ResultFormat};
use crate::search::{Count, CountOptions, Options, Outcome};

/// A run over many boards, in which no board holds up another. Records are read ahead on another
/// thread. Results come in input order, and those that have to wait do so in a temporary file.
///
/// If the run is [cancelled](crate::Cancel), it ends with an [`io::ErrorKind::Interrupted`] error,
/// and boards that were cut short get no result.
#[must_use]
pub struct Run<'a> {
    options: Options,
    total_timeout: Option<Duration>,
    unordered: bool,
    reporter: Reporter<'a>,
}

impl<'a> Run<'a> {
    /// A run that goes on past bad records and reports to nobody.
    pub fn new(options: Options) -> Self {
        let (observer, tally) = (Box::new(|_: Event| ()), Tally::default());
        let reporter = Reporter { observer, fail_fast: false, tally, resumed: 0 };
        Self { options, total_timeout: None, unordered: false, reporter }
    }

    /// Ends the run after the result of the first board that cannot be read.
    pub fn fail_fast(mut self, fail_fast: bool) -> Self {
        self.reporter.fail_fast = fail_fast;
        self
    }

    /// Sends events to `observer`, on the calling thread.
    pub fn observe(mut self, observer: impl FnMut(Event) + 'a) -> Self {
        self.reporter.observer = Box::new(observer);
        self
    }

    /// The time for the whole run. At its end, the boards that were begun are unknown, and the later
    /// ones get no result.
    ///
    /// ```
    /// use pusherboy::{Options, corpus::Run, format::Record};
    /// let endless = (0..).map(|index| Record::new(index, "..a".parse().unwrap()));
    /// let run = Run::new(Options::new()).total_timeout(std::time::Duration::from_millis(20));
    /// assert!(run.unordered(true).solve(endless, |_, _| Ok(()))?.is_cut_short());
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn total_timeout(self, timeout: impl Into<Option<Duration>>) -> Self {
        Self { total_timeout: timeout.into(), ..self }
    }

    /// Gives each result as it is found. A result file and the judge format cannot be unordered.
    pub fn unordered(self, unordered: bool) -> Self {
        Self { unordered, ..self }
    }

    /// Solves each board and hands it to `each`, without an outcome if it could not be read.
    pub fn solve(
        self,
        records: impl IntoIterator<Item = Record, IntoIter: Send + 'static>,
        each: impl FnMut(&Record, Option<&Outcome>) -> io::Result<()>,
    ) -> io::Result<Tally> {
        self.drive(singly(records), &Solving::keeping(), &mut Each(each))
    }

    /// Counts the answers of each board and hands the count to `each`, as [`Self::solve`] does.
    ///
    /// The tally is by [`Count::status`].
    pub fn count(
        self,
        records: impl IntoIterator<Item = Record, IntoIter: Send + 'static>,
        wanted: &CountOptions,
        each: impl FnMut(&Record, Option<&Count>) -> io::Result<()>,
    ) -> io::Result<Tally> {
        self.drive(singly(records), wanted, &mut Each(each))
    }

    /// Solves each board and writes its result to `out`, which is flushed whenever the run waits.
    pub fn write(
        self,
        records: impl IntoIterator<Item = Record, IntoIter: Send + 'static>,
        format: ResultFormat,
        out: impl Write,
    ) -> io::Result<Tally> {
        self.write_chunks(singly(records), format, out)
    }

    /// [`Self::write`], but faster: the threads that solve the boards also parse them.
    pub fn write_input(
        self,
        input: Input,
        format: ResultFormat,
        out: impl Write,
    ) -> io::Result<Tally> {
        self.write_chunks(input.chunks(), format, out)
    }

    /// Writes each board's [`Inspection`](crate::Inspection) to `out`, as `jsonl` or `csv`. In the
    /// tally, a board is unsolvable if the analysis refutes it, and otherwise unknown.
    pub fn inspect(
        self,
        input: Input,
        format: ResultFormat,
        mut out: impl Write,
    ) -> io::Result<Tally> {
        let is_csv = format == ResultFormat::Csv;
        out.write_all(if is_csv { INSPECTION_HEADER.as_bytes() } else { b"" })?;
        self.drive(input.chunks(), &Inspecting { is_csv }, &mut Stream(out))
    }

    /// Solves `input` into the file at `path`, with what is needed to resume it in `path.meta`.
    ///
    /// The tally includes the results of earlier runs. A file made from other input, or under
    /// another edge rule, format or shard, is refused with a [`ResumeError`](super::ResumeError);
    /// so is one that another run is writing.
    pub fn write_file(
        mut self,
        mut input: Input,
        format: ResultFormat,
        path: &Path,
        mode: WriteMode,
    ) -> io::Result<Tally> {
        ResultFile::own_paths(path).iter().try_for_each(|own| input.exclude(own))?;
        if self.unordered {
            return Err(refuse("a result file keeps input order, so it cannot be unordered"));
        } else if path.metadata().is_ok_and(|existing| !existing.is_file()) {
            // A device or a pipe has nothing to overwrite or resume.
            return self.write_input(
                input,
                format,
                fs_err::File::options().write(true).open(path)?,
            );
        }
        let (deadline, options, reporter) = (self.deadline(), &self.options, &mut self.reporter);
        let Some((mut file, feed, reorder)) =
            ResultFile::open(input, format, path, mode, options, reporter)?
        else {
            reporter.report(None, 0, 0);
            return Ok(reporter.tally);
        };
        let pipeline =
            Pipeline { options, deadline, reporter, sink: &mut file, reorder: Some(reorder) };
        let is_whole = pipeline.run(feed, &Solving::writing(format, options.edge));
        file.close(is_whole).map(|()| self.reporter.tally)
    }

    fn write_chunks(
        self,
        chunks: impl Iterator<Item = Chunk> + Send + 'static,
        format: ResultFormat,
        mut out: impl Write,
    ) -> io::Result<Tally> {
        if self.unordered && format == ResultFormat::Judge {
            return Err(refuse(
                "unordered results need the jsonl or csv format, which name their boards",
            ));
        }
        out.write_all(format.header().as_bytes())?;
        let work = Solving::writing(format, self.options.edge);
        self.drive(chunks, &work, &mut Stream(out))
    }

    fn drive<W: Work>(
        mut self,
        chunks: impl Iterator<Item = Chunk> + Send + 'static,
        work: &W,
        sink: &mut dyn Sink<W::Output>,
    ) -> io::Result<Tally> {
        let feed = chunks.scan(0, |next, chunk| {
            let start = std::mem::replace(next, *next + chunk.len() as u64);
            Some(Ok(Feed::Boards((start, chunk))))
        });
        let (deadline, options, reporter) = (self.deadline(), &self.options, &mut self.reporter);
        let reorder = (!self.unordered).then(|| Reorder::new(0, options.thread_count(), None));
        Pipeline { options, deadline, reporter, sink, reorder }.run(feed, work)?;
        Ok(self.reporter.tally)
    }

    fn deadline(&self) -> Option<Instant> {
        Instant::now().checked_add(self.total_timeout?)
    }
}

fn singly(
    records: impl IntoIterator<Item = Record, IntoIter: Send + 'static>,
) -> impl Iterator<Item = Chunk> + Send + 'static {
    records.into_iter().map(|record| Chunk::from_iter([record]))
}

fn refuse(why: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, why)
}

/// A caller's function.
struct Each<F>(F);

impl<R, F: FnMut(&Record, Option<&R>) -> io::Result<()>> Sink<Vec<(Record, Option<R>)>>
    for Each<F>
{
    fn put(&mut self, results: Vec<(Record, Option<R>)>) -> io::Result<()> {
        results.iter().try_for_each(|(record, result)| self.0(record, result.as_ref()))
    }
}

struct Stream<W>(W);

impl<W: Write> Sink<Text> for Stream<W> {
    fn put(&mut self, text: Text) -> io::Result<()> {
        self.0.write_all(&text.0)
    }

    fn flush(&mut self, _: Option<&Journal>) -> io::Result<()> {
        self.0.flush()
    }
}
