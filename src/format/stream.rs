//! Reads a list of files as one sequence of boards.

use std::fs::File;
use std::io::{self, Read};
use std::iter::Flatten;
use std::path::PathBuf;
use std::sync::Arc;

use super::board_format::BoardFormat;
use super::chunk::Chunk;
use super::gauge::Gauge;
use super::reader::Reader;
use super::record::Record;
use super::shard::Shard;
use crate::files::is_stdin;

pub struct Chunks {
    pub(super) files: std::vec::IntoIter<PathBuf>,
    pub(super) reader: Option<Reader>,
    pub(super) format: Option<BoardFormat>,
    pub(super) shard: Shard,
    pub(super) gauge: Arc<Gauge>,
    pub(super) index: u64,
}

impl Iterator for Chunks {
    type Item = Chunk;

    fn next(&mut self) -> Option<Chunk> {
        loop {
            if let Some(mut record) = self.reader.as_mut().and_then(Reader::next) {
                record.index = self.index;
                self.index += 1;
                self.gauge.set_boards(self.index);
                if self.shard.contains(record.index) {
                    return Some(vec![record].into());
                }
            } else if let Some(path) = self.files.next() {
                let name =
                    if is_stdin(&path) { "<stdin>".into() } else { path.display().to_string() };
                let source = Source { path, file: None, gauge: Arc::clone(&self.gauge) };
                self.reader = Some(Reader::new(&name, source, self.format));
            } else {
                self.gauge.finish();
                return None;
            }
        }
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
