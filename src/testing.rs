//! Seeded boards for the unit tests.

use crate::generate::{Attempt, Kind, Recipe, Rng};
use crate::puzzle::{Board, EdgeRule};

/// Boards with sides of up to `side` and up to `blocks` blocks, each under every edge rule.
///
/// Half are scattered and half are solvable. All may have piles on the border.
pub fn boards(count: usize, side: usize, blocks: usize) -> impl Iterator<Item = (Board, EdgeRule)> {
    let mut rng = Rng::new(side as u64, blocks as u64);
    let draw = move |number| {
        let recipe =
            Recipe::new(rng.between(1, side), rng.between(1, side), rng.between(1, blocks))
                .kind(rng.pick(&[Kind::Solvable, Kind::Random]))
                .edge(rng.pick(&[EdgeRule::Clear, EdgeRule::Stay]))
                .over_edge(rng.pick(&[0.0, 0.5]))
                .border(true);
        Attempt::new(&recipe, number).made.map(|made| made.board)
    };
    under_each_rule((0..).filter_map(draw).take(count))
}

/// Boards of 65 to 120 blocks, so sparse that many have a tree within reach of plain search.
///
/// Half are scattered. The others lie along one winding path, which is often an answer.
pub fn sparse_boards(count: usize) -> impl Iterator<Item = (Board, EdgeRule)> {
    let mut rng = Rng::new(65, 120);
    let draw = move |number| {
        let blocks = rng.between(65, 120);
        if number % 2 == 0 {
            return Some(winding_path(blocks, &mut rng));
        }
        let recipe = Recipe::new(rng.between(50, 80), rng.between(50, 80), blocks);
        let recipe = recipe.kind(Kind::Random).border(true).tall(rng.pick(&[0.0, 0.3]));
        Attempt::new(&recipe, number).made.map(|made| made.board)
    };
    under_each_rule((0..).filter_map(draw).take(count))
}

/// Each block shares a line with the one before. A few lines are used again, which gives choices.
fn winding_path(blocks: usize, rng: &mut Rng) -> Board {
    let mut fresh = [(); 2].map(|()| (1..64).map(|line| 2 * line).collect::<Vec<usize>>());
    let (mut piles, mut at) = (vec![0; 127 * 127], [0, 0]);
    for axis in (0..blocks).map(|block| block % 2) {
        let index = rng.below(fresh[axis].len());
        at[axis] =
            if rng.chance(0.03) { 2 * rng.below(64) } else { fresh[axis].swap_remove(index) };
        piles[at[0] * 127 + at[1]] += 1;
    }
    Board::new(127, 127, piles).unwrap()
}

pub fn under_each_rule(
    boards: impl Iterator<Item = Board>,
) -> impl Iterator<Item = (Board, EdgeRule)> {
    boards.flat_map(|board| EdgeRule::ALL.iter().map(move |&edge| (board.clone(), edge)))
}
