//! What a count is asked for, and what it gives.

use serde::{Deserialize, Serialize};

use crate::puzzle::{Board, Cell, Solution};
use crate::search::status::{Limit, Status};

/// What to count, beyond the limits in [`Options`](crate::Options).
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct CountOptions {
    pub(crate) limit: Option<u128>,
    pub(crate) list: bool,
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

    pub(super) fn most_routes(&self) -> u128 {
        self.limit.map_or(u128::MAX, |limit| limit.max(1))
    }
}

/// The answers and routes of a board. Unless the count is complete, both are lower bounds.
///
/// Answers that differ only in where they start along the first run-up are one *route*.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[must_use]
pub struct Count {
    pub(super) answers: u128,
    pub(super) routes: u128,
    pub(super) list: Vec<Solution>,
    pub(super) reached_route_limit: bool,
    pub(super) limit: Option<Limit>,
}

impl Count {
    /// A board with no blocks has an answer for each cell, and one route.
    pub(crate) fn of_empty(board: &Board, wanted: &CountOptions) -> Self {
        let list = wanted.list.then(|| Solution::new(Cell::new(0, 0), Vec::new()));
        let answers = board.piles().len() as u128;
        let list = list.into_iter().collect();
        Self { answers, routes: 1, list, ..Self::default() }
    }

    /// No route, because there is none or because a `limit` came first.
    pub(crate) fn none(limit: Option<Limit>) -> Self {
        Self { limit, ..Self::default() }
    }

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

    /// The limit in [`Options`](crate::Options) that cut the count short, if any did.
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
