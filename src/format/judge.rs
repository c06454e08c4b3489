//! The contest's format: width, height and rows, with any white space between.

use super::clean::Layout;
use super::error::LineError;
use super::lines::LineReader;
use super::raw_lines::Line;
use super::record::Parsed;
use super::text::{could_be_row, excerpt, is_blank, is_dotted, is_integer, join_spaced};
use super::text::{is_mixed_case, labelled_size, might_be_row, words};
use crate::puzzle::{Board, BoardError};

/// A number where a width or a height could stand.
struct Number {
    line: u64,
    text: String,
}

#[derive(Default)]
pub struct JudgeParser {
    /// The line being taken apart, and how many of its bytes are used.
    line: Line,
    used: usize,
    numbers: Vec<Number>,
    /// After an error, everything up to the next header belongs to the bad board.
    recovering: bool,
    last_width: usize,
    boards: u64,
    /// The number of boards, if the file begins with it.
    count: Option<Number>,
}

impl JudgeParser {
    /// Takes up to `most` boards that are clean and have been read already, and adds them to `text`.
    /// Tells `each` of a board's layout, its place in the text and its line.
    #[inline]
    pub fn take_clean(
        &mut self,
        lines: &mut LineReader,
        (text, most): (&mut Vec<u8>, usize),
        mut each: impl FnMut(Layout, usize, u64),
    ) {
        if self.used < self.line.text.len() || !self.numbers.is_empty() {
            return;
        }
        let first_line = lines.raw.consume(0, 0);
        let (bytes, mut length, mut line) = (lines.buffered(), 0, first_line);
        for _ in 0..most {
            let Some(layout) = Layout::of(&bytes[length..]) else { break };
            each(layout, text.len() + length, line);
            (length, line) = (length + layout.bytes(), line + u64::from(layout.height) + 2);
            (self.recovering, self.last_width, self.boards) =
                (false, layout.width.into(), self.boards + 1);
        }
        if length > 0 {
            text.extend(&bytes[..length]);
            lines.consume(length, line - first_line, self.last_width);
        }
    }

    pub fn next(&mut self, lines: &mut LineReader) -> Option<Parsed> {
        let parsed = match self.header(lines) {
            Ok(Some([width, height])) => Parsed::new(width.line, self.rows(lines, &width, &height)),
            Err(error) => Parsed::refused(error),
            Ok(None) => {
                let Number { line, text } =
                    self.count.take_if(|it| it.text.parse() != Ok(self.boards))?;
                let (count, boards) = (excerpt(&text), self.boards);
                let cause =
                    format!("{count} is read as the number of boards, but there are {boards}");
                lines.warn(line, cause);
                return None;
            }
        };
        (self.recovering, self.boards) = (parsed.board.is_err(), self.boards + 1);
        Some(parsed)
    }

    /// The next word, left in place.
    fn peek(&mut self, lines: &mut LineReader) -> Result<Option<&str>, LineError> {
        if self.used == self.line.text.len() || self.line.text[self.used..].starts_with('#') {
            self.used = self.line.text.len();
            let Some(line) = lines.next_filled() else { return Ok(None) };
            line.whole()?;
            (self.line, self.used) = (line, 0);
        }
        Ok(words(&self.line.text[self.used..]).next())
    }

    fn take(&mut self) -> &str {
        let rest = &self.line.text[self.used..];
        let (word, after) = rest.split_once(is_blank).unwrap_or((rest, ""));
        self.used = self.line.text.len() - after.trim_start_matches(is_blank).len();
        word
    }

