//! Passes all that people put around and among boards, so that a grammar sees only words or rows.
//!
//! Whatever is skipped and could be part of a board gets a warning.

use std::borrow::Cow;

use super::board_format::BoardFormat;
use super::error::InputError;
use super::line::{is_markup, is_row_list};
use super::scanner::Scanner;
use super::sheet::Sheet;
use super::text::{could_be_row, excerpt, is_blank, is_cell, is_dotted, is_fence, is_integer};
use super::text::{is_mixed_case, is_size, join_spaced, labelled_size, words};
use crate::puzzle::Board;

pub struct Tidy<'a> {
    pub scanner: Scanner<'a>,
    pub sheet: Option<Sheet>,
    /// Of the board that is being read, or else of the last.
    pub width: usize,
    pub warnings: Vec<InputError>,
}

/// A line of a grid.
pub struct GridRow<'a> {
    pub line: u64,
    pub text: &'a str,
    /// Its cells with nothing between them. A blank line has none.
    pub cells: Result<Cow<'a, str>, &'static str>,
}

impl GridRow<'_> {
    pub fn is_blank(&self) -> bool {
        self.cells.as_deref() == Ok("")
    }

    fn cells_or_text(&self) -> &str {
        self.cells.as_deref().unwrap_or(self.text)
    }
}

impl<'a> Tidy<'a> {
    /// A copy with which to look ahead. Its warnings go unheard.
    pub fn ahead(&self) -> Self {
        Self { warnings: Vec::new(), ..*self }
    }

