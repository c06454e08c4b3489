use std::ops::ControlFlow::{Break, Continue};

use super::cost_model::CostModel;
use super::guidance::Guidance;
use super::pass::{Failure, Pass, PassConfig};
use super::widths::WidthSchedule;
use crate::generate::{Generator, Recipe};
use crate::search::conclusion::Conclusion;
use crate::search::monitor::{Monitor, Request};
use crate::search::options::Options;
use crate::search::testing::with_task;

#[test]
fn guidance_wins_boards_that_another_try_as_narrow_does_not() {
    let (mut repaired, mut retried) = (0, 0);
    for made in Generator::new(Recipe::new(22, 22, 80).seed(5)).unwrap().take(150) {
        with_task::<u32, _>(&made.unwrap().board, Options::new().threads(1), |task| {
            let widths = WidthSchedule::new(task, task.aim);
            let pass = |width, salt, guidance| {
                Pass::new(
                    task,
                    &widths,
                    PassConfig { aim: task.aim, width, salt, spared: 0.0, guidance },
                )
                .run(&mut CostModel::default(), &mut Monitor::new(&mut |_| Request::Continue))
            };
            if let Continue(Failure { incumbent: Some(incumbent), .. }) = pass(64, 0, None) {
                let wins = |guidance| matches!(pass(32, 1, guidance), Break(Conclusion::Solved(_)));
                repaired += usize::from(wins(Guidance::new(&task.root, &[incumbent], task.params)));
                retried += usize::from(wins(None));
            }
        });
    }
    assert!(repaired > 2 * retried + 2, "{repaired} repaired, {retried} won by another try");
}

#[test]
fn the_chosen_aim_wins_more_boards_than_the_other() {
    let tall = Recipe::new(18, 18, 110).tall(1.0).merge(0.0);
    for recipe in [tall, Recipe::new(20, 20, 180)] {
        let (mut chosen, mut other) = (0, 0);
        for made in Generator::new(recipe.seed(6)).unwrap().take(30) {
            with_task::<u32, _>(&made.unwrap().board, Options::new().threads(1), |task| {
                let wins = |aim| {
                    let config =
                        PassConfig { aim, width: 256, salt: 0, spared: 0.0, guidance: None };
                    let end = Pass::new(task, &WidthSchedule::new(task, aim), config).run(
                        &mut CostModel::default(),
                        &mut Monitor::new(&mut |_| Request::Continue),
                    );
                    usize::from(matches!(end, Break(Conclusion::Solved(_))))
                };
                (chosen, other) = (chosen + wins(task.aim), other + wins(task.aim.other()));
            });
        }
        assert!(chosen > 2 * other + 2, "it won {chosen}, and the other {other}");
    }
}
