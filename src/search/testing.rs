//! Runs one technique by itself, for the unit tests.

use super::budget::{Budget, Spent};
use super::options::Options;
use super::task::{Resources, Task};
use crate::position::{Position, Word};
use crate::puzzle::Board;

pub fn with_task<W: Word, T>(
    board: &Board,
    options: Options,
    run: impl FnOnce(&Task<W>) -> T,
) -> T {
    let resources = Resources::new(options);
    let _permit = resources.pool.acquire();
    let budget = Budget::start(resources.options.limits(), board.blocks(), Spent::default());
    let root = Position::new(board, resources.options.edge);
    let openings = root.distinct_openings();
    run(&Task::new(root, openings, &resources, &budget))
}
