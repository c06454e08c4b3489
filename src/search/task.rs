//! What a search of one board is given.

use super::budget::Budget;
use super::eval::aim::Aim;
use super::memory::Memory;
use super::options::Options;
use super::params::Params;
use super::pool::ThreadPool;
use crate::position::{Opening, Position, Word};
use crate::simd::Level;

/// What all the boards of one solver share.
#[derive(Debug)]
pub struct Resources {
    pub options: Options,
    pub pool: ThreadPool,
    pub memory: Memory,
}

impl Resources {
    pub fn new(options: Options) -> Self {
        let pool = ThreadPool::new(options.thread_count());
        let memory = Memory::new(options.memory);
        Self { options, pool, memory }
    }
}

/// Everything that a technique reads.
pub struct Task<'a, W: Word> {
    pub root: Position<W>,
    /// The distinct openings that have not been proved lost.
    pub openings: Vec<Opening>,
    pub budget: &'a Budget<'a>,
    /// The aim that is most likely to succeed, and the others that are worth a try.
    pub aim: Aim,
    pub hedges: &'static [Aim],
    pub pool: &'a ThreadPool,
    pub memory: &'a Memory,
    pub params: &'static Params,
    pub deterministic: bool,
    pub level: Level,
}

impl<'a, W: Word> Task<'a, W> {
    pub fn new(
        root: Position<W>,
        openings: Vec<Opening>,
        resources: &'a Resources,
        budget: &'a Budget,
    ) -> Self {
        let Resources { options, pool, memory } = resources;
        let (aim, hedges) = Aim::choose(&root, options.params);
        Self {
            openings,
            aim,
            hedges,
            root,
            budget,
            pool,
            memory,
            params: options.params,
            deterministic: options.deterministic,
            level: options.level,
        }
    }

    /// The work a second, of a search that has `spent` so much.
    pub fn rate(&self, spent: u64) -> f64 {
        spent as f64 / self.budget.elapsed().as_secs_f64()
    }

    /// The work that the limits leave it. The clock has no say in a deterministic search.
    pub fn work_left(&self, spent: u64) -> u64 {
        let time_left = self.budget.time_to_use().filter(|_| !self.deterministic);
        let by_time =
            time_left.map_or(u64::MAX, |left| (left.as_secs_f64() * self.rate(spent)) as u64);
        by_time.min(self.budget.nodes_left())
    }
}
