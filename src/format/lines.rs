//! Numbered lines in bounded memory. It never waits for a byte past the end of the line it returns.

use std::collections::VecDeque;
use std::io::{self, ErrorKind};

use super::decode::{Bytes, decode};
use super::error::LineError;
use super::text::is_blank;

/// Far more than the largest board needs, even on one line with every comma escaped.
const MAX_LINE: usize = 1 << 20;
/// How much of an overlong line is skipped in search of its end.
const MAX_SKIP: usize = 256 << 20;

#[derive(Clone, Debug, Default)]
pub struct Line {
    pub number: u64,
    /// Without white space at either end. Only the start of an overlong line.
    pub text: String,
    pub overlong: bool,
    /// If not, the bytes were read as Latin-1.
    pub is_utf8: bool,
}

impl Line {
    pub fn is_blank(&self) -> bool {
        self.text.is_empty() && !self.overlong
    }

    pub fn fault(&self, cause: impl std::fmt::Display) -> LineError {
        LineError::new(self.number, cause)
    }

    /// The text, unless the line is overlong.
    pub fn whole(&self) -> Result<&str, LineError> {
        if self.overlong {
            Err(self.fault("the line is longer than 1 MiB"))
        } else {
            Ok(&self.text)
        }
    }
}

pub type Lines = LineReader<'static>;

pub struct LineReader<'a> {
    bytes: Bytes<'a>,
    decoded: bool,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    at_end: bool,
    failure: Option<LineError>,
    /// Of the line that begins at `start`.
    number: u64,
    after_carriage_return: bool,
    in_overlong_line: bool,
    in_split_line: bool,
    /// Whether an overlong line that begins with a digit is given in pieces, cut at white space.
    /// A whole judge-format corpus may stand on one line.
    pub may_split: bool,
    unread: VecDeque<Line>,
}

impl<'a> LineReader<'a> {
    pub fn new(bytes: Bytes<'a>) -> Self {
        Self {
            bytes,
            decoded: false,
            buffer: vec![0; 1 << 16],
            start: 0,
            end: 0,
            at_end: false,
            failure: None,
            number: 1,
            after_carriage_return: false,
            in_overlong_line: false,
            in_split_line: false,
            may_split: false,
            unread: VecDeque::new(),
        }
    }

    /// The next line that is not a comment.
    pub fn next(&mut self) -> Option<Line> {
        self.unread
            .pop_front()
            .or_else(|| std::iter::from_fn(|| self.read()).find(|line| !line.text.starts_with('#')))
    }

    /// The next line that is neither a comment nor blank.
    pub fn next_filled(&mut self) -> Option<Line> {
        std::iter::from_fn(|| self.next()).find(|line| !line.is_blank())
    }

    /// Makes `line` the next one again.
    pub fn unread(&mut self, line: Line) {
        self.unread.push_front(line);
    }

    /// The error that ended the input early, once every line before it has been taken.
    pub fn take_failure(&mut self) -> Option<LineError> {
        self.failure.take_if(|_| self.unread.is_empty())
    }

    /// Bytes that have been read already, from the start of the next line. For fast paths.
    pub fn buffered(&mut self) -> &[u8] {
        if !self.unread.is_empty() || self.in_overlong_line || self.in_split_line {
            return &[];
        }
        self.skip_line_feed();
        &self.buffer[self.start..self.end]
    }

    /// Skips `bytes` of [`Self::buffered`], which make exactly `lines` lines. Returns the number of
    /// the first.
    pub fn consume(&mut self, bytes: usize, lines: u64) -> u64 {
        self.start += bytes;
        self.number += lines;
        self.number - lines
    }

    fn read(&mut self) -> Option<Line> {
        let (mut searched, mut skipped) = (0, 0);
        loop {
            self.skip_line_feed();
            let bytes = &self.buffer[self.start..self.end];
            if let Some(found) = memchr::memchr2(b'\n', b'\r', &bytes[searched..]) {
                self.after_carriage_return = bytes[searched + found] == b'\r';
                let line = self.take(searched + found);
                self.consume(1, 1);
                self.in_split_line = false;
                if !std::mem::take(&mut self.in_overlong_line) {
                    return Some(line);
                }
                searched = 0;
                continue;
            }
            searched = bytes.len();
            if self.in_overlong_line {
                skipped += std::mem::take(&mut searched);
                self.start = self.end;
                if skipped > MAX_SKIP {
                    self.fail(
                        "the line has no end in 256 MiB, so the rest of the file is not read",
                    );
                }
            } else if searched >= MAX_LINE {
                return Some(self.cut_long_line());
            }
            if !self.fill() {
                return (self.start < self.end).then(|| self.take(self.end - self.start));
            }
        }
    }

    fn cut_long_line(&mut self) -> Line {
        let bytes = &self.buffer[self.start..self.end];
        let numeric = bytes.trim_ascii_start().first().is_some_and(u8::is_ascii_digit);
        let gap =
            bytes.iter().rposition(u8::is_ascii_whitespace).filter(|gap| bytes.len() - gap < 256);
        if let Some(gap) = gap
            && self.may_split
            && (numeric || self.in_split_line)
        {
            self.in_split_line = true;
            return self.take(gap);
        }
        self.in_overlong_line = true;
        Line { overlong: true, ..self.take(256) }
    }

    fn take(&mut self, length: usize) -> Line {
        let bytes = &self.buffer[self.start..self.start + length];
        self.start += length;
        let (text, is_utf8) = match str::from_utf8(bytes) {
            Ok(text) => (text.trim_matches(is_blank).into(), true),
            Err(_) => {
                let latin1: String = bytes.iter().copied().map(char::from).collect();
                (latin1.trim_matches(is_blank).into(), false)
            }
        };
        Line { number: self.number, text, overlong: false, is_utf8 }
    }

    /// Drops the second half of a CRLF.
    fn skip_line_feed(&mut self) {
        if self.after_carriage_return && self.start < self.end {
            self.after_carriage_return = false;
            self.start += usize::from(self.buffer[self.start] == b'\n');
        }
    }

    /// Reads some more; `false` at the end of the input.
    fn fill(&mut self) -> bool {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        if self.end == self.buffer.len() {
            self.buffer.resize(2 * self.end, 0);
        }
        while !self.at_end {
            match self.read_bytes() {
                Ok(0) => self.at_end = true,
                Ok(count) => {
                    self.end += count;
                    return true;
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => self.fail(format_args!("cannot read: {error}")),
            }
        }
        false
    }

    fn read_bytes(&mut self) -> io::Result<usize> {
        if !std::mem::replace(&mut self.decoded, true) {
            self.bytes = decode(std::mem::replace(&mut self.bytes, Box::new(io::empty())))?;
        }
        self.bytes.read(&mut self.buffer[self.end..])
    }

    /// Ends the input. A line that the failure cut short is dropped, since it could be misread.
    fn fail(&mut self, cause: impl std::fmt::Display) {
        self.failure = Some(LineError::new(self.number, cause));
        (self.at_end, self.start) = (true, self.end);
    }
}
