//! The textbook search: depth first from every empty cell, on the plain replay.
//!
//! It shares nothing with the fast searches, so it can check them. It is for small boards only.

use crate::puzzle::{Board, Direction, EdgeRule, Replay, Solution};

/// Every answer of a board, found lazily.
pub fn answers(board: &Board, edge: EdgeRule) -> impl Iterator<Item = Solution> {
    let starts =
        board.cells().filter_map(move |start| Some((start, Replay::new(board, start, edge).ok()?)));
    starts.flat_map(|(start, game)| {
        let mut stack = vec![(game, Vec::new())];
        std::iter::from_fn(move || {
            while let Some((game, moves)) = stack.pop() {
                if game.blocks() == 0 {
                    return Some(Solution::new(start, moves));
                }
                let mut next = game.clone();
                for direction in Direction::ALL {
                    if next.play(direction).is_ok() {
                        stack.push((
                            std::mem::replace(&mut next, game.clone()),
                            [&moves[..], &[direction]].concat(),
                        ));
                    }
                }
            }
            None
        })
    })
}
