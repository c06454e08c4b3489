//! A sequence of distinct boards.

use std::collections::VecDeque;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use ahash::AHashSet;
use parking_lot::Mutex;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_128;

use super::attempt::{Attempt, Generated, is_hopeless};
use super::effort::Effort;
use super::recipe::{GenerateError, Recipe};
use crate::threads::thread_count;

/// Work without a single board after which a request counts as impossible. Once a board has been
/// found, far more is allowed.
const MOST_WASTED: u64 = 200_000_000;
const FACTOR_ONCE_FOUND: f64 = 50.0;
const LEAST_FACTOR: f64 = 1.0 / 16.0;
/// Repeats in a row after which a request counts as too small for distinct boards.
const MAX_REPEATS: u32 = 20_000;

/// An attempt's board with its fingerprint, if it made one.
type Tried = (Option<(Generated, u128)>, Effort);
/// A batch of them that is being made, with its time. The lock only keeps a generator `Sync`.
type Pending = Mutex<mpsc::Receiver<(Vec<Tried>, Duration)>>;

/// An endless sequence of boards, made in parallel. An error ends it.
///
/// Boards are distinct until the recipe has run out of them, which costs about 40 bytes a board.
#[derive(Debug)]
pub struct Generator {
    recipe: Recipe,
    pool: rayon::ThreadPool,
    ready: VecDeque<Tried>,
    ahead: Option<Pending>,
    tried: u64,
    batch: u64,
    seen: AHashSet<u128>,
    duplicates: u64,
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
        if is_hopeless(&recipe) {
            return Err(GenerateError::NotFound { kind: recipe.kind, blocks: recipe.blocks });
        }
        let threads = thread_count(threads);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        Ok(Self {
            recipe,
            pool: pool.map_err(|error| GenerateError::Threads(error.to_string()))?,
            ready: VecDeque::new(),
            tried: 0,
            batch: threads as u64,
            ahead: None,
            seen: AHashSet::new(),
            duplicates: 0,
            repeats_allowed: false,
            failed: false,
        })
    }

    /// Whether the recipe ran out of distinct boards, so that the sequence repeats some.
    pub fn has_repeats(&self) -> bool {
        self.repeats_allowed
    }

    /// The boards that were dropped as repeats. They grow in number as a recipe runs low on new ones.
    pub fn duplicates(&self) -> u64 {
        self.duplicates
    }

    fn is_out_of_reach(&self, wasted: Effort) -> bool {
        // The further its games stay from half of the blocks, the sooner a request is refused.
        let reached = 2.0 * wasted.record as f64 / self.recipe.blocks.max(1) as f64;
        let factor = match self.seen.is_empty() {
            true => (reached * reached).clamp(LEAST_FACTOR, 1.0),
            false => FACTOR_ONCE_FOUND,
        };
        wasted.work as f64 > MOST_WASTED as f64 * factor
    }

    /// Takes the next attempts. Their number follows the clock, but their order does not.
    fn refill(&mut self) {
        let made = self.ahead.take().unwrap_or_else(|| self.begin_batch()).into_inner();
        let (ready, elapsed) = made.recv().expect("every batch is sent");
        self.ready = ready.into();
        // A larger batch would leave the cache before it is written, and waste more at the end.
        if elapsed < Duration::from_millis(10) && self.batch < 1 << 11 {
            self.batch *= 2;
        }
        // Quick boards are made while the caller writes the last ones. Slow ones might not be wanted.
        self.ahead = (self.batch >= 1 << 10).then(|| self.begin_batch());
    }

    fn begin_batch(&mut self) -> Pending {
        let recipe = self.recipe.clone();
        let numbers = self.tried..self.tried + self.batch;
        let (sender, receiver) = mpsc::channel();
        self.tried = numbers.end;
        self.pool.spawn(move || {
            let started = Instant::now();
            let attempts = numbers.into_par_iter().map(|number| {
                let Attempt { made, effort } = Attempt::new(&recipe, number);
                let fingerprint = made.as_ref().map(|made| xxh3_128(made.board.piles()));
                (made.zip(fingerprint), effort)
            });
            // The generator may have been dropped.
            let _ = sender.send((attempts.collect(), started.elapsed()));
        });
        receiver.into()
    }
}

impl Iterator for Generator {
    type Item = Result<Generated, GenerateError>;

    fn next(&mut self) -> Option<Self::Item> {
        let (mut wasted, mut repeats) = (Effort::default(), 0);
        while !self.failed {
            let Some((made, effort)) = self.ready.pop_front() else {
                self.refill();
                continue;
            };
            wasted.add(effort);
            if let Some((made, fingerprint)) = made {
                if self.repeats_allowed || self.seen.insert(fingerprint) {
                    return Some(Ok(made));
                }
                (repeats, self.duplicates) = (repeats + 1, self.duplicates + 1);
                self.repeats_allowed = repeats >= MAX_REPEATS || wasted.work > MOST_WASTED;
            } else if self.is_out_of_reach(wasted) {
                self.failed = true;
                let Recipe { kind, blocks, .. } = self.recipe;
                return Some(Err(GenerateError::NotFound { kind, blocks }));
            }
        }
        None
    }
}
