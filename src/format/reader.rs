use std::io::{Cursor, Read};
use std::sync::Arc;

use super::detect::detect;
use super::error::{Fault, InputError};
use super::grid::GridParser;
use super::judge::JudgeParser;
use super::line::LineParser;
use super::lines::Lines;
use super::{BoardFormat, jsonl};
use crate::puzzle::Board;

/// One board of the input, or the reason why it could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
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
}

impl Record {
    /// A record for a board that is in memory already.
    pub fn new(index: u64, board: Board) -> Self {
        Self { index, id: None, line: 0, board: Ok(board) }
    }

    /// Names the board for a message: `board 3`, or `board 3 ("its id")`.
    pub fn label(&self) -> String {
        let id = self.id.as_deref().map(|id| format!(" ({})", super::excerpt(id)));
        format!("board {}{}", self.index, id.unwrap_or_default())
    }
}

/// What a parser gives.
pub(super) struct Parsed {
    pub line: u64,
    pub id: Option<String>,
    pub board: Result<Board, Fault>,
}

impl Parsed {
    pub fn new(line: u64, board: Result<Board, Fault>) -> Self {
        Self { line, id: None, board }
    }
}

enum Parser {
    Judge(JudgeParser),
    Grid(GridParser),
    Line(LineParser),
    Jsonl,
}

/// Reads the boards of one stream, in bounded memory. A bad board is one [`Record`] with an error,
/// and reading goes on at the next.
///
/// ```
/// use pusherboy::format::Reader;
/// let mut reader = Reader::new("levels", &b"..a,...\n..?,...\na..,...\n"[..], None);
/// assert!(reader.next().unwrap().board.is_ok());
/// assert_eq!(reader.next().unwrap().board.unwrap_err().line(), 2);
/// assert!(reader.next().unwrap().board.is_ok());
/// ```
pub struct Reader {
    name: Arc<str>,
    lines: Lines,
    format: Option<BoardFormat>,
    parser: Option<Parser>,
    index: u64,
}

impl Reader {
    /// A reader that calls its stream `name` in errors. Without a `format`, it detects one.
    pub fn new(name: &str, bytes: impl Read + Send + 'static, format: Option<BoardFormat>) -> Self {
        Self {
            name: name.into(),
            lines: Lines::new(Box::new(bytes)),
            format,
            parser: None,
            index: 0,
        }
    }
}

impl Iterator for Reader {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        let Self { lines, format, .. } = self;
        let parser = self.parser.get_or_insert_with(|| {
            lines.may_split = true;
            let found = format.unwrap_or_else(|| detect(lines));
            lines.may_split = found == BoardFormat::Judge;
            match found {
                BoardFormat::Judge => Parser::Judge(JudgeParser::default()),
                BoardFormat::Grid => Parser::Grid(GridParser::default()),
                BoardFormat::Line => Parser::Line(LineParser::new(format.is_some())),
                BoardFormat::Jsonl => Parser::Jsonl,
            }
        });
        let parsed = match parser {
            Parser::Judge(parser) => parser.next(lines),
            Parser::Grid(parser) => parser.next(lines),
            Parser::Line(parser) => parser.next(lines),
            Parser::Jsonl => jsonl::next(lines),
        };
        // A board that ran into a read error may be incomplete, so the error takes its place.
        let failed = lines.take_failure().map(|fault| Parsed::new(fault.line, Err(fault)));
        let Parsed { line, id, board } = failed.or(parsed)?;
        self.index += 1;
        Some(Record {
            index: self.index - 1,
            id,
            line,
            board: board.map_err(|fault| fault.in_file(&self.name)),
        })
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
    Reader::new("<text>", Cursor::new(text.to_owned()), None).map(|record| record.board).collect()
}
