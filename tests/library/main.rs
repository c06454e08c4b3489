//! The library, used as a dependent crate would use it.

mod counting;
mod formats;
mod generating;
mod limits;
mod resuming;
mod rules;
mod solving;
mod streaming;
mod untidy_input;

use pusherboy::Board;
use pusherboy::generate::{Generator, Kind, Recipe};

fn board(rows: &str) -> Board {
    rows.parse().unwrap()
}

fn generate(recipe: Recipe, count: usize) -> Vec<Board> {
    Generator::new(recipe).unwrap().take(count).map(|made| made.unwrap().board).collect()
}

/// A board with no answer and far too many games to prove it: two lone blocks lie out of reach of
/// each other and of a crowd of single blocks.
fn endless_board() -> Board {
    let crowd = generate(Recipe::new(24, 24, 150).kind(Kind::Random).max_pile(1), 1).remove(0);
    let mut rows: Vec<_> = crowd.rows().map(|row| row + "..").collect();
    rows.extend(["a.", ".a"].map(|end| ".".repeat(24) + end));
    Board::from_rows(&rows).unwrap()
}

/// Each board of `truth.jsonl`, with a rule and its number of answers from an exhaustive search.
fn truth() -> Vec<(Board, pusherboy::EdgeRule, u64)> {
    let cases = include_str!("../fixtures/truth.jsonl").lines().flat_map(|line| {
        let answers = serde_json::from_str::<serde_json::Value>(line).unwrap()["answers"].take();
        let board = pusherboy::parse(line).unwrap().remove(0);
        let count = move |edge: pusherboy::EdgeRule| answers[edge.name()].as_u64().unwrap();
        pusherboy::EdgeRule::ALL.iter().map(move |&edge| (board.clone(), edge, count(edge)))
    });
    cases.collect()
}
