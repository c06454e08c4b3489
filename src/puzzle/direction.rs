use std::fmt;

use serde::{Deserialize, Serialize};

/// The way the pusher slides.
///
/// ```
/// use pusherboy::Direction;
/// assert_eq!(Direction::from_letter('U'), Some(Direction::Up));
/// assert_eq!(Direction::Up.opposite().letter(), 'D');
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[repr(u8)]
pub enum Direction {
    /// Towards row 0.
    #[serde(rename = "U")]
    Up,
    /// Away from row 0.
    #[serde(rename = "D")]
    Down,
    /// Towards column 0.
    #[serde(rename = "L")]
    Left,
    /// Away from column 0.
    #[serde(rename = "R")]
    Right,
}

impl Direction {
    /// All four directions.
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// `U`, `D`, `L` or `R`.
    #[inline]
    pub const fn letter(self) -> char {
        // Unlike a look-up in a table, a shift lets a whole answer be spelled in vectors.
        (u32::from_le_bytes(*b"UDLR") >> (8 * self as u32)) as u8 as char
    }

    /// The direction that an upper-case letter names.
    pub fn from_letter(letter: char) -> Option<Self> {
        // A search among the letters would be mispredicted at every move of an answer.
        let guess = Self::from_bits(
            Self::ALL.iter().map(|&way| way as usize * usize::from(way.letter() == letter)).sum(),
        );
        (guess.letter() == letter).then_some(guess)
    }

    /// The direction back.
    #[inline(always)]
    pub const fn opposite(self) -> Self {
        Self::from_bits(self as usize ^ 1)
    }

    /// The direction numbered by the two lowest bits.
    #[inline(always)]
    pub(crate) const fn from_bits(bits: usize) -> Self {
        match bits & 3 {
            0 => Self::Up,
            1 => Self::Down,
            2 => Self::Left,
            _ => Self::Right,
        }
    }

    #[inline(always)]
    pub(crate) const fn is_vertical(self) -> bool {
        matches!(self, Self::Up | Self::Down)
    }

    /// The change of row and of column in one step.
    #[inline(always)]
    pub(crate) const fn offset(self) -> (isize, isize) {
        [(-1, 0), (1, 0), (0, -1), (0, 1)][self as usize]
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.letter().fmt(f)
    }
}
