//! Bare rows, with a blank line between boards.

use super::error::LineError;
use super::lines::{Line, LineReader};
use super::record::Parsed;
use super::text::{could_be_row, is_cell, is_dotted};
use crate::puzzle::Board;

#[derive(Default)]
pub struct GridParser {
    /// The rest of a bad board is skipped on the next call, so that its fault is reported at once.
    recovering: bool,
}

impl GridParser {
    pub fn next(&mut self, lines: &mut LineReader) -> Option<Parsed> {
        while self.recovering && next_row(lines).is_some() {}
        let first = skip_title(lines.next_filled()?, lines);
        let (number, mut ended) = (first.number, false);
        let board = read_rows(first, lines, &mut ended);
        self.recovering = !ended;
        Some(Parsed::new(number, board))
    }
}

fn next_row(lines: &mut LineReader) -> Option<Line> {
    lines.next().filter(|line| !line.is_blank())
}

/// The first row of a board that begins with `first`, which may be a title.
fn skip_title(first: Line, lines: &mut LineReader) -> Line {
    let text = &first.text;
    if first.overlong || could_be_row(text) || is_dotted(text) {
        return first;
    }
    let Some(mut next) = lines.next() else { return first };
    let is_apart = next.is_blank();
    if is_apart {
        let Some(filled) = lines.next_filled() else { return first };
        next = filled;
    }
    // A row with a slip in it must be refused, not dropped.
    let near_width = text.chars().count().abs_diff(next.text.len()) <= 1;
    let rowish = text.chars().filter(|&c| !is_cell(c)).count() == 1
        || text.trim_end_matches('.').contains('.');
    if near_width && rowish && !is_apart {
        lines.unread(next);
        return first;
    }
    next
}

fn read_rows(first: Line, lines: &mut LineReader, ended: &mut bool) -> Result<Board, LineError> {
    let (number, width) = (first.number, first.text.chars().count());
    let (mut piles, mut height, mut row) = (Vec::new(), 0, Some(first));
    while let Some(line) = row {
        height += 1;
        Board::read_row(line.whole()?, width, &mut piles)
            .and_then(|()| Board::check_size(width, height))
            .map_err(|error| line.fault(error))?;
        row = next_row(lines);
    }
    *ended = true;
    Board::new(width, height, piles).map_err(|error| LineError::new(number, error))
}
