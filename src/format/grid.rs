//! Bare rows, with a blank line between boards.

use super::error::LineError;
use super::lines::LineReader;
use super::raw_lines::Line;
use super::record::Parsed;
use super::sheet::Sheet;
use super::text::{could_be_row, excerpt, is_blank, is_cell, is_dotted, is_mixed_case};
use super::text::{join_spaced, might_be_row, words};
use crate::puzzle::Board;

pub struct GridParser {
    sheet: Option<Sheet>,
    /// The rest of a bad board is skipped on the next call, so that its error is reported at once.
    recovering: bool,
}

/// A line, and its cells with nothing between them.
struct Row {
    line: Line,
    cells: Result<String, &'static str>,
}

impl Row {
    fn is_blank(&self) -> bool {
        !self.line.overlong && self.cells.as_deref() == Ok("")
    }

    fn text(&self) -> &str {
        self.cells.as_deref().unwrap_or(&self.line.text)
    }
}

impl GridParser {
    pub fn new(sheet: Option<Sheet>) -> Self {
        Self { sheet, recovering: false }
    }

    pub fn next(&mut self, lines: &mut LineReader) -> Option<Parsed> {
        while self.recovering && self.row(lines).is_some_and(|row| !row.is_blank()) {}
        let mut first = self.filled_row(lines)?;
        while let Some(next) = self.after_title(&first, lines) {
            first = next;
        }
        let number = first.line.number;
        let board = self.read_rows(first, lines);
        if board.as_ref().is_ok_and(|board| board.height() == 1 && !board.piles().contains(&0)) {
            lines.warn(number, "this word is read as a board of one row; begin a title with #");
        }
        Some(Parsed::new(number, board))
    }

    fn row(&mut self, lines: &mut LineReader) -> Option<Row> {
        let line = lines.next()?;
        let is_apart = |(row, _): &(&str, &str)| row.ends_with(is_blank);
        let text = line.text.split_once('#').filter(is_apart).map_or(&*line.text, |(row, _)| row);
        let text = text.trim_end_matches(is_blank);
        // One stray separator makes a grid look like a sheet, which must not cost the other boards.
        let cells = match self.sheet.as_mut().filter(|sheet| sheet.fields(&line).count() > 1) {
            Some(sheet) => sheet.row(&line),
            None => Ok(join_spaced(text).unwrap_or_else(|| text.into())),
        };
        Some(Row { line, cells })
    }

    fn filled_row(&mut self, lines: &mut LineReader) -> Option<Row> {
        std::iter::from_fn(|| self.row(lines)).find(|row| !row.is_blank())
    }

    /// If `first` is a title, the row after it.
    fn after_title(&mut self, first: &Row, lines: &mut LineReader) -> Option<Row> {
        let (text, whole) = (first.text(), &*first.line.text);
        // Without a dot, `Level #2` is a title, and not a row with a comment.
        let is_row = could_be_row(text) && (text.contains('.') || !whole.contains('#'));
        let is_word = is_row && is_mixed_case(text) && !text.contains('.');
        if first.line.overlong || is_dotted(text) || (is_row && !is_word) {
            return None;
        }
        let mut next = self.row(lines)?;
        if next.is_blank() {
            next = self.filled_row(lines)?;
        } else if is_row || is_mistyped_row(whole, next.text()) {
            lines.unread(next.line);
            return None;
        }
        let word = words(whole).next().unwrap_or_default();
        if is_word
            || might_be_row(whole)
            || [whole, word].iter().any(|text| text.len() == next.text().len())
        {
            lines.warn_of_skipping(&first.line, "a title");
        }
        Some(next)
    }

    fn read_rows(&mut self, first: Row, lines: &mut LineReader) -> Result<Board, LineError> {
        let (number, width) = (first.line.number, first.text().chars().count());
        let (mut piles, mut height, mut row) = (Vec::new(), 0, Some(first));
        self.recovering = true;
        while let Some(Row { line, cells }) = row {
            height += 1;
            line.whole()?;
            Board::read_row(&cells.map_err(|cause| line.error(cause))?, width, &mut piles)
                .and_then(|()| Board::check_size(width, height))
                .map_err(|error| match line.text.contains(is_blank) {
                    true => line.error(format_args!("{error}, in {}", excerpt(&line.text))),
                    false => line.error(error),
                })?;
            row = self.row(lines).filter(|row| !row.is_blank());
        }
        self.recovering = false;
        Board::new(width, height, piles).map_err(|error| LineError::new(number, error))
    }
}

/// Whether a line just above a row is a row too, with a slip or a remark, which must be refused.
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
