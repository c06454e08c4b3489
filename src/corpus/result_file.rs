//! A file of results that survives its run being killed at any moment.
//!
//! Beside `FILE` are its ledger, `FILE.meta`, and until it is whole, its journal, `FILE.pending`. A
//! retry fills `FILE.retry`, which replaces `FILE` once it is whole.

use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use fs_err::{self as fs, File};
use parking_lot::Mutex;

use super::event::{Event, Reporter};
use super::journal::Journal;
use super::ledger::{self, Checkpoint, Contents, Header, Ledger, Settings};
use super::matched::Matched;
use super::piece::Text;
use super::pipeline::Sink;
use super::remaining::Remaining;
use super::reorder::Reorder;
use super::resume_error::Refusal;
use super::stored::StoredReader;
use crate::files::{sync_folder_of, with_suffix};
use crate::format::{Gauge, Input, ResultFormat};
use crate::search::{Options, Status};

/// The most work that a power cut can cost.
const SYNC_INTERVAL: Duration = Duration::from_secs(2);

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

pub struct ResultFile {
    path: PathBuf,
    /// `FILE`, or in a retry `FILE.retry`.
    target: File,
    ledger: Arc<Mutex<Ledger>>,
    gauge: Arc<Gauge>,
    synced: Instant,
}

impl ResultFile {
    /// `FILE`, `FILE.meta`, `FILE.pending` and `FILE.retry`.
    pub fn own_paths(path: &Path) -> [PathBuf; 4] {
        [
            path.into(),
            ledger::path_of(path),
            with_suffix(path, ".pending"),
            with_suffix(path, ".retry"),
        ]
    }

    /// The file, with what is left to do, and the results that wait. `None` if an invalid board among
    /// its results ends the run.
    pub fn open(
        input: Input,
        format: ResultFormat,
        path: &Path,
        mode: WriteMode,
        options: &Options,
        reporter: &mut Reporter,
    ) -> io::Result<Option<(Self, Remaining, Reorder<Text>)>> {
        let (edge, shard, gauge) = (options.edge, input.shard.to_string(), input.gauge());
        let fingerprint = input.fingerprint().map(|hash| format!("{hash:016x}"));
        let header = Header { version: ledger::VERSION, edge, format, shard, input: fingerprint };
        let (ledger, earlier) = claim(path, &header, mode)?;
        let (ledger, covered) = (Arc::new(Mutex::new(ledger)), earlier.last().boards);
        let (read, ahead) = Default::default();
        let (chunks, checkpoints) = (input.chunks(), earlier.checkpoints.into_iter());
        let (weak, cancel) = (Arc::downgrade(&ledger), options.cancel.clone());
        let input =
            Matched { chunks, checkpoints, ledger: weak, cancel, path: path.into(), read, ahead };
        let mut remaining = Remaining::new(input, covered);

        let [_, _, journal_path, retry_path] = Self::own_paths(path);
        let is_retry = mode == WriteMode::RetryUnknown;
        if is_retry && retry_path.exists() {
            absorb_retry(path, &retry_path, &header)?;
        }
        let target = if is_retry { &retry_path } else { path };
        let mut file = File::options().write(true).create(true).open(target)?;
        let mut done = StoredReader::open(target, format, edge)?;
        if !remaining.catch_up(&mut done, reporter)? {
            return Ok(None);
        }
        done.keep_in(&mut file)?;

        let next = remaining.place;
        let (journal, pending) = Journal::open(&journal_path, |piece| {
            next <= piece.start
                && piece.end() <= covered
                && !(is_retry && piece.tally.of(Status::Unknown) > 0)
        })?;
        sync_folder_of(path)?;
        let reorder = Reorder::new(next, options.thread_count(), Some((journal, &pending)));
        remaining.pending = pending;
        remaining.first_try =
            is_retry.then(|| StoredReader::open(path, format, edge)).transpose()?;

        let settings = Settings::of(options);
        if let Some(other) = earlier.settings.filter(|other| *other != settings) {
            (reporter.observer)(Event::OtherSettings(&other));
        }
        ledger.lock().record_run(settings)?;
        let file = Self { path: path.into(), target: file, ledger, gauge, synced: Instant::now() };
        Ok(Some((file, remaining, reorder)))
    }

