//! One pass of the beam, from the openings until it wins or dies.

use std::ops::ControlFlow::{self, Break, Continue};

use super::cost_model::CostModel;
use super::cursor::{Cursor, Layer};
use super::expansion::{Candidates, Game};
use super::guidance::Guidance;
use super::paths::{Leaf, PathArena, SEGMENT, Segment};
use super::select::Selector;
use super::widths::WidthSchedule;
use crate::position::Word;
use crate::puzzle::Solution;
use crate::search::conclusion::{Conclusion, Limit};
use crate::search::eval::aim::Aim;
use crate::search::monitor::Monitor;
use crate::search::task::Task;

/// The children, and the nodes, that a stride may take for each parent. One move needs 4 and 5.
const MAX_CHILDREN: usize = 8;
const MAX_NODES: u64 = 256;

/// The most memory that a pass takes for each unit of its width.
pub fn bytes_per_leaf(widths: &WidthSchedule) -> usize {
    let child = size_of::<Leaf>() + Selector::BYTES_PER_CHILD;
    size_of::<Leaf>() + MAX_CHILDREN * child + segments(widths) * size_of::<Segment>()
}

fn segments(widths: &WidthSchedule) -> usize {
    widths.total() as usize / SEGMENT + 2
}

pub struct PassConfig {
    pub aim: Aim,
    pub width: usize,
    /// Unless it is zero, adds a little noise to the scores.
    pub salt: u32,
    /// The moves, for each unit of width, for which the pass must leave room within the limits.
    pub spared: f64,
    pub guidance: Option<Guidance>,
}

/// What is left of a pass that failed.
pub struct Failure {
    pub work: u64,
    /// The moves that it made at each stage.
    pub moves: Vec<u32>,
    /// Its game that best serves to guide a repair, if one came near.
    pub incumbent: Option<Solution>,
}

pub struct Pass<'a, W: Word> {
    task: &'a Task<'a, W>,
    widths: &'a WidthSchedule,
    config: PassConfig,
    cursors: Vec<Box<Cursor<W>>>,
    arena: PathArena,
    leaves: Vec<Leaf>,
    /// The moves of the leaves after their openings.
    depth: usize,
    /// The children of each chunk of leaves. Chunks are the same on any number of threads.
    chunks: Vec<Candidates>,
    selector: Selector,
    work: u64,
    /// The moves that it has made at each stage.
    moves: Vec<u32>,
    /// The game that has left the fewest blocks, and the one that is the incumbent.
    best: Option<Game>,
    incumbent: Option<Game>,
}

impl<'a, W: Word> Pass<'a, W> {
    pub fn new(task: &'a Task<'a, W>, widths: &'a WidthSchedule, config: PassConfig) -> Self {
        // However long the game turns out to be, one leaf has room to play it out.
        let segments = config.width * segments(widths) + task.root.blocks() / SEGMENT;
        Self {
            task,
            widths,
            cursors: Vec::new(),
            arena: PathArena(Vec::with_capacity(segments)),
            leaves: Leaf::openings(task).collect(),
            depth: 0,
            chunks: Vec::new(),
            selector: Selector::new(config.width / task.params.shard_width, config.salt),
            work: 0,
            moves: vec![0; widths.stages()],
            best: None,
            incumbent: None,
            config,
        }
    }

    pub fn run(
        mut self,
        costs: &mut CostModel,
        monitor: &mut Monitor,
    ) -> ControlFlow<Conclusion, Failure> {
        let has_dropped = self.play(costs, monitor);
        if let Some(best) = self.best.filter(|best| best.left > 0) {
            self.task.budget.offer(best.left, || self.solution(best));
        }
        if !has_dropped? {
            return Break(Conclusion::Unsolvable);
        }
        let incumbent = self.incumbent.map(|game| self.solution(game));
        Continue(Failure { work: self.work, moves: self.moves, incumbent })
    }