    /// Goes on to the next word, and gives it. It is empty at the end of the text.
    pub fn word(&mut self) -> &'a str {
        while self.skip_blank() || self.skip_comment() {}
        self.scanner.until(is_blank)
    }

    pub fn take_word(&mut self) -> &'a str {
        let word = self.word();
        self.scanner.advance(word.len());
        word
    }

    /// Takes a word, or a line that has a space between all its cells.
    pub fn take_cells(&mut self) -> Cow<'a, str> {
        let is_cell_apart = self.word().chars().count() == 1 && self.scanner.is_line_start;
        let line = (is_cell_apart && self.width > 1).then(|| self.scanner.head());
        match line.and_then(|line| join_spaced(line.split('#').next()?)) {
            Some(cells) => self.scanner.take_line().map(|_| cells.into()).unwrap_or_default(),
            None => self.take_word().into(),
        }
    }

    /// Takes the next line that is not a comment. A fence is a blank one.
    pub fn take_row(&mut self) -> Option<GridRow<'a>> {
        while self.skip_comment() {}
        let (line, whole) = (self.scanner.line, self.scanner.take_line()?);
        let text = Some(whole.trim_matches(is_blank)).filter(|text| !is_fence(text)).unwrap_or("");
        let before_remark = text.split_once('#').filter(|(row, _)| row.ends_with(is_blank));
        let row = before_remark.map_or(text, |(row, _)| row.trim_end_matches(is_blank));
        // One stray separator makes a grid look like a sheet, which must not cost the other boards.
        let cells = match self.sheet.as_mut().filter(|sheet| sheet.fields(whole).count() > 1) {
            Some(sheet) => sheet.row(whole).map(Cow::from),
            None => Ok(join_spaced(row).map_or(row.into(), Cow::from)),
        };
        Some(GridRow { line, text, cells })
    }

    /// Passes some white space, a fence, or an empty row that parts the boards of a sheet.
    pub fn skip_blank(&mut self) -> bool {
        if self.sheet.is_some() {
            let is_blank = self.ahead().take_row().is_some_and(|row| row.is_blank());
            is_blank && self.take_row().is_some()
        } else if self.scanner.is_line_start && is_fence(self.scanner.rest) {
            self.scanner.take_line().is_some()
        } else {
            self.scanner.skip_space()
        }
    }

    pub fn skip_comment(&mut self) -> bool {
        let Scanner { rest, line, .. } = self.scanner;
        if !rest.trim_start_matches(|c| c != '\n' && is_blank(c)).starts_with('#') {
            return false;
        }
        let comment = self.scanner.take_line().unwrap_or_default().trim_matches(is_blank);
        if might_be_board(&comment[1..], [self.width, self.scanner.head().len()]) {
            self.warn_of_skipping(line, comment, "a comment");
        }
        true
    }

    /// Passes the number of boards with which a contest's input may begin, and gives it.
    pub fn take_count(&mut self) -> Option<&'a str> {
        let mut ahead = self.ahead();
        let count = Some(ahead.take_word()).filter(|word| is_integer(word))?;
        ahead.word();
        let has_heading =
            ahead.ahead().skip_label() || ahead.ahead().skip_title(BoardFormat::Judge, false);
        (has_heading || ahead.is_at_size()).then(|| self.scanner.advance(count.len()))?;
        Some(count)
    }

    /// Whether two numbers come next, and then something else, as at the start of a judge's board.
    pub fn is_at_size(&self) -> bool {
        let mut ahead = self.ahead();
        let has_numbers = is_size(ahead.take_word()) && is_size(ahead.take_word());
        has_numbers && !ahead.word().is_empty() && !is_integer(ahead.word())
    }

    /// Passes the `Case #1:` before a size, unless a size of its own follows that line.
    pub fn skip_label(&mut self) -> bool {
        let line = if self.scanner.is_line_start { self.scanner.head() } else { "" };
        let Some(label) = labelled_size(line) else { return false };
        let mut ahead = self.ahead();
        ahead.scanner.take_line();
        let is_label = !is_integer(ahead.word());
        is_label.then(|| self.scanner.advance(label.len() + 1)).is_some()
    }

    /// Passes a line that stands where a board would begin, and is no part of one. If a line can be
    /// a board of one row, `has_lone_rows`.
    pub fn skip_title(&mut self, format: BoardFormat, has_lone_rows: bool) -> bool {
        let line = if self.scanner.is_line_start { self.scanner.head() } else { return false };
        let begins_board = match format {
            BoardFormat::Judge => {
                has_size(line) || (could_be_row(line) && line.len() == self.width)
            }
            BoardFormat::Grid => false,
            BoardFormat::Line => {
                let is_lone_row = has_lone_rows && could_be_row(line);
                is_row_list(line) || line.contains("board=") || is_markup(line) || is_lone_row
            }
            BoardFormat::Jsonl => true,
        };
        let mut ahead = self.ahead();
        let Some(title) = (!begins_board).then(|| ahead.take_row()).flatten() else { return false };
        let (text, after) = (title.cells_or_text(), ahead.ahead());
        // Without a dot, `Level #2` is a title, and not a row with a comment.
        let is_cells = could_be_row(text) && (text.contains('.') || !title.text.contains('#'));
        let is_row = is_cells && format == BoardFormat::Grid;
        if is_dotted(text) || (is_row && !after.ahead().is_name(text)) {
            return false;
        }
        // What looks like a row with a slip, or has nothing after it, is for the grammar to refuse.
        let has_gap = ahead.scanner.head().is_empty();
        while ahead.skip_blank() || ahead.skip_comment() {}
        let below = match format {
            BoardFormat::Grid => ahead.take_row().map(|row| row.cells_or_text().to_owned()),
            _ => Some(ahead.scanner.head().to_owned()).filter(|head| !head.is_empty()),
        };
        let Some(below) = below.filter(|below| match format {
            BoardFormat::Judge => !is_dotted(below) || has_size(below),
            BoardFormat::Grid => is_row || has_gap || !is_mistyped_row(title.text, below),
            _ => true,
        }) else {
            return false;
        };
        let first_word = words(title.text).next().unwrap_or_default();
        let is_doubtful = match format {
            BoardFormat::Grid => {
                is_row || [title.text.len(), first_word.len()].contains(&below.len())
            }
            _ => title.text.contains('='),
        };
        if is_doubtful || might_be_row(title.text) {
            self.warn_of_skipping(title.line, title.text, "a title");
        }
        (self.scanner, self.sheet) = (after.scanner, after.sheet);
        true
    }

    /// Whether a `word` of cells just above is a name, or a sheet's letters for its columns. A board
    /// keeps to one case, and a name has a capital.
    fn is_name(&mut self, word: &str) -> bool {
        let is_alphabet = word.bytes().eq((b'A'..=b'Z').take(word.len()));
        let is_capitalised = word.starts_with(char::is_uppercase) && !word.contains('.');
        let is_heading = is_alphabet && self.sheet.is_some();
        let rows = std::iter::from_fn(|| self.take_row()).take_while(|row| !row.is_blank());
        let has_lower_case = |text: &str| text.contains(char::is_lowercase);
        let mut rows = rows.take(Board::MAX_SIDE).map(|row| has_lower_case(row.cells_or_text()));
        is_heading || (is_capitalised && (has_lower_case(word) || rows.any(|has| has)))
    }

    pub fn warn(&mut self, line: u64, cause: impl std::fmt::Display) {
        self.warnings.push(InputError::new(line, cause));
    }

    fn warn_of_skipping(&mut self, line: u64, text: &str, taken_as: &str) {
        let text = excerpt(text);
        self.warn(line, format!("{text} is skipped as {taken_as}, but could be part of a board"));
    }
}

