//! Guidance by the *incumbents*: the games of earlier passes that were nearly won.
//!
//! They show how most of the board can be cleared, and which piles are easy to strand. A narrow
//! pass that knows both often finds what a much wider one has missed. All this only changes scores,
//! so it has no bearing on proofs.

mod history;
mod plan;
#[cfg(test)]
mod tests;

use crate::position::{Position, Undo, Word};
use crate::puzzle::{Direction, Solution};
use crate::search::params::Params;
use history::History;
use plan::{Plan, PlanState};

pub struct Guidance {
    /// The latest incumbent.
    plan: Plan,
    /// From all of them.
    history: History,
    link_bonus: i32,
}

impl Guidance {
    /// From games that start at `root` and leave some blocks, oldest first. `None` without any.
    pub fn new<W: Word>(root: &Position<W>, games: &[Solution], params: &Params) -> Option<Self> {
        let (mut history, mut played) = (History::new(), None);
        for game in games {
            let mut end = root.clone();
            end.place(game.start());
            let play = |&way| (end.apply(way).expect("a pass played the move"), way);
            let moves = played.insert(game.moves().iter().map(play).collect::<Vec<_>>());
            let own = History::of_leftovers(end, moves, params.history_bonus);
            root.piles().for_each(|pile| history.raise(pile, own.on(pile)));
        }
        Some(Self { plan: Plan::new(&played?), history, link_bonus: params.link_bonus })
    }
}

/// Scores one thread's game by the guidance, move by move.
pub struct Scorer {
    plan: PlanState,
    history: History,
    /// For each move, the bonus on the pile that it hit.
    hits: Vec<i32>,
    earned: i32,
    link_bonus: i32,
}

impl Scorer {
    /// For a game that starts now, on a board of so many blocks.
    pub fn new(guidance: &Guidance, blocks: usize) -> Self {
        Self {
            plan: PlanState::new(guidance.plan.clone(), blocks),
            history: guidance.history.clone(),
            hits: Vec::with_capacity(blocks),
            earned: 0,
            link_bonus: guidance.link_bonus,
        }
    }

    /// Follows a move, which left `landed` blocks on its landing cell.
    #[inline(always)]
    pub fn play(&mut self, undo: &Undo, direction: Direction, landed: u16) {
        self.plan.play(undo, direction, undo.rest > 0 && landed > undo.rest);
        let bonus = self.history.on(undo.hit);
        self.hits.push(bonus);
        if bonus != 0 {
            self.earned += self.history.collect(undo, bonus);
        }
    }

    #[inline(always)]
    pub fn undo(&mut self, undo: &Undo) {
        self.plan.undo();
        if let Some(bonus @ 1..) = self.hits.pop() {
            self.earned -= self.history.restore(undo, bonus);
        }
    }

    /// The history bonuses collected so far.
    #[inline(always)]
    pub fn earned(&self) -> i32 {
        self.earned
    }

    /// What to add to the evaluation of the position.
    #[inline(always)]
    pub fn bonus(&self) -> i32 {
        self.earned - self.link_bonus * self.plan.links_lost()
    }
}
