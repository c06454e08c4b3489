use super::cost_model::CostModel;
use super::guidance::Guidance;
use super::pass::{Pass, PassConfig};
use super::widths::{Pace, WidthSchedule};
use crate::generate::{Generator, Play, Recipe};
use crate::puzzle::Solution;
use crate::search::eval::aim::Aim;
use crate::search::options::Options;
use crate::search::step::Step;
use crate::search::task::Task;
use crate::search::testing::with_task;

fn config(task: &Task<u32>, aim: Aim, width: usize) -> PassConfig {
    let widths = WidthSchedule::new(task, aim, &Pace::default());
    PassConfig { aim, width, widths, salt: 0, spared: 0.0, guidance: None }
}

/// Makes a whole pass. If it fails, gives its incumbent.
fn pass(task: &Task<u32>, config: PassConfig) -> Result<(), Option<Solution>> {
    let mut pass = Pass::new(task, config, CostModel::default());
    match pass.advance(task, &mut Vec::new(), u64::MAX).unwrap() {
        Step::Solved(_) => Ok(()),
        _ => Err(pass.incumbent(task)),
    }
}

fn narrow_pass_wins(task: &Task<u32>, aim: Aim) -> bool {
    pass(task, config(task, aim, 256)).is_ok()
}

#[test]
fn guidance_wins_boards_that_another_try_as_narrow_does_not() {
    let (mut repaired, mut retried) = (0, 0);
    for made in Generator::new(Recipe::new(22, 22, 80).seed(5)).unwrap().take(450) {
        with_task::<u32, _>(&made.unwrap().board, Options::new().threads(1), |task| {
            if let Err(Some(incumbent)) = pass(task, config(task, task.aim, 64)) {
                let wins = |guidance| {
                    pass(task, PassConfig { salt: 1, guidance, ..config(task, task.aim, 32) })
                        .is_ok()
                };
                repaired += usize::from(wins(Guidance::new(&task.root, &[incumbent], task.params)));
                retried += usize::from(wins(None));
            }
        });
    }
    assert!(repaired > 2 * retried + 2, "{repaired} repaired, {retried} won by another try");
}

#[test]
fn each_aim_is_chosen_for_its_own_boards_and_wins_the_most_of_them() {
    let tall = Recipe::new(18, 18, 110).tall(1.0).merge(0.0);
    let forward = Recipe::new(22, 22, 120).play(Play::Forward).tall(1.0);
    let crowded = Recipe::new(20, 20, 180);
    for (own, recipe) in [(Aim::Backward, tall), (Aim::Forward, forward), (Aim::Any, crowded)] {
        let (mut chosen, mut won) = (0, [0; 3]);
        for made in Generator::new(recipe.seed(6)).unwrap().take(30) {
            with_task::<u32, _>(&made.unwrap().board, Options::new().threads(1), |task| {
                chosen += usize::from(task.aim == own);
                for aim in [Aim::Backward, Aim::Forward, Aim::Any] {
                    won[aim as usize] += usize::from(narrow_pass_wins(task, aim));
                }
            });
        }
        assert!(chosen >= 24, "{own:?} was chosen for only {chosen} of 30");
        let own_wins = std::mem::take(&mut won[own as usize]);
        assert!(won.iter().all(|other| own_wins > 2 * other + 2), "{own:?}: {own_wins}, {won:?}");
    }
}

#[test]
fn the_backward_aim_finds_answers_with_moves_that_our_generator_does_not_plant() {
    let [usual, unusual] = [false, true].map(|leaves_piles| {
        let mut recipe = Recipe::new(25, 25, 100).seed(7);
        recipe.leaves_piles = leaves_piles;
        let boards = Generator::new(recipe).unwrap().take(100).map(|made| made.unwrap().board);
        let wins = |task: &Task<u32>| narrow_pass_wins(task, Aim::Backward);
        boards.filter(|board| with_task(board, Options::new().threads(1), wins)).count()
    });
    assert!(usual >= 30 && 5 * unusual > 3 * usual, "{unusual} won, against {usual} usual ones");
}
