use std::io::{Cursor, Read};
use std::sync::Arc;

use super::board_format::BoardFormat;
use super::detect::detect;
use super::error::InputError;
use super::grid::GridParser;
use super::jsonl;
use super::judge::JudgeParser;
use super::line::LineParser;
use super::lines::LineReader;
use super::record::{Parsed, Record};
use crate::puzzle::Board;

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
    lines: LineReader<'static>,
    format: Option<BoardFormat>,
    parser: Option<Parser>,
    index: u64,
}

impl Reader {
    /// A reader that calls its stream `name` in errors. Without a `format`, it detects one.
    pub fn new(name: &str, bytes: impl Read + Send + 'static, format: Option<BoardFormat>) -> Self {
        Self {
            name: name.into(),
            lines: LineReader::new(Box::new(bytes)),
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
        let parsed = failed.or(parsed)?;
        self.index += 1;
        Some(parsed.into_record(self.index - 1, &self.name))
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
