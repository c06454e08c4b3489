//! A place in a text that may not have arrived in full.

use std::cell::Cell;

use super::error::InputError;
use super::text::is_blank;

/// So much of a line is enough to tell what it is. A whole corpus may stand on one.
const HEAD: usize = 4096;

#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    pub rest: &'a str,
    pub line: u64,
    /// Whether only white space has been passed on this line.
    pub is_line_start: bool,
    /// Set when any copy of the scanner meets the end of the text. If more text is to come, what was
    /// read since the last board does not count.
    pub has_run_out: &'a Cell<bool>,
}

impl<'a> Scanner<'a> {
    pub fn advance(&mut self, bytes: usize) {
        let (passed, rest) = self.rest.split_at(bytes);
        let breaks = passed.bytes().filter(|&byte| byte == b'\n').count();
        let ends_line = |c: char| c == '\n' || !is_blank(c);
        self.is_line_start =
            passed.chars().rfind(|&c| ends_line(c)).map_or(self.is_line_start, |c| c == '\n');
        (self.rest, self.line) = (rest, self.line + breaks as u64);
    }

    /// The text before the first character that `is_end`.
    pub fn until(&self, is_end: impl Fn(char) -> bool) -> &'a str {
        self.before(self.rest.find(is_end))
    }

    /// The rest of the line without white space around it, or its start if it is very long.
    pub fn head(&self) -> &'a str {
        let cut = (HEAD..=self.rest.len()).find(|&at| self.rest.is_char_boundary(at));
        let head = &self.rest[..cut.unwrap_or(self.rest.len())];
        self.before(head.find('\n').or(cut)).trim_matches(is_blank)
    }

    /// Passes the rest of the line, and gives it as it is. `None` at the end of the text.
    pub fn take_line(&mut self) -> Option<&'a str> {
        let line = self.before(self.rest.find('\n'));
        let is_over = self.rest.is_empty();
        self.rest = self.rest.get(line.len() + 1..).unwrap_or_default();
        self.line += u64::from(!is_over);
        self.is_line_start = true;
        (!is_over).then_some(line)
    }

    /// Passes white space, up to the end of one line at most. Gives whether there was any.
    pub fn skip_space(&mut self) -> bool {
        let space = self.until(|c| c == '\n' || !is_blank(c)).len();
        let bytes = space + usize::from(self.rest[space..].starts_with('\n'));
        self.advance(bytes);
        bytes > 0
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> InputError {
        InputError::new(self.line, cause)
    }

    fn before(&self, end: Option<usize>) -> &'a str {
        self.has_run_out.set(self.has_run_out.get() || end.is_none());
        &self.rest[..end.unwrap_or(self.rest.len())]
    }
}
