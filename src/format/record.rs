//! One board of the input, with its place there.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::error::{InputError, LineError};
use super::text::excerpt;
use crate::puzzle::{Board, BoardError};

/// One board of the input, or the reason why it could not be read.
///
/// Two records are equal if their public fields are.
#[derive(Clone, Debug, Eq, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
#[non_exhaustive]
pub struct Record {
    /// The board's place in the whole input, from 0.
    pub index: u64,
    /// Its name, if it had one.
    pub id: Option<String>,
    /// The line of its file on which it begins, from 1; 0 if it came from no file.
    pub line: u64,
    /// The board.
    pub board: Result<Board, InputError>,
    pub(super) file: Option<Arc<str>>,
    /// The board's JSON object, if that has other fields than `id` and `rows`.
    pub(super) json: Option<Box<str>>,
}

impl Record {
    /// A record for a board that is in memory already.
    pub fn new(index: u64, board: Board) -> Self {
        Self { index, id: None, line: 0, board: Ok(board), file: None, json: None }
    }

    /// The name of its file, or `<stdin>`; `None` if it came from no file.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// Names the board for a message: `board 3`, or `board 3 ("its id")`.
    pub fn label(&self) -> String {
        let id = self.id.as_deref().map(|id| format!(" ({})", excerpt(id)));
        format!("board {}{}", self.index, id.unwrap_or_default())
    }
}

impl PartialEq for Record {
    fn eq(&self, other: &Self) -> bool {
        (self.index, &self.id, self.line, &self.board)
            == (other.index, &other.id, other.line, &other.board)
    }
}

/// What a parser gives: a record that does not know its index or its file yet.
pub struct Parsed {
    pub line: u64,
    pub id: Option<String>,
    pub board: Result<Board, LineError>,
    pub json: Option<Box<str>>,
}

impl Parsed {
    pub fn new(line: u64, board: Result<Board, LineError>) -> Self {
        Self { line, id: None, board, json: None }
    }

    pub fn refused(error: LineError) -> Self {
        Self::new(error.line, Err(error))
    }

    #[inline]
    pub fn into_record(self, index: u64, file: &Arc<str>) -> Record {
        let Self { line, id, board, json } = self;
        let board = board.map_err(|error| error.in_file(file));
        Record { index, id, line, board, file: Some(Arc::clone(file)), json }
    }
}

/// A record as serde sees it. An error is a line and a cause.
#[derive(Serialize, Deserialize)]
struct Stored {
    index: u64,
    id: Option<String>,
    file: Option<String>,
    line: u64,
    rows: Vec<String>,
    error: Option<(u64, String)>,
    json: Option<Box<str>>,
}

impl From<Record> for Stored {
    fn from(record: Record) -> Self {
        let error = record.board.as_ref().err();
        Self {
            file: error.map(InputError::file).or(record.file()).map(String::from),
            rows: record.board.iter().flat_map(Board::rows).collect(),
            error: error.map(|error| (error.line(), error.cause().into())),
            index: record.index,
            id: record.id,
            line: record.line,
            json: record.json,
        }
    }
}

impl TryFrom<Stored> for Record {
    type Error = BoardError;

    fn try_from(
        Stored { index, id, file, line, rows, error, json }: Stored,
    ) -> Result<Self, BoardError> {
        let file = file.map(Arc::from);
        let board = match error.zip(file.as_ref()) {
            Some(((line, cause), file)) => Err(LineError { line, cause }.in_file(file)),
            None => Ok(Board::from_rows(&rows)?),
        };
        Ok(Self { index, id, line, board, file, json })
    }
}
