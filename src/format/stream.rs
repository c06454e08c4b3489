//! Reads a list of files as one sequence of boards.

use std::fs::File;
use std::io::{self, Read};
use std::iter::Flatten;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use xxhash_rust::xxh3::Xxh3Default;

use super::board_format::BoardFormat;
use super::chunk::{Chunk, Item};
use super::error::WarningHandler;
use super::gauge::Gauge;
use super::reader::Splitter;
use super::record::Record;
use super::shard::Shard;
use crate::files::is_stdin;

/// Small boards of so many bytes are enough to fill the lanes.
const CHUNK_BYTES: usize = 1 << 18;
/// The texts of finished chunks that are kept to be used again.
const SPARE_TEXTS: usize = 16;
/// With so much text at hand, another board is sure to follow, and the chunk waits for it.
const MORE_TO_COME: usize = 1 << 10;

type Channel<T> = (SyncSender<T>, Receiver<T>);

#[derive(Default)]
pub struct Chunks {
    pub(super) files: std::vec::IntoIter<PathBuf>,
    pub(super) format: Option<BoardFormat>,
    pub(super) shard: Option<Shard>,
    pub(super) gauge: Arc<Gauge>,
    pub(super) on_warning: WarningHandler,
    pub(super) splitter: Option<Splitter<'static>>,
    pub(super) index: u64,
    pub(super) texts: Option<Channel<Vec<u8>>>,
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
        let (mut chunk, mut text) = (Chunk::default(), Vec::new());
        let (recycle, recycled) = self.texts.get_or_insert_with(|| sync_channel(SPARE_TEXTS));
        if let Ok(spare) = recycled.try_recv() {
            text = spare;
            text.clear();
        }
        let recycle = Some(recycle.clone());
        while chunk.items.is_empty() {
            let Some(mut splitter) = self.splitter.take().or_else(|| self.open_next()) else {
                self.gauge.finish(self.hasher.digest());
                return None;
            };
            chunk.file = Arc::from(&*splitter.lines.name);
            let (shard, index) = (self.shard, &mut self.index);
            let mut add = |chunk: &mut Chunk, item: Item| {
                // The text of a clean board stays in the chunk, even if it is another shard's.
                chunk.bytes += item.bytes();
                if shard.is_none_or(|shard| shard.contains(*index)) {
                    chunk.items.push_back((*index, item));
                }
                *index += 1;
            };
            loop {
                splitter.take_clean(&mut text, usize::MAX, |item| add(&mut chunk, item));
                if chunk.items.is_empty() {
                    chunk.bytes = 0;
                    text.clear();
                } else if chunk.bytes >= CHUNK_BYTES
                    || splitter.lines.buffered().len() < MORE_TO_COME
                {
                    break self.splitter = Some(splitter);
                }
                let Some(item) = splitter.next() else {
                    break self.hasher = splitter.lines.raw.hasher;
                };
                add(&mut chunk, item);
            }
            self.gauge.set_boards(self.index);
        }
        text.shrink_to(2 * text.len());
        Some(Chunk { text, recycle, ..chunk })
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
