//! Reading results, ours or another solver's, in any format.

use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use super::answer::{Answer, read_field, read_json};
use super::lines::{Lines, MAX_RESULT};
use super::row::{Column, Row};
use super::table::{ResultFormat, Table, write_judge};
use crate::files::is_stdin;
use crate::input::text::{excerpt, is_blank, is_integer, words};
use crate::input::{Decoded, InputError, as_text};
use crate::search::{DEFAULT_MEMORY, Status};

/// Reads results in any format, which it detects.
///
/// ```
/// use pusherboy::format::AnswerReader;
/// let answer = AnswerReader::new("answers", &b"4\n1\nUDU\n"[..]).next().unwrap()?;
/// assert_eq!(answer.solution.unwrap().letters(), "UDU");
/// # Ok::<(), pusherboy::format::InputError>(())
/// ```
#[derive(Default)]
pub struct AnswerReader<'a> {
    name: Arc<str>,
    pub(crate) lines: Lines<'a>,
    pub(crate) format: Option<ResultFormat>,
    /// Of CSV: its first line, what that names, and a buffer for the fields of a row.
    pub(crate) header: String,
    columns: Vec<Option<Column>>,
    csv: Option<Box<csv_core::Reader>>,
    fields: Vec<u8>,
}

impl<'a> AnswerReader<'a> {
    /// A reader that calls its stream `name` in errors.
    pub fn new(name: &str, bytes: impl Read + Send + 'a) -> Self {
        match Decoded::new(Box::new(bytes), DEFAULT_MEMORY) {
            Ok(text) => Self::of_text(name, text),
            Err(error) => {
                Self { name: name.into(), lines: Lines::failed(error), ..Self::default() }
            }
        }
    }

    /// A reader of a file; `-` is standard input.
    pub fn open(path: &Path) -> io::Result<Self> {
        if is_stdin(path) {
            return Ok(Self::new("<stdin>", io::stdin()));
        }
        Ok(Self::new(&path.display().to_string(), fs_err::File::open(path)?))
    }

    /// A reader of text as we write it, in which the places of results are those in the file.
    pub(crate) fn of_text(name: &str, text: impl Read + Send + 'a) -> Self {
        Self { name: name.into(), lines: Lines::new(text), ..Self::default() }
    }

    /// Makes it refuse what a contest's judge would: comments, and moves in lower case.
    pub(crate) fn strict(mut self) -> Self {
        self.lines.is_strict = true;
        self
    }

    /// Whether the rows of `table` can be added to those that have been read.
    pub(crate) fn has_layout(&self, table: &Table) -> bool {
        self.format == Some(table.format)
            && self.header.trim_matches(is_blank) == table.header().trim_end()
    }

    /// An error about a line of this stream.
    pub(crate) fn error(&self, line: u64, cause: impl std::fmt::Display) -> InputError {
        InputError::new(line, cause).in_file(&self.name)
    }

    /// Tells the format from the first line.
    fn detect(&mut self) -> ResultFormat {
        let names = |separator| {
            let names = self
                .lines
                .last
                .split(separator)
                .map(|it| it.trim_matches(|c| is_blank(c) || c == '"'));
            names.map(|name| Column::named(&name.to_ascii_lowercase())).collect::<Vec<_>>()
        };
        let has_status = |separator: &char| names(*separator).contains(&Some(Column::Status));
        if self.lines.last.trim_start().starts_with('{') {
            return ResultFormat::Jsonl;
        }
        let Some(separator) = [',', ';', '\t'].into_iter().find(has_status) else {
            return ResultFormat::Judge;
        };
        self.columns = names(separator);
        self.header = self.lines.last.clone();
        self.csv = Some(csv_core::ReaderBuilder::new().delimiter(separator as u8).build().into());
        ResultFormat::Csv
    }

