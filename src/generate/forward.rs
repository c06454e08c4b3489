//! Makes a solvable board by playing forwards, on a grid that is decided as the pusher goes.
//!
//! He may hit the first pile that stands in his way, or any cell before it that nothing has touched
//! yet, which then turns out to have held a pile from the start. A pile is as high as the hits that
//! it gets, so a rest that is never hit was never there.
//!
//! Every draw from the generator is part of the promise that a seed keeps its boards.

use super::effort::Effort;
use super::recipe::Recipe;
use super::rng::Rng;
use crate::puzzle::{Board, Cell, Direction, Solution};

/// A game that has been stuck so often without getting further is given up.
const MOST_DEAD_ENDS: usize = 2000;

#[derive(Clone, Copy, PartialEq)]
enum Square {
    /// It may yet turn out to have held a pile from the start.
    Untouched,
    Empty,
    /// The rest of the pile that began on the cell with this number.
    Rest(usize),
}

/// A move, with what is needed to give it up at a dead end.
struct Move {
    direction: Direction,
    from: Cell,
    /// The number of the cell on which the pile that it hit began.
    origin: usize,
    /// The length of the trail before it.
    trail: usize,
}

struct Forward<'a> {
    recipe: &'a Recipe,
    rng: &'a mut Rng,
    squares: Vec<Square>,
    /// The board so far: the hits on the pile that began on each cell.
    piles: Vec<u8>,
    pusher: Cell,
    moves: Vec<Move>,
    /// Each square that has changed, as it was before.
    trail: Vec<(usize, Square)>,
    /// The cells that could be hit next: those that are untouched, and those with a rest.
    targets: [Vec<(Direction, Cell)>; 2],
}

/// A board and its answer, or `None` if this attempt got stuck.
pub fn plant(recipe: &Recipe, rng: &mut Rng, effort: &mut Effort) -> Option<(Board, Solution)> {
    let cells = recipe.width * recipe.height;
    let start = Cell::new(rng.below(recipe.height), rng.below(recipe.width));
    let squares = vec![Square::Untouched; cells];
    let piles = vec![0; cells];
    let (moves, trail, targets) = Default::default();
    let mut game = Forward { recipe, rng, squares, piles, pusher: start, moves, trail, targets };
    game.set(start, Square::Empty);
    // Restarting never finishes on a dense board. Back off instead, further the longer it is stuck.
    let (mut record, mut dead_ends) = (0, 0);
    while game.moves.len() < recipe.blocks {
        effort.step(game.moves.len());
        if let Some((direction, target)) = game.choose() {
            game.play(direction, target);
            if game.moves.len() > record {
                (record, dead_ends) = (game.moves.len(), 0);
            }
            continue;
        }
        dead_ends += 1;
        if dead_ends > MOST_DEAD_ENDS || game.moves.is_empty() {
            return None;
        }
        (0..game.rng.between(1, 2 + dead_ends / 8)).for_each(|_| game.give_up_last());
    }
    let moves = game.moves.iter().map(|played| played.direction).collect();
    Some((Board::new(recipe.width, recipe.height, game.piles).ok()?, Solution::new(start, moves)))
}

impl Forward<'_> {
    fn choose(&mut self) -> Option<(Direction, Cell)> {
        self.targets.iter_mut().for_each(Vec::clear);
        for direction in Direction::ALL {
            let (mut cell, mut has_run_up) = (self.pusher, false);
            while let Some(next) = self.next(cell, direction) {
                match self.squares[self.number(next)] {
                    Square::Rest(_) => {
                        self.targets[1].extend(has_run_up.then_some((direction, next)));
                        break;
                    }
                    Square::Untouched if has_run_up && self.recipe.may_hold_pile(next) => {
                        self.targets[0].push((direction, next));
                    }
                    _ => {}
                }
                (cell, has_run_up) = (next, true);
            }
        }
        let [untouched, rests] = &self.targets;
        let chases =
            !rests.is_empty() && (untouched.is_empty() || self.rng.chance(self.recipe.tall));
        let targets = if chases { rests } else { untouched };
        (!targets.is_empty()).then(|| self.rng.pick(targets))
    }

    fn play(&mut self, direction: Direction, target: Cell) {
        let origin = match self.squares[self.number(target)] {
            Square::Rest(origin) => origin,
            _ => self.number(target),
        };
        self.moves.push(Move { direction, from: self.pusher, origin, trail: self.trail.len() });
        self.piles[origin] += 1;
        while self.pusher != target {
            self.pusher = self.next(self.pusher, direction).expect("the target is on the grid");
            self.set(self.pusher, Square::Empty);
        }
        let is_free = |&cell: &Cell| !matches!(self.squares[self.number(cell)], Square::Rest(_));
        if let Some(beyond) = self.next(target, direction).filter(is_free)
            && self.piles[origin] < self.recipe.max_pile
            && self.rng.chance(self.recipe.tall)
        {
            self.set(beyond, Square::Rest(origin));
        }
    }

    fn give_up_last(&mut self) {
        let Some(Move { from, origin, trail, .. }) = self.moves.pop() else { return };
        self.piles[origin] -= 1;
        self.pusher = from;
        self.trail.drain(trail..).rev().for_each(|(number, square)| self.squares[number] = square);
    }

    fn set(&mut self, cell: Cell, square: Square) {
        let number = self.number(cell);
        self.trail.push((number, std::mem::replace(&mut self.squares[number], square)));
    }

    fn next(&self, cell: Cell, direction: Direction) -> Option<Cell> {
        cell.step(direction, self.recipe.width, self.recipe.height)
    }

    fn number(&self, cell: Cell) -> usize {
        cell.row * self.recipe.width + cell.col
    }
}
