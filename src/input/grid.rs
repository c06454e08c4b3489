//! Bare rows, with a blank line between boards.

use super::error::InputError;
use super::rectangle::{Clean, Rectangle};
use super::text::{excerpt, is_blank};
use super::tidy::{GridRow, Tidy};
use crate::puzzle::Board;

/// The board at the start of `text`, if it has only its rows and a blank line, and surely no title.
#[inline]
pub fn clean(text: &[u8]) -> Option<Clean<'static>> {
    let width = memchr::memchr(b'\n', &text[..text.len().min(Board::MAX_SIDE + 1)])?;
    let rows =
        text.chunks_exact(width + 1).take_while(|row| row[0] != b'\n' && row[width] == b'\n');
    let rectangle = Rectangle::new(width, rows.count(), 1)?;
    let length = rectangle.length() + 2;
    let lines = rectangle.height as u64 + 1;
    let is_clean = *text.get(length - 1)? == b'\n' && text[..width].contains(&b'.');
    is_clean.then_some(Clean { id: None, rectangle, start: 0, length, lines })
}

/// Reads a board, up to the blank line after it or up to its first error.
pub fn read(tidy: &mut Tidy) -> Result<Board, InputError> {
    let (first, mut piles, mut height) = (tidy.scanner, Vec::new(), 0);
    while let Some(GridRow { line, text, cells }) = tidy.take_row().filter(|row| !row.is_blank()) {
        let cells = cells.map_err(|cause| InputError::new(line, cause))?;
        if height == 0 {
            tidy.width = cells.chars().count();
        }
        height += 1;
        Board::read_row(&cells, tidy.width, &mut piles)
            .and_then(|()| Board::check_size(tidy.width, height))
            .map_err(|error| match text.contains(is_blank) {
                true => InputError::new(line, format_args!("{error}, in {}", excerpt(text))),
                false => InputError::new(line, error),
            })?;
    }
    // A word in lower case cannot be told from a row that is full of piles.
    let (top, below) = piles.split_at(tidy.width.min(piles.len()));
    let is_sparse = 2 * below.iter().filter(|&&pile| pile == 0).count() >= below.len();
    if !top.contains(&0) && (height == 1 || (top.len() > 2 && is_sparse)) {
        tidy.warn(first.line, "this word is read as a row of piles; begin a title with #");
    }
    Board::new(tidy.width, height, piles).map_err(|error| first.error(error))
}
