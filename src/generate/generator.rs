//! A sequence of distinct boards.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use ahash::AHashSet;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_128;

use super::attempt::{Attempt, Generated};
use super::recipe::{GenerateError, Recipe};
use crate::threads::thread_count;

/// Work without a single board after which a request counts as impossible: a second or two.
/// The unit is one search node. Once a board has been found, far more is allowed.
const PATIENCE: u64 = 200_000_000;
const PATIENCE_FACTOR_ONCE_FOUND: u64 = 50;
/// Repeats in a row after which a request counts as too small for distinct boards.
const MAX_REPEATS: u32 = 20_000;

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
