//! Reads rows that stand at even distances in a text, as every format writes them.

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

use crate::puzzle::{Board, Boards, Pile};

/// Where the cells of a board are in its text.
#[derive(Clone, Copy)]
pub struct Rectangle {
    pub width: usize,
    pub height: usize,
    /// The bytes from the start of one row to the start of the next.
    pub stride: usize,
}

impl Rectangle {
    /// Adds the board at the start of `text`, unless it has something that is no cell, or too many
    /// blocks. Its size must be allowed, and there must be no cell between its rows.
    #[inline]
    pub fn read(self, text: &[u8], boards: &mut Boards) -> bool {
        let (cells, blocks) = dispatch!(Level::new(), simd => self.read_piles(simd, text, boards));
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
        let length = (self.stride * (self.height - 1) + self.width).min(text.len());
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
            while letters != 0 {
                let at = start + letters.trailing_zeros() as usize;
                let (row, height) = (((at as u64 * reciprocal) >> 24) as usize, text[at] & 0x1F);
                boards.push_pile(Pile {
                    row: row as u8,
                    col: (at - row * self.stride) as u8,
                    height,
                });
                (blocks, letters) = (blocks + usize::from(height), letters & (letters - 1));
            }
        }
        (cells, blocks)
    }
}

/// How many of the first `length` bytes are cells.
#[inline]
pub fn count_cells(text: &[u8], length: usize) -> usize {
    dispatch!(Level::new(), simd => {
        let mut count = 0;
        for start in (0..length).step_by(64) {
            count += classify(simd, &text[start..], length - start).1.count_ones() as usize;
        }
        count
    })
}

/// A bit for each letter, and for each cell, among the first `length` bytes or the first 64.
#[inline(always)]
fn classify<S: Simd>(simd: S, text: &[u8], length: usize) -> (u64, u64) {
    let bytes = match text.first_chunk() {
        Some(bytes) => u8x64::load_array_ref(simd, bytes),
        None => u8x64::from_fn(simd, |at| text.get(at).copied().unwrap_or(0)),
    };
    let inside = u64::MAX >> 64_usize.saturating_sub(length);
    let letters = ((bytes | 0x20) - b'a').simd_lt(Board::MAX_PILE).to_bitmask() & inside;
    (letters, letters | bytes.simd_eq(b'.').to_bitmask() & inside)
}
