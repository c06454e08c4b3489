//! Estimates the size of a tree by stochastic enumeration: Knuth's estimator, with a population.
//!
//! It goes layer by layer. When a layer has too many positions, it keeps a sample of them, and each
//! that is kept stands for those that are not.

use super::cuts::AnalysisCuts;
use super::frontier::Frontier;
use crate::position::{Moves, Undo, Word, directions};
use crate::puzzle::Direction;
use crate::search::analysis::Analysis;
use crate::search::params::Params;
use crate::search::task::Task;

/// The figures are divided by this whenever they outgrow it, to stay within an `f64`.
const SCALE: f64 = 1e100;

#[derive(Default)]
pub struct Estimate {
    /// The positions at each depth, from those after an opening.
    pub layers: Vec<f64>,
    /// The work of searching them all.
    work: f64,
    /// How often the figures have been divided by [`SCALE`].
    scalings: u32,
}

impl Estimate {
    pub fn work(&self) -> u64 {
        if self.scalings == 0 { self.work as u64 } else { u64::MAX }
    }

    pub fn log10_work(&self) -> f64 {
        self.work.max(1.0).log10() + f64::from(self.scalings) * SCALE.log10()
    }
}

/// A move, after the index of the one before; for an opening, that is its index in the task.
type Node = (usize, Direction);
/// The index of a node, and the number of positions that it stands for.
type Sample = (usize, f64);

/// Estimates what is left of `frontier` with these `cuts`, from about so many `samples` in all.
/// It stops as soon as the work is past `ceiling`.
pub fn estimate<W: Word>(
    task: &Task<W>,
    frontier: &Frontier,
    cuts: AnalysisCuts,
    samples: usize,
    ceiling: f64,
) -> Estimate {
    let (mut nodes, untried) = untried_moves(task, frontier);
    let mut position = task.root.clone();
    let mut played = Vec::<(usize, Undo)>::new();
    let (mut estimate, mut analysis) = (Estimate::default(), Analysis::default());
    let mut layer = Vec::new();
    let mut untried = untried.into_iter();
    let mut path = Vec::new();
    while (untried.len() > 0 || !layer.is_empty()) && estimate.work <= ceiling {
        let (depth, mut size) = (estimate.layers.len(), 0.0);
        let population = population(samples, task.root.blocks(), depth, task.params);
        layer.extend(untried.next().into_iter().flatten());
        'samples: for (node, weight) in thin_out(std::mem::take(&mut layer), population, depth) {
            // Climbs to the last position that the sample shares with the one before.
            path.clear();
            let ancestors = std::iter::successors(Some(node), |&at| nodes.get(at).map(|at| at.0));
            let is_new =
                |&(level, at): &(usize, usize)| played.get(level).is_none_or(|own| own.0 != at);
            path.extend((0..=depth).rev().zip(ancestors).take_while(is_new));
            played.drain(depth + 1 - path.len()..).rev().for_each(|(_, undo)| position.undo(&undo));
            for &(level, at) in path.iter().rev() {
                if level == 0 {
                    position.place(task.openings[nodes[at].0].start());
                }
                let Some(undo) = position.apply(nodes[at].1) else { continue 'samples };
                played.push((at, undo));
            }
            size += weight;
            if cuts.analyses(depth, &position, task.params) {
                let is_lost = analysis.refutes(&position, task.params);
                estimate.work += weight * analysis.work as f64;
                if is_lost {
                    continue;
                }
            }
            add_moves(&mut nodes, node, position.moves(), weight, &mut layer);
        }
        estimate.layers.push(size);
        estimate.work += size;
        if estimate.work > SCALE && estimate.work <= ceiling {
            let weights = layer.iter_mut().map(|(_, weight)| weight);
            let figures = weights.chain(&mut estimate.layers).chain([&mut estimate.work]);
            figures.for_each(|figure| *figure /= SCALE);
            estimate.scalings += 1;
        }
    }
    estimate
}

/// The samples to keep at some `depth` of a board with so many `blocks`.
///
/// The blocks say little about the layers, as games over tall piles end with most of theirs left. A
/// tree that has more than the usual layers is far out of reach, so the later ones get ever fewer.
fn population(samples: usize, blocks: usize, depth: usize, params: &Params) -> usize {
    let layers = blocks.clamp(1, params.sampled_layers);
    let population = samples / layers.max(depth * depth / layers);
    population.clamp(*params.population.start(), *params.population.end())
}

/// The paths of the frontier as nodes, and its untried moves by their depth.
fn untried_moves<W: Word>(task: &Task<W>, frontier: &Frontier) -> (Vec<Node>, Vec<Vec<Sample>>) {
    let (mut nodes, mut untried) = (Vec::new(), vec![Vec::new()]);
    for subproblem in &frontier.subproblems {
        for opening in subproblem.waiting.clone() {
            let way = 1 << task.openings[opening].direction() as u8;
            add_moves(&mut nodes, opening, way, 1.0, &mut untried[0]);
        }
        untried.resize_with(untried.len().max(subproblem.path.len() + 1), Vec::new);
        let mut parent = subproblem.opening;
        for (frame, layer) in subproblem.path.iter().zip(&mut untried[1..]) {
            nodes.push((parent, frame.arrival));
            parent = nodes.len() - 1;
            add_moves(&mut nodes, parent, frame.untried, 1.0, layer);
        }
    }
    (nodes, untried)
}

fn add_moves(
    nodes: &mut Vec<Node>,
    from: usize,
    moves: Moves,
    weight: f64,
    layer: &mut Vec<Sample>,
) {
    for direction in directions(moves) {
        layer.push((nodes.len(), weight));
        nodes.push((from, direction));
    }
}

/// Systematic resampling: keeps the samples under evenly spaced marks along their summed weights.
fn thin_out(mut layer: Vec<Sample>, population: usize, depth: usize) -> Vec<Sample> {
    if layer.len() > population {
        let spacing = layer.iter().map(|(_, weight)| weight).sum::<f64>() / population as f64;
        // Multiples of the golden ratio spread evenly, and are the same on every run.
        let mut past_mark = ((depth + 1) as f64 * 0.618_033_988_749_895).fract();
        layer.retain_mut(|(_, weight)| {
            past_mark += *weight / spacing;
            *weight = past_mark.floor() * spacing;
            past_mark = past_mark.fract();
            *weight > 0.0
        });
    }
    layer
}
