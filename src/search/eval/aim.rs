//! The two aims of the guided search, and how to choose between them.

use crate::position::{Position, Word};

/// Which answer a guided search looks for. Each aim has its own network.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Aim {
    /// The one that the board was made from. Where answers are few, it is the easiest to find.
    Planted,
    /// Whichever is easiest to finish. It looks nothing like the planted one.
    Any,
}

impl Aim {
    pub(crate) fn other(self) -> Self {
        if self == Self::Planted { Self::Any } else { Self::Planted }
    }
}

/// A rough guide to how many answers a board has: the piles for each line of a square board as
/// large, marked down for their height.
pub fn freedom<W: Word>(root: &Position<W>) -> f64 {
    let (piles, area) = (root.piles().count() as f64, (root.width() * root.height()) as f64);
    piles / (2.0 * (area * root.blocks() as f64 / piles).sqrt())
}
