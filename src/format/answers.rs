//! Reading results back, ours or another solver's.

use std::io::{self, Read};
use std::path::Path;

use serde::Deserialize;

use super::csv::{RESULT_HEADER, is_unfinished};
use super::error::{InputError, LineError};
use super::jsonl;
use super::lines::LineReader;
use super::raw_lines::{Line, MAX_LINE};
use super::results::ResultFormat;
use super::text::{excerpt, is_integer, words};
use crate::files::is_stdin;
use crate::puzzle::{Cell, EdgeRule, Solution};
use crate::search::{Outcome, Status};

/// What a result claims about one board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// The line on which it begins, from 1.
    pub line: u64,
    /// The board that it is for, if it says.
    pub index: Option<u64>,
    /// The rule that it was found under, if it says.
    pub edge: Option<EdgeRule>,
    /// Its verdict.
    pub status: Status,
    /// Present exactly when the status is solved. It has not been verified.
    pub solution: Option<Solution>,
    /// The line itself, in the `jsonl` format.
    pub(crate) json: Option<String>,
}

#[derive(Deserialize)]
#[serde(expecting = "a result object")]
struct Object {
    index: Option<u64>,
    edge: Option<EdgeRule>,
    status: Option<Status>,
    row: Option<usize>,
    col: Option<usize>,
    moves: Option<String>,
}

impl Answer {
    /// All that a `jsonl` result of ours says, with its reason or its best game. It is not verified.
    pub fn outcome(&self) -> Option<Outcome> {
        serde_json::from_str(self.json.as_ref()?).ok()
    }

    /// Reads the text of exactly one result.
    pub(crate) fn from_text(format: ResultFormat, text: &str) -> Option<Self> {
        let line =
            |text: &str| Line { text: text.trim_end().into(), is_utf8: true, ..Line::default() };
        match (format, &text.lines().collect::<Vec<_>>()[..]) {
            (ResultFormat::Jsonl, [text]) => Self::from_json(line(text)).ok(),
            (ResultFormat::Csv, _) => Self::from_csv(RESULT_HEADER, &line(text)).ok(),
            (ResultFormat::Judge, [row, col, moves]) => Self::from_words(0, row, col, moves).ok(),
            _ => None,
        }
    }

    fn from_json(line: Line) -> Result<Self, LineError> {
        let answer = Self::from_object(jsonl::from_line(&line)?, &line)?;
        Ok(Self { json: Some(line.text), ..answer })
    }

    fn from_csv(header: &str, row: &Line) -> Result<Self, LineError> {
        let table = [header.trim_end(), row.whole()?].join("\n");
        let object = ::csv::Reader::from_reader(table.as_bytes()).into_deserialize().next();
        let object: Object = object
            .and_then(Result::ok)
            .ok_or_else(|| row.error("the row does not fit the header"))?;
        // An empty field is also the moves of a board with no blocks.
        Self::from_object(Object { moves: Some(object.moves.unwrap_or_default()), ..object }, row)
    }

    fn from_object(object: Object, line: &Line) -> Result<Self, LineError> {
        let Object { index, edge, status, row, col, moves } = object;
        let status = status.unwrap_or(Status::Solved);
        let solution = match (status, row.zip(col).zip(moves)) {
            (Status::Solved, Some(((row, col), moves))) => {
                Some(solution(line.number, Cell::new(row, col), &moves)?)
            }
            (Status::Solved, None) => {
                return Err(line.error("an answer needs \"row\", \"col\" and \"moves\""));
            }
            _ => None,
        };
        Ok(Self { line: line.number, index, edge, status, solution, json: None })
    }

    fn from_words(line: u64, row: &str, col: &str, moves: &str) -> Result<Self, LineError> {
        let (status, solution) = if (row, col) == ("-1", "-1") {
            let status = moves.parse().ok().filter(|&status| status != Status::Solved);
            let cause = || {
                format!(
                    "expected unsolvable, unknown or invalid after -1 -1, found {}",
                    excerpt(moves)
                )
            };
            (status.ok_or_else(|| LineError::new(line, cause()))?, None)
        } else {
            let number = |word: &str| {
                let cause = || format!("expected a start row and column, found {}", excerpt(word));
                word.parse().map_err(|_| LineError::new(line, cause()))
            };
            (Status::Solved, Some(solution(line, Cell::new(number(row)?, number(col)?), moves)?))
        };
        Ok(Self { line, index: None, edge: None, status, solution, json: None })
    }
}

