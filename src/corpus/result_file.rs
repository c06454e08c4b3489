//! A run into a file that survives being killed at any moment.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use super::ledger::{self, Checkpoint, Header, Ledger, LedgerReader, Matched, Mismatch};
use super::pipeline::Item;
use super::run::Job;
use super::sink::{Sink, Stream};
use super::stored::StoredReader;
use super::{Run, Tally};
use crate::files::{named_error, with_suffix};
use crate::format::{Input, Record, ResultFormat};
use crate::search::{Outcome, Solver, Status};

/// The most work that a power cut can cost.
const SYNC_INTERVAL: Duration = Duration::from_secs(2);
/// Resuming holds the boards between two checkpoints in memory, so they are kept to this weight.
const CHECKPOINT_WEIGHT: usize = 2 << 20;

/// What to do about a result file that exists already. Each starts one if there is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum WriteMode {
    /// Refuse it.
    #[default]
    New,
    /// Replace it.
    Overwrite,
    /// Keep its results and add the rest.
    Resume,
    /// As `Resume`, and search again for the boards that it has as unknown.
    RetryUnknown,
}

impl Run<'_> {
    /// Solves `input` into the file at `path`, with what is needed to resume it in `path.meta`.
    ///
    /// The tally includes the results of earlier runs. A file made from other input, or under
    /// another edge rule, format or shard, is refused; so is one that another run is writing.
    pub fn write_file(
        mut self,
        mut input: Input,
        format: ResultFormat,
        path: &Path,
        mode: WriteMode,
    ) -> io::Result<Tally> {
        let retry_path = with_suffix(path, ".retry");
        for own in [path, &ledger::path_of(path), &retry_path] {
            input.exclude(own)?;
        }
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            // A device or a pipe has nothing to overwrite or resume.
            let out =
                File::options().write(true).open(path).map_err(|error| named_error(path, error))?;
            return self
                .write(input.records(), format, out)
                .map_err(|error| named_error(path, error));
        }
        let (edge, shard, gauge) = (self.options.edge, input.shard.to_string(), input.gauge());
        let fingerprint = input.fingerprint().map(|hash| format!("{hash:016x}"));
        let header = Header { version: ledger::VERSION, edge, format, shard, input: fingerprint };
        let ledger = claim(path, &retry_path, &header, mode)?;

        // A retry fills a second file, itself resumable, which replaces the first once it is whole.
        let retry = mode == WriteMode::RetryUnknown;
        let target = if retry { &retry_path } else { path };
        let file = File::options().append(true).create(true).open(target);
        let file = file.map_err(|error| named_error(target, error))?;
        let first_try = retry.then(|| StoredReader::open(path, format, edge)).transpose()?;
        let mut jobs =
            jobs(Matched::new(input.records(), path)?, first_try, ledger.last.boards, path);
        let mut sink = FileSink::new(Stream::new(file, format, edge), ledger, target);

        let mut done = StoredReader::open(target, format, edge)?;
        let (next, go_on) = self.catch_up(&mut jobs, &mut done, &mut sink)?;
        if !go_on {
            return Ok(self.tally);
        }
        sink.stream.out.set_len(done.bytes).map_err(|error| named_error(target, error))?;

        let (failed, failure) = mpsc::channel();
        let rest = jobs.map_while(move |job| job.map_err(|error| failed.send(error)).ok());
        let finished = self.drive(next.into_iter().chain(rest), Solver::solve_seated, &mut sink);
        let synced = sink.sync();
        let finished = finished?;
        failure.try_recv().map_or(synced, Err)?;
        if finished {
            sink.ledger.record(Checkpoint { total: gauge.total(), ..sink.written })?;
            sink.ledger.sync()?;
            if retry {
                fs::rename(target, path).map_err(|error| named_error(path, error))?;
            }
        }
        Ok(self.tally)
    }

    /// Passes over the jobs that are `done`. Gives the first that is not, and whether to go on.
    fn catch_up(
        &mut self,
        jobs: &mut impl Iterator<Item = io::Result<Job>>,
        done: &mut StoredReader,
        sink: &mut FileSink,
    ) -> io::Result<(Option<Job>, bool)> {
        // Results past the last checkpoint cannot be matched with their boards, so they are redone.
        while sink.written.boards < sink.ledger.last.boards
            && let Some(job) = jobs.next().transpose()?
        {
            let Some(stored) = done.next(&job.record)? else { return Ok((Some(job), true)) };
            sink.written.add(&job.record);
            self.resumed += 1;
            if !self.note(&job.record, stored.status) {
                self.report(None);
                return Ok((None, false));
            } else if self.options.cancel.is_cancelled() {
                return Err(ErrorKind::Interrupted.into());
            }
        }
        Ok((None, true))
    }
}

