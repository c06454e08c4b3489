//! What the evaluation sees of a move.
//!
//! The odds that a game begins a board's planted answer are those of its position, which the network
//! learns, times those of its moves as a generator's random choices. So a move's features describe the
//! choices that it stood among, in both directions of time, and their weights are learned too.

use super::fixed_point::{SCORE_ONE, log2_scaled};
use crate::position::{PerLine, Position, Undo, Word};
use crate::puzzle::{Cell, Direction};

/// Boards fall into so many *styles* by the height of their piles, each with its own weights.
pub const STYLES: usize = 8;

// Where each group of features begins among the weights of a style.
const LANDING: usize = 0;
const MERGED: usize = LANDING + 8;
const STOP: usize = MERGED + 1;
const SIGHT: usize = STOP + 3 * 4;
const TARGET: usize = SIGHT + 2 * 4 * 3;
pub const MOVE_FEATURES: usize = TARGET + 8;

/// Some features, each with its amount as a score.
pub type Features = [(usize, i32); 7];

/// What a game's moves so far have left behind that its position does not show.
#[derive(Clone)]
pub struct Trail<W: Word> {
    pub style: usize,
    /// The cells of a row and of a column, and those of them on which a move may end.
    cells: [W; 2],
    stops: [W; 2],
    /// By row and by column, the *marks*: the cells just beyond those that have been hit. Each holds a
    /// pile that has been moved, or would if the pile had been taller.
    marks: [PerLine<W, W>; 2],
    /// Whether the last move left a pile just ahead of the pusher. `None` before the first.
    has_pulled: Option<bool>,
}

/// What [`Trail::undo`] needs.
#[derive(Clone, Copy)]
pub struct TrailUndo {
    /// Whether the marks of the cell that was hit, and of the one beyond, have changed.
    toggled: [bool; 2],
    had_pulled: Option<bool>,
}

impl<W: Word> Trail<W> {
    pub fn new(root: &Position<W>) -> Self {
        let cells = [root.width(), root.height()].map(|count| !W::ZERO >> (W::BITS - count));
        let inner = cells.map(|cells| cells >> 1 & cells << 1);
        let is_inner = |at: Cell| (inner[0] >> at.col & inner[1] >> at.row & W::ONE).any();
        let rests = root.blocks() - root.piles().count();
        Self {
            style: (10 * rests / root.blocks()).min(STYLES - 1),
            cells,
            stops: if root.piles().all(is_inner) { inner } else { cells },
            marks: [PerLine::filled(W::ZERO); 2],
            has_pulled: None,
        }
    }

    /// [`Position::apply`], with the features of the move.
    #[inline(always)]
    pub fn apply(
        &mut self,
        position: &mut Position<W>,
        direction: Direction,
    ) -> Option<(Undo, TrailUndo, Features)> {
        let (pulling, all) = self.stop_choices(position, direction);
        let (rests, ghosts, is_towards_mark) = self.sight(position, direction);
        let undo = position.apply(direction)?;
        let is_at_edge = undo.landing == undo.hit;
        let ahead = position.pile(undo.landing) * u16::from(!is_at_edge);
        let (was_moved, lands_on_mark) = (self.is_marked(undo.hit), self.is_marked(undo.landing));
        let landing = match (ahead, undo.rest) {
            _ if is_at_edge => usize::from(undo.pile > 1),
            (0, _) => 2,
            (_, 0) => 3 + usize::from(lands_on_mark),
            (_, rest) if rest < ahead => 5,
            (_, rest) => 6 + usize::from(rest > 1),
        };
        // All the starts of an opening are one, so the first stop is no choice.
        let stop =
            self.has_pulled.map_or(3, |pulled| usize::from(pulling > 0) + usize::from(pulled));
        let sight = (usize::from(was_moved) * 4 + rests.min(3)) * 3 + ghosts.min(2);
        let target = [was_moved, is_towards_mark, undo.pile == 1].map(usize::from);
        let log = |count: usize| log2_scaled(count.max(1) as f32);
        let is_later = i32::from(self.has_pulled.is_some());
        let features = [
            (LANDING + landing, SCORE_ONE),
            (MERGED, log(usize::from(ahead) * usize::from(landing == 5))),
            (STOP + 3 * stop, SCORE_ONE),
            (STOP + 3 * stop + 1, log(pulling) * is_later),
            (STOP + 3 * stop + 2, log(all) * is_later),
            (SIGHT + sight, SCORE_ONE),
            (TARGET + target[0] * 4 + target[1] * 2 + target[2], SCORE_ONE),
        ];
        let toggled = [was_moved, !is_at_edge & !lands_on_mark & ((ahead == 0) | (undo.rest > 0))];
        self.toggle(&undo, toggled);
        let had_pulled = self.has_pulled.replace(ahead > 0);
        Some((undo, TrailUndo { toggled, had_pulled }, features))
    }

    #[inline(always)]
    pub fn undo(&mut self, undo: &Undo, TrailUndo { toggled, had_pulled }: TrailUndo) {
        self.toggle(undo, toggled);
        self.has_pulled = had_pulled;
    }

