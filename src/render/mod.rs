//! Pictures of an answer: text for a terminal, an SVG, or a page that plays it.
//!
//! All three draw a [`Film`], which is recorded with [`Replay`], so none of them knows the rules.
//!
//! ```
//! use pusherboy::render::Film;
//! use pusherboy::{Board, Cell, EdgeRule, Solution};
//!
//! let board: Board = "..a".parse()?;
//! let answer = Solution::from_letters(Cell::new(0, 0), "R");
//! let film = Film::new(&board, answer.as_ref(), EdgeRule::Clear).title("tiny");
//! assert_eq!(film.frames().next().unwrap().to_string(), "@ . a\n");
//! assert!(film.svg().starts_with("<svg"));
//! # Ok::<(), pusherboy::BoardError>(())
//! ```

mod frame;
mod html;
mod svg;

pub use frame::Frame;

use crate::format::printable;
use crate::puzzle::{
    Board, Cell, Direction, EdgeRule, Replay, Solution, Step, VerifyError, verify,
};

/// A board, and an answer played on it as far as it is legal.
#[derive(Clone, Debug)]
#[must_use]
pub struct Film {
    board: Board,
    title: String,
    edge: EdgeRule,
    answer: Option<Solution>,
    takes: Vec<Take>,
    error: Option<VerifyError>,
}

/// One legal move.
#[derive(Clone, Debug)]
struct Take {
    direction: Direction,
    step: Step,
    /// The cells whose piles changed, with their new heights.
    changes: Vec<(Cell, u16)>,
    blocks_left: usize,
}

impl Film {
    /// Plays `answer`, which may be wrong. Without one, the film is of the board alone.
    pub fn new(board: &Board, answer: Option<&Solution>, edge: EdgeRule) -> Self {
        let mut takes = Vec::new();
        if let Some(answer) = answer
            && let Ok(mut game) = Replay::new(board, answer.start(), edge)
        {
            takes.extend(answer.moves().iter().map_while(|&direction| {
                let step = game.play(direction).ok()?;
                let cells = [Some(step.hit), step.rest.filter(|&rest| rest != step.hit)];
                let changes =
                    cells.into_iter().flatten().filter_map(|cell| Some((cell, game.pile(cell)?)));
                Some(Take {
                    direction,
                    step,
                    changes: changes.collect(),
                    blocks_left: game.blocks(),
                })
            }));
        }
        let error = answer.and_then(|answer| verify(board, answer, edge).err());
        Self {
            board: board.clone(),
            title: "PusherBoy".into(),
            edge,
            answer: answer.cloned(),
            takes,
            error,
        }
    }

    /// A heading for the SVG and the page. It is always shown as text.
    pub fn title(self, title: &str) -> Self {
        Self { title: printable(title).into(), ..self }
    }

    /// What is wrong with the answer, if anything is.
    pub fn error(&self) -> Option<VerifyError> {
        self.error
    }

    /// One sentence on how the answer ends.
    pub fn verdict(&self) -> String {
        match (&self.answer, self.error) {
            (None, _) => "No answer to show.".into(),
            (_, Some(error)) => format!("Wrong answer: {error}."),
            (Some(_), None) if self.takes.len() == 1 => "Solved in 1 move.".into(),
            (Some(_), None) => format!("Solved in {} moves.", self.takes.len()),
        }
    }

    /// Where the pusher starts, if that is on the grid.
    fn start(&self) -> Option<Cell> {
        self.answer.as_ref().map(Solution::start).filter(|&start| self.board.pile(start).is_some())
    }

    /// Where a wrong answer goes wrong, and the move that it tries there.
    fn blunder(&self) -> Option<(Cell, Option<Direction>)> {
        match self.error? {
            VerifyError::Move { from, direction, .. } => Some((from, Some(direction))),
            VerifyError::StartOnPile(start) => Some((start, None)),
            _ => None,
        }
    }
}

/// Fill colours by height, from 1 block to 6 and more. All are light enough for dark text.
const PILE_COLOURS: [&str; 6] = ["#9ecae1", "#a1d99b", "#fee08b", "#fdae6b", "#f99aa8", "#c9b1e8"];

/// `text` as the content of an HTML or XML element.
fn escape(text: &str) -> String {
    let legal = text.replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}");
    legal.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
