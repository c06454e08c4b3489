//! One pass of the beam with a calibration of the caller's choice, to judge that calibration.

use super::beam::{Beam, BeamState};
use super::budget::{Budget, Spent};
use super::eval::calibration::Calibration;
use super::monitor::{Monitor, Request};
use super::options::Options;
use super::task::{Resources, Task};
use super::verdict::Verdict;
use crate::position::Position;
use crate::puzzle::{Board, EdgeRule};

/// The fewest blocks that a pass of `width` leaves. The board's sides must not be over 64.
pub fn blocks_left(
    board: &Board,
    edge: EdgeRule,
    calibration: &Calibration,
    width: usize,
) -> usize {
    let resources = Resources::new(Options::new().edge(edge).threads(1));
    let _permit = resources.pool.acquire();
    let budget = Budget::start(resources.options.limits(), board.blocks(), Spent::default());
    let task = Task::<u64>::new(Position::new(board, edge), None, &resources, &budget);
    let task = Task { weights: calibration.for_board(&task.root), ..task };
    let (mut state, mut poll) = (BeamState::default(), |_| Request::Continue);
    match Beam::new(&task, &mut state).widen(width, &mut Monitor::new(&mut poll)).break_value() {
        Some(Verdict::Solved(_)) => 0,
        _ => budget.left(),
    }
}
