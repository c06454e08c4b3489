//! Makes a solvable board by playing backwards from an empty one.
//!
//! Every draw from the generator is part of the promise that a seed keeps its boards.

use super::recipe::Recipe;
use super::rng::Rng;
use crate::puzzle::{Board, Cell, Direction, EdgeRule, Solution};

/// One move played backwards, with what is needed to give it up at a dead end.
#[derive(Clone, Copy)]
struct Unmove {
    direction: Direction,
    /// Where the pusher stands once the move is played forwards.
    end: Cell,
    /// The cell that is hit.
    hit: Cell,
    /// Blocks moved to `hit` from the cell beyond it.
    taken: u8,
    /// Blocks that are new to the board.
    added: u8,
}

struct Reverse<'a> {
    recipe: &'a Recipe,
    rng: &'a mut Rng,
    piles: Vec<u8>,
    pusher: Cell,
    /// Whether the next move backwards takes a pile if it can, and so makes a taller one.
    keen: bool,
    blocks: usize,
    history: Vec<Unmove>,
    stops: Vec<Cell>,
}

/// A board and its answer, or `None` if this attempt got stuck. Adds the steps taken to `work`.
pub fn plant(recipe: &Recipe, rng: &mut Rng, work: &mut u64) -> Option<(Board, Solution)> {
    let mut game = Reverse {
        recipe,
        rng,
        piles: vec![0; recipe.width * recipe.height],
        pusher: Cell::new(0, 0),
        keen: false,
        blocks: 0,
        history: Vec::with_capacity(recipe.blocks),
        stops: Vec::new(),
    };
    game.place_pusher();
    // Restarting never finishes on a dense board. Back off instead, further the longer it is stuck.
    let (mut record, mut dead_ends) = (0, 0);
    while game.blocks < recipe.blocks {
        *work += 1;
        if game.step() {
            if game.blocks > record {
                (record, dead_ends) = (game.blocks, 0);
            }
            continue;
        }
        dead_ends += 1;
        if dead_ends > 2000 {
            return None;
        }
        for _ in 0..game.rng.between(1, 2 + dead_ends / 8) {
            game.give_up_last();
        }
        if game.history.is_empty() {
            game.place_pusher();
        }
    }
    let moves = game.history.iter().rev().map(|unmove| unmove.direction).collect();
    let board = Board::new(recipe.width, recipe.height, game.piles).ok()?;
    Some((board, Solution::new(game.pusher, moves)))
}

