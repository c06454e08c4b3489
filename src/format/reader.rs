//! The boards of one stream.

use std::io::Read;

use super::board_format::BoardFormat;
use super::chunk::Item;
use super::detect::detect;
use super::error::InputError;
use super::grid::GridParser;
use super::jsonl::JsonSplitter;
use super::judge::JudgeParser;
use super::line::LineParser;
use super::lines::LineReader;
use super::record::{Parsed, Record};
use crate::puzzle::Board;

enum Parser {
    Judge(JudgeParser),
    Grid(GridParser),
    Line(LineParser),
    Jsonl(JsonSplitter),
}

/// Cuts a stream into boards, and parses only what it must to find where they end.
pub(super) struct Splitter<'a> {
    pub lines: LineReader<'a>,
    format: Option<BoardFormat>,
    parser: Option<Parser>,
}

impl<'a> Splitter<'a> {
    pub fn new(name: &str, bytes: impl Read + Send + 'a, format: Option<BoardFormat>) -> Self {
        Self { lines: LineReader::new(name, Box::new(bytes)), format, parser: None }
    }

    /// Gives `each` up to `most` boards that are clean and have been read already. Their text is
    /// added to `text`.
    #[inline]
    pub fn take_clean(&mut self, text: &mut Vec<u8>, most: usize, mut each: impl FnMut(Item)) {
        if let Some(Parser::Judge(parser)) = &mut self.parser {
            parser.take_clean(&mut self.lines, (text, most), |layout, at, line| {
                each(Item::Clean(layout, at, line))
            });
        }
    }

    /// The next board. It may wait for input.
    pub fn next(&mut self) -> Option<Item> {
        let Self { lines, format, .. } = self;
        let parser = self.parser.get_or_insert_with(|| {
            lines.raw.may_split = true;
            let (found, sheet) = detect(lines, *format);
            lines.raw.may_split = found == BoardFormat::Judge;
            match found {
                BoardFormat::Judge => Parser::Judge(JudgeParser::default()),
                BoardFormat::Grid => Parser::Grid(GridParser::new(sheet)),
                BoardFormat::Line => Parser::Line(LineParser::new(format.is_some())),
                BoardFormat::Jsonl => Parser::Jsonl(JsonSplitter::default()),
            }
        });
        let parsed = |parsed| Item::Parsed(Box::new(parsed));
        let refused = |error| parsed(Parsed::refused(error));
        let item = match parser {
            Parser::Judge(parser) => parser.next(lines).map(parsed),
            Parser::Grid(parser) => parser.next(lines).map(parsed),
            Parser::Line(parser) => parser.next(lines).map(parsed),
            Parser::Jsonl(splitter) => {
                splitter.next(lines).map(|text| text.map(Box::new).map_or_else(refused, Item::Json))
            }
        };
        // A board that ran into a read error may be incomplete, so the error takes its place.
        lines.take_failure().map(refused).or(item)
    }

    fn record(&mut self, index: u64, text: &mut Vec<u8>) -> Option<Record> {
        text.clear();
        let mut clean = None;
        self.take_clean(text, 1, |item| clean = Some(item));
        let item = clean.or_else(|| self.next())?;
        Some(item.into_record(index, text, &self.lines.name))
    }
}

/// Reads the boards of one stream, in bounded memory. A bad board is one [`Record`] with an error,
/// and reading goes on at the next. For warnings, read through an [`Input`](super::Input).
///
/// ```
/// use pusherboy::format::Reader;
/// let mut reader = Reader::new("levels", &b"..a,...\n..?,...\na..,...\n"[..], None);
/// assert!(reader.next().unwrap().board.is_ok());
/// assert_eq!(reader.next().unwrap().board.unwrap_err().line(), 2);
/// assert!(reader.next().unwrap().board.is_ok());
/// ```
pub struct Reader(Box<dyn Iterator<Item = Record> + Send>);

impl Reader {
    /// A reader that calls its stream `name` in errors. Without a `format`, it detects one.
    pub fn new(name: &str, bytes: impl Read + Send + 'static, format: Option<BoardFormat>) -> Self {
        Self(Box::new(Self::borrowing(name, bytes, format)))
    }

    /// [`Self::new`] for bytes that are borrowed.
    ///
    /// ```
    /// let text = String::from("3 1 ..a  3 1 a..");
    /// assert_eq!(pusherboy::format::Reader::borrowing("text", text.as_bytes(), None).count(), 2);
    /// ```
    pub fn borrowing<'a, R: Read + Send + 'a>(
        name: &str,
        bytes: R,
        format: Option<BoardFormat>,
    ) -> impl Iterator<Item = Record> + Send + use<'a, R> {
        let (mut splitter, mut text) = (Splitter::<'a>::new(name, bytes, format), Vec::new());
        (0..).map_while(move |index| splitter.record(index, &mut text))
    }
}

impl Iterator for Reader {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        self.0.next()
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
    Reader::borrowing("<text>", text.as_bytes(), None).map(|record| record.board).collect()
}
