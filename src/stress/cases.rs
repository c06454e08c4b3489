//! The boards of a stress test: every kind, shape and style, most of them small.

use crate::generate::{Attempt, Kind, Recipe, Rng};
use crate::puzzle::{Board, EdgeRule};

/// Board `number` of a seed. For a `contest` solver it has blocks, and fits 25 x 25.
pub fn draw(seed: u64, number: u64, edge: EdgeRule, contest: bool) -> Board {
    let rng = &mut Rng::new(seed, number);
    loop {
        let longest = if contest { 25 } else { Board::MAX_SIDE };
        let (long, short, blocks) = match rng.below(256) {
            // Hard enough for the searches to split their work unprompted.
            0 if !contest => (rng.between(12, 18), rng.between(12, 18), rng.between(26, 36)),
            0..12 => (rng.between(13, longest), rng.between(1, 4), rng.between(1, 9)),
            12..40 => (rng.between(1, 16), 1, rng.between(usize::from(contest), 8)),
            40..80 => (rng.between(2, 5), rng.between(2, 5), rng.between(1, 10)),
            _ => (rng.between(5, 11), rng.between(4, 10), rng.between(1, 16)),
        };
        let (width, height) = if rng.chance(0.5) { (long, short) } else { (short, long) };
        let kind = rng.pick(&[
            Kind::Solvable,
            Kind::Solvable,
            Kind::Random,
            Kind::NearMiss,
            Kind::NearMiss,
            Kind::Unique,
        ]);
        let spills = edge != EdgeRule::Forbid && rng.chance(0.4);
        let recipe = Recipe::new(width, height, blocks)
            .kind(kind)
            .edge(edge)
            .seed(rng.below(1 << 31) as u64)
            .max_pile(rng.pick(&[1, 3, 26, 26, 26]))
            .tall(rng.unit())
            .merge(rng.unit() * 0.7)
            .border(rng.chance(0.6))
            .over_edge(if spills { rng.unit() } else { 0.0 });
        // The proved kinds miss often, so they get a few tries before another recipe is drawn.
        let tries = if matches!(kind, Kind::NearMiss | Kind::Unique) && width * height > 25 {
            4
        } else {
            1
        };
        if let Some(made) = (0..tries).find_map(|attempt| Attempt::new(&recipe, attempt).made) {
            return made.board;
        }
    }
}
