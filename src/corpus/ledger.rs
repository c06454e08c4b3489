//! `FILE.meta`: what `FILE` is the results of.
//!
//! A header line is followed by checkpoints, each with a hash of the boards so far. A checkpoint is
//! written before the results that it covers, and lines are only ever added. So whenever a run
//! dies, its results can be matched with their boards, even if the input is a pipe.

use std::collections::VecDeque;
use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::files::{named_error, with_suffix};
use crate::format::{Record, ResultFormat};
use crate::puzzle::EdgeRule;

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

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    /// The boards of this shard so far.
    pub boards: u64,
    pub hash: u64,
    /// On the last checkpoint of a finished run: the boards in all shards.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub total: Option<u64>,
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

impl Header {
    /// Why a run with this header may not continue one that had `earlier`.
    pub fn conflict(&self, earlier: &Self) -> Option<String> {
        Some(match earlier {
            _ if earlier.edge != self.edge => {
                format!("it was made under the edge rule {}", earlier.edge)
            }
            _ if earlier.format != self.format => format!("it is in the {} format", earlier.format),
            _ if earlier.shard != self.shard => format!("it holds shard {}", earlier.shard),
            _ if self.has_other_input(earlier) => "it was made from other input".into(),
            _ => return None,
        })
    }

    pub fn has_other_input(&self, other: &Self) -> bool {
        self.input.is_some() && other.input.is_some() && self.input != other.input
    }
}

/// Reads a ledger's whole lines.
pub struct LedgerReader {
    lines: BufReader<File>,
    bytes: u64,
}

impl LedgerReader {
    /// The ledger of `results`, and its header unless it has no whole one.
    pub fn open(results: &Path) -> io::Result<(Self, Option<Header>)> {
        #[derive(Deserialize)]
        struct Version {
            version: u32,
        }
        let path = path_of(results);
        let file = File::open(&path).map_err(|error| named_error(&path, error))?;
        let mut reader = Self { lines: BufReader::new(file), bytes: 0 };
        let header: Option<serde_json::Value> = reader.line();
        if let Some(Ok(Version { version })) = header.as_ref().map(Version::deserialize)
            && version > VERSION
        {
            return Err(named_error(&path, io::Error::other("it was written by a later release")));
        }
        Ok((reader, header.and_then(|header| serde_json::from_value(header).ok())))
    }

    fn line<T: DeserializeOwned>(&mut self) -> Option<T> {
        let mut line = Vec::new();
        self.lines.by_ref().take(4096).read_until(b'\n', &mut line).ok()?;
        let value = serde_json::from_slice(line.strip_suffix(b"\n")?).ok()?;
        self.bytes += line.len() as u64;
        Some(value)
    }
}

impl Iterator for LedgerReader {
    type Item = Checkpoint;

    fn next(&mut self) -> Option<Checkpoint> {
        self.line()
    }
}

pub fn path_of(results: &Path) -> PathBuf {
    with_suffix(results, ".meta")
}

/// A ledger that this process alone may write.
pub struct Ledger {
    path: PathBuf,
    file: File,
    /// The last checkpoint in the file.
    pub last: Checkpoint,
}

impl Ledger {
    /// The lock is the operating system's, so it goes when its process dies.
    pub fn lock(results: &Path) -> io::Result<Self> {
        let path = path_of(results);
        let file = File::options().write(true).create(true).truncate(false).open(&path);
        let file = file.map_err(|error| named_error(&path, error))?;
        match file.try_lock() {
            Ok(()) => Ok(Self { path, file, last: Checkpoint::default() }),
            Err(TryLockError::Error(error)) => Err(named_error(&path, error)),
            Err(TryLockError::WouldBlock) => Err(named_error(
                results,
                io::Error::new(ErrorKind::ResourceBusy, "another run is writing it"),
            )),
        }
    }

    pub fn start(&mut self, header: &Header) -> io::Result<()> {
        self.cut_at(0)?;
        self.write(header)
    }

    /// Goes on after the last whole line of `reader`.
    pub fn resume(&mut self, mut reader: LedgerReader) -> io::Result<()> {
        self.last = reader.by_ref().last().unwrap_or_default();
        self.cut_at(reader.bytes)
    }

    /// Adds a checkpoint, unless an earlier run had come further.
    pub fn record(&mut self, checkpoint: Checkpoint) -> io::Result<()> {
        if (checkpoint.boards, checkpoint.total) > (self.last.boards, self.last.total) {
            self.write(&checkpoint)?;
            self.last = checkpoint;
        }
        Ok(())
    }

    pub fn sync(&self) -> io::Result<()> {
        self.file.sync_data().map_err(|error| named_error(&self.path, error))
    }

    fn cut_at(&mut self, bytes: u64) -> io::Result<()> {
        let cut = self.file.set_len(bytes).and_then(|()| self.file.seek(SeekFrom::Start(bytes)));
        cut.map(drop).map_err(|error| named_error(&self.path, error))
    }

    fn write(&mut self, value: &impl Serialize) -> io::Result<()> {
        let line = serde_json::to_string(value)? + "\n";
        self.file.write_all(line.as_bytes()).map_err(|error| named_error(&self.path, error))
    }
}

/// Passes on records only once they are known to be the ones in a ledger, as far as it goes.
pub struct Matched<I> {
    records: I,
    ledger: std::iter::Take<LedgerReader>,
    read: Checkpoint,
    held: VecDeque<Record>,
    finished: bool,
}

impl<I: Iterator<Item = Record>> Matched<I> {
    /// Matches against the checkpoints that the ledger of `results` has now.
    pub fn new(records: I, results: &Path) -> io::Result<Self> {
        let count = LedgerReader::open(results)?.0.count();
        let ledger = LedgerReader::open(results)?.0.take(count);
        Ok(Self {
            records,
            ledger,
            read: Checkpoint::default(),
            held: VecDeque::new(),
            finished: false,
        })
    }
}

/// The input is not the one in the ledger.
pub struct Mismatch;

impl<I: Iterator<Item = Record>> Iterator for Matched<I> {
    type Item = Result<Record, Mismatch>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.held.is_empty() {
            let Some(expected) = self.ledger.next() else {
                return self
                    .records
                    .next()
                    .map(|record| if self.finished { Err(Mismatch) } else { Ok(record) });
            };
            let wanted = expected.boards.saturating_sub(self.read.boards);
            self.held.extend(self.records.by_ref().take(wanted as usize));
            self.held.iter().for_each(|record| self.read.add(record));
            self.finished = expected.total.is_some();
            if (self.read.boards, self.read.hash) != (expected.boards, expected.hash) {
                self.held.clear();
                return Some(Err(Mismatch));
            }
        }
        self.held.pop_front().map(Ok)
    }
}
