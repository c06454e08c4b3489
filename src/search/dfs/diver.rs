//! One thread's position, and the loop that takes it through a lane.

use super::POLL;
use super::dive::Dive;
use super::lane::{Lane, Waypoint};
use crate::position::{Opening, Position, Undo, Word};

pub struct Diver<W: Word> {
    position: Position<W>,
    frames: Vec<(Waypoint, Undo)>,
    dive: Dive,
}

impl<W: Word> Diver<W> {
    pub fn new(root: &Position<W>) -> Box<Self> {
        let frames = Vec::with_capacity(root.blocks());
        let dive = Dive::new(root.width(), root.height(), root.blocks());
        Box::new(Self { position: root.clone(), frames, dive })
    }

    pub fn fewest_left(&self) -> usize {
        self.dive.fewest_left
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
        while nodes < quota && self.dive.fewest_left > 0 && go_on() {
            let fuel = (quota - nodes).min(POLL);
            let burnt = self.burn(lane, openings, fuel);
            nodes += burnt;
            if self.position.blocks() == 0 {
                let moves = self.frames[1..].iter().map(|(waypoint, _)| waypoint.arrival);
                lane.solution = Some(openings[lane.opening].solution(moves));
            } else if burnt < fuel {
                break;
            }
        }
        lane.path.clear();
        if lane.solution.is_none() {
            lane.path.extend(self.frames.iter().map(|(waypoint, _)| *waypoint));
        }
        while let Some((_, undo)) = self.frames.pop() {
            self.position.undo(&undo);
        }
        nodes
    }

    /// Visits `fuel` nodes, or fewer if the lane or the blocks run out. Returns how many.
    fn burn(&mut self, lane: &mut Lane, openings: &[Opening], fuel: u64) -> u64 {
        let mut burnt = 0;
        while burnt < fuel && self.position.blocks() > 0 {
            match self.frames.last_mut() {
                None => {
                    let Some(next) = lane.waiting.next() else { break };
                    lane.opening = next;
                    let undo = self.position.open(openings[next]);
                    let (arrival, untried) = (openings[next].direction(), self.position.moves());
                    self.frames.push((Waypoint { arrival, untried }, undo));
                    self.dive.fewest_left = self.dive.fewest_left.min(self.position.blocks());
                    burnt += 1;
                }
                Some((Waypoint { untried: 0, .. }, undo)) => {
                    self.position.undo(undo);
                    self.frames.pop();
                }
                Some((Waypoint { untried, .. }, _)) => {
                    let allowed = self.dive.refuel(&self.position, fuel - burnt);
                    *untried = self.dive.walk(&mut self.position, *untried).unwrap_or(0);
                    burnt += allowed - self.dive.fuel;
                    while let Some(waypoint) = self.dive.trail.pop() {
                        self.retrace(waypoint);
                    }
                }
            }
        }
        burnt
    }

    fn retrace(&mut self, waypoint: Waypoint) {
        let undo = self.position.apply(waypoint.arrival).expect("the move was played before");
        self.frames.push((waypoint, undo));
    }
}
