//! Where a walk begins: one set of blocks, and the places from which the pusher sets out.

use fearless_simd::{prelude::*, u8x64};

use super::cells::{BYTES, Lane, pack, unpack};
use crate::position::{Moves, Opening, Position, Word};
use crate::puzzle::{Board, Cell, Direction, EdgeRule};

/// The batches take memory for each pair of blocks: 0.7 MiB with this many.
pub const MOST_BLOCKS: usize = 64;
/// No board with so few blocks has more distinct openings.
pub const MOST_STARTS: usize = 2 * MOST_BLOCKS;
/// A pile up to this high is listed without a loop.
const LOW_PILE: usize = 8;

#[derive(Clone, Copy)]
pub struct Grid {
    /// The packed cell at the bottom right.
    pub last: u16,
    pub edge: EdgeRule,
}

pub struct Root {
    pub grid: Grid,
    blocks: [u16; MOST_BLOCKS + LOW_PILE],
    block_count: usize,
    /// The packed cell and the height of each pile, with room for a whole vector.
    pub piles: [[u16; MOST_BLOCKS + u16::LANES]; 2],
    pub pile_count: usize,
    /// For each start, the pusher's packed cell and the moves to search from there.
    pub starts: [[u16; MOST_STARTS + BYTES]; 2],
    pub start_count: usize,
}

impl Root {
    #[inline(always)]
    pub fn empty(width: usize, height: usize, edge: EdgeRule) -> Self {
        Self {
            grid: Grid { last: pack(Cell::new(height - 1, width - 1)), edge },
            blocks: [0; _],
            block_count: 0,
            piles: [[0; _]; 2],
            pile_count: 0,
            starts: [[0; _]; 2],
            start_count: 0,
        }
    }

    /// The position, with some of its `moves` as the one start.
    pub fn new<W: Word>(position: &Position<W>, moves: Moves) -> Self {
        let mut root = Self::empty(position.width(), position.height(), position.edge());
        position.piles().for_each(|pile| root.add_pile(pile, position.pile(pile).into()));
        root.set_start(0, pack(position.pusher()), moves);
        root.start_count = 1;
        root
    }

    /// Reads 64 cells at a time, since a loop for each row would mispredict at each row's end.
    #[inline(always)]
    pub fn add_board(&mut self, simd: impl Simd, board: &Board) {
        let width = board.width() as u16;
        for (number, piles) in board.piles().chunks(64).enumerate() {
            let mut padded = [0; 64];
            padded[..piles.len()].copy_from_slice(piles);
            for at in u8x64::from_slice(simd, &padded).simd_gt(0).to_bitmask().ones() {
                let index = (64 * number + at) as u16;
                let cell = Cell::new((index / width).into(), (index % width).into());
                self.add_pile(cell, padded[at].into());
            }
        }
    }

    #[inline(always)]
    fn add_pile(&mut self, cell: Cell, height: usize) {
        self.blocks[self.block_count..][..LOW_PILE].fill(pack(cell));
        if height > LOW_PILE {
            self.blocks[self.block_count..][..height].fill(pack(cell));
        }
        self.block_count += height;
        let [cells, heights] = &mut self.piles;
        (cells[self.pile_count], heights[self.pile_count]) = (pack(cell), height as u16);
        self.pile_count += 1;
    }

    #[inline(always)]
    pub fn blocks(&self) -> &[u16] {
        &self.blocks[..self.block_count]
    }

    #[inline(always)]
    pub fn set_start(&mut self, index: usize, pusher: u16, moves: Moves) {
        let [pushers, allowed] = &mut self.starts;
        (pushers[index % MOST_STARTS], allowed[index % MOST_STARTS]) = (pusher, moves.into());
    }

    /// The opening that a start with one move stands for.
    pub fn opening(&self, index: usize) -> Opening {
        let [pusher, moves] = self.starts.each_ref().map(|values| values[index]);
        Opening::from_start(unpack(pusher), Direction::from_bits(moves.trailing_zeros() as usize))
    }
}
