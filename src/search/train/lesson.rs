//! The boards that the network learns from: generated, of mixed sizes, shapes and styles.

use crate::generate::{Attempt, Generated, Recipe, Rng};
use crate::puzzle::{Board, EdgeRule, Solution};
use crate::search::beam::tune;

pub fn draw(rng: &mut Rng) -> (Board, Solution, EdgeRule) {
    loop {
        let (width, height) = match rng.below(8) {
            0 => (rng.between(5, 14), rng.between(30, 64)),
            1 => (rng.between(12, 48), rng.between(12, 48)),
            _ => [rng.between(12, 48); 2].into(),
        };
        // Sparse boards are the hardest, and every game ends as one.
        let density = 1.2 * (tune("DENS", 2.0)).powf(rng.unit().powi(2));
        let blocks =
            ((width + height) as f64 * density).min((width * height) as f64 * 0.55).min(400.0);
        let edge = rng.pick(&[
            EdgeRule::Clear,
            EdgeRule::Clear,
            EdgeRule::Forbid,
            EdgeRule::Forbid,
            EdgeRule::Stay,
        ]);
        let mut recipe =
            Recipe::new(width, height, blocks as usize).edge(edge).border(rng.chance(0.3));
        if rng.chance(0.5) {
            recipe = recipe.tall((0.2 + rng.unit()).min(1.0)).merge(0.6 * rng.unit().powi(2));
        }
        if rng.chance(0.08) {
            recipe = recipe.max_pile(rng.between(1, 2) as u8);
        }
        if edge != EdgeRule::Forbid && rng.chance(0.2) {
            recipe = recipe.over_edge(0.3 * rng.unit());
        }
        let attempt = Attempt::new(&recipe.seed(1 << 40 | rng.below(1 << 30) as u64), 0);
        if let Some(Generated { board, answer: Some(answer) }) = attempt.made {
            return (board, answer, edge);
        }
    }
}
