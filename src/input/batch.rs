//! Many records in flat lists, so that adding one allocates nothing.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::error::InputError;
use super::record::Record;
use super::shard::Shard;
use crate::puzzle::{Board, BoardRef, Boards};

/// Some records of one file.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Batch {
    pub file: Option<Arc<str>>,
    /// One for each record. A board that could not be read stands here as one without blocks.
    pub boards: Boards,
    labels: Vec<Label>,
    /// The ids and the JSON objects, end to end.
    text: String,
    errors: Vec<InputError>,
}

/// All of a record but its board. The ranges are in the batch's text, and `error` in its errors.
#[derive(Clone, Serialize, Deserialize)]
struct Label {
    index: u64,
    line: u64,
    id: Option<Range<u32>>,
    json: Option<Range<u32>>,
    error: Option<u32>,
}

/// One record of a batch. See [`Record`].
#[derive(Clone, Copy)]
pub struct RecordRef<'a> {
    pub index: u64,
    pub id: Option<&'a str>,
    pub line: u64,
    pub board: Result<BoardRef<'a>, &'a InputError>,
    pub file: Option<&'a Arc<str>>,
    pub json: Option<&'a str>,
}

impl Batch {
    pub fn of_record(record: &Record) -> Self {
        let mut batch = Self { file: record.file.clone(), ..Self::default() };
        batch.push_record(record);
        batch
    }

    /// Boards from no file, numbered from 0.
    pub fn of_boards<'a>(boards: impl IntoIterator<Item = &'a Board>) -> Self {
        let mut batch = Self::default();
        (0..).zip(boards).for_each(|(index, board)| batch.push_board(index, 0, board));
        batch
    }

    /// Makes it an empty batch of `file`, and keeps its memory.
    pub fn reset(&mut self, file: Option<Arc<str>>) {
        self.file = file;
        self.boards.clear();
        self.labels.clear();
        self.text.clear();
        self.errors.clear();
    }

    pub fn len(&self) -> usize {
        self.labels.len()
    }

    #[inline(always)]
    pub fn get(&self, at: usize) -> RecordRef<'_> {
        let Label { index, line, ref id, ref json, error } = self.labels[at];
        let text = |range: &Range<u32>| &self.text[range.start as usize..range.end as usize];
        let board =
            error.map_or_else(|| Ok(self.boards.get(at)), |at| Err(&self.errors[at as usize]));
        let (id, json) = (id.as_ref().map(text), json.as_ref().map(text));
        RecordRef { index, id, line, board, file: self.file.as_ref(), json }
    }

    pub fn iter(&self) -> impl Iterator<Item = RecordRef<'_>> + Clone {
        (0..self.len()).map(|at| self.get(at))
    }

    /// Makes a record of the board that has just been added to [`Self::boards`].
    #[inline]
    pub fn label(&mut self, index: u64, line: u64) {
        self.labels.push(Label { index, line, id: None, json: None, error: None });
    }

    /// Gives the last record its id and its JSON object.
    #[inline]
    pub fn name(&mut self, id: Option<&str>, json: Option<&str>) {
        let mut add = |text: &str| {
            self.text.push_str(text);
            (self.text.len() - text.len()) as u32..self.text.len() as u32
        };
        let label = self.labels.last_mut().expect("there is a record to name");
        (label.id, label.json) = (id.map(&mut add), json.map(&mut add));
    }

    /// Adds what a parser has read from the batch's file, on some `line`. It has no index yet.
    pub fn add(&mut self, line: u64, board: Result<Board, InputError>) {
        match board {
            Ok(board) => self.push_board(0, line, &board),
            Err(error) => {
                let file = self.file.clone().unwrap_or_default();
                self.push_error(0, line, error.in_file(&file));
            }
        }
    }

    fn push_board(&mut self, index: u64, line: u64, board: &Board) {
        self.boards.push(board);
        self.label(index, line);
    }

    fn push_error(&mut self, index: u64, line: u64, error: InputError) {
        self.boards.finish_board(1, 1, 0);
        let at = Some(self.errors.len() as u32);
        self.labels.push(Label { index, line, id: None, json: None, error: at });
        self.errors.push(error);
    }

    pub fn push(&mut self, record: RecordRef) {
        match record.board {
            Ok(board) => {
                self.boards.push_ref(board);
                self.label(record.index, record.line);
            }
            Err(error) => self.push_error(record.index, record.line, error.clone()),
        }
        self.name(record.id, record.json);
    }

    pub fn push_record(&mut self, record: &Record) {
        match &record.board {
            Ok(board) => self.push_board(record.index, record.line, board),
            Err(error) => self.push_error(record.index, record.line, error.clone()),
        }
        self.name(record.id.as_deref(), record.json.as_deref());
    }

    pub fn number_from(&mut self, first: u64) {
        (first..).zip(&mut self.labels).for_each(|(index, label)| label.index = index);
    }

    /// Only the records of `shard`.
    pub fn of_shard(self, shard: Shard) -> Self {
        let places = (0..self.len()).filter(|&at| shard.contains(self.labels[at].index));
        if shard == Shard::WHOLE { self } else { self.select(places) }
    }

    /// A batch of some of its records.
    pub fn select(&self, places: impl IntoIterator<Item = usize>) -> Self {
        let mut selected = Self { file: self.file.clone(), ..Self::default() };
        places.into_iter().for_each(|at| selected.push(self.get(at)));
        selected
    }
}

impl RecordRef<'_> {
    pub fn to_record(self) -> Record {
        let Self { index, id, line, board, file, json } = self;
        let board = board.map(BoardRef::to_board).map_err(InputError::clone);
        Record {
            index,
            id: id.map(Into::into),
            line,
            board,
            file: file.cloned(),
            json: json.map(Into::into),
        }
    }
}
