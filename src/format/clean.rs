//! The fast path of the judge format: a board with one item a line, and nothing untidy.
//!
//! Finding where it ends is all that the thread which reads has to do. Any other can parse it.

use super::rectangle::{Rectangle, count_cells};
use crate::puzzle::{Board, Boards, pile_of_letter};

/// Where the rows of a board stand in its text.
#[derive(Clone, Copy)]
pub struct Layout {
    pub width: u8,
    pub height: u8,
    header: u8,
    line_end: u8,
}

impl Layout {
    /// Of the board at the start of `bytes`, if all of it is there, and it cannot fail to parse.
    #[inline]
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let (width, rest, _) = read_side(bytes)?;
        let (height, rest, line_end) = read_side(rest)?;
        let (columns, stride) = (usize::from(width), usize::from(width) + line_end.len());
        let rows = rest.get(..stride * usize::from(height))?;
        let is_small =
            columns * usize::from(height) * usize::from(Board::MAX_PILE) <= Board::MAX_BLOCKS;
        let has_only_ends = count_cells(rest, rows.len()) == columns * usize::from(height);
        let is_ended = |row: &[u8]| row[columns] == line_end[0] && row[stride - 1] == b'\n';
        let (header, line_end) = ((bytes.len() - rest.len()) as u8, line_end.len() as u8);
        (is_small && has_only_ends && rows.chunks_exact(stride).all(is_ended)).then_some(Self {
            width,
            height,
            header,
            line_end,
        })
    }

    pub fn bytes(self) -> usize {
        usize::from(self.header)
            + usize::from(self.width + self.line_end) * usize::from(self.height)
    }

    /// Adds the board of the text that it is the layout of.
    pub fn read(self, text: &[u8], boards: &mut Boards) {
        let (width, height) = (usize::from(self.width), usize::from(self.height));
        let rectangle = Rectangle { width, height, stride: width + usize::from(self.line_end) };
        assert!(rectangle.read(&text[self.header.into()..], boards), "the layout has been checked");
    }

    /// Parses the text that it is the layout of.
    pub fn board(self, text: &[u8]) -> Board {
        let (width, height) = (usize::from(self.width), usize::from(self.height));
        let mut piles = Vec::with_capacity(width * height);
        let rows =
            text[self.header.into()..self.bytes()].chunks_exact(width + usize::from(self.line_end));
        rows.for_each(|row| piles.extend_from_slice(&row[..width]));
        piles.iter_mut().for_each(|cell| *cell = pile_of_letter(*cell));
        Board::new(width, height, piles).expect("the layout has been checked")
    }
}

/// A width or a height, what follows its line, and its line end.
#[inline(always)]
fn read_side(bytes: &[u8]) -> Option<(u8, &[u8], &'static [u8])> {
    let digits = bytes.iter().take(3).take_while(|byte| byte.is_ascii_digit()).count();
    let side = bytes[..digits].iter().fold(0, |side, digit| 10 * side + usize::from(digit - b'0'));
    let line_end: &[u8] = match bytes[digits..] {
        [b'\n', ..] => b"\n",
        [b'\r', b'\n', ..] => b"\r\n",
        _ => return None,
    };
    let fits = (1..=Board::MAX_SIDE).contains(&side) && bytes[0] != b'0';
    fits.then(|| (side as u8, &bytes[digits + line_end.len()..], line_end))
}
