//! Positions as text.

use std::fmt::{self, Write};
use std::ops::Range;

use super::film::Film;
use crate::puzzle::{Board, Cell, pile_letter};

/// ANSI colours by height, in the order of the pictures' colours.
const PILE_STYLES: [&str; 6] = ["36", "32", "33", "1;33", "31", "35"];

/// The position after some of a film's moves. It displays as plain text: `@` is the pusher, `-`
/// and `|` its last slide, and `#` a merged pile of more than 26 blocks. A note after a row names
/// its piles that are at fault.
#[derive(Clone, Debug)]
pub struct Frame<'a> {
    film: &'a Film,
    played: usize,
    piles: Vec<u16>,
}

impl Film {
    /// The start, and the position after each legal move.
    pub fn frames(&self) -> impl ExactSizeIterator<Item = Frame<'_>> {
        let mut piles: Vec<u16> = self.board.piles().iter().map(|&pile| pile.into()).collect();
        (0..self.moves.len() + 1).map(move |played| {
            for &(cell, height) in self.moves[..played].last().iter().flat_map(|last| &last.changes)
            {
                piles[cell.row * self.board.width() + cell.col] = height;
            }
            Frame { film: self, played, piles: piles.clone() }
        })
    }
}

impl Frame<'_> {
    /// One line on what has just happened.
    pub fn caption(&self) -> String {
        let Film { board, moves, answer, .. } = self.film;
        match (moves[..self.played].last(), answer) {
            (Some(last), Some(answer)) => {
                let (played, total) = (self.played, answer.moves().len());
                format!(
                    "Move {played} of {total}: {}, blocks left: {}",
                    last.direction, last.blocks_left
                )
            }
            (None, Some(answer)) => {
                format!("Start at {}, blocks: {}", answer.start(), board.blocks())
            }
            (_, None) => {
                format!("{} x {}, blocks: {}", board.width(), board.height(), board.blocks())
            }
        }
    }

    /// The text, with ANSI colours if asked, cropped around the pusher to `columns` and `lines`.
    pub fn text(&self, colour: bool, columns: usize, lines: usize) -> String {
        let board = &self.film.board;
        let centre = self.pusher().unwrap_or(Cell::new(0, 0));
        let mut text = String::new();
        for row in window(centre.row, lines, board.height()) {
            for col in window(centre.col, columns / 2, board.width()) {
                let (symbol, style) = self.symbol(Cell::new(row, col));
                let _ = if colour {
                    write!(text, "\x1b[{style}m{symbol}\x1b[0m ")
                } else {
                    write!(text, "{symbol} ")
                };
            }
            text.pop();
            for mark in self.film.marks.iter().filter(|mark| mark.row == row) {
                let _ = write!(text, "  < column {}", mark.col);
            }
            text.push('\n');
        }
        text
    }

    fn pusher(&self) -> Option<Cell> {
        self.film.moves[..self.played].last().map(|last| last.step.to).or(self.film.start())
    }

    fn symbol(&self, cell: Cell) -> (char, &'static str) {
        let pile = self.piles[cell.row * self.film.board.width() + cell.col];
        let slide =
            self.film.moves[..self.played].last().map(|last| (last.step.from, last.step.to));
        let between = |at: usize, a: usize, b: usize| (a.min(b)..=a.max(b)).contains(&at);
        let passed = slide
            .filter(|(a, b)| between(cell.row, a.row, b.row) && between(cell.col, a.col, b.col));
        if self.pusher() == Some(cell) {
            let failed = self.played == self.film.moves.len() && self.film.blunder().is_some();
            ('@', if failed { "1;37;41" } else { "1;7" })
        } else if self.film.marks.contains(&cell) {
            (pile_letter(pile as u8).into(), "1;37;41")
        } else if pile > 0 {
            let letter = if pile > Board::MAX_PILE.into() { b'#' } else { pile_letter(pile as u8) };
            (letter.into(), PILE_STYLES[usize::from(pile).min(PILE_STYLES.len()) - 1])
        } else if let Some((from, to)) = passed {
            (if from.row == to.row { '-' } else { '|' }, "1")
        } else {
            ('.', "2")
        }
    }
}

/// Up to `size` of `total` lines, with `centre` as near the middle as the ends allow.
fn window(centre: usize, size: usize, total: usize) -> Range<usize> {
    let size = size.clamp(1, total);
    let first = centre.saturating_sub(size / 2).min(total - size);
    first..first + size
}

impl fmt::Display for Frame<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text(false, usize::MAX, usize::MAX))
    }
}
