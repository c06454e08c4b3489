//! Writes a result file so that it survives its run being killed at any moment.
//!
//! Rows are only added to it. A better result for a row that it has goes to the log, and when the run
//! ends, a copy with those results takes the file's place.

use std::collections::BTreeSet;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use fs_err::File;
use serde_json::json;

use super::backlog::Backlog;
use super::checkpoint::{Checkpointer, Digest};
use super::claim::Claim;
use super::contents::{Contents, End, Header, holds_rows};
use super::fingerprint::{FIRST_ROWS, Fingerprint, first_rows};
use super::log::{Log, SharedLog, read_lines};
use super::logged::{Listed, Logged};
use super::review::Review;
use super::rows::Rows;
use super::run::{StoredRun, fetch_from};
use super::settings::RunSettings;
use super::syncer::Syncer;
use super::version1::{ROWS_AT_ONCE, finish_upgrade};
use crate::files::{Replacement, refuse, sync};
use crate::results::AnswerReader;

/// Results that go to the log are gathered for so long, or up to so many bytes, to make few lines.
const LONGEST_GATHERING: Duration = Duration::from_millis(20);
const GATHERED_BYTES: usize = 1 << 18;

pub struct ResultFile {
    path: PathBuf,
    header: Header,
    file: File,
    log: SharedLog,
    syncer: Syncer,
    /// The whole rows in the file.
    rows: u64,
    /// Whether a write has failed, so that the file may end within a row.
    is_broken: bool,
    /// The boards that were reviewed. A new result for one of them may be worse than a stored one, so
    /// it is logged, and the file gets the better of the two.
    reviewed: u64,
    /// Results on their way to the log, and when the first of them came.
    gathered: Option<(Rows, Instant)>,
    logged: Logged,
    /// The places of the boards that are unknown only because a run's time was up.
    cut_off: BTreeSet<u64>,
    /// The rows that the file had, and the bytes that the log had, as the run began.
    earlier_rows: u64,
    earlier_bytes: u64,
    /// Whether earlier runs have logged a better result than one of those rows.
    is_outdated: bool,
}

impl ResultFile {
    /// Starts a file anew.
    pub fn create(claim: Claim, header: Header) -> io::Result<(Self, Checkpointer)> {
        let path = claim.path.clone();
        let log = claim.into_log()?;
        if path.exists() {
            // Empty the file first: its old rows must never stand beside the new log.
            sync(&File::create(&path)?)?;
        }
        log.lock().keep(0)?;
        log.lock().append(&header)?;
        let digest = Digest::new(header.hashing, header.shard);
        let mut file = Self::open(&path, header, &log)?;
        file.log_fingerprint(&Fingerprint::default())?;
        file.write_header()?;
        Ok((file, Checkpointer { digest, log }))
    }

    /// Goes on with a file whose `review` is done. This is where resuming first changes a byte.
    pub fn resume(review: Review) -> io::Result<(Self, Checkpointer, Backlog)> {
        let has_header = review.has_header();
        let Review { path, log, header, run, matcher, found, .. } = review;
        let (covered, is_version_1) = (run.log.covered(), run.log.is_version_1());
        let (log_bytes, logged_fingerprint) = (run.log.bytes, run.log.fingerprint.clone());
        if let Some(offset) = found.truncate_at.or(run.torn.map(|torn| torn.offset)) {
            let file = File::options().write(true).open(&path)?;
            // A row must be gone before the log takes back its board.
            file.set_len(offset).and_then(|()| sync(&file))?;
        }
        drop(run);
        log.lock().keep(log_bytes)?;
        if review.is_headless {
            log.lock().append(&header)?;
        }
        if is_version_1 {
            upgrade(&path, &log, &header)?;
        }
        let digest = matcher.digest;
        let covered = matcher.before_partial.map_or(covered, |before| before.boards);
        let further = Some(digest.own).filter(|own| own.boards > covered);
        for checkpoint in matcher.before_partial.into_iter().chain(further) {
            log.lock().append(&checkpoint)?;
        }

        let mut file = Self::open(&path, header, &log)?;
        (file.rows, file.earlier_rows) = (found.rows, found.rows);
        file.reviewed = digest.own.boards;
        file.cut_off = found.cut_off;
        file.is_outdated = found.is_outdated;
        let fingerprint = Fingerprint::of_file(&path, file.header.format)?;
        if logged_fingerprint.is_none_or(|logged| !logged.includes(&fingerprint)) {
            file.log_fingerprint(&fingerprint)?;
        }
        if !has_header {
            file.write_header()?;
        }
        Ok((file, Checkpointer { digest, log }, found.backlog))
    }

