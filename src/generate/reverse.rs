//! Makes a solvable board by playing backwards from an empty one.
//!
//! Every draw from the generator is part of the promise that a seed keeps its boards.

use super::effort::Effort;
use super::recipe::Recipe;
use super::rng::Rng;
use crate::puzzle::{Board, Cell, Direction, EdgeRule, Solution};

/// The grid is one list, with walls around it that are as thick as a run-up is long.
const WALLS: usize = 2;
const WALL: u8 = u8::MAX;

/// Some directions, as a bit for each.
type Ways = u8;

/// One move played backwards, with what is needed to give it up at a dead end.
#[derive(Clone, Copy)]
struct Unmove {
    direction: Direction,
    /// Where the pusher stands once the move is played forwards.
    end: usize,
    /// The cell that is hit.
    hit: usize,
    /// Blocks moved to `hit` from the cell beyond it.
    taken: u8,
    /// Blocks that are new to the board.
    added: u8,
}

struct Reverse<'a> {
    recipe: &'a Recipe,
    rng: &'a mut Rng,
    piles: Vec<u8>,
    stride: usize,
    pusher: usize,
    /// Whether the next move backwards takes a pile if it can, and so makes a taller one.
    keen: bool,
    blocks: usize,
    history: Vec<Unmove>,
}

