//! The three things that show that a position is lost.

use super::facts::{Analysis, Fact, Ray, along};
use crate::named::named;
use crate::position::{Opening, Position, Word, directions};
use crate::puzzle::{Cell, Direction};
use crate::search::params::Params;

/// Why a board is unsolvable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// A complete search found no answer.
    Search,
    /// Some piles cannot be cleared away, wherever they are pushed.
    Stranded,
    /// The piles lie in groups that no move leads between.
    Split,
    /// Too many piles can be cleared only by the first or the last move of a game.
    DeadEnds,
}

named!(Reason { Search => "search", Stranded => "stranded", Split => "split", DeadEnds => "dead-ends" });

/// How an analysis ends.
#[derive(Debug, PartialEq, Eq)]
pub enum Finding {
    /// The position is lost, because of the piles on these cells.
    Refuted(Reason, Vec<Cell>),
    Nothing,
    GaveUp,
}

impl Analysis {
    /// Analyses the games that begin with one of `first_moves`.
    pub fn run<W: Word>(
        &mut self,
        position: &Position<W>,
        first_moves: impl Iterator<Item = Opening>,
        params: &Params,
    ) -> Finding {
        self.load(position, first_moves, params.most_facts);
        let (reason, piles) = loop {
            if self.reach().is_none() {
                return Finding::GaveUp;
            }
            // A winning game finishes every pile.
            let can_finish = self.prune();
            let stranded: Vec<_> = (0..self.piles).filter(|&pile| !can_finish[pile]).collect();
            if !stranded.is_empty() {
                break (Reason::Stranded, stranded);
            } else if self.facts.iter().any(|fact| fact.allowed != fact.hits) {
                continue;
            } else if let Some(piles) = self.split_off() {
                break (Reason::Split, piles);
            } else if let Some(piles) = self.surplus_dead_ends() {
                break (Reason::DeadEnds, piles);
            }
            return Finding::Nothing;
        };
        Finding::Refuted(reason, piles.into_iter().map(|pile| self.facts[pile].cell).collect())
    }

    /// Whether a position in play is lost.
    pub fn refutes<W: Word>(&mut self, position: &Position<W>, params: &Params) -> bool {
        matches!(self.run(position, position.next_moves(), params), Finding::Refuted(..))
    }

    /// The piles outside the largest group of lines, if there are any.
    ///
    /// The pusher changes lines only where it stops, so the stops of a game join all its lines in
    /// one group. Each pile is hit on its own cell, since nothing else moves it.
    fn split_off(&self) -> Option<Vec<usize>> {
        let mut parents: Vec<_> = (0..self.lines.len()).collect();
        let group = |parents: &mut [usize], mut line: usize| {
            while parents[line] != line {
                (parents[line], line) = (parents[parents[line]], parents[line]);
            }
            line
        };
        for fact in self.facts.iter().filter(|fact| fact.hits != 0) {
            let stops =
                directions(fact.hits).filter_map(|way| Some(self.effect(fact, way)?.pusher));
            for cell in stops.filter(|&stop| stop != fact.cell).chain([fact.cell]) {
                let lines = [cell.row, self.line(cell, Direction::Down)];
                let [row, col] = lines.map(|line| group(&mut parents, line));
                parents[row] = col;
            }
        }
        let groups = self.facts[..self.piles].iter().map(|pile| group(&mut parents, pile.cell.row));
        let (groups, mut sizes) = (groups.collect::<Vec<_>>(), vec![0; self.lines.len()]);
        groups.iter().for_each(|&group| sizes[group] += 1);
        let largest = (0..sizes.len()).max_by_key(|&group| sizes[group])?;
        let others: Vec<_> = (0..self.piles).filter(|&pile| groups[pile] != largest).collect();
        (!others.is_empty()).then_some(others)
    }

    /// The *dead ends*, if there are too many: piles whose last hit cannot come between two others.
    ///
    /// That hit must then be the first or the last of the game. Dead ends that can merge could
    /// share it, so only one of those counts.
    fn surplus_dead_ends(&mut self) -> Option<Vec<usize>> {
        self.work += 4 * self.facts.len() as u64;
        let mut is_dead_end = vec![true; self.piles];
        for fact in &self.facts {
            if fact.piles.iter().any(|pile| is_dead_end[pile]) && self.can_be_passed(fact) {
                fact.piles.iter().for_each(|pile| is_dead_end[pile] = false);
            }
        }
        let mut counted = Vec::new();
        for pile in 0..self.piles {
            if is_dead_end[pile] {
                counted.push(pile);
                let wholes =
                    self.facts.iter().filter(|fact| fact.hits != 0 && fact.piles.contains(pile));
                wholes
                    .flat_map(|whole| whole.piles.iter())
                    .for_each(|part| is_dead_end[part] = false);
            }
        }
        let can_begin = self.first_hits.iter().any(|&(pile, direction)| {
            counted.contains(&pile) && self.last_hits(&self.facts[pile]).any(|way| way == direction)
        });
        (counted.len() > 1 + usize::from(can_begin)).then_some(counted)
    }

    /// The hits on a fact that leave no rest.
    fn last_hits(&self, fact: &Fact) -> impl Iterator<Item = Direction> {
        directions(fact.hits).filter(|&way| fact.rests[way as usize].is_none())
    }

    /// Whether a last hit on `fact` can come between two others. The later of those is on another
    /// pile than the earlier, or else on one that has the earlier's rest in it.
    fn can_be_passed(&self, fact: &Fact) -> bool {
        self.last_hits(fact).any(|direction| {
            let hits =
                |ray: &&Ray| ray.direction == direction && ray.reaches(along(fact.cell, direction));
            self.lines[self.line(fact.cell, direction)].rays.iter().filter(hits).any(|ray| {
                let before = &self.facts[usize::from(ray.fact)];
                let can_follow = |next: u16| {
                    let after = &self.facts[usize::from(next)].piles;
                    let has_rest =
                        before.height > 1 && before.piles.iter().all(|pile| after.contains(pile));
                    after.is_disjoint(&before.piles) || (next != ray.fact && has_rest)
                };
                let has_next = |effect| self.successors(fact, effect).any(can_follow);
                before.piles.is_disjoint(&fact.piles)
                    && self.effect(fact, direction).is_some_and(has_next)
            })
        })
    }
}
