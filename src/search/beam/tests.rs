use super::*;
use crate::generate::{Generator, Recipe};
use crate::position::Position;
use crate::puzzle::EdgeRule;
use crate::search::budget::Budget;
use crate::search::eval::calibration::Calibration;
use crate::search::{Options, Solver, Watch};

#[test]
fn hindsight_wins_boards_that_another_try_as_narrow_does_not() {
    let (mut repaired, mut retried) = (0, 0);
    for made in Generator::new(Recipe::new(22, 22, 80).seed(5)).unwrap().take(150) {
        let board = made.unwrap().board;
        let (solver, watch) = (Solver::new(Options::new().threads(1)), Watch::default());
        let budget = Budget::start(solver.options(), &watch, board.blocks());
        let task = solver.task(&board, &budget, Position::<u32>::distinct_openings);
        let mut beam = Beam::new(&task);
        let Continue(Failure { miss: Some(miss), .. }) = Pass::new(&mut beam, 64, 0, None).run()
        else {
            continue;
        };
        let mut wins = |hindsight| {
            let end = Pass::new(&mut beam, 32, 1, hindsight).run();
            usize::from(matches!(end, Break(Verdict::Solved(_))))
        };
        let hindsight = Hindsight::new(&task.root, &miss);
        repaired += wins(Some(&hindsight));
        retried += wins(None);
    }
    assert!(repaired > 2 * retried + 2, "{repaired} repaired, {retried} won by another try");
}

#[test]
fn the_calibration_leaves_fewer_blocks_in_long_games() {
    let (mut with, mut without) = (0, 0);
    for made in Generator::new(Recipe::new(30, 30, 350).seed(6)).unwrap().take(12) {
        let board = made.unwrap().board;
        let left = |calibration| trial::blocks_left(&board, EdgeRule::Clear, calibration, 64);
        with += left(Calibration::embedded());
        without += left(&Calibration::NONE);
    }
    assert!(2 * with < without, "{with} blocks left with it, and {without} without");
}
