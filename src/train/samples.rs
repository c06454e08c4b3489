//! The boards that the network learns from: generated, of mixed sizes, shapes and styles.

use crate::generate::{Attempt, Generated, Play, Recipe, Rng};
use crate::position::Position;
use crate::puzzle::{Board, EdgeRule, Solution};
use crate::search::eval::aim::Aim;

/// A step takes time in proportion to the piles, so the boards are not very large.
const MOST_BLOCKS: f64 = 900.0;
/// In blocks a line, or piles on a scattered board.
const LEAST_DENSITY: f64 = 1.2;
/// Of self-play's boards. Without them, it would not learn large boards with low piles.
const PLANTED_SHARE: f64 = 0.4;
/// Of the scattered boards. Under the other rules, few of the tall ones have an answer.
const CLEAR_SHARE: f64 = 0.82;

/// A game for self-play, after its first move. It has a second.
pub fn any_start(rng: &mut Rng) -> Position<u64> {
    loop {
        let (board, edge) = if rng.chance(PLANTED_SHARE) {
            let (board, _, edge) = planted(rng, Aim::Any);
            (board, edge)
        } else {
            let edge = match rng.chance(CLEAR_SHARE) {
                true => EdgeRule::Clear,
                false => rng.pick(&[EdgeRule::Stay, EdgeRule::Forbid]),
            };
            (scattered(rng, edge), edge)
        };
        let mut position = Position::new(&board, edge);
        if let openings @ [_, ..] = &position.distinct_openings()[..] {
            position.open(rng.pick(openings));
            if position.next_moves().next().is_some() {
                return position;
            }
        }
    }
}

/// A board with letters scattered at random.
fn scattered(rng: &mut Rng, edge: EdgeRule) -> Board {
    let (width, height) = match rng.below(16) {
        0 => [rng.between(26, 40); 2].into(),
        1..=5 => (rng.between(6, 25), rng.between(6, 25)),
        _ => [rng.between(12, 25); 2].into(),
    };
    let tallest = match edge {
        EdgeRule::Clear => rng.pick(&[1, 2, 3, 4, 5, 7, 9, 12, 16, 21, 26, 26]),
        // Here each block takes a move, and the games of tall piles would take most of the time.
        _ => rng.pick(&[1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 9, 14]),
    };
    let density = density(rng, 11.0);
    let share = (density * (width + height) as f64 / (width * height) as f64).min(0.85);
    let recipe = Recipe::new(width, height, 0).fill(share..=share).max_pile(tallest);
    let attempt = Attempt::new(&recipe.seed(1 << 40 | rng.below(1 << 30) as u64), 0);
    attempt.made.expect("the recipe is possible").board
}

/// Most boards are sparse, since every game ends that way.
fn density(rng: &mut Rng, most: f64) -> f64 {
    LEAST_DENSITY * (most / LEAST_DENSITY).powf(rng.unit().powi(2))
}

/// A board with its answer.
pub fn planted(rng: &mut Rng, aim: Aim) -> (Board, Solution, EdgeRule) {
    let (least, most, most_density) = if aim == Aim::Any { (16, 44, 11.0) } else { (12, 44, 3.6) };
    loop {
        let (width, height) = match rng.below(8) {
            0 => (rng.between(5, 14), rng.between(30, 64)),
            1 => (rng.between(least, most), rng.between(least, most)),
            _ => [rng.between(least, most); 2].into(),
        };
        let (tall, merge) = match rng.chance(0.6) {
            true => ((0.3 + rng.unit()).min(1.0), 0.6 * rng.unit().powi(2)),
            false => (0.7, 0.15),
        };
        let density = density(rng, most_density) * if tall > 0.85 { 1.4 } else { 1.0 };
        let blocks = ((width + height) as f64 * density).min((width * height) as f64 * 0.55);
        let edge = rng.pick(&[
            EdgeRule::Clear,
            EdgeRule::Clear,
            EdgeRule::Forbid,
            EdgeRule::Forbid,
            EdgeRule::Stay,
        ]);
        let recipe = Recipe::new(width, height, blocks.min(MOST_BLOCKS) as usize).edge(edge);
        let mut recipe = recipe.tall(tall).merge(merge).border(rng.chance(0.3));
        if rng.chance(0.08) {
            recipe = recipe.max_pile(rng.between(1, 2) as u8);
        }
        // Forward play mostly gets stuck on a crowded board, which takes long.
        let has_room = blocks < 0.3 * (width * height) as f64;
        if aim == Aim::Forward || (aim == Aim::Any && has_room && rng.chance(0.4)) {
            recipe = recipe.play(Play::Forward).tall((0.5 + 0.55 * rng.unit()).min(1.0));
        } else if edge != EdgeRule::Forbid && rng.chance(0.2) {
            recipe = recipe.over_edge(0.3 * rng.unit());
        }
        recipe.leaves_piles = aim == Aim::Backward && rng.chance(0.5);
        let attempt = Attempt::new(&recipe.seed(1 << 40 | rng.below(1 << 30) as u64), 0);
        if let Some(Generated { board, answer: Some(answer), .. }) = attempt.made {
            return (board, answer, edge);
        }
    }
}

/// A board of the recipe's size with its answer, under any rule and in any style.
pub fn in_any_style(rng: &mut Rng, recipe: Recipe) -> Option<(Board, Solution, EdgeRule)> {
    let edge = rng.pick(&[EdgeRule::Clear, EdgeRule::Clear, EdgeRule::Forbid, EdgeRule::Stay]);
    let mut recipe = recipe.edge(edge).seed(1 << 40 | rng.below(1 << 30) as u64);
    if rng.chance(0.6) {
        recipe = recipe.tall((0.2 + rng.unit()).min(1.0)).merge(0.6 * rng.unit().powi(2));
        recipe = recipe.border(rng.chance(0.3));
    }
    if rng.chance(0.4) {
        recipe = recipe.play(Play::Forward);
    } else if edge != EdgeRule::Forbid && rng.chance(0.2) {
        recipe = recipe.over_edge(0.3 * rng.unit());
    }
    recipe.leaves_piles = rng.chance(0.5);
    let Generated { board, answer, .. } = Attempt::new(&recipe, 0).made?;
    Some((board, answer?, edge))
}
