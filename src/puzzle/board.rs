use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Direction;

/// A place on the grid, counted from 0 at the top left. With serde, it is `[row, col]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "[usize; 2]", into = "[usize; 2]")]
pub struct Cell {
    /// From the top.
    pub row: usize,
    /// From the left.
    pub col: usize,
}

impl Cell {
    /// The cell in `row` and `col`.
    #[inline(always)]
    pub const fn new(row: usize, col: usize) -> Self {
        Self { row, col }
    }

    /// A different number, below 2¹⁴, for each cell of the largest board.
    #[inline(always)]
    pub(crate) fn number(self) -> u16 {
        (self.row * Board::MAX_SIDE + self.col) as u16
    }

    /// The next cell in `direction`, if a grid of this size has one.
    #[inline]
    pub(crate) fn step(self, direction: Direction, width: usize, height: usize) -> Option<Self> {
        let (down, right) = direction.offset();
        let next =
            Self::new(self.row.wrapping_add_signed(down), self.col.wrapping_add_signed(right));
        (next.row < height && next.col < width).then_some(next)
    }
}

impl From<[usize; 2]> for Cell {
    fn from([row, col]: [usize; 2]) -> Self {
        Self { row, col }
    }
}

impl From<Cell> for [usize; 2] {
    fn from(cell: Cell) -> Self {
        [cell.row, cell.col]
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row {}, column {}", self.row, self.col)
    }
}

/// Why some rows or piles do not make a [`Board`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum BoardError {
    #[error("a board must be from 1 x 1 to 128 x 128 cells, not {width} x {height}")]
    Size { width: usize, height: usize },
    #[error("the row has {found} cells, but the board is {expected} wide")]
    RowLength { expected: usize, found: usize },
    #[error("{found:?} is not a cell: use '.' or a letter{}", hint(*.found))]
    Character { found: char },
    #[error("the board has {found} blocks, but the limit is 65535")]
    TooManyBlocks { found: usize },
    #[error("a pile of {found} blocks is too tall: the limit is 26")]
    PileTooTall { found: u8 },
    #[error("{found} piles were given for {expected} cells")]
    CellCount { expected: usize, found: usize },
}

fn hint(found: char) -> &'static str {
    match found {
        '…' => " (an editor may have joined three dots into an ellipsis)",
        '0'..='9' => " (heights are not written as digits: a is 1 block, and z is 26)",
        _ => "",
    }
}

/// What [`pile_of_letter`] gives for a byte that is no cell.
pub(crate) const NOT_A_CELL: u8 = 0xFF;

/// The blocks that `.` or a letter of either case stands for. Branch-free, so that rows vectorise.
#[inline(always)]
pub(crate) fn pile_of_letter(byte: u8) -> u8 {
    let letter = (byte | 0x20).wrapping_sub(b'a');
    let other = if byte == b'.' { 0 } else { NOT_A_CELL };
    if letter < Board::MAX_PILE { letter + 1 } else { other }
}

/// `.` for no blocks, or the letter for up to 26.
#[inline]
pub(crate) fn pile_letter(blocks: u8) -> u8 {
    if blocks == 0 { b'.' } else { b'a' - 1 + blocks }
}

/// A puzzle: a grid of piles, before the pusher is placed.
///
/// ```
/// use pusherboy::{Board, Cell};
/// let board: Board = "...,.b.,...".parse()?;
/// assert_eq!((board.width(), board.height(), board.blocks()), (3, 3, 2));
/// assert_eq!(board.pile(Cell::new(1, 1)), Some(2));
/// assert_eq!(board.to_string(), "...\n.b.\n...");
/// # Ok::<(), pusherboy::BoardError>(())
/// ```
///
/// With serde, it is a line of the `jsonl` format:
///
/// ```
/// let board: pusherboy::Board = serde_json::from_str(r#"{"rows":["..a","..."]}"#)?;
/// assert_eq!(serde_json::to_string(&board)?, r#"{"rows":["..a","..."]}"#);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Rows", into = "Rows")]
pub struct Board {
    width: u8,
    height: u8,
    blocks: u16,
    piles: Box<[u8]>,
}

