//! Making boards: solvable, random, narrowly unsolvable, or with exactly one route.
//!
//! ```
//! use pusherboy::generate::{Generator, Recipe};
//! use pusherboy::{EdgeRule, verify};
//!
//! for made in Generator::new(Recipe::new(10, 10, 16).seed(1))?.take(3) {
//!     let made = made?;
//!     assert_eq!(made.board.blocks(), 16);
//!     verify(&made.board, &made.answer.unwrap(), EdgeRule::Forbid)?;
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod recipe;
mod reverse;
mod rng;
mod routes;
mod scatter;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use ahash::AHashSet;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_128;

pub use recipe::{GenerateError, Kind, Recipe};
pub(crate) use rng::Rng;

use crate::puzzle::{Board, Solution};
use crate::threads::thread_count;

/// Work without a single board after which a request counts as impossible: a second or two.
/// The unit is one search node. Once a board has been found, far more is allowed.
const PATIENCE: u64 = 200_000_000;
const PATIENCE_FACTOR_ONCE_FOUND: u64 = 50;
/// The cost of a step of reverse play, in nodes.
const STEP_COST: u64 = 16;
/// Repeats in a row after which a request counts as too small for distinct boards.
const MAX_REPEATS: u32 = 20_000;

/// A generated board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Generated {
    /// The board.
    pub board: Board,
    /// The planted answer of a solvable or unique board.
    pub answer: Option<Solution>,
}

/// One try at a board, which depends on the recipe and the try's number alone.
pub(crate) struct Attempt {
    pub made: Option<Generated>,
    work: u64,
}

impl Attempt {
    /// Finds nothing if the recipe is impossible.
    pub fn new(recipe: &Recipe, number: u64) -> Self {
        let (mut steps, mut nodes) = (8, 0);
        let rng = &mut Rng::new(recipe.seed, number);
        let made =
            recipe.check().ok().and_then(|()| Self::make(recipe, rng, &mut steps, &mut nodes));
        Self { made, work: steps * STEP_COST + nodes + (recipe.width * recipe.height) as u64 / 4 }
    }

    fn make(recipe: &Recipe, rng: &mut Rng, steps: &mut u64, nodes: &mut u64) -> Option<Generated> {
        if recipe.kind == Kind::Random {
            return Some(Generated { board: scatter::scatter(recipe, rng)?, answer: None });
        }
        let (board, answer) = reverse::plant(recipe, rng, steps)?;
        let (board, answer, routes) = match recipe.kind {
            Kind::NearMiss => (scatter::nudge(&board, recipe, rng)?, None, Some(0)),
            Kind::Unique => (board, Some(answer), Some(1)),
            _ => (board, Some(answer), None),
        };
        let proved =
            routes.is_none_or(|routes| routes::has_routes(&board, recipe.edge, routes, nodes));
        proved.then_some(Generated { board, answer })
    }
}

/// An endless sequence of boards, made in parallel. An error ends it.
///
/// Boards are distinct until the recipe has run out of them, which costs about 40 bytes a board.
#[derive(Debug)]
pub struct Generator {
    recipe: Recipe,
    pool: rayon::ThreadPool,
    ready: VecDeque<(Option<(Generated, u128)>, u64)>,
    tried: u64,
    batch: usize,
    seen: AHashSet<u128>,
    repeats_allowed: bool,
    failed: bool,
}

impl Generator {
    /// A generator that uses every core.
    pub fn new(recipe: Recipe) -> Result<Self, GenerateError> {
        Self::with_threads(recipe, 0)
    }

    /// A generator on `threads` threads; 0 means one for each core. The boards are the same.
    pub fn with_threads(recipe: Recipe, threads: usize) -> Result<Self, GenerateError> {
        recipe.check()?;
        let threads = thread_count(threads);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        Ok(Self {
            recipe,
            pool: pool.map_err(|error| GenerateError::Threads(error.to_string()))?,
            ready: VecDeque::new(),
            tried: 0,
            batch: threads,
            seen: AHashSet::new(),
            repeats_allowed: false,
            failed: false,
        })
    }

    /// Whether the recipe ran out of distinct boards, so that the sequence repeats some.
    pub fn has_repeats(&self) -> bool {
        self.repeats_allowed
    }

    /// Makes the next attempts. Their number follows the clock, but their order does not.
    fn refill(&mut self) {
        let (started, recipe, first) = (Instant::now(), &self.recipe, self.tried);
        let attempts = (0..self.batch).into_par_iter().map(|offset| {
            let Attempt { made, work } = Attempt::new(recipe, first + offset as u64);
            let fingerprint = made.as_ref().map(|made| xxh3_128(made.board.piles()));
            (made.zip(fingerprint), work)
        });
        self.ready = self.pool.install(|| attempts.collect::<Vec<_>>()).into();
        self.tried += self.batch as u64;
        if started.elapsed() < Duration::from_millis(20) && self.batch < 1 << 14 {
            self.batch *= 2;
        }
    }
}

impl Iterator for Generator {
    type Item = Result<Generated, GenerateError>;

    fn next(&mut self) -> Option<Self::Item> {
        let patience = PATIENCE * if self.seen.is_empty() { 1 } else { PATIENCE_FACTOR_ONCE_FOUND };
        let (mut wasted, mut repeats) = (0, 0);
        while !self.failed {
            let Some((made, work)) = self.ready.pop_front() else {
                self.refill();
                continue;
            };
            wasted += work;
            if let Some((made, fingerprint)) = made {
                if self.repeats_allowed || self.seen.insert(fingerprint) {
                    return Some(Ok(made));
                }
                repeats += 1;
                self.repeats_allowed = repeats >= MAX_REPEATS || wasted > PATIENCE;
            } else if wasted > patience {
                self.failed = true;
                let Recipe { kind, blocks, .. } = self.recipe;
                return Some(Err(GenerateError::NotFound { kind, blocks }));
            }
        }
        None
    }
}
