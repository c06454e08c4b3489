use std::fmt;

use super::{Cell, Direction};

/// A start cell and the moves played from it. Only [`verify`](crate::verify) says if it is right.
///
/// ```
/// use pusherboy::{Cell, Solution};
/// let solution = Solution::from_letters(Cell::new(4, 1), "UDU").unwrap();
/// assert_eq!(solution.moves().len(), 3);
/// assert_eq!(solution.to_string(), "4 1 UDU");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Solution {
    start: Cell,
    moves: Vec<Direction>,
}

impl Solution {
    /// An answer that starts on `start`.
    pub fn new(start: Cell, moves: Vec<Direction>) -> Self {
        Self { start, moves }
    }

    /// An answer from a string of `U`, `D`, `L` and `R`; `None` if it holds anything else.
    pub fn from_letters(start: Cell, letters: &str) -> Option<Self> {
        let moves = letters.chars().map(Direction::from_letter).collect::<Option<_>>()?;
        Some(Self { start, moves })
    }

    /// Where the pusher starts.
    pub fn start(&self) -> Cell {
        self.start
    }

    /// The moves, in order.
    pub fn moves(&self) -> &[Direction] {
        &self.moves
    }

    /// The moves as a string of `U`, `D`, `L` and `R`.
    pub fn letters(&self) -> String {
        let letters = self.moves.iter().map(|direction| direction.letter() as u8).collect();
        String::from_utf8(letters).expect("the letters are ASCII")
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.start.row, self.start.col, self.letters())
    }
}
