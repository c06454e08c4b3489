//! Names for positions: an exact one for proofs, and a cheap one for the beam.

use super::{Position, Undo, Word};
use crate::puzzle::Cell;

impl<W: Word> Position<W> {
    /// Appends numbers that no other position of this board has: the pusher's cell, and then each
    /// pile's, with its height unless that is 1.
    pub fn push_key(&self, key: &mut Vec<u16>) {
        key.push(self.pusher.number());
        self.piles().for_each(|pile| match self.pile(pile) {
            1 => key.push(pile.number()),
            height => key.extend([pile.number() | 1 << 15, height]),
        });
    }
}

impl Undo {
    /// What the move adds to a hash that sums each cell's random key times its height.
    #[inline(always)]
    pub fn hash_change(&self) -> u32 {
        let term = |cell: Cell, blocks: u16| {
            let mixed = (u64::from(cell.number()) + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            let key = (mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 32;
            (key as u32).wrapping_mul(blocks.into())
        };
        term(self.landing, self.rest).wrapping_sub(term(self.hit, self.pile))
    }
}