    fn open(path: &Path, header: Header, log: &SharedLog) -> io::Result<Self> {
        let contents = Contents::read(&log.lock().file)?;
        Ok(Self {
            path: path.into(),
            file: File::options().append(true).create(true).open(path)?,
            log: Arc::clone(log),
            syncer: Syncer::new(),
            rows: 0,
            is_broken: false,
            reviewed: 0,
            gathered: None,
            cut_off: BTreeSet::new(),
            earlier_rows: 0,
            earlier_bytes: contents.bytes,
            is_outdated: false,
            logged: Logged::new(contents.name, header.table(), contents.listed, fetch_from(log)),
            header,
        })
    }

    /// Where results may wait for their turn.
    pub fn log(&self) -> SharedLog {
        Arc::clone(&self.log)
    }

    pub fn log_settings(&self, settings: &RunSettings) -> io::Result<()> {
        self.log.lock().append(&json!({ "run": settings })).map(drop)
    }

    /// Takes the next results, in the order of their boards.
    pub fn put(&mut self, rows: &Rows) -> io::Result<()> {
        let span = rows.span();
        if span.start >= self.reviewed && rows.cut_off.is_empty() {
            self.log_gathered()?;
            self.copy_logged(span.start)?;
            assert_eq!(self.rows, span.start, "every earlier board has a result");
            return self.write(&rows.text, span.end);
        }
        let (gathered, _) = self.gathered.get_or_insert_with(|| (Rows::default(), Instant::now()));
        gathered.append(rows);
        if gathered.text.len() >= GATHERED_BYTES { self.log_gathered() } else { Ok(()) }
    }

    /// Called whenever the run waits.
    pub fn flush(&mut self) -> io::Result<()> {
        if self.gathered.as_ref().is_some_and(|(_, since)| since.elapsed() >= LONGEST_GATHERING) {
            self.log_gathered()?;
        }
        self.syncer.begin_if_due(|| Ok([self.log.lock().file.try_clone()?, self.file.try_clone()?]))
    }

    /// Ends a run. If every board has a result, it gives the checkpointer that has seen the `whole` input.
    pub fn close(mut self, whole: Option<Checkpointer>) -> io::Result<()> {
        self.log_gathered()?;
        self.syncer.wait()?;
        // Results that still wait for their turn have been logged since the log was last read.
        let Contents { name, listed, .. } = Contents::read(&self.log.lock().file)?;
        let is_new = |listed: &&Listed| listed.offset >= self.earlier_bytes;
        self.is_outdated |= listed.iter().filter(is_new).any(|it| it.start < self.earlier_rows);
        self.logged = Logged::new(name, self.header.table(), listed, fetch_from(&self.log));
        self.copy_logged(self.reviewed)?;
        sync(&self.file)?;
        let (log, finished) = (self.log(), self.cut_off.is_empty() && !self.is_broken);
        if self.is_outdated && !self.is_broken {
            self.revise()?;
        }

        let mut log = log.lock();
        if let Some(Checkpointer { digest: Digest { all, .. }, .. }) = whole {
            if finished {
                drop_rows(&mut log)?;
            }
            log.append(&End { total: all.boards, text: Some(all.hash), finished, old_text: None })?;
        }
        sync(&log.file)
    }

    fn log_gathered(&mut self) -> io::Result<()> {
        let Some((rows, _)) = self.gathered.take() else { return Ok(()) };
        self.log.lock().append(&rows)?;
        rows.update_cut_off(&mut self.cut_off);
        let end = rows.span().end;
        if end > self.rows {
            self.logged.add(rows)?;
        }
        self.copy_logged(end)
    }