/// Takes the lock on `path`, and either checks that its ledger fits `header` or starts both anew.
fn claim(path: &Path, retry_path: &Path, header: &Header, mode: WriteMode) -> io::Result<Ledger> {
    let resuming = matches!(mode, WriteMode::Resume | WriteMode::RetryUnknown);
    let refuse_existing = || match mode == WriteMode::New && path.exists() {
        true => Err(named_error(
            path,
            io::Error::new(ErrorKind::AlreadyExists, "the file exists already"),
        )),
        false => Ok(()),
    };
    let has_results = || fs::metadata(path).is_ok_and(|file| file.len() > 0);
    let no_ledger = || cannot_resume(path, "its .meta file is missing or damaged");
    // Checked before the lock, to leave no ledger beside a stranger's file, and again under it.
    refuse_existing()?;
    if resuming && has_results() && !ledger::path_of(path).exists() {
        return Err(no_ledger());
    }
    let mut ledger = Ledger::lock(path)?;
    refuse_existing()?;

    if resuming && path.exists() {
        match LedgerReader::open(path)? {
            (reader, Some(earlier)) => {
                header.conflict(&earlier).map_or(Ok(()), |why| Err(cannot_resume(path, &why)))?;
                ledger.resume(reader)?;
                return Ok(ledger);
            }
            (_, None) if has_results() => return Err(no_ledger()),
            (_, None) => {}
        }
    }
    // Old results go before the old ledger does, so that they never stand beside a new one.
    if let Err(error) = fs::remove_file(retry_path)
        && error.kind() != ErrorKind::NotFound
    {
        return Err(named_error(retry_path, error));
    }
    File::create(path)
        .and_then(|file| file.sync_all())
        .map_err(|error| named_error(path, error))?;
    ledger.start(header)?;
    ledger.sync()?;
    Ok(ledger)
}

fn cannot_resume(path: &Path, why: &str) -> io::Error {
    named_error(path, io::Error::new(ErrorKind::InvalidData, format!("cannot resume: {why}")))
}

/// Each record, with its result from `first_try` if that was a verdict on one of `covered` boards.
fn jobs<I: Iterator<Item = Record>>(
    records: Matched<I>,
    mut first_try: Option<StoredReader>,
    covered: u64,
    path: &Path,
) -> impl Iterator<Item = io::Result<Job>> + use<I> {
    let path = path.to_owned();
    records.zip(0..).map(move |(record, ordinal)| {
        let mut job = Job::from(
            record.map_err(|Mismatch| cannot_resume(&path, "it was made from other input"))?,
        );
        if let Some(first_try) = first_try.as_mut().filter(|_| ordinal < covered) {
            let stored = first_try.next(&job.record)?;
            job.stored = stored.filter(|stored| stored.status != Status::Unknown).map(Box::new);
        }
        Ok(job)
    })
}

struct FileSink {
    stream: Stream<File>,
    path: PathBuf,
    ledger: Ledger,
    /// Covers every result in the file and in the stream's buffer.
    written: Checkpoint,
    held_weight: usize,
    /// When the oldest result that may not be on the disk yet was written.
    unsynced_since: Option<Instant>,
}

impl FileSink {
    fn new(stream: Stream<File>, ledger: Ledger, path: &Path) -> Self {
        Self {
            stream,
            path: path.into(),
            ledger,
            written: Checkpoint::default(),
            held_weight: 0,
            unsynced_since: None,
        }
    }

    fn sync(&mut self) -> io::Result<()> {
        self.unsynced_since = None;
        self.ledger.sync()?;
        self.stream.out.sync_data().map_err(|error| named_error(&self.path, error))
    }
}

impl Sink<Outcome> for FileSink {
    fn put(&mut self, job: &Job, outcome: Option<&Outcome>) -> io::Result<()> {
        self.written.add(&job.record);
        self.held_weight += job.weight();
        let full = self.stream.hold(job, outcome)?;
        if full || self.held_weight >= CHECKPOINT_WEIGHT { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.held_weight) > 0 {
            self.ledger.record(self.written)?;
            self.stream.flush().map_err(|error| named_error(&self.path, error))?;
            self.unsynced_since.get_or_insert_with(Instant::now);
        }
        if self.unsynced_since.is_some_and(|since| since.elapsed() >= SYNC_INTERVAL) {
            self.sync()
        } else {
            Ok(())
        }
    }
}
