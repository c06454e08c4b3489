//! Counts every answer and route of a board.

mod memo;
mod tour;

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::budget::{Budget, Watch};
use super::solver::Task;
use super::{Limit, Options, Solver, Status};
use crate::position::{Opening, Word, with_word};
use crate::puzzle::{Board, Cell, Solution};
use crate::sync::lock;
use memo::Memo;
use tour::{Tour, Tourist};

/// Nodes that one thread tries before others are asked to help.
const SOLO_NODES: u64 = 1 << 16;

/// What to count, beyond the limits in [`Options`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct CountOptions {
    limit: Option<u128>,
    list: bool,
}

impl CountOptions {
    /// Counts everything and lists nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops at this many routes. A limit of 2 asks whether the route is unique.
    pub fn limit(self, routes: impl Into<Option<u128>>) -> Self {
        Self { limit: routes.into(), ..self }
    }

    /// Also gives the routes themselves.
    pub fn list(self, list: bool) -> Self {
        Self { list, ..self }
    }
}

/// The answers and routes of a board. Unless the count is complete, both are lower bounds.
///
/// Answers that differ only in where they start along the first run-up are one *route*.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Count {
    answers: u128,
    routes: u128,
    list: Vec<Solution>,
    reached_route_limit: bool,
    limit: Option<Limit>,
}

impl Count {
    /// The pairs of start cell and moves that solve the board.
    pub fn answers(&self) -> u128 {
        self.answers
    }

    /// The pairs of first pile and moves that solve the board.
    pub fn routes(&self) -> u128 {
        self.routes
    }

    /// Whether both numbers are exact. They are not if any limit ended the count, or if they
    /// outgrew a `u128`, where they stop at its maximum.
    pub fn is_complete(&self) -> bool {
        self.limit.is_none() && !self.reached_route_limit && self.answers < u128::MAX
    }

    /// The limit in [`Options`] that cut the count short, if any did.
    pub fn limit(&self) -> Option<Limit> {
        self.limit
    }

    /// If a list was asked for: each route counted, from the start cell nearest to its first pile.
    pub fn list(&self) -> &[Solution] {
        &self.list
    }

    /// Unknown if a [`limit`](Self::limit) cut the count short, else whether there is a route.
    pub fn status(&self) -> Status {
        match (self.limit, self.routes) {
            (Some(_), _) => Status::Unknown,
            (None, 0) => Status::Unsolvable,
            (None, _) => Status::Solved,
        }
    }
}

/// Counts the answers and routes of one board.
///
/// ```
/// use pusherboy::{CountOptions, Options, count};
/// let count = count(&"....a".parse()?, &Options::new(), &CountOptions::new());
/// assert_eq!((count.answers(), count.routes(), count.is_complete()), (3, 1, true));
/// # Ok::<(), pusherboy::BoardError>(())
/// ```
pub fn count(board: &Board, options: &Options, wanted: &CountOptions) -> Count {
    Solver::new(options.clone()).count(board, wanted)
}

impl Solver {
    /// Counts the answers and routes of a board. The strategy plays no part.
    pub fn count(&self, board: &Board, wanted: &CountOptions) -> Count {
        let _seat = self.sit();
        self.count_seated(board, wanted, &Watch::default())
    }

    pub(crate) fn count_seated(
        &self,
        board: &Board,
        wanted: &CountOptions,
        watch: &Watch,
    ) -> Count {
        let budget = Budget::start(self.options(), watch, board.blocks());
        if board.blocks() == 0 {
            let list = wanted.list.then(|| Solution::new(Cell::new(0, 0), Vec::new()));
            let answers = board.piles().len() as u128;
            return Count {
                answers,
                routes: 1,
                list: list.into_iter().collect(),
                ..Count::default()
            };
        }
        with_word!(board, W => {
            count_openings(&self.task::<W>(board, &budget, |root| root.openings().collect()), wanted)
        })
    }
}

/// What the threads that count one board share.
struct Census<'a, W: Word> {
    task: &'a Task<'a, W>,
    memo: Memo<'a>,
    list: bool,
    /// Routes at which to stop, and those of the finished tours.
    most: u128,
    found: Mutex<u128>,
    /// Nodes that have not been handed to a thread yet.
    fuel: AtomicU64,
    stop: AtomicBool,
}

fn count_openings<W: Word>(task: &Task<W>, wanted: &CountOptions) -> Count {
    let census = Census {
        task,
        memo: Memo::new(task.memory),
        list: wanted.list,
        most: wanted.limit.map_or(u128::MAX, |limit| limit.max(1)),
        found: Mutex::new(0),
        fuel: AtomicU64::new(task.budget.nodes_left()),
        stop: AtomicBool::new(false),
    };
    // Openings that lead to the same position share a tour.
    let alike = |a: &Opening, b: &Opening| task.root.are_alike(*a, *b);
    let mut tours: Vec<Tour> = task.openings.chunk_by(alike).map(Tour::new).collect();

    let mut tourists = vec![Tourist::new(&task.root)];
    let mut waiting = tours.iter_mut();
    // Threads race for a limit, so which routes they would find is not fixed.
    let alone = task.deterministic && (wanted.limit.is_some() || task.budget.has_node_limit());
    while (alone || task.budget.nodes() < SOLO_NODES)
        && let Some(tour) = waiting.next()
    {
        tourists[0].walk(tour, &census);
    }
    let new_tourist = || Tourist::new(&task.root);
    task.crew
        .share(&mut tourists, new_tourist, waiting, |tourist, tour| tourist.walk(tour, &census));

    let mut count = Count::default();
    for tour in &tours {
        for opening in tour.openings {
            let routes = tour.endings.min(census.most - count.routes);
            count.routes += routes;
            count.answers = count
                .answers
                .saturating_add(routes.saturating_mul(task.root.starts(*opening) as u128));
            let listed = tour.list.iter().take(routes.try_into().unwrap_or(usize::MAX));
            count.list.extend(listed.map(|moves| opening.solution(moves.iter().copied())));
        }
    }
    count.reached_route_limit = *lock(&census.found) >= census.most;
    count.limit = tours.iter().find_map(|tour| tour.limit).filter(|_| !count.reached_route_limit);
    count
}

impl<W: Word> Census<'_, W> {
    /// Up to `nodes` more nodes for a tour that has `routes` so far. `Ok(0)` if it should just
    /// stop.
    fn refuel(&self, nodes: u64, routes: u128) -> Result<u64, Limit> {
        if self.stop.load(Relaxed) || routes >= self.room() {
            return Ok(0);
        }
        self.task.budget.check()?;
        let had = self
            .fuel
            .fetch_update(Relaxed, Relaxed, |fuel| (fuel > 0).then(|| fuel.saturating_sub(nodes)));
        had.map(|had| had.min(nodes)).or(Err(Limit::Nodes))
    }

    /// The routes that are still wanted.
    fn room(&self) -> u128 {
        self.most.saturating_sub(*lock(&self.found))
    }

    /// Takes in a tour's routes, and the fuel that it did not use.
    fn finish(&self, routes: u128, fuel: u64) {
        self.fuel.fetch_add(fuel, Relaxed);
        let mut found = lock(&self.found);
        *found = found.saturating_add(routes);
        self.stop.fetch_or(*found >= self.most, Relaxed);
    }
}
