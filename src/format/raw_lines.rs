//! Numbered lines in bounded memory. It never waits for a byte past the end of the line it returns.

use std::io::{self, ErrorKind};

use xxhash_rust::xxh3::Xxh3Default;

use super::decode::{Bytes, decode};
use super::error::LineError;
use super::text::is_blank;

/// Far more than the largest board needs, even on one line with every comma escaped.
pub const MAX_LINE: usize = 1 << 20;
/// How much of an overlong line is skipped in search of its end.
const MAX_SKIP: usize = 256 << 20;

#[derive(Clone, Debug, Default)]
pub struct Line {
    pub number: u64,
    /// Without white space at either end. Only the start of an overlong line.
    pub text: String,
    /// With that white space, if the line has a tab, which may end an empty cell of a sheet.
    pub with_tabs: Option<String>,
    pub overlong: bool,
    /// If not, the bytes were read as Latin-1.
    pub is_utf8: bool,
}

impl Line {
    pub fn is_blank(&self) -> bool {
        self.text.is_empty() && !self.overlong
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> LineError {
        LineError::new(self.number, cause)
    }

    /// The text, unless the line is overlong.
    pub fn whole(&self) -> Result<&str, LineError> {
        if self.overlong {
            Err(self.error("the line is longer than 1 MiB"))
        } else {
            Ok(&self.text)
        }
    }
}

pub struct RawLines<'a> {
    bytes: Bytes<'a>,
    decoded: bool,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    at_end: bool,
    /// The error that ended the input early.
    pub failure: Option<LineError>,
    /// Of the line that begins at `start`.
    number: u64,
    after_carriage_return: bool,
    in_overlong_line: bool,
    in_split_line: bool,
    /// Whether an overlong line that begins with a digit is given in pieces, cut at white space.
    /// A whole judge-format corpus may stand on one line.
    pub may_split: bool,
    /// Has taken in all the text read so far.
    pub hasher: Box<Xxh3Default>,
}

impl<'a> RawLines<'a> {
    pub fn new(bytes: Bytes<'a>) -> Self {
        Self {
            bytes,
            decoded: false,
            buffer: vec![0; 1 << 18],
            start: 0,
            end: 0,
            at_end: false,
            failure: None,
            number: 1,
            after_carriage_return: false,
            in_overlong_line: false,
            in_split_line: false,
            may_split: false,
            hasher: Box::default(),
        }
    }

    /// Whether the last line ended with a carriage return.
    pub fn ended_with_return(&self) -> bool {
        self.after_carriage_return
    }

    /// Bytes that have been read already, from the start of the next line. For fast paths.
    pub fn buffered(&mut self) -> &[u8] {
        if self.in_overlong_line || self.in_split_line || !self.skip_line_feed() {
            return &[];
        }
        &self.buffer[self.start..self.end]
    }

    /// Skips `bytes` of [`Self::buffered`], which make exactly `lines` lines. Returns the number of
    /// the first.
    pub fn consume(&mut self, bytes: usize, lines: u64) -> u64 {
        self.start += bytes;
        self.number += lines;
        self.number - lines
    }

    pub fn next(&mut self) -> Option<Line> {
        let line = self.read()?;
        let Some(kind) = (line.number == 1).then(|| binary_kind(&line.text)).flatten() else {
            return Some(line);
        };
        self.number = 1;
        self.fail(format_args!("this is {kind}"));
        None
    }

    fn read(&mut self) -> Option<Line> {
        let (mut searched, mut skipped) = (0, 0);
        loop {
            while !self.skip_line_feed() && self.fill() {}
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
        let utf8 = str::from_utf8(bytes);
        let text = utf8.map_or_else(|_| encoding_rs::mem::decode_latin1(bytes), Into::into);
        Line {
            number: self.number,
            text: text.trim_matches(is_blank).into(),
            with_tabs: text.contains('\t').then(|| text.to_string()),
            overlong: false,
            is_utf8: utf8.is_ok(),
        }
    }

    /// Drops the rest of a CRLF, or of the CR CR LF that converting one twice makes. `false` if it
    /// takes more input to tell.
    #[inline]
    fn skip_line_feed(&mut self) -> bool {
        if self.after_carriage_return {
            self.start += match self.buffer[self.start..self.end] {
                [] | [b'\r'] => return false,
                [b'\n', ..] => 1,
                [b'\r', b'\n', ..] => 2,
                _ => 0,
            };
            self.after_carriage_return = false;
        }
        true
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
                    self.hasher.update(&self.buffer[self.end..][..count]);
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

/// What a file is, if its first line shows that it is not text.
fn binary_kind(first: &str) -> Option<&'static str> {
    let is_archive =
        ["PK\x03\x04", "7z\u{BC}\u{AF}", "Rar!\x1A"].iter().any(|it| first.starts_with(it));
    if is_archive || first.contains("\0ustar") {
        Some("an archive or a workbook: unpack it, or save the sheet as CSV")
    } else {
        first.contains("\0\0").then_some("not a text file")
    }
}
