use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Cell, Direction};

/// A start cell and the moves played from it. Only [`verify`](crate::verify) says if it is right.
///
/// ```
/// use pusherboy::{Cell, Solution};
/// let solution = Solution::from_letters(Cell::new(4, 1), "UDU").unwrap();
/// assert_eq!(solution.moves().len(), 3);
/// assert_eq!(solution.to_string(), "4 1 UDU");
/// assert_eq!("4 1 UDU".parse(), Ok(solution.clone()));
/// assert_eq!(serde_json::to_string(&solution)?, r#"{"row":4,"col":1,"moves":"UDU"}"#);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Fields", into = "Fields")]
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

/// Text that is not a [`Solution`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("an answer is a row, a column and moves of U, D, L and R, such as 4 1 UDU")]
#[non_exhaustive]
pub struct SolutionError;

/// Reads a row, a column and the moves, if there are any, with white space between.
impl FromStr for Solution {
    type Err = SolutionError;

    fn from_str(text: &str) -> Result<Self, SolutionError> {
        let (row, col, moves) = match text.split_whitespace().collect::<Vec<_>>()[..] {
            [row, col] => (row, col, ""),
            [row, col, moves] => (row, col, moves),
            _ => return Err(SolutionError),
        };
        let number = |word: &str| word.parse().or(Err(SolutionError));
        Fields { row: number(row)?, col: number(col)?, moves: moves.into() }.try_into()
    }
}

/// An answer as a result has it.
#[derive(Serialize, Deserialize)]
struct Fields {
    row: usize,
    col: usize,
    moves: String,
}

impl From<Solution> for Fields {
    fn from(solution: Solution) -> Self {
        Self { row: solution.start.row, col: solution.start.col, moves: solution.letters() }
    }
}

impl TryFrom<Fields> for Solution {
    type Error = SolutionError;

    fn try_from(Fields { row, col, moves }: Fields) -> Result<Self, SolutionError> {
        Self::from_letters(Cell::new(row, col), &moves).ok_or(SolutionError)
    }
}
