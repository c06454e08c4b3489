use std::fs::File;
use std::io::{self, ErrorKind, Seek};
use std::marker::PhantomData;

use csv::ByteRecord;

use crate::format::Record;
use crate::puzzle::Board;

/// Named boards, kept in a temporary file so that any number can be read again and again.
#[derive(Debug)]
pub struct Corpus {
    pub(super) name: String,
    file: File,
    boards: u64,
    /// Readers share the file's position, so it must not be read from two threads.
    not_sync: PhantomData<std::cell::Cell<()>>,
}

/// A board of a corpus.
pub(super) struct Entry {
    pub label: Label,
    pub board: Board,
}

#[derive(Clone)]
pub(super) struct Label {
    /// Its place in the corpus.
    pub place: u64,
    /// Its place in the input, which also counts what could not be read.
    pub index: u64,
    pub id: Option<String>,
}

impl Corpus {
    /// Takes the records that have a board.
    pub fn new(name: &str, records: impl IntoIterator<Item = Record>) -> io::Result<Self> {
        let (file, mut boards) = (tempfile::tempfile()?, 0);
        let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(&file);
        for Record { index, id, board, .. } in records {
            let Ok(board) = board else { continue };
            let fields: [&[u8]; 3] = [&[board.width() as u8], board.piles(), &index.to_le_bytes()];
            writer.write_record(fields.into_iter().chain(id.as_deref().map(str::as_bytes)))?;
            boards += 1;
        }
        writer.flush()?;
        drop(writer);
        Ok(Self { name: name.into(), file, boards, not_sync: PhantomData })
    }

    /// The number of boards.
    pub fn boards(&self) -> u64 {
        self.boards
    }

    /// Reads from the start. That ends any earlier reading.
    pub(super) fn entries(&self) -> io::Result<impl Iterator<Item = io::Result<Entry>>> {
        (&self.file).rewind()?;
        let mut reader =
            csv::ReaderBuilder::new().flexible(true).has_headers(false).from_reader(&self.file);
        let mut fields = ByteRecord::new();
        Ok((0..self.boards).map(move |place| {
            reader.read_byte_record(&mut fields)?;
            entry(place, &fields).ok_or(ErrorKind::InvalidData.into())
        }))
    }
}

fn entry(place: u64, fields: &ByteRecord) -> Option<Entry> {
    let index = u64::from_le_bytes(fields.get(2)?.try_into().ok()?);
    let (width, piles) = (usize::from(*fields.get(0)?.first()?), fields.get(1)?);
    let id = fields.get(3).map(|id| String::from_utf8_lossy(id).into());
    let board = Board::new(width, piles.len().checked_div(width)?, piles.into()).ok()?;
    Some(Entry { label: Label { place, index, id }, board })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gives_back_every_board_with_its_index_and_id() {
        // The bytes of these indices, widths and piles include separators, quotes and line ends.
        let records = crate::testing::boards(60, 46, 60).zip(0..).map(|((board, _), index)| {
            let id = [None, Some(""), Some("a,\"b\"\r\n")][index as usize % 3].map(String::from);
            let mut record = Record::new(index, board);
            record.id = id;
            record
        });
        let records: Vec<_> = records.collect();
        let corpus = Corpus::new("", records.clone()).unwrap();
        for _ in 0..2 {
            let entries = corpus.entries().unwrap().map(Result::unwrap);
            let read = entries.map(|Entry { label, board }| (label.index, label.id, Ok(board)));
            assert!(read.eq(records.iter().cloned().map(|it| (it.index, it.id, it.board))));
        }
    }
}