    /// The two numbers just before the next row.
    fn header(&mut self, lines: &mut LineReader) -> Result<Option<[Number; 2]>, LineError> {
        // The error if no board follows a title, and the size if the title ends with one.
        let (mut title, mut labelled) = (None, None);
        loop {
            let recovering = self.recovering;
            let word = self.peek(lines).map(|word| word.map(|word| is_size(word, recovering)));
            let Some(is_number) = word.inspect_err(|_| self.numbers.clear())? else {
                // Contests often end their input with zeros.
                let is_end = self.numbers.iter().all(|number| number.text == "0");
                let first = self.numbers.drain(..).next().filter(|_| !is_end && !recovering);
                return first.map(|first| first.without_rows()).or(title).map_or(Ok(None), Err);
            };
            let may_be_count =
                self.boards == 0 && self.count.is_none() && self.numbers.len() % 2 == 1;
            let size = labelled_size(&self.line.text).map(|(_, size)| size.map(String::from));
            if (self.numbers.is_empty() || may_be_count && self.numbers.len() == 1)
                && (!recovering || size.is_some())
                && self.is_title()
            {
                self.count = self.numbers.pop().or(self.count.take());
                labelled =
                    size.map(|size| size.map(|text| Number { line: self.line.number, text }));
                title = title.or(Some(self.not_a_header()));
                if might_be_row(&self.line.text) {
                    lines.warn_of_skipping(&self.line, "a title");
                }
                self.used = self.line.text.len();
            } else if is_number {
                let (line, text) = (self.line.number, self.take().into());
                self.numbers.push(Number { line, text });
                if self.numbers.len() == 4 {
                    let first = self.numbers.drain(..2).next();
                    first
                        .filter(|_| !recovering)
                        .map_or(Ok(()), |first| Err(first.without_rows()))?;
                }
            } else if recovering
                && words(&self.line.text[self.used..]).next().is_some_and(is_integer)
            {
                self.numbers.clear();
                self.take();
            } else if may_be_count && self.numbers.len() == 3 {
                self.count = Some(self.numbers.remove(0));
            } else {
                if self.numbers.len() % 2 == 1 {
                    let Number { line, text } = self.numbers.remove(0);
                    let cause =
                        "stands alone, but a board begins with two numbers: width and height";
                    if !recovering {
                        return Err(LineError::new(
                            line,
                            format_args!("{} {cause}", excerpt(&text)),
                        ));
                    }
                }
                match std::mem::take(&mut self.numbers).try_into().ok().or(labelled.take()) {
                    Some(header) => return Ok(Some(header)),
                    None if !recovering => return Err(title.unwrap_or_else(|| self.not_a_header())),
                    None => _ = self.take(),
                }
            }
        }
    }

    /// Whether the line just begun has no header, and nothing that is clearly a row.
    fn is_title(&self) -> bool {
        let text = &self.line.text;
        let has_row =
            words(text).any(|word| word.starts_with('.') || word.contains("..") && is_dotted(word));
        let is_header =
            words(text).take_while(|word| !word.starts_with('#')).take(2).all(is_integer);
        let is_board =
            has_row && text.contains(|c: char| c.is_ascii_digit()) && !is_mixed_case(text);
        let is_row = is_dotted(text) || (could_be_row(text) && text.len() == self.last_width);
        self.used == 0 && !(is_header || is_board || is_row)
    }

    fn not_a_header(&self) -> LineError {
        let found = &self.line.text[self.used..];
        let surplus = self.last_width > 0 && could_be_row(found);
        let hint =
            if surplus { " (has the board above more rows than its height says?)" } else { "" };
        self.line.error(format_args!(
            "expected a board's width and height, found {}{hint}",
            excerpt(found)
        ))
    }

    fn rows(
        &mut self,
        lines: &mut LineReader,
        width: &Number,
        height: &Number,
    ) -> Result<Board, LineError> {
        let (first_line, width, height) =
            (width.line, width.side("width")?, height.side("height")?);
        let mut piles = Vec::with_capacity(width * height);
        for row in 0..height {
            let last_line = self.line.number;
            if self.peek(lines)?.is_none_or(|word| is_size(word, true)) {
                return Err(LineError::new(
                    last_line,
                    format_args!("the board ends after {row} of its {height} rows"),
                ));
            }
            let line = self.line.text.split('#').next().filter(|_| self.used == 0 && width > 1);
            let spaced = line.and_then(join_spaced).inspect(|_| self.used = self.line.text.len());
            Board::read_row(spaced.as_deref().unwrap_or_else(|| self.take()), width, &mut piles)
                .map_err(|error| {
                    let swapped = row == 0
                        && error == BoardError::RowLength { expected: width, found: height };
                    let hint =
                        if swapped { " (the width comes first: are the two swapped?)" } else { "" };
                    self.line.error(format_args!("{error}{hint}"))
                })?;
        }
        self.last_width = width;
        Board::new(width, height, piles).map_err(|error| LineError::new(first_line, error))
    }
}

impl Number {
    fn without_rows(&self) -> LineError {
        LineError::new(
            self.line,
            "expected a width, a height and then rows, which have '.' and letters for cells, not digits",
        )
    }

    fn side(&self, name: &str) -> Result<usize, LineError> {
        let side = self.text.parse().ok().filter(|side| (1..=Board::MAX_SIDE).contains(side));
        side.ok_or_else(|| {
            LineError::new(
                self.line,
                format_args!("the {name} must be from 1 to 128, not {}", excerpt(&self.text)),
            )
        })
    }
}

/// Among rows, a word such as `010` is a row written in digits, not the next header.
fn is_size(word: &str, among_rows: bool) -> bool {
    is_integer(word) && !(among_rows && word.len() > 1 && word.starts_with('0'))
}
