use std::ops::ControlFlow::{Break, Continue};

use super::cost_model::CostModel;
use super::guidance::Guidance;
use super::pass::{Failure, Pass, Settings};
use super::widths::WidthSchedule;
use crate::generate::{Generator, Recipe};
use crate::puzzle::EdgeRule;
use crate::search::eval::calibration::Calibration;
use crate::search::monitor::{Monitor, Request};
use crate::search::options::Options;
use crate::search::testing::with_task;
use crate::search::trial;
use crate::search::verdict::Verdict;

#[test]
fn guidance_wins_boards_that_another_try_as_narrow_does_not() {
    let (mut repaired, mut retried) = (0, 0);
    for made in Generator::new(Recipe::new(22, 22, 80).seed(5)).unwrap().take(150) {
        with_task::<u32, _>(&made.unwrap().board, Options::new().threads(1), |task| {
            let widths = WidthSchedule::new(&task.root, task.params);
            let pass = |width, salt, guidance| {
                Pass::new(task, &widths, Settings { width, salt, spared: 0.0, guidance })
                    .run(&mut CostModel::default(), &mut Monitor::new(&mut |_| Request::Continue))
            };
            if let Continue(Failure { incumbent: Some(incumbent), .. }) = pass(64, 0, None) {
                let wins = |guidance| matches!(pass(32, 1, guidance), Break(Verdict::Solved(_)));
                repaired += usize::from(wins(Guidance::new(&task.root, &[incumbent], task.params)));
                retried += usize::from(wins(None));
            }
        });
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