    /// Row, column and moves, on one to three lines. A board with no blocks has no moves.
    fn read_judge(&mut self) -> Result<Row<'static>, String> {
        let (mut row, mut found, mut has_no_start) = (Row::default(), 0, true);
        let first_line = self.lines.number;
        loop {
            for word in words(&self.lines.last) {
                match found {
                    0 | 1 if !is_integer(word) => {
                        return Err(format!(
                            "expected a start row and column, found {}",
                            excerpt(word)
                        ));
                    }
                    0 | 1 if word == "-1" && has_no_start => {}
                    0 | 1 => {
                        has_no_start = false;
                        read_field(&mut row, [Column::Row, Column::Col][found], word)?;
                    }
                    2 if has_no_start => row.status = word.parse().ok(),
                    2 if self.lines.is_strict && word.contains(char::is_lowercase) => {
                        return Err(format!(
                            "expected moves in upper case, found {}",
                            excerpt(word)
                        ));
                    }
                    2 => read_field(&mut row, Column::Moves, word)?,
                    _ => return Err(format!("the answer is followed by {}", excerpt(word))),
                }
                found += 1;
            }
            if found == 3 {
                break;
            } else if !self.lines.read_filled() {
                self.lines.is_torn |= self.lines.number <= first_line + 2;
                break;
            } else if found == 2 && words(&self.lines.last).next().is_some_and(is_integer) {
                self.lines.is_unread = true;
                break;
            }
        }
        match row.status {
            None | Some(Status::Solved) if has_no_start => {
                Err("expected unsolvable, unknown or invalid after -1 -1".into())
            }
            _ => Ok(row),
        }
    }

    /// A row of CSV, whose `text` so far is the last line. Quotes may hold line breaks.
    fn read_csv(&mut self, text: &mut Vec<u8>) -> Result<Row<'static>, String> {
        let quotes = |text: &[u8]| text.iter().filter(|&&byte| byte == b'"').count();
        let mut is_open = quotes(text) % 2 == 1;
        while is_open && text.len() < MAX_RESULT && self.lines.read() {
            is_open ^= quotes(self.lines.last.as_bytes()) % 2 == 1;
            text.extend(self.lines.last.as_bytes());
        }
        self.lines.is_torn |= is_open;
        text.extend((!text.ends_with(b"\n")).then_some(b'\n'));
        let csv = self.csv.as_mut().expect("it has a header");
        let mut ends = vec![0; self.columns.len()];
        self.fields.resize(text.len(), 0);
        let (result, _, _, count) = csv.read_record(text, &mut self.fields, &mut ends);
        if result != csv_core::ReadRecordResult::Record || count != ends.len() {
            csv.reset();
            return Err("the row does not fit the header".into());
        }
        let fields = as_text(&mut self.fields[..ends[count - 1]]);
        let mut row = Row::default();
        let mut start = 0;
        for (column, end) in self.columns.iter().zip(ends) {
            let field = &fields[std::mem::replace(&mut start, end)..end];
            column.map_or(Ok(()), |column| read_field(&mut row, column, field))?;
        }
        Ok(row)
    }

    fn read(&mut self) -> Option<Result<Answer, InputError>> {
        self.lines.read_filled().then_some(())?;
        let Some(format) = self.format else {
            self.format = Some(self.detect());
            self.lines.is_unread = self.format != Some(ResultFormat::Csv);
            return self.read();
        };
        let line = self.lines.number;
        let start = self.lines.end - self.lines.last.len() as u64;
        let mut text = Vec::new();
        let row = match format {
            ResultFormat::Judge => self.read_judge().inspect(|row| write_judge(row, &mut text)),
            ResultFormat::Jsonl => {
                text = [self.lines.last.trim_matches(is_blank), "\n"].concat().into();
                read_json(self.lines.last.trim_matches(is_blank))
            }
            ResultFormat::Csv => {
                text = self.lines.last.clone().into();
                self.read_csv(&mut text)
            }
        };
        let end =
            self.lines.end - if self.lines.is_unread { self.lines.last.len() as u64 } else { 0 };
        let answer = row.and_then(|row| Answer::of(row, line)).map_err(|it| self.error(line, it));
        Some(answer.map(|answer| Answer { text, bytes: start..end, ..answer }))
    }
}

impl Iterator for AnswerReader<'_> {
    type Item = Result<Answer, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        let answer = self.read();
        // A result that ran into a failure may be cut short, so the failure takes its place.
        let failure = self.lines.failure.take().map(|error| format!("cannot read: {error}"));
        failure.map(|cause| Err(self.error(self.lines.number.max(1), cause))).or(answer)
    }
}
