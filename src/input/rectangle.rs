//! Reads rows that stand at even distances in a text, as every format writes them.

use fearless_simd::{prelude::*, u8x64};

use crate::puzzle::{Board, Boards, Pile};
use crate::simd::{Level, dispatch};

/// Where the cells of a board are in its text.
#[derive(Clone, Copy)]
pub struct Rectangle {
    pub width: usize,
    pub height: usize,
    /// The bytes from the start of one row to the start of the next.
    stride: usize,
}

/// A board that is written as we write it.
pub struct Clean<'a> {
    pub id: Option<&'a str>,
    pub rectangle: Rectangle,
    /// The bytes before its first row, and in all.
    pub start: usize,
    pub length: usize,
    pub lines: u64,
}

impl Rectangle {
    /// For rows with `gap` bytes between them, unless no board has that size.
    #[inline(always)]
    pub fn new(width: usize, height: usize, gap: usize) -> Option<Self> {
        Board::check_size(width, height).is_ok().then_some(Self {
            width,
            height,
            stride: width + gap,
        })
    }

    /// For a text that is only rows of one width, with a `gap` between them.
    #[inline(always)]
    pub fn of(rows: &[u8], gap: &[u8]) -> Option<Self> {
        let width = memchr::memchr(gap[0], rows).unwrap_or(rows.len());
        let own = Self::new(width, (rows.len() + gap.len()) / (width + gap.len()), gap.len())?;
        (own.length() == rows.len() && own.has_gaps(rows, gap)).then_some(own)
    }

    /// The bytes from its first cell to its last.
    #[inline(always)]
    pub fn length(self) -> usize {
        self.stride * (self.height - 1) + self.width
    }

    #[inline(always)]
    pub fn has_gaps(self, text: &[u8], gap: &[u8]) -> bool {
        let mut ends = (1..self.height).map(|row| row * self.stride);
        ends.all(|end| text.get(end - gap.len()..end) == Some(gap))
    }

    /// Adds the board at the start of `text`, unless it has something that is no cell, or too many
    /// blocks. There must be no cell between its rows.
    #[inline]
    pub fn read(self, text: &[u8], boards: &mut Boards) -> bool {
        let (cells, blocks) =
            dispatch!(Level::new(), simd => self.read_piles(simd.0, text, boards));
        let is_board = cells == self.width * self.height && blocks <= Board::MAX_BLOCKS;
        if is_board {
            boards.finish_board(self.width, self.height, blocks);
        } else {
            boards.abandon_board();
        }
        is_board
    }

    /// Gives the number of cells and of blocks. It takes 128 bytes at a time, since a loop for each
    /// row would be mispredicted at each row's end.
    #[inline(always)]
    fn read_piles<S: Simd>(self, simd: S, text: &[u8], boards: &mut Boards) -> (usize, usize) {
        let length = self.length().min(text.len());
        // Multiplying by this and shifting divides any offset in the largest board by the stride.
        let reciprocal = u64::from((1 << 24) / self.stride as u32 + 1);
        let (mut cells, mut blocks) = (0, 0);
        for start in (0..length).step_by(128) {
            let low = classify(simd, &text[start..], length - start);
            let high = if length > start + 64 {
                classify(simd, &text[start + 64..], length - start - 64)
            } else {
                (0, 0)
            };
            cells += (low.1.count_ones() + high.1.count_ones()) as usize;
            let mut letters = u128::from(low.0) | u128::from(high.0) << 64;
            boards.add_piles((0..letters.count_ones()).map(|_| {
                let at = start + letters.trailing_zeros() as usize;
                let row = ((at as u64 * reciprocal) >> 24) as usize;
                let height = text[at] & 0x1F;
                blocks += usize::from(height);
                letters &= letters - 1;
                Pile { row: row as u8, col: (at - row * self.stride) as u8, height }
            }));
        }
        (cells, blocks)
    }
}

/// A bit for each letter, and for each cell, among the first `length` bytes or the first 64.
#[inline(always)]
fn classify<S: Simd>(simd: S, text: &[u8], length: usize) -> (u64, u64) {
    let mut padded = [0; 64];
    let bytes = text.first_chunk().unwrap_or_else(|| {
        padded[..text.len()].copy_from_slice(text);
        &padded
    });
    let bytes = u8x64::load_array_ref(simd, bytes);
    let inside = u64::MAX >> 64_usize.saturating_sub(length);
    let letters = ((bytes | 0x20) - b'a').simd_lt(Board::MAX_PILE).to_bitmask() & inside;
    (letters, letters | bytes.simd_eq(b'.').to_bitmask() & inside)
}
