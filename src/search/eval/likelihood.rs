//! How likely a generator was to plant the moves of a game.
//!
//! A solvable board is made by playing backwards. So the odds that a game begins the planted answer
//! are those of its position, which the network learns, times those of its moves as random choices
//! of backward play, which this works out. In the model, the pusher backs away from each pile to a
//! random free cell, its *stop*, and may prefer a stop from which it can pull a pile along.

use super::network::log2_scaled;
use crate::position::{Position, Undo, Word};
use crate::puzzle::{Cell, Direction};

/// The chance of a move that the model never makes. Other generators do make them.
const ODD_MOVE: f32 = 0.01;
/// The chance of pushing a tall pile off the grid.
const SPILL: f32 = 0.1;

/// The settings that a board was probably made with.
#[derive(Clone, Copy)]
pub struct Style<W> {
    /// The chance of preferring to pull a pile, and that of pulling only a part of it.
    tall: f32,
    merge: f32,
    /// The cells of a row and of a column, and those of them that can be a stop.
    cells: [W; 2],
    stops: [W; 2],
}

#[derive(Clone, Copy, Default)]
pub struct Likelihood {
    /// As a score.
    pub log: i32,
    /// Whether the last move left a pile just ahead of the pusher. `None` before the first.
    has_pulled: Option<bool>,
}

impl<W: Word> Style<W> {
    pub fn of(root: &Position<W>) -> Self {
        let cells = [root.width(), root.height()].map(|count| !W::ZERO >> (W::BITS - count));
        let inner = cells.map(|cells| cells >> 1 & cells << 1);
        let is_inner = |at: Cell| (inner[0] >> at.col & inner[1] >> at.row & W::ONE).any();
        // The share of the moves that leave a rest tells the settings closely enough.
        let rests = 1.0 - root.piles().count() as f32 / root.blocks() as f32;
        Self {
            tall: (1.52 * rests).clamp(0.05, 0.97),
            merge: (0.7 * (0.7 - rests)).clamp(0.03, 0.15),
            cells,
            stops: if root.piles().all(is_inner) { inner } else { cells },
        }
    }

    /// [`Position::apply`], with the likelihood of the game that is one move longer than `before`.
    #[inline(always)]
    pub fn apply(
        &self,
        position: &mut Position<W>,
        direction: Direction,
        before: Likelihood,
    ) -> Option<(Undo, Likelihood)> {
        // All the starts of an opening are one, so the first stop is no choice.
        let stop = match before.has_pulled {
            Some(has_pulled) => self.stop_chance(position, direction, has_pulled),
            None => 1.0,
        };
        let undo = position.apply(direction)?;
        let ahead = position.pile(undo.landing) * u16::from(undo.landing != undo.hit);
        let pull = match (ahead, undo.rest) {
            (0, _) if undo.pile > 1 => SPILL,
            (0, _) | (1, 1) => 1.0,
            (_, 0) => ODD_MOVE,
            (_, rest) if rest < ahead => self.merge / f32::from(ahead - 1),
            _ => 1.0 - self.merge,
        };
        // The factor is the natural logarithm of 2.
        let log = before.log + ((log2_scaled(stop * pull) * 177) >> 8);
        Some((undo, Likelihood { log, has_pulled: Some(ahead > 0) }))
    }

