//! What the games that were nearly won teach the passes after them.
//!
//! A near miss shows how most of the board can be cleared, and which piles are easy to strand. A
//! narrow pass that knows both often finds what a much wider one has missed. All this only changes
//! scores, so it has no bearing on proofs.

mod bounties;
mod plan;
#[cfg(test)]
mod tests;

use crate::position::{Position, Undo, Word};
use crate::puzzle::{Direction, Solution};
use crate::search::eval::network::SCORE_ONE;
use bounties::Bounties;
use plan::{Plan, Progress};

/// What a link of the plan is worth.
const PER_LINK: i32 = 2 * SCORE_ONE;

pub struct Hindsight {
    /// The latest near miss.
    plan: Plan,
    /// From every miss so far.
    bounties: Bounties,
}

impl Hindsight {
    /// From `miss`, a game from `root` that left some blocks.
    pub fn new<W: Word>(root: &Position<W>, miss: &Solution) -> Self {
        let mut end = root.clone();
        end.place(miss.start());
        let play = |&direction| (end.apply(direction).expect("a pass played the move"), direction);
        let game: Vec<_> = miss.moves().iter().map(play).collect();
        Self { plan: Plan::new(&game), bounties: Bounties::on_leftovers(end, &game) }
    }

    /// Follows another miss from now on, and keeps the bounties.
    pub fn learn<W: Word>(&mut self, root: &Position<W>, miss: &Solution) {
        let Self { plan, bounties } = Self::new(root, miss);
        self.plan = plan;
        root.piles().for_each(|pile| self.bounties.raise(pile, bounties.on(pile)));
    }
}

/// Judges one thread's game by hindsight, move by move.
pub struct Critic {
    progress: Progress,
    bounties: Bounties,
    /// For each move, the bounty on the pile that it hit.
    hits: Vec<i32>,
    earned: i32,
}

impl Critic {
    /// For a game that starts now, on a board of so many blocks.
    pub fn new(hindsight: &Hindsight, blocks: usize) -> Self {
        Self {
            progress: Progress::new(hindsight.plan.clone(), blocks),
            bounties: hindsight.bounties.clone(),
            hits: Vec::with_capacity(blocks),
            earned: 0,
        }
    }

    /// Follows a move, which left `landed` blocks on its landing cell.
    #[inline(always)]
    pub fn play(&mut self, undo: &Undo, direction: Direction, landed: u16) {
        self.progress.play(undo, direction, undo.rest > 0 && landed > undo.rest);
        let bounty = self.bounties.on(undo.hit);
        self.hits.push(bounty);
        if bounty != 0 {
            self.earned += self.bounties.collect(undo, bounty);
        }
    }

    #[inline(always)]
    pub fn undo(&mut self, undo: &Undo) {
        self.progress.undo();
        if let Some(bounty @ 1..) = self.hits.pop() {
            self.earned -= self.bounties.restore(undo, bounty);
        }
    }

    /// The bounties collected so far.
    #[inline(always)]
    pub fn earned(&self) -> i32 {
        self.earned
    }

    /// What to add to the evaluation of the position.
    #[inline(always)]
    pub fn bonus(&self) -> i32 {
        self.earned - PER_LINK * self.progress.links_lost()
    }
}