/// A board and its answer, or `None` if this attempt got stuck.
pub fn plant(recipe: &Recipe, rng: &mut Rng, effort: &mut Effort) -> Option<(Board, Solution)> {
    let (&Recipe { width, height, .. }, stride) = (recipe, recipe.width + WALLS);
    let rows = (WALLS..WALLS + height).map(|row| row * stride..row * stride + width);
    let mut piles = vec![WALL; (height + 2 * WALLS) * stride];
    let history = Vec::with_capacity(recipe.blocks);
    rows.clone().for_each(|row| piles[row].fill(0));
    let mut game =
        Reverse { recipe, rng, piles, stride, pusher: 0, keen: false, blocks: 0, history };
    game.place_pusher();
    // Restarting never finishes on a dense board. Back off instead, further the longer it is stuck.
    let (mut record, mut dead_ends) = (0, 0);
    while game.blocks < recipe.blocks {
        effort.step(game.blocks);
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
    let mut piles = Vec::with_capacity(width * height);
    rows.for_each(|row| piles.extend(&game.piles[row]));
    let start = Cell::new(game.pusher / stride - WALLS, game.pusher % stride);
    Some((Board::new(width, height, piles).ok()?, Solution::new(start, moves)))
}

impl Reverse<'_> {
    fn place_pusher(&mut self) {
        loop {
            let row = self.rng.below(self.recipe.height);
            let col = self.rng.below(self.recipe.width);
            self.pusher = (row + WALLS) * self.stride + col;
            if self.recipe.may_hold_pile(Cell::new(row, col)) {
                return;
            }
        }
    }

    /// Plays one move backwards; `false` at a dead end.
    fn step(&mut self) -> bool {
        let Some(unmove) = self.choose_unmove() else { return false };
        let beyond = self.next(unmove.hit, unmove.direction, 1);
        self.piles[unmove.hit] += unmove.taken + unmove.added;
        self.piles[beyond] -= unmove.taken;
        self.blocks += usize::from(unmove.added);
        self.history.push(unmove);
        self.choose_stop(unmove).map(|stop| self.pusher = stop).is_some()
    }

    fn give_up_last(&mut self) {
        let Some(unmove) = self.history.pop() else { return };
        let beyond = self.next(unmove.hit, unmove.direction, 1);
        self.piles[unmove.hit] -= unmove.taken + unmove.added;
        self.piles[beyond] += unmove.taken;
        self.blocks -= usize::from(unmove.added);
        self.pusher = unmove.end;
    }

    fn choose_unmove(&mut self) -> Option<Unmove> {
        let (end, recipe) = (self.pusher, self.recipe);
        if recipe.over_edge > 0.0
            && self.rng.chance(recipe.over_edge)
            && let Some(direction) = self.choose_direction(self.spills(end))
        {
            return Some(self.spill(direction));
        }
        let takes = self.takes(end) * u8::from(self.keen);
        let direction =
            self.choose_direction(if takes != 0 { takes } else { self.run_ups(end) })?;
        let pulls = self.keen | !recipe.leaves_piles;
        let ahead = self.piles[self.next(end, direction, 1)] % WALL * u8::from(pulls);
        let taken = if ahead > 1 && self.rng.chance(recipe.merge) {
            self.rng.between(1, usize::from(ahead) - 1) as u8
        } else {
            ahead * u8::from(ahead < recipe.max_pile)
        };
        Some(Unmove { direction, end, hit: end, taken, added: 1 })
    }

    #[inline(always)]
    fn choose_direction(&mut self, ways: Ways) -> Option<Direction> {
        // A loop over the bits would be mispredicted.
        let without_lowest = |ways: Ways| ways & ways.wrapping_sub(1);
        let second = without_lowest(ways);
        let third = without_lowest(second);
        let from = [ways, second, third, without_lowest(third)];
        let count = from.iter().filter(|&&ways| ways != 0).count();
        (count > 0)
            .then(|| Direction::from_bits(from[self.rng.below(count)].trailing_zeros() as usize))
    }

    /// A move that pushes a tall pile against the edge.
    fn spill(&mut self, direction: Direction) -> Unmove {
        let (end, hit) = (self.pusher, self.next(self.pusher, direction, 1));
        if self.piles[hit] != WALL {
            return Unmove { direction, end, hit, taken: 0, added: 1 };
        }
        let added = self.rng.between(2, self.room().min(6)) as u8;
        Unmove { direction, end, hit: end, taken: 0, added }
    }

    /// Where the pusher came from: two or more free cells back from the pile.
    fn choose_stop(&mut self, Unmove { hit, direction, .. }: Unmove) -> Option<usize> {
        let spills = self.recipe.over_edge > 0.0 && self.rng.chance(self.recipe.over_edge / 2.0);
        self.keen = self.rng.chance(self.recipe.tall);
        // A run that begins off the border meets it only in its last cell.
        let avoids_border = self.recipe.margin() > 0 && self.blocks < self.recipe.blocks;
        let back = |cells: usize| self.next(hit, direction, -(cells as isize));
        let mut stops = 0;
        while (self.piles[back(stops + 2)] == 0)
            & !(avoids_border & (self.piles[back(stops + 3)] == WALL))
        {
            stops += 1;
        }
        let last = stops.checked_sub(1)?;
        // Without a preference for cells next to a pile, nearly every pile would be one block.
        let (mut preferred, mut count) = ([0u8; Board::MAX_SIDE], 0);
        let across = if self.next(hit, direction, 1).abs_diff(hit) == 1 { self.stride } else { 1 };
        for stop in 0..if spills || self.keen { stops } else { 0 } {
            let cell = back(stop + 2);
            let ways = if spills { self.spills(cell) } else { self.takes_along(cell, across) };
            preferred[count] = stop as u8;
            // Along the run, only its last cell can be next to a pile.
            let takes_behind =
                !spills & (stop == last) & (stop > 0) & self.can_grow(self.piles[back(stop + 3)]);
            count += usize::from((ways != 0) | takes_behind);
        }
        let chosen = self.rng.below(if count > 0 { count } else { stops });
        let stop = if count > 0 { preferred[chosen].into() } else { chosen };
        Some(self.next(hit, direction, -(stop as isize + 2)))
    }

    /// The moves that end on `cell` and could have pushed the pile beyond it.
    #[inline(always)]
    fn takes(&self, cell: usize) -> Ways {
        self.takes_along(cell, self.stride) | self.takes_along(cell, 1) << 2
    }

    /// As [`Self::takes`], against and with the direction in which cells are `step` apart.
    #[inline(always)]
    fn takes_along(&self, cell: usize, step: usize) -> Ways {
        let before = self.piles[cell - step];
        let after = self.piles[cell + step];
        let is_free_before = before | self.piles[cell - 2 * step] == 0;
        let is_free_after = after | self.piles[cell + 2 * step] == 0;
        u8::from(self.can_grow(before) & is_free_after)
            | u8::from(self.can_grow(after) & is_free_before) << 1
    }

    /// The moves that end on `cell` and could have pushed a pile over the edge.
    fn spills(&self, cell: usize) -> Ways {
        let is_wall = |way, cells| self.piles[self.next(cell, way, cells)] == WALL;
        ways(|way| match self.recipe.edge {
            EdgeRule::Clear => is_wall(way, 1) && self.room() >= 2 && self.has_run_up(cell, way),
            EdgeRule::Stay => {
                let hit = self.next(cell, way, 1);
                is_wall(way, 2) && self.can_grow(self.piles[hit]) && self.has_run_up(hit, way)
            }
            EdgeRule::Forbid => false,
        })
    }

    #[inline(always)]
    fn run_ups(&self, cell: usize) -> Ways {
        ways(|way| self.has_run_up(cell, way))
    }

    #[inline(always)]
    fn has_run_up(&self, hit: usize, direction: Direction) -> bool {
        self.piles[self.next(hit, direction, -1)] | self.piles[self.next(hit, direction, -2)] == 0
    }

    #[inline(always)]
    fn can_grow(&self, pile: u8) -> bool {
        pile.wrapping_sub(1) < self.recipe.max_pile - 1
    }

    /// The most blocks that one move may add.
    fn room(&self) -> usize {
        (self.recipe.blocks - self.blocks).min(self.recipe.max_pile.into())
    }

    #[inline(always)]
    fn next(&self, cell: usize, direction: Direction, cells: isize) -> usize {
        let (down, right) = direction.offset();
        cell.wrapping_add_signed(cells * (down * self.stride as isize + right))
    }
}

#[inline(always)]
fn ways(fits: impl Fn(Direction) -> bool) -> Ways {
    let [up, down, left, right] = Direction::ALL;
    u8::from(fits(up))
        | u8::from(fits(down)) << 1
        | u8::from(fits(left)) << 2
        | u8::from(fits(right)) << 3
}
