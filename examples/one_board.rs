//! Generates a hard board, solves it within a time limit, and draws the answer.
//!
//!     cargo run --release --example one_board > answer.svg

use std::error::Error;
use std::time::Duration;

use pusherboy::generate::{Generator, Recipe};
use pusherboy::render::Film;
use pusherboy::{EdgeRule, Options, solve};

fn main() -> Result<(), Box<dyn Error>> {
    let mut boards = Generator::new(Recipe::new(20, 20, 70).seed(1))?;
    let board = boards.next().ok_or("no board")??.board;

    let edge = EdgeRule::Forbid;
    let outcome = solve(&board, &Options::new().edge(edge).timeout(Duration::from_secs(10)));
    match outcome.solution() {
        Some(answer) => eprintln!("{answer}, found in {:.1?}", outcome.elapsed()),
        None => eprintln!("{}, with {} blocks left at best", outcome.status(), outcome.left()),
    }
    print!("{}", Film::new(&board, outcome.solution(), edge).svg());
    Ok(())
}
