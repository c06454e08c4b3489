//! Reads a list of files as one sequence of boards.

use std::fs::File;
use std::io::{self, Read};
use std::iter::Flatten;
use std::path::PathBuf;
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3Default;

use super::board_format::BoardFormat;
use super::chunk::Chunk;
use super::error::WarningHandler;
use super::gauge::Gauge;
use super::reader::Splitter;
use super::record::Record;
use super::shard::Shard;
use crate::files::is_stdin;

/// Small boards of so many bytes are about a millisecond's work.
const CHUNK_BYTES: usize = 1 << 16;
/// With so much text at hand, another board is sure to follow, and the chunk waits for it.
const MORE_TO_COME: usize = 1 << 10;

#[derive(Default)]
pub struct Chunks {
    pub(super) files: std::vec::IntoIter<PathBuf>,
    pub(super) format: Option<BoardFormat>,
    pub(super) shard: Option<Shard>,
    pub(super) gauge: Arc<Gauge>,
    pub(super) on_warning: WarningHandler,
    pub(super) splitter: Option<Splitter<'static>>,
    pub(super) index: u64,
    pub(super) hasher: Box<Xxh3Default>,
}

impl Chunks {
    fn open_next(&mut self) -> Option<Splitter<'static>> {
        let path = self.files.next()?;
        let name = if is_stdin(&path) { "<stdin>".into() } else { path.display().to_string() };
        let source = Source { path, file: None, gauge: Arc::clone(&self.gauge) };
        let mut splitter = Splitter::new(&name, source, self.format);
        splitter.lines.on_warning = self.on_warning.clone();
        splitter.lines.raw.hasher = self.hasher.clone();
        Some(splitter)
    }
}

impl Iterator for Chunks {
    type Item = Chunk;

    /// Never waits for input while it holds a board, so that one that is typed is answered at once.
    fn next(&mut self) -> Option<Chunk> {
        let (mut chunk, mut text) = (Chunk::default(), Vec::with_capacity(CHUNK_BYTES));
        while chunk.items.is_empty() {
            let Some(mut splitter) = self.splitter.take().or_else(|| self.open_next()) else {
                self.gauge.finish(self.hasher.digest());
                return None;
            };
            chunk.file = Arc::from(&*splitter.lines.name);
            loop {
                let length = text.len();
                let clean = (chunk.bytes < CHUNK_BYTES).then(|| splitter.next_clean(&mut text));
                let item = match clean {
                    Some(Some(item)) => Some(item),
                    Some(None) if chunk.items.is_empty() => splitter.next(),
                    Some(None) if splitter.lines.buffered().len() >= MORE_TO_COME => {
                        splitter.next()
                    }
                    _ => break self.splitter = Some(splitter),
                };
                let Some(item) = item else { break self.hasher = splitter.lines.raw.hasher };
                if self.shard.is_none_or(|shard| shard.contains(self.index)) {
                    chunk.bytes += item.bytes();
                    chunk.items.push_back((self.index, item));
                } else {
                    text.truncate(length);
                }
                self.index += 1;
            }
            self.gauge.set_boards(self.index);
        }
        text.shrink_to_fit();
        Some(Chunk { text: text.into(), ..chunk })
    }
}

/// Opens its file at the first read, so that a failure to open is a read error like any other.
struct Source {
    path: PathBuf,
    file: Option<File>,
    gauge: Arc<Gauge>,
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = match &mut self.file {
            Some(file) => file.read(buffer)?,
            None if is_stdin(&self.path) => io::stdin().read(buffer)?,
            None => self.file.insert(File::open(&self.path)?).read(buffer)?,
        };
        self.gauge.add_bytes(count);
        Ok(count)
    }
}

/// The records of an [`Input`](super::Input).
pub struct Records(pub(super) Flatten<Chunks>);

impl Iterator for Records {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        self.0.next()
    }
}
