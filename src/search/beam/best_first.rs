//! Cyclic best-first search: a beam for small boards, which never starts again.
//!
//! Each layer queues all its positions by score. A cycle takes the best one from each layer in
//! turn and queues its children in the next, so the beam is one wider after each cycle and no work
//! is repeated. From the last layer, the lanes search the rest of the game under a bound, so it
//! proves nothing.

use std::collections::BinaryHeap;
use std::ops::ControlFlow::{self, Break, Continue};

use super::cursor::{Cursor, Layer};
use super::expansion::Candidates;
use super::paths::{Leaf, PathArena, SEGMENT, Segment};
use crate::position::Word;
use crate::puzzle::{Direction, Solution};
use crate::search::key_map::KeyMap;
use crate::search::lanes;
use crate::search::status::Limit;
use crate::search::task::Task;
use crate::search::trace::Trace;

/// More than the openings of any board that it takes, or the children of one stride.
const MOST_CHILDREN: usize = 256;
/// Its paths fit one segment, so they need no arena.
static NO_ARENA: PathArena = PathArena(Vec::new());

pub struct BestFirst<'a, W: Word> {
    task: &'a Task<'a, W>,
    cursor: Box<Cursor<W>>,
    layers: &'a [Layer<'a>],
    /// Scores, with the moves, the opening and the piles that they belong to.
    queues: Vec<BinaryHeap<(i32, u64, u32, u16)>>,
    candidates: Candidates,
    trace: Trace,
    /// The positions already taken from a queue.
    seen: KeyMap<()>,
    key: Vec<u16>,
    work: u64,
}

/// Why the cycles end before the queues are empty.
enum End {
    Solved(Solution),
    OutOfWork,
    Stopped(Limit),
}

type Searching<T = ()> = ControlFlow<End, T>;

impl<W: Word> BestFirst<'_, W> {
    /// Gives no answer if the board is too large, or if one thread finds none in a moment.
    pub fn search(task: &Task<W>) -> Result<Option<Solution>, Limit> {
        let (stride, ending) = (task.params.best_first_stride, task.params.best_first_ending);
        let last = task.root.blocks().saturating_sub(ending + 1).next_multiple_of(stride);
        if last >= SEGMENT {
            return Ok(None);
        }
        let layer = |depth: usize| Layer::new(task, &NO_ARENA, depth, last.min(depth + stride));
        let layers: Vec<_> = (0..=last).step_by(stride).map(layer).collect();
        let mut search = BestFirst {
            task,
            cursor: Cursor::new(&task.root, task.aim, None),
            layers: &layers,
            queues: vec![BinaryHeap::new(); layers.len()],
            candidates: Candidates::default(),
            trace: Trace::new(0, task.budget.left()),
            seen: KeyMap::default(),
            key: Vec::new(),
            work: 0,
        };
        match search.run() {
            Break(End::Solved(answer)) => Ok(Some(answer)),
            Break(End::Stopped(limit)) => Err(limit),
            Break(End::OutOfWork) | Continue(()) => Ok(None),
        }
    }

    /// Cycles until every queue is empty.
    fn run(&mut self) -> Searching {
        let openings: Vec<_> = Leaf::openings(self.task).collect();
        self.expand(&openings, &Layer::new(self.task, &NO_ARENA, 0, 0), 0)?;
        while self.queues.iter().any(|queue| !queue.is_empty()) {
            if let Err(limit) = self.task.budget.check() {
                return Break(End::Stopped(limit));
            }
            for (index, layer) in self.layers.iter().enumerate() {
                let Some((_, moves, before, piles)) = self.queues[index].pop() else { continue };
                let leaf = Leaf { moves, before, piles, ..Leaf::default() };
                self.key.clear();
                self.cursor.visit(&leaf, layer).push_key(&mut self.key);
                if !self.seen.insert(&self.key, ()) {
                    continue;
                }
                if index + 1 == self.layers.len() {
                    self.finish(&leaf, layer)?;
                } else {
                    self.expand(&[leaf], layer, index + 1)?;
                }
            }
        }
        Continue(())
    }

    /// Queues the children of `parents`.
    fn expand(&mut self, parents: &[Leaf], layer: &Layer, queue: usize) -> Searching {
        self.candidates.reset(MOST_CHILDREN, self.nodes_left()?);
        self.cursor.expand(parents, layer, &mut self.candidates);
        let Candidates { children, nodes, best, cut_short, .. } = &self.candidates;
        self.task.budget.spend(*nodes);
        self.work += nodes + self.task.params.evaluation_work * children.len() as u64;
        self.queues[queue].extend(
            children.iter().map(|child| (child.score, child.moves, child.before, child.piles)),
        );
        if let Some(game) = best {
            self.note_game(game.last, game.depth, &[], game.left)?;
        }
        if *cut_short { Break(End::OutOfWork) } else { Continue(()) }
    }

    /// Searches the ending that follows from `leaf`.
    fn finish(&mut self, leaf: &Leaf, layer: &Layer) -> Searching {
        let nodes = self.nodes_left()?;
        let fewest_left = self.trace.fewest_left;
        self.trace.nodes_left = nodes;
        let position = self.cursor.visit(leaf, layer);
        let bound = Some(self.task.params.ending_bound);
        let untried =
            lanes::dfs(self.task.level, position, position.moves(), bound, &mut self.trace);
        self.task.budget.spend(nodes - self.trace.nodes_left);
        self.work += nodes - self.trace.nodes_left;
        if self.trace.fewest_left < fewest_left {
            self.note_game(leaf.segment(), layer.depth, &self.trace.best, self.trace.fewest_left)?;
        }
        if untried.is_some() { Break(End::OutOfWork) } else { Continue(()) }
    }

    fn nodes_left(&self) -> Searching<u64> {
        let work_left = self.task.params.best_first_work.saturating_sub(self.work);
        match self.task.budget.nodes_left().min(work_left) {
            0 => Break(End::OutOfWork),
            nodes => Continue(nodes),
        }
    }

    /// Notes the game of `depth` moves of `path` and then `ending`. Breaks if it is an answer.
    fn note_game(
        &self,
        path: Segment,
        depth: usize,
        ending: &[Direction],
        left: usize,
    ) -> Searching {
        let moves = path.directions(depth).chain(ending.iter().copied());
        let game = || self.task.openings[path.before as usize].solution(moves);
        if left == 0 {
            return Break(End::Solved(game()));
        }
        self.task.budget.offer(left, game);
        Continue(())
    }
}