    /// Ends a run, which tells whether every board has a result.
    pub fn close(mut self, is_whole: io::Result<bool>) -> io::Result<()> {
        let synced = self.sync(None);
        if !(is_whole? & synced.map(|()| true)?) {
            return Ok(());
        }
        let [path, _, journal_path, retry_path] = Self::own_paths(&self.path);
        if self.target.path() == retry_path {
            drop(self.target);
            fs::rename(&retry_path, &path)?;
        }
        // A retry that is not finished may still need the journal.
        if !retry_path.exists() {
            remove(&journal_path)?;
        }
        sync_folder_of(&path)?;
        let mut ledger = self.ledger.lock();
        let end =
            Checkpoint { total: self.gauge.total(), text: self.gauge.digest(), ..ledger.last };
        ledger.record(end)?;
        ledger.file.sync_data()
    }

    fn sync(&mut self, journal: Option<&Journal>) -> io::Result<()> {
        self.synced = Instant::now();
        self.ledger.lock().file.sync_data()?;
        journal.map(|journal| journal.file.sync_data()).transpose()?;
        self.target.sync_data()
    }
}

impl Sink<Text> for ResultFile {
    fn put(&mut self, text: Text) -> io::Result<()> {
        let written = self.target.file_mut().write_all(&text.0);
        written.map_err(|error| {
            io::Error::new(error.kind(), format!("{}: {error}", self.target.path().display()))
        })
    }

    fn flush(&mut self, journal: Option<&Journal>) -> io::Result<()> {
        if self.synced.elapsed() >= SYNC_INTERVAL { self.sync(journal) } else { Ok(()) }
    }
}

/// Takes the lock on `path`, and either checks that its ledger fits `header` or starts both anew.
fn claim(path: &Path, header: &Header, mode: WriteMode) -> io::Result<(Ledger, Contents)> {
    let is_resumed = matches!(mode, WriteMode::Resume | WriteMode::RetryUnknown);
    let refuse_if =
        |condition, cause: Refusal| if condition { Err(cause.of(path)) } else { Ok(()) };
    let has_results = || path.metadata().is_ok_and(|file| file.len() > 0);
    // Checked before the lock, to leave no ledger beside a stranger's file, and again under it.
    refuse_if(mode == WriteMode::New && path.exists(), Refusal::Exists)?;
    refuse_if(is_resumed && has_results() && !ledger::path_of(path).exists(), Refusal::NoMeta)?;
    let mut ledger = Ledger::lock(path)?;
    refuse_if(mode == WriteMode::New && path.exists(), Refusal::Exists)?;

    if is_resumed && path.exists() {
        let contents = Contents::read(&mut ledger.file)?;
        if let Some(earlier) = &contents.header {
            header.conflict(earlier).map_or(Ok(()), |cause| Err(cause.of(path)))?;
            return ledger.begin(&contents, header).map(|()| (ledger, contents));
        }
        refuse_if(has_results(), Refusal::NoMeta)?;
    }
    // Old results go before the old ledger does, so that they never stand beside a new one.
    ResultFile::own_paths(path)[2..].iter().try_for_each(|own| remove(own))?;
    File::create(path)?.sync_all()?;
    sync_folder_of(path)?;
    ledger.begin(&Contents::default(), header)?;
    ledger.file.sync_data().map(|()| (ledger, Contents::default()))
}

/// Puts the results of a retry that was cut short in place of the older ones, so that the next
/// retry takes up all that are still unknown.
fn absorb_retry(path: &Path, retry_path: &Path, header: &Header) -> io::Result<()> {
    let open = |path| StoredReader::open(path, header.format, header.edge);
    let (mut older, mut newer) = (open(path)?, open(retry_path)?);
    while newer.next_text()?.is_some() {
        older.next_text()?;
    }
    let (mut rest, mut whole) = (File::open(path)?, File::options().write(true).open(retry_path)?);
    newer.keep_in(&mut whole)?;
    if !older.has_ended() {
        rest.seek(SeekFrom::Start(older.bytes))?;
        io::copy(&mut rest, &mut whole)?;
    }
    whole.sync_data()?;
    drop((older, newer, rest, whole));
    fs::rename(retry_path, path)?;
    sync_folder_of(path)
}

fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path)
        .or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