    #[inline(always)]
    fn toggle(&mut self, undo: &Undo, toggled: [bool; 2]) {
        for (Cell { row, col }, really) in [(undo.hit, toggled[0]), (undo.landing, toggled[1])] {
            self.marks[0][row] ^= W::from(really) << (col % W::BITS);
            self.marks[1][col] ^= W::from(really) << (row % W::BITS);
        }
    }

    #[inline(always)]
    fn is_marked(&self, cell: Cell) -> bool {
        (self.marks[0][cell.row] & W::bit(cell.col)).any()
    }

    /// Forwards, a generator may prefer to hit a pile that it has moved. Of the nearest marks that the
    /// pusher has a run-up to, this counts those with a pile and those without, and says whether one
    /// lies in `direction`.
    #[inline(always)]
    fn sight(&self, position: &Position<W>, direction: Direction) -> (usize, usize, bool) {
        let (Cell { row, col }, mut marks, mut rests, mut is_towards) =
            (position.pusher(), 0, 0, false);
        for (axis, index, at) in [(0, row, col), (1, col, row)] {
            let (line, here) = (self.marks[axis][index], W::bit(at));
            let behind = (line & here.decrement()).highest() & !(here >> 1);
            let ahead = (line & !here.decrement() & !here).lowest() & !(here << 1);
            let piles = position.line(axis, index).unwrap_or(W::ZERO);
            marks += (behind | ahead).count_ones();
            rests += ((behind | ahead) & piles).count_ones();
            let own = if direction as usize % 2 == 1 { ahead } else { behind };
            is_towards |= own.any() & (axis == usize::from(direction.is_vertical()));
        }
        (rests, marks - rests, is_towards)
    }

    /// Backwards, the pusher backs away from the pile in `direction` to a free cell, its *stop*, and turns.
    /// This counts its choices in that: those that pull a pile along, and all.
    #[inline(always)]
    fn stop_choices(&self, position: &Position<W>, direction: Direction) -> (usize, usize) {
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
        let next = (piles & !below).lowest();
        let previous = (piles & below).highest();
        let behind = if previous.any() { previous.decrement() | previous } else { W::ZERO };
        let is_forwards = matches!(direction, Direction::Down | Direction::Right);
        let beside = if is_forwards { next >> 1 } else { previous << 1 };
        let stops = next.decrement() & !behind & !beside & self.stops[axis] | W::bit(at);

        let choices = |stops: W, [a, b, c, d]: [W; 4]| {
            let here = |way: W| usize::from((way & W::bit(at)).any());
            stops.count_ones() * (here(a) + here(b) + here(c) + here(d)).max(1)
        };
        (choices(stops & (a | b | c | d), pulls), choices(stops, run_ups))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::Rng;
    use crate::position::directions;
    use crate::testing::boards;

    /// [`Trail::stop_choices`], by looking at one cell after another.
    fn plain_stop_choices(
        trail: &Trail<u64>,
        position: &Position<u64>,
        way: Direction,
    ) -> [usize; 2] {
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
            |cell: &Cell| trail.stops[usize::from(way.is_vertical())] >> at(cell) & 1 == 1;
        let others = ray(way).take(ray(way).count() - 1).chain(ray(way.opposite()));
        let stops: Vec<Cell> = others.filter(allowed).chain([here]).collect();

        let ways = |cell, can: &dyn Fn(Cell, Direction) -> bool| {
            Direction::ALL.into_iter().filter(|&way| can(cell, way)).count()
        };
        let pulling = stops.iter().filter(|&&stop| ways(stop, &pulls) > 0).count();
        [pulling * ways(here, &pulls).max(1), stops.len() * ways(here, &has_run_up).max(1)]
    }

    /// Shows `check` each move of a random game on many boards, before it is played.
    fn for_each_move(check: impl Fn(&mut Trail<u64>, &mut Position<u64>, Direction)) {
        let (mut rng, mut checked) = (Rng::new(4, 0), 0);
        for (board, edge) in boards(200, 9, 24).chain(boards(60, 64, 300)) {
            let mut position = Position::<u64>::new(&board, edge);
            let mut trail = Trail::new(&position);
            let Some(&opening) = position.distinct_openings().first() else { continue };
            position.open(opening);
            while let ways @ [_, ..] = &directions(position.moves()).collect::<Vec<_>>()[..] {
                let way = rng.pick(ways);
                check(&mut trail, &mut position, way);
                checked += 1;
                if trail.apply(&mut position, way).is_none() {
                    break;
                }
            }
        }
        assert!(checked > 3000, "only {checked} moves were checked");
    }

    #[test]
    fn the_choices_of_a_stop_equal_a_count_of_the_cells() {
        for_each_move(|trail, position, way| {
            let found: [usize; 2] = trail.stop_choices(position, way).into();
            assert_eq!(found, plain_stop_choices(trail, position, way));
        });
    }

    #[test]
    fn a_move_that_is_undone_leaves_no_trail() {
        for_each_move(|trail, position, way| {
            let state = |trail: &Trail<u64>| {
                let marks =
                    trail.marks.map(|lines| (0..64).map(|at| lines[at]).collect::<Vec<_>>());
                (marks, trail.has_pulled)
            };
            let before = state(trail);
            if let Some((undo, trail_undo, _)) = trail.apply(position, way) {
                position.undo(&undo);
                trail.undo(&undo, trail_undo);
            }
            assert_eq!(state(trail), before);
        });
    }
}
