//! One thread's position, and the loops that walk it through a lane.

use super::POLL;
use super::lane::{Lane, Waypoint};
use crate::position::{Moves, Opening, Position, Undo, Word};
use crate::puzzle::{Cell, Direction};

/// The deepest that one dive recurses. The path above it lives on the heap.
const MAX_RECURSION: u64 = 256;

pub struct Diver<W: Word> {
    position: Position<W>,
    frames: Vec<(Waypoint, Undo)>,
    /// The path on which a dive stopped, deepest first.
    trail: Vec<Waypoint>,
    fuel: u64,
    fewest_left: usize,
}

impl<W: Word> Diver<W> {
    pub fn new(root: &Position<W>) -> Box<Self> {
        Box::new(Self {
            position: root.clone(),
            frames: Vec::with_capacity(root.blocks()),
            trail: Vec::with_capacity(root.blocks()),
            fuel: 0,
            fewest_left: root.blocks(),
        })
    }

    pub fn fewest_left(&self) -> usize {
        self.fewest_left
    }

    /// Searches `lane` for up to `quota` nodes while `go_on` allows, and returns the nodes used.
    pub fn advance(
        &mut self,
        lane: &mut Lane,
        openings: &[Opening],
        quota: u64,
        go_on: impl Fn() -> bool,
    ) -> u64 {
        if let Some((first, rest)) = lane.path.split_first() {
            self.frames.push((*first, self.position.open(openings[lane.opening])));
            rest.iter().for_each(|&waypoint| self.retrace(waypoint));
        }
        let mut nodes = 0;
        while nodes < quota && go_on() {
            let deep = self.position.blocks() as u64 > MAX_RECURSION;
            let fuel = (quota - nodes).min(if deep { MAX_RECURSION } else { POLL });
            self.fuel = fuel;
            self.burn(lane, openings);
            nodes += fuel - self.fuel;
            if self.position.blocks() == 0 {
                let moves = self.frames[1..].iter().map(|(waypoint, _)| waypoint.arrival);
                lane.solution = Some(openings[lane.opening].solution(moves));
                break;
            } else if self.fuel > 0 {
                break;
            }
        }
        lane.path.clear();
        lane.path.extend(self.frames.iter().map(|(waypoint, _)| *waypoint));
        while let Some((_, undo)) = self.frames.pop() {
            self.position.undo(&undo);
        }
        nodes
    }

    fn retrace(&mut self, waypoint: Waypoint) {
        let undo = self.position.apply(waypoint.arrival).expect("the move was played before");
        self.frames.push((waypoint, undo));
    }

    fn burn(&mut self, lane: &mut Lane, openings: &[Opening]) {
        while self.fuel > 0 && self.position.blocks() > 0 {
            match self.frames.last_mut() {
                None => {
                    let Some(next) = lane.waiting.next() else { break };
                    lane.opening = next;
                    let undo = self.position.open(openings[next]);
                    let arrival = openings[next].direction;
                    self.frames.push((Waypoint { arrival, untried: 15 }, undo));
                    self.fewest_left = self.fewest_left.min(self.position.blocks());
                    self.fuel -= 1;
                }
                Some((Waypoint { untried: 0, .. }, undo)) => {
                    self.position.undo(undo);
                    self.frames.pop();
                }
                Some((Waypoint { untried, .. }, _)) => {
                    let direction = Direction::from_bits(untried.trailing_zeros() as usize);
                    *untried &= *untried - 1;
                    if self.position.can_hit(direction) && self.visit(direction) {
                        while let Some(waypoint) = self.trail.pop() {
                            self.retrace(waypoint);
                        }
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn visit(&mut self, direction: Direction) -> bool {
        match direction {
            Direction::Up => self.dive::<0>(),
            Direction::Down => self.dive::<1>(),
            Direction::Left => self.dive::<2>(),
            Direction::Right => self.dive::<3>(),
        }
    }

    fn dive<const D: usize>(&mut self) -> bool {
        let arrival = Direction::from_bits(D);
        let Some(undo) = self.position.apply(arrival) else { return false };
        self.fuel -= 1;
        let stop = 'stop: {
            if self.position.blocks() < self.fewest_left {
                self.fewest_left = self.position.blocks();
                if self.fewest_left == 0 {
                    break 'stop Some(0);
                }
            }
            if self.fuel == 0 {
                break 'stop Some(15);
            }
            let m = self.position.moves();
            if m & 1 != 0 && self.dive::<0>() {
                break 'stop Some(14);
            }
            if m & 2 != 0 && self.dive::<1>() {
                break 'stop Some(12);
            }
            if m & 4 != 0 && self.dive::<2>() {
                break 'stop Some(8);
            }
            if m & 8 != 0 && self.dive::<3>() {
                break 'stop Some(0);
            }
            None
        };
        self.position.undo(&undo);
        if let Some(untried) = stop {
            self.trail.push(Waypoint { arrival, untried });
        }
        stop.is_some()
    }
}
