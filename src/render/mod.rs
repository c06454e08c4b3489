//! Pictures of an answer: text for a terminal, an SVG, or a page that plays it.
//!
//! All three draw a [`Film`], which is recorded with [`Replay`](crate::Replay), so none of them
//! knows the rules.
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

mod film;
mod frame;
mod html;
mod svg;

pub use film::Film;
pub use frame::Frame;
