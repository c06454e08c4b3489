//! One pass of the beam, from the openings until it wins or dies.

use super::cost_model::CostModel;
use super::cursor::{Cursor, Layer};
use super::expansion::{Candidates, Game};
use super::guidance::Guidance;
use super::leaves::{Exhausted, Leaves};
use super::paths::{Leaf, PathArena, SEGMENT, Segment};
use super::select::Selector;
use super::widths::WidthSchedule;
use crate::position::Word;
use crate::puzzle::Solution;
use crate::search::eval::aim::Aim;
use crate::search::status::Limit;
use crate::search::step::Step;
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
    pub widths: WidthSchedule,
    /// Unless it is zero, adds a little noise to the scores.
    pub salt: u32,
    /// The moves, for each unit of width, for which the pass must leave room within the limits.
    pub spared: f64,
    pub guidance: Option<Guidance>,
}

/// One for each thread that has helped with a pass. They can be made anew between any two layers.
pub type Cursors<W> = Vec<Box<Cursor<W>>>;

pub struct Pass {
    config: PassConfig,
    arena: PathArena,
    leaves: Leaves,
    /// The moves of the leaves after their openings, and those from this layer to the next.
    depth: usize,
    stride: usize,
    /// The children of each chunk of leaves. Chunks are the same on any number of threads.
    chunks: Vec<Candidates>,
    selector: Selector,
    /// The game that has left the fewest blocks, and the one that is the incumbent.
    best: Option<Game>,
    incumbent: Option<Game>,
    pub costs: CostModel,
    pub work: u64,
    /// The moves that it has made at each stage.
    pub moves: Vec<u32>,
}

impl Pass {
    pub fn new<W: Word>(task: &Task<W>, config: PassConfig, costs: CostModel) -> Self {
        // However long the game turns out to be, one leaf has room to play it out.
        let segments = config.width * segments(&config.widths) + task.root.blocks() / SEGMENT;
        Self {
            arena: PathArena(Vec::with_capacity(segments)),
            leaves: Leaves::openings(task),
            depth: 0,
            stride: 0,
            chunks: Vec::new(),
            selector: Selector::new(config.width / task.params.shard_width, config.salt),
            best: None,
            incumbent: None,
            costs,
            work: 0,
            moves: vec![0; config.widths.stages()],
            config,
        }
    }

    pub fn is_over(&self) -> bool {
        self.leaves.as_slice().is_empty()
    }

    /// Its game that best serves to guide a repair, if one came near.
    pub fn incumbent<W: Word>(&self, task: &Task<W>) -> Option<Solution> {
        self.incumbent.map(|game| self.solution(task, game))
    }

    /// Plays layers until it has done so much more `work`, or is over.
    pub fn advance<W: Word>(
        &mut self,
        task: &Task<W>,
        cursors: &mut Cursors<W>,
        work: u64,
    ) -> Result<Step<Exhausted>, Limit> {
        let (until, mut played) = (self.work.saturating_add(work), Ok(()));
        while played.is_ok() && self.work < until && !self.is_over() && !self.has_won() {
            played = self.play_layer(task, cursors);
        }
        match self.best {
            Some(game) if game.left > 0 => {
                task.budget.offer(game.left, || self.solution(task, game))
            }
            Some(game) if played.is_ok() => return Ok(Step::Solved(self.solution(task, game))),
            _ => {}
        }
        played.map(|()| self.leaves.proof().map_or(Step::Open, Step::Proved))
    }

    fn has_won(&self) -> bool {
        self.best.is_some_and(|game| game.left == 0)
    }

    /// Goes a stride further, or else shortens a stride that gives too many children.
    fn play_layer<W: Word>(
        &mut self,
        task: &Task<W>,
        cursors: &mut Cursors<W>,
    ) -> Result<(), Limit> {
        let (budget, last) = (task.budget, task.root.blocks() - 1);
        let (started, nodes) = (budget.elapsed(), budget.nodes());
        let parents = self.leaves.as_slice().len();
        let segment_end = (self.depth + 1).next_multiple_of(SEGMENT);
        let goal = (self.depth + self.stride).min(last).min(segment_end);
        let moves = goal - self.depth;

        let children = self.expand(task, cursors, goal);
        // A limit may have skipped an earlier chunk, whose answer would have been the one.
        if !self.has_won() || task.deterministic {
            budget.check()?;
        }
        if self.has_won() {
            return Ok(());
        } else if self.chunks.iter().any(|chunk| chunk.cut_short) {
            self.stride = moves / 2;
            return if moves > 1 { Ok(()) } else { Err(Limit::Nodes) };
        }

        let stage = self.config.widths.stage(last - goal, self.leaves.typical_piles());
        self.moves[stage] += moves as u32;
        let width = self.width_at(task, stage);
        self.leaves.descend(task.pool, &mut self.selector, &self.chunks, width);
        self.depth = goal;
        if goal == segment_end {
            self.arena.absorb(self.leaves.as_mut_slice());
        }
        let (time, nodes) = (budget.elapsed() - started, budget.nodes() - nodes);
        self.costs.record(parents * moves.max(1), time, nodes);
        // Evaluating about three children for each parent costs the least for each move.
        if moves == self.stride && children < 2 * parents {
            self.stride += 1;
        } else if children > 4 * parents {
            self.stride = moves - 1;
        }
        Ok(())
    }

    fn width_at<W: Word>(&self, task: &Task<W>, stage: usize) -> usize {
        let PassConfig { width, widths, spared, .. } = &self.config;
        let ahead = widths.ahead(stage);
        let affordable = self.costs.affordable_width(task, ahead + spared);
        // The arena is sized for an estimate of the game's length, which may be too low.
        let fitting = self.arena.room() / (ahead as usize / SEGMENT + 1);
        let width = affordable.min(*width).min(fitting).max(1);
        (width as f64 * widths.share(stage)).ceil() as usize
    }

    /// Fills the chunks with the children at depth `goal`, and gives their number.
    fn expand<W: Word>(&mut self, task: &Task<W>, cursors: &mut Cursors<W>, goal: usize) -> usize {
        let Self { config, arena, leaves, chunks, selector, .. } = self;
        let (leaves, layer) = (leaves.as_slice(), Layer::new(task, arena, self.depth, goal));
        let sizes = &task.params.chunk;
        let size = (config.width / 256).clamp(*sizes.start(), *sizes.end());
        chunks.resize_with(leaves.len().div_ceil(size), Candidates::default);
        let nodes = (task.budget.nodes_left() / chunks.len() as u64).min(MAX_NODES * size as u64);

        let jobs = leaves.chunks(size).zip(chunks.iter_mut());
        let new_cursor = || Cursor::new(&task.root, config.aim, config.guidance.as_ref());
        task.pool.share(cursors, new_cursor, jobs, |cursor, (parents, candidates)| {
            candidates.reset(MAX_CHILDREN * size, nodes);
            if task.budget.check().is_ok() {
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
        children
    }

    fn solution<W: Word>(&self, task: &Task<W>, game: Game) -> Solution {
        self.arena.solution(game.last, game.depth, &task.openings)
    }
}
