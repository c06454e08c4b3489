//! The yardstick of `docs/performance.md`: a plain depth-first search from every empty cell, on one
//! thread, in the manner of contest entries. It does not use the library.
//!
//! It reads clean judge-format boards from standard input, and plays by the `clear` rule.

use std::io::{self, BufWriter, Write};

/// Room for the largest board inside a frame of walls.
const STRIDE: usize = 256;
const WALL: i16 = -1;

struct Game {
    cells: Box<[i16; STRIDE * STRIDE]>,
    /// The answer, last move first.
    moves: Vec<char>,
}

impl Game {
    fn cell(&mut self, at: u16) -> &mut i16 {
        &mut self.cells[usize::from(at)]
    }

    fn clears(&mut self, at: u16, blocks: i32) -> bool {
        const DOWN: i16 = STRIDE as i16;
        blocks == 0
            || self.tries(at, -DOWN, 'U', blocks)
            || self.tries(at, DOWN, 'D', blocks)
            || self.tries(at, -1, 'L', blocks)
            || self.tries(at, 1, 'R', blocks)
    }

    #[inline(always)]
    fn tries(&mut self, from: u16, step: i16, letter: char, blocks: i32) -> bool {
        let mut at = from.wrapping_add_signed(step);
        if *self.cell(at) != 0 {
            return false;
        }
        while *self.cell(at) == 0 {
            at = at.wrapping_add_signed(step);
        }
        let (pile, beyond) = (*self.cell(at), at.wrapping_add_signed(step));
        if pile == WALL {
            return false;
        }
        let rest = if *self.cell(beyond) == WALL { 0 } else { pile - 1 };
        *self.cell(at) = 0;
        *self.cell(beyond) += rest;
        let cleared = self.clears(at, blocks - i32::from(pile - rest));
        *self.cell(beyond) -= rest;
        *self.cell(at) = pile;
        if cleared {
            self.moves.push(letter);
        }
        cleared
    }
}

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    let mut words = input.split_ascii_whitespace();
    let mut out = BufWriter::new(io::stdout().lock());
    let mut game = Game { cells: Box::new([WALL; STRIDE * STRIDE]), moves: Vec::new() };
    let place = |row: usize, col: usize| (row + 1) * STRIDE + col + 1;

    while let Some((width, height)) = words.next().zip(words.next()) {
        let [width, height] = [width, height].map(|side| side.parse().map_err(io::Error::other));
        let (width, height): (usize, usize) = (width?, height?);
        let mut blocks = 0;
        for (row, text) in words.by_ref().take(height).enumerate() {
            for (col, letter) in text.bytes().enumerate() {
                let pile = letter.saturating_sub(b'a' - 1);
                game.cells[place(row, col)] = pile.into();
                blocks += i32::from(pile);
            }
            game.cells[place(row, width)] = WALL;
        }
        game.cells[place(height, 0)..place(height, width)].fill(WALL);

        let mut cells = (0..height).flat_map(|row| (0..width).map(move |col| (row, col)));
        let start = cells.find(|&(row, col)| {
            game.cells[place(row, col)] == 0 && game.clears(place(row, col) as u16, blocks)
        });
        match start {
            Some((row, col)) => {
                writeln!(out, "{row}\n{col}\n{}", game.moves.drain(..).rev().collect::<String>())?
            }
            None => writeln!(out, "-1\n-1\nunsolvable")?,
        }
    }
    out.flush()
}
