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
    let boards = (0..).filter_map(draw).take(count);
    boards.flat_map(|board| EdgeRule::ALL.iter().map(move |&edge| (board.clone(), edge)))
}
