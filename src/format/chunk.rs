//! A run of boards on its way to whoever parses them.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::SyncSender;

use super::batch::Batch;
use super::clean::Layout;
use super::jsonl;
use super::raw_lines::Line;
use super::record::{Parsed, Record};

/// One board of the input, which may not be parsed yet.
pub enum Item {
    /// Its text is at this place in that of the chunk, and began on this line of the file.
    Clean(Layout, usize, u64),
    Json(Box<Line>),
    Parsed(Box<Parsed>),
    Record(Box<Record>),
}

impl Item {
    #[inline]
    pub fn into_record(self, index: u64, text: &[u8], file: &Arc<str>) -> Record {
        let parsed = match self {
            Self::Clean(layout, at, line) => Parsed::new(line, Ok(layout.board(&text[at..]))),
            Self::Json(line) => jsonl::parse(*line),
            Self::Parsed(parsed) => *parsed,
            Self::Record(record) => return *record,
        };
        parsed.into_record(index, file)
    }

    /// Roughly the memory that it takes.
    pub fn bytes(&self) -> usize {
        let text = |id: &Option<String>, json: &Option<Box<str>>| {
            256 + id.as_ref().map_or(0, String::len) + json.as_deref().map_or(0, str::len)
        };
        let cells = |board: &crate::puzzle::Board| board.piles().len();
        match self {
            Self::Clean(layout, ..) => size_of::<(u64, Self)>() + layout.bytes(),
            Self::Json(line) => 128 + line.text.len(),
            Self::Parsed(it) => text(&it.id, &it.json) + it.board.as_ref().map_or(0, cells),
            Self::Record(it) => text(&it.id, &it.json) + it.board.as_ref().map_or(0, cells),
        }
    }
}

/// Items of one file, after their indices.
#[derive(Default)]
pub struct Chunk {
    pub(super) items: VecDeque<(u64, Item)>,
    pub(super) text: Vec<u8>,
    /// Takes the text back. Fresh memory for each chunk would cost a page fault for every 30 boards.
    pub(super) recycle: Option<SyncSender<Vec<u8>>>,
    pub(super) file: Arc<str>,
    /// Of all the items that it has had.
    pub bytes: usize,
}

impl Chunk {
    pub fn push(&mut self, record: Record) {
        let (index, item) = (record.index, Item::Record(record.into()));
        self.bytes += item.bytes();
        self.items.push_back((index, item));
    }

    /// Parses the boards. A batch has those of one file, and the first takes the memory of `spare`.
    pub fn into_batches(self, mut spare: Batch) -> Vec<Batch> {
        let (mut batches, own_file) = (Vec::<Batch>::new(), Some(Arc::clone(&self.file)));
        for (index, item) in self.items {
            let file = if let Item::Record(record) = &item { &record.file } else { &own_file };
            if batches.is_empty() {
                spare.reset(file.clone());
                batches.push(std::mem::take(&mut spare));
            } else if matches!(item, Item::Record(_)) && batches[batches.len() - 1].file != *file {
                batches.push(Batch::of_file(file.clone()));
            }
            let batch = batches.last_mut().expect("there is one");
            if let Item::Clean(layout, at, line) = item {
                layout.read(&self.text[at..], &mut batch.boards);
                batch.label(index, line);
            } else {
                batch.push_record(&item.into_record(index, &[], &self.file));
            }
        }
        let _ = self.recycle.map(|recycle| recycle.try_send(self.text));
        batches
    }

    /// Moves the boards of `next` to its end, unless they need another text or name.
    pub fn append(&mut self, next: &mut Self) -> bool {
        let fits = next.text.is_empty() && self.file == next.file;
        if fits {
            self.items.append(&mut next.items);
            self.bytes += next.bytes;
        }
        fits
    }
}

impl FromIterator<Record> for Chunk {
    fn from_iter<T: IntoIterator<Item = Record>>(records: T) -> Self {
        let mut chunk = Self::default();
        records.into_iter().for_each(|record| chunk.push(record));
        chunk
    }
}

impl Iterator for Chunk {
    type Item = Record;

    #[inline]
    fn next(&mut self) -> Option<Record> {
        let (index, item) = self.items.pop_front()?;
        Some(item.into_record(index, &self.text, &self.file))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.items.len(), Some(self.items.len()))
    }
}

impl ExactSizeIterator for Chunk {}