    /// The chance that the pusher, backing away from the pile in `direction`, stopped where it is
    /// and then turned the way of the last move.
    #[inline(always)]
    fn stop_chance(&self, position: &Position<W>, direction: Direction, has_pulled: bool) -> f32 {
        let (Cell { row, col }, axis) = (position.pusher(), usize::from(direction.is_vertical()));
        let (index, at) = if direction.is_vertical() { (col, row) } else { (row, col) };
        let line = |offset| match position.line(axis, index.wrapping_add_signed(offset)) {
            Some(piles) => (piles, !piles & self.cells[axis]),
            None => (W::ZERO, W::ZERO),
        };
        let ((piles, free), before, after) = (line(0), line(-1), line(1));

        // For each way to arrive on a cell of this line, the cells with a run-up and a pile to pull.
        let run_ups = [
            before.1 & line(-2).1,
            after.1 & line(2).1,
            free << 1 & free << 2,
            free >> 1 & free >> 2,
        ];
        let [a, b, c, d] = run_ups;
        let pulls @ [a, b, c, d] = [a & after.0, b & before.0, c & piles >> 1, d & piles << 1];

        // The stops are the free cells around the pusher, but for the one beside the pile.
        let below = W::bit(at).decrement();
        let (next, previous) = ((piles & !below).lowest(), (piles & below).highest());
        let behind = if previous.any() { previous.decrement() | previous } else { W::ZERO };
        let is_forwards = matches!(direction, Direction::Down | Direction::Right);
        let beside = if is_forwards { next >> 1 } else { previous << 1 };
        let stops = next.decrement() & !behind & !beside & self.stops[axis] | W::bit(at);

        let choices = |stops: W, [a, b, c, d]: [W; 4]| {
            let here = |way: W| usize::from((way & W::bit(at)).any());
            (stops.count_ones() * (here(a) + here(b) + here(c) + here(d))) as f32
        };
        let (preferred, at_random) =
            (stops & (a | b | c | d), 1.0 / choices(stops, run_ups).max(1.0));
        let tall = if preferred.any() { self.tall } else { 0.0 };
        let by_preference =
            if has_pulled { tall / choices(preferred, pulls).max(1.0) } else { 0.0 };
        by_preference + (1.0 - tall) * at_random
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::Rng;
    use crate::position::directions;
    use crate::testing::boards;

    /// [`Style::stop_chance`], by looking at one cell after another.
    fn plain(
        style: &Style<u64>,
        position: &Position<u64>,
        way: Direction,
        has_pulled: bool,
    ) -> f32 {
        let step = |cell: Cell, way| cell.step(way, position.width(), position.height());
        let free = |cell, way| step(cell, way).filter(|&next| position.pile(next) == 0);
        let has_run_up = |cell, way: Direction| {
            free(cell, way.opposite()).and_then(|cell| free(cell, way.opposite())).is_some()
        };
        let pulls = |cell, way| {
            has_run_up(cell, way) && step(cell, way).is_some_and(|next| position.pile(next) > 0)
        };
        let here = position.pusher();
        let ray = |way| std::iter::successors(free(here, way), move |&cell| free(cell, way));
        let at = |cell: &Cell| if way.is_vertical() { cell.row } else { cell.col };
        let allowed =
            |cell: &Cell| style.stops[usize::from(way.is_vertical())] >> at(cell) & 1 == 1;
        let others = ray(way).take(ray(way).count() - 1).chain(ray(way.opposite()));
        let stops: Vec<Cell> = others.filter(allowed).chain([here]).collect();

        let ways = |cell, can: &dyn Fn(Cell, Direction) -> bool| {
            Direction::ALL.into_iter().filter(|&way| can(cell, way)).count()
        };
        let preferred = stops.iter().filter(|&&stop| ways(stop, &pulls) > 0).count();
        let tall = if preferred > 0 { style.tall } else { 0.0 };
        let share = |choices: usize| 1.0 / choices.max(1) as f32;
        f32::from(has_pulled) * tall * share(preferred * ways(here, &pulls))
            + (1.0 - tall) * share(stops.len() * ways(here, &has_run_up))
    }

    #[test]
    fn the_chance_of_a_stop_equals_a_count_of_the_cells() {
        let (mut rng, mut compared) = (Rng::new(4, 0), 0);
        for (board, edge) in boards(200, 9, 24).chain(boards(60, 64, 300)) {
            let mut position = Position::<u64>::new(&board, edge);
            let style = Style::of(&position);
            let Some(&opening) = position.distinct_openings().first() else { continue };
            position.open(opening);
            while let ways @ [_, ..] = &directions(position.moves()).collect::<Vec<_>>()[..] {
                let (way, has_pulled) = (rng.pick(ways), rng.chance(0.5));
                let expected = plain(&style, &position, way, has_pulled);
                let found = style.stop_chance(&position, way, has_pulled);
                assert!(
                    (found - expected).abs() < 1e-6,
                    "{found} for {expected}: {board:?} {edge}"
                );
                compared += 1;
                if position.apply(way).is_none() {
                    break;
                }
            }
        }
        assert!(compared > 3000, "only {compared} stops were compared");
    }
}