impl Reverse<'_> {
    fn place_pusher(&mut self) {
        loop {
            let row = self.rng.below(self.recipe.height);
            self.pusher = Cell::new(row, self.rng.below(self.recipe.width));
            if self.recipe.may_hold_pile(self.pusher) {
                return;
            }
        }
    }

    /// Plays one move backwards; `false` at a dead end.
    fn step(&mut self) -> bool {
        let Some(unmove) = self.choose_unmove() else { return false };
        *self.pile_mut(unmove.hit) += unmove.taken + unmove.added;
        if let Some(beyond) = self.next(unmove.hit, unmove.direction) {
            *self.pile_mut(beyond) -= unmove.taken;
        }
        self.blocks += usize::from(unmove.added);
        self.history.push(unmove);
        self.choose_stop(unmove).map(|stop| self.pusher = stop).is_some()
    }

    fn give_up_last(&mut self) {
        let Some(unmove) = self.history.pop() else { return };
        *self.pile_mut(unmove.hit) -= unmove.taken + unmove.added;
        if let Some(beyond) = self.next(unmove.hit, unmove.direction) {
            *self.pile_mut(beyond) += unmove.taken;
        }
        self.blocks -= usize::from(unmove.added);
        self.pusher = unmove.end;
    }

    fn choose_unmove(&mut self) -> Option<Unmove> {
        let (end, recipe) = (self.pusher, self.recipe);
        if recipe.over_edge > 0.0
            && self.rng.chance(recipe.over_edge)
            && let Some(direction) = self.choose_direction(|game, way| game.can_spill(end, way))
        {
            return Some(self.spill(direction));
        }
        let direction = self
            .keen
            .then(|| self.choose_direction(|game, way| game.can_take(end, way)))
            .flatten()
            .or_else(|| self.choose_direction(|game, way| game.has_run_up(end, way)))?;
        let ahead = self.pile_ahead(end, direction);
        let taken = if ahead > 1 && self.rng.chance(recipe.merge) {
            self.rng.between(1, usize::from(ahead) - 1) as u8
        } else if ahead < recipe.max_pile {
            ahead
        } else {
            0
        };
        Some(Unmove { direction, end, hit: end, taken, added: 1 })
    }

    fn choose_direction(&mut self, fits: impl Fn(&Self, Direction) -> bool) -> Option<Direction> {
        let (mut fitting, mut count) = (Direction::ALL, 0);
        for direction in Direction::ALL.into_iter().filter(|&direction| fits(self, direction)) {
            fitting[count] = direction;
            count += 1;
        }
        (count > 0).then(|| self.rng.pick(&fitting[..count]))
    }

    /// A move that pushes a tall pile against the edge.
    fn spill(&mut self, direction: Direction) -> Unmove {
        let end = self.pusher;
        match self.next(end, direction) {
            Some(hit) => Unmove { direction, end, hit, taken: 0, added: 1 },
            None => {
                let room = (self.recipe.blocks - self.blocks).min(self.recipe.max_pile.into());
                let added = self.rng.between(2, room.min(6)) as u8;
                Unmove { direction, end, hit: end, taken: 0, added }
            }
        }
    }

    /// Where the pusher came from: two or more free cells back from the pile.
    fn choose_stop(&mut self, unmove: Unmove) -> Option<Cell> {
        let back = unmove.direction.opposite();
        let is_start = self.blocks == self.recipe.blocks;
        let mut stops = std::mem::take(&mut self.stops);
        stops.clear();
        let run = std::iter::successors(Some(unmove.hit), |&cell| self.free_next(cell, back));
        stops.extend(run.skip(2).filter(|&cell| is_start || self.recipe.may_hold_pile(cell)));

        // Without a preference for cells next to a pile, nearly every pile would be one block.
        let spills = self.recipe.over_edge > 0.0 && self.rng.chance(self.recipe.over_edge / 2.0);
        self.keen = self.rng.chance(self.recipe.tall);
        if spills || self.keen {
            let test = if spills { Self::can_spill } else { Self::can_take };
            let preferred =
                |&cell: &Cell| Direction::ALL.into_iter().any(|way| test(self, cell, way));
            if stops.iter().any(preferred) {
                stops.retain(preferred);
            }
        }
        let stop = (!stops.is_empty()).then(|| self.rng.pick(&stops));
        self.stops = stops;
        stop
    }

    /// Whether a move in `direction` that ends on `cell` could have pushed the pile beyond it.
    fn can_take(&self, cell: Cell, direction: Direction) -> bool {
        (1..self.recipe.max_pile).contains(&self.pile_ahead(cell, direction))
            && self.has_run_up(cell, direction)
    }

    /// Whether a move in `direction` that ends on `cell` could have pushed a pile over the edge.
    fn can_spill(&self, cell: Cell, direction: Direction) -> bool {
        match (self.recipe.edge, self.next(cell, direction)) {
            (EdgeRule::Clear, None) => {
                (self.recipe.blocks - self.blocks).min(self.recipe.max_pile.into()) >= 2
                    && self.has_run_up(cell, direction)
            }
            (EdgeRule::Stay, Some(hit)) => {
                self.next(hit, direction).is_none()
                    && (1..self.recipe.max_pile).contains(&self.pile(hit))
                    && self.has_run_up(hit, direction)
            }
            _ => false,
        }
    }

    fn has_run_up(&self, hit: Cell, direction: Direction) -> bool {
        let back = direction.opposite();
        self.free_next(hit, back).and_then(|cell| self.free_next(cell, back)).is_some()
    }

    fn pile_ahead(&self, cell: Cell, direction: Direction) -> u8 {
        self.next(cell, direction).map_or(0, |ahead| self.pile(ahead))
    }

    fn free_next(&self, cell: Cell, direction: Direction) -> Option<Cell> {
        self.next(cell, direction).filter(|&next| self.pile(next) == 0)
    }

    fn next(&self, cell: Cell, direction: Direction) -> Option<Cell> {
        cell.step(direction, self.recipe.width, self.recipe.height)
    }

    fn pile(&self, cell: Cell) -> u8 {
        self.piles[cell.row * self.recipe.width + cell.col]
    }

    fn pile_mut(&mut self, cell: Cell) -> &mut u8 {
        &mut self.piles[cell.row * self.recipe.width + cell.col]
    }
}
