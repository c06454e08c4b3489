//! The lines that parsers see: without comments and fences, and with a way to warn and to go back.

use std::collections::VecDeque;
use std::fmt::Display;
use std::sync::Arc;

use super::decode::Bytes;
use super::error::{LineError, Warning, WarningHandler};
use super::raw_lines::{Line, RawLines};
use super::text::{excerpt, is_blank, is_cell};

/// A file that has more usually has the same one for every board.
const MOST_WARNINGS: usize = 20;

pub struct LineReader<'a> {
    pub name: Arc<str>,
    pub raw: RawLines<'a>,
    pub on_warning: WarningHandler,
    warnings: usize,
    unread: VecDeque<Line>,
    /// The length of the last line that was not a comment.
    last_width: usize,
}

impl<'a> LineReader<'a> {
    pub fn new(name: &str, bytes: Bytes<'a>) -> Self {
        let (on_warning, warnings, unread, last_width) = Default::default();
        Self {
            name: name.into(),
            raw: RawLines::new(bytes),
            on_warning,
            warnings,
            unread,
            last_width,
        }
    }

    /// The next line that is not a comment. The fence of a Markdown block counts as blank.
    pub fn next(&mut self) -> Option<Line> {
        if let Some(line) = self.unread.pop_front() {
            return Some(line);
        }
        let mut comments = Vec::new();
        let mut next = loop {
            match self.raw.next() {
                Some(line) if line.text.starts_with('#') => {
                    comments.extend((comments.len() <= MOST_WARNINGS).then_some(line));
                }
                other => break other,
            }
        };
        if let Some(fence) = next.as_mut().filter(|line| is_fence(&line.text)) {
            fence.text.clear();
        }
        let widths = [self.last_width, next.as_ref().map_or(0, |line| line.text.len())];
        self.last_width = widths[1];
        for comment in comments.iter().filter(|line| might_be_board(&line.text[1..], widths)) {
            self.warn_of_skipping(comment, "a comment");
        }
        next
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
        self.raw.failure.take_if(|_| self.unread.is_empty())
    }

    /// Bytes that have been read already, from the start of the next line. For fast paths.
    pub fn buffered(&mut self) -> &[u8] {
        if self.unread.is_empty() { self.raw.buffered() } else { &[] }
    }

    /// Skips `bytes` of [`Self::buffered`], which make exactly `lines` lines, the last `width` long.
    /// Returns the number of the first.
    pub fn consume(&mut self, bytes: usize, lines: u64, width: usize) -> u64 {
        self.last_width = width;
        self.raw.consume(bytes, lines)
    }

    pub fn warn(&mut self, line: u64, cause: impl Display) {
        self.warnings += 1;
        let cause = match self.warnings {
            ..MOST_WARNINGS => cause.to_string(),
            MOST_WARNINGS => format!("{cause}; further warnings about this file are not shown"),
            _ => return,
        };
        self.on_warning.0(&Warning { file: self.name.to_string(), line: Some(line), cause });
    }

    pub fn warn_of_skipping(&mut self, line: &Line, taken_as: &str) {
        let text = excerpt(&line.text);
        self.warn(
            line.number,
            format_args!("{text} is skipped as {taken_as}, but could be part of a board"),
        );
    }
}

fn is_fence(text: &str) -> bool {
    text.starts_with("```") || text.starts_with("~~~")
}

/// Whether what follows a `#` could be a board, or a row among lines of these `widths`.
fn might_be_board(text: &str, widths: [usize; 2]) -> bool {
    let is_cells = text.chars().all(|c| is_cell(c) || matches!(c, '#' | ',' | ';'));
    let is_as_wide = widths.iter().any(|&width| width > 0 && width.wrapping_sub(text.len()) <= 1);
    let stands_alone = widths == [0, 0] && text.contains(|c: char| c == '.' || c.is_lowercase());
    let is_spaced = is_as_wide && text.split(is_blank).all(|word| word.len() <= 1);
    let is_line =
        !text.starts_with(is_blank) && (text.contains("\"rows\"") || text.contains("board="));
    (is_cells && (is_as_wide || stands_alone || text.contains(','))) || is_spaced || is_line
}
