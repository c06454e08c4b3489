//! Reads boards on the caller's thread, one record at a time.

use std::io::Read;

use super::batch::Batch;
use super::board_format::BoardFormat;
use super::cutter::Chunks;
use super::error::InputError;
use super::numbering::Numbering;
use super::record::Record;
use super::shard::Shard;
use super::unpack::{Bytes, WindowLimit};
use crate::puzzle::Board;

/// Reads boards in bounded memory. A bad board is one [`Record`] with an error, and reading goes on
/// at the next. For files and warnings, begin with an [`Input`](super::Input).
///
/// ```
/// use pusherboy::format::Reader;
/// let mut reader = Reader::new("levels", &b"..a,...\n..?,...\na..,...\n"[..], None);
/// assert!(reader.next().unwrap().board.is_ok());
/// assert_eq!(reader.next().unwrap().board.unwrap_err().line(), 2);
/// assert!(reader.next().unwrap().board.is_ok());
/// ```
pub struct Reader<'a> {
    chunks: Chunks<'a>,
    numbering: Numbering,
    shard: Shard,
    batch: Batch,
    /// The records of the batch that have been passed.
    passed: usize,
}

impl<'a> Reader<'a> {
    /// A reader that calls its stream `name` in errors. Without a `format`, it detects one.
    pub fn new(name: &str, bytes: impl Read + Send + 'a, format: Option<BoardFormat>) -> Self {
        let file = (name.into(), Ok(Box::new(bytes) as Bytes));
        let chunks = Chunks::new([file].into_iter(), format, WindowLimit::Fixed);
        Self::of_chunks(chunks, Numbering::default(), Shard::WHOLE)
    }

    pub(super) fn of_chunks(chunks: Chunks<'a>, numbering: Numbering, shard: Shard) -> Self {
        Self { chunks, numbering, shard, batch: Batch::default(), passed: 0 }
    }

    /// The boards that are left, a chunk at a time.
    pub(crate) fn batches(mut self) -> impl Iterator<Item = Batch> {
        std::iter::from_fn(move || self.next_batch())
    }

    pub(crate) fn next_batch(&mut self) -> Option<Batch> {
        let mut batch = Batch::default();
        let notes = self.chunks.next()?.parse(&mut batch);
        self.numbering.number(&mut batch, notes);
        Some(batch.of_shard(self.shard))
    }
}

impl Iterator for Reader<'_> {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        while self.passed == self.batch.len() {
            (self.batch, self.passed) = (self.next_batch()?, 0);
        }
        self.passed += 1;
        Some(self.batch.get(self.passed - 1).to_record())
    }
}

/// Reads every board of a text in any format, or gives the first error.
///
/// ```
/// let boards = pusherboy::parse("3 1 ..a  4 1 a..a")?;
/// assert_eq!(boards[1].blocks(), 2);
/// assert_eq!(pusherboy::parse("3 1\n..").unwrap_err().line(), 2);
/// # Ok::<(), pusherboy::format::InputError>(())
/// ```
pub fn parse(text: &str) -> Result<Vec<Board>, InputError> {
    Reader::new("<text>", text.as_bytes(), None).map(|record| record.board).collect()
}
