//! How many layers go through the table, by what the search has measured.
//!
//! No forecast can tell how often paths meet: on most boards they seldom do, but on a small one with
//! tall piles they shrink the tree a thousandfold. So after each round, the table is taken deeper if
//! one more layer would have saved more than it cost, and less deep if the last one came nowhere near.

use std::ops::AddAssign;

use crate::search::params::Params;

/// What has happened in and below the layers of the table.
#[derive(Clone, Copy, Default)]
pub struct TableUse {
    /// The positions that were visited in those layers, and the ones that the table had.
    pub visits: u64,
    pub hits: u64,
    /// The nodes below those layers.
    pub nodes_below: u64,
    /// The work that it has taken just to begin those subtrees.
    pub handover_work: u64,
}

#[derive(Default)]
pub struct TableDepth {
    pub layers: usize,
    /// Of the last few rounds, the latest counting most.
    recent: TableUse,
}

impl TableDepth {
    /// Takes in a round, on a board whose games have at most so many `moves`.
    pub fn follow(&mut self, round: TableUse, moves: usize, params: &Params) {
        self.recent.visits /= 2;
        self.recent.hits /= 2;
        self.recent += round;
        // Hits show only where the table is used, so it always gets the benefit of the doubt.
        let hit_rate = self.hit_rate().max(params.least_hit_rate);
        let payoff = hit_rate * round.nodes_below as f64 / round.handover_work as f64;
        // The layers in which a subtree halves. Long games have many forced moves.
        let halving = (moves / 48).clamp(2, 4);
        let doublings = |ratio: f64| (ratio as u64).ilog2().min(8) as usize;
        if payoff >= 1.0 {
            self.layers = (self.layers + 1 + halving * doublings(payoff)).min(moves);
        } else if payoff <= 0.25 {
            self.layers = self.layers.saturating_sub(1 + doublings(0.25 / payoff));
        }
    }

    /// The share of the visits that the table has ended lately.
    pub fn hit_rate(&self) -> f64 {
        self.recent.hits as f64 / (self.recent.visits + 16) as f64
    }
}

impl AddAssign for TableUse {
    fn add_assign(&mut self, other: Self) {
        self.visits += other.visits;
        self.hits += other.hits;
        self.nodes_below += other.nodes_below;
        self.handover_work += other.handover_work;
    }
}