    /// Adds the best logged results to the file, up to the place `end` or the first board without one.
    fn copy_logged(&mut self, end: u64) -> io::Result<()> {
        let (mut text, mut place) = (Vec::new(), self.rows);
        while place < end
            && let Some(answer) = self.logged.take(place)?
        {
            text.extend(answer.text);
            place += 1;
            if text.len() >= GATHERED_BYTES {
                self.write(&std::mem::take(&mut text), place)?;
            }
        }
        self.write(&text, place)
    }

    /// Adds the rows from the end of the file up to the place `end`.
    fn write(&mut self, text: &[u8], end: u64) -> io::Result<()> {
        if self.is_broken || text.is_empty() {
            return Ok(());
        }
        if self.rows < FIRST_ROWS {
            let mut rows = AnswerReader::of_rows("", text, &self.header.table());
            self.log_fingerprint(&Fingerprint::of(&first_rows(&mut rows, self.rows)))?;
        }
        self.write_bytes(text).map(|()| self.rows = end)
    }

    fn write_header(&mut self) -> io::Result<()> {
        self.write_bytes(self.header.table().header().as_bytes())
    }

    fn write_bytes(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.syncer.unsynced += bytes.len();
        let written = self.file.file_mut().write_all(bytes);
        self.is_broken = written.is_err();
        written.map_err(|error| refuse(&self.path, error.kind(), error))
    }

    fn log_fingerprint(&self, fingerprint: &Fingerprint) -> io::Result<()> {
        self.log.lock().append(&fingerprint.line()).map(drop)
    }

    /// Replaces the file with a copy that has the best result for each of its boards.
    fn revise(self) -> io::Result<()> {
        let Self { path, header, log, file, .. } = self;
        drop(file);
        let copy = Replacement::new(&path, |new| {
            let mut new = BufWriter::with_capacity(GATHERED_BYTES, new);
            new.write_all(header.table().header().as_bytes())?;
            let mut run = reread(&path, &log, &header)?;
            while let Some(entry) =
                run.next_entry().filter(|it| it.offset.is_some() || it.read.is_err())
            {
                new.write_all(&entry.read?.text)?;
            }
            new.flush()
        })?;
        let mut log = log.lock();
        log.append(&Fingerprint::of_file(&copy.new, header.format)?.line())?;
        sync(&log.file).and_then(|()| copy.put_in_place())
    }
}

/// Drops the lines that hold rows, once the result file has them all.
///
/// It works in place, since a new log would not have the lock, and Windows cannot rename over one
/// that is open. A kill between the two steps loses some checkpoints, which a review makes good.
fn drop_rows(log: &mut Log) -> io::Result<()> {
    let (mut start, mut kept) = (None, Vec::new());
    log.file.rewind()?;
    read_lines(&Arc::default(), &log.file, |line| {
        if holds_rows(line.text) {
            start.get_or_insert(line.offset);
        } else if start.is_some() {
            kept.extend(line.text);
        }
        Ok(())
    })?;
    start.map_or(Ok(()), |start| log.keep(start).and_then(|()| log.append_lines(&kept)))
}

fn reread(path: &Path, log: &SharedLog, header: &Header) -> io::Result<StoredRun> {
    let contents = Contents::read(&log.lock().file)?;
    StoredRun::of_locked(path, log, contents, header)
}

/// Logs what a run of version 1 has kept outside its two files, and which of its boards were cut off.
fn upgrade(path: &Path, log: &SharedLog, header: &Header) -> io::Result<()> {
    let mut run = reread(path, log, header)?;
    let mut rows = Rows::default();
    while let Some(entry) = run.next_entry() {
        let place = header.shard.place_of(entry.index);
        let is_cut_off = run.log.cut_off.contains(&place);
        if entry.is_from_log || is_cut_off {
            rows.add_copy(place, &entry.read?);
            rows.cut_off.extend(is_cut_off.then_some(place));
        }
        if rows.tally.total() == ROWS_AT_ONCE {
            log.lock().append(&std::mem::take(&mut rows))?;
        }
    }
    if rows.tally.total() > 0 {
        log.lock().append(&rows)?;
    }
    finish_upgrade(&mut log.lock(), &run.side_files)
}
