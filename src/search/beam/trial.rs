//! One pass with a calibration of the caller's choice, to judge that calibration.

use super::Beam;
use crate::position::Position;
use crate::puzzle::{Board, EdgeRule};
use crate::search::budget::Budget;
use crate::search::eval::calibration::Calibration;
use crate::search::solver::Task;
use crate::search::{Options, Solver, Watch};

/// The fewest blocks that a pass of `width` leaves. The board's sides must not be over 64.
pub fn blocks_left(
    board: &Board,
    edge: EdgeRule,
    calibration: &Calibration,
    width: usize,
) -> usize {
    let (solver, watch) = (Solver::new(Options::new().edge(edge).threads(1)), Watch::default());
    let _seat = solver.sit();
    let budget = Budget::start(solver.options(), &watch, board.blocks());
    let task = solver.task(board, &budget, Position::<u64>::distinct_openings);
    let task = Task { scales: calibration.for_board(&task.root), ..task };
    let _ = Beam::new(&task).start_afresh(width);
    budget.left()
}
