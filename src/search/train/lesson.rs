//! The boards that the network learns from: generated, of mixed sizes, shapes and styles.

use crate::generate::{Attempt, Generated, Recipe, Rng};
use crate::puzzle::{Board, EdgeRule, Solution};

const LEAST_DENSITY: f64 = 1.2;
/// A step of training takes time in proportion to the piles.
const MOST_BLOCKS: f64 = 600.0;

/// A board of up to `most_density` blocks a line, or more if its piles are tall, with its answer.
pub fn draw(rng: &mut Rng, most_density: f64) -> (Board, Solution, EdgeRule) {
    loop {
        let (width, height) = match rng.below(8) {
            0 => (rng.between(5, 14), rng.between(30, 64)),
            1 => (rng.between(12, 48), rng.between(12, 48)),
            _ => [rng.between(12, 48); 2].into(),
        };
        let (tall, merge) = match rng.chance(0.6) {
            true => ((0.3 + rng.unit()).min(1.0), 0.6 * rng.unit().powi(2)),
            false => (0.7, 0.15),
        };
        // Most are sparse, since every game ends that way.
        let density = LEAST_DENSITY * (most_density / LEAST_DENSITY).powf(rng.unit().powi(2));
        let density = density * if tall > 0.85 { 1.4 } else { 1.0 };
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
        if edge != EdgeRule::Forbid && rng.chance(0.2) {
            recipe = recipe.over_edge(0.3 * rng.unit());
        }
        let attempt = Attempt::new(&recipe.seed(1 << 40 | rng.below(1 << 30) as u64), 0);
        if let Some(Generated { board, answer: Some(answer) }) = attempt.made {
            return (board, answer, edge);
        }
    }
}
