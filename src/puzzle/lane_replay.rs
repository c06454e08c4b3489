//! Replays 32 answers at a time, one in each lane of a SIMD vector.
//!
//! One by one, replays would take a quarter of a small board's time. This shares no code with the
//! search and keeps a board in another way, so a fault in one does not hide in the other.

use fearless_simd::{Level, dispatch, i8x32, mask8x32, prelude::*};

use super::batch::BoardRef;
use super::board::Cell;
use super::direction::Direction;
use super::edge::EdgeRule;
use super::replay::verify;
use super::solution::Solution;

const LANES: usize = 32;
/// The most blocks of a board that a lane takes. Others are left to the plain rules.
pub const MOST_BLOCKS: usize = 64;
/// Pads the moves of a shorter answer.
const NO_MOVE: i8 = 4;

/// A number for each answer. Rows, columns and their differences all fit.
type Numbers = [i8; LANES];

/// A board, with a start and moves that are said to clear it.
pub type GameRef<'a> = (BoardRef<'a>, Cell, &'a [Direction]);

/// The place of the first of some answers that does not solve its board.
pub fn first_wrong<'a>(
    level: Level,
    edge: EdgeRule,
    mut answers: impl Iterator<Item = GameRef<'a>>,
) -> Option<usize> {
    for first in (0..).step_by(LANES) {
        let mut games = Games::new();
        answers.by_ref().take(LANES).for_each(|answer| games.push(answer, edge));
        let wrong = dispatch!(level, simd => games.replay(simd, edge).to_bitmask()) | games.refused;
        if wrong != 0 {
            return Some(first + wrong.trailing_zeros() as usize);
        } else if games.count < LANES {
            break;
        }
    }
    None
}

/// Up to a vector of answers. A lane without one has no pile and no move, and so is right.
struct Games {
    count: usize,
    /// Rows and columns.
    start: [Numbers; 2],
    last: [Numbers; 2],
    /// Each pile's row, column and height. Piles that merge stay apart, and share a cell.
    piles: [[Numbers; 3]; MOST_BLOCKS],
    moves: [Numbers; MOST_BLOCKS],
    most_piles: usize,
    most_moves: usize,
    /// A bit for each answer that is known to be wrong without a replay.
    refused: u64,
}

impl Games {
    fn new() -> Self {
        Self {
            count: 0,
            start: [[0; _]; _],
            last: [[0; _]; _],
            piles: [[[0; _]; _]; _],
            moves: [[NO_MOVE; _]; _],
            most_piles: 0,
            most_moves: 0,
            refused: 0,
        }
    }

    #[inline]
    fn push(&mut self, (board, start, moves): GameRef, edge: EdgeRule) {
        let lane = self.count % LANES;
        self.count += 1;
        if board.blocks > MOST_BLOCKS {
            let replayed = verify(&board.to_board(), &Solution::new(start, moves.into()), edge);
            return self.refused |= u64::from(replayed.is_err()) << lane;
        }
        let is_outside = start.row >= board.height || start.col >= board.width;
        self.refused |= u64::from(is_outside || moves.len() > board.blocks) << lane;
        (self.start[0][lane], self.start[1][lane]) = (start.row as i8, start.col as i8);
        (self.last[0][lane], self.last[1][lane]) =
            ((board.height - 1) as i8, (board.width - 1) as i8);
        for ([rows, cols, heights], pile) in self.piles.iter_mut().zip(board.piles) {
            (rows[lane], cols[lane], heights[lane]) =
                (pile.row as i8, pile.col as i8, pile.height as i8);
        }
        for (directions, &direction) in self.moves.iter_mut().zip(moves) {
            directions[lane] = direction as i8;
        }
        self.most_piles = self.most_piles.max(board.piles.len());
        self.most_moves = self.most_moves.max(moves.len().min(MOST_BLOCKS));
    }