    /// Plays layer after layer, until none has a leaf. Gives whether any child was dropped.
    fn play(
        &mut self,
        costs: &mut CostModel,
        monitor: &mut Monitor,
    ) -> ControlFlow<Conclusion, bool> {
        let (budget, last) = (self.task.budget, self.task.root.blocks() - 1);
        let (mut stride, mut has_dropped) = (0, false);
        while !self.leaves.is_empty() {
            let started = budget.elapsed();
            let nodes = budget.nodes();
            let parents = self.leaves.len();
            let segment_end = (self.depth + 1).next_multiple_of(SEGMENT);
            let goal = (self.depth + stride).min(last).min(segment_end);
            let moves = goal - self.depth;
            let Some(children) = self.expand(goal)? else {
                if moves <= 1 {
                    return Break(Limit::Nodes.into());
                }
                stride = moves / 2;
                continue;
            };
            let stage = self.widths.stage(last - goal, self.typical_piles());
            self.moves[stage] += moves as u32;
            let width = self.width_at(stage, costs);
            has_dropped |=
                self.selector.select(self.task.pool, &self.chunks, width, &mut self.leaves);
            self.depth = goal;
            if goal == segment_end {
                self.arena.absorb(&mut self.leaves);
            }
            costs.record(
                parents * moves.max(1),
                budget.elapsed() - started,
                budget.nodes() - nodes,
            );
            // Evaluating about three children for each parent costs the least for each move.
            if moves == stride && children < 2 * parents {
                stride += 1;
            } else if children > 4 * parents {
                stride = moves - 1;
            }
            monitor.report(self.task);
        }
        Continue(has_dropped)
    }

    /// The mean piles of a few leaves, which differ little.
    fn typical_piles(&self) -> usize {
        let sample = self.leaves.iter().step_by(self.leaves.len().div_ceil(16));
        let count = sample.len();
        sample.map(|leaf| usize::from(leaf.piles)).sum::<usize>() / count
    }

    fn width_at(&self, stage: usize, costs: &CostModel) -> usize {
        let ahead = self.widths.ahead(stage);
        let affordable = costs.affordable_width(self.task, ahead + self.config.spared);
        // The arena is sized for an estimate of the game's length, which may be too low.
        let fitting = self.arena.room() / (ahead as usize / SEGMENT + 1);
        let width = self.config.width.min(affordable).min(fitting).max(1);
        (width as f64 * self.widths.share(stage)).ceil() as usize
    }

    /// Fills the chunks with the children at depth `goal`. Gives their number, unless some are
    /// missing.
    fn expand(&mut self, goal: usize) -> ControlFlow<Conclusion, Option<usize>> {
        let Self { task, config, cursors, arena, leaves, chunks, selector, .. } = self;
        let layer = Layer::new(task, arena, self.depth, goal);
        let sizes = &task.params.chunk;
        let size = (config.width / 256).clamp(*sizes.start(), *sizes.end());
        chunks.resize_with(leaves.len().div_ceil(size), Candidates::default);
        let nodes = (task.budget.nodes_left() / chunks.len() as u64).min(MAX_NODES * size as u64);

        let jobs = leaves.chunks(size).zip(chunks.iter_mut());
        let new_cursor = || Cursor::new(&task.root, config.aim, config.guidance.as_ref());
        task.pool.share(cursors, new_cursor, jobs, |cursor, (parents, candidates)| {
            candidates.reset(MAX_CHILDREN * size, nodes);
            if task.budget.check().is_continue() {
                cursor.expand(parents, &layer, candidates);
            }
            selector.partition(candidates);
        });

        let nodes = chunks.iter().map(|chunk| chunk.nodes).sum();
        let children: usize = chunks.iter().map(|chunk| chunk.children.len()).sum();
        task.budget.spend(nodes);
        self.work += nodes + children as u64 * task.params.evaluation_work;
        let games = self.best.into_iter().chain(chunks.iter().filter_map(|chunk| chunk.best));
        self.best = games.min_by_key(|game| game.left);
        let games = self.incumbent.into_iter().chain(chunks.iter().filter_map(|c| c.incumbent));
        self.incumbent = games.min_by_key(|game| game.penalty);

        let winner = self.best.filter(|game| game.left == 0);
        if winner.is_none() || task.deterministic {
            // A limit may have skipped an earlier chunk, whose answer would have been the one.
            task.budget.check()?;
        }
        let is_whole = !chunks.iter().any(|chunk| chunk.cut_short);
        match winner {
            Some(game) => Break(Conclusion::Solved(self.solution(game))),
            None => Continue(is_whole.then_some(children)),
        }
    }

    fn solution(&self, game: Game) -> Solution {
        self.arena.solution(game.last, game.depth, &self.task.openings)
    }
}
