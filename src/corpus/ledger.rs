//! `FILE.meta`: what `FILE` is the results of.
//!
//! A header line is followed by checkpoints, each with a hash of the boards so far. A checkpoint is
//! written before the results that it covers, and lines are only ever added. So whenever a run
//! dies, its results can be matched with their boards, even if the input is a pipe.

use std::fmt;
use std::fs::TryLockError;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use fs_err::File;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::resume_error::Refusal;
use crate::files::with_suffix;
use crate::format::{Record, ResultFormat};
use crate::puzzle::EdgeRule;
use crate::search::{Options, Strategy};

pub const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub version: u32,
    pub edge: EdgeRule,
    pub format: ResultFormat,
    pub shard: String,
    /// A hash of the input's bytes, if it was all in regular files.
    pub input: Option<String>,
}

impl Header {
    /// Why a run with this header may not continue one that had `earlier`.
    pub fn conflict(&self, earlier: &Self) -> Option<Refusal> {
        Some(match earlier {
            _ if earlier.edge != self.edge => Refusal::OtherEdge(earlier.edge),
            _ if earlier.format != self.format => Refusal::OtherFormat(earlier.format),
            _ if earlier.shard != self.shard => Refusal::OtherShard(earlier.shard.clone()),
            _ if earlier.input.as_ref().zip(self.input.as_ref()).is_some_and(|(a, b)| a != b) => {
                Refusal::OtherInput
            }
            _ => return None,
        })
    }
}

/// The release, strategy and limits of a run that wrote to a result file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    release: String,
    strategy: Strategy,
    timeout: Option<f64>,
    max_nodes: Option<u64>,
    memory_mib: usize,
    deterministic: bool,
}

impl Settings {
    pub(super) fn of(options: &Options) -> Self {
        Self {
            release: env!("CARGO_PKG_VERSION").into(),
            strategy: options.strategy,
            timeout: options.timeout.map(|timeout| timeout.as_micros() as f64 / 1e6),
            max_nodes: options.max_nodes,
            memory_mib: options.memory >> 20,
            deterministic: options.deterministic,
        }
    }
}

/// As a command line would give them.
impl fmt::Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "pusher {} --strategy {} --memory {}",
            self.release, self.strategy, self.memory_mib
        )?;
        self.timeout.map_or(Ok(()), |seconds| write!(f, " --timeout {seconds}"))?;
        self.max_nodes.map_or(Ok(()), |nodes| write!(f, " --max-nodes {nodes}"))?;
        f.write_str(if self.deterministic { " --deterministic" } else { "" })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    /// The boards of this shard so far.
    pub boards: u64,
    pub hash: u64,
    /// Once a run has finished: the boards in all shards, and a hash of all the input's text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub total: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<u64>,
}

impl Checkpoint {
    /// Takes in one more record. Its spelling does not count, so a recompressed input still
    /// matches.
    pub fn add(&mut self, record: &Record) {
        let (width, piles) =
            record.board.as_ref().map_or((0, &[][..]), |board| (board.width(), board.piles()));
        self.hash = xxh3_64_with_seed(piles, self.hash ^ width as u64);
        if let Some(id) = &record.id {
            self.hash = xxh3_64_with_seed(id.as_bytes(), self.hash);
        }
        self.boards += 1;
    }
}

/// A run notes its settings on a copy of the last checkpoint, which every release can read.
#[derive(Serialize, Deserialize)]
struct Entry {
    #[serde(flatten)]
    checkpoint: Checkpoint,
    #[serde(skip_serializing_if = "Option::is_none")]
    run: Option<Settings>,
}

/// The whole lines of a ledger.
#[derive(Default)]
pub struct Contents {
    pub header: Option<Header>,
    pub checkpoints: Vec<Checkpoint>,
    /// Of the last run that noted any.
    pub settings: Option<Settings>,
    bytes: u64,
}

impl Contents {
    pub fn read(file: &mut File) -> io::Result<Self> {
        let (path, mut lines, mut contents) =
            (file.path().to_owned(), BufReader::new(file), Self::default());
        let header: serde_json::Value = contents.line(&mut lines)?.unwrap_or_default();
        if header["version"].as_u64() > Some(VERSION.into()) {
            return Err(Refusal::LaterRelease.of(&path));
        }
        contents.header = serde_json::from_value(header).ok();
        while let Some(Entry { checkpoint, run }) = contents.line(&mut lines)? {
            contents.checkpoints.push(checkpoint);
            contents.settings = run.or(contents.settings);
        }
        Ok(contents)
    }

    pub fn last(&self) -> Checkpoint {
        self.checkpoints.last().copied().unwrap_or_default()
    }

    fn line<T: DeserializeOwned>(&mut self, lines: &mut impl BufRead) -> io::Result<Option<T>> {
        let mut line = Vec::new();
        lines.take(4096).read_until(b'\n', &mut line)?;
        let value = line.strip_suffix(b"\n").and_then(|json| serde_json::from_slice(json).ok());
        Ok(value.inspect(|_| self.bytes += line.len() as u64))
    }
}

pub fn path_of(results: &Path) -> PathBuf {
    with_suffix(results, ".meta")
}

/// A ledger that this process alone may write. On Windows, only the same handle may read it.
pub struct Ledger {
    pub file: File,
    /// The last checkpoint in the file.
    pub last: Checkpoint,
}

impl Ledger {
    /// The lock is the operating system's, so it goes when its process dies.
    pub fn lock(results: &Path) -> io::Result<Self> {
        let file = File::options().read(true).write(true).create(true).open(path_of(results))?;
        match file.file().try_lock() {
            Ok(()) => Ok(Self { file, last: Checkpoint::default() }),
            Err(TryLockError::WouldBlock) => Err(Refusal::Busy.of(results)),
            Err(TryLockError::Error(error)) => Err(io::Error::new(
                error.kind(),
                format!("cannot lock {}: {error}", file.path().display()),
            )),
        }
    }

    /// Goes on after the last whole line of its `contents`; without a header there, starts anew.
    pub fn begin(&mut self, contents: &Contents, header: &Header) -> io::Result<()> {
        self.file.set_len(contents.bytes)?;
        self.file.seek(SeekFrom::Start(contents.bytes))?;
        self.last = contents.last();
        if contents.header.is_none() { self.write(header) } else { Ok(()) }
    }

    pub fn record_run(&mut self, settings: Settings) -> io::Result<()> {
        self.write(&Entry { checkpoint: self.last, run: Some(settings) })
    }

    /// Adds a checkpoint, unless an earlier run had come further.
    pub fn record(&mut self, new: Checkpoint) -> io::Result<()> {
        let progress = |it: Checkpoint| (it.boards, it.total, it.text.is_some());
        if progress(new) > progress(self.last) {
            self.write(&new)?;
            self.last = new;
        }
        Ok(())
    }

    fn write(&mut self, value: &impl Serialize) -> io::Result<()> {
        self.file.write_all((serde_json::to_string(value)? + "\n").as_bytes())
    }
}