/// Whether a line begins with a width and a height, or is a whole board with a slip in those.
fn has_size(line: &str) -> bool {
    let is_row = |word: &str| word.starts_with('.') || (word.contains("..") && is_dotted(word));
    let has_rows = words(line).any(is_row) && line.contains(|c: char| c.is_ascii_digit());
    words(line).take_while(|word| !word.starts_with('#')).take(2).all(is_integer)
        || (has_rows && !is_mixed_case(line))
}

/// Whether a line that is taken for a title could also be rows, with a slip in them.
fn might_be_row(text: &str) -> bool {
    let slips = text.chars().filter(|&c| !is_cell(c) && c != ',').count();
    slips <= 1 && (!is_mixed_case(text) || text.trim_end_matches('.').contains('.'))
}

/// Whether a line just above a row is a row too, with a slip or a remark.
fn is_mistyped_row(text: &str, below: &str) -> bool {
    let is_near = |text: &str| text.chars().count().abs_diff(below.len()) <= 1;
    let has_dots = |text: &str| text.trim_end_matches('.').contains('.');
    let slips = text.chars().filter(|&c| !is_cell(c)).count();
    let word = words(text).next().unwrap_or_default();
    let has_name = text.split(|c: char| !c.is_alphabetic()).any(|letters| letters.len() >= 3);
    let is_pattern = word == text && word.len() == below.len() && !has_name;
    let is_slip = is_near(text) && (slips == 1 || has_dots(text) || is_pattern);
    could_be_row(below) && (is_slip || (is_near(word) && has_dots(word)))
}

/// Whether what follows a `#` could be a board, or a row among lines of these `widths`.
fn might_be_board(text: &str, widths: [usize; 2]) -> bool {
    let is_cells = text.chars().all(|c| is_cell(c) || matches!(c, '#' | ',' | ';'));
    let is_as_wide = widths.iter().any(|&width| width > 0 && width.wrapping_sub(text.len()) <= 1);
    let stands_alone = widths[1] == 0 && text.contains(|c: char| c == '.' || c.is_lowercase());
    let is_spaced = !text.is_empty()
        && text.split(is_blank).all(|word| word.len() <= 1)
        && (is_as_wide || text.contains('.'));
    let is_line =
        !text.starts_with(is_blank) && (text.contains("\"rows\"") || text.contains("board="));
    (is_cells && (is_as_wide || stands_alone || text.contains(','))) || is_spaced || is_line
}
