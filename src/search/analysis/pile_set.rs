//! The piles of the position that a fact is made of.

/// A few piles by their index, in ascending order. Unused places hold [`NONE`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PileSet([u16; 8]);

const NONE: u16 = u16::MAX;

impl PileSet {
    pub fn single(pile: usize) -> Self {
        let mut piles = [NONE; _];
        piles[0] = pile as u16;
        Self(piles)
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().take_while(|&&pile| pile != NONE).map(|&pile| pile.into())
    }

    pub fn contains(&self, pile: usize) -> bool {
        self.0.iter().fold(false, |found, &own| found | (own == pile as u16))
    }

    pub fn is_disjoint(&self, other: &Self) -> bool {
        !self.iter().any(|pile| other.contains(pile))
    }

    /// The union with a disjoint set, unless that has too many piles.
    pub fn union(mut self, other: &Self) -> Option<Self> {
        for (place, pile) in (self.iter().count()..).zip(other.iter()) {
            *self.0.get_mut(place)? = pile as u16;
        }
        self.0.sort_unstable();
        Some(self)
    }
}
