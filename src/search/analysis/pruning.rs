//! The backward pass: drops the hits that no winning game can have.

use super::facts::{Analysis, Effect, Fact, Ray};
use crate::position::{Moves, directions};
use crate::puzzle::Direction;

impl Analysis {
    /// Finds the facts that can be *finished*: cleared away, alone or as part of a merge. Allows only
    /// the hits that can be part of that, and puts the piles that cannot be finished at fault.
    pub(super) fn prune(&mut self) {
        self.viable.clear();
        for fact in 0..self.facts.len() {
            let hits = self.viable_hits(fact);
            self.viable.push(hits);
        }
        let (viable, can_finish) = (&self.viable, &mut self.flags);
        can_finish.clear();
        can_finish.resize(self.facts.len(), false);
        // A rest is lower than its pile and a whole has more piles than its parts, so no fact is
        // finished by way of itself, and the least fixed point has all that a game finishes.
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            self.work += (self.facts.len() + self.merges.len()) as u64;
            for (index, fact) in self.facts.iter_mut().enumerate().rev() {
                let is_useful = |&way: &Direction| {
                    fact.rests[way as usize].is_none_or(|rest| can_finish[usize::from(rest)])
                };
                let useful = directions(viable[index]).filter(is_useful);
                fact.allowed = useful.map(|way| 1 << way as u8).sum();
                has_grown |= fact.allowed != 0 && !std::mem::replace(&mut can_finish[index], true);
            }
            for &[first, second, whole] in self.merges.iter().rev() {
                for part in [first, second].map(usize::from) {
                    let whole = can_finish[usize::from(whole)];
                    has_grown |= whole && !std::mem::replace(&mut can_finish[part], true);
                }
            }
        }
        self.at_fault.clear();
        self.at_fault.extend((0..self.piles).filter(|&pile| !can_finish[pile]));
    }

    /// The hits on a fact that another can follow, and those that can be the last of the game: they
    /// leave no rest, and follow another unless there is only one pile.
    fn viable_hits(&mut self, index: usize) -> Moves {
        let fact = &self.facts[index];
        self.work += 4 * u64::from(fact.hits.count_ones());
        let is_viable = |&direction: &Direction| {
            let Some(effect) = self.effect(fact, direction) else { return false };
            let can_be_last = fact.following & 1 << direction as u8 != 0 || self.piles == 1;
            (effect.rest.is_none() && can_be_last) || self.successors(fact, effect).next().is_some()
        };
        directions(fact.hits).filter(is_viable).map(|way| 1 << way as u8).sum()
    }

    /// The facts that can be hit next, after a hit on `fact` that has this effect.
    pub(super) fn successors(&self, fact: &Fact, effect: Effect) -> impl Iterator<Item = u16> {
        directions(effect.exits).flat_map(move |exit| {
            let ray = Ray::new(0, effect.pusher, exit);
            self.lines[self.line(effect.pusher, exit)].facts.iter().filter_map(
                move |&(place, index)| {
                    let next = &self.facts[usize::from(index)];
                    let is_hit = ray.reaches(place) && next.hits & 1 << exit as u8 != 0;
                    (is_hit && next.piles.is_disjoint(&fact.piles)).then_some(index)
                },
            )
        })
    }
}
