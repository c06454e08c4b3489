//! Reading results back, ours or another solver's.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use super::error::{Fault, InputError};
use super::lines::{Line, Lines};
use super::text::{excerpt, is_integer, words};
use super::{ResultFormat, jsonl};
use crate::files::{is_stdin, named_error};
use crate::puzzle::{Cell, EdgeRule, Solution};
use crate::search::Status;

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
    /// Reads the text of exactly one result.
    pub(crate) fn from_text(format: ResultFormat, text: &str) -> Option<Self> {
        let line =
            |text: &str| Line { text: text.trim_end().into(), is_utf8: true, ..Line::default() };
        match (format, &text.lines().collect::<Vec<_>>()[..]) {
            (ResultFormat::Jsonl, [text]) => Self::from_json(line(text)).ok(),
            (ResultFormat::Judge, [row, col, moves]) => Self::from_words(0, row, col, moves).ok(),
            _ => None,
        }
    }

    fn from_json(line: Line) -> Result<Self, Fault> {
        let Object { index, edge, status, row, col, moves } = jsonl::from_line(&line)?;
        let status = status.unwrap_or(Status::Solved);
        let solution = match (status, row.zip(col).zip(moves)) {
            (Status::Solved, Some(((row, col), moves))) => {
                Some(solution(line.number, Cell::new(row, col), &moves)?)
            }
            (Status::Solved, None) => {
                return Err(line.fault("an answer needs \"row\", \"col\" and \"moves\""));
            }
            _ => None,
        };
        Ok(Self { line: line.number, index, edge, status, solution, json: Some(line.text) })
    }

    fn from_words(line: u64, row: &str, col: &str, moves: &str) -> Result<Self, Fault> {
        let (status, solution) = if (row, col) == ("-1", "-1") {
            let status = moves.parse().ok().filter(|&status| status != Status::Solved);
            let cause = || {
                format!(
                    "expected unsolvable, unknown or invalid after -1 -1, found {}",
                    excerpt(moves)
                )
            };
            (status.ok_or_else(|| Fault::new(line, cause()))?, None)
        } else {
            let number = |word: &str| {
                let cause = || format!("expected a start row and column, found {}", excerpt(word));
                word.parse().map_err(|_| Fault::new(line, cause()))
            };
            (Status::Solved, Some(solution(line, Cell::new(number(row)?, number(col)?), moves)?))
        };
        Ok(Self { line, index: None, edge: None, status, solution, json: None })
    }
}

fn solution(line: u64, start: Cell, moves: &str) -> Result<Solution, Fault> {
    Solution::from_letters(start, &moves.to_ascii_uppercase()).ok_or_else(|| {
        let stray = moves.chars().enumerate().find(|(_, c)| !"UDLRudlr".contains(*c));
        let (at, c) = stray.unwrap_or_default();
        Fault::new(line, format_args!("move {} is {c:?}, not U, D, L or R", at + 1))
    })
}

/// Reads results in either format, which it detects.
///
/// ```
/// use pusherboy::format::AnswerReader;
/// let answer = AnswerReader::new("answers", &b"4\n1\nUDU\n"[..]).next().unwrap()?;
/// assert_eq!(answer.solution.unwrap().letters(), "UDU");
/// # Ok::<(), pusherboy::format::InputError>(())
/// ```
pub struct AnswerReader {
    name: Arc<str>,
    lines: Lines,
    format: Option<ResultFormat>,
}

impl AnswerReader {
    /// A reader that calls its stream `name` in errors.
    pub fn new(name: &str, bytes: impl Read + Send + 'static) -> Self {
        Self { name: name.into(), lines: Lines::new(Box::new(bytes)), format: None }
    }

    /// A reader of a file; `-` is standard input.
    pub fn open(path: &Path) -> io::Result<Self> {
        if is_stdin(path) {
            return Ok(Self::new("<stdin>", io::stdin()));
        }
        let file = File::open(path).map_err(|error| named_error(path, error))?;
        Ok(Self::new(&path.display().to_string(), file))
    }

    /// An error about a line of this stream.
    pub(crate) fn error(&self, line: u64, cause: impl std::fmt::Display) -> InputError {
        Fault::new(line, cause).in_file(&self.name)
    }

    /// Row, column and moves, on one to three lines. An empty board has no moves.
    fn read_judge(&mut self, first: Line) -> Result<Answer, Fault> {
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
            extra => Err(first.fault(format_args!("the answer is followed by {}", excerpt(extra)))),
        }
    }
}

impl Iterator for AnswerReader {
    type Item = Result<Answer, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        let answer = self.lines.next_filled().map(|line| {
            let json = line.text.starts_with('{');
            match self.format.get_or_insert(if json {
                ResultFormat::Jsonl
            } else {
                ResultFormat::Judge
            }) {
                ResultFormat::Jsonl => Answer::from_json(line),
                ResultFormat::Judge => self.read_judge(line),
            }
        });
        let answer = self.lines.take_failure().map(Err).or(answer)?;
        Some(answer.map_err(|fault| fault.in_file(&self.name)))
    }
}
