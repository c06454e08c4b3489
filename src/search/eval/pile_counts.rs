//! Counts the piles of a position by height and by how near they are to the border.

use super::features::{EMPTY, KINDS, SINGLE};
use super::network::{HIDDEN, Vector};
use crate::puzzle::Cell;

/// The kinds that are piles.
pub const HEIGHTS: usize = KINDS - SINGLE as usize;
/// The inside, the lines beside the border, the border, and the four cells of each corner.
///
/// A pile in one of the two outer lines cannot be pushed inwards, for want of a run-up.
pub const ZONES: usize = 4;
const _: () = assert!(ZONES * HEIGHTS == HIDDEN, "the counts fill one vector");

pub struct PileCounts {
    /// By zone, and in that by height.
    pub vector: Vector,
    last: Cell,
}

impl PileCounts {
    pub fn new(width: usize, height: usize) -> Self {
        Self { vector: Vector([0; HIDDEN]), last: Cell::new(height - 1, width - 1) }
    }

    /// Changes the kind on `cell`.
    #[inline(always)]
    pub fn replace(&mut self, cell: Cell, old: u8, new: u8) {
        let row = cell.row.min(self.last.row - cell.row).min(2);
        let col = cell.col.min(self.last.col - cell.col).min(2);
        let zone = if row.max(col) < 2 { 3 } else { 2 - row.min(col) };
        let slot = |kind: u8| zone * HEIGHTS + usize::from(kind.wrapping_sub(SINGLE)) % HEIGHTS;
        self.vector.0[slot(old)] -= i16::from(old != EMPTY);
        self.vector.0[slot(new)] += i16::from(new != EMPTY);
    }
}