impl Board {
    /// The most rows, and the most columns.
    pub const MAX_SIDE: usize = 128;
    /// The most blocks on one board.
    pub const MAX_BLOCKS: usize = 65_535;
    /// The tallest pile that a board can start with. Merged piles may grow past it.
    pub const MAX_PILE: u8 = 26;

    /// A board from the number of blocks on each cell, row by row.
    pub fn new(width: usize, height: usize, piles: Vec<u8>) -> Result<Self, BoardError> {
        Self::check_size(width, height)?;
        if piles.len() != width * height {
            return Err(BoardError::CellCount { expected: width * height, found: piles.len() });
        }
        let tallest = piles.iter().fold(0, |tallest, &pile| pile.max(tallest));
        if tallest > Self::MAX_PILE {
            return Err(BoardError::PileTooTall { found: tallest });
        }
        let found = piles.iter().map(|&pile| u32::from(pile)).sum::<u32>() as usize;
        let blocks = u16::try_from(found).map_err(|_| BoardError::TooManyBlocks { found })?;
        Ok(Self { width: width as u8, height: height as u8, blocks, piles: piles.into() })
    }

    /// A board from rows of `.` and letters, where `a` is 1 block and `z` is 26.
    pub fn from_rows<S: AsRef<str>>(rows: &[S]) -> Result<Self, BoardError> {
        let width = rows.first().map_or(0, |row| row.as_ref().chars().count());
        Self::check_size(width, rows.len())?;
        let mut piles = Vec::with_capacity(width * rows.len());
        for row in rows {
            Self::read_row(row.as_ref(), width, &mut piles)?;
        }
        Self::new(width, rows.len(), piles)
    }

    pub(crate) fn check_size(width: usize, height: usize) -> Result<(), BoardError> {
        let fits = |side| (1..=Self::MAX_SIDE).contains(&side);
        if fits(width) && fits(height) { Ok(()) } else { Err(BoardError::Size { width, height }) }
    }

    /// Appends the piles of a row that should be `width` cells long.
    pub(crate) fn read_row(row: &str, width: usize, piles: &mut Vec<u8>) -> Result<(), BoardError> {
        if let Some(at) = row.bytes().position(|byte| pile_of_letter(byte) == NOT_A_CELL) {
            let found = row[at..].chars().next().unwrap_or_default();
            return Err(BoardError::Character { found });
        }
        if row.len() != width {
            return Err(BoardError::RowLength { expected: width, found: row.len() });
        }
        piles.extend(row.bytes().map(pile_of_letter));
        Ok(())
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width.into()
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height.into()
    }

    /// The number of blocks in all piles together.
    pub fn blocks(&self) -> usize {
        self.blocks.into()
    }

    /// The blocks on a cell, or `None` outside the grid.
    pub fn pile(&self, cell: Cell) -> Option<u8> {
        let inside = cell.row < self.height() && cell.col < self.width();
        inside.then(|| self.piles[cell.row * self.width() + cell.col])
    }

    /// The blocks on every cell, row by row.
    pub fn piles(&self) -> &[u8] {
        &self.piles
    }

    /// The rows as text, from the top.
    pub fn rows(&self) -> impl Iterator<Item = String> {
        let text = |row: &[u8]| row.iter().map(|&pile| char::from(pile_letter(pile))).collect();
        self.piles.chunks(self.width()).map(text)
    }

    /// Every cell, row by row.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let width = self.width();
        (0..self.height()).flat_map(move |row| (0..width).map(move |col| Cell::new(row, col)))
    }
}

/// Reads rows that are separated by commas or white space. For files, see [`crate::format`].
impl FromStr for Board {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        let rows =
            text.split(|c: char| c == ',' || c.is_whitespace()).filter(|row| !row.is_empty());
        Self::from_rows(&rows.collect::<Vec<_>>())
    }
}

#[derive(Serialize, Deserialize)]
struct Rows {
    rows: Vec<String>,
}

impl From<Board> for Rows {
    fn from(board: Board) -> Self {
        Self { rows: board.rows().collect() }
    }
}

impl TryFrom<Rows> for Board {
    type Error = BoardError;

    fn try_from(Rows { rows }: Rows) -> Result<Self, BoardError> {
        Self::from_rows(&rows)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rows().collect::<Vec<_>>().join("\n"))
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Board({})", self.rows().collect::<Vec<_>>().join(","))
    }
}
