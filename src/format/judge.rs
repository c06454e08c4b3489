//! The contest's format: width, height and rows, with any white space between.

use super::error::LineError;
use super::lines::{Line, LineReader};
use super::record::Parsed;
use super::text::{could_be_row, excerpt, is_blank, is_dotted, is_integer, words};
use crate::puzzle::{Board, BoardError, pile_of_letter};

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
    /// After a fault, everything up to the next header belongs to the bad board.
    recovering: bool,
    last_width: usize,
}

impl JudgeParser {
    pub fn next(&mut self, lines: &mut LineReader) -> Option<Parsed> {
        if self.used == self.line.text.len()
            && self.numbers.is_empty()
            && let Some((board, bytes)) = read_clean(lines.buffered())
        {
            (self.recovering, self.last_width) = (false, board.width());
            return Some(Parsed::new(lines.consume(bytes, board.height() as u64 + 2), Ok(board)));
        }
        let parsed = match self.header(lines).transpose()? {
            Ok([width, height]) => Parsed::new(width.line, self.rows(lines, &width, &height)),
            Err(fault) => Parsed::new(fault.line, Err(fault)),
        };
        self.recovering = parsed.board.is_err();
        Some(parsed)
    }

    /// The next word, left in place.
    fn peek(&mut self, lines: &mut LineReader) -> Result<Option<&str>, LineError> {
        if self.used == self.line.text.len() {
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
        let mut title = None;
        loop {
            let recovering = self.recovering;
            let word = self.peek(lines).map(|word| word.map(|word| is_size(word, recovering)));
            let word = word.inspect_err(|_| self.numbers.clear())?;
            let (at_end, numeric) = (word.is_none(), word == Some(true));
            if !at_end && !recovering && title.is_none() && self.is_title() {
                title = Some(self.not_a_header());
                self.used = self.line.text.len();
            } else if numeric {
                let (line, text) = (self.line.number, self.take().into());
                self.numbers.push(Number { line, text });
                if self.numbers.len() == 4 {
                    let line = self.numbers[0].line;
                    self.numbers.drain(..2);
                    return Err(LineError::new(
                        line,
                        "the width and height are not followed by rows",
                    ));
                }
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
                match std::mem::take(&mut self.numbers).try_into() {
                    Ok(header) => return Ok(Some(header)),
                    Err(_) if at_end => return title.map_or(Ok(None), Err),
                    Err(_) if !recovering => {
                        return Err(title.unwrap_or_else(|| self.not_a_header()));
                    }
                    Err(_) => _ = self.take(),
                }
            }
        }
    }

    /// Whether the line just begun is neither a header nor a row left over from the last board.
    fn is_title(&self) -> bool {
        let text = &self.line.text;
        self.used == 0
            && self.numbers.is_empty()
            && !words(text).take(2).all(is_integer)
            && !is_dotted(text)
            && !(could_be_row(text) && text.len() == self.last_width)
    }

    fn not_a_header(&self) -> LineError {
        let found = &self.line.text[self.used..];
        let surplus = self.last_width > 0 && could_be_row(found);
        let hint =
            if surplus { " (has the board above more rows than its height says?)" } else { "" };
        self.line.fault(format_args!(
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
            Board::read_row(self.take(), width, &mut piles).map_err(|error| {
                let swapped =
                    row == 0 && error == BoardError::RowLength { expected: width, found: height };
                let hint =
                    if swapped { " (the width comes first: are the two swapped?)" } else { "" };
                self.line.fault(format_args!("{error}{hint}"))
            })?;
        }
        self.last_width = width;
        Board::new(width, height, piles).map_err(|error| LineError::new(first_line, error))
    }
}

impl Number {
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

/// The fast path: a whole board, one item a line, at the start of `bytes`, and its length.
fn read_clean(bytes: &[u8]) -> Option<(Board, usize)> {
    let (width, rest) = read_side(bytes)?;
    let (height, mut rest) = read_side(rest)?;
    Board::check_size(width, height).ok()?;
    let mut piles = Vec::with_capacity(width * height);
    for _ in 0..height {
        let (row, after) = rest.split_at_checked(width)?;
        piles.extend_from_slice(row);
        rest = after_line_end(after)?;
    }
    piles.iter_mut().for_each(|cell| *cell = pile_of_letter(*cell));
    // Anything that is no cell has become a pile too tall for a board.
    Some((Board::new(width, height, piles).ok()?, bytes.len() - rest.len()))
}

fn read_side(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let digits = bytes.iter().take(3).take_while(|byte| byte.is_ascii_digit()).count();
    let side = bytes[..digits].iter().fold(0, |side, digit| 10 * side + usize::from(digit - b'0'));
    Some((side, after_line_end(&bytes[digits..]).filter(|_| bytes[0] != b'0')?))
}

fn after_line_end(bytes: &[u8]) -> Option<&[u8]> {
    bytes.strip_prefix(b"\n").or_else(|| bytes.strip_prefix(b"\r\n"))
}