    /// Gives the lanes whose answer is wrong.
    #[inline(always)]
    fn replay<S: Simd>(&mut self, simd: S, edge: EdgeRule) -> mask8x32<S> {
        let piles = &mut self.piles[..self.most_piles];
        let (mut pusher, last) = (load(simd, &self.start), load(simd, &self.last));
        let mut is_wrong = mask8x32::splat(simd, false);
        for pile in piles.iter() {
            let [row, col, height] = load(simd, pile);
            is_wrong |= row.simd_eq(pusher[0]) & col.simd_eq(pusher[1]) & height.simd_gt(0);
        }
        for directions in &self.moves[..self.most_moves] {
            is_wrong |=
                play(edge, i8x32::load_array_ref(simd, directions), last, &mut pusher, piles);
        }
        for pile in piles.iter() {
            is_wrong |= load(simd, pile)[2].simd_gt(0);
        }
        is_wrong
    }
}

/// Plays a move in each lane, and gives those in which it is illegal.
#[inline(always)]
fn play<S: Simd>(
    edge: EdgeRule,
    direction: i8x32<S>,
    last: [i8x32<S>; 2],
    pusher: &mut [i8x32<S>; 2],
    piles: &mut [[Numbers; 3]],
) -> mask8x32<S> {
    let simd = direction.simd;
    let (moves, is_vertical) = (direction.simd_lt(NO_MOVE), direction.simd_lt(2));
    let is_backwards = (direction & 1).simd_eq(0);

    // The steps to the nearest pile that way. Those behind come out negative, and so count as far.
    let mut nearest = i8x32::splat(simd, -1).cast_unsigned();
    for pile in piles.iter() {
        let [row, col, height] = load(simd, pile);
        let (down, right) = (row - pusher[0], col - pusher[1]);
        let (along, across) = (is_vertical.select(down, right), is_vertical.select(right, down));
        let is_in_line = across.simd_eq(0) & height.simd_gt(0);
        let steps = is_backwards.select(-along, along) | !is_in_line.to_vector();
        nearest = nearest.min(steps.cast_unsigned());
    }
    let nearest = nearest.cast_signed();
    let step = is_backwards.to_vector() | 1;
    let slide = is_backwards.select(-nearest, nearest);
    let axes = [(moves & is_vertical).to_vector(), (moves & !is_vertical).to_vector()];
    let hit = [pusher[0] + (slide & axes[0]), pusher[1] + (slide & axes[1])];
    let border = is_vertical.select(last[0], last[1]) & !is_backwards.to_vector();
    let is_at_border = is_vertical.select(hit[0], hit[1]).simd_eq(border);
    let onwards = step & !is_at_border.to_vector();
    let falls = is_at_border & mask8x32::splat(simd, edge == EdgeRule::Clear);

    let mut has_lost_one = mask8x32::splat(simd, false);
    let mut has_rest = mask8x32::splat(simd, false);
    for pile in piles {
        let [row, col, height] = load(simd, pile);
        let is_hit = moves & row.simd_eq(hit[0]) & col.simd_eq(hit[1]) & height.simd_gt(0);
        let height =
            (height + (is_hit & !has_lost_one).to_vector()) & !(is_hit & falls).to_vector();
        has_lost_one |= is_hit;
        has_rest |= is_hit & height.simd_gt(0);
        let shift = onwards & is_hit.to_vector();
        *pile = [(row + (shift & axes[0])).into(), (col + (shift & axes[1])).into(), height.into()];
    }

    let spills = has_rest & is_at_border;
    let back = step & spills.to_vector();
    *pusher = [hit[0] - (back & axes[0]), hit[1] - (back & axes[1])];
    moves & nearest.simd_lt(2) | spills & mask8x32::splat(simd, edge == EdgeRule::Forbid)
}

#[inline(always)]
fn load<S: Simd, const N: usize>(simd: S, numbers: &[Numbers; N]) -> [i8x32<S>; N] {
    let mut vectors = [i8x32::splat(simd, 0); N];
    for (vector, numbers) in vectors.iter_mut().zip(numbers) {
        *vector = i8x32::load_array_ref(simd, numbers);
    }
    vectors
}
