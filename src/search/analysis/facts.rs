//! The forward pass: every pile that may come to exist, and every hit that may be played.

use ahash::AHashMap;

use super::pile_set::PileSet;
use crate::position::{Moves, Opening, Position, Word, directions};
use crate::puzzle::{Cell, Direction, EdgeRule};

pub(super) struct Fact {
    pub cell: Cell,
    pub height: u16,
    pub piles: PileSet,
    /// The hits that pruning has not dropped.
    pub allowed: Moves,
    /// The hits that this pass has reached, and those of them that can follow another.
    pub hits: Moves,
    pub following: Moves,
    /// For each hit that leaves a rest, that fact.
    pub rests: [Option<u16>; 4],
    pub is_reached: bool,
    /// The ways in which this pass has sent rays from its cell.
    rays: Moves,
}

/// A way that the pusher may go next, after a hit on `fact`.
#[derive(Clone, Copy)]
pub(super) struct Ray {
    pub fact: u16,
    /// Where it starts, along its line.
    from: u8,
    pub direction: Direction,
}

impl Ray {
    pub fn new(fact: usize, from: Cell, direction: Direction) -> Self {
        Self { fact: fact as u16, from: along(from, direction), direction }
    }

    /// Whether it comes to this place of its line after a run-up.
    pub fn reaches(self, place: u8) -> bool {
        if sense(self.direction) == 1 { place >= self.from + 2 } else { place + 2 <= self.from }
    }

    /// Whether it can hit `target`, at this place of its line. A hit leaves its rest next to the
    /// pusher, so the next is on a pile that stood elsewhere at the time, and is made of other piles.
    #[inline(always)]
    pub fn meets(self, facts: &[Fact], place: u8, target: &Fact) -> bool {
        self.reaches(place) && facts[usize::from(self.fact)].piles.is_disjoint(&target.piles)
    }
}

/// 0 for a direction that runs backwards along its line, and 1 for one that runs forwards.
pub(super) fn sense(direction: Direction) -> usize {
    usize::from(matches!(direction, Direction::Down | Direction::Right))
}

pub(super) fn along(cell: Cell, direction: Direction) -> u8 {
    (if direction.is_vertical() { cell.row } else { cell.col }) as u8
}

/// A row or a column.
#[derive(Clone, Default)]
pub(super) struct Line {
    /// The facts reached, after their places along the line.
    pub facts: Vec<(u8, u16)>,
    /// The rays that run backwards along it, and forwards.
    pub rays: [Vec<Ray>; 2],
    /// For each of those ways, the facts that no ray has met yet. Most are met at once.
    unmet: [Vec<(u8, u16)>; 2],
}

/// What a hit does.
pub(super) struct Effect {
    pub pusher: Cell,
    pub rest: Option<Cell>,
    /// The ways to go on. The rest is in the next cell, which leaves no run-up that way.
    pub exits: Moves,
}

/// The tables of the analysis, kept from one position to the next to spare allocations.
#[derive(Default)]
pub struct Analysis {
    /// The position's own piles come first.
    pub(super) facts: Vec<Fact>,
    pub(super) piles: usize,
    pub(super) first_hits: Vec<(usize, Direction)>,
    /// The rows, and then the columns.
    pub(super) lines: Vec<Line>,
    /// Two parts, and the whole.
    pub(super) merges: Vec<[u16; 3]>,
    /// For each fact, the hits that have a next one or need none.
    pub(super) viable: Vec<Moves>,
    /// Scratch, for each fact or for each pile.
    pub(super) flags: Vec<bool>,
    /// The piles that refute the position, if any do.
    pub(super) at_fault: Vec<usize>,
    /// About as many nodes of the exact search take as long as the last analysis.
    pub work: u64,
    indices: AHashMap<(u16, u16, PileSet), u16>,
    new_facts: Vec<usize>,
    new_hits: Vec<(usize, Direction)>,
    most_facts: usize,
    size: (usize, usize),
    edge: EdgeRule,
}

impl Analysis {
    /// Starts anew, from a position and its first moves. It will give up at `most_facts` new facts.
    pub(super) fn load<W: Word>(
        &mut self,
        position: &Position<W>,
        first_moves: impl Iterator<Item = Opening>,
        most_facts: usize,
    ) {
        self.size = (position.width(), position.height());
        self.edge = position.edge();
        self.lines.resize_with(position.lines(), Line::default);
        self.indices.clear();
        self.facts.clear();
        let fact = |(index, cell)| Fact::new(cell, position.pile(cell), PileSet::single(index));
        self.facts.extend(position.piles().enumerate().map(fact));
        (self.piles, self.work) = (self.facts.len(), 0);
        self.most_facts = self.piles + most_facts;
        self.first_hits.clear();
        let index = |pile| self.facts.partition_point(|fact| fact.cell < pile);
        self.first_hits.extend(first_moves.map(|first| (index(first.pile()), first.direction())));
    }

    /// Reaches all that follows from the first hits. `None` if there are too many facts.
    pub(super) fn reach(&mut self) -> Option<()> {
        for fact in &mut self.facts {
            (fact.hits, fact.following, fact.rays, fact.is_reached) = (0, 0, 0, false);
        }
        for line in &mut self.lines {
            line.facts.clear();
            line.rays.iter_mut().for_each(Vec::clear);
            line.unmet.iter_mut().for_each(Vec::clear);
        }
        self.merges.clear();
        self.new_facts.clear();
        self.new_hits.clear();
        (0..self.piles).try_for_each(|pile| self.add_fact(pile))?;
        for &(pile, direction) in &self.first_hits {
            self.facts[pile].hit(direction).then(|| self.new_hits.push((pile, direction)));
        }
        loop {
            if let Some(fact) = self.new_facts.pop() {
                self.add_fact(fact)?;
            } else if let Some((fact, direction)) = self.new_hits.pop() {
                self.add_hit(fact, direction)?;
            } else {
                return Some(());
            }
        }
    }

