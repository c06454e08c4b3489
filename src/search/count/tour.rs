//! The walk through everything that can follow one opening.

use super::Census;
use crate::position::{Moves, Opening, Position, Undo, Word};
use crate::puzzle::Direction;
use crate::search::Limit;
use crate::search::memory::Reservation;

/// Nodes between two looks at the limits.
const POLL: u64 = 1 << 10;
/// A subtree smaller than this is cheaper to walk again than to remember.
const WORTH_REMEMBERING: u64 = 64;

/// Openings that lead to one position, and the ways to end the game from it.
pub struct Tour<'a> {
    pub openings: &'a [Opening],
    pub endings: u128,
    pub list: Vec<Vec<Direction>>,
    pub limit: Option<Limit>,
    list_memory: Option<Reservation<'a>>,
}

impl<'a> Tour<'a> {
    pub fn new(openings: &'a [Opening]) -> Self {
        Self { openings, endings: 0, list: Vec::new(), limit: None, list_memory: None }
    }

    fn routes(&self) -> u128 {
        self.endings.saturating_mul(self.openings.len() as u128)
    }
}

struct Frame {
    arrival: Direction,
    undo: Undo,
    untried: Moves,
    /// Only positions with a choice are worth a look in the memo.
    forks: bool,
    /// The tour's endings and the walker's nodes when the position was reached.
    endings_before: u128,
    nodes_before: u64,
}

pub struct Tourist<W: Word> {
    position: Position<W>,
    frames: Vec<Frame>,
    key: Vec<u16>,
    nodes: u64,
    fewest_left: usize,
}

impl<W: Word> Tourist<W> {
    pub fn new(root: &Position<W>) -> Box<Self> {
        Box::new(Self {
            position: root.clone(),
            frames: Vec::new(),
            key: Vec::new(),
            nodes: 0,
            fewest_left: root.blocks(),
        })
    }

    pub fn walk<'a>(&mut self, tour: &mut Tour<'a>, census: &Census<'a, W>) {
        let (mut fuel, mut reported) = (0, self.nodes);
        tour.limit = self.explore(tour, census, &mut fuel, &mut reported).err();
        while let Some(frame) = self.frames.pop() {
            self.position.undo(&frame.undo);
        }
        census.task.budget.spend(self.nodes - reported, self.fewest_left);
        census.finish(tour.routes(), fuel);
    }

    fn explore<'a>(
        &mut self,
        tour: &mut Tour<'a>,
        census: &Census<'a, W>,
        fuel: &mut u64,
        reported: &mut u64,
    ) -> Result<(), Limit> {
        let (opening, room) = (tour.openings[0], census.room());
        let mut direction = Some(opening.direction());
        while let Some(arrival) = direction {
            if *fuel == 0 {
                census
                    .task
                    .budget
                    .spend(self.nodes - std::mem::replace(reported, self.nodes), self.fewest_left);
                *fuel = census.refuel(POLL, tour.routes())?;
            }
            if *fuel == 0 || (tour.endings > 0 && tour.routes() >= room) {
                break;
            }
            let undo = if self.frames.is_empty() {
                Some(self.position.open(opening))
            } else {
                self.position.apply(arrival)
            };
            if let Some(undo) = undo {
                *fuel -= 1;
                self.enter(arrival, undo, tour, census)?;
            }
            direction = self.next_move(tour, census);
        }
        Ok(())
    }

    fn enter<'a>(
        &mut self,
        arrival: Direction,
        undo: Undo,
        tour: &mut Tour<'a>,
        census: &Census<'a, W>,
    ) -> Result<(), Limit> {
        self.nodes += 1;
        self.fewest_left = self.fewest_left.min(self.position.blocks());
        let (mut untried, endings_before) = (self.position.moves(), tour.endings);
        let forks = untried.count_ones() > 1;
        if forks && !census.memo.is_empty() {
            self.key.clear();
            self.position.push_key(&mut self.key);
            // A list needs the moves, so it can skip only what has no ending.
            if let Some(endings) =
                census.memo.get(&self.key).filter(|&endings| endings == 0 || !census.list)
            {
                (tour.endings, untried) = (tour.endings.saturating_add(endings), 0);
            }
        }
        self.frames.push(Frame {
            arrival,
            undo,
            untried,
            forks,
            endings_before,
            nodes_before: self.nodes,
        });
        if self.position.blocks() == 0 {
            if census.list {
                self.list_ending(tour, census)?;
            }
            tour.endings = tour.endings.saturating_add(1);
        }
        Ok(())
    }

    fn list_ending<'a>(&self, tour: &mut Tour<'a>, census: &Census<'a, W>) -> Result<(), Limit> {
        // Once here and once for each opening, in vectors that may have doubled.
        let bytes = (self.frames.len() + 112) * (1 + tour.openings.len());
        if !tour.list_memory.get_or_insert_with(|| census.task.memory.reserve_nothing()).grow(bytes)
        {
            return Err(Limit::Memory);
        }
        tour.list.push(self.frames[1..].iter().map(|frame| frame.arrival).collect());
        Ok(())
    }

    /// Backs out of finished positions, remembering the large ones.
    fn next_move(&mut self, tour: &Tour, census: &Census<W>) -> Option<Direction> {
        loop {
            let frame = self.frames.last_mut()?;
            if frame.untried != 0 {
                let direction = Direction::from_bits(frame.untried.trailing_zeros() as usize);
                frame.untried &= frame.untried - 1;
                return Some(direction);
            }
            if frame.forks
                && self.nodes - frame.nodes_before >= WORTH_REMEMBERING
                && tour.endings < u128::MAX
            {
                self.key.clear();
                self.position.push_key(&mut self.key);
                census.memo.insert(&self.key, tour.endings - frame.endings_before);
            }
            self.position.undo(&frame.undo);
            self.frames.pop();
        }
    }
}
