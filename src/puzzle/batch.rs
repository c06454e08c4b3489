//! Many boards in two flat lists, so that adding one allocates nothing.

use serde::{Deserialize, Serialize};

use super::board::{Board, pile_letter};

/// A cell that has blocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pile {
    pub row: u8,
    pub col: u8,
    pub height: u8,
}

/// A batch of boards: the unit of work.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Boards {
    shapes: Vec<Shape>,
    piles: Vec<Pile>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Shape {
    width: u8,
    height: u8,
    blocks: u16,
    /// Where the board's piles begin and end in the batch's list.
    piles: [u32; 2],
}

/// One board of a batch.
#[derive(Clone, Copy, Debug)]
pub struct BoardRef<'a> {
    pub width: usize,
    pub height: usize,
    pub blocks: usize,
    /// Row by row.
    pub piles: &'a [Pile],
}

impl Boards {
    pub fn clear(&mut self) {
        self.shapes.clear();
        self.piles.clear();
    }

    pub fn len(&self) -> usize {
        self.shapes.len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> BoardRef<'_> {
        let Shape { width, height, blocks, piles: [start, end] } = self.shapes[index];
        let piles = &self.piles[start as usize..end as usize];
        BoardRef { width: width.into(), height: height.into(), blocks: blocks.into(), piles }
    }

    /// The piles of all boards, end to end.
    pub fn piles(&self) -> &[Pile] {
        &self.piles
    }

    pub fn iter(&self) -> impl Iterator<Item = BoardRef<'_>> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    pub fn push(&mut self, board: &Board) {
        let mut end = self.piles.len();
        self.piles.resize(end + board.blocks().min(board.piles().len()) + 1, Pile::default());
        for (row, heights) in (0..).zip(board.piles().chunks(board.width())) {
            for (col, &height) in (0..).zip(heights) {
                // An empty cell is overwritten, since a branch on it would be mispredicted.
                self.piles[end] = Pile { row, col, height };
                end += usize::from(height > 0);
            }
        }
        self.piles.truncate(end);
        self.finish_board(board.width(), board.height(), board.blocks());
    }

    pub fn push_ref(&mut self, board: BoardRef) {
        self.piles.extend(board.piles);
        self.finish_board(board.width, board.height, board.blocks);
    }

    /// Adds piles to the next board. They must come row by row.
    #[inline(always)]
    pub fn add_piles(&mut self, piles: impl Iterator<Item = Pile>) {
        self.piles.extend(piles);
    }

    /// Makes a board of the piles that have been added. It must be within the limits of a [`Board`].
    #[inline(always)]
    pub fn finish_board(&mut self, width: usize, height: usize, blocks: usize) {
        let piles = [self.finished_piles(), self.piles.len() as u32];
        let (width, height, blocks) = (width as u8, height as u8, blocks as u16);
        self.shapes.push(Shape { width, height, blocks, piles });
    }

    /// Forgets the piles that have been added since the last board.
    pub fn abandon_board(&mut self) {
        self.piles.truncate(self.finished_piles() as usize);
    }

    #[inline(always)]
    fn finished_piles(&self) -> u32 {
        self.shapes.last().map_or(0, |last| last.piles[1])
    }
}

impl<'a> FromIterator<&'a Board> for Boards {
    fn from_iter<I: IntoIterator<Item = &'a Board>>(boards: I) -> Self {
        let mut batch = Self::default();
        boards.into_iter().for_each(|board| batch.push(board));
        batch
    }
}

impl BoardRef<'_> {
    /// Appends its rows as text, with a `gap` between them.
    pub fn write_rows(self, gap: &str, out: &mut Vec<u8>) {
        let (start, stride) = (out.len(), self.width + gap.len());
        out.resize(start + stride * self.height - gap.len(), b'.');
        for row in out[start..].chunks_exact_mut(stride) {
            row[self.width..].iter_mut().zip(gap.bytes()).for_each(|(place, byte)| *place = byte);
        }
        for &Pile { row, col, height } in self.piles {
            out[start + usize::from(row) * stride + usize::from(col)] = pile_letter(height);
        }
    }

    pub fn to_board(self) -> Board {
        let mut piles = vec![0; self.width * self.height];
        for pile in self.piles {
            piles[usize::from(pile.row) * self.width + usize::from(pile.col)] = pile.height;
        }
        Board::new(self.width, self.height, piles).expect("a batch holds only valid boards")
    }
}