    /// The rules of a move, for a fact. `None` if the edge rule forbids it.
    pub(super) fn effect(&self, fact: &Fact, direction: Direction) -> Option<Effect> {
        let step = |direction| fact.cell.step(direction, self.size.0, self.size.1);
        let (pusher, rest) = match (fact.height, step(direction), self.edge) {
            (1, _, _) | (_, None, EdgeRule::Clear) => (fact.cell, None),
            (_, Some(beyond), _) => (fact.cell, Some(beyond)),
            (_, None, EdgeRule::Stay) => (step(direction.opposite())?, Some(fact.cell)),
            (_, None, EdgeRule::Forbid) => return None,
        };
        Some(Effect { pusher, rest, exits: 15 ^ Moves::from(rest.is_some()) << direction as u8 })
    }

    /// The index of the line through `cell` that runs in `direction`.
    pub(super) fn line(&self, cell: Cell, direction: Direction) -> usize {
        if direction.is_vertical() { self.size.1 + cell.col } else { cell.row }
    }

    /// Puts a fact in its lines, where it meets the rays and the other facts on its cell.
    fn add_fact(&mut self, index: usize) -> Option<()> {
        if std::mem::replace(&mut self.facts[index].is_reached, true) {
            return Some(());
        }
        let Fact { cell, height, piles, .. } = self.facts[index];
        for at in 0..self.lines[cell.row].facts.len() {
            let (col, other) = self.lines[cell.row].facts[at];
            let part = &self.facts[usize::from(other)];
            // Piles that exist at one time have no pile of the position in common.
            if usize::from(col) == cell.col && part.piles.is_disjoint(&piles) {
                let whole = self.fact(cell, height + part.height, piles.union(&part.piles)?)?;
                self.merges.push([index as u16, other, whole]);
            }
        }
        self.work += 8 + self.lines[cell.row].facts.len() as u64 / 8;
        for way in Direction::ALL {
            let (line, place) = (self.line(cell, way), along(cell, way));
            let (Line { facts, rays, unmet }, all) = (&mut self.lines[line], &self.facts);
            facts.extend((sense(way) == 0).then_some((place, index as u16)));
            if rays[sense(way)].iter().any(|ray| ray.meets(all, place, &all[index])) {
                self.follow(index, way);
            } else {
                unmet[sense(way)].push((place, index as u16));
            }
        }
        Some(())
    }

    /// Plays a hit: it leaves a rest, and sends rays from where the pusher then stands.
    fn add_hit(&mut self, index: usize, direction: Direction) -> Option<()> {
        let Fact { cell, height, piles, rests, .. } = self.facts[index];
        let Some(Effect { pusher, rest, mut exits }) = self.effect(&self.facts[index], direction)
        else {
            return Some(());
        };
        match (rests[direction as usize], rest) {
            (Some(known), _) => self.new_facts.push(known.into()),
            (None, Some(rest)) => {
                self.facts[index].rests[direction as usize] =
                    Some(self.fact(rest, height - 1, piles)?);
            }
            (None, None) => {}
        }
        if pusher == cell {
            exits &= !self.facts[index].rays;
            self.facts[index].rays |= exits;
        }
        for exit in directions(exits) {
            let line = self.line(pusher, exit);
            let ray = Ray::new(index, pusher, exit);
            self.lines[line].rays[sense(exit)].push(ray);
            let mut unmet = std::mem::take(&mut self.lines[line].unmet[sense(exit)]);
            self.work += 2 + unmet.len() as u64 / 8;
            unmet.retain(|&(place, target)| {
                let is_met = ray.meets(&self.facts, place, &self.facts[usize::from(target)]);
                is_met.then(|| self.follow(target.into(), exit)).is_none()
            });
            self.lines[line].unmet[sense(exit)] = unmet;
        }
        Some(())
    }

    /// Notes that a hit on a fact can follow another.
    fn follow(&mut self, index: usize, direction: Direction) {
        self.facts[index].following |= 1 << direction as u8;
        self.facts[index].hit(direction).then(|| self.new_hits.push((index, direction)));
    }

    /// Finds or makes a fact that has been reached, and queues it. `None` if there are too many.
    fn fact(&mut self, cell: Cell, height: u16, piles: PileSet) -> Option<u16> {
        let index = *self.indices.entry((cell.number(), height, piles)).or_insert_with(|| {
            self.facts.push(Fact::new(cell, height, piles));
            self.facts.len() as u16 - 1
        });
        self.work += 4;
        self.new_facts.push(index.into());
        (self.facts.len() <= self.most_facts).then_some(index)
    }
}

impl Fact {
    fn new(cell: Cell, height: u16, piles: PileSet) -> Self {
        let (hits, following, rays, rests) = Default::default();
        Self { cell, height, piles, allowed: 15, hits, following, rests, is_reached: false, rays }
    }

    /// Notes a hit. Gives whether it is allowed and new.
    fn hit(&mut self, direction: Direction) -> bool {
        let new = self.allowed & !self.hits & 1 << direction as u8;
        self.hits |= new;
        new != 0
    }
}