fn solution(line: u64, start: Cell, moves: &str) -> Result<Solution, LineError> {
    Solution::from_letters(start, &moves.to_ascii_uppercase()).ok_or_else(|| {
        let stray = moves.chars().enumerate().find(|(_, c)| !"UDLRudlr".contains(*c));
        let (at, c) = stray.unwrap_or_default();
        LineError::new(line, format_args!("move {} is {c:?}, not U, D, L or R", at + 1))
    })
}

/// Reads results in any format, which it detects.
///
/// ```
/// use pusherboy::format::AnswerReader;
/// let answer = AnswerReader::new("answers", &b"4\n1\nUDU\n"[..]).next().unwrap()?;
/// assert_eq!(answer.solution.unwrap().letters(), "UDU");
/// # Ok::<(), pusherboy::format::InputError>(())
/// ```
pub struct AnswerReader(AnswerParser<'static>);

impl AnswerReader {
    /// A reader that calls its stream `name` in errors.
    pub fn new(name: &str, bytes: impl Read + Send + 'static) -> Self {
        Self(AnswerParser::new(name, bytes))
    }

    /// [`Self::new`] for bytes that are borrowed.
    ///
    /// ```
    /// let text = String::from("4 1 UDU");
    /// assert_eq!(pusherboy::format::AnswerReader::borrowing("text", text.as_bytes()).count(), 1);
    /// ```
    pub fn borrowing<'a, R: Read + Send + 'a>(
        name: &str,
        bytes: R,
    ) -> impl Iterator<Item = Result<Answer, InputError>> + Send + use<'a, R> {
        AnswerParser::<'a>::new(name, bytes)
    }

    /// A reader of a file; `-` is standard input.
    pub fn open(path: &Path) -> io::Result<Self> {
        if is_stdin(path) {
            return Ok(Self::new("<stdin>", io::stdin()));
        }
        Ok(Self::new(&path.display().to_string(), fs_err::File::open(path)?))
    }

    /// An error about a line of this stream.
    pub(crate) fn error(&self, line: u64, cause: impl std::fmt::Display) -> InputError {
        LineError::new(line, cause).in_file(&self.0.lines.name)
    }
}

impl Iterator for AnswerReader {
    type Item = Result<Answer, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next()
    }
}

struct AnswerParser<'a> {
    lines: LineReader<'a>,
    format: Option<ResultFormat>,
    /// Of a CSV file.
    header: String,
}

impl<'a> AnswerParser<'a> {
    fn new(name: &str, bytes: impl Read + Send + 'a) -> Self {
        Self { lines: LineReader::new(name, Box::new(bytes)), format: None, header: String::new() }
    }

    fn read(&mut self) -> Option<Result<Answer, LineError>> {
        let mut line = self.lines.next_filled()?;
        if self.format.is_none()
            && line.text.split(',').any(|name| name.trim_matches('"') == "status")
        {
            (self.format, self.header) = (Some(ResultFormat::Csv), line.text);
            line = self.lines.next_filled()?;
        }
        let guess =
            if line.text.starts_with('{') { ResultFormat::Jsonl } else { ResultFormat::Judge };
        Some(match self.format.get_or_insert(guess) {
            ResultFormat::Jsonl => Answer::from_json(line),
            ResultFormat::Judge => self.read_judge(line),
            ResultFormat::Csv => {
                while is_unfinished(line.text.as_bytes())
                    && line.text.len() < MAX_LINE
                    && let Some(more) = self.lines.raw.next()
                {
                    line.text += &more.text;
                }
                Answer::from_csv(&self.header, &line)
            }
        })
    }

    /// Row, column and moves, on one to three lines. An empty board has no moves.
    fn read_judge(&mut self, first: Line) -> Result<Answer, LineError> {
        let mut found: Vec<String> = words(first.whole()?).take(4).map(String::from).collect();
        while found.len() < 3
            && is_integer(&found[0])
            && let Some(line) = self.lines.next_filled()
        {
            if found.len() == 2 && words(&line.text).next().is_some_and(is_integer) {
                self.lines.unread(line);
                break;
            }
            found.extend(words(line.whole()?).take(4).map(String::from));
        }
        let word = |at: usize| found.get(at).map_or("", String::as_str);
        let answer = Answer::from_words(first.number, word(0), word(1), word(2))?;
        match word(3) {
            "" => Ok(answer),
            extra => Err(first.error(format_args!("the answer is followed by {}", excerpt(extra)))),
        }
    }
}

impl Iterator for AnswerParser<'_> {
    type Item = Result<Answer, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        let answer = self.read();
        let answer = self.lines.take_failure().map(Err).or(answer)?;
        Some(answer.map_err(|error| error.in_file(&self.lines.name)))
    }
}
