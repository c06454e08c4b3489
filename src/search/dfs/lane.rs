//! A part of the search tree, described so that any thread can take it up.

use std::ops::Range;

use crate::position::Moves;
use crate::puzzle::{Direction, Solution};

/// A position on a lane's path.
#[derive(Clone, Copy)]
pub struct Waypoint {
    /// The move that led here.
    pub arrival: Direction,
    /// The moves from here that are still this lane's to search.
    pub untried: Moves,
}

/// Unsearched work: the untried moves along a path, and then some whole openings.
pub struct Lane {
    /// The opening with which `path` begins.
    pub opening: usize,
    pub path: Vec<Waypoint>,
    pub waiting: Range<usize>,
    pub solution: Option<Solution>,
}

impl Lane {
    pub fn new(waiting: Range<usize>) -> Self {
        Self { opening: 0, path: Vec::new(), waiting, solution: None }
    }

    pub fn is_exhausted(&self) -> bool {
        self.waiting.is_empty() && !self.has_untried_moves()
    }

    fn has_untried_moves(&self) -> bool {
        self.path.iter().any(|waypoint| waypoint.untried != 0)
    }

    /// The depth of the shallowest branch that can be given away with work left over.
    pub fn fork_depth(&self) -> Option<usize> {
        let mut open = self.path.iter().enumerate().filter(|(_, waypoint)| waypoint.untried != 0);
        match (self.waiting.len(), open.next()) {
            (2.., _) | (1, Some(_)) => Some(0),
            (0, Some((at, first))) if first.untried.count_ones() > 1 || open.next().is_some() => {
                Some(at + 1)
            }
            _ => None,
        }
    }

    /// Moves work at a [`fork_depth`](Self::fork_depth) to a new lane.
    pub fn fork(&mut self, depth: usize) -> Self {
        if depth == 0 {
            // Only one opening stays, so that those searched at a time are the most promising.
            let given =
                self.waiting.start + usize::from(!self.has_untried_moves())..self.waiting.end;
            self.waiting.end = given.start;
            return Self::new(given);
        }
        // The waypoints above have nothing untried, so the copy duplicates no work.
        let mut path = self.path[..depth].to_vec();
        let given = 1 << path[depth - 1].untried.ilog2();
        path[depth - 1].untried = given;
        self.path[depth - 1].untried ^= given;
        Self { opening: self.opening, path, ..Self::new(0..0) }
    }
}
