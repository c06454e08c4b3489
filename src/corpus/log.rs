//! The log of a run: what its results are of, and those that are not in their place yet.
//!
//! It is JSON Lines, and lines are only ever added, so a run that dies can spoil only the last. Beside
//! a result file it is `FILE.meta`. Any other run keeps one in a temporary file, if it needs to.

use std::collections::BTreeSet;
use std::io::{self, BufRead, BufReader, ErrorKind, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

use fs_err::File;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::checkpoint::{Checkpoint, Hashing};
use super::settings::RunSettings;
use super::tally::Tally;
use crate::files::{is_log, log_path, refuse, replace};
use crate::puzzle::EdgeRule;
use crate::results::ResultFormat;

pub const VERSION: u32 = 2;

/// The first line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub version: u32,
    pub edge: EdgeRule,
    pub format: ResultFormat,
    pub shard: String,
    /// The bytes of the input, if it was all in regular files.
    pub size: Option<u64>,
    #[serde(default)]
    pub hashing: Hashing,
    #[serde(default = "solve")]
    pub query: String,
}

/// The only query of version 1.
fn solve() -> String {
    "solve".into()
}

/// The last line of a run that has given every board a result.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct End {
    /// The boards in all shards, and a hash of them.
    pub total: u64,
    pub text: Option<u64>,
    /// Whether `--resume` has nothing left to do.
    #[serde(default)]
    pub finished: bool,
}

/// What is read of any other line.
#[derive(Deserialize)]
struct LogLine {
    boards: Option<u64>,
    hash: Option<u64>,
    run: Option<RunSettings>,
    total: Option<u64>,
    text: Option<u64>,
    // Of a result batch.
    start: Option<u64>,
    tally: Option<Tally>,
    #[serde(default)]
    cut_off: Vec<u64>,
}

/// What the whole lines of a log say.
#[derive(Default)]
pub struct Contents {
    pub header: Option<Header>,
    pub checkpoints: Vec<Checkpoint>,
    pub runs: Vec<RunSettings>,
    pub end: Option<End>,
    /// The places that each result batch has results for, and its offset in the log.
    pub batches: Vec<(Range<u64>, u64)>,
    /// The places of the boards that are unknown only because a run's time was up.
    pub cut_off: BTreeSet<u64>,
    /// Of its whole lines.
    pub bytes: u64,
}

impl Contents {
    /// Of the log beside some `results`. It is empty if they have none.
    pub fn beside(results: &Path) -> io::Result<Self> {
        let path = log_path(results);
        if is_log(&path) { Self::read(&mut File::open(path)?) } else { Ok(Self::default()) }
    }

    pub fn read(file: &mut File) -> io::Result<Self> {
        file.rewind()?;
        let path = file.path().to_owned();
        let mut lines = BufReader::new(file);
        let mut own = Self::default();
        let header: serde_json::Value = own.read_line(&mut lines)?.unwrap_or_default();
        if header["version"].as_u64() > Some(VERSION.into()) {
            return Err(cannot_resume(&path, "it was written by a later release"));
        }
        own.header = serde_json::from_value(header).ok();
        while let (offset, Some(line)) = (own.bytes, own.read_line(&mut lines)?) {
            own.add(line, offset);
        }
        Ok(own)
    }

    /// Replaces the log of `results` with one of these contents, less their result batches, and of
    /// what `more` adds. Gives the new log, locked.
    pub fn write_anew(
        &self,
        results: &Path,
        more: impl FnOnce(&mut Log) -> io::Result<()>,
    ) -> io::Result<File> {
        replace(&log_path(results), |new| {
            let _ = new.try_lock();
            let mut log =
                Log { file: File::from_parts(new.try_clone()?, log_path(results)), end: 0 };
            log.append(&self.header)?;
            self.runs.iter().try_for_each(|run| log.append(&json!({ "run": run })).map(drop))?;
            self.checkpoints.iter().try_for_each(|checkpoint| log.append(checkpoint).map(drop))?;
            more(&mut log)
        })
    }

    /// The boards that the checkpoints cover.
    pub fn covered(&self) -> u64 {
        self.checkpoints.last().map_or(0, |last| last.boards)
    }

    fn add(&mut self, line: LogLine, offset: u64) {
        if let Some(checkpoint) =
            line.boards.zip(line.hash).map(|(boards, hash)| Checkpoint { boards, hash })
            && self.checkpoints.last().copied().unwrap_or_default() != checkpoint
        {
            // One that does not go further takes back the last board, which had been cut short.
            if checkpoint.boards <= self.covered() {
                self.checkpoints.pop();
                self.batches.retain(|(places, _)| places.end < checkpoint.boards);
            }
            self.checkpoints.push(checkpoint);
            self.end = None;
        }
        if let Some((start, tally)) = line.start.zip(line.tally) {
            let places = start..start.saturating_add(tally.total());
            note_cut_off(&mut self.cut_off, places.clone(), &line.cut_off);
            self.batches.push((places, offset));
        }
        self.runs.extend(line.run);
        let finished = self.cut_off.is_empty();
        self.end = line.total.map(|total| End { total, text: line.text, finished }).or(self.end);
    }

    fn read_line<T: DeserializeOwned>(
        &mut self,
        lines: &mut impl BufRead,
    ) -> io::Result<Option<T>> {
        let mut line = Vec::new();
        lines.read_until(b'\n', &mut line)?;
        let value = line.strip_suffix(b"\n").and_then(|json| serde_json::from_slice(json).ok());
        Ok(value.inspect(|_| self.bytes += line.len() as u64))
    }
}

pub fn cannot_resume(path: &Path, cause: impl std::fmt::Display) -> io::Error {
    refuse(path, ErrorKind::InvalidData, format_args!("cannot resume: {cause}"))
}

/// The latest result batch for some `places` says which of them are cut off.
pub fn note_cut_off(all: &mut BTreeSet<u64>, places: Range<u64>, cut_off: &[u64]) {
    while let Some(&place) = all.range(places.clone()).next() {
        all.remove(&place);
    }
    all.extend(cut_off);
}

pub struct Log {
    pub file: File,
    /// The bytes of its whole lines.
    end: u64,
}

impl Log {
    /// Goes on after the `contents` of a file.
    pub fn new(file: File, contents: &Contents) -> io::Result<Self> {
        file.set_len(contents.bytes)?;
        Ok(Self { file, end: contents.bytes })
    }

    pub fn temporary() -> io::Result<Self> {
        let name = format!("a temporary file in {} (TMPDIR)", std::env::temp_dir().display());
        let file = tempfile::tempfile().map_err(|error| {
            io::Error::new(error.kind(), format!("cannot make {name}: {error}"))
        })?;
        Ok(Self { file: File::from_parts(file, name), end: 0 })
    }

    /// Adds a line, and gives its offset.
    pub fn append(&mut self, value: &impl Serialize) -> io::Result<u64> {
        let (mut line, offset) = (serde_json::to_vec(value)?, self.end);
        line.push(b'\n');
        self.file.seek(SeekFrom::Start(offset))?;
        self.file.write_all(&line)?;
        self.end += line.len() as u64;
        Ok(offset)
    }

    pub fn get<T: DeserializeOwned>(&mut self, offset: u64) -> io::Result<T> {
        let mut line = Vec::new();
        self.file.seek(SeekFrom::Start(offset))?;
        BufReader::new(&mut self.file).read_until(b'\n', &mut line)?;
        Ok(serde_json::from_slice(&line)?)
    }
}
